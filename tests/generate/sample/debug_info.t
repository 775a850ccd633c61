Debug information means what its compiler meant, unit by unit. tests/matrix asks the compilers
themselves; this states the counts.
Needs: clang 14, g++.

`ran COUNT SYMBOL...` makes records by which each instruction of those symbols ran COUNT times, and
`calls COUNT FROM TO` one by which the symbol FROM called, or jumped to, the symbol TO.

  $ . "$SUPPORT/builds.sh"
  $ code() { llvm-objdump -d --no-show-raw-insn --disassemble-symbols="$1" app | grep -E '^ +[0-9a-f]+:' | tr -d :; }
  $ ran() { for s in "${@:2}"; do code "$s"; done | awk -v n="$1" '{ print "F", $1, $1, n }'; }
  $ calls() { code "$2" | grep -F "<$3>" | awk -v n="$1" '{ print "B", $1, substr($3, 3), n, 0 }'; }
  $ symbol() { llvm-nm -j app | grep -m1 -E "$1"; }
  $ lines() { generate - --update-total-samples "$@" 2>said || cat said; }

Discriminators. The line table is written by hand, so that the same one can be passed off as that of
each compiler. 0x8305 is, to GCC 16, copy 1 of discriminator 5 in a loop vectorised by 3.

  $ cat >marked.c <<'END'
  > void marked(void)
  > {
  > #define AT(line, discriminator) ".loc 1 " #line " 0 discriminator " #discriminator "\nnop\n"
  >     __asm__(AT(11, 1) AT(11, 2) AT(12, 5) AT(12, 0x8305) ".loc 1 13 0");
  >     __builtin_unreachable();
  > }
  > END
  $ echo 'int main(void) { return 0; }' >main.c
  $ gcc -O1 -g -S marked.c
  $ as_made_by() { sed "s/\"GNU C[0-9]* [0-9.]*/\"$1/" marked.s >unit.s && gcc -no-pie unit.s main.c -o app; }
  $ version() { od -An -j4 -w4 -tu4 | sed -n 1p | xargs; }

GCC up to 15 uses them whole.

  $ as_made_by 'GNU C17 14.2.0'
  $ ran 10 marked | lines
  marked:40:1
   10.1: 10
   10.2: 10
   11.5: 10
   11.33541: 10
  $ ran 10 marked | profkit generate - --program app --to gcov 2>/dev/null | version
  2

GCC 16 multiplies by the vector width and adds up the copies. Its profile is gcov version 3.

  $ as_made_by 'GNU GIMPLE 16.1.0'
  $ ran 10 marked | lines | tee marked.txt
  marked:60:1
   10.1: 10
   10.2: 10
   11.5: 40
  $ ran 10 marked | profkit generate - --program app --to gcov 2>/dev/null | version
  3
  $ profkit inspect app -o app.yaml && grep -o -E 'gcc-version.*|at: "[0-9.]*"' app.yaml | xargs
  gcc-version: 16 at: 10.1 at: 10.2 at: 11.5
  $ profkit remap marked.txt --program app.yaml --to gcov | version
  3
  $ profkit merge marked.txt marked.txt --program app --to gcov | version
  3

To LLVM, an odd one has no base, and 2 is 1.

  $ as_made_by 'clang version 22.1.0'
  $ ran 10 marked | lines | grep ' 10[.:]'
   10: 10
   10.1: 10

A unit of GCC's keeps its meaning beside flow-sensitive code from clang.

  $ as_made_by 'GNU C23 16.1.0'
  $ clang_lines -no-pie -mllvm -enable-fs-discriminator main.c unit.s -Wno-unused-command-line-argument -fno-integrated-as -gdwarf-4 -g0 -o app 2>/dev/null || echo failed
  $ ran 10 marked | lines | grep ' 11'
   11.5: 40

GCC's clones are one function: their counts add up, and a call to any of them is a call to it. A jump
to a cold part is none.

  $ cat >clones.c <<'END'
  > volatile int sink;
  > __attribute__((cold, noinline)) void complain(int x) { sink = x; }
  > static __attribute__((noinline)) int hot(int x, int factor)
  > {
  >     if (x == 5000000)
  >         complain(x), complain(sink);
  >     return sink += x / factor;
  > }
  > void work(int n)
  > {
  >     for (int i = 0; i < n; i++) hot(i, 3);
  >     for (int i = 0; i < n; i++) hot(i, 7);
  > }
  > int main(void) {}
  > END
  $ gcc -O3 -g -gdwarf-3 -no-pie --param ipa-cp-eval-threshold=1 clones.c -o app
  $ first=hot.constprop.0.isra.0 second=hot.constprop.1.isra.0
  $ { ran 100 $first; ran 20 $second; ran 1 $first.cold
  >   calls 100 work $first; calls 20 work $second; calls 1 $first $first.cold; } | lines
  hot:481:120
   0: 120
   2: 120
   3: 1
   4: 120
   5: 120
  work:120:0
   2.3: 20 hot:20
   3.3: 100 hot:100

The part that GCC splits off a function, and inlines back, is no recursive call.

  $ cat >part.c <<'END'
  > volatile int sink;
  > void work(int x)
  > {
  >     if (__builtin_expect(x > 1000, 1))
  >         return;
  >     for (int i = 0; i < x; i++) sink = sink * 77 ^ x, sink = sink * 79 | i, sink = sink * 83 & x, sink = sink / x;
  > }
  > void (*volatile pointer)(int) = work;
  > int main(void) {}
  > END
  $ gcc -O2 -g -no-pie part.c -o app
  $ llvm-dwarfdump app | grep -c DW_TAG_inlined_subroutine
  1
  $ ran 10 work | lines
  work:40:1
   1: 10
   2: 10
   4: 10
   5: 10

GCC hoists the load that both arms start with, and leaves it the line of the cold arm. The marker at
which that line's statement begins shows that it never ran.

  $ cat >hoisted.c <<'END'
  > volatile int sink;
  > void work(int x)
  > {
  >     if (x > 1000)
  >         sink = sink * 77 ^ x, sink = 1;
  >     else
  >         sink = sink + 5;
  > }
  > END
  $ gcc -O2 -g -shared -fPIC -fvisibility=hidden hoisted.c -o app
  $ llvm-symbolizer -s -e app $(code work | sed '/\tj/q' | awk '{ print "0x" $1 }') | grep -c ^hoisted.c:5:
  1
  $ code work | sed '/\tj/q' | awk '{ print "F", $1, $1, 100 }' | lines
  work:100:1
   2: 100
   3: 0
   5: 0
   6: 0

GCC gives local C++ functions no linkage names, and lambdas no first lines.

  $ cat >local.cpp <<'END'
  > volatile int sink;
  > static __attribute__((noinline)) void put(int x) { sink = x; }
  > static __attribute__((noinline)) void put(long x) { sink = x + 1; }
  > int main(int argc, char **)
  > {
  >     auto apart = [](int x) __attribute__((noinline)) {
  >         sink = x * 5;
  >     };
  >     auto inlined = [](int x) {
  >         sink = x * 9;
  >     };
  >     put(argc), put(long(argc)), apart(argc), inlined(argc);
  > }
  > END
  $ g++ -O1 -g -no-pie local.cpp -o app
  $ { ran 1 _ZL3puti; ran 2 _ZL3putl; ran 3 $(symbol ^_ZZ4main); ran 4 main; } | lines
  main:16:1
   1: 4
   8: 4
   9: 4
   8: operator():4
    1: 4
  _ZZ4mainENKUliE_clEi:6:1
   1: 3
   2: 3
  _ZL3putl:2:1
   0: 2
  _ZL3puti:1:1
   0: 1
  $ g++ -O1 -g1 -no-pie local.cpp -o app
  $ ran 3 $(symbol ^_ZZ4main) | lines
  _ZZ4mainENKUliE_clEi:6:1
   1: 3
   2: 3

clang 14 lists the cold part of a split function first. The entry is still the function's own symbol,
also where the linker has discarded the local symbols.

  $ cat >split.c <<'END'
  > volatile int sink;
  > __attribute__((noinline)) void never(int x) { sink = x; }
  > static __attribute__((noinline)) int hot(int x)
  > {
  >     if (x == -5)
  >         never(x), never(x + 1), sink = x * 7;
  >     return sink += x;
  > }
  > int main(int argc, char **argv) { return hot(argc) + 1; }
  > END
  $ printf 'hot:1000000:20000\n 2: 20000\n 3: 0\n 4: 20000\nmain:60000:1\n 0: 20000 hot:20000\n' >before.txt
  $ clang-14 -O2 -g -fdebug-info-for-profiling -fprofile-sample-use=before.txt -fsplit-machine-functions -no-pie split.c -o app
  $ symbol cold
  hot.cold
  $ { ran 50 hot; calls 50 main hot; } >records
  $ lines <records | tee expected
  hot:150:50
   1: 50
   2: 50
   3: 0
   3.1: 0
   4: 50
  main:50:0
   0: 50 hot:50
  $ strip --discard-all --keep-section='.debug*' app
  $ lines <records | diff expected -

What LLVM outlines, and the parts of a coroutine, belong to the function that they are from. That is
so by line and by probe, although such code has no descriptor.

  $ cat >outlined.cpp <<'END'
  > #include <coroutine>
  > volatile int sink;
  > [[gnu::cold, gnu::noinline]] void bad(int x) { sink = x; }
  > extern "C" void check(int x)
  > {
  >     if (x == 77)
  >         bad(1), bad(sink), bad(sink * 3), bad(sink + x);
  >     sink = 0;
  > }
  > struct task { std::coroutine_handle<> handle; struct promise_type {
  >     task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
  >     std::suspend_always initial_suspend() { return {}; }
  >     std::suspend_always final_suspend() noexcept { return {}; }
  >     void unhandled_exception() {} void return_void() {} }; };
  > extern "C" task later()
  > {
  >     sink = 5;
  >     co_return;
  > }
  > int main() {}
  > END
  $ for build in clang_lines clang_probes; do
  >   $build -std=c++20 -Wno-return-type-c-linkage -no-pie -mllvm -hot-cold-split outlined.cpp -lstdc++ -o app
  >   { ran 10 check later.resume; ran 3 check.cold.1; calls 3 check check.cold.1; } | lines >out.txt
  >   awk -F: '/^[^ ]/ { name = $1; print name, "head", $3 } /^ [0-9.]*: [1-9]/ && $1 < 999 { print name $0 }' out.txt |
  >     grep -v await | xargs -d'\n'
  >   profkit validate out.txt --program app >verdict 2>&1 || cat verdict
  > done
  check head 0 check 2: 10 check 3: 10 check 3.1: 3 check 3.2: 3 check 3.3: 3 check 4: 10 check 5: 10 later head 0 later 0: 10 later 1: 10 later 2: 10
  later head 0 later 10: 10 later 12: 10 later 13: 10 later 15: 10 later 18: 10 later 29: 10 check head 10 check 1: 10 check 2: 3 check 3: 3 check 4: 3 check 5: 3 check 6: 3 check 7: 20

With line tables only, DWARF has no linkage names. Probes need none, even under ThinLTO's renaming.

  $ cat >library.c <<'END'
  > int sink;
  > static int square(int x) { return x * x; }
  > __attribute__((noinline)) static int work(int x) { return sink += square(x); }
  > int api(int x) { return work(x) + 1; }
  > __attribute__((noinline)) int leaf(int x) { return x + 2; }
  > END
  $ echo 'int api(int), leaf(int); int main(int n, char **v) { return api(n) + leaf(n); }' >user.c
  $ clang_probes -gline-tables-only -flto=thin -no-pie user.c library.c -o app
  $ ran 10 $(symbol 'work.*llvm') | lines | sed 's/uniq.[0-9]*/uniq/' | grep -v CFG
  _ZL4worki.__uniq:20:10
   1: 10
   2: _ZL6squarei.__uniq:10
    1: 10
  $ profkit inspect app | grep -o 'name: .*square[a-z]*' | sort | uniq -c | xargs
  2 name: _ZL6squarei

Lines do need first lines. The lack is one unit's, and only matters if that unit ran, whether or not
DWARF has an entry for the function.

  $ clang -O2 -gline-tables-only -c library.c
  $ clang_lines -no-pie user.c library.o -o app
  $ ran 10 main | lines
  main:20:0
   0: 10
   0.1: 10
  $ for function in work leaf; do { ran 10 main $function; } | lines; done
  profkit: 25% of what ran is in functions whose debug information does not say where they begin, such as 'work'; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc); pass --allow-loss to accept that loss
  profkit: 12% of what ran is in functions whose debug information does not say where they begin, such as 'leaf'; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc); pass --allow-loss to accept that loss
  $ { ran 10000 main; ran 40 leaf; } | generate - 2>&1 >/dev/null | grep warning
  profkit: warning: left out the 0.06% of what ran that is in functions whose debug information does not say where they begin, such as 'leaf'; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc)
  $ ran 10 main leaf | generate - --allow-loss 2>&1 | grep -v '^ ' | grep -v 'samples read'
  profkit: warning: left out the 12.50% of what ran that is in functions whose debug information does not say where they begin, such as 'leaf'; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc)
  main:320:0

No profile by line can be fitted to that code either, nor to its description.

  $ printf 'leaf:50:5\n 0: 50\nmain:10:1\n 0: 10\n' >good.txt
  $ profkit inspect app -o app.yaml
  profkit: warning: app: 4 functions, such as 'work', got no locations, since the debug information does not say where they begin; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc)
  $ profkit remap good.txt --program app.yaml -o out.txt
  profkit: 83% of the samples are in functions whose debug information does not say where they begin; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc); pass --allow-mismatch to go on anyway
  [1]
  $ profkit merge good.txt good.txt --program app.yaml -o out.txt
  profkit: good.txt: 83% of the samples are in functions whose debug information does not say where they begin; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc); pass --allow-mismatch to go on anyway
  [1]
  $ profkit validate good.txt --program app.yaml | grep wrong-program
  good.txt: error: 83% of the samples are in functions whose debug information does not say where they begin; rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc) [wrong-program]
  [1]

The probes of two static functions with one symbol cannot be placed.

  $ echo 'static __attribute__((noinline)) int twin(int x) { return x * 3; } int api(int x) { return twin(x) + 1; }' >one.c
  $ echo 'static __attribute__((noinline)) int twin(int x) { return x * 5; } int leaf(int x) { return twin(x) + 1; }' >two.c
  $ clang_probes -fno-unique-internal-linkage-names -no-pie user.c one.c two.c -o app
  $ ran 10 main twin | lines
  profkit: 32% of what ran is in functions whose probes cannot be told from those of another function with the same name, such as 'twin'; rebuild with -funique-internal-linkage-names; pass --allow-loss to accept that loss

A global function is not confused with a static one in code without probes.

  $ echo '__attribute__((noinline)) int twin(int x) { return x * 5; } int leaf(int x) { return twin(x) + 1; }' >two.c
  $ gcc -O2 -c one.c
  $ clang_probes -no-pie user.c one.o two.c -o app
  $ ran 10 twin | lines | grep -v CFG
  twin:10:10
   1: 10
