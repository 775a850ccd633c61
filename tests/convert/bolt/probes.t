From a run that llvm-bolt instrumented to a profile for the compiler.
Needs: BOLT.

  $ . "$SUPPORT/bolt.sh"
  $ probes=(-gline-tables-only -fpseudo-probe-for-profiling)
  $ to_text() { quietly profkit convert --to text "$@"; }

  $ cat >p.c <<END
  > static volatile unsigned sink;
  > static inline void note(unsigned x) { if (x % 10 == 0) sink = x; }
  > __attribute__((noinline)) static void odd(unsigned x) { note(x + 1); }
  > __attribute__((noinline)) void even(unsigned x) { sink += x; }
  > void (*volatile steps[])(unsigned) = {odd, even, even, even};
  > int main(int count, char **words) {
  > #pragma nounroll
  >     for (unsigned i = 0; i < 1000U * count; i++) {
  >         steps[i % 4](i + 1);
  >         if (i > 5000)
  >             odd(sink);
  >     }
  > }
  > END
  $ clang_bolt "${probes[@]}" p.c -o app
  $ instrument_and_run app

Probes get the counts of their blocks, calls their targets, and what never ran a zero.

  $ to_text app.fdata --program app -o text
  $ grep -A1 ^even: text
  even:750:750
   1: 750
  $ grep ' even:' text
   *: 1000 even:750 _ZL3oddj.__uniq.* (glob)
  $ grep -B1 -A1 '^  2: 50$' text
    1: 250
    2: 50
    3: 250
  $ grep -q ': 0$' text

YAML gives the same, and so does merge. The output's name is enough to ask for a sample profile.

  $ profkit convert --to text app.yaml --program app | diff text -
  $ profkit merge app.fdata --program app -o out.txt
  $ diff text out.txt
  $ quietly profkit convert app.fdata --program app --to extbinary -o named
  $ profkit convert app.fdata --program app -o app.afdo
  $ cmp named app.afdo
  $ profkit merge app.fdata -o app.afdo
  profkit: *give the binary with --program* (glob)
  [1]

clang uses the profile.

  $ compile_with() {
  >   clang -O2 "${probes[@]}" -S -emit-llvm p.c -fprofile-sample-use=$1 \
  >     -mllvm -report-profile-staleness 2>&1 | grep -o "^[^ ]* of functions' profile are invalid" &&
  >     grep -oE '"function_entry_count", i64 [27]50|"branch_weights"' p.ll | sort -u
  > }
  $ compile_with named
  (0/3) of functions' profile are invalid
  "branch_weights"
  "function_entry_count", i64 250
  "function_entry_count", i64 750

YAML that lists the probes needs no binary. llvm-bolt may crash or hang once it has written such a
file, so the wait is for the file.

  $ ( timeout -s KILL 60 llvm-bolt app -o /dev/null -data app.fdata -w probes.yaml \
  >     --profile-write-pseudo-probes &
  >   for _ in {1..1200}; do grep -sqx '\.\.\.' probes.yaml && break; sleep 0.05; done
  >   kill -KILL -- -$!; wait ) &>/dev/null
  $ grep -c pseudo_probe_desc probes.yaml
  1
  $ profkit convert --to text probes.yaml --program app | diff text -
  $ quietly profkit convert probes.yaml --to extbinary -o hashed
  $ compile_with hashed
  (0/3) of functions' profile are invalid
  "branch_weights"
  "function_entry_count", i64 250
  "function_entry_count", i64 750
  $ profkit overlap named hashed | grep -o 'sample overlap: 100.000%' | uniq
  sample overlap: 100.000%

Another build gives only names.

  $ mkdir edited
  $ sed 's/sink += x/if (x > sink) sink += x/' p.c >edited/p.c
  $ (cd edited && clang_bolt "${probes[@]}" p.c -o ../new)
  $ profkit convert --to text app.yaml --program new
  profkit: *('even' has a different number of blocks)* (glob)
  [1]
  $ profkit convert --to text app.yaml --program new --allow-loss >out
  profkit: warning: *dropped 1 function* (glob)
  $ grep -c ^even out
  0
  [1]
  $ profkit convert --to text probes.yaml --program new >out
  profkit: warning: *only function names were taken* (glob)
  $ diff <(grep -v ': 0$' text) <(grep -v ': 0$' out)

Samples without branches are spread over the probes.

  $ printf 'no_lbr cycles\n1 even 0 40\n' | to_text - --program app | grep -v ':0$' | grep -o ^even:
  even:

Probes are needed.

  $ echo '1 main 0 1 even 0 0 1' >in
  $ clang_bolt p.c -o plain
  $ clang_bolt -g p.c -o lines
  $ profkit convert --to text in --program plain
  profkit: plain: the binary has no pseudo probes* (glob)
  [1]
  $ profkit convert --to text in --program lines
  profkit: lines: the binary has no pseudo probes* (glob)
  [1]
  $ profkit convert --to text in --program in
  profkit: in: not an ELF file* (glob)
  [1]
  $ profkit convert --to text in
  profkit: *give the binary with --program* (glob)
  [1]

A function that was not instrumented does not seem cold.

  $ cat >p.c <<END
  > volatile int sink;
  > __attribute__((noinline)) void jumps(int x) {
  >     if (x > 9) __asm__ volatile("add %%rbx, %%rax; jmp *%%rax" ::: "rax");
  >     if (x) sink = x;
  > }
  > int main(int count, char **words) { jumps(count); }
  > END
  $ clang_bolt "${probes[@]}" p.c -o app
  $ instrument_and_run app
  $ grep -c ' jumps ' app.fdata
  1
  $ profkit convert --to text app.fdata --program app | grep -o '^[a-z]*:'
  main:

Listed probes get the counts of their blocks.

  $ cat >in <<END
  > header: {profile-version: 1, binary-name: a, profile-flags: [lbr]}
  > functions:
  > - {name: main, fid: 1, hash: 1, exec: 2, nblocks: 3, blocks: [
  >    {bid: 0, insns: 1, exec: 2, succ: [{bid: 1, cnt: 2}], probes: [{}]},
  >    {bid: 1, insns: 1, succ: [{bid: 1, cnt: 7}, {bid: 2, cnt: 2}],
  >     calls: [{off: 0, fid: 2, cnt: 8, pp: 4, ppn: 1}, {off: 0, fid: 9, cnt: 1, pp: 4, ppn: 1}],
  >     probes: [{ids: [1, 2]}, {blk: [2]}]},
  >    {bid: 2, insns: 1, probes: [{blk: [2]}, {call: [6]}]}],
  >    inline_tree: [{}, {g: 1, cs: 3}, {g: 2}]}
  > - {name: f/1, fid: 2, hash: 1, exec: 8, nblocks: 0}
  > pseudo_probe_desc: {gs: [0xDB956436E78DD5FA, 55, 66], gh: [0, 1, 1], hs: [7, 8]}
  > END
  $ profkit convert in --to yaml | grep md5
  flags: [probes, unique-names, md5]
  $ profkit convert --to text in 2>log
  #!profkit version 1
  #!profkit flags probes unique-names md5
  main:33:2
   1: 2
   2: 11
   6: 2
   3: 55:18
    1: 9
    4: 9 f:8
    !CFGChecksum: 8
   !CFGChecksum: 7
  66:9:9
   1: 9
   !CFGChecksum: 8
