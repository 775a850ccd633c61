# shellcheck shell=bash disable=SC2154
# Generating profiles from perf script text, beside llvm-profgen (x86-64 only)

# record_words FLAG STACKS DIRECTORY: the tests' C++ program, and about 100 MB of its branches.
record_words() {
    local sources=$bench/../tests/generate
    mkdir "$3"
    clang-22 -fuse-ld=lld-22 -O2 -g -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer "$1" \
        -x c++ "$sources/words.cpp.in" -x c "$sources/recorder.c.in" -lstdc++ -lm -o "$3/words"
    { "$3/words" 1000000 3 ${2:+"$2"} || true; } |
        awk -v left="$(scaled 100e6)" '{ print; left -= length($0) } left < 0 && /0x/ { exit }' >"$3/script"
}

# versus_profgen NAME FLAG [stacks]
versus_profgen() {
    wanted "$1" || return 0
    local directory
    directory=$(kept "words $scale ${*:2}" record_words "$2" "${3:-}")
    local arguments=(--binary "$directory/words" --perfscript "$directory/script" --format=text -o "$out")
    compare "$1" same_bytes llvm-profgen-22 "${arguments[@]}" -- "$profkit" generate "${arguments[@]}"
}

table "Generating from $(scaled 100) MB of perf script"
versus_profgen lines -fdebug-info-for-profiling
versus_profgen probes -fpseudo-probe-for-profiling
versus_profgen 'lines with contexts' -fdebug-info-for-profiling stacks
versus_profgen 'probes with contexts' -fpseudo-probe-for-profiling stacks
