clang is the judge of the rules that say what it does.
Needs: LLVM 22.

  $ . "$SUPPORT/faulty.sh"
  $ . "$SUPPORT/findings.sh"

A file passes exactly if clang loads it.

  $ printf 'int f(void) {\n return 1; }\n' >f.c
  $ after() {
  >   extbinary "$f$g" && eval "$1" || return
  >   ir=$(clang -O1 -g -fno-crash-diagnostics -fprofile-sample-use=in -S -emit-llvm f.c -o - 2>&1)
  >   grep -q '"function_entry_count", i64 [29]' <<<"$ir" && echo loaded || echo not loaded
  >   profkit validate in >/dev/null
  > }
  $ after true
  loaded
  $ after 'swap 0 1'
  loaded
  $ after 'swap 3 4'
  not loaded
  [1]
  $ after 'swap 1 5'
  not loaded
  [1]
  $ after 'poke $(entry 3 0) c'
  not loaded
  [1]
  $ after 'poke "$(start 3) + 1" "\1"'
  not loaded
  [1]
  $ after 'poke $(entry 0 0) c'
  not loaded
  [1]

The build stops exactly when clang says so: with 40 stale functions of 50, but not with 39.

  $ for i in {1..50}; do echo "int f$i(void) { return $i; }"; done >f.c
  $ clang -O1 -g -fpseudo-probe-for-profiling -shared -fPIC f.c -o f.so
  $ real=$(profkit inspect f.so | sed -n 's/^  checksum: //p' | sort -u)
  $ compile() { clang -O1 -fpseudo-probe-for-profiling -fprofile-sample-use=in -c f.c; }
  $ fifty 39 | sed "s/sum: 1/sum: $real/" >in
  $ compile
  $ findings in --program f.so
  low-match
  $ fifty 40 | sed "s/sum: 1/sum: $real/" >in
  $ compile 2>&1 | grep -o 'significantly mismatches'
  significantly mismatches
  [1]
  $ findings in --program f.so
  build-stops
  low-match

What LLVM writes has no finding about the file.

  $ check() {
  >   random-profile --seed $1 --functions 300 $2 >text &&
  >     llvm-profdata merge --sample text -o in "${@:3}" &&
  >     profkit validate text in --disable total-below-parts
  > }
  $ check 0 --contexts
  $ check 1 --contexts --compress-all-sections --use-md5
  $ check 2 --contexts --profile-summary-contextless=false
  $ check 3 --contexts --convert-sample-profile-layout=nest
  $ check 4 --probes
  $ check 5 --probes --compress-all-sections --use-md5
  $ check 6 --probes --split-layout
  $ check 7 --probes --convert-sample-profile-layout=nest
