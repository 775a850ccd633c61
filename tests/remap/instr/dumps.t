Dumps as real builds leave them.

  $ dump="-O2 -fprofile-generate -mllvm -print-after=pgo-instr-gen,ctx-instr-gen"
  $ mkdir x y
  $ echo 'volatile int sink; void first(int i) { if (i % 3) sink++; else sink *= 3; }' >x/util.c
  $ echo 'extern volatile int sink; void second(int i) { sink += i; }' >y/util.c
  $ cat >main.c <<'END'
  > void first(int), second(int);
  > int main(void) { for (int i = 0; i < 900; i++) { first(i); second(i); } }
  > END
  $ build() {
  >   local flags="$dump -mllvm -ir-dump-directory=$1"
  >   (cd x && clang $flags -c util.c) && (cd y && clang $flags -c util.c) &&
  >     clang $flags main.c x/util.o y/util.o -o app
  > }
  $ mkdir whole && cp -r x y main.c whole && (cd whole && build ir)
  $ LLVM_PROFILE_FILE=app.profraw whole/app && profkit convert app.profraw --text -o expected
  $ profkit remap app.profraw --old-program whole --program whole --text | cmp - expected

In one directory, the dump of y/util.c overwrites that of x/util.c. A function that is still called
is not taken for deleted.

  $ build "$PWD/shared"
  $ profkit remap app.profraw --old-program whole --program shared -o out
  profkit: the IR of the program is incomplete: *% of the counts are in functions that it calls but lacks, such as 'first'.* (glob)
  [1]
  $ profkit remap app.profraw --old-program shared --program whole -o out
  profkit: the IR of the old program is incomplete: * (glob)
  [1]
  $ profkit remap app.profraw --old-program whole --program shared --allow-mismatch --text | cmp - expected

In a log, the IR may come late.

  $ { seq -f '[%g/9000] Generating a header' 9000; cat whole/ir/* whole/?/ir/*; } >log
  $ profkit inspect log -o log.yaml && profkit inspect whole | cmp - log.yaml

No description is made of a dump that a remap could not use.

  $ mkdir none; : >empty.ll
  $ clang -O2 -fprofile-generate -S -emit-llvm main.c -o late.ll; clang -c -emit-llvm main.c
  $ for file in none empty.ll late.ll main.bc; do profkit inspect $file; done
  profkit: none: the directory is empty; for a dump of IR, add -mllvm -print-after=* (glob)
  profkit: empty.ll: the file is empty; for a dump of IR, add -mllvm -print-after=* (glob)
  profkit: late.ll: this IR is from too late in an instrumented build; add -mllvm -print-after=* (glob)
  profkit: main.bc: this is LLVM bitcode; turn it into text with llvm-dis
  [1]

A timestamp may follow the counter of the entry block.

  $ timed() { clang $dump -mllvm -pgo-temporal-instrumentation "${@:2}" main.c ?/util.c -o app 2>$1.ll &&
  >   LLVM_PROFILE_FILE=$1.profraw ./app; }
  $ timed old; timed new -mllvm -pgo-instrument-entry
  $ profkit remap old.profraw --old-program old.ll --program new.ll -o out 2>/dev/null
  $ profkit overlap out new.profraw | grep 'Edge profile overlap'
    Edge profile overlap: 100.000%

Other text is not taken for a log with IR.

  $ printf 'all:\ntarget: app\ndeclare -a list\n' >Makefile && profkit inspect Makefile
  profkit: Makefile:1: * (glob)
  [1]
