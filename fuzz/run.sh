#!/usr/bin/env bash
# usage: fuzz/run.sh DIRECTORY SECONDS [NAME...]
# Run the libFuzzer targets (default: all) that build.sh left in DIRECTORY, one on each core, under
# OSS-Fuzz's limits. Logs, findings and the grown corpora stay there. With 0 seconds a target only
# runs its corpus, which gives the same result each time.
set -euo pipefail
out=$1 seconds=$2 names=("${@:3}")
seeds=$(dirname "$0")/corpus
((${#names[@]})) || mapfile -t names < <(ls "$seeds")

run_target() {
    local name=$1 dictionary=() length=-max_total_time=$seconds TIMEFORMAT='%0R s, %1U + %1S s of CPU' times
    local target=$out/${name}_fuzzer log=$out/$name.log
    [[ ! -f $target.dict ]] || dictionary=("-dict=$target.dict")
    ((seconds)) || length=-runs=0
    mkdir -p "$out/found/$name"
    if times=$({ time "$target" "$length" -timeout=25 -rss_limit_mb=2560 \
        -print_final_stats=1 -artifact_prefix="$out/$name-" "${dictionary[@]}" \
        "$out/found/$name" "$seeds/$name" >"$log" 2>&1; } 2>&1); then
        echo "$name: $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs in $times"
    else
        echo "$name: FAILED after $times; see $log"
        tail -n 60 "$log"
        return 1
    fi
}

export out seconds seeds
export -f run_target
# shellcheck disable=SC2016
printf '%s\n' "${names[@]}" | xargs -n 1 -P "$(nproc)" bash -c 'run_target "$1"' -
