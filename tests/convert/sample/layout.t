Flattening and nesting.

  $ . "$SUPPORT/transforms.sh"
  $ convert() { profkit convert in --to text "$@"; }

In a flat profile, a measured head stays, and gains the calls that were inlined. Others are
estimated.

  $ cat >in <<END
  > f:10:1
  >  1: 10
  > END
  $ convert --layout=flat
  f:10:1
   1: 10

  $ cat >in <<END
  > f:10:0
  >  1: 10
  > END
  $ convert --layout=flat
  f:10:10
   1: 10

  $ cat >in <<END
  > f:30:2
  >  1: g:30
  >   1: 4
  >   2: 26
  > g:10:3
  >  1: 10
  > END
  $ convert --layout=flat
  g:40:7
   1: 14
   2: 26
  f:4:2
   1: 4 g:4

Every copy keeps its vtables.

  $ cat >in <<END
  > f:9:1
  >  1: g:4
  >   1: 4
  >   1: vtables A:4
  >  2: g:3
  >   1: 3
  >   1: vtables B:3
  > END
  $ convert --layout=flat
  f:9:1
   1: 4 g:4
   2: 3 g:3
  g:7:7
   1: 7
   1: vtables A:4 B:3 

What the base counts is counted once, unless the base is gone.

  $ cat >in <<END
  > m:20:1
  >  1: f:20
  >   1: 20
  >   !Attributes: 4
  > f:25:6
  >  1: 25
  > END
  $ convert --layout=flat
  f:25:6
   1: 25
  m:20:1
   1: 20 f:20

  $ cat >in <<END
  > m:20:1
  >  1: f:20
  >   1: 20
  >   !Attributes: 4
  > END
  $ convert --layout=flat
  f:20:20
   1: 20
  m:20:1
   1: 20 f:20

  $ cat >in <<END
  > [m:1 @ f]:5:1
  >  1: 5
  >  !Attributes: 20
  > [f]:7:2
  >  1: 7
  > END
  $ convert --layout=flat
  f:7:2
   1: 7
   !Attributes: 16

A function's attributes follow it. A context's go with the context, and that is said.

  $ cat >in <<END
  > [a:1 @ f]:1:1
  >  1: 1
  > [b:1 @ f]:2:1
  >  1: 2
  >  !Attributes: 9
  > END
  $ convert --layout=flat
  profkit: warning: *should-inline attributes of 1 context (glob)
  f:3:2
   1: 3
   !Attributes: 8

  $ cat >in <<END
  > m:2:1
  >  1: f:1
  >   1: 1
  >   !Attributes: 8
  >  2: f:1
  >   1: 1
  >   !Attributes: 16
  > END
  $ convert --layout=flat
  f:2:2
   1: 2
   !Attributes: 16
  m:2:1
   1: 1 f:1
   2: 1 f:1

  $ cat >in <<END
  > [m]:1:1
  >  2: 1
  > [m:1 @ f]:2:2
  >  1: 2
  > [f]:1:1
  >  1: 1
  >  !Attributes: 8
  > END
  $ convert --layout=nest
  m:3:1
   2: 1
   1: f:2
    1: 2
    !Attributes: 8
  f:1:1
   1: 1
   !Attributes: 8

An inlinee has no head. That is a loss, unless the estimate is as good or the base keeps it.

  $ cat >in <<END
  > [m]:10:1
  >  1: 10 f:6
  > [m:1 @ f]:6:6
  >  1: 6
  > END
  $ convert --layout=nest
  m:10:1
   1: 4
   1: f:6
    1: 6

  $ cat >in <<END
  > [m]:10:1
  >  1: 10 f:6
  > [m:1 @ f]:20:6
  >  1: 20
  > END
  $ convert --layout=nest
  profkit: warning: *head count of 1 context,* (glob)
  m:24:1
   1: 4
   1: f:20
    1: 20
  $ convert --layout=nest --merged-bases
  m:24:1
   1: 4
   1: f:20
    1: 20
    !Attributes: 4
  f:20:6
   1: 20

Merged bases keep heads and samples through a round trip.

  $ profkit convert in --layout=nest --merged-bases | profkit convert - --to text --layout=flat
  m:24:1
   1: 24 f:20
  f:20:6
   1: 20

A format without attributes counts nothing twice.

  $ profkit convert in --binary --convert-sample-profile-layout=nest \
  >   --generate-merged-base-profiles --allow-loss -o ours 2>/dev/null
  $ llvm-profdata merge --sample in --binary --convert-sample-profile-layout=nest \
  >   --generate-merged-base-profiles | cmp - ours
  $ cat >in <<END
  > [m:1 @ f]:5:1
  >  1: 5
  >  !Attributes: 4
  > [f]:7:2
  >  1: 7
  > END
  $ profkit convert in --binary --allow-loss 2>/dev/null | profkit convert - --text 2>/dev/null
  f:7:2
   1: 7

Only nesting makes bases.

  $ echo '[m]:1:1' >in
  $ convert --merged-bases
  profkit: warning: *no effect without --layout=nest* (glob)
  [m]:1:1

Call targets that go with a nested call are announced.

  $ cat >in <<END
  > [m]:6:1
  >  1: 6 f:6 g:2
  > [m:1 @ f]:6:6
  >  1: 6
  > END
  $ convert --layout=nest
  profkit: warning: *dropped 1 call target of* (glob)
  m:6:1
   1: f:6
    1: 6

Contexts without their callers become one function, with the attributes of both.

  $ cat >in <<END
  > [a:1 @ f]:1:1
  >  1: 1
  >  !Attributes: 1
  > [b:1 @ f]:2:1
  >  1: 2
  >  !Attributes: 2
  > END
  $ convert --layout=nest
  f:3:2
   1: 3
   !Attributes: 3

A profile that is nested already stays as it is.

  $ cat >in <<END
  > f:10:1
  >  1: g:10
  >   1: 10
  > END
  $ convert --layout=nest
  f:10:1
   1: g:10
    1: 10

A context's own inlinee is added to the context that it equals.

  $ cat >in <<END
  > [m]:3:1
  >  1: f:3
  >   1: 3
  > [m:1 @ f]:2:0
  >  1: 2
  > END
  $ convert --layout=nest
  m:5:1
   1: f:5
    1: 5

A context that its base counts does not go there again, but its callees do.

  $ cat >in <<END
  > [m:1 @ f]:5:1
  >  1: 5
  >  !Attributes: 4
  > [f]:7:2
  >  1: 7
  > [m:1 @ f:2 @ g]:1:1
  >  1: 1
  > END
  $ convert --layout=nest
  f:7:2
   1: 7
  g:1:1
   1: 1

  $ cat >in <<END
  > [m]:2:1
  > [m:1 @ f]:5:1
  >  1: 5
  >  !Attributes: 4
  > [f]:7:2
  >  1: 7
  > [m:1 @ f:2 @ g]:1:1
  >  1: 1
  > END
  $ convert --layout=nest
  m:8:1
   1: f:6
    1: 5
    2: g:1
     1: 1
     !Attributes: 4
    !Attributes: 4
  f:7:2
   1: 7
  g:1:1
   1: 1

Versions that meet are neither summed blindly nor dropped.

  $ cat >in <<END
  > f:10:1
  >  1: g:10
  >   1: 10
  >   !CFGChecksum: 1
  >  !CFGChecksum: 7
  > h:20:1
  >  1: g:20
  >   1: 20
  >   !CFGChecksum: 2
  >  !CFGChecksum: 8
  > END
  $ profkit convert in -o out --layout=flat
  profkit: *g (1 and 2)* (glob)
  [1]

  $ cat >in <<END
  > [a:1 @ g]:10:1
  >  1: 10
  >  !CFGChecksum: 1
  > [b:1 @ g]:20:1
  >  1: 20
  >  !CFGChecksum: 2
  > END
  $ profkit convert in -o out --layout=flat
  profkit: *g (1 and 2)* (glob)
  [1]
  $ profkit convert in -o out --layout=nest
  profkit: *g (1 and 2)* (glob)
  [1]
  $ profkit convert in -o out --merge-cold --profile-summary-cold-count=99
  profkit: *g (1 and 2)* (glob)
  [1]

Large profiles agree with LLVM. LLVM estimates every head, so for the last one none is measured.

  $ random-profile --seed 1 --functions 2500 --contexts --probes >large
  $ same_as_llvm large --convert-sample-profile-layout=nest
  $ same_as_llvm large --convert-sample-profile-layout=nest --generate-merged-base-profiles
  $ same_as_llvm large --convert-sample-profile-layout=flat
  $ random-profile --seed 2 --functions 600 --probes | sed -E '/^[^ ]/s/:[0-9]+$/:0/' >large
  $ same_as_llvm large --convert-sample-profile-layout=flat
