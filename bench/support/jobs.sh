# shellcheck shell=bash disable=SC2154
# Every command and transform that llvm-profdata has too. Each is handed to a function as
# NAME AGREEMENT COMMAND ARGUMENT..., like versus_llvm takes it. Last, the job of merge-fdata.

# plain_jobs HANDLER PROFILE OTHER-PROFILE
plain_jobs() {
    local job=$1 in=$2
    echo "$(hottest_function "$in") renamed" >"$scratch/renames"
    seq -f 'symbol%.0f' "$(($(wc -c <"$in") / 1000 + 1))" >"$scratch/symbols"

    $job 'write text' same_bytes merge "$in" --text -o "$out"
    $job 'write raw binary' same_bytes merge "$in" --binary -o "$out"
    # With MD5, LLVM forgets the flag that says there are unique-linkage names.
    $job 'write MD5 names' same_counts merge "$in" --use-md5 -o "$out"
    $job 'write the split layout' same_bytes merge "$in" --split-layout -o "$out"
    $job 'merge two, weighted' same_bytes merge "--weighted-input=3,$in" "$3" -o "$out"
    # profkit keeps measured head counts, where LLVM estimates them.
    $job 'flatten inlinees' same_but_heads merge "$in" --convert-sample-profile-layout=flat -o "$out"
    $job 'filter by name' same_bytes merge "$in" '--no-function=Table|Get' -o "$out"
    $job 'rename' same_profile merge "$in" -r "$scratch/renames" -o "$out"
    $job 'add a symbol list' same_bytes merge "$in" --prof-sym-list="$scratch/symbols" -o "$out"
    $job 'limit the size' same_bytes merge "$in" -o "$out" \
        --output-size-limit="$(size_limit "$in")"
    $job 'mask FS discriminators' same_profile merge --profile-isfs --fs-discriminator-pass=Base \
        "$(kept "text $in" "$profkit" merge --sample "$in" --text -o)" -o "$out"
    $job 'read raw binary' same_bytes merge -o "$out" \
        "$(kept "binary $in" "$profkit" merge --sample "$in" --binary -o)"
    $job 'read MD5 names' same_counts merge --use-md5 -o "$out" \
        "$(kept "md5 $in" "$profkit" convert "$in" --use-md5 -o)"
    $job 'overlap' same_bytes overlap "$in" "$3"
}

# show_jobs HANDLER PROFILE
show_jobs() {
    local job=$1 in=$2
    $job 'show' same_bytes show "$in"
    $job 'show --function' same_bytes show "$in" --function="$(hottest_function "$in")"
    $job 'show --json' same_bytes show "$in" --json
    $job 'show --detailed-summary' same_bytes show "$in" --detailed-summary
    $job 'show --hot-func-list' same_lines show "$in" --hot-func-list
    $job 'show --show-sec-info-only' same_bytes show "$in" --show-sec-info-only
}

# context_jobs HANDLER PROFILE OTHER-PROFILE
context_jobs() {
    local job=$1 in=$2
    # profkit keeps the attributes that LLVM loses in these, so only the counts are compared.
    $job 'contexts: nest' same_counts merge "$in" --convert-sample-profile-layout=nest -o "$out"
    $job 'contexts: flatten' same_counts merge "$in" --convert-sample-profile-layout=flat -o "$out"
    $job 'contexts: trim cold' same_counts merge "$in" --sample-trim-cold-context \
        --profile-summary-cold-count=100 -o "$out"
    $job 'contexts: merge cold' same_counts merge "$in" --sample-merge-cold-context \
        --profile-summary-cold-count=100 -o "$out"
    $job 'contexts: show' same_bytes show "$in"
    $job 'contexts: overlap' same_bytes overlap "$in" "$3"
}

same_counts() { same_text_after '/^ *!Attributes/d; /^#/d' "$@"; }
same_but_heads() { same_text_after '/^[^ ]/s/:[0-9]*$//' "$@"; }

# size_limit PROFILE: a limit that drops some functions, or none if that could leave nothing.
size_limit() {
    local size
    size=$(wc -c <"$1")
    if ((size > 100000)) && (($("$profkit" merge --sample --text "$1" 2>/dev/null | grep -c '^[^ ]') > 9)); then
        size=$((size * 3 / 4))
    fi
    echo "$size"
}

# invent_runs INVENTOR RUNS FUNCTIONS DIRECTORY: the inventor prints one run, given FUNCTIONS RUN.
invent_runs() {
    local run
    mkdir "$4"
    for ((run = 0; run < $2; run++)); do "$1" "$3" "$run" >"$4/$run"; done
}

# versus_merge_fdata INVENTOR AGREEMENT RUNS FUNCTIONS
versus_merge_fdata() {
    local functions name runs
    functions=$(awk -v count="$(scaled "$4")" 'BEGIN { print int(count) + 1 }')
    name="$3 x $((functions - 1)) functions"
    wanted "$name" || return 0
    runs=$(kept "$1 $seed $3 $functions" invent_runs "$1" "$3" "$functions")
    compare "$name" "$2" merge-fdata-22 "$runs" -o "$out" -- "$profkit" merge "$runs" -o "$out"
}
