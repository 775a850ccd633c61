From BOLT's YAML to fdata. llvm-bolt is the judge: it has to make the same YAML of the fdata that it
was converted to.
Needs: BOLT.

  $ . "$SUPPORT/bolt.sh"
  $ cp "$TESTDIR/throwing.cpp.in" app.cpp
  $ clang_bolt app.cpp -lstdc++ -o app
  $ instrument_and_run app 100
  $ round_trip() {
  >   profkit convert $1 --program app -o out.fdata &&
  >     bolt_read app out.fdata --stale-threshold=0 -w again.yaml "${@:2}" &&
  >     diff <(sed 1,8d $1) <(sed 1,8d again.yaml)
  > }

Counts survive, also those of secondary entries, of calls from outside and of a large function.

  $ grep -q 'disc: 1' app.yaml && grep -q extern app.yaml
  $ round_trip app.yaml
  $ grep -qE '^1 large [0-9a-f]{5} ' out.fdata

A merge is converted too.

  $ profkit merge 2,out.fdata >expected
  $ profkit merge app.yaml app.yaml --program app --to fdata | diff expected -

The blocks may be numbered depth-first.

  $ bolt_read app app.fdata -w dfs.yaml --profile-use-dfs
  $ ! cmp -s app.yaml dfs.yaml
  $ round_trip dfs.yaml --profile-use-dfs

The file may be as LLVM 16 writes it, and come from a pipe.

  $ sed '/^        hash:/d; /dfs-order/d; /hash-func/d' dfs.yaml |
  >   quietly profkit convert - --program app --to fdata | diff out.fdata -

llvm-bolt accepts a merge, and counts the same.

  $ sed -e "s/events:  ''/events: a,b/" -e 's/origin: .*/origin: other/' \
  >   -e 's/^        insns:.*/&\n        probes: [{call: [2]}]/' app.yaml >other.yaml
  $ quietly profkit merge app.yaml other.yaml -o sum.yaml
  $ grep -q 'call: ' sum.yaml && grep -q 'events:  a b' sum.yaml
  $ bolt_read app sum.yaml --stale-threshold=0 -w again.yaml
  $ profkit merge 2,app.yaml | sed 1,8d | diff - <(sed 1,8d again.yaml)

Mispredictions survive.

  $ awk '{ $7 = int($8 / 3) } 1' app.fdata >in
  $ bolt_read app in -w missed.yaml
  $ grep -q 'calls:.*mis:' missed.yaml
  $ round_trip missed.yaml

Entries that no listed call explains are kept.

  $ quietly profkit convert app.yaml --no-function '^main$' -o part.yaml
  $ quietly profkit convert part.yaml --program app -o out.fdata
  $ bolt_read app out.fdata --stale-threshold=0 -w again.yaml
  $ grep -E '^ *(exec|extern):' part.yaml >expected
  $ grep -E '^ *(exec|extern):' again.yaml | diff expected -

Samples lose BOLT's scaling, which depends on their event.

  $ for event in cpu-clock cycles:u branches; do
  >   { echo no_lbr $event; awk '$1 { print 1, $2, $3, $8 }' app.fdata; } >in
  >   bolt_read app in -w samples.yaml && grep -q events: samples.yaml && round_trip samples.yaml ||
  >     echo failed: $event
  > done

A function that does not fit is not converted, but the calls to it are.

  $ sed 's/sink = x \/ 3/sink = x \/ 3 * sink/' app.cpp | clang_bolt -x c++ - -lstdc++ -o new
  $ profkit convert app.yaml --program new -o out.fdata
  profkit: *does not fit ('chosen' has different instructions)* (glob)
  [1]
  $ profkit convert app.yaml --program new -o out.fdata --allow-loss
  profkit: warning: *dropped 1 function* (glob)
  $ grep '^1 chosen' out.fdata
  [1]
  $ grep -q ' 1 chosen 0 ' out.fdata
  $ bolt_read new out.fdata --stale-threshold=0

The conversion needs the binary, and the way back is llvm-bolt's.

  $ profkit convert app.yaml --to fdata
  profkit: *give the binary with --program* (glob)
  [1]
  $ profkit convert app.yaml --program app.yaml --to fdata
  profkit: *only the ELF file* (glob)
  [1]
  $ profkit convert app.fdata --program app --to bolt-yaml
  profkit: *llvm-bolt BINARY* (glob)
  [1]
