#!/usr/bin/env bash
# Fail if a folder uses one that it may not. See docs/architecture.md.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A may_use
may_use[base]="base"
may_use[model]="model ${may_use[base]}"
may_use[formats]="formats ${may_use[model]}"
may_use[infer]="infer ${may_use[model]}"
may_use[remap]="remap ${may_use[infer]}"
may_use[convert]="convert formats ${may_use[remap]}"
may_use[merge]="merge ${may_use[convert]}"
may_use[program]="program ${may_use[formats]}"
may_use[validate]="validate formats ${may_use[remap]}"
may_use[view]="view ${may_use[validate]} ${may_use[merge]}"
may_use[generate]="generate program ${may_use[convert]}"
may_use[cli]="cli"

status=0

# refuse FOLDER RULE: fail if there are any lines on standard input.
refuse() {
    grep . >&2 || return 0
    echo "$1/ $2" >&2
    status=1
}

# The public headers declare functions of every folder, so includes alone do not tell.
declare -A public_functions
declared=$(grep -ohE '\bpfk_[a-z0-9_]+\(' include/profkit/*.h | tr -d '(' | sort -u)
for folder in "${!may_use[@]}"; do
    public_functions[$folder]=$(grep -rhE --include='*.c' '^[a-z].*[^;]$' "$folder" |
        grep -oE '\bpfk_[a-z0-9_]+\(' | tr -d '(' | grep -xF "$declared" || true)
done

folders=$(IFS='|' && echo "${!may_use[*]}")
for folder in "${!may_use[@]}"; do
    rule="may use only: ${may_use[$folder]}"
    allowed=$(tr ' ' '|' <<<"${may_use[$folder]}")
    search=(grep -rnE --include='*.[ch]')
    refuse "$folder" "$rule" < <(
        "${search[@]}" "^# *include (\"[^\"]*/|<($folders)/)" "$folder" |
            grep -vE "include \"($allowed)/[^.]")
    [[ " ${may_use[$folder]} " == *" program "* ]] ||
        refuse "$folder" "may not use elfutils or Zydis" < <(
            "${search[@]}" '^# *include <(gelf|libelf|dwarf|elfutils/|Zy)' "$folder")
    for other in "${!may_use[@]}"; do
        [[ $folder != cli && ! $other =~ ^($allowed)$ && -n ${public_functions[$other]} ]] || continue
        refuse "$folder" "$rule" < <(
            "${search[@]}" "\\b(${public_functions[$other]//$'\n'/|})\\(([^)]|\$)" "$folder")
    done
done
exit $status
