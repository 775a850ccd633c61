A program is built twice and profiled by instrumentation. llvm-bolt judges what is remapped.
Needs: BOLT.

  $ . "$SUPPORT/bolt.sh"
  $ cp "$TESTDIR/program.c.in" a.c
  $ printf '#define SIDE\n#include "a.c"\n' >b.c
  $ build_and_profile() {
  >   clang_bolt "$@" -DVERSION=1 a.c b.c -o v1 && instrument_and_run v1 &&
  >     clang_bolt "$@" -DVERSION=2 b.c a.c -o v2 && instrument_and_run v2
  > }

`accepted` succeeds if llvm-bolt finds nothing stale for v2 in a profile. Then `gap` prints how far
the counts are from conserving flow, and `overlap` how much they share with the true edge counts.

  $ accepted() { bolt_log v2 $1 --stale-threshold=0 -w read.yaml >log && ! grep invalid log; }
  $ gap() { grep -o 'CFG flow conservation gap [0-9.]*%' log | cut -d ' ' -f 5; }
  $ overlap() { awk -f "$SUPPORT/edge-overlap.awk" read.yaml v2.yaml; }
  $ lines_of() { awk -v name=$1 '$2 == name' $2 | sort; }
  $ same_lines() { diff <(lines_of $1 $2) <(lines_of $1 $3); }
  $ entries_of() { grep -A3 "name: *$1" $2 | awk '$1 == "exec:" { print $2 }'; }

With both binaries, little is lost of what BOLT's own matching loses, with debug information or
without. Static functions of one name keep apart, though the order of their files has changed.

  $ remap_with_both() {
  >   profkit remap $1 --old-program v1 --program v2 -o out.fdata 2>&1 |
  >     grep -o '[0-9]* renamed, [0-9]* not found' &&
  >     accepted out.fdata && gap && overlap | above 97 &&
  >     same_lines local/1 out.fdata v2.fdata && same_lines local/2 out.fdata v2.fdata
  > }
  $ check_build() {
  >   bolt_read v2 v1.yaml -w read.yaml --infer-stale-profile --match-profile-with-function-hash &&
  >     overlap | below 70 && lines_of steady v2.fdata | wc -l | above 0 &&
  >     remap_with_both v1.fdata && remap_with_both v1.yaml
  > }

The threads make no difference, and a fresh profile is left alone.

  $ check_stability() {
  >   profkit remap v1.fdata --old-program v1 --program v2 -j1 >expected 2>&1 &&
  >     profkit remap v1.fdata --old-program v1 --program v2 -j3 2>&1 | diff expected - &&
  >     profkit convert v2.fdata -o expected.fdata &&
  >     profkit remap v2.fdata --old-program v1 --program v2 --allow-mismatch |
  >     cmp - expected.fdata &&
  >     profkit remap v2.fdata --old-program v2 --program v2 | cmp - expected.fdata &&
  >     profkit remap v2.yaml --program v2 | cmp - <(profkit convert v2.yaml)
  > }
  $ build_and_profile -g && check_build && check_stability
  4 renamed, 0 not found
  0.00%
  4 renamed, 0 not found
  0.00%
  $ build_and_profile && check_build && check_stability
  4 renamed, 0 not found
  0.00%
  4 renamed, 0 not found
  0.00%

Call targets, mispredictions and memory accesses are kept.

  $ awk '$2 == "edited" { $7 = int($8 / 4) } 1' v1.fdata >in.fdata
  $ printf '4 steady 0 4 sink 0 7\n4 gone 0 4 sink 0 5\n' >>in.fdata
  $ profkit remap in.fdata --old-program v1 --program v2 -o out.fdata --report report 2>&1 |
  >   grep accesses
  profkit: *5 accesses dropped* (glob)
  $ jq .dropped_memory_accesses report
  5
  $ accepted out.fdata
  $ same_lines steady out.fdata in.fdata
  $ awk '$2 == "edited" && $5 ~ /^(red|green)$/ { print $5, $7, $8 }' out.fdata | sort
  green 250 1000
  red 750 3000

This is the guard of the jump table, which is taken for 6 and 7.

  $ awk '$2 == "edited" && $5 == $2 && $7 == 250 && $8 == 1000' out.fdata | wc -l
  1

Without the old binary, YAML still finds most.

  $ quietly profkit remap v1.yaml --program v2.yaml -o out.yaml
  $ accepted out.yaml && overlap | above 90

An ELF file has no hashes to match by, so that has to be asked for.

  $ profkit remap v1.yaml --program v2 -o out.fdata
  profkit: *llvm-bolt --infer-stale-profile may do better*--old-program, or pass --allow-loss (glob)
  [1]
  $ quietly profkit remap v1.yaml --program v2 -o out.fdata --allow-loss
  $ accepted out.fdata && overlap | above 90
  $ profkit remap v1.yaml --program v2 -o out.yaml --allow-loss 2>&1 | tail -n 1
  profkit: *llvm-bolt* (glob)
  [1]

fdata would keep only the functions that still fit, with all their entries.

  $ profkit remap v1.fdata --program v2 -o out.fdata
  profkit: * counts no longer fit the program*--old-program, or pass --allow-loss (glob)
  [1]
  $ quietly profkit remap v1.fdata --program v2 -o out.fdata --allow-loss
  $ accepted out.fdata
  $ same_lines steady out.fdata v1.fdata
  $ lines_of edited out.fdata
  $ calls_of_steady() { awk '$5 == "steady" && $6 == 0 { n += $8 } END { print n }' $1; }
  $ diff <(calls_of_steady out.fdata) <(calls_of_steady v1.fdata)
  $ profkit remap v1.fdata --program v2.yaml
  profkit: *--old-program* (glob)
  [1]
  $ profkit remap v1.yaml --program v2.fdata
  profkit: *says nothing of the code* (glob)
  [1]

Functions that a YAML program lacks are announced.

  $ quietly profkit convert v2.yaml --function '^edited$' -o v2.part.yaml
  $ profkit remap v1.yaml --program v2.part.yaml -o out.yaml --report report 2>&1 | grep hashes
  profkit: functions: * kept with their own hashes* (glob)
  $ jq 'has("unchecked_functions")' report
  true
  $ profkit merge v1.yaml --program v2.part.yaml -o out.yaml 2>&1 | grep hashes
  profkit: warning: kept * functions with the hashes of an older build* (glob)
  $ profkit remap v2.yaml --program v2.part.yaml -o out.yaml

Samples follow their code. There is one for each fifty times that an edge is taken, where it leads.

  $ for version in v1 v2; do
  >   awk 'BEGIN { print "no_lbr cycles" } $2 == $5 && $8 >= 50 { print 1, $2, $6, int($8 / 50) }' \
  >     $version.fdata >$version.samples
  > done
  $ quietly profkit remap v1.samples --old-program v1 --program v2 -o out.fdata
  $ accepted out.fdata
  $ head -n 1 out.fdata
  no_lbr cycles
  $ grep collatz out.fdata
  [1]
  $ lines_of common_divisor out.fdata | wc -l | above 0
  $ awk 'FNR > 1 { n[FILENAME] += $4 } END { print n[ARGV[1]] / n[ARGV[2]] }' out.fdata v1.samples >kept
  $ above 0.98 <kept && below 1.02 <kept

YAML has samples as BOLT scaled them, and fdata gets them unscaled.

  $ bolt_read v1 v1.samples -w samples.yaml
  $ quietly profkit remap samples.yaml --old-program v1 --program v2 -o out.fdata
  $ same_lines steady out.fdata <(profkit convert samples.yaml --program v1 --to fdata)
  $ awk '$2 == "steady" { n[FILENAME] += $4 } END { print n[ARGV[1]] / n[ARGV[2]] }' out.fdata v1.samples
  1

Inference turns samples into edges.

  $ profkit infer v2.samples --program v2 -o out.fdata 2>&1 | grep -o 'profile of branches'
  profile of branches
  $ accepted out.fdata && gap && overlap | above 60
  0.00%

It leaves exact counts alone.

  $ profkit infer v2.fdata --program v2 | cmp - <(profkit convert v2.fdata)
  $ profkit infer v2.yaml | cmp - <(profkit convert v2.yaml)

It repairs noise.

  $ sort v2.fdata | awk 'NR % 9 { $8 = int($8 * (0.7 + NR * 37 % 60 / 100)); print }' >noisy.fdata
  $ accepted noisy.fdata && gap | above 0
  $ noisy_overlap=$(overlap)
  $ cp read.yaml noisy.yaml
  $ repair() {
  >   profkit infer "$@" 2>&1 >out | grep -c inferred | above 0 && accepted out &&
  >     grep -q 'discontinuity 0.00%' log && gap && overlap | above $noisy_overlap
  > }
  $ repair noisy.fdata --program v2
  0.00%
  $ repair noisy.yaml
  0.00%
  $ repair noisy.yaml --program v2
  0.00%

fdata needs its own binary for that.

  $ profkit infer v2.fdata
  profkit: *--program* (glob)
  [2]
  $ profkit infer v1.fdata --program v2 -o out.fdata 2>&1 | grep 'call stale'
  profkit: *would call stale* (glob)

A merge carries other builds onto the chosen one, in any order and on any threads.

  $ profkit merge v1.yaml v2.yaml -o out.yaml
  profkit: *--program* (glob)
  [1]
  $ merge_builds() {
  >   profkit merge v1.yaml v2.yaml v2.yaml "$@" -o out.yaml 2>&1 | grep -o 'carried over' &&
  >     quietly profkit merge v2.yaml v2.yaml v1.yaml -j3 "$@" | cmp - out.yaml &&
  >     entries_of edited out.yaml
  > }
  $ merge_builds --program v2.yaml
  carried over
  12000
  $ bolt_read v2 out.yaml -w read.yaml --stale-threshold=0 && overlap | above 93
  $ merge_builds --program v2
  carried over
  12000
  $ bolt_read v2 out.yaml -w read.yaml --stale-threshold=0 && overlap | above 93

The heaviest version of a function need not be that of v2, so some may be stale.

  $ merge_builds --heaviest
  carried over
  12000
  $ bolt_read v2 out.yaml -w read.yaml && overlap | above 93

A partial merge gives the same.

  $ quietly profkit merge v1.yaml v2.yaml --program v2.yaml >expected
  $ quietly profkit merge v1.yaml --program v2.yaml --keep-versions -o part
  $ quietly profkit merge part v2.yaml --program v2.yaml | cmp expected -

Of fdata, a merge can keep only what fits the binary.

  $ profkit merge v2.fdata v2.fdata --program v2 | cmp - <(profkit merge v2.fdata v2.fdata)
  $ profkit merge v1.fdata v2.fdata --program v2 -o out.fdata
  profkit: v1.fdata: * counts no longer fit the program* (glob)
  [1]
  $ profkit merge v1.fdata v2.fdata --program v2 -o out.fdata --allow-loss 2>&1 | grep 'carried over'
  profkit: *dropped because they fit nowhere* (glob)
  $ accepted out.fdata

A merge onto the binary follows renames, and refuses to leave hot functions stale.

  $ quietly profkit merge v1.yaml v2.yaml --program v2 -o out.yaml
  $ accepted out.yaml
  $ grep count_digits out.yaml
  [1]
  $ entries_of number_of_digits out.yaml
  1000
  $ profkit merge v1.yaml v1.yaml --program v2 -o out.yaml 2>&1 | tail -n 1
  profkit: llvm-bolt would call 1 function stale, with *% of the counts* (glob)
  [1]
  $ profkit merge v1.yaml v1.yaml --program v2 -o out.yaml --allow-loss 2>&1 | grep hashes
  profkit: warning: kept * with the hashes of an older build* (glob)
  $ profkit merge v2.yaml v2.yaml --program v2 -o out.yaml

Of two versions with equal sizes, the binary gets its own. Only the build IDs tell them apart, so a
remap gives fdata, which has no hashes.

  $ cat >a.c <<END
  > volatile int s;
  > int main(int n, char **v) { for (int i = 0; i < 99 * n; i++) s = s OP i; }
  > END
  $ echo 'void first(void) {}' >b.c
  $ clang_bolt -Os -DOP=^ a.c -o v1 && instrument_and_run v1 much longer
  $ clang_bolt -Os -DOP=+ b.c a.c -o v2 && instrument_and_run v2
  $ bolt_log v2 v1.yaml | grep -c 'possibly stale' | above 0
  $ profkit remap v1.yaml --program v2 >out && accepted out
  $ profkit merge v1.yaml v2.yaml --program v2 -o out.yaml 2>&1 | grep -o 'carried over'
  carried over
  $ accepted out.yaml
