Files that cross between profkit and llvm-profdata. The merged bytes are LLVM's, where there is
neither metadata, whose order LLVM leaves to a hash table, nor deflate.
Needs: clang 14.

  $ vtables=--extbinary-write-vtable-type-prof
  $ same_bytes() {
  >   llvm-profdata merge --sample "$@" -o theirs && profkit merge --sample "$@" -o ours &&
  >     cmp ours theirs
  > }
  $ inputs() {
  >   random-profile --seed $1 --functions 300 $2 >a
  >   random-profile --seed $(($1 + 50)) --functions 300 $2 >b
  > }
  $ inputs 1 && same_bytes a --weighted-input=3,b --binary
  $ inputs 2 && same_bytes a --weighted-input=3,b --extbinary
  $ inputs 3 && same_bytes a --weighted-input=3,b --use-md5
  $ inputs 4 && same_bytes a --weighted-input=3,b --split-layout --gen-partial-profile
  $ inputs 5 && same_bytes a --weighted-input=3,b --profile-isfs
  $ inputs 6 && same_bytes a --weighted-input=3,b --text --split-layout
  $ inputs 7 --vtables && same_bytes a --weighted-input=3,b $vtables

In text, LLVM prints vtables twice where one input has a line and the other an inlinee, so these
inputs are the same.

  $ inputs 0 --vtables && same_bytes a a --text

Each reads what the other writes, for each kind of profile and of storage.

  $ cross() {
  >   llvm-profdata merge --sample in $1 $vtables -o theirs && profkit convert in $1 -o ours &&
  >     llvm-profdata merge --sample --text theirs >expected &&
  >     llvm-profdata merge --sample --text ours | diff expected - &&
  >     profkit merge --sample --text theirs 2>/dev/null | diff expected - &&
  >     llvm-profdata show --sample --detailed-summary theirs >expected &&
  >     llvm-profdata show --sample --detailed-summary ours | diff expected -
  > }
  $ seed=0
  $ for storage in '' --compress-all-sections --use-md5; do
  >   for kind in '' '--probes --attributes' '--contexts --attributes' \
  >       '--contexts --probes --vtables --function-attributes'; do
  >     random-profile --seed $((seed++)) --functions 60 $kind >in
  >     cross $storage || echo failed: $kind $storage
  >   done
  > done

Raw and compact binary are read.

  $ random-profile --seed 3 --functions 60 >in
  $ llvm-profdata merge --sample in --binary -o raw
  $ llvm-profdata merge --sample in --text >expected
  $ profkit convert raw --text | diff expected -
  $ old-llvm-profdata merge --sample --compbinary in -o compact
  $ profkit convert in --use-md5 2>/dev/null | profkit convert - --text 2>/dev/null >expected
  $ profkit convert compact --text 2>/dev/null | diff expected -
  $ head -c -1 compact | profkit convert - --text
  profkit: <stdin>: offset 0x3aaa: a function's offset is cut short; get an undamaged copy of the file, or make it again
  [1]

LLVM reads variable-length MD5 names, and takes directives for comments.

  $ random-profile --seed 4 --functions 30 >in
  $ llvm-profdata merge --sample in --use-md5 -o b
  $ llvm-profdata merge --sample b --text >expected
  $ profkit convert in --use-md5 --variable-length-md5 -o a
  $ llvm-profdata merge --sample a --text | diff expected -
  $ llvm-profdata merge --sample in --text >expected
  $ echo '#!profkit symbol s' | cat in - | profkit convert - --gen-partial-profile --text |
  >   llvm-profdata merge --sample - --text | diff expected -

LLVM gets back what it would have lost: it drops or damages each of these when it writes them, but
can read them.

  $ cat >in <<END
  > f:10:1
  >  1: g:10
  >   1: 10
  >   !Attributes: 1
  > END
  $ profkit merge --sample in -o out
  $ llvm-profdata merge --sample out --text
  f:10:1
   1: g:10
    1: 10
    !Attributes: 1

  $ printf 'f:10:1\n 1: 10\n 1: vtables A:3 \n' >in
  $ profkit merge --sample in -o out
  $ llvm-profdata merge --sample out --text
  f:10:1
   1: 10
   1: vtables A:3 

  $ cat >in <<END
  > [m:1 @ f]:10:1
  >  1: 10
  >  !Attributes: 1
  > END
  $ profkit merge --sample in --split-layout -o out 2>/dev/null
  $ llvm-profdata merge --sample out --text
  [m:1 @ f]:10:1
   1: 10
   !Attributes: 1
  $ profkit merge --sample in --split-layout --text -o out
  $ llvm-profdata merge --sample out --text
  [m:1 @ f]:10:1
   1: 10
   !Attributes: 1

Attributes do not make a profile preinlined.

  $ cat >was <<END
  > f:10:1
  >  1: g:10
  >   !Attributes: 1
  > END
  $ cat >should <<END
  > f:10:1
  >  1: g:10
  >   !Attributes: 2
  > END
  $ profkit merge --sample was -o out
  $ llvm-profdata show --sample --show-sec-info-only out | grep -o '{[^}].*'
  {attr}
  $ profkit merge --sample should was -o out
  $ llvm-profdata show --sample --show-sec-info-only out | grep -o '{[^}].*'
  {preInlined}
  {attr}

MD5 input stays MD5.

  $ cat >in <<END
  > f:10:1
  >  1: 5 h:5
  >  2: g:5
  >   1: 5
  > END
  $ llvm-profdata merge --sample in --use-md5 -o md5
  $ llvm-profdata merge --sample md5 --use-md5 -o theirs
  $ profkit merge --sample md5 | cmp - theirs
  $ profkit merge --sample md5 --text 2>/dev/null | profkit convert - | cmp - theirs
