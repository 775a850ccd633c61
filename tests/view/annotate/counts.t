annotate gives each line of a program the number of times that it ran. In 1000 rounds, turn() calls
often() 750 times and seldom() 250 times through a pointer. note() is inlined twice, so it runs 2000
times, and calls seldom() 200 times.

Needs: BOLT.

  $ [ "$(uname -m)" = x86_64 ] || exit 80
  $ . "$SUPPORT/builds.sh"; . "$SUPPORT/bolt.sh"
  $ cp "$TESTDIR/counts.c.in" counts.c

`table` prints the counts of the lines that matter, and their calls.

  $ table() {
  >   jq -r '[.functions[] | select(.file // "" | endswith("counts.c")) | .lines[]
  >           | select(.line | IN(6, 11, 18, 19, 25, 27, 28, 35))] | sort_by(.line)[]
  >     | "\(.line): \(.count // "none")" + ([.calls[]? | " \(.demangled // .name | sub("[(].*"; "")) \(.count)"] | join(""))'
  > }

Instrumentation, with the IR, gives every block and call exactly.

  $ clang -O2 -g -fprofile-generate counts.c -o ir -mllvm -print-after=pgo-instr-gen,ctx-instr-gen 2>ir.ll
  $ LLVM_PROFILE_FILE=ir.profraw ./ir
  $ profkit annotate ir.profraw --program ir.ll --json | table | tee truth
  6: 750
  11: 450
  18: 2000
  19: 200 seldom 200
  25: 1000 often 750 seldom 250
  27: 0
  28: 1000 note 1000
  35: 1000 turn 1000
  $ profkit annotate ir.profraw --program ir.ll --top 3 | sed "s,$PWD/,,"
  note: 1200 counts, 35.27%, at counts.c:16
    Count  Line
             16  static inline void note(int i)
             17  {
     2000    18      if (i % 10 == 0)
      200    19          seldom(i);
                           -> seldom 200
     2000    20      sink = 1;
  
  turn: 1000 counts, 29.39%, at counts.c:23
    Count  Line
     1000    23  __attribute__((noinline)) void turn(int i)
             24  {
     1000    25      handlers[i % 4 == 0](i);
                       -> often 750
                       -> seldom 250
     1000    26      if (i < 0)
        0    27          often(0);
     1000    28      note(i);
                       -> note 1000 (inlined)
     1000    29  }
  
  often: 750 counts, 22.05%, at counts.c:4
    Count  Line
      750     4  __attribute__((noinline)) void often(int i)
              5  {
      750     6      sink = i;
      750     7  }

A coverage mapping has the lines, and no calls. It agrees with llvm-cov on every line.

  $ clang -O2 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc counts.c -o covered
  $ LLVM_PROFILE_FILE=covered.profraw ./covered && profkit merge covered.profraw -o covered.profdata
  $ profkit annotate covered.profdata --program covered --json >covered.json
  $ table <covered.json | diff - <(cut -d' ' -f1,2 truth)
  $ jq -r '[.functions[].lines[] | select(.count)] | sort_by(.line)[] | "DA:\(.line),\(.count)"' covered.json |
  >   diff - <(llvm-cov export --format lcov covered --instr-profile covered.profdata | grep ^DA)

Debug information gives lines only to the blocks that increment a counter. Optimised loops do
not, so these counts are marked as lower bounds.

  $ clang -O0 -g -fprofile-instr-generate counts.c -o plain && LLVM_PROFILE_FILE=plain.profraw ./plain
  $ profkit annotate plain.profraw --program plain --json | table | paste -sd' '
  6: 750 11: 450 18: 2000 19: 200 25: 1000 27: 0 28: none 35: 1000
  $ profkit annotate ir.profraw --program ir --json | tee ir.json | table | paste -sd' '
  6: 750 11: 450 18: none 19: 100 25: 1000 27: 0 28: none 35: none
  $ jq .lower_bounds ir.json covered.json
  true
  false
  $ llvm-objcopy --strip-debug ir && profkit annotate ir.profraw --program ir
  profkit: the program does not say which lines its counters count; give the instrumented binary, built with -fcoverage-mapping or -g, or its IR with -g
  [1]

The recorder samples branch records. `check` scales the counts so that line 35 has 1000, and prints
the lines that have other callees than they should, or a count that is off by more than a tenth.

  $ recorded() {
  >   "$@" -DRECORDED counts.c -x c "$SOURCE_DIR/tests/generate/recorder.c.in" -o app &&
  >     ./app 1000 1 stacks >stacks && grep -v -e $'^\t' -e '^$' stacks >branches
  > }
  $ check() {
  >   profkit annotate "$@" --json | table >sampled
  >   paste truth sampled | awk -F'\t' -v scale="$(awk '$1 == "35:" { print $2 / 1000 }' sampled)" '{
  >     n = split($1, true, " "); wrong = n != split($2, got, " ")
  >     for (i = 1; i <= n; i++) wrong += i % 2 ? true[i] != got[i] : (got[i] / scale - true[i]) ^ 2 > (true[i] / 10) ^ 2
  >     if (wrong) print }'
  > }
  $ recorded clang_lines && quietly generate branches -o lines.txt
  $ check lines.txt --program app
  $ profkit inspect app -o app.yaml && check lines.txt --program app.yaml

The same holds for probes: with contexts, nested with or without merged bases, with hashed names, and
with the IR as the program.

  $ recorded clang_probes && quietly generate branches -o probes.txt && quietly generate stacks -o contexts.txt
  $ check probes.txt --program app
  $ check contexts.txt --program app
  $ quietly profkit convert contexts.txt --layout nest -o nested.txt && check nested.txt --program app
  $ quietly profkit convert contexts.txt --layout nest --merged-bases -o bases.txt && check bases.txt --program app
  $ profkit convert probes.txt --use-md5 -o hashed.afdo && check hashed.afdo --program app
  $ clang -O2 -g -fpseudo-probe-for-profiling -S -emit-llvm counts.c -o probes.ll
  $ check probes.txt --program probes.ll

BOLT's instrumentation is exact, in both of its formats.

  $ clang_bolt -g counts.c -o bolt && instrument_and_run bolt
  $ profkit annotate bolt.fdata --program bolt --json | table | diff truth -
  $ profkit annotate bolt.yaml --program bolt --json | table | diff truth -

Without branch records, the samples at a line's addresses add up.

  $ printf '%s\n' no_lbr '1 seldom 0 5' '1 seldom 2 7' >samples.fdata
  $ profkit annotate samples.fdata --program bolt | sed "s,$PWD/,,"
  seldom: 12 samples, 100.00%, at counts.c:9
    Count  Line
              9  __attribute__((noinline)) void seldom(int i)
             10  {
       12    11      sink = -i;
             12  }
