# Copy to .github/workflows/profiles.yml. Set the two variables under `env`; the profiles are
# expected in profiles/. The first run builds profkit, and later ones take it from the cache.
name: profiles
on:
  pull_request:
    paths: ["profiles/**"]

permissions:
  contents: read
  security-events: write

env:
  PROFKIT_REPOSITORY: URL-OF-PROFKIT
  PROFKIT_REVISION: TAG-OR-COMMIT

jobs:
  validate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/cache@v4
        with:
          path: ~/profkit
          key: profkit-ubuntu-24.04-${{ env.PROFKIT_REVISION }}
      - name: Get profkit
        run: |
          if [ ! -x ~/profkit/bin/profkit ]; then
            git clone -q "$PROFKIT_REPOSITORY" "$RUNNER_TEMP/profkit"
            git -C "$RUNNER_TEMP/profkit" checkout -q "$PROFKIT_REVISION"
            "$RUNNER_TEMP/profkit/dev" package
            mkdir -p ~/profkit
            tar -xzf "$RUNNER_TEMP"/profkit/build/profkit-*.tar.gz --strip-components=1 -C ~/profkit
          fi
          echo ~/profkit/bin >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the pull request's merge commit, and its parents
      - name: Check each profile
        run: profkit validate profiles/ --format sarif -o profkit.sarif
      - name: Show the findings on the pull request
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: profkit.sarif
          category: profkit
      - name: Compare each changed profile with the one it replaces
        shell: bash
        run: |
          status=0
          while IFS= read -r -d '' file; do
            profkit validate "$file" --baseline <(git show "HEAD^:$file") --min-similarity 30 ||
              status=1
          done < <(git diff -z --name-only --diff-filter=M HEAD^ -- profiles/)
          exit "$status"
