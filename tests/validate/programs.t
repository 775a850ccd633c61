Several programs count as one: an executable and its library share a profile, and an inline function.

  $ cat >both.h <<'END'
  > extern volatile int sink;
  > inline __attribute__((always_inline)) int both(int x) {
  >     if (x)
  >         sink = 1;
  >     else
  >         sink += 2;
  >     return sink;
  > }
  > END
  $ printf '#include "both.h"\nvolatile int sink;\nint serve(void) {\n return both(1); }\n' >lib.c
  $ printf '#include "both.h"\nint serve(void);\nint run(void) {\n int x = serve();\n sink = both(0);\n return x; }\nint main(void) { return run(); }\n' >app.c
  $ printf 'int sink;\n\n\nint run(void) {\n\n\n\n return sink; }\nint main(void) { return 0; }\n' >tool.c
  $ build() { clang -O1 "$@" -shared -fPIC lib.c -o lib.so && clang -O1 "$@" app.c ./lib.so -o app &&
  >   clang -O1 "$@" tool.c -o tool; }
  $ build -g -fdebug-info-for-profiling
  $ printf 'serve:60:1\n 1: 30\n 1: both:30\n  2: 30\nrun:40:1\n 1: 10 serve:10\n 2: both:30\n  4: 30\n' >in.txt
  $ match() { profkit validate "$@" --min-match 0 --allow-mismatch --json | jq '.files[].program.match * 100 | round'; }
  $ match in.txt --program app
  70
  $ match in.txt --program lib.so
  60
  $ match in.txt --program app --program lib.so
  100

A remap is suggested only if something does not fit.

  $ advice() { profkit validate in.txt "$@" | sed -n '/may save more/p'; }
  $ advice --program app
    If not all of it fits, 'profkit remap' may save more.
  $ advice --program app --program lib.so

Of two functions with one name, the one that fits counts, in any order.

  $ match in.txt --program tool --program app --program lib.so
  100
  $ match in.txt --program lib.so --program app --program tool
  100

An instrumented program has the records of them all.

  $ build -fprofile-generate
  $ LLVM_PROFILE_FILE=raws/%m.profraw ./app; profkit merge raws -o in.profdata
  $ match in.profdata --program app | grep -cx 100
  0
  [1]
  $ match in.profdata --program tool --program app --program lib.so
  100

One of BOLT's profiles is of one binary, so each is compared with its own.

  $ build
  $ printf 'no_lbr\n1 run 0 5\n' >app.fdata
  $ sed s/run/serve/ app.fdata >lib.fdata
  $ match app.fdata lib.fdata --program app --program lib.so
  100
  100
  $ profkit validate in.txt --program app --program lib.so --debug-file app
  profkit: --debug-file is for one program; for several, use --debug-dir
  [2]
