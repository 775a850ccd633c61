The compiler is the only reader of the offset table, and says nothing if that is wrong.
Needs: LLVM 22.

  $ cat >p.c <<END
  > void hot(int); void cold(int);
  > int pick(int x) {
  >     if (x & 1)
  >         cold(x);
  >     else
  >         hot(x);
  >     return x / 3;
  > }
  > int scan(int n) {
  >     int sum = 0;
  >     for (int i = 0; i < n; i++)
  >         sum += pick(i);
  >     return sum;
  > }
  > END
  $ compile() { clang -O2 -gline-tables-only $build -S p.c -o - "$@"; }

clang compiles the same code and IR from profkit's file as from LLVM's, and finds both functions.

  $ same_code() {
  >   llvm-profdata merge --sample in "$@" -o theirs && profkit convert in "$@" -o ours || return
  >   for form in '' -emit-llvm; do
  >     compile $form -fprofile-sample-use=theirs >expected &&
  >       compile $form -fprofile-sample-use=ours | diff expected - || return
  >   done
  >   grep -q '"function_entry_count", i64 1[78]' expected &&
  >     grep -q '"branch_weights", i32 900' expected
  > }
  $ build=-fdebug-info-for-profiling
  $ cat >in <<END
  > scan:90000:17
  >  1: 17
  >  2: 9000
  >  2.2: 9000
  >  2.4: 9000
  >  3: 9000 pick:9000
  >  4: 17
  > pick:50000:9013
  >  1: 9013
  >  2: 13
  >  4: 9000
  >  5: 9013
  > END
  $ same_code
  $ same_code --use-md5
  $ same_code --compress-all-sections
  $ same_code --split-layout

So it does with probes.

  $ build=-fpseudo-probe-for-profiling
  $ compile -emit-llvm >plain.ll
  $ checksum() { sed -n 's/.*i64 \([0-9]*\), !"'$1'"}/\1/p' plain.ll; }
  $ cat >in <<END
  > scan:90000:17
  >  1: 17
  >  2: 9017
  >  3: 17
  >  4: 9000
  >  5: 9000 pick:9000
  >  !CFGChecksum: $(checksum scan)
  > pick:50000:9013
  >  1: 9013
  >  2: 13
  >  3: 13
  >  4: 9000
  >  5: 9000
  >  6: 9013
  >  !CFGChecksum: $(checksum pick)
  > END
  $ same_code
  $ same_code --use-md5 --compress-all-sections

And so it does with contexts.

  $ sed -i 's/^scan/[scan]/; s/^pick/[scan:5 @ pick]/' in
  $ same_code --use-md5
  $ echo ' !Attributes: 2' >>in
  $ same_code

clang finds a static function in an MD5 profile.

  $ cat >p.c <<END
  > __attribute__((noinline)) static int f(int x) { return x * x; }
  > int g(int x) { return f(x); }
  > END
  $ build='-fdebug-info-for-profiling -funique-internal-linkage-names -emit-llvm'
  $ name=$(compile | grep -om1 '_ZL1fi.__uniq.[0-9]*')
  $ printf '%s:700:700\n 0: 700\n' $name | profkit convert - --use-md5 | profkit convert - -o md5
  $ compile -fprofile-sample-use=md5 | grep -o '"function_entry_count", i64 70'
  "function_entry_count", i64 70
