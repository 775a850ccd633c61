#!/usr/bin/env bash
# Fail if a folder uses one that it may not, if shared code knows a family of profiles, or if a
# folder has too many files. See docs/architecture.md.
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
may_use[program]="program merge ${may_use[formats]}" # a directory of profiles is merged
may_use[validate]="validate formats ${may_use[remap]}"
may_use[view]="view ${may_use[validate]} ${may_use[merge]}"
may_use[generate]="generate program ${may_use[merge]}"
may_use[cli]="cli"

most_files=30

# The tables of families. No other file outside a family's folders may name BOLT in its code.
tables=(
    model/family.h model/families.c model/profile.h formats/table.c program/load_binary.c
    remap/families.c convert/families.c validate/rules.h validate/rules.c view/families.c
    generate/families.c program/ir/read.c
)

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

# Library sources outside the subfolders whose names match $1, without the tables.
sources_outside() {
    find "${!may_use[@]}" -name '*.[ch]' | grep -vE "^cli/|/($1)/" |
        grep -vxF "$(printf '%s\n' "${tables[@]}")"
}

without_comments() {
    sed -zE 's,/\*([^*]|\*+[^*/])*\*+/,,g' "$1"
}

# One message about recordings names BOLT as the likely cause of a mismatch.
refuse '*/bolt' "is the place for BOLT's names; shared code asks a table" < <(
    for file in $(sources_outside bolt | grep -vx generate/count/checks.c |
        xargs grep -liE 'bolt|fdata'); do
        without_comments "$file" | grep -H --label="$file" -iE 'bolt|(^|[^a-z])fdata([^a-z]|$)' ||
            true
    done)

# Recordings are counted by symbolized calling context, which only sample profiles have.
refuse '*/{sample,bolt,instr}' "is not for shared code, which asks a table" < <(
    sources_outside 'sample|bolt|instr' |
        xargs grep -nE '^# *include ".*/(sample|bolt|instr)/|profile->(sample|instr)\b' |
        grep -v '^generate/count/counts.h:')

refuse '*' "may hold at most $most_files files" < <(
    find "${!may_use[@]}" include fuzz bench -type f -not -path '*/corpus/*' -printf '%h\n' |
        sort | uniq -c | awk -v most="$most_files" '$1 > most')
exit $status
