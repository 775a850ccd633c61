LLVM's text as people save and type it. The reader's own tests are in text_test.c.

  $ cat >clean <<END
  > main:30:1
  >  1: 5
  >  2.1: 10 b:6 a:4
  >  3: inl:15
  >   1: 15
  > other:2:2
  >  1: 2
  > END
  $ reads_as_clean() { profkit convert - --to text | diff clean -; }
  $ reads_as_clean <clean

Line ends, byte order marks (one for each file that was joined) and trailing blanks make no
difference.

  $ sed 's/$/\r/' clean | reads_as_clean
  $ sed 's/^[mo]/\xef\xbb\xbf&/' clean | reads_as_clean
  $ sed '1s/$/ /; 2s/$/  /; 3s/$/ \t/; 4s/$/ /; 5,6s/$/\t/; 7s/$/ /' clean | reads_as_clean

Nor do comments and blank lines.

  $ sed -e '1s/.*/\n# a\tnote\n \n&\n/' -e '2s/$/\n# another\n   # indented/' -e '3s/$/\n\t/' \
  >   -e '$s/$/\n\n/' clean | reads_as_clean

Nor do order, repeats and spacing.

  $ reads_as_clean <<END
  > other:2:2
  >  1: 2
  > main:30:1
  >  3: inl:15
  >   1: 15
  >  2.1: 10 a:4 b:6
  >  1: 5
  > END

  $ reads_as_clean <<END
  > main:10:0
  >  2.1: 3 b:1 b:2
  >  3: inl:5
  >   1: 5
  >  1: 5
  > other:2:2
  >  1: 1
  >  1: 1
  > main:20:1
  >  3: inl:4
  >   1: 4
  >  2.1: 7 a:4 b:3
  >  3: inl:6
  >   1: 6
  > END

  $ printf %b \
  >   'main:030:1\n' \
  >   ' 01.0:   5\n' \
  >   ' 2.1:\t10\tb:6 \t a:4\n' \
  >   ' 3: inl:15\n' \
  >   '        1: 15\n' \
  >   'other:2:2\n' \
  >   '    1: 2\n' | reads_as_clean

Hashes as LLVM prints them are GUIDs.

  $ cat >named <<END
  > main:9:1
  >  2: foo:5
  >   1: 5 bar:1
  > END
  $ llvm-profdata merge --sample named --use-md5 -o md5
  $ llvm-profdata merge --sample md5 --text -o hashes
  $ profkit merge hashes named --use-md5=false --to text
  main:18:2
   2: foo:10
    1: 10 bar:2

A missing final newline gets a warning.

  $ printf 'f:3:1\n 1: 2\n 2: 1' >in
  $ profkit convert in --to text
  profkit: warning: in:3: the last line has no newline, so the file may be cut short
  f:3:1
   1: 2
   2: 1

A first name that starts like a binary file reads back, also under LLVM's conventions.

  $ for name in '\x1f\x8b\x08' '\x28\xb5\x2f\xfd' '\xff\xfe'; do
  >   printf "#\n$name:20:0\n 1: 20\n" >odd
  >   profkit merge --sample --text odd | cmp - odd
  > done
