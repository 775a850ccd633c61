#!/usr/bin/env bash
# Rebuild the seeds of the elf, probes, line_table and coverage targets.
set -euo pipefail
cd "$(dirname "$0")"
corpus=$PWD/corpus
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp ../tests/program/sample.c.in "$work/sample.c"
mkdir -p "$corpus"/{elf,probes,line_table,coverage}
cd "$work"

# seed NAME FLAG...
seed() {
    clang-22 -O2 -g1 -fdebug-compilation-dir=. -fno-ident -fno-asynchronous-unwind-tables -fPIC \
        -shared -nostdlib -fuse-ld=lld-22 -Wl,--build-id=none,--nmagic "${@:2}" sample.c -o "$1"
    llvm-objcopy-22 -R .comment "$1"
    install -m 644 "$1" "$corpus/elf/$1"
    llvm-objcopy-22 --dump-section .debug_line="$corpus/line_table/$1" "$1"
}

seed x86-64-probes -fpseudo-probe-for-profiling
seed aarch64-lines -fdebug-info-for-profiling -gdwarf-4 --target=aarch64-linux-gnu \
    -mllvm -aarch64-min-jump-table-entries=4

llvm-objcopy-22 --dump-section .pseudo_probe_desc=descriptors --dump-section .pseudo_probe=probes \
    x86-64-probes
size=$(stat -c %s descriptors)
printf '%b' "$(printf '\\x%02x\\x%02x' $((size % 256)) $((size / 256)))" |
    cat - descriptors probes >"$corpus/probes/sample"

printf '%s\n' '#define ODD(x) ((x) & 1 ? 1 : 0)' 'int main(int n, char **v) {' '#if 0' '#endif' \
    '  while (n-- && ODD(n))' '    if (v[n]) return 1;' '}' >covered.c
for compressed in true false; do
    clang-22 -c -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc \
        -fcoverage-compilation-dir=. -mllvm -enable-name-compression=$compressed covered.c
    llvm-objcopy-22 --dump-section __llvm_covmap=files --dump-section __llvm_covfun=functions covered.o
    echo ==== | cat files - functions >"$corpus/coverage/compressed-$compressed"
done
