#!/usr/bin/env bash
# usage: fuzz/coverage.sh [NAME...]
# Print the share of lines that the committed corpora (default: all) reach: in each source file, and
# then in each parser of parsers.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
names=("$@")
((${#names[@]})) || mapfile -t names < <(ls fuzz/corpus)

out=build/coverage flags='-O0 -fprofile-instr-generate -fcoverage-mapping'
CC=clang-22 CXX=clang++-22 CFLAGS=$flags CXXFLAGS=$flags LIB_FUZZING_ENGINE=-fsanitize=fuzzer \
    OUT=$out WORK=$out fuzz/build.sh "${names[@]}"
rm -f "$out"/*.profraw
objects=()
for name in "${names[@]}"; do
    LLVM_PROFILE_FILE=$out/$name.profraw "$out/${name}_fuzzer" "fuzz/corpus/$name"/* 2>/dev/null
    objects+=(-object "$out/${name}_fuzzer")
done
llvm-profdata-22 merge "$out"/*.profraw -o "$out/all.profdata"
llvm-cov-22 report -instr-profile "$out/all.profdata" "${objects[@]}" 2>/dev/null |
    awk '$1 ~ /\.c$/ && $1 !~ /^fuzz/ { print $1, $8, $9 }' >"$out/files"
awk '
    function show(name, all, missed) {
        if (all) printf "%-52s %5d lines %6.1f%%\n", name, all, 100 * (all - missed) / all
    }
    NR == FNR { show($1, lines[$1] = $2, misses[$1] = $3); next }
    /^#/ { print ""; next }
    {
        all = missed = 0
        for (file in lines)
            if (file ~ "^(" $NF ")\\.c$") { all += lines[file]; missed += misses[file] }
        NF--
        show($0, all, missed)
    }' "$out/files" fuzz/parsers.txt
