The overlap of instrumentation profiles is that of llvm-profdata. The inputs are seeded: runs of one
program, and of another that has some of its functions.
Needs: LLVM 22.

  $ . "$SUPPORT/peer.sh"
  $ seed=0
  $ for mode in '' mcdc 'ir values vtables' 'ir bytes'; do
  >   random-raws a $mode seed=$((++seed)) runs=3 functions=60
  >   random-raws b $mode seed=$((seed + 100)) functions=40
  >   llvm-profdata merge -j=1 a1.profraw a3.profraw -o a.profdata
  >   same_stdout overlap a1.profraw a2.profraw --value-cutoff=1
  >   same_stdout overlap a.profdata b1.profraw
  >   same_stdout overlap b1.profraw a.profdata --function=e
  > done

Another hash or another shape is a mismatch, unless the function never ran.

  $ printf '%s\n' :ir f 1 2 5 6 f 9 1 4 g 1 1 7 h 1 1 3 idle 1 1 0 >base
  $ printf '%s\n' :ir f 9 1 2 f 1 2 1 6 g 2 1 7 h 1 2 3 3 idle 2 1 0 new 1 1 8 >test
  $ same_stdout overlap base test --value-cutoff=0
  $ printf '%s\n' :ir f 1 1 0 >idle
  $ profkit overlap base idle
  Sum of edge counts for profile idle is 0.

Plain and context-sensitive records are compared apart. LLVM divides both by the total of one kind,
and so can find an overlap above 100%.

  $ random-raws plain ir values; random-raws cs cs values runs=2
  $ same_stdout overlap --cs cs1.profraw cs2.profraw
  $ profkit merge plain1.profraw cs1.profraw -o both
  $ for flag in --cs=0 --cs; do profkit overlap both both $flag | grep 'Edge profile overlap'; done
    Edge profile overlap: 100.000%
    Edge profile overlap: 100.000%
