# shellcheck shell=bash
# For scripts to source: programs that llvm-bolt can read, and their true profiles.
# shellcheck source=tests/support/common.sh
. "$SUPPORT/common.sh"

clang_bolt() { clang -O2 -fuse-ld=lld -fno-pie -no-pie -Wl,--emit-relocs,--build-id "$@"; }

# bolt_log BINARY PROFILE [OPTION...]: prints what llvm-bolt says as it reads a profile.
bolt_log() { timeout -s KILL 60 llvm-bolt "$1" -data "$2" -o /dev/null "${@:3}" 2>&1; }

# The same, but silent unless it fails. `-w FILE` saves what was read, as YAML.
bolt_read() {
    local log
    log=$(bolt_log "$@") || { echo "$log" && false; }
}

# instrument_and_run NAME [ARGUMENT...]: runs an instrumented copy of the program NAME. Leaves
# NAME.fdata and NAME.yaml.
instrument_and_run() {
    quietly llvm-bolt "$1" -instrument -instrumentation-file="$1.fdata" -o "$1.inst" >/dev/null &&
        "./$1.inst" "${@:2}" >/dev/null &&
        bolt_read "$1" "$1.fdata" -w "$1.yaml"
}
