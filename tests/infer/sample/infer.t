Inference on sample profiles. `infer` also checks that a second run has nothing left to change.

  $ program() {
  >   { printf 'format: profkit-program\nformat-version: 1\nfunctions:\n' && cat; } >program.yaml
  > }
  $ infer() {
  >   profkit infer in.txt --program program.yaml --to text "$@" >once && cat once &&
  >     profkit infer once --program program.yaml --to text 2>/dev/null | diff once -
  > }

f is a diamond with a call in one arm, and g has two blocks.

  $ program <<END
  > - name: f
  >   checksum: 7
  >   probes:
  >   - {at: 1, next: [2, 3]}
  >   - {at: 2, next: [5]}
  >   - {at: 3, next: [4]}
  >   - {at: 4}
  >   - {at: 5, next: [4], calls: [g]}
  > - name: g
  >   checksum: 8
  >   probes: [{at: 1, next: [2]}, {at: 2}]
  > END

Missing counts are filled in and wrong ones changed.

  $ cat >in.txt <<END
  > f:360:120
  >  1: 120
  >  3: 140
  >  4: 100
  >  !CFGChecksum: 7
  > END
  $ infer
  profkit: inferred 1 instance: filled in 2 counts and changed 2 (samples: +20, -20)
  f:360:120
   1: 120
   2: 0
   3: 120
   4: 120
   5: 0
   !CFGChecksum: 7
  $ profkit infer in.txt --program program.yaml -o once --report - 2>/dev/null | jq -c '.instances.inferred, .counts, .samples'
  1
  {"filled":2,"changed":2}
  {"added":20,"removed":20,"stray":0,"dropped":0}

A consistent profile is unchanged and nothing is said.

  $ cat >in.txt <<END
  > g:999:3
  >  1: 10
  >  2: 10
  >  !CFGChecksum: 8
  > END
  $ infer
  g:999:3
   1: 10
   2: 10
   !CFGChecksum: 8

A block weighs as much as its largest probe.

  $ cat >in.txt <<END
  > f:240:0
  >  1: 100
  >  2: 0
  >  4: 100
  >  5: 40 g:40
  >  !CFGChecksum: 7
  > END
  $ infer 2>/dev/null
  f:340:0
   1: 100
   2: 40
   3: 60
   4: 100
   5: 40 g:40
   !CFGChecksum: 7

An inlinee is inferred and speaks for its call.

  $ cat >in.txt <<END
  > f:130:0
  >  1: 100
  >  5: g:30
  >   2: 30
  >   !CFGChecksum: 8
  >  !CFGChecksum: 7
  > END
  $ infer 2>/dev/null
  f:360:0
   1: 100
   2: 30
   3: 70
   4: 100
   5: g:60
    1: 30
    2: 30
    !CFGChecksum: 8
   !CFGChecksum: 7

Calls that were not inlined keep their own count.

  $ cat >in.txt <<END
  > f:310:0
  >  1: 100
  >  2: 40
  >  3: 60
  >  4: 100
  >  5: 10 h:10
  >  5: g:60
  >   1: 30
  >   2: 30
  >   !CFGChecksum: 8
  >  !CFGChecksum: 7
  > END
  $ infer
  f:310:0
   1: 100
   2: 40
   3: 60
   4: 100
   5: 10 h:10
   5: g:60
    1: 30
    2: 30
    !CFGChecksum: 8
   !CFGChecksum: 7

Each context is inferred by itself.

  $ cat >in.txt <<END
  > [f:5 @ g]:9:0
  >  1: 9
  >  !CFGChecksum: 8
  >  !Attributes: 1
  > [g]:4:0
  >  2: 4
  >  !CFGChecksum: 8
  > END
  $ infer 2>/dev/null
  [f:5 @ g]:18:0
   1: 9
   2: 9
   !CFGChecksum: 8
   !Attributes: 1
  [g]:8:0
   1: 4
   2: 4
   !CFGChecksum: 8

What does not fit is left alone and counted.

  $ cat >in.txt <<END
  > f:50:0
  >  1: 30
  >  5: g:20
  >   1: 9
  >   6: 11
  >   !CFGChecksum: 8
  >  !CFGChecksum: 6
  > h:5:0
  >  1: 5
  >  !CFGChecksum: 1
  > g:1:0
  >  1: 0
  >  !CFGChecksum: 8
  > END
  $ infer
  profkit: inferred 1 instance: filled in 1 count and changed 0 (samples: +9, -0)
  profkit: left alone 1 instance whose checksum is not the program's* (glob)
  profkit: left alone 1 instance for which the program has no control-flow graph
  profkit: left alone 11 samples on no path from an entry to an exit
  f:59:0
   1: 30
   5: g:29
    1: 9
    2: 9
    6: 11
    !CFGChecksum: 8
   !CFGChecksum: 6
  h:5:0
   1: 5
   !CFGChecksum: 1
  g:1:0
   1: 0
   !CFGChecksum: 8

The copies of a probe add up and keep their shares.

  $ cat >in.txt <<END
  > f:300:90
  >  1.256: 90
  >  2: 30
  >  2.512: 60
  >  3: 0
  >  4: 90
  >  5.256: 10 g:10
  >  5.512: 20
  >  !CFGChecksum: 7
  > END
  $ infer
  profkit: inferred 1 instance* (glob)
  f:360:90
   1.256: 90
   2: 30
   2.512: 60
   3: 0
   4: 90
   5.256: 30 g:30
   5.512: 60
   !CFGChecksum: 7

MD5 names are found.

  $ cat >in.txt <<END
  > g:9:0
  >  1: 9
  >  !CFGChecksum: 8
  > END
  $ profkit infer in.txt --program program.yaml --to text -o named 2>/dev/null
  $ llvm-profdata merge --sample named --use-md5 -o md5
  $ llvm-profdata merge --sample --text md5 >expected
  $ llvm-profdata merge --sample in.txt --use-md5 -o md5
  $ profkit infer md5 --program program.yaml -o out 2>/dev/null
  $ llvm-profdata merge --sample --text out | diff expected -
  $ cat named
  g:18:0
   1: 9
   2: 9
   !CFGChecksum: 8

A total saturates with a warning.

  $ cat >in.txt <<END
  > g:18446744073709551615:0
  >  1: 18446744073709551615
  >  !CFGChecksum: 8
  > END
  $ infer
  profkit: warning: *2^64* (glob)
  profkit: inferred 1 instance: filled in 1 count and changed 0 (samples: +18446744073709551615, -0)
  g:18446744073709551615:0
   1: 18446744073709551615
   2: 18446744073709551615
   !CFGChecksum: 8

Without a graph the error says what to pass.

  $ cat >in.txt <<END
  > g:9:0
  >  1: 9
  > END
  $ rm out
  $ profkit infer in.txt -o out
  profkit: *pass --program with the ELF file* (glob)
  [2]
  $ profkit infer in.txt --program in.txt -o out
  profkit: the program is a profile, which has no control-flow graph* (glob)
  [1]
  $ profkit infer in.txt --program program.yaml --to text -o out
  profkit: *no control-flow graph of source lines; pass the ELF file* (glob)
  [1]
  $ test -e out
  [1]

Heads and call targets follow their counts.

  $ program <<END
  > - {name: f, lines: [{at: 1, next: [2]}, {at: 2, next: [3]},
  >     {at: 3, next: [4], kind: indirect-call}, {at: 4, next: [5]},
  >     {at: 5, next: [6], calls: [a, b]}, {at: 6}]}
  > END
  $ cat >in.txt <<END
  > f:1000:80
  >  1: 80
  >  2: 40
  >  3: 20 a:15 b:5
  >  3: vtables V:9
  >  4: 40
  >  5: 20 a:20 b:10
  >  6: 40
  > END
  $ infer 2>/dev/null
  f:1000:40
   1: 40
   2: 40
   3: 40 a:30 b:10
   3: vtables V:9 
   4: 40
   5: 40 a:40 b:20
   6: 40

An endless loop keeps its samples.

  $ program <<END
  > - {name: f, lines: [{at: 1, next: [2, 3]}, {at: 2, next: [2]}, {at: 3}]}
  > END
  $ cat >in.txt <<END
  > f:1010:0
  >  1: 100
  >  2: 900
  >  3: 10
  > END
  $ infer 2>/dev/null
  f:1010:0
   1: 100
   2: 900
   3: 10

A block that aborts is cold unless it has samples.

  $ program <<END
  > - {name: f, lines: [{at: 1, next: [2, 3], entry: true}, {at: 2},
  >     {at: 3, exit: true}]}
  > END
  $ cat >in.txt <<END
  > f:100:0
  >  1: 100
  > END
  $ infer 2>/dev/null
  f:200:0
   1: 100
   2: 0
   3: 100
  $ cat >in.txt <<END
  > f:140:0
  >  1: 100
  >  2: 40
  > END
  $ infer 2>/dev/null
  f:200:0
   1: 100
   2: 40
   3: 60

Flow-sensitive discriminators must be on both sides.

  $ program <<END
  > - {name: f, lines: [{at: 1, next: [2]}, {at: 2}]}
  > END
  $ cat >in.txt <<END
  > f:9:0
  >  1: 9
  > END
  $ infer --profile-isfs
  profkit: the profile has flow-sensitive discriminators* (glob)
  [1]

A binary gives the graph, and clang takes the result.

  $ cat >main.c <<END
  > volatile int sink;
  > __attribute__((noinline)) void odd(void) { sink++; }
  > int main(int argc, char **argv) {
  >     if (argc & 1) odd(); else sink = 5;
  >     return sink;
  > }
  > END
  $ clang -O1 -g -fpseudo-probe-for-profiling main.c -o main
  $ sum=$(profkit inspect main | grep -A 1 'name: main$' | sed -n 's/ *checksum: //p')
  $ printf 'main:130:1\n 1: 100\n 2: 30\n !CFGChecksum: %s\n' "$sum" >in.txt
  $ profkit infer in.txt --program main -o out.txt 2>/dev/null
  $ grep -v CFG out.txt
  main:*:1 (glob)
   1: 100
   2: 30
   3: 30
   4: 70
   5: 100
  $ clang -O1 -g -fpseudo-probe-for-profiling -S -emit-llvm main.c -fprofile-sample-use=out.txt -o - |
  >   grep -o '!"branch_weights", i32 70, i32 30}'
  !"branch_weights", i32 70, i32 30}
