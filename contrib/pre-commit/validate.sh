#!/usr/bin/env bash
# The pre-commit hook. Without a profkit on the PATH, it builds the one of this checkout, once:
# pre-commit keeps the checkout in its cache.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
PATH=$PATH:$checkout/build

if ! command -v profkit >/dev/null; then
    echo "Building profkit; this happens once." >&2
    # Building may install packages. A hook does that unasked only on a throwaway machine.
    [[ -n ${CI:-} ]] || export PROFKIT_INSTALL_NOTHING=1
    "$checkout/dev" build >&2
fi
exec profkit validate "$@"
