GCC's format, judged by LLVM and GCC. The reader's own tests are in gcov_test.c. LLVM reads version
1 as profkit reads any version.
Needs: LLVM 22.

  $ cat >in.txt <<END
  > main:4294967496:7
  >  1: 4294967296
  >  2: 30
  >  2.65535: 20 parse:15 lex:5
  >  3.1: helper:150
  >   1: 100
  >   65535: leaf:50
  >    0: 50
  >  4: leaf:0
  > leaf:9:9
  >  0: 9
  > END
  $ compare() {
  >   for version in 1 2 3; do
  >     profkit convert $1 -o $version.gcov --gcov-version $version --allow-loss 2>/dev/null &&
  >       llvm-profdata merge --sample --text 1.gcov -o expected &&
  >       profkit convert $version.gcov --to text | diff expected - || return
  >   done
  > }
  $ compare in.txt && diff in.txt expected
  $ for seed in 1 2 3; do random-profile --seed $seed --functions 40 >random; compare random; done

Totals that change are announced.

  $ profkit convert in.txt -o out.gcov
  $ cat >in.txt <<END
  > a:9:0
  >  1: 5
  > b:3:0
  >  1: c:3
  >   1: 2
  > d:1:0
  >  1: 1 e:7
  > END
  $ profkit convert in.txt -o out.gcov
  profkit: warning: *those of 2 functions will become* (glob)

GCC follows the profile. `counts_in_gcc` prints how often it takes left(), right() and inner() to be
called.

  $ counts_in_gcc() {
  >   profkit convert in.txt -o in.gcov "$@" 2>/dev/null &&
  >     gcc -O2 -g -S program.c -fauto-profile=in.gcov -fdump-tree-optimized=dump &&
  >     for f in left right inner; do
  >       grep -oE "count: [0-9]+|$f \(" dump | grep -m1 -B1 $f | sed -n 's/.*: //p'
  >     done | xargs
  > }

  $ cat >program.c <<END
  > void left(void), right(void), inner(void);
  > static inline __attribute__((always_inline)) void part(int y) {
  >   if (y)
  >     inner();
  > }
  > void choose(int x, int y) {
  >   if (x)
  >     left();
  >   else
  >     right();
  >   part(y);
  > }
  > END
  $ cat >in.txt <<END
  > choose:3222:1000
  >  1: 1000
  >  2: 700
  >  4: 300
  >  5: part:1222
  >   1: 1000
  >   2: 222
  > END
  $ counts_in_gcc
  700 300 222
  $ cat >in.txt <<END
  > choose:3222:1000
  >  1: 1000
  >  2: 100
  >  4: 900
  >  5: part:1222
  >   1: 1000
  >   2: 222
  > END
  $ counts_in_gcc
  100 900 222

GCC 12 gets the largest count of a source line.

  $ cat >in.txt <<END
  > choose:3222:1000
  >  1: 1000
  >  2: 700
  >  4: 300
  >  5: part:1222
  >   1: 1000
  >   2: 222
  >  2.1: 5
  >  4.1: 300
  >  4.2: 1
  > END
  $ counts_in_gcc
  700 300 222

GCC 12 confuses names with the same stem. Clones and parts are added to their function, and of
the others it gets the hottest, if that loss is allowed.

  $ cat >in.txt <<END
  > choose.__uniq.1:3222:1000
  >  1: 1000
  >  2: 700
  >  4: 300
  >  5: part:1222
  >   1: 1000
  >   2: 222
  > other:1:0
  >  1: 1 choose.llvm.1:1
  > choose.cold:5:0
  >  1: 5
  > END
  $ profkit convert in.txt -o in.gcov
  profkit: *overlook 1 name, such as choose; pass --allow-loss* (glob)
  [1]
  $ counts_in_gcc --allow-loss
  700 300 222
  $ printf 'f:7:2\n 1: 7\nf.part.0:5:0\n 2: 5\nf.constprop.0:3:1\n 1: 3\n' >clones.txt
  $ profkit convert clones.txt --to gcov | profkit convert - --to text
  f:15:3
   1: 10
   2: 5

clang follows a profile made for GCC.

  $ cat >in.txt <<END
  > choose:3222:1000
  >  1: 1000
  >  2: 700
  >  4: 300
  >  5: part:1222
  >   1: 1000
  >   2: 222
  > END
  $ profkit convert in.txt -o gcc.gcov
  $ profkit convert gcc.gcov -o back.afdo
  $ for profile in in.txt back.afdo; do
  >   clang -O2 -g -S -emit-llvm program.c -o $profile.ll -fprofile-sample-use=$profile
  > done
  $ cmp in.txt.ll back.afdo.ll
  $ grep branch_weights back.afdo.ll
  !60 = !{!"branch_weights", i32 300, i32 700}
  !62 = !{!"branch_weights", i32 700}
  !64 = !{!"branch_weights", i32 300}
  !75 = !{!"branch_weights", i32 778, i32 222}
  !77 = !{!"branch_weights", i32 222}
