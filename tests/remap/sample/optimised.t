Builds of one source differ in the lines, calls and probes that the optimiser leaves. That is no
edit, so a profile of any of them is remapped onto any other without a change.

  $ . "$SUPPORT/common.sh"
  $ clang -O1 -c -x c "$TESTDIR/tracer.c.in" -o tracer.o
  $ cp "$TESTDIR/old.c.in" a.c
  $ build_and_profile() {
  >   clang -g "${@:2}" -fno-pic -no-pie -fuse-ld=lld a.c tracer.o -o $1 && ./$1 >trace &&
  >     quietly llvm-profgen --binary $1 --unsymbolized-profile trace --use-offset=0 \
  >       --format=text -o raw.txt && profkit convert raw.txt -o $1.txt --text
  > }
  $ check_all_pairs() {
  >   build_and_profile plain -O2 $1 &&
  >     build_and_profile small -Os $1 &&
  >     build_and_profile release -O3 $1 -flto=thin -fprofile-sample-use=plain.txt || return
  >   for old in plain small release; do
  >     for new in plain small release; do
  >       profkit remap $old.txt --old-program $old --program $new --to text | cmp - $old.txt
  >       profkit remap $old.txt --program $new --to text | cmp - $old.txt
  >     done
  >   done
  > }
  $ check_all_pairs -fdebug-info-for-profiling
  $ check_all_pairs -fpseudo-probe-for-profiling

At -O2 these two calls become one, which has line 0. Both stay where they are.

  $ cat >a.c <<END
  > int sink;
  > __attribute__((noinline)) int get(int x) { return sink += x; }
  > __attribute__((noinline)) int run(int op, int x) {
  >   if (op) {
  >     sink = 1;
  >     x = get(x * 3);
  >   } else {
  >     sink = 2;
  >     x = get(x / 7);
  >   }
  >   return x + 1;
  > }
  > int main(int argc, char **argv) { return run(argc, argc); }
  > END
  $ for level in 0 2; do clang -O$level -g -fdebug-info-for-profiling a.c -o O$level; done
  $ printf 'run:5000:1000\n 1: 1000\n 2: 990\n 5: 10\n 6: 10 get:10\n 8: 1000\n 3: get:990\n  0: 990\n' >in.txt
  $ profkit remap in.txt --old-program O0 --program O2 --to text | cmp - in.txt
  $ profkit remap in.txt --program O2 --to text | cmp - in.txt

Both builds may have merged a call, under different discriminators. That its callee's code is found
at another place is no sign of an edit.

  $ cat >a.c <<END
  > int sink;
  > #define LEAF(name, n) __attribute__((noinline)) int name(int x) { return sink += x * n; }
  > LEAF(first, 3) LEAF(second, 5) LEAF(third, 7) LEAF(fourth, 11)
  > __attribute__((noinline)) int get(int x) {
  >   x = first(x);
  >   x = second(x);
  >   x = third(x);
  >   return fourth(x) + 1;
  > }
  > __attribute__((noinline)) int run(int op, int x) {
  >   if (op) {
  >     sink = 1;
  >     x = get(second(first(x * 3)));
  >   } else {
  >     sink = 2;
  >     x = get(second(first(x / 7)));
  >   }
  >   return x + 1;
  > }
  > int main(int argc, char **argv) { return run(argc, argc); }
  > END
  $ clang -O2 -g -fdebug-info-for-profiling a.c -o O2
  $ cat >in.txt <<END
  > run:100:10
  >  1: 10
  >  2: 10
  >  5: 10
  >  8: 10
  >  65526: 10 first:10 second:10
  >  65526.1: get:40
  >   1: 10 first:10
  >   2: 10 second:10
  >   3: 10 third:10
  >   4: 10 fourth:10
  > END
  $ profkit remap in.txt --program O2 --to text | cmp - in.txt
