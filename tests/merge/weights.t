Weights may be fractions. Each sum is rounded once.

  $ cat >a <<END
  > f:1:5
  >  1: 1 g:3
  >  2: 4
  > END
  $ profkit merge --text 0.1,a
  f:0:1
   1: 0
   2: 0
  $ profkit merge --text 0.3,a 0.3,a 0.3,a
  f:1:5
   1: 1 g:3
   2: 4
  $ profkit merge --text a 0.9,a 0.6,a
  f:3:13
   1: 3 g:8
   2: 10

Large counts stay exact.

  $ echo f:18446744073709551614:9007199254740993 >a
  $ profkit merge --text 0.25,a 0.75,a
  f:18446744073709551614:9007199254740993
  $ profkit merge --text 0.75,a 0.75,a
  profkit: warning: counter overflow* (glob)
  f:18446744073709551615:13510798882111490

Normalising makes inputs count equally.

  $ cat >small <<END
  > f:10:2
  >  1: 7
  >  2: 3
  > END
  $ cat >large <<END
  > g:590:59
  >  1: 590
  > END
  $ profkit merge --text --normalize small large
  f:300:60
   1: 210
   2: 90
  g:300:30
   1: 300
  $ profkit merge --text --normalize 2,small large --report r
  f:400:80
   1: 280
   2: 120
  g:200:20
   1: 200
  $ grep '"samples": 590, "share": 0.333333333' r
  *"samples": 590, "share": 0.333333333* (glob)
  $ cat >idle <<END
  > h:0:0
  >  1: 0
  > END
  $ profkit merge --text --normalize small idle
  f:10:2
   1: 7
   2: 3
  h:0:0
   1: 0

Normalising one input changes nothing.

  $ seed=0
  $ for weight in 0.3e-3 1.3e0 2.3e3 3.3e6; do
  >   random-profile --seed $((seed++)) --functions 40 >in && profkit merge --text in >expected &&
  >     profkit merge --text --normalize $weight,in | diff expected - || echo failed: $weight
  > done

Normalising keeps a profile of heads alone.

  $ echo h:0:5 >heads
  $ profkit merge --text --normalize heads
  h:0:5

Normalising refuses weights that it cannot be exact with.

  $ cat >a <<END
  > f:1000:1
  >  1: 10
  > END
  $ cat >b <<END
  > g:10:1
  >  1: 10
  > END
  $ profkit merge --text --normalize 1e18,a
  profkit: *weights are too large* (glob)
  [1]
  $ profkit merge --text --normalize 1e19,b 1e19,<(echo h:1:1)
  profkit: *weights are too large* (glob)
  [1]
  $ profkit merge --text --normalize 1e-19,a 2e-19,b
  profkit: *weights are too small* (glob)
  [1]
  $ profkit merge --text --normalize 1e12,a 2e12,b >expected
  $ profkit merge --text --normalize 1e-12,a 2e-12,b | diff expected -
