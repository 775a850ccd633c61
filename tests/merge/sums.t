What merge makes of its inputs. `sum` prints the merge of the files 1 and 2, and complains if their
order or the output's format makes a difference.

  $ sum() {
  >   profkit merge --text 1 2 | tee sum &&
  >     profkit merge 2 1 | profkit convert - --text | diff sum -
  > }

Everything adds up.

  $ cat >1 <<END
  > f:10:1
  >  1: 4 x:3
  >  1: vtables A:1
  >  2: g:6
  >   1: 6
  >  3: h:1
  > END
  $ cat >2 <<END
  > f:20:2
  >  0: 1
  >  1: 5 x:1 y:5
  >  1: vtables A:1 B:2
  >  2: e:2
  >   5: 2
  >  2: g:7
  >   2: 7
  > END
  $ sum
  f:30:3
   0: 1
   1: 9 y:5 x:4
   1: vtables A:2 B:2 
   2: e:2
    5: 2
   2: g:13
    1: 6
    2: 7
   3: h:1

Counts saturate and say so.

  $ cat >a <<END
  > f:10:1
  >  1: 10000000000000000000
  >  2: 10000000000000000000
  > END
  $ profkit merge --text a a
  profkit: warning: *counts stopped at 2^64-1 in 1 function, such as f; a weight below 1 scales an input down (glob)
  f:20:2
   1: 18446744073709551615
   2: 18446744073709551615
  $ profkit merge --text 18446744073709551615,a >/dev/null
  profkit: warning: counter overflow* (glob)
  $ cat a a | profkit merge --text - >/dev/null
  profkit: warning: <stdin>: counter overflow* (glob)
  $ profkit convert a -o out
  $ llvm-profdata show --sample --detailed-summary out | grep 'Total count: 18446744073709551615'
  Total count: 18446744073709551615

Options settle mixed discriminators.

  $ cat >fs <<END
  > #!profkit flags fs-discriminators
  > f:5:1
  >  1.1: 2
  >  1.257: 3
  > END
  $ cat >plain <<END
  > f:1:1
  >  1.1: 1
  > END
  $ profkit merge --text fs plain --profile-isfs 2>/dev/null
  #!profkit version 1
  #!profkit flags fs-discriminators
  f:6:2
   1.1: 3
   1.257: 3
  $ profkit merge --text fs plain --fs-discriminator-pass=Base 2>/dev/null
  #!profkit version 1
  #!profkit flags fs-discriminators
  f:6:2
   1.1: 6

Masking discriminators keeps checksums.

  $ cat >in <<END
  > f:10:1
  >  1.257: g:5
  >   1: 5
  >   !CFGChecksum: 4
  >  !CFGChecksum: 3
  > END
  $ profkit convert in --profile-isfs 2>/dev/null |
  >   profkit merge --text --sample --fs-discriminator-pass=Base - 2>/dev/null
  f:10:1
   1.1: g:5
    1: 5
    !CFGChecksum: 4
   !CFGChecksum: 3

MD5 and named inputs are one set of functions.

  $ cat >named <<END
  > [m:1 @ f]:10:1
  >  1: 5 h:5
  >  2: g:5
  >   1: 5
  > END
  $ cat >more <<END
  > [m:1 @ f]:1:0
  >  1: 1 only_hashed:1
  > END
  $ profkit merge named more --use-md5 -o md5
  $ profkit merge --text named md5 2>/dev/null
  #!profkit version 1
  #!profkit flags contexts md5
  [m:1 @ f]:21:2
   1: 11 h:10 9464099106849534897:1
   2: g:10
    1: 10
  $ cmp <(profkit merge md5 named) <(profkit merge named md5)
  $ profkit merge --text named md5 >/dev/null
  profkit: warning: *that its names are MD5 hashes* (glob)
  $ profkit merge --text md5 named more >/dev/null
  $ profkit merge --text named md5 --use-md5=false
  profkit: *known only as MD5 hashes* (glob)
  [1]
  $ profkit merge --text 2,named 2,more >expected
  $ profkit merge --text md5 named more --use-md5=false | diff expected -

Storage flags and symbols are inherited.

  $ cat >a <<END
  > f.__uniq.1:10:1
  >  1: g:10
  > #!profkit symbol x
  > #!profkit symbol y
  > END
  $ cat >b <<END
  > g:10:1
  > #!profkit symbol y
  > #!profkit symbol z
  > END
  $ profkit convert a --gen-partial-profile --compress-all-sections --use-md5 --split-layout -o a
  $ profkit merge --sample b a -o out
  $ llvm-profdata show --sample --show-sec-info-only out |
  >   grep -e '{compressed,partial}' -e '{compressed,fixlenmd5,uniq}' -e '{compressed,flat}'
  ProfileSummarySection - *, Flags: {compressed,partial} (glob)
  NameTableSection - *, Flags: {compressed,fixlenmd5,uniq} (glob)
  FuncOffsetTableSection - *, Flags: {compressed,flat} (glob)
  LBRProfileSection - *, Flags: {compressed,flat} (glob)
  $ llvm-profdata show --sample --show-prof-sym-list out | grep -A3 ====
  ======== Dump profile symbol list ========
  x
  y
  z
  $ profkit merge --text b --profile-symbol-list-cutoff=1
  #!profkit version 1
  #!profkit flags
  g:10:1
  #!profkit symbol y
  $ profkit convert out --compress-all-sections=false --gen-partial-profile=0 -o out
  $ llvm-profdata show --sample --show-sec-info-only out | head -1 | grep 'Flags: {}'
  ProfileSummarySection - Offset: 274, Size: 85, Flags: {}

Context attributes are OR-ed.

  $ cat >1 <<END
  > [m:1 @ f]:10:1
  >  !Attributes: 1
  > END
  $ cat >2 <<END
  > [m:1 @ f]:10:1
  >  !Attributes: 34
  > END
  $ sum
  [m:1 @ f]:20:2
   !Attributes: 35
  $ cat >1 <<END
  > f:10:1
  >  1: g:10
  >   !Attributes: 2
  > END
  $ echo h:1:1 >2
  $ sum
  f:10:1
   1: g:10
    !Attributes: 2
  h:1:1
  $ cat >1 <<END
  > f:10:1
  >  1: g:10
  >   !Attributes: 1
  > END
  $ sum
  f:10:1
   1: g:10
    !Attributes: 1
  h:1:1

Function attributes spread in a merge only.

  $ cat >1 <<END
  > [a:1 @ f]:3:0
  >  !Attributes: 8
  > [b:1 @ f]:2:0
  >  !Attributes: 2
  > END
  $ echo '[f]:1:0' >2
  $ sum
  [a:1 @ f]:3:0
   !Attributes: 8
  [b:1 @ f]:2:0
   !Attributes: 10
  [f]:1:0
   !Attributes: 8
  $ profkit convert 1 --text
  [a:1 @ f]:3:0
   !Attributes: 8
  [b:1 @ f]:2:0
   !Attributes: 2
  $ cat >2 <<END
  > [f]:1:0
  >  !Attributes: 16
  > END
  $ sum
  #!profkit version 1
  #!profkit flags contexts preinlined
  [a:1 @ f]:3:0
   !Attributes: 16
  [b:1 @ f]:2:0
   !Attributes: 16
  [f]:1:0
   !Attributes: 16

Samples are added to the base before they are marked.

  $ cat >1 <<END
  > f:10:1
  >  1: g:10
  >   1: 10
  >   !Attributes: 4
  > g:10:10
  >  1: 10
  > END
  $ cat >2 <<END
  > f:5:1
  >  1: g:5
  >   1: 5
  > END
  $ sum
  f:15:2
   1: g:15
    1: 15
    !Attributes: 4
  g:15:15
   1: 15
  $ cat >1 <<END
  > [m:1 @ f]:10:2
  >  1: 10
  >  !Attributes: 4
  > [f]:10:2
  >  1: 10
  > END
  $ cat >2 <<END
  > [m:1 @ f]:5:1
  >  1: 5
  > END
  $ sum
  [f]:15:3
   1: 15
  [m:1 @ f]:15:3
   1: 15
   !Attributes: 4

h reaches its base once, by way of g's.

  $ cat >1 <<END
  > f:9:1
  >  1: g:9
  >   2: h:9
  >    1: 9
  >    !Attributes: 4
  >   !Attributes: 4
  > g:9:9
  >  2: h:9
  >   1: 9
  >   !Attributes: 4
  > h:9:9
  >  1: 9
  > END
  $ cat >2 <<END
  > f:1:1
  >  1: g:1
  >   2: h:1
  >    1: 1
  > END
  $ sum
  f:10:2
   1: g:10
    2: h:10
     1: 10
     !Attributes: 4
    !Attributes: 4
  g:10:10
   2: h:10
    1: 10
    !Attributes: 4
  h:10:10
   1: 10

A checksum of zero is no conflict.

  $ cat >1 <<END
  > f:1:1
  >  1: g:1
  >   !CFGChecksum: 0
  >  !CFGChecksum: 7
  > END
  $ cat >2 <<END
  > f:2:1
  >  1: g:2
  >   !CFGChecksum: 3
  >  !CFGChecksum: 7
  > END
  $ sum
  f:3:2
   1: g:3
    !CFGChecksum: 3
   !CFGChecksum: 7

Different checksums are an error that names them.

  $ cat >1 <<END
  > f:10:1
  >  1: g:10
  >   !CFGChecksum: 1
  >  !CFGChecksum: 7
  > h:1:1
  >  !CFGChecksum: 5
  > END
  $ cat >2 <<END
  > f:20:1
  >  1: g:20
  >   !CFGChecksum: 2
  >  !CFGChecksum: 7
  > h:1:1
  >  !CFGChecksum: 4
  > END
  $ sum
  profkit: *2 functions with more than one checksum: g (1 and 2), h (4 and 5)* (glob)
  [1]
  $ profkit convert 2 --use-md5 | profkit merge --text --failure-mode=all - 1
  profkit: *2 functions with more than one checksum: g (1 and 2), h (4 and 5)* (glob)
  [1]
  $ cat 1 2 | profkit convert - --text
  profkit: *2 functions with more than one checksum: g (1 and 2), h (4 and 5)* (glob)
  [1]

A summary counts every version.

  $ cat >in <<END
  > [a:1 @ f]:10:1
  >  1: 10
  >  !CFGChecksum: 1
  > [b:1 @ f]:20:1
  >  1: 20
  >  !CFGChecksum: 2
  > END
  $ profkit convert in -o out
  $ llvm-profdata show --sample --detailed-summary out | grep 'Total count: 30'
  Total count: 30

Kinds of profile do not mix, even if bad inputs may be skipped.

  $ echo f:10:1 >a
  $ echo g:10:1 | profkit convert - -o b
  $ printf 'f:1:1\n !CFGChecksum: 1\n' | profkit convert - -o probes
  $ printf '[f]:1:1\n' | profkit convert - -o contexts
  $ printf '#!profkit flags fs-discriminators\nf:1:1\n' | profkit convert - -o fs
  $ for other in probes contexts fs; do
  >   profkit merge --text --failure-mode=all b a $other; echo status $?
  >   profkit merge --text $other b; echo status $?
  > done
  profkit: probes: cannot merge this probe-based* (glob)
  status 1
  profkit: *with the probe-based* (glob)
  status 1
  profkit: contexts: cannot merge this context-sensitive* (glob)
  status 1
  profkit: *with the context-sensitive* (glob)
  status 1
  profkit: fs: cannot merge this flow-sensitive* (glob)
  status 1
  profkit: *with the flow-sensitive* (glob)
  status 1

An input without functions has no kind.

  $ echo '#!profkit version 1' >none
  $ for other in probes contexts fs; do
  >   profkit merge --text $other >expected && profkit merge --text none $other | diff expected -
  > done 2>&1 | sed /warning/d

Copies of an inlinee join all the way down. `chain COUNT LINE` prints a function with 500 nested
inlinees, each of which ends with LINE.

  $ chain() {
  >   echo "f:$1:0"
  >   for level in {1..500}; do printf '%*s1: g%d:%d\n' $level '' $level $1; done
  >   for level in {500..1}; do printf '%*s %s\n' $level '' "$2"; done
  > }
  $ probed_chain() { chain $1 "!CFGChecksum: $2"; echo ' !CFGChecksum: 7'; }
  $ profkit merge --text <(probed_chain 1 0) <(probed_chain 2 3) | cmp - <(probed_chain 3 3)
  $ profkit merge --text <(chain 1 '!Attributes: 0') <(chain 2 '!Attributes: 4') |
  >   sed '/^g1:1:/,$d' | cmp - <(chain 3 '!Attributes: 4')

A small input is read well after a large one.

  $ probes() { for i; do printf 'f%s:1:1\n !CFGChecksum: %s\n' $i $i; done; }
  $ probes {1..5000} >large
  $ probes 7 1031 2055 7 4103 >small
  $ profkit convert small -o small.afdo
  $ cat large small small | profkit merge --text - >expected
  $ profkit merge --text -j1 large small small.afdo | diff expected -
