#!/usr/bin/env bash
# usage: fuzz/build.sh [NAME...]
# Build the fuzz targets (default: all) into $OUT, each with its seeds and its dictionary, as
# OSS-Fuzz and ClusterFuzzLite expect. $CC, $CFLAGS, $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE choose
# the sanitizers and the engine. Objects go to $WORK.
set -euo pipefail
: "${CC:?}" "${CXX:?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"
mkdir -p "$OUT"
out=$(realpath "$OUT")
objects=$(realpath -m "${WORK:-$(mktemp -d)}/profkit")
cd "$(dirname "$0")/.."

names=("$@")
((${#names[@]})) || mapfile -t names < <(ls fuzz/corpus)

cmake -S . -B "$objects" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_COMPILER="$CC" -DCMAKE_C_FLAGS="${CFLAGS:-}" \
    -DCMAKE_CXX_COMPILER="$CXX" -DCMAKE_CXX_FLAGS="${CXXFLAGS:-}" \
    -DPROFKIT_LLVM_DEMANGLER=ON -DPROFKIT_FUZZ_ENGINE="$LIB_FUZZING_ENGINE" >/dev/null
ninja --quiet -j "$(nproc)" -C "$objects" "${names[@]/%/_fuzzer}"

for name in "${names[@]}"; do
    target=${name}_fuzzer
    install "$objects/fuzz/$target" "$out"
    rm -f "$out/${target}_seed_corpus.zip"
    zip -q -j "$out/${target}_seed_corpus.zip" "fuzz/corpus/$name"/*
    find fuzz/dictionaries -name "$name.dict" -exec install -m 644 {} "$out/$target.dict" ';'
    # Distributions ship Zydis only as a shared library, so it travels with the targets.
    ldd "$objects/fuzz/$target" | awk '/libZy/ { print $3 }' | xargs -r install -D -t "$out/lib"
done
