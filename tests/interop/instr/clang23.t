Clang 23, which writes raw version 11, takes our output without a warning, and finds its counts in
it. No llvm-profdata of that release is packaged to compare with. ./dev test-all installs this compiler.
Needs: clang 23.

  $ clang=$PROFKIT_TOOLCHAINS/clang-23/bin/clang++; [[ -x $clang ]] || exit 80
  $ cp "$SOURCE_DIR/tests/formats/instr/shapes.cpp.in" shapes.cpp
  $ for mode in profile profile-instr; do
  >   "$clang" -O2 -f$mode-generate shapes.cpp -o app
  >   for rounds in 10 1000; do LLVM_PROFILE_FILE=$rounds.profraw ./app $rounds; done
  >   for version in '' --for-llvm=23; do
  >     profkit merge ./*.profraw $version -o app.profdata
  >     "$clang" -O2 -Werror -Wprofile-instr-{missing,out-of-date,unprofiled} \
  >       -mllvm -pgo-warn-missing-function -f$mode-use=app.profdata -S -emit-llvm shapes.cpp
  >     weights=$(sed -n 's/^define.*classify.*!prof \(![0-9]*\).*/\1/p' shapes.ll)
  >     grep "^$weights = " shapes.ll | grep -o 'entry_count", i64 [0-9]*'
  >   done
  > done
  entry_count", i64 1010
  entry_count", i64 1010
  entry_count", i64 1010
  entry_count", i64 1010

Its dumps of IR serve a remap, here from a profile of the tests' own clang.

  $ cp "$SOURCE_DIR/tests/remap/instr/words.c.in" words.c
  $ train() { "$1" -x c -O2 -DVERSION=$2 -fprofile-generate words.c -o app \
  >   -mllvm -print-after=pgo-instr-gen,ctx-instr-gen 2>v$2.ll; LLVM_PROFILE_FILE=v$2.raw ./app; }
  $ train clang 1; train "$clang" 2
  $ profkit remap v1.raw --old-program v1.ll --program v2.ll --text 2>/dev/null | grep -v '^#' >remapped
  $ profkit convert v2.raw --text | grep -v '^#' | diff - remapped
