--function says what the compiler will do with one function's profile. clang is the judge.

  $ mkdir old new
  $ cat >old/app.c <<'END'
  > #define APART __attribute__((noinline))
  > volatile int sink;
  > APART int leaf(int x) {
  >     return x + sink;
  > }
  > APART static int helper(int x) {
  >     return leaf(x) + 1;
  > }
  > APART int before(int x) {
  >     return leaf(x) * leaf(x + 1);
  > }
  > APART int edited(int x) {
  >     sink = leaf(x);
  >     return helper(x) + before(x);
  > }
  > int idle(void) { return sink; }
  > int main(void) {
  >     return edited(sink) + 1;
  > }
  > END
  $ sed 's/before/after/; s/^    sink = leaf(x);/    if (x > 3)\n        sink = 0;\n&/' old/app.c >new/app.c
  $ for v in old new; do clang -O1 -g -fpseudo-probe-for-profiling $v/app.c -o $v/app; done
  $ profkit inspect old/app -o old.yaml
  $ checksum() { sed -n "/^- name: $1$/,/checksum/s/^  checksum: //p" old.yaml; }
  $ helper=$(sed -n 's/^- name: \(.*helper.*\)/\1/p' old.yaml)
  $ cat >probes.txt <<END
  > leaf:4000:4000
  >  1: 4000
  >  !CFGChecksum: $(checksum leaf)
  > $helper:2000:1000
  >  1: 1000
  >  2: 1000 leaf:1000
  >  !CFGChecksum: $(checksum $helper)
  > before:3000:1000
  >  1: 1000
  >  2: 1000 leaf:1000
  >  3: 1000 leaf:1000
  >  !CFGChecksum: $(checksum before)
  > edited:4000:1000
  >  1: 1000
  >  2: 1000 leaf:1000
  >  3: 1000 $helper:1000
  >  4: 1000 before:1000
  >  !CFGChecksum: $(checksum edited)
  > main:2:1
  >  1: 1
  >  2: 1 edited:1
  >  !CFGChecksum: $(checksum main)
  > END
  $ why() { profkit validate $1 --program $2 --min-match 0 --disable other-directory --function "${@:3}" |
  >   sed -E 's/[0-9]{12,}/N/g'; }
  $ why probes.txt new/app leaf
  probes.txt: leaf: its profile will be used
    Profile:  4,000 samples (30.76%)
    Heat:     hot; its largest count is 4,000 (hot from 1,000, cold up to 1)
    Remap:    would leave it as it is
  $ why probes.txt new/app edited
  probes.txt: edited: its profile will not be used as it is
    Why:      its checksum is not the program's
    Checksum: N in the profile, N in the program
    Calls:    leaf at 2 is now at 4
              helper(int) [clone .__uniq.N] at 3 is now helper(int) [clone .__uniq.N] at 5
              before at 4 is now after at 6
    Salvage:  clang 22 guesses where its probes went, by its calls alone
    Profile:  4,000 samples (30.76%)
    Heat:     hot; its largest count is 1,000 (hot from 1,000, cold up to 1)
    Remap:    would keep 1,000 samples and move 3,000 samples
  $ why probes.txt new/app before
  probes.txt: before: its profile will not be used as it is
    Why:      the program has no such function
    Renamed:  to after
    Salvage:  clang 22 finds some renamed functions, if a caller is in the same source file
    Profile:  3,000 samples (23.07%)
    Heat:     hot; its largest count is 1,000 (hot from 1,000, cold up to 1)
    Remap:    would rename 3,000 samples
  $ why probes.txt new/app helper
  probes.txt: helper(int) [clone .__uniq.N]: its profile will not be used as it is
    Symbol:   _ZL6helperi.__uniq.N
    Why:      it is static, and the program was compiled from another path
    Renamed:  to helper(int) [clone .__uniq.N]
              _ZL6helperi.__uniq.N
    Profile:  2,000 samples (15.38%)
    Heat:     hot; its largest count is 1,000 (hot from 1,000, cold up to 1)
    Remap:    would rename 2,000 samples
  $ why probes.txt new/app idle
  probes.txt: idle: it has no profile
    Heat:     unknown; it has no samples, or the profiled build lacked it

Without its own attempts at salvage, clang gives an entry count to just those that are said to be used.

  $ clang -O1 -g -fpseudo-probe-for-profiling -fprofile-sample-use=probes.txt -S -emit-llvm new/app.c \
  >   -mllvm -salvage-stale-profile=false -o new.ll
  $ for f in leaf edited after helper idle main; do
  >   node=$(sed -n "s/^define.*$f.*!prof \(![0-9]*\).*/\1/p" new.ll)
  >   echo $f $(grep -c "^$node = .*entry_count\", i64 [1-9]" new.ll) \
  >     $(profkit validate probes.txt --program new/app --min-match 0 --function $f --json | jq -r '.files[].functions[].use')
  > done
  leaf 1 used
  edited 0 not-used
  after 0 not-used
  helper 0 not-used
  idle 0 no-profile
  main 1 used

The new name finds the same function, and a plain name finds a hashed one.

  $ diff <(why probes.txt new/app before) <(why probes.txt new/app after)
  $ profkit convert probes.txt --use-md5 -o hashed.afdo
  $ why hashed.afdo new/app leaf | sed -n 1p
  hashed.afdo: leaf: its profile will be used
  $ why probes.txt new/app edited --json | jq -c '.files[].functions[] | .calls[0], .remap.total, .heat'
  {"callee":"leaf","new_callee":null,"from":{"line":2},"to":{"line":4}}
  4000
  "hot"

A function in the symbol list is known to be cold.

  $ echo idle >symbols
  $ profkit convert probes.txt --prof-sym-list symbols -o listed.afdo
  $ why listed.afdo new/app idle
  listed.afdo: idle: it has no profile
    Heat:     cold, as code without samples is taken to be

A build in another directory is recognised, also behind MD5 names.

  $ for in in probes.txt hashed.afdo; do
  >   profkit validate $in --program new/app --min-match 0 | grep other-directory | sed -E 's/[0-9]{12,}/N/g'; done
  probes.txt: note: the program was compiled from another path, which renames 1 static function with 15.38% of the samples, such as _ZL6helperi.__uniq.N [other-directory]
  hashed.afdo: note: the profile has none of the program's static functions, as when that is compiled from another path; its MD5 names hide whether they were renamed [other-directory]
  $ profkit validate probes.txt --program old/app | grep -c other-directory
  0
  [1]

A static function that was removed is not taken for its namesake in another file.

  $ printf '%s:9:1\n 1: 9\n' f.__uniq.1 g.__uniq.1 >removed.txt
  $ for file in 1 3; do printf '%s:9:1\n 1: 9\n' f.__uniq.2 g.__uniq.$file >built.txt
  >   profkit validate removed.txt --program built.txt --min-match 0 --json |
  >   jq '[.files[].findings[].rule] | contains(["other-directory"])'; done
  false
  true

A line profile has no checksums, so its counts land on whatever is now at their lines.

  $ clang -O1 -g -fdebug-info-for-profiling new/app.c -o lines
  $ printf 'edited:30:10\n 1: 10 leaf:10\n 2: leaf:10\n  1: 10\nleaf:10:10\n 1: 10\n' >lines.txt
  $ why lines.txt lines edited | sed -n 1,3p
  lines.txt: edited: only part of its profile fits
    Why:      its locations have changed, which affects 10 samples
    Calls:    leaf at 1 is now at 3
  $ why lines.txt lines leaf
  lines.txt: leaf: only part of its profile fits
    Why:      its locations have changed, which affects 10 samples
    Profile:  20 samples (66.67%), with 1 inlined copy
    Heat:     hot; its largest count is 10 (hot from 10, cold up to 10)
    Remap:    would keep 10 samples and move 10 samples

A file that the compiler refuses is of no use to any function.

  $ printf 'leaf:10:10\n 1: 10 \n' >refused.txt
  $ why refused.txt lines leaf | grep -A1 "leaf: its"
  refused.txt: leaf: its profile will not be used as it is
    Why:      the compiler cannot use the file as it is
  [1]

Several matches are all explained, and a near miss gets a suggestion.

  $ printf '_Z1fi:9:1\n 1: 9\n_Z1fc:9:1\n 1: 9\n' >overloads.txt
  $ why overloads.txt overloads.txt f | grep ^overloads
  overloads.txt: f(char): its profile will be used
  overloads.txt: f(int): its profile will be used
  $ why probes.txt new/app editted
  profkit: probes.txt: there is no function 'editted'; did you mean 'edited'?
  [1]
  $ profkit validate probes.txt --function leaf
  profkit: --function needs --program
  [2]

Instrumentation profiles go by name and hash.

  $ for v in old new; do clang -O1 -fprofile-generate $v/app.c -o $v/counted; done
  $ LLVM_PROFILE_FILE=old.profraw old/counted || true
  $ for f in leaf edited helper; do why old.profraw new/counted $f; done
  old.profraw: leaf: its profile will be used
    Profile:  4 counts (50.00%)
    Heat:     hot; its largest count is 4 (hot from 1, cold up to 1)
    Remap:    would leave it as it is
  old.profraw: edited: its profile will not be used as it is
    Why:      its hash is not the program's
    Checksum: N in the profile, N in the program
    Profile:  1 count (12.50%)
    Heat:     hot; its largest count is 1 (hot from 1, cold up to 1)
    Remap:    would drop 1 count; given the old program too, it may save more
  old.profraw: old/app.c;helper: its profile will not be used as it is
    Why:      it is static, and the program was compiled from another path
    Renamed:  to new/app.c;helper
    Profile:  1 count (12.50%)
    Heat:     hot; its largest count is 1 (hot from 1, cold up to 1)
    Remap:    would rename 1 count

With the old program, the trial remap is the one that remap would make with it.

  $ for v in old new; do clang -O1 -fprofile-generate -c $v/app.c -o /dev/null \
  >   -mllvm -print-after=pgo-instr-gen,ctx-instr-gen 2>$v.ll; done
  $ why old.profraw new.ll edited --old-program old.ll | grep Remap
    Remap:    would move 1 count
  $ why probes.txt new/app leaf --old-program missing
  profkit: missing: cannot open: No such file or directory
  [1]
  $ profkit validate probes.txt --program new/app --old-program old/app
  profkit: --old-program needs --function
  [2]

BOLT drops a function if one of its lines does not fit. One that is only called has a profile too.

  $ cat >tiny.s <<'END'
  >     .globl main, draw, stub
  >     .type main, @function; .type draw, @function; .type stub, @function
  > main: call draw; call stub; ret
  >     .size main, . - main
  > draw: xor %eax, %eax
  > 1:  inc %eax; cmp $10, %eax; jne 1b; ret
  >     .size draw, . - draw
  > stub: ret
  >     .size stub, . - stub
  >     .section .note.GNU-stack
  > END
  $ clang tiny.s -o tiny
  $ printf '%s\n' '1 main 0 1 draw 0 0 10' '1 main 5 1 stub 0 0 10' '1 draw 7 1 draw 4 9 90' >stale.fdata
  $ for f in main draw stub; do why stale.fdata tiny $f; done
  stale.fdata: main: its profile will be used
    Profile:  20 samples (18.18%)
    Heat:     hot; its largest count is 10 (hot from 1, cold up to 0)
    Remap:    would leave it as it is
  stale.fdata: draw: its profile will not be used as it is
    Why:      the edge 7->4 ends inside a block
    Profile:  90 samples (81.82%)
    Heat:     hot; its largest count is 90 (hot from 1, cold up to 0)
    Remap:    would drop 90 samples; given the old program too, it may save more
  stale.fdata: stub: its profile will be used
    Profile:  0 samples (0.00%)
    Heat:     hot; its largest count is 10 (hot from 1, cold up to 0)

--max-findings 0 lists every stale function.

  $ for i in {1..30}; do printf 'f%s:9:1\n 1: 9\n' $i; done >many.txt
  $ count() { profkit validate many.txt --program lines --allow-mismatch --min-match 0 --json "$@" |
  >   jq -c '[.files[].findings[] | select(.rule == "stale-function")] | [length, .[-1].omitted]'; }
  $ count; count --max-findings 0
  [10,20]
  [30,null]
