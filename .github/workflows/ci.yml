name: ci
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: debian:12
      # SYS_ADMIN: the tests run `perf record`, which fails with Docker's default capabilities.
      # seccomp: ThreadSanitizer may turn address randomisation off, which Docker's filter forbids.
      options: --init --cap-add SYS_ADMIN --security-opt seccomp=unconfined
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # For Spark, ruff, mypy and Biome, which ./dev takes from conda-forge.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: .ci/run
