llvm-bolt is the judge of what validate says that it would do. Version 2 of the program changes
`pick`, renames `gone`, and gives `local` another LTO suffix.
Needs: BOLT.

  $ . "$SUPPORT/bolt.sh"
  $ . "$SUPPORT/findings.sh"
  $ cat >app.c <<END
  > #define APART __attribute__((noinline))
  > volatile int sink;
  > APART int leaf(int x) { return x + sink; }
  > APART int GONE(int x) { if (x & 4) sink = x; return x; }
  > int local(int x) __asm__("local.llvm." SUFFIX);
  > APART int local(int x) { if (x % 5) sink = leaf(x); return x; }
  > APART int pick(int x) {
  >     if (VERSION == 2 && x % 7 == 0) sink = leaf(x + 1) * 3;
  >     if (x % 3) sink = leaf(x);
  >     return x > 0 && x < 9 ? pick(x - 1) + sink : x;
  > }
  > int main(void) { for (int i = 0; i < 2000; i++) sink = pick(i) + GONE(i) + local(i); }
  > END
  $ for v in 1 2; do
  >   clang_bolt app.c -o v$v -DVERSION=$v -DGONE=gone$v -DSUFFIX=\"$v\" && instrument_and_run v$v
  > done

`same_verdict PROFILE BINARY` compares the two tools on which functions are stale, how many are
profiled and stale, and how many samples those have.

  $ cat >ours.sed <<'END'
  > /no such/d
  > s/.* note: ([^ ]*): .*stale-function.$/\1/p
  > s/.* call 0 of ([0-9]+) .*/\1/p
  > s/.* call ([0-9]+) of ([0-9]+) .* with ([0-9]+) of ([0-9]+) .*/\2\n\1\n\3 \4/p
  > END
  $ cat >theirs.sed <<'END'
  > s/^  ([^ (]*)[^ ]*$/\1/p
  > s/.* ([0-9]+) out of .* non-empty.*/\1/p
  > s/.*: ([0-9]+) .* of all profiled.*/\1/p
  > s/.* ([0-9]+) out of ([0-9]+) samples.*/\1 \2/p
  > END
  $ same_verdict() {
  >   bolt_log $2 $1 --report-stale | sed -nEf theirs.sed | sort >expected && test -s expected &&
  >     profkit validate $1 --program $2 --min-match 0 "${@:3}" | tr -d , | sed -nEf ours.sed | sort |
  >     diff expected -
  > }

The stale functions and samples are those that BOLT reports.

  $ same_verdict v1.fdata v1
  $ same_verdict v1.yaml v1
  $ same_verdict v1.fdata v2
  $ same_verdict v1.yaml v2
  $ bolt_read v1 v1.fdata -w dfs.yaml --profile-use-dfs
  $ same_verdict dfs.yaml v2

A YAML profile of the new build serves as well as its binary.

  $ profkit validate v1.yaml --program v2 --min-match 0 --disable match >expected
  $ profkit validate v1.yaml --program v2.yaml --min-match 0 --disable match | diff expected -

JSON and the report say so too.

  $ profkit validate - --program v2 --min-match 0 --format json <v1.fdata |
  >   jq -c '.files[0].program | {stale_functions, missing_functions}'
  {"stale_functions":1,"missing_functions":1}
  $ profkit report v1.fdata --program v2 -o - | grep -o 'BOLT calls it stale' | uniq
  BOLT calls it stale

A true profile has no findings.

  $ findings v1.fdata
  $ profkit validate v1.fdata v1.yaml --program v1 --min-match 100 --disable match

One bad line is located, and costs its function.

  $ with_line() {
  >   sed "5a $1" v1.fdata >bad && same_verdict bad v1 &&
  >     { profkit validate bad --program v1 || true; } | grep 'note: pick'
  > }
  $ with_line '1 pick 1 1 leaf 0 0 1'
  bad:6: note: pick: the call 1->leaf does not start at a call* (glob)
  $ with_line '1 pick 1 1 pick 2 0 1'
  bad:6: note: pick: the edge 1->2 ends inside a block* (glob)
  $ with_line '1 pick 1 1 pick fff 0 1'
  bad:6: note: pick: the edge 1->fff lies outside the function* (glob)

Only the binary shows that these blocks have successors and predecessors.

  $ awk '$2 != "pick" || $5 != "pick" || $6 == 0 || !n++' v1.fdata | sed '/^1 pick .* leaf/d' |
  >   awk '$2 == "pick" { $8 *= 1000 } 1' >lopsided
  $ profkit validate lopsided --program v1 | grep warning:
  lopsided:*: warning: pick: * (glob)

A file passes exactly if BOLT reads all of it.

  $ what_bolt_reads() { bolt_log v1 $1 --stale-threshold=0 | grep -E 'non-empty|invalid'; }
  $ whole=$(what_bolt_reads v1.yaml)
  $ judge() {
  >   cat >in
  >   [[ $(what_bolt_reads in) == "$whole" ]] && echo -n 'read, ' || echo -n 'not read, '
  >   profkit validate in >/dev/null && echo passed || echo failed
  > }
  $ sed 1d v1.yaml | judge
  not read, failed
  $ sed 's/$/\r/' v1.yaml | judge
  not read, failed
  $ sed '2,$s/$/\r/' v1.yaml | judge
  read, passed
  $ sed "s/events:.*/events: 'a,b'/" v1.yaml | judge
  not read, failed
  $ sed "s/events:.*/events: 'a b'/" v1.yaml | judge
  read, passed
  $ sed 's/binary-name:.*/binary-name:/' v1.yaml | judge
  not read, failed
  $ sed 's/^    fid: .*/    fid: 1/' v1.yaml | judge
  not read, failed
  $ sed 's/{ bid: 1,/{ bid: 99,/' v1.yaml | judge
  not read, failed
  $ sed 3G v1.fdata | judge
  not read, failed
  $ sed 's/$/ /' v1.fdata | judge
  read, passed
  $ sed '1iboltedcollection ' v1.fdata | judge
  not read, failed
  $ head -c -1 v1.fdata | judge
  not read, failed
  $ profkit validate <(printf 'no_lbr a \n1 f 4 9000\n')
  $ profkit validate <(printf 'no_lbr  a\n1 f 4 9\n') | grep -o 'extra space' | uniq
  extra space
  [1]

Only the flag `sample` makes BOLT ignore edges.

  $ with_flags() {
  >   sed "s/ lbr / $1 /" v1.yaml >in
  >   bolt_log v1 in --print-cfg --print-only=main |
  >     awk '/Successors.*count: [1-9]/ { n = 1 } END { print n ? "edges" : "no edges" }' &&
  >     profkit convert in -o - | grep -o 'flags.*'
  > }
  $ with_flags ''
  edges
  flags:   [ lbr ]
  $ with_flags 'lbr, sample'
  no edges
  flags:   [ sample ]

Of all lines within a function, those are stale that BOLT says. Each copy of the function gets one
line, so that BOLT's list of stale functions judges them all.

  $ cat >app.s <<'END'
  > .macro copy
  > .globl f\@; .type f\@, @function; f\@:
  >    nop; je 1f; call main; jne 2f; jmp 3f
  > 1: nop; xchg %ax, %ax; cld; nop
  > 2: nop; jb 1b; nop; jmp 2b
  > 3: nop; jo main; rep ret
  > .size f\@, . - f\@
  > .endm
  > .rept 33 * 33; copy; .endr
  > .globl main; .type main, @function; main: ret; .size main, 1
  > END
  $ clang_bolt app.s -o app
  $ for i in {0..1088}; do printf '1 f%d %x 1 f%d %x 0 1\n' $i $((i / 33)) $i $((i % 33)); done >in
  $ same_verdict in app --max-findings 2000
  $ sed -i 1iboltedcollection in
  $ same_verdict in app --max-findings 2000
