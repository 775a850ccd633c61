BOLT's profiles from pre-aggregated records and from samples.
Needs: perf, BOLT.

  $ . "$SUPPORT/common.sh"
  $ fdata() { profkit generate --program app --to fdata "$@"; }
  $ impute=--impute-trace-fall-through

The blocks of f start at 0, 4, 9, d, f, 13 and 19. It calls g at 4, which returns from 400209.

  $ cat >app.s <<'END'
  > .macro function name, at; .org \at, 0xcc; .globl \name; .type \name, @function; \name:
  > .endm
  > function _start, 0; call f; hlt; .size _start, . - _start
  > function f, 0x100; test %edi, %edi; je 1f; call g
  > 1: test %eax, %eax; je 2f; inc %eax
  > 2: test %esi, %esi; je 3f; call f; push %rax
  > 3: ret; .size f, . - f
  > function g, 0x200; .fill 9, 1, 0x90; ret; .size g, . - g
  > END
  $ gcc -nostdlib -static app.s \
  >   -Wl,-Ttext-segment=0x3ff000,-Ttext=0x400000,--build-id=0xabcdef12,--emit-relocs -o app

Records of every kind give what perf2bolt gives. `both` reads records, and prints their profile if
the two agree.

  $ both() {
  >   cat >records && quietly fdata records "$@" >ours &&
  >     quietly perf2bolt app --pa -p records -o theirs "$@" >/dev/null &&
  >     { grep no_lbr theirs; grep -v no_lbr theirs | sort; } | diff - ours && cat ours
  > }
  $ both <<<'T 400000 400100 400104 5'
  1 _start 0 1 f 0 0 5
  1 f 2 1 f 4 0 5
  $ both <<<$'B 400113 400100 4 0\nF 40010d 400100 1\nF 400100 400200 1'
  1 f 13 1 f 0 0 4
  $ both --ba <<<$'E cycles\nS 400102 2\nS 400102 3\nS 12 1'
  no_lbr cycles
  1 f 2 5

BOLT 23 may end a trace with its mispredictions.

  $ fdata - <<<'T 400000 400100 400104 5 2'
  1 _start 0 1 f 0 2 5
  1 f 2 1 f 4 0 5

A return counts as the edge from its call to the next block.

  $ both <<<'T 400209 400109 40010b 5'
  1 f 4 1 f 9 0 5
  $ both <<<'R X:0 400109 40010b 5'
  1 f 4 1 f 9 0 5
  $ both <<<$'f 400109 40010b 2\nr 400109 40010b 3'
  1 f 4 1 f 9 0 5
  $ both <<<'T X:0 400109 40010b 5'
  0 [unknown] 0 1 f 9 0 5
  1 f 4 1 f 9 0 5
  $ both <<<$'R 400200 400109 40010b 2\nT 400200 400109 40010b 3'
  1 f 4 1 f 9 0 5
  $ both <<<$'F 400109 40010b 5\nB 400209 400109 5 1\nB 400104 X:7f00 5 1'
  1 f 4 0 [unknown] 0 1 5

A branch without a fall-through can be given one.

  $ both $impute <<<$'T 400000 400100 400102 1\nT 400000 400100 400111 3\nB 400000 400100 100 0'
  1 _start 0 1 f 0 0 104
  1 f 2 1 f 4 0 103
  1 f 4 1 f 9 0 103
  1 f b 1 f d 0 103
  1 f d 1 f f 0 3
  $ both $impute <<<'B 400209 400109 5 0'
  1 f 4 1 f 9 0 5

Imputing has none of the faults of perf2bolt.

  $ cat >records <<END
  > T 400000 400100 400104 1
  > T 400000 400100 400000 9
  > B 400000 400100 5 0
  > END
  $ quietly fdata records $impute
  1 _start 0 1 f 0 0 15
  1 f 2 1 f 4 0 6
  $ cat >records <<END
  > T 400000 400100 400104 1
  > T 400000 400100 X:0 9
  > B 400000 400100 5 0
  > END
  $ quietly fdata records $impute
  1 _start 0 1 f 0 0 15
  1 f 2 1 f 4 0 6
  $ cat >records <<END
  > T 400000 400100 400104 1
  > T 400000 400100 400209 9
  > B 400000 400100 5 0
  > END
  $ quietly fdata records $impute
  1 _start 0 1 f 0 0 15
  1 f 2 1 f 4 0 6
  $ cat >records <<END
  > B X:0 400109 5 0
  > f 400109 40010b 5
  > END
  $ quietly fdata records $impute
  0 [unknown] 0 1 f 9 0 5
  1 f 4 1 f 9 0 5
  $ cat >records <<END
  > B 400209 400109 5 0
  > F 400109 40010b 5
  > END
  $ quietly fdata records $impute
  1 f 4 1 f 9 0 5

A prefix says whose address it is.

  $ cat >records <<END
  > B X:400000 ABCDEF12:400100 1 0
  > B 400104 abcdef13:400200 2 0
  > T -1 400109 40010d 4
  > T 400102 0x400109 -1 8
  > END
  $ quietly fdata records
  0 [unknown] 0 1 f 0 0 1
  1 f 2 1 f 9 0 8
  1 f 4 0 [unknown] 0 0 2
  1 f b 1 f d 0 4

Records are recognised however they are kept.

  $ printf ' \n  T 400209 400109 40010b 5\n' >records
  $ quietly fdata records
  1 f 4 1 f 9 0 5
  $ cat >records <<END
  > E 4k_alias
  > T 400209 400109 40010b 5
  > END
  $ quietly fdata records --strict=0 -v=1
  1 f 4 1 f 9 0 5
  $ { echo '# host'; cat records; } | fdata -
  profkit: *:1: expected a pre-aggregated record* (glob)
  [1]
  $ mkdir -p hosts/b
  $ echo 'r 400109 40010b 2' >hosts/a
  $ echo junk >hosts/.hidden
  $ echo 'r 400109 40010b 3' | gzip >hosts/b/c
  $ fdata hosts
  profkit: warning: left out 1 hidden file or directory
  1 f 4 1 f 9 0 5

Samples keep their event, and interrupts are left out.

  $ echo 'app 7 1.5: 1 cycles:u:           400102 f+0x2 (app)' | quietly fdata - --no-infer
  no_lbr cycles:u:
  1 f 2 1
  $ echo ' 400109' 0x400102/0x400109/M/-/-/0 0xffffffff81000010/0x400102/P/-/-/0 \
  >   0x400100/0xffffffff81000000/P/-/-/0 0x400000/0x400100/P/-/-/0 >sample
  $ quietly fdata sample
  1 _start 0 1 f 0 0 1
  1 f 2 1 f 9 1 1
  $ quietly fdata sample -nl
  no_lbr
  1 f 9 1

Bad input, and options that cannot be followed, are explained.

  $ printf '\xef\xbb\xbf\r\nT  400209\t400109 40010b 5 \r\n\r\n' >records
  $ quietly fdata records
  1 f 4 1 f 9 0 5
  $ echo 'B notahex 200 1 0' | fdata -
  profkit: *:1: expected B BRANCH FROM COUNT [MISPREDICTIONS]* (glob)
  [1]
  $ { yes 'F 400100 400104 1' | head -n 50000 || true; echo 'F 1 2'; echo Z; } >long
  $ fdata long
  profkit: long:50001: expected F FROM TO COUNT* (glob)
  [1]
  $ printf 'S 400100 1\rS 400100 1\r' | fdata -
  profkit: *a stray carriage return* (glob)
  [1]
  $ echo Z 1 | fdata --pa -
  profkit: *:1: expected a pre-aggregated record* (glob)
  [1]
  $ printf 'F 400100 400104 1' | fdata - >/dev/null
  profkit: warning: *may be cut short (glob)
  $ echo 'F 100 104 1' | fdata -
  profkit: *the records are of another binary* (glob)
  [1]
  $ echo 'F 400109 40010b 5' | fdata -
  profkit: *give no count for any* (glob)
  [1]
  $ profkit generate --program app records -o out $impute
  profkit: *pass --to fdata* (glob)
  [2]
  $ profkit generate app --pa -p records -o out
  $ cat out
  1 f 4 1 f 9 0 5
  $ profkit generate --program app records -o out.afdo -w yaml
  profkit: -w is for BOLT; pass --to fdata
  [2]
  $ profkit generate --program app records -o out.yaml 2>&1 | grep 'pass --to fdata'
  profkit: *pass --to fdata* (glob)
  [1]
  $ profkit generate app -p records -o ./app
  profkit: *would replace* (glob)
  [2]
  $ profkit generate app -p records -o records
  profkit: *would replace* (glob)
  [2]
  $ cp app debug
  $ profkit generate app -p records --debug-file debug -o debug
  profkit: *would replace* (glob)
  [2]
  $ strip app
  $ fdata records
  profkit: *stripped* (glob)
  [1]

Aliases and preludes are seen as BOLT sees them. The prelude never runs. The stubs of `f` and
`alias` both take the first name of their code.

  $ cat >app.s <<'END'
  > .macro function name; .globl \name; .type \name, @function; \name:
  > .endm
  > function prelude; inc %edi; jmp 1f; .size prelude, . - prelude
  > function f; .type local, @function; local:; function alias
  > dec %edi; 1: call f@PLT; call alias@PLT; ret; .size f, . - f
  > END
  $ gcc -nostdlib -shared app.s -o app -Wl,-Ttext=0x2000,--section-start=.plt=0x1000,--emit-relocs
  $ cat >records <<END
  > T X:0 2004 2006 5
  > B 2006 1010 5 0
  > B 200b 1020 5 0
  > END
  $ quietly perf2bolt app --pa -p records -o theirs >/dev/null
  $ grep -x '1 local/1 0 1 local/1 2 0 5' theirs
  1 local/1 0 1 local/1 2 0 5
  $ quietly fdata records | sort | diff <(sort theirs) -

Real timer samples give what perf2bolt gives, and keep their event through a pipe too.

  $ gcc -O2 "$SOURCE_DIR/examples/machine/machine.c" -o app
  $ perf_record() { quietly perf record -q -N -e cpu-clock:u -F 5000 "$@"; }
  $ perf_record -o data ./app 5000 >/dev/null
  $ quietly perf2bolt app --ba -p data -o theirs >/dev/null
  $ quietly fdata data --ba | tee samples | sort | diff <(sort theirs) -
  $ perf_record -o - sh -c './app 5000 >/dev/null' | quietly fdata - --no-infer | sed -n 1p
  no_lbr cpu-clock:u:

By default they become edge counts, the same that `infer` makes of them.

  $ quietly fdata data >edges && quietly profkit infer samples --program app | cmp edges -
  $ grep -c '^1 main [0-9a-f]* 1 main ' edges | above 0

A stray sample inside an instruction does not cost its function the others. Samples of misses stay as
they are.

  $ llvm-objdump -d --disassemble-symbols=main app | tr -d : >listing
  $ awk '/\t/ && !/file format/ { print "S", $1, 50 }' listing >records && fdata records >expected
  $ call=$(awk '/\tcall/ && !seen++ { print $1 }' listing)
  $ printf 'S %x 1\n' $((0x$call + 1)) | quietly fdata records - | cmp expected -
  $ main=$(nm app | awk '$3 == "main" { print $1 }')
  $ printf 'E cache-misses\nS %s 5000\n' $main | fdata - --perf-event cache-misses
  no_lbr cache-misses
  1 main 0 5000
