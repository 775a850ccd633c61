A BOLT profile is used only with a binary that it can be of.
Needs: BOLT.

  $ . "$SUPPORT/bolt.sh"
  $ cat >a.c <<END
  > volatile int s;
  > __attribute__((noinline)) void work(int n) { for (int i = 0; i < 99 * n; i++) s = s OP i; }
  > int main(int n, char **v) { work(n); }
  > END
  $ clang_bolt -Os -DOP=^ a.c -o v1 && instrument_and_run v1

v2 differs in one instruction of the same size, so only the build ID in the YAML tells.

  $ clang_bolt -Os -DOP=+ a.c -o v2
  $ profkit convert v1.yaml --program v2 -o out.fdata
  profkit: the program is not the build that was profiled: its build ID is *--allow-mismatch* (glob)
  [1]
  $ profkit remap v1.yaml --old-program v2 --program v1 -o out.fdata
  profkit: the old program is not the build that was profiled: its build ID is * (glob)
  [1]
  $ profkit convert v1.yaml --program v2 -o out.fdata --allow-mismatch
  $ profkit convert v1.yaml --program v1 --to fdata | cmp - out.fdata

BOLT's output has the build ID of its input but for the last bit, and so has a profile taken from it.

  $ quietly llvm-bolt v1 -data v1.fdata --enable-bat -o v1.bolt >/dev/null
  $ build_id() { llvm-readelf -n $1 | awk '/Build ID/ { print $3 }'; }
  $ sed "s/$(build_id v1)/$(build_id v1.bolt)/" v1.yaml >bolted.yaml
  $ cmp -s v1.yaml bolted.yaml
  [1]
  $ profkit convert bolted.yaml --program v1 --to fdata | cmp - out.fdata

Neither that output nor the instrumented binary stands in for the original.

  $ profkit remap v1.fdata --old-program v1.inst --program v2 -o out.fdata
  profkit: v1.inst: this binary is BOLT's output, but BOLT's profiles describe its input; give the binary from before BOLT
  [1]
  $ for command in remap infer merge; do profkit $command v1.fdata --program v1.bolt -o out.fdata; done 2>&1 | uniq -c
        3 profkit: v1.bolt: this binary is BOLT's output, * (glob)
  [1]

Loss may be allowed for another build, but not for another program.

  $ echo 'int puts(char *); int greet(void) { return puts("hi"); } int main(void) {}' >b.c
  $ clang_bolt -w b.c -o other
  $ profkit convert v1.yaml --program other -o out.fdata --allow-loss
  profkit: v1.yaml: the profile seems to be of another program: * (glob)
  [1]

A build in which all but main was renamed is the same program, as the old binary shows.

  $ clang_bolt -Os -DOP=^ -Dwork=compute a.c -o renamed
  $ profkit remap v1.fdata --old-program v1 --program renamed --to fdata 2>/dev/null | sort >out.fdata
  $ profkit convert v1.fdata --to fdata | sed 's/work/compute/g' | sort | diff - out.fdata
  $ profkit remap v1.fdata --old-program v1 --program other -o out.fdata
  profkit: the profile seems to be of another program: * (glob)
  [1]

BOLT takes timer samples for any code. Those that lie inside instructions are of another build.

  $ assemble() {
  >   printf '.globl _start\n.type _start,@function\n_start: %s\n ret\n.size _start,.-_start\n' "$2" |
  >     clang -x assembler - -nostdlib -static -fuse-ld=lld -Wl,--emit-relocs -o $1
  > }
  $ assemble short '1: decl %eax; decl %ebx; jnz 1b'
  $ assemble long 'movl $1000, %ebx; 1: decl %eax; decl %ebx; jnz 1b'
  $ printf 'no_lbr cycles\n1 _start 2 900\n1 _start 4 600\n' >samples.fdata
  $ profkit validate samples.fdata --program long | grep ^samples
  samples.fdata: error: 0.00% of the samples fit the program, below 50.00% [low-match]
  samples.fdata: note: 0.00% of the samples fit the program; llvm-bolt would call 0 of 1 * (glob)
  samples.fdata:2: note: _start: the sample * lies inside an instruction, * (glob)
  [1]
  $ profkit infer samples.fdata --program long
  profkit: 1500 of the samples are of another build's code, * (glob)
  [1]
  $ profkit remap samples.fdata --program long
  profkit: 1500 of the profile's counts no longer fit the program, * (glob)
  [1]
  $ profkit remap samples.fdata --old-program long --program long
  profkit: the old program is not the build that was profiled: * (glob)
  [1]
  $ profkit remap samples.fdata --old-program short --program long 2>/dev/null
  no_lbr cycles
  1 _start 7 900
  1 _start 9 600
