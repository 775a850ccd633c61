The stacks of timer samples give the targets of indirect calls, and each caller's share of a function.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"
  $ cat >targets.c <<'END'
  > #define OUT_OF_LINE __attribute__((noinline))
  > #define BUSY __asm__ volatile(".rept 12\nxor %%ecx, %%edx\n.endr" ::: "rdx")
  > typedef unsigned function(unsigned);
  > OUT_OF_LINE unsigned often(unsigned x) { BUSY; return x + 1; }
  > OUT_OF_LINE unsigned seldom(unsigned x) { BUSY; return x + 2; }
  > OUT_OF_LINE unsigned inner(unsigned x) { BUSY; return x + 3; }
  > OUT_OF_LINE unsigned tail(unsigned x) { BUSY; return x + 4; }
  > OUT_OF_LINE unsigned behind(unsigned x) { BUSY; return x + 5; }
  > OUT_OF_LINE unsigned last(unsigned x) { BUSY; return x + 6; }
  > function *volatile to_inner = inner, *volatile to_behind = behind, *volatile to_last = last;
  > OUT_OF_LINE unsigned outer(unsigned x) { BUSY; return 3 * to_inner(x); }
  > OUT_OF_LINE unsigned jumps(unsigned x) { BUSY; return tail(x); }
  > OUT_OF_LINE unsigned forwards(unsigned x) { BUSY; return to_behind(x); }
  > OUT_OF_LINE unsigned hands_on(unsigned x) { BUSY; return to_last(x); }
  > function *volatile table[] = {often, often, often, seldom, outer, jumps, forwards};
  > unsigned work(unsigned rounds)
  > {
  >     unsigned sum = 0;
  >     for (unsigned i = 0; i < rounds; i++) {
  >         sum += table[i % 4](i);
  >         sum += table[4](i);
  >         sum += table[5](i);
  >         sum += table[6](i);
  >         sum += hands_on(i);
  >     }
  >     return sum;
  > }
  > END
  $ sample() {
  >   "$@" targets.c -x c "$TESTDIR/../recorder.c.in" -o app && ./app 120 7 stacked-steps >timer
  > }
  $ calls() {
  >   quietly generate "$@" | awk '/^[a-z]/ { split($0, name, ":") }
  >     /^ [0-9]/ && name[1] != "main" { for (i = 3; i <= NF; i++) { split($i, to, ":"); print name[1], int($1), to[1] } }' | sort
  > }

In its prologue and epilogue, the stack of `inner` skips `outer` and names `work`. The stacks of `tail`,
`behind` and `last` name `work` throughout, because tail calls led to them. None of these is taken for a
target in `work`. The tail call of `hands_on` is its only way to `last`, so that gets its target. The stacks
of `behind` do not say whether `forwards` ran first, so it is left out.

  $ sample clang_lines
  $ calls timer | tee with-frames
  hands_on 0 last
  jumps 0 tail
  outer 0 inner
  work 4 often
  work 4 seldom
  work 5 outer
  work 6 jumps
  work 7 forwards
  work 8 hands_on

One target is called three times as often as the other.

  $ ratio() { quietly generate timer | sed -n 's/.* often:\([0-9]*\) seldom:\([0-9]*\)/\1 \2/p' | awk '{ print $1 / $2 }'; }
  $ ratio | above 2.4
  $ ratio | below 3.75

The profile has no contexts, and without the stacks it has only the direct calls.

  $ quietly generate timer | sed -n '/^\[/p'
  $ awk '/^\t/ && ++depth > 1 { next } /^$/ { depth = 0 } { print }' timer | calls -
  jumps 0 tail
  work 8 hands_on

With probes it is the same.

  $ sample clang_probes
  $ diff <(calls timer | cut -d' ' -f1,3 | sort) <(cut -d' ' -f1,3 with-frames | sort)

Functions without frames give no targets rather than wrong ones, whether the leaves lack them or all do.

  $ sample clang_lines -momit-leaf-frame-pointer
  $ calls timer | comm -23 - with-frames
  $ calls timer | grep outer
  work 5 outer
  $ sample clang_lines -fomit-frame-pointer
  $ calls timer
  jumps 0 tail
  work 8 hands_on

Stacks from unwind tables are right without frames too, which the direct calls in them prove. These are
made up: each instruction of a callee is sampled under the call that leads to it.

  $ cat >unwound.c <<'END'
  > #define BUSY __asm__ volatile(".rept 12\nxor %%ecx, %%edx\n.endr" ::: "rdx")
  > __attribute__((noinline)) void direct(void) { BUSY; }
  > void indirect(void) { BUSY; }
  > void (*volatile pointer)(void) = indirect;
  > void both(void)
  > {
  >     direct();
  >     pointer();
  >     BUSY;
  > }
  > int main(void) {}
  > END
  $ clang -O2 -g -no-pie unwound.c -o app
  $ addresses() { llvm-objdump -d --disassemble-symbols="$1" app | awk -F'[ :]+' "/^ +[0-9a-f]+:/ { $2 }"; }
  $ returns=($(addresses both 'if (called) print $2; called = /call/'))
  $ under() { for ip in $(addresses "$1" 'print $2'); do printf '\t%s\n\t%s\n\n' "$ip" "$2"; done; }
  $ { under both 0; under indirect "${returns[1]}"; } >unproven
  $ { cat unproven; under direct "${returns[0]}"; } >proven
  $ many() { for _ in {1..100}; do cat "$1"; done | calls -; }
  $ many unproven
  both 2 direct
  $ many proven
  both 2 direct
  both 3 indirect

An address inside the call, as pprof has them, does as well as the return address.

  $ { under both 0; under direct "${returns[0]}"; under indirect "$(printf %x $((16#${returns[1]} - 1)))"; } >inside
  $ many inside
  both 2 direct
  both 3 indirect
