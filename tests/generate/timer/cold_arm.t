The samples before and after a branch say that it ran more often than those in its arms do, as happens
when an arm is slow. The surplus goes to the arm that has samples, although the other is shorter.

  $ . "$SUPPORT/common.sh"
  $ cat >arms.c <<'END'
  > #define NOPS(count) __asm__ volatile(".rept " #count "\nxor %%ecx, %%edx\n.endr" ::: "rdx")
  > void work(int x)
  > {
  >     NOPS(40);
  >     if (x)
  >         NOPS(12);
  >     else
  >         NOPS(8);
  >     NOPS(41);
  > }
  > int main(void) {}
  > END
  $ clang -O0 -g -no-pie arms.c -o app
  $ llvm-objdump -dl --disassemble-symbols=work app | awk -F: '
  >   /arms.c:/ { line = $2 + 0 }
  >   /^ +[0-9a-f]+:/ && line != 8 { print "S", $1, line == 6 ? 30 : 100 }' >records
  $ quietly profkit generate records --program app --to text |
  >   awk '$1 == "4:" { hot = $2 } $1 == "6:" { cold = $2 } END { print 100 * hot / (hot + cold) }' | above 95

An arm without samples gets next to nothing, although the compiler took it for the likely one.

  $ llvm-objdump -dl --disassemble-symbols=work app | awk -F: '
  >   /arms.c:/ { line = $2 + 0 }
  >   /^ +[0-9a-f]+:/ && line != 6 { print "S", $1, 100 }' >records
  $ quietly profkit generate records --program app --to text |
  >   awk '$1 == "4:" { cold = $2 } $1 == "6:" { hot = $2 } END { print 1000 * cold / hot }' | below 1
