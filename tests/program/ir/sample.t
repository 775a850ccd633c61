LLVM IR text serves as the new version for line and probe profiles, with no code generation.

  $ . "$SUPPORT/common.sh"
  $ cases=$SOURCE_DIR/tests/remap/sample
  $ clang -O1 -c -x c "$cases/tracer.c.in" -o tracer.o
  $ front_end() { clang -O2 -g -S -emit-llvm -Xclang -disable-llvm-passes "$@" -o -; }
  $ build_and_profile() {
  >   for version in old new; do
  >     cp "$cases/$version.c.in" a.c &&
  >       clang -O2 -g $1 -fno-pic -no-pie -fuse-ld=lld a.c tracer.o -o $version &&
  >       ./$version >trace &&
  >       quietly llvm-profgen --binary $version --unsymbolized-profile trace --use-offset=0 \
  >         --format=text -o raw.txt && profkit convert raw.txt --text -o $version.txt || return
  >   done
  > }
  $ remapped_similarity() {
  >   quietly profkit remap old.txt --old-program old --program $1 --text -o remapped.txt &&
  >     llvm-profdata overlap --sample remapped.txt new.txt |
  >     sed -n 's/.*Whole program profile similarity: //p'
  > }

For lines, the front end's IR is enough.

  $ build_and_profile -fdebug-info-for-profiling
  $ front_end -fdebug-info-for-profiling a.c >new.ll
  $ remapped_similarity new.ll | above 65
  $ profkit remap old.txt --program new.ll --to text 2>/dev/null | sed -n '/^edited/,/^[a-z]/p' | grep '[a-z]:[0-9]*$'
   7: 20 rare:20
   9: 200 common:180

It gets the discriminators that LLVM would give it.

  $ check_discriminators() {
  >   front_end -fdebug-info-for-profiling "$@" >raw.ll &&
  >     opt -passes=add-discriminators -S raw.ll -o numbered.ll &&
  >     profkit inspect raw.ll -o raw.yaml && profkit inspect numbered.ll -o - | cmp - raw.yaml &&
  >     grep -c 'at: "[0-9]*\.[1-9]' raw.yaml | above 5
  > }
  $ check_discriminators a.c
  $ check_discriminators -x c++ "$SOURCE_DIR/tests/generate/words.cpp.in"

For probes it passes through `opt`, and then has the checksums of the real build. IR that is already
optimised does too. A fresh profile is left as it is.

  $ build_and_profile -fpseudo-probe-for-profiling
  $ front_end -fpseudo-probe-for-profiling a.c >raw.ll && opt -passes=pseudo-probe -S raw.ll -o new.ll
  $ clang -O2 -g -fpseudo-probe-for-profiling -S -emit-llvm a.c -o optimised.ll
  $ checksums() { profkit inspect $1 -o - | grep '^  checksum'; }
  $ checksums new.ll | cmp - <(checksums new) && checksums optimised.ll | cmp - <(checksums new)
  $ remapped_similarity optimised.ll | above 85
  $ remapped_similarity new.ll | above 85
  $ clang -O2 -g -fpseudo-probe-for-profiling -fprofile-sample-use=remapped.txt -c a.c \
  >   -mllvm -salvage-stale-profile=0 -mllvm -salvage-unused-profile=0 \
  >   -mllvm -report-profile-staleness 2>&1 | grep -o "^[^ ]* of functions' profile are invalid"
  (0/*) of functions' profile are invalid (glob)
  $ profkit remap new.txt --program new.ll --to text | cmp - new.txt

IR without the profile's kind of locations is refused.

  $ profkit remap old.txt --program raw.ll -o out
  profkit: the profile counts pseudo probes, but the program has none; *opt -passes=pseudo-probe* (glob)
  [1]
  $ clang -O2 -S -emit-llvm a.c -o bare.ll && profkit remap old.txt --program bare.ll -o out
  profkit: the profile counts pseudo probes, but the program has none; * (glob)
  [1]
  $ printf 'work:1:1\n 1: 1\n' | profkit remap - --program bare.ll -o out
  profkit: *debug information does not say where they begin* (glob)
  [1]

So is a probe build at -O0, which has other checksums, in any form.

  $ clang -O0 -g -fpseudo-probe-for-profiling -no-pie a.c tracer.o -o unoptimised
  $ clang -O0 -g -fpseudo-probe-for-profiling -S -emit-llvm a.c -o unoptimised.ll
  $ profkit inspect unoptimised -o unoptimised.yaml
  $ for program in unoptimised unoptimised.ll unoptimised.yaml; do
  >   profkit remap old.txt --program $program -o out 2>&1 | cut -d, -f1
  > done
  profkit: the program was compiled without optimisation
  profkit: the program was compiled without optimisation
  profkit: the program was compiled without optimisation
  [1]
  $ test ! -e out

A constructor is called by one name and counted by another, which a different module may reveal.

  $ mkdir ir && echo 'struct S { S(); }; void f() { S s; }' >f.cc && echo 'struct S { S(); }; S::S() {}' >s.cc
  $ for name in f s; do front_end $name.cc >ir/$name.ll; done
  $ profkit inspect ir -o - | grep -o 'calls: .*\]'
  calls: [_ZN1SC2Ev]
