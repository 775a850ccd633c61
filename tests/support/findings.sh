# shellcheck shell=bash
# For scripts to source: what validate finds, in brief.

# findings ARGUMENT...: the rule, line and function of each error and warning, as far as it has them.
findings() {
    { profkit validate --format json "$@" || (($? == 1)); } |
        jq -r '.files[].findings[] | select(.severity != "note") |
               [.rule, .line, .function] | map(values | tostring) | join(" ")'
}
