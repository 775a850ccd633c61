BOLT's profiles from the traces of real programs.
Needs: BOLT.

  $ . "$SUPPORT/bolt.sh"
  $ . "$SUPPORT/builds.sh"
  $ fdata() { quietly profkit generate --program app --to fdata "$@"; }
  $ aggregate() { awk -v skipped="${skipped-0}" -f "$TESTDIR/../aggregate.awk" branches >records; }
  $ fixed=(-fno-pic -no-pie -Wl,--emit-relocs)

The branches and their pre-aggregated records both give what perf2bolt gives, with imputed
fall-throughs and without. llvm-bolt finds nothing stale in it for the binary $1.

  $ same_as_perf2bolt() {
  >   sed -i '0~3s,/P/,/M/,5' branches && aggregate || return
  >   for option in '' --impute-trace-fall-through; do
  >     quietly perf2bolt app --pa -p records -o theirs $option >/dev/null &&
  >       wc -l <theirs | above 20 &&
  >       fdata records $option | sort | diff <(sort theirs) - &&
  >       fdata branches $option | tee ours | sort | diff <(sort theirs) - || return
  >   done
  >   bolt_read $1 ours --stale-threshold=0
  > }

A stripped binary with its debug file gives the same.

  $ same_when_stripped() {
  >   objcopy --only-keep-debug app debug && strip app &&
  >     fdata branches --debug-file debug --impute-trace-fall-through | diff ours -
  > }
  $ record 4 calls clang -O2 -fno-pic -no-pie
  $ same_as_perf2bolt app
  $ same_when_stripped
  $ record 4 words gcc -O2 "${fixed[@]}"
  $ same_as_perf2bolt app
  $ same_when_stripped

A binary that BOLT rewrote is translated back, or refused if it has no table for that. The two newest
of 32 records are left out, since Skylake may repeat one.

  $ record 4 calls gcc -O2 "${fixed[@]}"
  $ fdata branches -o first
  $ mv app original
  $ quietly llvm-bolt original -data first -o app --enable-bat --reorder-blocks=ext-tsp \
  >   --split-functions --split-strategy=random2 >/dev/null
  $ ./app 4 3 >branches
  $ skipped=2 same_as_perf2bolt original
  $ head -n 1 ours
  boltedcollection
  $ quietly llvm-bolt original -data first -o plain >/dev/null
  $ profkit generate plain -p records
  profkit: *--enable-bat* (glob)
  [1]

Each kind of input gives each kind of profile.

  $ record 4 calls clang_lines "${fixed[@]}"
  $ aggregate
  $ quietly generate branches >expected
  $ quietly generate records | diff expected -
  $ fdata branches >expected
  $ fdata stacks | diff expected -

Unsymbolized counts lack the PLT, and in them a return always counts as the edge on from its call.

  $ quietly profkit generate --program app --skip-symbolization stacks -o contexts
  $ quietly profkit generate --program app --skip-symbolization stacks --ignore-stack-samples -o counts
  $ fdata counts | cut -d ' ' -f -6 >expected
  $ fdata contexts | tee ours | cut -d ' ' -f -6 | diff expected -
  $ wc -l <ours | above 20
  $ bolt_read app ours --stale-threshold=0
