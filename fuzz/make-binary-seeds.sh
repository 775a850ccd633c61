#!/usr/bin/env bash
# Rebuild the seeds of the elf, probes, line_table and coverage targets. It needs g++ and dwz too.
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

# Binaries whose debug information is elsewhere. See elf_fuzzer.c for the parts of an input.
cat >shape.h <<'END'
extern volatile int sink;
struct shape { int sides, size; int area(int n) const { return n > sides ? sink += size : sink ^= n; } };
END
printf '%s\n' '#include "shape.h"' 'int first(shape *s) { return s->area(sink) + s->area(2); }' >first.cpp
printf '%s\n' '#include "shape.h"' '[[gnu::cold, noreturn]] void give_up();' \
    '[[gnu::noinline]] static int twice(shape *s, int n) { return s->area(n) * s->area(sink); }' \
    'int second(shape *s) { if (!s->area(1)) give_up(); return twice(s, 3) + 1; }' >second.cpp

# build COMPILER-COMMAND...: leaves "app".
build() {
    rm -f ./*.dw?
    "$@" -O2 -fPIC -fno-ident -fdebug-prefix-map="$work"=. -gno-record-gcc-switches -c first.cpp second.cpp
    ld.lld-22 -shared --nmagic --build-id="${build_id:-none}" first.o second.o -o app
    llvm-objcopy-22 -R .comment app
}

# joined_seed NAME FILE...
joined_seed() {
    local file
    { cat "$2" && for file in "${@:3}"; do echo ==== && cat "$file"; done; } >"$corpus/elf/$1"
}

for version in 4 5; do
    build clang++-22 -gdwarf-$version -gsplit-dwarf -fdebug-info-for-profiling -ffunction-sections
    llvm-dwp-22 first.dwo second.dwo -o app.dwp
    joined_seed package-$version app /dev/null app.dwp
done
g++ -O2 -g -gsplit-dwarf -fPIC -fdebug-prefix-map="$work"=. -gno-record-gcc-switches -c second.cpp -o other.o
ld.lld-22 -shared --nmagic other.o -o app
sed 's/other\.dwo/other\x00dwo/g' app >renamed # now it asks for "other"
joined_seed dwo renamed other.dwo

for form in '' -5; do
    build_id=0x0102 build g++ -g
    cp app twin && dwz $form -m other -M other app twin
    joined_seed "dwz$form" app other
done

build g++ -g1
joined_seed minimal-debug-info app
build g++ -g
llvm-objcopy-22 --only-keep-debug --compress-debug-sections=zstd app other
llvm-objcopy-22 --strip-all --add-gnu-debuglink=other app linked
joined_seed debug-link linked other
llvm-objcopy-22 --only-keep-debug --compress-debug-sections=zlib app other
llvm-objcopy-22 --strip-all app stripped
joined_seed debug-file stripped other
