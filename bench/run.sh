#!/usr/bin/env bash
# Runs the suites in bench/suites/. `./dev bench` builds the programs and then calls this.
set -euo pipefail
export LC_ALL=C
bench=$(cd "$(dirname "$0")" && pwd)
default_suites=(convert merge yaml commands)

usage() {
    cat <<END
usage: ./dev bench [OPTION...] [SUITE... | all]
Times profkit beside its peers and prints Markdown tables. Fails if a command fails or two outputs
disagree. The default suites are: ${default_suites[*]}
For accuracy, see ./dev bench accuracy --help.

  --seed N         selects the generated inputs (default: 1)
  --scale X        multiplies their sizes; 0.01 is a quick check (default: 1)
  --real FILE      a production line profile, instead of a generated one of 20 MB
  --directory DIR  profiles for the directory suite, which becomes the default
  --only REGEX     run only the jobs whose names match
  --seconds X      repeat each command for about this long, up to 50 times (default: 1)
  --against FILE   time another build of profkit in place of the peers, on each of profkit's jobs
  --build DIR      where the programs are and the inputs are kept (default: build)

Suites:
END
    local file
    for file in "$bench"/suites/*.sh; do
        printf '  %-15s%s\n' "$(basename "$file" .sh)" "$(sed -n '2s/^# //p' "$file")"
    done
}

refuse() {
    echo "bench: $1; see ./dev bench --help" >&2
    exit 2
}

seed=1 scale=1 real='' directory='' only='' seconds=1 against='' build=$bench/../build suites=()
while (($#)); do
    case $1 in
    -h | --help) usage && exit ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --seed | --scale | --real | --directory | --only | --seconds | --against | --build)
        (($# > 1)) || refuse "$1 needs a value"
        printf -v "${1#--}" %s "$2"
        shift
        ;;
    all) mapfile -t suites < <(basename -s .sh "$bench"/suites/*.sh) ;;
    *)
        [[ -f $bench/suites/$1.sh ]] || refuse "there is no suite or option '$1'"
        suites+=("$1")
        ;;
    esac
    shift
done
[[ $seed =~ ^[0-9]+$ && $scale =~ ^[0-9]*\.?[0-9]+$ && $seconds =~ ^[0-9]*\.?[0-9]+$ ]] ||
    refuse "--seed, --scale and --seconds take numbers"
[[ -z $against || -x $against ]] || refuse "$against is not a program"
[[ -z $real || -f $real ]] || refuse "$real is not a file"
[[ -z $directory || -d $directory ]] || refuse "$directory is not a directory"
[[ -x $build/profkit && -x $build/bench/timer ]] || refuse "the programs are not built in $build"
[[ -z $directory ]] || default_suites=(directory)
((${#suites[@]})) || suites=("${default_suites[@]}")

# What suites use, besides the functions of support/*.sh.
profkit=$build/profkit
llvm='llvm-profdata-22'
programs=$build/bench
scratch=$(mktemp -d "$programs/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# shellcheck source=bench/support/tables.sh
source "$bench/support/tables.sh"
# shellcheck source=bench/support/inputs.sh
source "$bench/support/inputs.sh"
# shellcheck source=bench/support/jobs.sh
source "$bench/support/jobs.sh"

echo "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), $(nproc) cores;" \
    "$($llvm --version | grep -o 'LLVM version.*'); seed $seed, scale $scale." \
    "Each figure is the best of the runs that fit in about $seconds s."
for suite in "${suites[@]}"; do
    # shellcheck source=/dev/null
    source "$bench/suites/$suite.sh"
    end_table
done
((failures == 0)) || { echo "bench: $failures jobs failed or disagreed" >&2 && exit 1; }
