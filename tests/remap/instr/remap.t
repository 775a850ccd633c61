Remapping an instrumentation profile with the real compiler. Both versions of the program do the same
work, so the remapped counts have to be those of a fresh profile.
Needs: clang 14, clang 19.

  $ dump='-mllvm -print-after=pgo-instr-gen,ctx-instr-gen'
  $ train() { # NAME VERSION COMPILER FLAG...
  >   mkdir -p $1; cp "$TESTDIR/words.c.in" $1/words.c
  >   "${@:3}" -O2 -DVERSION=$2 -fprofile-generate $dump $1/words.c -o $1/app 2>$1.ll
  >   LLVM_PROFILE_FILE=$1.profraw $1/app; profkit merge $1.profraw -o $1.profdata; }
  $ text() { profkit convert "$1" --text | grep -v binary-id; }
  $ remap() { profkit remap $1.profdata --old-program $1.ll --program $2.ll -o out "${@:3}"; }
  $ train old 1 clang; train new 2 clang
  $ remap old new 2>&1 | sed -E 's/[0-9]{4,}/N/g'
  profkit: counts: N unchanged, N moved, N renamed, 0 dropped (0.0%)
  profkit: functions: 4 of 11 changed, 2 renamed, 0 not found
  $ diff <(text out) <(text new.profdata)

The remapped profile is like its original, though four hashes and two names differ. The report lists
each rename.

  $ profkit validate out --baseline old.profdata --strict --json |
  >   jq -c '.passed, (.files[] | .similarity > 0.4, [.findings[].rule])'
  true
  true
  ["renamed","renamed"]
  $ remap old new --report report.json 2>/dev/null; jq -c '[.renamed_functions[] | has("new_name")]' report.json
  [true,true]

The compiler takes all of it, and complains of the stale profile.

  $ use() { clang -O2 -DVERSION=2 -fprofile-use=$1 -mllvm -pgo-warn-missing-function -S new/words.c -o $1.s; }
  $ use out; use new.profdata; cmp out.s new.profdata.s
  $ use old.profdata 2>&1 | grep -c 'hash mismatch\|no profile data'
  4
  $ profkit validate out --program new.ll | head -1
  out: note: 100.00% of the counts fit the program; the compiler will drop 0.00% for a changed hash (0 records) and 0.00% for a name that is gone (0) [match]

A profile that fits comes out as it was, without a word.

  $ remap new new; cmp <(text out) <(text new.profdata)

A description serves as the IR does, and so do a directory of dumps and debug information.

  $ for version in old new; do profkit inspect $version.ll -o $version.yaml.zst; done
  $ profkit inspect old.yaml.zst | cmp - <(profkit inspect old.ll)
  $ clang -O2 -g -flto=thin -DVERSION=2 -fprofile-generate $dump -mllvm -ir-dump-directory=dumps -c new/words.c
  $ for new in new.yaml.zst dumps; do
  >   profkit remap old.profdata --old-program old.yaml.zst --program $new -o out 2>/dev/null
  >   diff <(text out) <(text new.profdata); done

Older compilers' IR is read too, and a profile survives a change of compiler or of where counters go.

  $ for compiler in clang-14 clang-19 'clang -mllvm -pgo-instrument-entry'; do
  >   rm -rf out other*; train other 1 $compiler 2>/dev/null; remap other new 2>/dev/null
  >   diff <(text out) <(text new.profdata); done

An equal hash does not prove an equal meaning. These two differ only in which arm is counted first.

  $ arms() { mkdir -p $1; cat >$1/arms.c <<END
  > volatile int a, b;
  > __attribute__((noinline)) void f(int i) { if (__builtin_expect(i % 10 == 0, $2)) a = 1; else b++; }
  > int main(void) { for (int i = 0; i < 1000; i++) f(i); }
  > END
  >   clang -O2 -fprofile-generate $dump $1/arms.c -o $1/app 2>$1.ll
  >   LLVM_PROFILE_FILE=$1.profraw $1/app; profkit merge $1.profraw -o $1.profdata; }
  $ arms likely 1; arms unlikely 0
  $ record() { text $1 | grep -v '^#' | grep -A4 '^f$' | xargs; }
  $ record likely.profdata; record unlikely.profdata
  f 146835647075900052 2 100 900
  f 146835647075900052 2 900 100
  $ remap likely unlikely 2>/dev/null; record out
  f 146835647075900052 2 900 100

With only a binary or a raw profile of the new build, renames are followed, also in call targets, and
what has changed is left out. A merge keeps that, since hashes keep versions apart.

  $ for new in new/app new.profraw; do
  >   profkit remap old.profdata --program $new -o out 2>err; text out | grep 'hash_\|kind_of\|^scan'; done
  hash_one_byte
  new/words.c;kind_of
  hash_one_byte
  new/words.c;kind_of
  $ tail -2 err
  profkit: functions: 1 of 11 changed, 2 renamed, 0 not found
  profkit: the changed functions were left out; to save them, give both versions' LLVM IR as --old-program and --program
  $ profkit merge old.profraw new.profraw --program new.ll -o out 2>/dev/null
  $ text out | grep 'hash_'
  hash_one_byte
  hash_one_byte:3999
  hash_one_byte:3999

The same goes for a front-end profile.

  $ for version in 1 2; do
  >   clang -DVERSION=$version -fprofile-instr-generate new/words.c -o front-$version; done
  $ LLVM_PROFILE_FILE=front.profraw ./front-1
  $ profkit remap front.profraw --program front-2 -o out 2>/dev/null; text out | grep hash_
  hash_one_byte
  $ profkit remap front.profraw --program new.ll -o out
  profkit: the profile is a front-end one, but the program has IR-level instrumentation
  [1]

The wrong old program is refused.

  $ profkit remap old.profdata --old-program new.ll --program old.ll -o out 2>&1 | grep -o 'the two may be swapped'
  the two may be swapped
  [1]
  $ train other 1 clang -mllvm -pgo-instrument-entry; sed 's/other/old/g' other.ll >placed.ll
  $ profkit remap old.profdata --old-program placed.ll --program new.ll -o out
  profkit: the old program is not the build that was profiled: its counters were placed with different compiler options
  [1]

A compiler that does not know the name of the pass dumps nothing.

  $ clang -O2 -DVERSION=2 -fprofile-generate -mllvm -print-after=pgo-instr-gen -c new/words.c 2>empty.ll
  $ mkdir none; echo 'words.c:1:1: warning: unused' >log; clang -DVERSION=2 -S -emit-llvm new/words.c
  $ for new in empty.ll none log words.ll; do profkit remap old.profdata --program $new -o out; done
  profkit: empty.ll: this dump has no IR; add -mllvm -print-after=pgo-instr-gen,ctx-instr-gen to the build with -fprofile-generate (LLVM 19 knows the first name, LLVM 22 the second)
  profkit: none: this dump has no IR; add -mllvm -print-after=pgo-instr-gen,ctx-instr-gen to the build with -fprofile-generate (LLVM 19 knows the first name, LLVM 22 the second)
  profkit: log: this dump has no IR; add -mllvm -print-after=pgo-instr-gen,ctx-instr-gen to the build with -fprofile-generate (LLVM 19 knows the first name, LLVM 22 the second)
  profkit: words.ll: this IR has no counters; add -mllvm -print-after=pgo-instr-gen,ctx-instr-gen to the build with -fprofile-generate (LLVM 19 knows the first name, LLVM 22 the second)
  [1]

A profile with context-sensitive records too is remapped with the dumps of either kind of build.

  $ for version in old:1 new:2; do v=${version%:*}
  >   clang -O2 -DVERSION=${version#*:} -fprofile-use=$v.profdata -fcs-profile-generate $dump \
  >     $v/words.c -o app 2>$v-cs.ll
  >   LLVM_PROFILE_FILE=$v-cs.profraw ./app; done
  $ profkit merge old.profdata old-cs.profraw -o both
  $ cs() { profkit remap both --old-program old$1.ll --program new$1.ll -o out 2>/dev/null; }
  $ cs ''; profkit overlap out new.profdata | grep 'Edge profile overlap'
    Edge profile overlap: 100.000%
  $ cs -cs; profkit overlap --cs out new-cs.profraw | grep 'Edge profile overlap'
    Edge profile overlap: 100.000%
