# shellcheck shell=bash disable=SC2154
# Turning pre-aggregated traces into fdata, beside perf2bolt (x86-64 only)

# aggregate_words LINK-FLAG DIRECTORY: the tests' C++ program, and the records of its branches.
aggregate_words() {
    local sources=$bench/../tests/generate
    mkdir "$2"
    clang++-22 -fuse-ld=lld-22 -O2 -fno-pic -no-pie -Wl,--emit-relocs "$1" \
        -x c++ "$sources/words.cpp.in" -x c "$sources/recorder.c.in" -o "$2/words"
    "$2/words" 20 3 | awk -f "$sources/aggregate.awk" >"$2/records"
}

# A fleet's files, one after another.
repeat_records() {
    awk -v left="$(scaled 50e6)" '{ lines[NR] = $0 }
        END { while (left > 0) for (i in lines) { print lines[i]; left -= length(lines[i]) + 1 } }' "$1" >"$2"
}

# versus_perf2bolt NAME LINK-FLAG once|repeated [OPTION...]
versus_perf2bolt() {
    wanted "$1" || return 0
    local directory records
    directory=$(kept "traces $2" aggregate_words "$2")
    records=$directory/records
    [[ $3 == once ]] || records=$(kept "traces $2 $scale" repeat_records "$records")
    local arguments=("$directory/words" --pa -p "$records" -o "$out" "${@:4}")
    compare "$1" same_lines perf2bolt-22 "${arguments[@]}" -- "$profkit" generate "${arguments[@]}"
}

table 'Converting traces for BOLT' perf2bolt
versus_perf2bolt 'a small program' -shared-libgcc once
versus_perf2bolt 'with its C++ library' -static-libstdc++ once
versus_perf2bolt 'the same, imputing' -static-libstdc++ once --impute-trace-fall-through
versus_perf2bolt "$(scaled 50) MB of records" -static-libstdc++ repeated
