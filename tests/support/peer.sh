# shellcheck shell=bash
# Sourced by script tests that set profkit beside llvm-profdata.

# same_stdout ARGUMENT...: says so unless both programs succeed and print the same.
same_stdout() {
    profkit "$@" >ours 2>said || cat said
    llvm-profdata "$@" >theirs 2>said || cat said
    [[ -s theirs ]] && cmp -s ours theirs && return
    echo "differs: $*"
    diff ours theirs | head -5
    return 0
}
