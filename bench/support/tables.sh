# shellcheck shell=bash disable=SC2154
# Timing commands and printing the results. A timed command writes the file $out, or prints.

out=$scratch/out
failures=0
heading=''
rows=$scratch/rows

# table TITLE [FIRST SECOND]: start a table whose jobs set two things side by side. Its ratios are
# the first's figures over the second's.
table() {
    end_table
    local first=${2:-LLVM} second=${3:-profkit}
    [[ -z $against ]] || first=Other second=This
    heading="
## $1

| Job | $first s | $second s | Wall ratio | CPU ratio | $first MiB | $second MiB |
|---|--:|--:|--:|--:|--:|--:|"
}

awk_ratio='function ratio(x) { return sprintf(x < 3 ? "%.2f" : "%.1f", x) }'

end_table() {
    [[ -f $rows ]] || return 0
    awk "$awk_ratio"'
        { wall += log($1 / $4); cpu += log($2 / $5) }
        END {
            if (NR > 1)
                printf "| **Geometric mean** | | | **%s** | **%s** | | |\n",
                    ratio(exp(wall / NR)), ratio(exp(cpu / NR))
        }' "$rows"
    rm "$rows"
}

begin_row() {
    [[ -z $heading ]] || echo "$heading"
    heading=''
    printf '| %s |' "${1//|/\\|}"
}

# figures_row NAME 'WALL CPU MIB' 'WALL CPU MIB'
figures_row() {
    begin_row "$1"
    echo "$2 $3" | tee -a "$rows" | awk "$awk_ratio"'
        function time(x) { return sprintf(x < 0.1 ? "%.4f" : "%.3f", x) }
        {
            printf " %s | %s | %s | %s | %.1f | %.1f |\n", time($1), time($4),
                ratio($1 / $4), ratio($2 / $5), $3, $6
        }'
}

# failed_row NAME CAUSE
failed_row() {
    begin_row "$1"
    echo " **${2//|/\\|}** | | | | | |"
    failures=$((failures + 1))
}

# measure RESULT COMMAND...: print the command's figures, and keep what it wrote as RESULT.
measure() {
    "$programs/timer" 50 "$seconds" "$out" "$scratch/printed" "${@:2}" \
        2>"$scratch/messages" </dev/null || return
    if [[ -e $out ]]; then mv "$out" "$1"; else mv "$scratch/printed" "$1"; fi
}

# Ways for two results to agree.
same_bytes() { cmp -s "$1" "$2"; }
same_lines() { same_bytes "$1" "$2" || cmp -s <(sort "$1") <(sort "$2"); }
not_comparable() { true; }
same_profile() { same_text_after '' "$@"; }

# same_text_after SED-SCRIPT PROFILE PROFILE
same_text_after() {
    local file
    same_bytes "$2" "$3" && return
    for file in "$2" "$3"; do
        "$profkit" convert "$file" --to text 2>/dev/null | sed "$1" >"$file.txt" || return
    done
    same_bytes "$2.txt" "$3.txt"
}

wanted() { [[ $1 =~ ${only:-.} ]]; }

# versus_other_build NAME COMMAND...: for --against. The builds take turns, so that both see the
# machine in the same state. A job that the other build cannot do is left out.
versus_other_build() {
    local word other=() costs='' cost
    for word in "${@:2}"; do
        if [[ $word == "$profkit" ]]; then other+=("$against"); else other+=("$word"); fi
    done
    [[ ${other[*]} != "${*:2}" ]] || return 0
    for _ in 1 2; do
        costs+="$(measure "$scratch/first" "${other[@]}") " || return 0
        if ! cost=$(measure "$scratch/second" "${@:2}"); then
            failed_row "$1" "profkit failed: $(head -n 1 "$scratch/messages" | cut -c -200)"
            return
        fi
        costs+="$cost "
    done
    figures_row "$1" "$(awk '{ for (i = 1; i <= 6; i++) printf "%s ", $i < $(i + 6) ? $i : $(i + 6) }' \
        <<<"$costs")" ''
}

# compare NAME AGREEMENT FIRST-COMMAND... -- SECOND-COMMAND...
compare() {
    local name=$1 agree=$2 first=() first_cost second_cost
    wanted "$name" || return 0
    shift 2
    while [[ $1 != -- ]]; do first+=("$1") && shift; done
    if [[ $against ]]; then
        versus_other_build "$name" "${@:2}"
    elif ! first_cost=$(measure "$scratch/first" "${first[@]}"); then
        failed_row "$name" "${first[0]##*/} failed: $(head -n 1 "$scratch/messages" | cut -c -200)"
    elif ! second_cost=$(measure "$scratch/second" "${@:2}"); then
        failed_row "$name" "${2##*/} failed: $(head -n 1 "$scratch/messages" | cut -c -200)"
    elif ! "$agree" "$scratch/first" "$scratch/second"; then
        failed_row "$name" "the outputs disagree"
    else
        figures_row "$name" "$first_cost" "$second_cost"
    fi
}

# versus_llvm NAME AGREEMENT COMMAND ARGUMENT...: give both tools the same command line.
versus_llvm() {
    compare "$1" "$2" "$llvm" "$3" --sample "${@:4}" -- "$profkit" "$3" --sample "${@:4}"
}

declare -A smaller=()

# A job of profkit on a small input, and later on a large one. Both take NAME ARGUMENT...
remember() {
    wanted "$1" && [[ -z $against ]] || return 0
    smaller[$1]=$(measure "$scratch/first" "$profkit" "${@:2}") || true
}

against_smaller() {
    wanted "$1" || return 0
    local cost
    if [[ $against ]]; then
        versus_other_build "$1" "$profkit" "${@:2}"
    elif cost=$(measure "$scratch/first" "$profkit" "${@:2}") && [[ ${smaller[$1]} ]]; then
        figures_row "$1" "$cost" "${smaller[$1]}"
    else
        failed_row "$1" "profkit failed: $(head -n 1 "$scratch/messages" | cut -c -200)"
    fi
}
