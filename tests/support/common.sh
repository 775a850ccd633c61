# shellcheck shell=bash
# For scripts to source: small helpers that know nothing of profiles.

# Runs a command, and shows what it says on stderr only if it fails.
quietly() {
    local said status=0
    { said=$("$@" 2>&1 >&3) || status=$?; } 3>&1
    ((status == 0)) || echo "$said" >&2
    return "$status"
}

# `above N` and `below N` read a number. They fail, and show it, unless it is on that side of N.
above() { check_number '>' "$1"; }
below() { check_number '<' "$1"; }
check_number() {
    awk -v limit="$2" "{ number = \$0 + 0 }
        END { if (NR != 1 || !(number $1 limit)) { print number, \"is not $1\", limit; exit 1 } }"
}
