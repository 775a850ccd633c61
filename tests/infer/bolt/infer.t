Inference on machine code whose offsets are known.

  $ . "$SUPPORT/bolt.sh"
  $ cat >start.s <<'END'
  > .macro function name; .type \name, @function; .globl \name; \name:
  > .endm
  > .macro done name; .size \name, . - \name
  > .endm
  > function _start; call f; ret; done _start
  > END
  $ link() { cat start.s - >app.s && clang_bolt -nostdlib app.s -o app; }
  $ infer() { quietly profkit infer - --program app | sort; }

The branches of f are at 0, 2, 8 and a. Its cold part comes back to a.

  $ link <<END
  > function f
  > 1: jz 3f; jc f.cold; jo 3f
  > 2: jnz 1b
  > 3: ret
  > done f
  > .section .text.unlikely, "ax"
  > function f.cold; jmp 2b; done f.cold
  > END

A gap is not closed by way of the cold part.

  $ infer <<END
  > 1 _start 0 1 f 0 0 1
  > 1 f 0 1 f 2 0 100
  > 1 f a 1 f 0 0 99
  > 1 f a 1 f c 0 1
  > END
  0 [unknown] 0 1 _start 0 0 1
  1 _start 0 1 f 0 0 1
  1 f 0 1 f 2 0 100
  1 f 2 1 f 8 0 100
  1 f 8 1 f a 0 100
  1 f a 1 f 0 0 99
  1 f a 1 f c 0 1

The way back from the cold part is no entry.

  $ cat >instrumented <<END
  > 0 [unknown] 0 1 _start 0 0 1
  > 1 _start 0 1 f 0 0 1
  > 1 f 0 1 f 2 0 100
  > 1 f 2 1 f.cold 0 0 100
  > 1 f a 1 f 0 0 99
  > 1 f a 1 f c 0 1
  > 1 f.cold 0 1 f 0 0 100
  > END
  $ infer <instrumented | diff instrumented -

Missing entries do not feed on recursion.

  $ link <<END
  > function f
  >    jz 1f; call f; ret
  > 1: jc 2f; jo 2f; cld
  > 2: ret
  > done f
  > END
  $ infer <<END
  > 1 _start 0 1 f 0 0 50
  > 1 f 0 1 f 2 0 5
  > 1 f 2 1 f 0 0 5
  > 1 f 0 1 f 8 0 5
  > 1 f 8 1 f d 0 5
  > END
  0 [unknown] 0 1 _start 0 0 50
  1 _start 0 1 f 0 0 50
  1 f 0 1 f 2 0 5
  1 f 0 1 f 8 0 50
  1 f 2 1 f 0 0 5
  1 f 8 1 f d 0 50
