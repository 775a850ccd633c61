# shellcheck shell=bash
# For scripts to source: building the programs of tests/generate, and recording their branches.

# Each compiles as a user would for one kind of profile, with frame pointers.
frame_flags=(-O2 -g -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer)
clang_lines() { clang -fuse-ld=lld "${frame_flags[@]}" -fdebug-info-for-profiling "$@"; }
clang_probes() { clang -fuse-ld=lld "${frame_flags[@]}" -fpseudo-probe-for-profiling "$@"; }
gcc_lines() { gcc "${frame_flags[@]}" "$@"; }

# build_recorded calls|decisions|words COMPILER...: links that program with the recorder, which stands
# in for `perf record -b`. Leaves "app".
build_recorded() {
    local folder=$SOURCE_DIR/tests/generate
    local source=(-x c "$folder/$1.c.in")
    [[ $1 != words ]] || source=(-x c++ "$folder/words.cpp.in" -lstdc++ -lm)
    "${@:2}" "${source[@]}" -x c "$folder/recorder.c.in" -o app
}

# record ROUNDS PROGRAM COMPILER...: leaves "app" and its recordings, "stacks" with call stacks and
# "branches" without.
# shellcheck disable=SC2094 # the first "stacks" is the recorder's mode
record() {
    build_recorded "${@:2}" &&
        ./app "$1" 3 stacks >stacks &&
        grep -v -e $'^\t' -e '^$' stacks >branches
}

# Prints the sample profile of "app" as text.
generate() { profkit generate --program app --to text "$@"; }
