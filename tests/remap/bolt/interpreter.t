Remapping an interpreter takes time in proportion to its size, even if every handler has a dispatch
jump of its own, so that the number of edges is the square of the number of handlers.

Handler i calls function hi, and goes on to handler i+1. The new version starts with one more branch.

  $ interpreter() {
  >   awk -v n="$1" -v prologue="$2" 'BEGIN {
  >     print ".globl _start\n.type _start,@function\n_start: call run\n hlt\n.size _start,.-_start"
  >     for (i = 0; i < n; i++)
  >       printf ".globl h%d\n.type h%d,@function\nh%d: ret\n.size h%d,1\n", i, i, i, i
  >     print ".globl run\n.type run,@function\nrun: " prologue "\n lodsl\n jmp *.Ltable(,%rax,8)"
  >     for (i = 0; i < n; i++)
  >       printf ".L%d: call h%d\n lodsl\n jmp *.Ltable(,%%rax,8)\n", i, i
  >     print ".L" n ": ret\n.size run,.-run\n.section .rodata\n.Ltable:"
  >     for (i = 0; i <= n; i++) print ".quad .L" i
  >   }' | clang -x assembler - -nostdlib -static -fuse-ld=lld -Wl,--emit-relocs -o "$3"
  > }
  $ profile() {
  >   awk -v n="$1" -v start="$2" 'BEGIN {
  >     print "0 [unknown] 0 1 _start 0 0 40\n1 _start 0 1 run 0 0 40"
  >     if (start) print "1 run 0 1 run 2 0 40"
  >     printf "1 run %x 1 run %x 0 40\n", start + 1, start + 8
  >     for (i = 0; i < n; i++) {
  >       at = start + 8 + 13 * i
  >       printf "1 run %x 1 h%d 0 0 40\n1 run %x 1 run %x %d 40\n", at, i, at + 6, at + 13, i % 9
  >     }
  >   }' | sort
  > }
  $ for n in 200 3000; do
  >   interpreter $n '' old && interpreter $n 'jz 1f; 1:' new && profile $n 0 >old.fdata
  >   timeout 20 profkit remap old.fdata --old-program old --program new -o new.fdata 2>/dev/null
  >   sort new.fdata | diff - <(profile $n 2) | head
  > done

Inference leaves such a profile as it is, and repairs one edge of it.

  $ profkit infer old.fdata --program old | sort | cmp - old.fdata
  $ sed 's/^\(1 run 1b 1 run 22 1\) 40/\1 39/' old.fdata | profkit infer - --program old | sort | cmp - old.fdata
  profkit: inferred 3002 functions: filled in 0 counts and changed 1 (samples: +1, -0)

Here the handlers differ only in a constant, and every seventh gets a new branch. Each keeps its own
count, although it now looks more like its neighbours than like its old self.

  $ alike() {
  >   awk -v edit="$1" 'BEGIN {
  >     print ".globl _start\n.type _start,@function\n_start: ret\n.size _start,1"
  >     print ".globl run\n.type run,@function\nrun: nop\n.Ltop: jmp *.Ltable(,%rax,8)"
  >     for (i = 0; i < 300; i++)
  >       printf ".L%d: addl $%d,%%ebx\n%s\n call _start\n .byte 0xe9; .long .Ltop-.-4\n", i, 1000 + i, i % 7 ? "" : edit
  >     print ".L300: ret\n.size run,.-run\n.section .rodata\n.Ltable:"
  >     for (i = 0; i <= 300; i++) print ".quad .L" i
  >   }' | clang -x assembler - -nostdlib -static -fuse-ld=lld -Wl,--emit-relocs -o "$2"
  > }
  $ alike '' old && alike 'testl %edx,%edx; je 1f; incl %edx; 1:' new
  $ awk 'BEGIN {
  >   printf "0 [unknown] 0 1 run 0 0 1\n1 run 0 1 run 1 0 1\n1 run 1 1 run %x 0 1\n", 8 + 16 * 300
  >   for (i = 0; i < 300; i++)
  >     printf "1 run 1 1 run %x 0 %d\n1 run %x 1 _start 0 0 %d\n1 run %x 1 run 1 0 %d\n",
  >       8 + 16 * i, 100 + i, 14 + 16 * i, 100 + i, 19 + 16 * i, 100 + i
  > }' >old.fdata
  $ profkit remap old.fdata --old-program old --program new 2>/dev/null |
  >   awk '$5 == "_start" { print $8 }' | sort -n | diff - <(seq 100 399) | head
