#!/usr/bin/env bash
# Usage: check-references.sh PAGE.md...
# Checks that the pages' relative links lead somewhere, and that the options they name exist.
set -euo pipefail
here=$(dirname "$0")

options() {
    local command
    for command in $(profkit --help | awk '/^  [a-z]/ { print $1 }'); do
        echo "$command --help"
        profkit "$command" --help-hidden | sed -nE 's/^  (-[^ ,]*(, -[^ ,]*)*).*/\1/p' |
            tr -d , | xargs -rn 1 echo "$command"
    done
    printf 'any %s\n' --version --help-hidden
    sed -nE 's/^(--[^ ]*) .*/alone \1/p' "$here/other-options.txt"
}

awk -f "$here/references.awk" <(options) "$@"
