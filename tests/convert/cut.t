Profiles of each family can be cut down to their hottest functions, or to those of one binary.

  $ printf '%s\n' a:60:1 ' 1: 40 b:30 c:5' ' 2: b:20' '  1: 20 d:3' b:30:30 ' 1: 30' c:5:5 ' 1: 5' d:5:3 ' 1: 5' >lines.txt
  $ printf '%s\n' '[a]:10:1' ' 1: 10' '[a:1 @ b]:6:1' ' 1: 6' '[c:1 @ b]:6:1' ' 1: 6' >contexts.txt
  $ printf '%s\n' '1 a 1 1 a 4 0 60' '1 b 1 1 c 0 0 30' '1 d 1 1 d 4 0 10' >edges.fdata
  $ printf '%s\n' :ir a 1 1 60 1 0 1 2 b:30 c:5 '' b 1 1 30 '' d 1 1 10 >counters.proftext
  $ kept() { profkit convert "$@" --to json -o - | jq -r '[.functions[].name] | sort | join(" ")'; }

The share that is said to be dropped is the one that the cut goes by, whatever the totals say.

  $ kept <(printf '%s\n' a:90:1 ' 1: 90' b:900:1 ' 1: 10') --keep-share 90
  profkit: warning: keeping the hottest dropped 1 of 2 functions, with 10% of the samples
  a

Ties go by name. A function's contexts count together, and stay together.

  $ kept lines.txt --keep-hottest 3
  profkit: warning: keeping the hottest dropped 1 of 4 functions, with 5% of the samples
  a b c
  $ kept contexts.txt --keep-hottest 1
  profkit: warning: keeping the hottest dropped 1 of 3 contexts, with 45.5% of the samples
  b b
  $ kept edges.fdata --keep-hottest 2
  profkit: warning: keeping the hottest dropped 1 of 3 functions, with 10% of the samples
  a b
  $ kept counters.proftext --keep-hottest 9
  a b d

A share keeps the fewest functions that reach it. Of two limits, the lower holds.

  $ for share in 60 60.01 90% 100; do kept lines.txt --keep-share $share 2>/dev/null; done
  a
  a b
  a b
  a b c d
  $ kept counters.proftext --keep-share 99 --keep-hottest 1
  profkit: warning: keeping the hottest dropped 2 of 3 functions, with 40% of the samples
  a
  $ profkit merge lines.txt lines.txt --keep-share 50 --to text -o - 2>/dev/null | grep -v '^ '
  a:120:2
  $ for share in 0 101 1e1 half; do kept lines.txt --keep-share $share; done 2>&1 | uniq
  profkit: --keep-share takes a percentage above 0 and up to 100, such as 99.5
  [2]
  $ kept lines.txt --keep-hottest 0
  profkit: --keep-hottest has to keep at least 1 function
  [2]

Dropping call targets leaves every other count, and an instrumented function's sites.

  $ profkit convert lines.txt --drop-call-targets --keep-hottest 1 --to text -o -
  profkit: warning: keeping the hottest dropped 3 of 4 functions, with 40% of the samples
  profkit: warning: dropped 3 call targets
  a:60:1
   1: 40
   2: b:20
    1: 20
  $ profkit convert counters.proftext --drop-call-targets --to json -o - | jq -c '.functions[0]'
  profkit: warning: dropped 2 call targets
  {"name":"a","hash":"1","total":60,"counters":[60],"calls":[[]]}
  $ kept edges.fdata --drop-call-targets
  profkit: the calls of a BOLT profile cannot be dropped, since they are its entry counts
  [1]

A binary defines what it has only inlined too, unless the profile counts its machine code.

  $ cat >app.c <<'END'
  > volatile int sink;
  > inline void b(void) { sink = 1; }
  > __attribute__((noinline)) void a(void) { b(); }
  > int main(void) { a(); }
  > END
  $ clang -O2 -g app.c -o app && clang -O2 -fprofile-generate app.c -o instrumented
  $ kept lines.txt --defined-in app
  profkit: warning: keeping what the program defines dropped 2 of 4 functions, with 10% of the samples
  a b
  $ kept edges.fdata --defined-in app
  profkit: warning: keeping what the program defines dropped 2 of 3 functions, with 40% of the samples
  a
  $ kept counters.proftext --defined-in instrumented
  profkit: warning: keeping what the program defines dropped 2 of 3 functions, with 40% of the samples
  a
  $ printf 'other:1:1\n 1: 1\n' | kept - --defined-in app
  profkit: the program defines none of this sample profile's functions
  [1]
