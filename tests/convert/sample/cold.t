Trimming and merging cold contexts.

  $ . "$SUPPORT/transforms.sh"
  $ convert() { profkit convert in --to text "$@"; }
  $ below_10=--profile-summary-cold-count=10

Trimming drops the contexts below the threshold.

  $ cat >in <<END
  > [m]:90:1
  >  1: 90
  > [m:1 @ a:1 @ f]:6:1
  >  1: 6
  > [m:2 @ b:1 @ f]:4:1
  >  1: 4
  > END
  $ convert --trim-cold $below_10
  profkit: warning: *below a total of 10 dropped 2 of 3 contexts, with 10% of the samples (glob)
  [m]:90:1
   1: 90

Merging first cuts them to their last frames, where together they may be warm enough to stay.

  $ convert --merge-cold --trim-cold $below_10
  [m]:90:1
   1: 90
  [f]:10:2
   1: 10
  $ convert --merge-cold --cold-frames 2 $below_10
  [m]:90:1
   1: 90
  [a:1 @ f]:6:1
   1: 6
  [b:1 @ f]:4:1
   1: 4

Nothing is colder than 0, and --cold-frames alone does nothing.

  $ convert --merge-cold --trim-cold --profile-summary-cold-count=0
  [m]:90:1
   1: 90
  [m:1 @ a:1 @ f]:6:1
   1: 6
  [m:2 @ b:1 @ f]:4:1
   1: 4
  $ convert --cold-frames 2 $below_10
  profkit: warning: *no effect without --merge-cold* (glob)
  profkit: warning: --cold-frames has no effect without --merge-cold
  [m]:90:1
   1: 90
  [m:1 @ a:1 @ f]:6:1
   1: 6
  [m:2 @ b:1 @ f]:4:1
   1: 4

The threshold may be given as a cutoff.

  $ cat >in <<END
  > [m:1 @ f]:6:1
  >  1: 6
  > END
  $ convert --merge-cold --profile-summary-cutoff-cold=0
  [f]:6:1
   1: 6

Functions are not contexts.

  $ cat >in <<END
  > f:1000000:1
  >  1: 1000000
  > g:1:1
  >  1: 1
  > END
  $ convert --trim-cold
  profkit: warning: the profile has no contexts, so no cold ones are trimmed or merged
  f:1000000:1
   1: 1000000
  g:1:1
   1: 1
  $ convert --merge-cold
  profkit: warning: the profile has no contexts, so no cold ones are trimmed or merged
  f:1000000:1
   1: 1000000
  g:1:1
   1: 1

Only a context that is cut loses attributes, and only those that were its own.

  $ cat >in <<END
  > [m:1 @ f]:2:1
  >  1: 2
  >  !Attributes: 9
  > [g]:1:1
  >  !Attributes: 1
  > END
  $ convert --merge-cold $below_10
  profkit: warning: *attributes of 1 context (glob)
  [f]:2:1
   1: 2
   !Attributes: 8
  [g]:1:1
   !Attributes: 1

  $ cat >in <<END
  > [f]:20:1
  >  1: 20
  > [m:1 @ f]:2:1
  >  !Attributes: 16
  > END
  $ convert --trim-cold $below_10
  profkit: warning: *dropped 1 of 2* (glob)
  [f]:20:1
   1: 20
   !Attributes: 16

What the base counts is not added to it again.

  $ cat >in <<END
  > [f]:20:1
  >  1: 20
  > [m:1 @ f]:2:1
  >  1: 2
  >  !Attributes: 4
  > END
  $ convert --merge-cold $below_10
  [f]:20:1
   1: 20

  $ cat >in <<END
  > [f]:20:1
  >  1: 20
  > [m:1 @ a:1 @ f]:2:1
  >  1: 2
  >  !Attributes: 4
  > [a:1 @ f]:3:1
  >  1: 3
  > END
  $ convert --merge-cold --cold-frames=2 $below_10
  [f]:23:2
   1: 23
  [a:1 @ f]:5:2
   1: 5
   !Attributes: 4

A context keeps at least one frame.

  $ profkit convert absent --merge-cold --cold-frames=0 -o out
  profkit: a cold context has to keep at least 1 frame
  [2]

Large profiles agree with LLVM.

  $ random-profile --seed 3 --functions 2500 --contexts --probes >large
  $ same_as_llvm large --sample-merge-cold-context --sample-trim-cold-context \
  >   --sample-frame-depth-for-cold-context=2
