Renaming changes names and nothing else: not checksums, attributes or vtables.

  $ echo 'zz yy' >rules
  $ cat >in <<END
  > f:10:1
  >  1: g:10
  >   1: 10
  >   !CFGChecksum: 1
  >   !Attributes: 2
  >  !CFGChecksum: 7
  > END
  $ profkit convert in --to text --rename rules
  f:10:1
   1: g:10
    1: 10
    !CFGChecksum: 1
    !Attributes: 2
   !CFGChecksum: 7

  $ printf 'f:10:1\n 1: 10\n 1: vtables A:3 \n' >in
  $ profkit convert in --to text --rename rules
  f:10:1
   1: 10
   1: vtables A:3 

It reaches vtables and the frames of contexts.

  $ echo 'A B' >rules
  $ profkit convert in --to text --rename rules
  f:10:1
   1: 10
   1: vtables B:3 

  $ cat >rules <<END
  > m n
  > f g
  > END
  $ cat >in <<END
  > [m:1 @ f]:10:1
  >  1: 10
  >  !Attributes: 1
  > END
  $ profkit convert in --to text --rename rules
  [n:1 @ g]:10:1
   1: 10
   !Attributes: 1

All rules apply at once, and what gets one name is summed.

  $ cat >rules <<END
  > f g
  > g f
  > END
  $ cat >in <<END
  > f:10:1
  >  1: 5 g:3 h:2
  >  2: g:5
  >   1: 5
  > g:4:1
  >  1: 4
  > END
  $ profkit convert in --to text --rename rules
  g:10:1
   1: 5 f:3 h:2
   2: f:5
    1: 5
  f:4:1
   1: 4

  $ cat >rules <<END
  > h g
  > f g
  > END
  $ profkit convert in --to text --rename rules
  g:14:2
   1: 9 g:5
   2: g:5
    1: 5

The first rule for a name counts.

  $ cat >rules <<END
  > f a
  > f b
  > f a
  > END
  $ echo f:1:1 >in
  $ profkit convert in --to text --rename rules
  profkit: warning: *skipped 1 rule for* (glob)
  a:1:1

The rules may be saved on Windows, or be empty.

  $ printf '\xef\xbb\xbf# saved on Windows\r\n\r\n  f \t a  \r\n' >rules
  $ profkit convert in --to text --rename rules
  a:1:1
  $ : >rules
  $ profkit convert in --to text --rename rules
  f:1:1

A function's attributes spread to the copies that it joins.

  $ echo 'g f' >rules
  $ cat >in <<END
  > m:2:1
  >  1: f:2
  > g:1:1
  >  !Attributes: 16
  > END
  $ profkit convert in --to text --rename rules
  m:2:1
   1: f:2
    !Attributes: 16
  f:1:1
   !Attributes: 16

Names and their GUIDs stand for each other.

  $ cat >in <<END
  > f:10:1
  >  1: 5 g:3 h:2
  >  2: g:5
  >   1: 5
  > g:4:1
  >  1: 4
  > END
  $ profkit convert in --use-md5 -o hashed
  $ echo 'g h' > rules
  $ profkit convert in -r rules --use-md5 -o renamed
  $ llvm-profdata merge --sample --text renamed >expected
  $ rename() {
  >   printf "$1" >rules && profkit convert hashed -r rules -o out &&
  >     llvm-profdata merge --sample --text out | diff expected -
  > }
  $ rename 'g h'
  $ rename '13146401226427987378 h'
  $ rename 'g 8124147457056772133'
  $ printf '13146401226427987378 h' >rules
  $ echo g:1:1 >in
  $ profkit convert in --to text -r rules
  h:1:1

Versions that meet are an error.

  $ cat >in <<END
  > f:1:1
  >  !CFGChecksum: 1
  > g:1:1
  >  !CFGChecksum: 2
  > END
  $ echo 'f g' > rules
  $ profkit convert in -r rules -o out
  profkit: *g (1 and 2)* (glob)
  [1]

Bad rules are found before any input is read.

  $ rm rules
  $ profkit merge absent -r rules -o out
  profkit: rules: cannot open: No such file or directory
  [1]
  $ cat >rules <<END
  > a b
  > lonely
  > END
  $ profkit merge absent -r rules -o out
  profkit: rules:2: expected 'OLD NEW', found 'lonely'
  [1]
  $ echo 'name 3foo 3bar' >rules
  $ profkit merge absent -r rules -o out
  profkit: rules:1: expected 'OLD NEW', found 'name 3foo 3bar'
  [1]
