A guess never makes a function cold, since one without a record is optimised as usual.
Needs: LLVM 22.

  $ cat >app.c <<'END'
  > #define APART __attribute__((noinline))
  > volatile int sink;
  > APART void never(void) { sink = 1; }
  > APART void edited(int i) { if (i > 5) sink = 2; MORE }
  > #ifdef NEW
  > APART void added_hot(int i) { sink *= i; }
  > APART void added_cold(void) { sink = 3; }
  > #else
  > #define added_hot(i)
  > #define added_cold()
  > #endif
  > APART void step(int i) { sink += i; }
  > int main(int argc, char **argv) {
  >     for (int i = 0; i < 100000; i++) { step(i); added_hot(i); }
  >     if (argc > 3) { never(); edited(argc); added_cold(); }
  > }
  > END
  $ build() { clang -O2 -fprofile-generate -mllvm -print-after=ctx-instr-gen app.c "${@:2}" -o $1 2>$1.ll; }
  $ build old -DMORE=; build new -DNEW -DMORE='if (i & 1) never();'
  $ LLVM_PROFILE_FILE=old.profraw ./old
  $ profkit remap old.profraw --old-program old.ll --program new.ll --text 2>/dev/null |
  >   grep -v '^[#:]' | awk -v RS= '{ $2 = $3 = ""; print }' | tr -s ' '
  added_hot 100000
  main 100000 1 0
  never 0
  step 100000

The time grows with the size of the program. Here every one of many functions is renamed and changed.

  $ many() { awk -v new=$1 'BEGIN {
  >   print "source_filename = \"a.c\"\n@__llvm_profile_raw_version = constant i64 72057594037927946"
  >   for (i = 0; i < 10000; i++) {
  >     name = "_ZN2v" new + 1 length("f" i) "f" i "Ev"
  >     count = "  call void @llvm.instrprof.increment(ptr @__profn_" name ", i64 " 7 + new ", i32 2, i32 "
  >     print "@__profn_" name " = constant [1 x i8] c\"" name "\"\ndefine void @" name "(i32 %0) {"
  >     print "  %2 = icmp eq i32 %0, " i "\n  br i1 %2, label %3, label %4"
  >     print "3:\n" count new ")\n  ret void\n4:\n" count 1 - new ")\n  ret void\n}"
  >     if (!new) print (i ? "" : ":ir\n") name "\n7\n2\n1\n" 1000 + i "\n" >"many.proftext" } }'; }
  $ many 0 >old.ll; many 1 >new.ll
  $ timeout 120 profkit remap many.proftext --old-program old.ll --program new.ll --text 2>/dev/null |
  >   grep -v '^#' | grep -A4 f9999E | xargs
  _ZN2v25f9999Ev 8 2 10999 1

Two statements change places, and the hash stays. Their conditions look alike, so only the code that
they guard tells them apart.

  $ cat >app.c <<'END'
  > #define APART __attribute__((noinline))
  > volatile int sink;
  > APART void often(void) { sink = 1; }
  > APART void seldom(void) { sink = 2; }
  > #ifdef NEW
  > APART void calls(int a, int b) { if (b) seldom(); if (a) often(); }
  > APART void stores(int a, int b) { if (b) sink *= 7; if (a) sink += 1; }
  > #else
  > APART void calls(int a, int b) { if (a) often(); if (b) seldom(); }
  > APART void stores(int a, int b) { if (a) sink += 1; if (b) sink *= 7; }
  > #endif
  > int main(void) { for (int i = 0; i < 1000; i++) { calls(i, i < 5); stores(i, i < 5); } }
  > END
  $ build old; build new -DNEW
  $ for version in old new; do LLVM_PROFILE_FILE=$version-swap.profraw ./$version; done
  $ profkit convert new-swap.profraw --text | grep -v binary-id >fresh
  $ profkit remap old-swap.profraw --old-program old.ll --program new.ll --text 2>/dev/null |
  >   grep -v binary-id | diff - fresh
