The rules for instrumentation profiles, on real runs.
Needs: yq.

  $ cat > app.c <<'END'
  > #include <stdlib.h>
  > volatile int sink;
  > __attribute__((noinline)) static int step(int x) { if (x % 3) sink++; return x; }
  > int (*volatile hook)(int) = step;
  > __attribute__((noinline)) void wide(int n) {
  >     for (int i = 0; i < n; i++) {
  >         if (i & 1) sink++;
  > #ifdef NEW
  >         if (sink & 4) continue;
  > #endif
  >         hook(i);
  >     }
  > }
  > int main(int argc, char **argv) { if (argc > 2) hook = abs; wide(atoi(argv[1])); }
  > END
  $ clang -O1 -fprofile-generate app.c -o ir; clang -fprofile-instr-generate app.c -o fe
  $ LLVM_PROFILE_FILE=ir.profraw ./ir 900; LLVM_PROFILE_FILE=fe.profraw ./fe 900
  $ llvm-profdata merge ir.profraw -o ir.profdata
  $ profkit validate --strict ir.profraw ir.profdata; profkit validate --strict fe.profraw
  $ check() { profkit validate "$@" | grep '\]$'; }

Damage. A changed counter shows in the summary.

  $ head -c 200 ir.profraw > cut.profraw; check cut.profraw
  cut.profraw: offset 0xa0: error: the file is cut short: it ends in the records [truncated]
  [1]
  $ printf ':ir\nf\n7\n2\n4702111234474983\n3\n' > f.proftext; llvm-profdata merge f.proftext -o f.profdata
  $ cp f.profdata changed.profdata; printf '\11' | dd of=changed.profdata bs=1 seek=571 conv=notrunc status=none
  $ check f.profdata changed.profdata
  changed.profdata: error: the summary's total count is 4702111234474986, but the functions give 4702111234474992 [summary]
  [1]
  $ cp ir.profraw raw.profdata; check raw.profdata
  raw.profdata: warning: despite its name the file is profraw, which no compiler reads [compiler-format]

Mixed kinds: raws in one directory, and what llvm-profdata makes of them.

  $ mkdir raws; cp ir.profraw fe.profraw raws; check raws
  raws/ir.profraw: error: this is a raw profile of the kind 'IR-level', and raws/fe.profraw of the kind 'front-end' [mixed-kinds]
  [1]
  $ llvm-profdata merge raws -o mixed.profdata; check mixed.profdata
  mixed.profdata: error: main: it has a front-end record beside its IR-level one, as if profiles of the two kinds had been merged [mixed-kinds]
  [1]
  $ mkdir other; mv raws/fe.profraw other; profkit validate raws other

A counter that has stopped, and a run in which nothing ran.

  $ printf ':ir\ng\n7\n1\n18446744073709551613\n' > high.proftext; check high.proftext
  high.proftext: error: g: counter 0 has reached 2^64-3 [saturated]
  [1]
  $ printf ':ir\nf\n7\n1\n0\n' > zero.proftext; check zero.proftext
  zero.proftext: error: every count is 0 [empty]
  [1]

Calls into code that is not instrumented have no known target.

  $ LLVM_PROFILE_FILE=libc.profraw ./ir 900 abs; check libc.profraw
  libc.profraw: warning: 100.00% of the 900 indirect calls have an unknown target, so the compiler cannot make them direct [unknown-targets]

A version that the compiler refuses. The advice works.

  $ check ir.profdata --for-llvm 14
  ir.profdata: error: LLVM 14 reads versions up to 7, and this is version 13, which needs LLVM 22 [compiler-version]
  [1]
  $ check ir.profraw --for-llvm 22
  ir.profraw: error: this is profraw, and compilers read only indexed profiles [compiler-version]
  [1]
  $ profkit convert ir.profdata --for-llvm 14 -o old.profdata 2>/dev/null; profkit validate old.profdata --for-llvm 14

A version that it misreads: an older clang's 64-bit hash under version 13.

  $ printf 'f\n17000000000000000000\n1\n5\n' > long.proftext; llvm-profdata merge long.proftext -o long.profdata
  $ profkit validate long.profdata; check long.profdata --for-llvm 22
  long.profdata: error: version 13 tells clang to expect 60-bit hashes, but 1 record is from an older compiler with 64-bit ones, which clang will ignore as out of date [compiler-version]
  [1]

Against the last good profile.

  $ LLVM_PROFILE_FILE=short.profraw ./ir 0; check short.profraw --baseline ir.profdata
  short.profraw: error: the counts fell from 2,852 to 2 [total-collapsed]
  short.profraw: warning: app.c;step: it had 52.59% of the baseline's counts, and has none now [hot-vanished]
  [1]
  $ check fe.profraw --baseline ir.profdata
  fe.profraw: error: the baseline has the flag 'ir', and the profile does not [kind-changed]
  [1]

Against the program, as a binary or a raw profile. clang drops the same function.

  $ check ir.profdata --program ir
  ir.profdata: note: 100.00% of the counts fit the program; the compiler will drop 0.00% for a changed hash (0 records) and 0.00% for a name that is gone (0) [match]
  $ clang -O1 -DNEW -fprofile-generate app.c -o new; LLVM_PROFILE_FILE=new.profraw ./new 1
  $ check ir.profdata --program new --min-match 90
  ir.profdata: error: 52.63% of the counts fit the program, below 90.00% [low-match]
  ir.profdata: note: 52.63% of the counts fit the program; the compiler will drop 47.37% for a changed hash (1 record) and 0.00% for a name that is gone (0) [match]
  ir.profdata: note: wide: its hash is not the program's, which affects 47.37% of the counts [stale-function]
  [1]
  $ cmp <(profkit validate ir.profdata --program new) <(profkit validate ir.profdata --program new.profraw)
  $ clang -O1 -DNEW -fprofile-use=ir.profdata -c app.c 2>&1 | grep -o 'hash mismatch) [a-z]*'
  hash mismatch) wide
  $ clang -O1 -Dwide=broad -fprofile-generate app.c -o renamed
  $ profkit validate ir.profdata --program renamed --min-match 0 --format json | jq -c '.files[0].program'
  {"match":0.526297,"functions":0.526297,"checksums":0.526297}
  $ check ir.profdata --program fe
  ir.profdata: error: the profile is IR-level, and the program has front-end instrumentation [program-kind]
  [1]

Older compilers wrote a colon after the file of a local function, and newer ones look for that too.

  $ profkit convert ir.profdata --to text -o - | sed 's/app.c;/app.c:/' > colon.proftext
  $ check colon.proftext --program ir
  colon.proftext: note: 100.00% of the counts fit the program; the compiler will drop 0.00% for a changed hash (0 records) and 0.00% for a name that is gone (0) [match]

Under an older version, clang 22 computes the long front-end hashes that its predecessors wrote.

  $ printf 'f\n0x01a627a1910303e3\n1\n5\n' > clang22.proftext
  $ printf 'f\n0x91a627a1910303e3\n1\n5\n' | profkit convert - -o clang19.profdata
  $ llvm-profdata merge clang19.profdata -o relabelled.profdata
  $ for name in clang19 relabelled; do
  >   profkit validate $name.profdata --program clang22.proftext --format json | jq '.files[0].program.match * 100'
  > done
  100
  0
  [1]

The pre-commit hook takes these files.

  $ printf '%s\n' a.profdata b.profraw.zst c.c | grep -E "$(yq -r '.[0].files' "$SOURCE_DIR/.pre-commit-hooks.yaml")"
  a.profdata
  b.profraw.zst
