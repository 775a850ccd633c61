A real program is built, profiled, edited and rebuilt. LLVM judges the remapped profile.
`build_and_profile` leaves the binaries old and new, their profiles old.txt and new.txt, and the new
source a.c.

  $ . "$SUPPORT/common.sh"
  $ clang -O1 -c -x c "$TESTDIR/tracer.c.in" -o tracer.o
  $ build_and_profile() {
  >   for version in old new; do
  >     cp "$TESTDIR/$version.c.in" a.c &&
  >       clang -O2 -g $1 -fno-pic -no-pie -fuse-ld=lld a.c tracer.o -o $version &&
  >       ./$version >trace &&
  >       quietly llvm-profgen --binary $version --unsymbolized-profile trace --use-offset=0 \
  >         --format=text -o $version.txt || return
  >   done
  > }

The remapped profile is nearly the fresh one, above all with both binaries. Descriptions serve as
well as binaries, and the fresh profile is left alone.

  $ similarity() {
  >   llvm-profdata overlap --sample $1 new.txt | sed -n 's/.*Whole program profile similarity: //p'
  > }
  $ check_remapping() {
  >   similarity old.txt | below 60 &&
  >     quietly profkit remap old.txt --program new -o with-new.txt &&
  >     similarity with-new.txt | above 80 &&
  >     quietly profkit remap old.txt --program new --old-program old -o with-both.txt &&
  >     similarity with-both.txt | above 93 &&
  >     profkit inspect old -o old.yaml && profkit inspect new -o new.yaml &&
  >     quietly profkit remap old.txt --program new.yaml --old-program old.yaml --to text |
  >     cmp - with-both.txt &&
  >     profkit remap new.txt --program new --old-program old --allow-mismatch --to text |
  >     cmp - new.txt
  > }
  $ build_and_profile -fdebug-info-for-profiling
  $ check_remapping
  $ build_and_profile -fpseudo-probe-for-profiling
  $ check_remapping

With its own salvage off, clang takes the remapped profile as fresh.

  $ compile_with() {
  >   clang -O2 -g -fpseudo-probe-for-profiling -fprofile-sample-use=$1 -S -emit-llvm a.c \
  >     -mllvm -salvage-stale-profile=0 -mllvm -salvage-unused-profile=0 \
  >     -mllvm -report-profile-staleness 2>&1 | grep -o "^[^ ]* of functions' profile are invalid"
  > }
  $ compile_with old.txt
  (2/7) of functions' profile are invalid
  $ profkit remap old.txt --program new -o remapped.afdo 2>&1 | grep functions:
  profkit: functions: * 1 renamed* (glob)
  $ compile_with remapped.afdo
  (0/8) of functions' profile are invalid

These are the weights of the branches of edited(). Nothing is known of the new branch, so the
compiler shares its count evenly.

  $ sed -n '/^define.*@edited(/,/^}/s/.*br i1.*!prof \(![0-9]*\).*/\1/p' a.ll |
  >   while read -r id; do grep "^$id = " a.ll; done
  !* = !{!"branch_weights", i32 100, i32 100} (glob)
  !* = !{!"branch_weights", i32 20, i32 180} (glob)
