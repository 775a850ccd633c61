#!/usr/bin/env bash
# Records the machine, generates a profile and rebuilds with it. profkit must be on PATH.
set -euo pipefail

(($# >= 1)) || { echo "usage: $0 OUTDIR [LIMIT]" >&2 && exit 2; }
source=$(realpath "$(dirname "$0")/machine.c")
mkdir -p "$1"
cd "$1"
build=("${CC:-clang-22}" -O2 -g -fpseudo-probe-for-profiling "$source")

set -x
"${build[@]}" -o machine
perf record -q -N -e cpu-clock:u -o perf.data ./machine "${@:2}"
profkit generate perf.data --program machine -o machine.afdo
"${build[@]}" -fprofile-sample-use=machine.afdo -o machine-optimised
time ./machine "${@:2}"
time ./machine-optimised "${@:2}"
