A call probe with targets is no part of its function's total. When its target is gone it becomes one,
and the total has to cover it:

  $ cat > in.txt <<END
  > f:10:10
  >  1: 10
  >  2: 90 gone:90
  >  !CFGChecksum: 1
  > END
  $ cat > new.yaml <<END
  > format: profkit-program
  > format-version: 1
  > functions:
  > - {name: f, checksum: 2, probes: [{at: 1}, {at: 2, calls: [other]}]}
  > END
  $ profkit remap in.txt --program new.yaml --to text 2>/dev/null | tee out.txt
  f:100:10
   1: 10
   2: 90
   !CFGChecksum: 2
  $ profkit validate in.txt out.txt | grep total-below-parts
  [1]
