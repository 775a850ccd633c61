LLVM IR text as a program: a file, the log of a build, or a directory.
Needs: LLVM 22.

  $ echo 'int g(int); static int f(int x) { return x > 3 ? g(x) : 0; } int (*p)(int) = f;' >a.c
  $ echo 'void h(); int k() { try { h(); } catch (int) { return 1; } return 0; }' >b.cpp
  $ dump='-O2 -fprofile-generate -c -mllvm -print-after=ctx-instr-gen'
  $ clang $dump a.c 2>a.ll; clang $dump b.cpp 2>b.ll
  $ profkit inspect a.ll | sed -E 's/, (hash|parts|code): 0x[0-9a-f]+//g'
  format: profkit-program
  format-version: 1
  has-end: true
  functions: []
  instrumentation:
    flags: [ir]
    records:
    - name: "a.c;f"
      hash: 0xae15a44542b0f02
      counters: 2
      blocks:
      - {does: [{kind: branch}], next: [2, 1], counter: 0}
      - {does: [{call: g}, {kind: jump}], next: [2], counter: 1}
      - {does: [{kind: return}]}
  end: true
  $ profkit inspect b.ll | grep -c 'kind: invoke'
  1

All of these give one result, whatever the order, the noise between modules or the line ends.

  $ cat a.ll b.ll | profkit inspect - >both.yaml; grep name: both.yaml
    - name: _Z1kv
    - name: "a.c;f"
  $ { echo '[1/2] Building'; cat b.ll; echo 'a.c:1:1: warning: odd'; cat a.ll a.ll; } | sed 's/$/\r/' >log
  $ clang $dump -mllvm -ir-dump-directory=tree/ir a.c b.cpp; cp a.o tree
  $ mkdir packed named; gzip <a.ll >packed/a.ll.gz; zstd -q <b.ll >packed/b.ll.zst
  $ cp a.ll named/a.dump; cp b.ll named/b.dump
  $ for ir in log tree packed named both.yaml; do profkit inspect $ir | cmp - both.yaml; done

A damaged dump is refused.

  $ sed '/^}/,$d' a.ll | profkit inspect -
  profkit: <stdin>:14: this function has no end; the file may be cut short
  [1]
  $ sed '/^ *br i1/r b.ll' a.ll >mixed.ll; profkit inspect mixed.ll
  profkit: mixed.ll:20: expected a label after the terminator; if compilers wrote to this file at the same time, give each its own with -mllvm -ir-dump-directory=DIR
  [1]
  $ sed 's/i32 2, i32 1)/i32 2, i32 2)/' a.ll | profkit inspect -
  profkit: <stdin>:14: cannot use the counters of this function: a counter is out of range
  [1]
  $ sed 's/counter: 1/counter: 7/' both.yaml | profkit inspect -
  profkit: <stdin>:8: the record of '_Z1kv': a counter is out of range
  [1]
  $ clang $dump -mllvm -pgo-instrument-entry b.cpp 2>&1 | cat a.ll - | profkit inspect -
  profkit: <stdin>: the modules were not all instrumented with the same options; dump the IR of one clean build into an empty directory
  [1]
