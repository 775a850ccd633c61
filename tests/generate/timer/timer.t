Profiles from samples without branch records.
Needs: perf.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"

The recorder's `steps` are the samples of a processor that takes as long for every instruction. The
counts are recovered from them. So is the tail call of last_hop, whose block is too short to be sure
of samples, and the head of its callee.

  $ recover() {
  >   record 48 calls "$@" && ./app 48 7 steps >timer &&
  >     quietly generate timer -o inferred && quietly generate branches -o exact &&
  >     awk -f "$SUPPORT/line-overlap.awk" inferred exact | above 88 &&
  >     grep -A9 ^last_hop: inferred | grep -o ' leaf:' | uniq &&
  >     grep -c '^leaf:[0-9]*:[1-9]' inferred &&
  >     quietly profkit generate timer --program app --skip-symbolization | quietly generate - |
  >     diff -I '^#!profkit' inferred -
  > }
  $ recover clang_lines
   leaf:
  1
  $ recover clang_probes
   leaf:
  1

Twelve samples leave no probe of a sampled function looking cold, and the profile says how few it
had.

  $ { grep PERF timer; grep -v PERF timer | sed -n '1~100p' | head -n 12; } >sparse
  $ generate sparse -o thin 2>&1 | grep warning
  profkit: warning: 12 timer samples are too few to gain much from, so functions with hardly any may be left out; record at least 1000, and better 50000
  $ grep timer-samples thin
  #!profkit timer-samples 12
  $ grep -c '^ [0-9]*: 0$' thin
  0
  [1]

A profile by line also leaves out what so few samples say too little of, but never everything.

  $ record 48 calls clang_lines && ./app 48 7 steps >timer
  $ { grep PERF timer; grep -v PERF timer | sed -n '1~100p' | head -n 12; } >sparse
  $ generate sparse 2>/dev/null | grep -c '^[a-z_]*:[1-9]'
  2
  $ { grep PERF timer; tail -n 1 sparse; } | generate - 2>/dev/null | grep -c '^[a-z_]*:[1-9]'
  1

The example is recorded and rebuilt, and clang takes its profile.

  $ "$SOURCE_DIR/examples/machine/optimise.sh" out 100000 2>said || cat said
  10753840 steps
  10753840 steps
  10753840 steps
  $ grep -o 'the counts are inferred' said | uniq
  the counts are inferred
  $ clang -O2 -g -fpseudo-probe-for-profiling -fprofile-sample-use=out/machine.afdo -S -emit-llvm \
  >   "$SOURCE_DIR/examples/machine/machine.c" -o - | grep -o branch_weights | uniq
  branch_weights
