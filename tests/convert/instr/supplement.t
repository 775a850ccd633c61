A sample profile supplements an instrumentation profile as in llvm-profdata. Both are seeded, with
local functions, names that two files have, inlinees without a record, and records full of zeros.
Needs: LLVM 22.

  $ . "$SUPPORT/peer.sh"
  $ generate() {
  >   awk -v seed=$1 -v counted_suffix=$2 -v sampled_suffix=$3 '
  >     function random(n) { seed = seed * 16807 % 2147483647; return seed % n }
  >     function record(name,    n, zeros, top) {
  >       n = 1 + random(20); zeros = random(11); top = random(6) ? 4 : 10000000
  >       print name "\n" 1 + random(3) "\n" n >"counted"
  >       while (n--) print (random(10) < zeros ? 0 : random(top)) >"counted"
  >       print "1\n1\n1\n1\n8:" random(top) >"counted"
  >     }
  >     function sampled(i) { return "f" i (i % 3 ? "" : sampled_suffix) }
  >     function node(indent,    line) {
  >       for (line = 1; line < 4; line++)
  >         if (length(indent) < 4 && !random(4)) {
  >           print indent line ": " sampled(random(90)) ":5" >"sampled"; node(indent " ")
  >         } else
  >           print indent line ": " random(random(8) ? 20 : 100000) >"sampled"
  >     }
  >     BEGIN {
  >       print ":ir" >"counted"
  >       for (i = 0; i < 60; i++) {
  >         record(i % 3 ? "f" i : "a.c;f" i counted_suffix)
  >         if (i % 15 == 0) record("b.c;f" i counted_suffix)
  >       }
  >       for (i = 20; i < 80; i++) { print sampled(i) ":100:1" >"sampled"; node(" ") }
  >     }'
  > }
  $ agree() {
  >   profkit merge --for-llvm 22 --supplement-instr-with-sample=sampled counted "$@" -o ours 2>said
  >   llvm-profdata merge --supplement-instr-with-sample=sampled counted "$@" -o theirs 2>said
  >   cmp ours theirs
  >   profkit merge --for-llvm 22 counted -o before; ! cmp -s before ours || echo unchanged
  > }
  $ for seed in 1 2 3; do
  >   generate $seed; agree
  >   agree --suppl-min-size-threshold=0 --zero-counter-threshold=0.4 --instr-prof-cold-threshold=30
  > done

Either build may have had -funique-internal-linkage-names.

  $ suffix=.__uniq.$(python3 -c 'import hashlib; print(int(hashlib.md5(b"a.c").hexdigest(), 16))')
  $ generate 4 $suffix ''; agree; generate 5 '' $suffix; agree; generate 6 $suffix $suffix; agree

Samples with hashed names do as well, where LLVM finds nothing.

  $ generate 7
  $ profkit convert sampled --use-md5 -o hashed.afdo; agree
  $ profkit merge --for-llvm 22 --supplement-instr-with-sample=hashed.afdo counted 2>said | cmp - ours

Each profile has to be of its kind.

  $ profkit merge --supplement-instr-with-sample=counted counted -o out
  profkit: only a sample profile can supplement another
  [1]
  $ profkit merge --supplement-instr-with-sample=sampled sampled -o out
  profkit: this needs an instrumentation profile, not a sample profile
  [1]
  $ profkit merge --supplement-instr-with-sample=sampled counted --zero-counter-threshold=70% -o out
  profkit: --zero-counter-threshold takes a number from 0 to 1, not '70%'
  [2]
