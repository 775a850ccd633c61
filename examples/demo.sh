#!/usr/bin/env bash
# Merges the example fleet, converts the result and shows it. profkit must be on PATH.
set -euo pipefail

(($# == 1)) || { echo "usage: $0 OUTDIR" >&2 && exit 2; }
fleet=$(dirname "$0")/fleet
out=$1
mkdir -p "$out"

# step EXPLANATION COMMAND...
step() {
    printf '\n# %s\n$' "$1"
    printf ' %q' "${@:2}"
    echo
    "${@:2}"
}

step "Merge the hosts into the extbinary profile that clang's -fprofile-sample-use takes." \
    profkit merge "$fleet" -o "$out/fleet.afdo"
step "Convert it to LLVM's text format..." \
    profkit convert "$out/fleet.afdo" -o "$out/fleet.txt"
step "...and to YAML, to read, edit or diff." \
    profkit convert "$out/fleet.afdo" -o "$out/fleet.yaml"
step "Here is how that starts." \
    head -n 16 "$out/fleet.yaml"
step "See where the time goes." \
    profkit show "$out/fleet.afdo"
step "Write a page with a flame graph, to open in a browser." \
    profkit report "$out/fleet.afdo" -o "$out/fleet.html"
