# Copy to .github/workflows/profiles.yml. It expects profkit on the runner's PATH, and the profiles
# in profiles/.
name: profiles
on:
  pull_request:
    paths: ["profiles/**"]

permissions:
  contents: read
  security-events: write

jobs:
  validate:
    runs-on: self-hosted
    steps:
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
