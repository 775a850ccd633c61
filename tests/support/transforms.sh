# shellcheck shell=bash
# For scripts to source: running transforms on profiles that are given as text.

# same_as_llvm FILE OPTION...: both tools give the same text, profkit on one thread and on three,
# and the options do change the profile.
same_as_llvm() {
    local threads
    llvm-profdata merge --sample --text "$@" -o theirs 2>/dev/null && test -s theirs || return
    for threads in 1 3; do
        profkit merge --sample --text "$@" -j "$threads" -o ours 2>/dev/null &&
            cmp ours theirs || return
    done
    llvm-profdata merge --sample --text "$1" -o unchanged && ! cmp -s unchanged theirs
}
