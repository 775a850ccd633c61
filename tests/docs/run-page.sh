#!/usr/bin/env bash
# Usage: run-page.sh PAGE.md
# Runs a page's commands in order, in one shell and the current directory. See commands.awk.
set -euo pipefail
export HOME=$PWD PATH=$PWD/bin:$PATH
unset "${!GIT_@}"

# The page shares these variables, hence their prefix.
page_path=$1
page_root=$(realpath "$(dirname "$0")/../..")
page_calls=$(awk -f "$page_root/tests/docs/commands.awk" "$page_path")
page_log=$(mktemp)

exec 3>&2
trap '(($? == 0)) || { echo "$page_path:$page_step" && cat "$page_log"; } >&3; rm "$page_log"' EXIT

# run_sh LINE COMMAND. With an eval to each command, `a && b` also ends the script if a fails.
run_sh() {
    page_step="$1: failed: $2"
    eval "$2" >"$page_log" 2>&1
}

# run_console LINE COMMAND OUTPUT
run_console() {
    run_sh "$1" "$2"
    page_step="$1: other output: $2"
    local difference
    difference=$(printf %s "$3" | diff -u --label shown --label printed - "$page_log") && return
    echo "$difference" >"$page_log"
    false
}

# run_yaml LINE TEXT. inspect takes both a profile and a description.
run_yaml() {
    printf '%s\n' "$2" >shown.yaml
    run_sh "$1" 'profkit inspect shown.yaml'
}

# covered_by LINE FILE
covered_by() {
    page_step="$1: there is no test $2"
    : >"$page_log"
    [[ -f $page_root/$2 ]]
}

eval "$page_calls"
