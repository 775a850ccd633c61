What a format cannot hold is refused by name, which leaves the old output. With --allow-loss it is
dropped, with a warning. `lose FORMAT WHAT` reads a profile, checks that both messages name WHAT,
and prints what is left.
Needs: clang 14.

  $ lose() {
  >   cat >in
  >   echo old >out
  >   profkit convert in --to $1 -o out 2>said
  >   test $? = 1 && grep -qF "$2" said && grep -qx old out &&
  >     profkit convert in --to $1 -o out --allow-loss 2>said && grep -qF "$2" said &&
  >     profkit convert out --to text || cat said
  > }

The raw binary format has only names, lines, calls and inlinees.

  $ printf '[a:1 @ f]:3:1\n 1: 3\n[f]:2:1\n 1: 2\n' | lose binary 'calling contexts'
  f:5:2
   1: 5
  $ printf 'f:3:1\n 1: 3\n !CFGChecksum: 5\n' | lose binary 'probe checksums'
  f:3:1
   1: 3
  $ printf 'f:3:1\n 1: g:3\n  !Attributes: 1\n' | lose binary attributes
  f:3:1
   1: g:3
  $ printf 'f:3:1\n 1: 3\n 1: vtables A:3\n' | lose binary vtables
  f:3:1
   1: 3
  $ printf '#!profkit flags partial\nf:3:1\n' | lose binary 'the partial flag'
  f:3:1
  $ printf 'f:3:1\n#!profkit symbol s\n' | lose binary 'the symbol list'
  f:3:1
  $ printf '#!profkit flags md5\nf:3:1\n 1: 3 77:3\n' |
  >   lose binary "'77', which is known only as an MD5"
  f:3:1
   1: 3

Extbinary lacks little.

  $ printf '[f]:3:1\n 1: g:3\n  !Attributes: 1\n' | lose extbinary 'inlinees inside a context'
  [f]:3:1
   1: g:3
  $ yaml() { echo "{format: profkit-profile, format-version: 1, $1}"; }
  $ yaml 'functions: [{name: "a\0b", total: 2}, {name: f, total: 1}]' |
  >   lose extbinary "'a\x00b', which has a NUL"
  f:1:0

Text cannot spell some names.

  $ yaml 'functions: [{name: "#g", total: 2}, {name: f, total: 1}]' |
  >   lose text "'#g', which starts like a comment"
  f:1:0
  $ yaml 'functions: [{name: "g:1:1\nh", total: 2}, {name: f, total: 1}]' | lose text 'line break'
  f:1:0
  $ yaml 'flags: [contexts], functions: [{name: "a::b", total: 2}, {name: f, total: 1}]' |
  >   lose text "'a::b', which has a colon"
  [f]:1:0
  $ yaml 'functions: [{name: f, total: 1, inlinees: [{name: 3d, line: 1, total: 1}]}]' |
  >   lose text "'3d', which is inlined and starts with a digit"
  f:1:0
  $ yaml 'functions: [{name: f, total: 1,
  >   lines: [{line: 1, count: 1, calls: [{name: "a:1 b", count: 1}]}]}]' |
  >   lose text 'looks like a count'
  f:1:0
   1: 1

With LLVM's conventions, the loss of flags and symbols only gets a warning.

  $ cat >in <<END
  > #!profkit flags fs-discriminators
  > f:3:1
  > #!profkit symbol s
  > END
  $ profkit merge --sample --text in
  profkit: warning: dropped from the text output: the flag for flow-sensitive* (glob)
  profkit: warning: dropped from the text output: the symbol list
  f:3:1

Text says when the compiler needs extbinary.

  $ echo f:3:1 >in
  $ profkit convert in --profile-isfs -o out.txt
  profkit: warning: *give the compiler extbinary (glob)
  $ profkit convert in --use-md5 | profkit convert - -o out.txt
  profkit: warning: *give the compiler extbinary (glob)

Vtables go only on request.

  $ cat >in <<END
  > f:3:1
  >  1: 3
  >  1: vtables A:3
  > END
  $ profkit convert in --extbinary-write-vtable-type-prof=false -o out
  profkit: warning: dropped from the extbinary output: vtables
  $ old-llvm-profdata merge --sample --text out
  f:3:1
   1: 3
