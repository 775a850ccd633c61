profkit reads text with all of these habits. llvm-profdata agrees on which of them LLVM refuses, and
which it reads as something else. `judge` prints the findings, and then what LLVM does.
Needs: LLVM 22.

  $ . "$SUPPORT/findings.sh"
  $ f='f:9:1\n 1: 9\n' bom='\xef\xbb\xbf'
  $ judge() {
  >   printf "$1" >in
  >   findings in
  >   llvm-profdata merge --sample --text in -o theirs 2>/dev/null || { echo refused $?; return; }
  >   profkit merge --sample --text in -o ours 2>/dev/null || return
  >   cmp -s ours theirs && echo read || echo misread
  > }

These do no harm.

  $ judge "# note \n\n$f  \n  # note\t\n"
  read
  $ judge '\r\nf:9:1\r\n 1: 9 g:1  h:2\r\n\r\n !Flat\r\n'
  read
  $ judge "$f 1: vtables a:1 b:2 \n !CFGChecksum:\t5 \n !Attributes: 1\t\n"
  read
  $ judge 'f:9:1\n !CFGChecksum: 5\n  1: 9\n'
  read
  $ judge 'f:9:1\n 1:\t9\n 2.1:\tg:0\n'
  read
  $ judge "$f 1: vtables a:1  b:1\n"
  read

These make LLVM refuse the file.

  $ judge 'f:9:1\n 1:\t9\t\n'
  compiler-rejects 2 f
  refused 1
  $ judge "$bom# note\n$f"
  compiler-rejects 1
  refused 1
  $ judge " \n$f"
  compiler-rejects 1
  refused 1
  $ judge " # note\n$f"
  compiler-rejects 1
  refused 1
  $ judge 'f:9:1 \n 1: 9\n'
  compiler-rejects 1
  refused 1
  $ judge 'f:9:1\r\n 1: 9 \r\n'
  compiler-rejects 2 f
  refused 1
  $ judge 'f:9:1\n 1: 9\r\r\n'
  compiler-rejects 2 f
  refused 1
  $ judge 'f:9:1\n 1: 9 g:1 \n 2: h:0 \n'
  compiler-rejects 2 f
  compiler-rejects 3 f
  refused 1
  $ judge 'f:9:1\n 1: 9\t\n'
  compiler-rejects 2 f
  refused 1
  $ judge "$f\t\n"
  compiler-rejects 3 f
  refused 1
  $ judge 'f:9:1\n 1:  9\n'
  compiler-rejects 2 f
  refused 1
  $ judge "$f 1: vtables a:1 a:2\n"
  compiler-rejects 3 f
  refused 1
  $ judge "$f 1: vtables a::b:1\n"
  compiler-rejects 3 f
  refused 1
  $ judge 'f:9:1\n 1: 9 g:1 :h:1\n'
  compiler-rejects 2 f
  refused 1
  $ judge 'f:9:1\n 1: 77:9\n'
  compiler-rejects 2 f
  refused 1
  $ judge 'f:9:1\n !CFGChecksum: 5\n 1: 9\n'
  compiler-rejects 3 f
  refused 1
  $ judge "$f !Flat \n"
  compiler-rejects 3 f
  refused 1
  $ judge "$f  !Flat\n"
  compiler-rejects 3 f
  refused 1

These make it read something else.

  $ judge "$bom$f"
  compiler-misreads 1
  misread
  $ judge 'f:9:1\n 1: 9 g:1\th:2\n'
  compiler-misreads 2 f
  misread
  $ judge 'f:9:1\n 1:  g:9\n'
  compiler-misreads 2 f
  misread
  $ judge 'f:9:1\n 1: 9 g:1 h:1 g:2\n'
  compiler-misreads 2 f
  misread
  $ judge "$f !Attributes: 1\n !CFGChecksum: 5\n"
  compiler-misreads 4 f
  misread
  $ judge "$f !Attributes: 1\n !Attributes: 2\n"
  compiler-misreads 4 f
  misread

The malformed lines that LLVM accepts are errors.

  $ for text in "$f 1:23\n" "$f 1\n" '5\n 1: 1\n' "${f}1:1\n" \
  >     '[ns::a:1 @ ns::b]:1:1\n' '[a:1 @ b:2]:1:1\n' '[a:x @ b]:1:1\n'; do
  >   printf "$text" >in
  >   llvm-profdata merge --sample --text in -o theirs && findings in | grep ^syntax
  > done
  syntax 3 f
  syntax 3 f
  syntax 1
  syntax 3
  syntax 1
  syntax 1
  syntax 1

Every bad line is found, and causes no other finding.

  $ cat >in <<END
  > <<<<<<< ours
  >  1: x
  > f:9:1
  >  1: g:x
  >   1: 99
  >   !CFGChecksum: 1
  >  !CFGChecksum: 2
  > #!profkit nonsense
  > g:1:1
  >  1: 9
  >  !CFGChecksum: 3
  > h:1:1
  > $(printf '\t')!CFGChecksum: 4
  > k:x:1
  >  -1: 1
  > END
  $ findings in
  syntax 1
  syntax 2
  syntax 4 f
  syntax 8
  syntax 13
  syntax 14
  syntax 15
  total-below-parts 9 g

A bad context leaves the others intact.

  $ cat >in <<END
  > [a:1 @ b]:9:1
  > [c:1 @ d:x @ e]:1:1
  >  1: 5
  > [f:2 @ g]:1:1
  >  1: 5
  > END
  $ findings in
  syntax 2
  total-below-parts 4 f:2 @ g

A deep function gives one finding.

  $ { printf 'f:1:1\n 2: 1\n'
  >   for depth in {1..2000}; do printf '%*s1: f:%d\n' $depth '' $((depth + 1)); done; } >in
  $ findings in --program in --baseline in
  total-below-parts 1 f
