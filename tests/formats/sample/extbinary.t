LLVM's binary formats, as the command line meets them. The reader's own tests are in
extbinary_test.c.

Joined files are refused.

  $ cat >in <<END
  > f:10:1
  >  1: 10 g:3
  >  2: h:4
  >   1: 4
  > g:3:3
  >  1: 3
  > END
  $ profkit convert in -o a
  $ cat a a | profkit convert - -o b
  profkit: *bytes after the last section; if files were joined* (glob)
  [1]

An empty profile is written only on request.

  $ cat >in <<END
  > #!profkit version 1
  > #!profkit flags probes partial
  > END
  $ profkit convert in -o out
  profkit: *no functions; pass --allow-empty* (glob)
  [1]
  $ profkit convert in --allow-empty | profkit convert - --allow-empty --to text | diff in -
