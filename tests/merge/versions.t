Merging profiles of different versions of the code. The new version has a call to log in front, so
its probes are two further on.

  $ cat >old <<END
  > f:60:10
  >  1: 10
  >  2: 20 a:20
  >  3: 30 b:30
  >  !CFGChecksum: 1
  > END
  $ cat >new <<END
  > f:12:1
  >  1: 1
  >  2: 1 log:1
  >  3: 1
  >  4: 4 a:4
  >  5: 5 b:5
  >  !CFGChecksum: 2
  > END

Without a choice, the error says how to make one.

  $ profkit merge --text old new
  profkit: different versions of the code: 1 function with more than one checksum: f (1 and 2); the inputs do not say which is current; name it with --program (the newest input will do), or pass --heaviest
  [1]
  $ profkit merge --text old new --heaviest --program new
  profkit: *give only one* (glob)
  [2]

Older versions are carried onto the program.

  $ profkit merge --text old new --program new --report r
  profkit: warning: carried over 1 function from other versions of the code: * (glob)
  f:72:11
   1: 11
   2: 1 log:1
   3: 1
   4: 24 a:24
   5: 35 b:35
   !CFGChecksum: 2
  $ grep '"carried": {"functions": 1, "moved": ' r
    "carried": {"functions": 1, "moved": 50, "renamed": 0, "dropped": 0},
  $ grep '"dropped": 0}' r
    "carried": {"functions": 1, "moved": 50, "renamed": 0, "dropped": 0},
  $ profkit merge --text old new --program new 2>/dev/null >expected
  $ profkit merge --text new old --program new 2>/dev/null | diff expected -

With --heaviest, or LLVM's --sample, the version with the most samples wins.

  $ profkit merge --text new old --heaviest 2>/dev/null | tee onto-old
  f:70:11
   1: 11
   2: 24 a:24
   3: 35 b:35
   !CFGChecksum: 1
  $ profkit merge --text --sample old new 2>/dev/null | diff onto-old -
  $ profkit merge --text 6,new old --heaviest 2>/dev/null
  f:132:16
   1: 16
   2: 6 log:6
   3: 6
   4: 44 a:44
   5: 60 b:60
   !CFGChecksum: 2

A tie goes to the smaller checksum.

  $ profkit merge --text 5,new old --heaviest 2>/dev/null | grep CFG
   !CFGChecksum: 1

A function that the program did not sample is kept.

  $ cat >newest <<END
  > g:1:1
  >  1: 1
  >  !CFGChecksum: 9
  > END
  $ profkit merge --text old new newest --program newest 2>/dev/null
  f:70:11
   1: 11
   2: 24 a:24
   3: 35 b:35
   !CFGChecksum: 1
  g:1:1
   1: 1
   !CFGChecksum: 9

Partial merges finish with the same bytes, with probes or by line.

  $ grep -v CFG old >old.lines
  $ printf 'f:10:1\n 1: 1\n 4: 4 a:4\n 5: 5 b:5\n' >new.lines
  $ compare() {
  >   profkit merge 0.3,$1 $2 --keep-versions $3 -o p 2>/dev/null &&
  >     profkit merge $1 0.3,$1 $2 "${@:4}" -o expected 2>/dev/null &&
  >     profkit merge p $1 "${@:4}" 2>/dev/null | cmp - expected
  > }
  $ compare old new '' --program new
  $ compare old new '' --heaviest
  $ compare old new --normalize --program new --normalize
  $ for options in '--program new.lines' --heaviest '--program new.lines --normalize'; do
  >   compare old.lines new.lines "$options" $options || echo failed: $options
  > done

Profiles by line have no checksums, and are aligned one by one.

  $ profkit merge --text old.lines new.lines old.lines --program new.lines 2>/dev/null
  f:130:21
   1: 21
   4: 44 a:44
   5: 65 b:65

Any number of versions are carried.

  $ for i in {1..3000}; do
  >   count=$((i == 1234 ? 2 : 1))
  >   printf 'f:%d:0\n 1: %d\n !CFGChecksum: %d\n' $count $count $((i * 7 % 3001))
  > done >many
  $ profkit merge --text many many --heaviest 2>/dev/null
  f:6002:0
   1: 6002
   !CFGChecksum: 2636

A saturated total survives remapping.

  $ cat >1 <<END
  > f:18446744073709551615:1
  >  1: g:18446744073709551615
  >   1: 1
  >   !CFGChecksum: 1
  >  2: h:18446744073709551615
  >   1: 1
  >   !CFGChecksum: 3
  >  !CFGChecksum: 7
  > END
  $ cat >2 <<END
  > f:1:1
  >  1: g:1
  >   1: 1
  >   !CFGChecksum: 2
  >  !CFGChecksum: 7
  > END
  $ profkit merge --text --sample 1 2 2>/dev/null | grep f:18446744073709551615:2
  f:18446744073709551615:2
  $ profkit merge --text 1 2 --program 2 2>/dev/null | grep f:18446744073709551615:2
  f:18446744073709551615:2

Inlined versions are carried too.

  $ cat >1 <<END
  > f:10:1
  >  1: g:10
  >   1: 10
  >   !CFGChecksum: 1
  >  !CFGChecksum: 7
  > END
  $ cat >2 <<END
  > f:20:1
  >  1: g:20
  >   1: 20
  >   !CFGChecksum: 2
  >  !CFGChecksum: 7
  > END
  $ profkit merge --text --sample 1 2 2>/dev/null
  f:30:2
   1: g:30
    1: 30
    !CFGChecksum: 2
   !CFGChecksum: 7
  $ profkit merge --text 2 1 --program 1 2>/dev/null
  f:30:2
   1: g:30
    1: 30
    !CFGChecksum: 1
   !CFGChecksum: 7

The heaviest version also wins where it meets no other.

  $ cat >2 <<END
  > f:1:1
  >  2: 1
  >  !CFGChecksum: 8
  > g:20:1
  >  1: 20
  >  !CFGChecksum: 2
  > END
  $ profkit merge --text 1 2 --heaviest 2>/dev/null
  g:20:1
   1: 20
   !CFGChecksum: 2
  f:11:2
   1: 1
   1: g:10
    1: 10
    !CFGChecksum: 2
   !CFGChecksum: 7

Transforms that bring versions together follow the same rule.

  $ cat >in <<END
  > [a:1 @ f]:10:1
  >  1: 10
  >  !CFGChecksum: 1
  > [b:1 @ f]:20:1
  >  1: 20
  >  !CFGChecksum: 2
  > END
  $ cat >current <<END
  > f:1:1
  >  1: 1
  >  !CFGChecksum: 1
  > END
  $ profkit convert in --text --layout=flat
  profkit: *f (1 and 2)* (glob)
  [1]
  $ profkit convert in --text --layout=flat --heaviest 2>/dev/null
  f:30:2
   1: 30
   !CFGChecksum: 2
  $ profkit convert in --text --layout=flat --program current 2>/dev/null
  f:30:2
   1: 30
   !CFGChecksum: 1
  $ profkit merge --text --sample in --merge-cold --profile-summary-cold-count=99 2>/dev/null
  [f]:30:2
   1: 30
   !CFGChecksum: 2

Left in their contexts, they do not meet.

  $ sort in >expected
  $ profkit convert in --text --program current | sort | diff expected -

A partial merge for another program is remapped again.

  $ cat >old <<END
  > f:60:10
  >  1: 10
  >  2: 20 a:20
  >  3: 30 b:30
  > END
  $ cat >new <<END
  > f:10:1
  >  1: 1
  >  4: 4 a:4
  >  5: 5 b:5
  > END
  $ profkit merge old old --program old --keep-versions | profkit merge --text - --program new
  profkit: warning: carried over 1 function from other versions of the code: 100 samples moved, 0 renamed, 0 dropped because they fit nowhere, and the rest added where they were
  f:120:20
   1: 20
   4: 40 a:40
   5: 60 b:60

A renamed function joins its successor.

  $ cat >old <<END
  > main:9:1
  >  1: 1
  >  2: 4 _ZN2v14workEi:4
  >  !CFGChecksum: 5
  > _ZN2v14workEi:8:4
  >  1: 4
  >  2: 4 leaf:4
  >  !CFGChecksum: 6
  > END
  $ cat >new <<END
  > main:9:1
  >  1: 1
  >  2: 4 _ZN2v24workEi:4
  >  !CFGChecksum: 5
  > _ZN2v24workEi:8:4
  >  1: 4
  >  2: 4 leaf:4
  >  !CFGChecksum: 6
  > END
  $ profkit merge --text 2,new >expected
  $ profkit merge --text old new --program new 2>/dev/null | diff expected -
  $ grep -v CFG old >o
  $ grep -v CFG new >n
  $ profkit merge --text 2,n >expected
  $ profkit merge --text o n --program n 2>/dev/null | diff expected -

Inlinees that the program calls are merged out.

  $ cat >in <<END
  > f:15:1
  >  1: 5
  >  2: g:10
  >   1: 10
  > END
  $ cat >current <<END
  > f:6:1
  >  1: 5
  >  2: 1 g:1
  > g:1:1
  >  1: 1
  > END
  $ profkit convert in --merge-inlinees --text
  profkit: *needs --program* (glob)
  [2]
  $ profkit convert in --merge-inlinees --program current --text
  f:15:1
   1: 5
   2: 10 g:10
  g:10:10
   1: 10

What remapping drops does not boost the rest.

  $ cat >old <<END
  > f:10:0
  >  1: 10
  > deleted:90:0
  >  1: 90
  > END
  $ cat >new <<END
  > g:100:0
  >  1: 100
  > END
  $ cat >program <<END
  > format: profkit-program
  > format-version: 1
  > functions:
  > - {name: f, lines: [{at: 1}]}
  > - {name: g, lines: [{at: 1}, {at: 2, calls: [f]}]}
  > END
  $ profkit merge --text --normalize old new --program program --allow-loss 2>/dev/null
  g:100:0
   1: 100
  f:10:0
   1: 10

Context attributes are OR-ed. Of function attributes, the target version's win if it has any.
`attributes OLD NEW` prints those of the merge, once if all four ways to ask for it agree.

  $ attributes() {
  >   printf '[m:1 @ f]:1:1\n 1: 1\n !CFGChecksum: 1\n !Attributes: %d\n' $1 >old
  >   printf '[m:1 @ f]:9:1\n 1: 9\n !CFGChecksum: 2\n !Attributes: %d\n' $2 >new
  >   for way in {'old new','new old'}\ {--heaviest,'--program new'}; do
  >     profkit merge --text $way 2>/dev/null | grep -v '^#' | sed -n 1,4p | xargs
  >   done | uniq
  > }
  $ attributes 1 0; attributes 0 1; attributes 2 1; attributes 32 0; attributes 4 0; attributes 0 4
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 1
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 1
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 3
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 32
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 4
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 4
  $ attributes 8 0; attributes 0 8; attributes 16 8
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 8
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 8
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 8
  $ attributes 8 16; attributes 2 16; attributes 16 0
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 16
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 16
  [m:1 @ f]:10:2 1: 10 !CFGChecksum: 2 !Attributes: 16

A thread keeps its index of the program from one input to the next, yet an input is aligned the same
after any other: with probes or by line, with names or hashes.

  $ build() {
  >   printf 'main:9:1\n 1: 1\n %d: 4 %s:4\n !CFGChecksum: 5\n' $2 $1
  >   printf '%s:8:4\n 1: 4\n 2: 4 leaf:4\n !CFGChecksum: 6\n' $1
  > }
  $ onto_new() { profkit merge --program new --keep-versions "$@" 2>/dev/null || echo failed >&2; }
  $ for edit in '' /CFG/d; do
  >   for names in --text --use-md5; do
  >     build _ZN2v14workEi 2 | sed "$edit" | profkit convert - $names -o a
  >     build _ZN2v24workEi 3 | sed "$edit" >b
  >     build _ZN2v34workEi 2 | sed "$edit" >c
  >     build _ZN2v24workEi 2 | sed "$edit" | profkit convert - $names -o new
  >     for input in a b c; do onto_new $input -o $input.p; done
  >     cmp <(onto_new -j1 a b c a c b) <(onto_new {a,b,c,a,c,b}.p)
  >   done
  > done

The first good input decides what is read of a binary. Without debug information, this one has
nothing for a sample profile.

  $ echo 'int main(void) { return 0; }' | cc -x c - -o app
  $ mkdir hosts
  $ for i in {10..40}; do printf 'f:1:1\n oops\n' >hosts/$i; done
  $ printf 'no_lbr\n1 main 0 7\n' >hosts/good
  $ profkit merge hosts --failure-mode=all --program app --to fdata 2>/dev/null
  no_lbr
  1 main 0 7
  $ profkit merge hosts --program lost --split . --parts 1 -o out
  profkit: lost: cannot open: No such file or directory
  [1]
