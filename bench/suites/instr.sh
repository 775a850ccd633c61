# shellcheck shell=bash disable=SC2154
# Instrumentation profiles beside llvm-profdata

# invent_raws FUNCTIONS SETTING... DIRECTORY: 100 runs of one program.
invent_raws() {
    mkdir "${!#}"
    "$programs/raws" "${!#}/" seed="$seed" runs=100 "${@:2:$#-2}" \
        functions="$(awk -v count="$(scaled "$1")" 'BEGIN { print int(count) + 1 }')"
}

raws() { kept "$seed $scale $* $(md5sum <"$bench/raws.c")" invent_raws "$@"; }

# index_each RAWS OPTION... DIRECTORY
index_each() {
    local raw
    mkdir "${!#}"
    for raw in "$1"/*; do
        "$profkit" merge --for-llvm 22 "${@:2:$#-2}" "$raw" -o "${!#}/$(basename "$raw" .profraw)"
    done
}

# Our default output is of an older version, and pairs unknown call targets in its own way.
same_counters() {
    local file
    for file in "$1" "$2"; do
        "$llvm" show --all-functions --counts "$file" | sort >"$file.txt" || return
    done
    same_bytes "$1.txt" "$2.txt"
}

# merge_often NAME TIMES DIRECTORY: merge its files, each listed that many times.
merge_often() {
    local times
    for ((times = 0; times < $2; times++)); do printf '%s\n' "$3"/*; done >"$scratch/list"
    compare "$1" same_counters "$llvm" merge -f "$scratch/list" -o "$out" -- \
        "$profkit" merge -f "$scratch/list" -o "$out"
}

merge_raws() { ! wanted "$1" || merge_often "$1" 10 "$(raws "${@:2}")"; }

# merge_indexed NAME OPTION SETTING...
merge_indexed() {
    wanted "$1" || return 0
    local from
    from=$(raws "${@:3}")
    merge_often "$1" 1 "$(kept "$from $2" index_each "$from" "$2")"
}

# one_file NAME SETTING...
one_file() {
    wanted "$1, raw to indexed, indexed to text, text to indexed" || return 0
    local from to options
    from=$(raws "${@:2}")/1.profraw
    for to in 'raw to indexed' 'indexed to text' 'text to indexed'; do
        options=()
        [[ $to != *text ]] || options=(--text)
        compare "$1, $to" same_bytes "$llvm" merge "${options[@]}" "$from" -o "$out" -- \
            "$profkit" merge --for-llvm 22 "${options[@]}" "$from" -o "$out"
        "$llvm" merge "${options[@]}" "$from" -o "$scratch/$to"
        from=$scratch/$to
    done
}

# look_at NAME SETTING...
look_at() {
    wanted "$1, show --topn, show --counts, show --text, overlap" || return 0
    local from line options
    from=$(raws "${@:2}")
    from=$(kept "$from --sparse=false" index_each "$from" --sparse=false)
    for line in --topn=10 '--counts --all-functions' '--text --all-functions'; do
        read -ra options <<<"$line"
        compare "$1, show ${options[0]%=*}" same_lines "$llvm" show "${options[@]}" "$from/1" -- \
            "$profkit" show "${options[@]}" "$from/1"
    done
    compare "$1, overlap" same_bytes "$llvm" overlap "$from/1" "$from/2" -- \
        "$profkit" overlap "$from/1" "$from/2"
}

order_traces() {
    wanted "$1" || return 0
    local from
    from=$(raws "${@:2}")
    from=$(kept "$from merged" "$llvm" merge "$from" -o)
    compare "$1" same_bytes "$llvm" order "$from" -o "$out" -- "$profkit" order "$from" -o "$out"
}

small_coverage=(7000 counters=3)
large_coverage=(44000 counters=2)
pgo=(32000 counters=5 ir values)

table "Merging instrumentation profiles"
merge_raws '1,000 coverage raws of 7,000 functions' "${small_coverage[@]}"
merge_raws '1,000 coverage raws of 44,000 functions' "${large_coverage[@]}"
merge_raws '1,000 PGO raws of 32,000 functions, with values' "${pgo[@]}"
merge_raws '1,000 PGO raws of 200 functions, with values' 200 ir values
merge_indexed '100 indexed coverage profiles' --sparse=false "${large_coverage[@]}"
merge_indexed '100 sparse indexed coverage profiles' --sparse "${large_coverage[@]}"
merge_indexed '100 indexed PGO profiles' --sparse=false "${pgo[@]}"

table "One instrumentation profile"
one_file coverage "${large_coverage[@]}"
one_file PGO "${pgo[@]}"
look_at coverage "${large_coverage[@]}"
look_at PGO "${pgo[@]}"
order_traces 'order, 100 traces of 2,000 functions' 2000 ir temporal
