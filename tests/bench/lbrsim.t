lbrsim, on which the accuracy benchmark rests, counts exactly. Each round of this loop has seven
instructions, of which the call, the return, the indirect jump and the loop's branch are taken.

  $ [ "$(uname -m)" = x86_64 ] || exit 80
  $ gcc -D_GNU_SOURCE -O2 -shared -fPIC -fvisibility=hidden -mgeneral-regs-only -fno-builtin \
  >   "$SOURCE_DIR"/bench/accuracy/lbrsim/*.c -o lbrsim.so
  $ cat >loop.c <<'END'
  > #include <stdlib.h>
  > void spin(long rounds);
  > __asm__(".text; .type spin,@function\n"
  >         "spin: call leaf; lea 1f(%rip),%rax; jmp *%rax\n"
  >         "1: dec %rdi; js spin; jnz spin; ret; .size spin,.-spin\n"
  >         ".type leaf,@function; leaf: ret; .size leaf,.-leaf");
  > int main(int argc, char **argv) { spin(atol(argv[1])); }
  > END
  $ gcc -O2 loop.c -o loop
  $ simulate() { env -i LBRSIM="$1 1 0 script" LD_PRELOAD=./lbrsim.so ./loop $2 2>&1; }
  $ { simulate 0 100000; simulate 0 300000; } | awk '{ print $2 - n, $4 - t; n = $2; t = $4 }' | tail -1
  1400000 800000

A sample every 320 taken branches, with 32 records, sees a tenth of 300,000 calls.

  $ simulate 320 300000 >/dev/null
  $ profkit generate script --program loop -o loop.fdata 2>/dev/null
  $ awk '$5 == "leaf/1" { print int($8 / 1000 + 0.5) }' loop.fdata
  30
