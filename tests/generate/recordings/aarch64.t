The whole way on AArch64: a program is cross-compiled and traced under qemu, the trace is turned into
what each of Arm's recorders gives, and clang and BOLT use the profiles.
Needs: qemu-user, BOLT, LLVM 22.

  $ . "$SUPPORT/common.sh"
  $ cp "$TESTDIR/../calls.c.in" calls.c
  $ echo 'void qsort(void *, long, long, int (*)(const void *, const void *));' >stdlib.h
  $ cat >start.c <<'END'
  > unsigned work(unsigned rounds);
  > void qsort(char *items, long count, long size, int (*compare)(const void *, const void *))
  > {
  >     for (long i = 1; i < count; i++)
  >         compare(items, items + i * size);
  > }
  > void _start(void)
  > {
  >     work(60);
  >     __asm__ volatile("mov x0, 0; mov x8, 93; svc 0");
  > }
  > END
  $ arm_clang() { clang --target=aarch64-linux-gnu -O2 -g -I. -mno-outline-atomics "$@"; }
  $ trace() {
  >   arm_clang "$@" -nostdlib -static -fuse-ld=lld -Wl,--build-id,--emit-relocs calls.c start.c -o app &&
  >     llvm-objdump -d app >listing &&
  >     QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 qemu-aarch64 -d exec,nochain -D trace ./app
  > }
  $ recorded() { python3 "$TESTDIR/arm_recorder.py" $1 listing "${@:2}" <trace; }
  $ generate() { quietly profkit generate --program app --format=text "$@"; }

With branch records, the profile is llvm-profgen's, by probe and by line.

  $ for flag in -fpseudo-probe-for-profiling -fdebug-info-for-profiling; do
  >   trace $flag && recorded brbe >brbe &&
  >     quietly llvm-profgen --binary=app --perfscript=brbe --format=text --output=theirs &&
  >     generate brbe | diff theirs - && grep -c '^work:' theirs
  > done
  1
  1

simpleperf's counts are exact. first_hop runs once a round, and the indirect call has three targets.

  $ read -r offset address < <(llvm-readelf -lW app | awk '/LOAD.*R E/ { print $2, $3 }')
  $ recorded simpleperf $(printf %x $((address - offset))) >inject
  $ generate inject -o exact
  $ grep -o '^first_hop:.*:60$' exact | wc -l
  1
  $ grep -o 'even:20 leaf:20 odd:20' exact
  even:20 leaf:20 odd:20

Older versions count from the first segment, which with lld gives other numbers.

  $ first=$(llvm-readelf -lW app | awk '/LOAD/ && !seen++ { print $3 }')
  $ recorded simpleperf $first >old && ! cmp -s inject old && generate old | diff exact -

If every branch is sampled by itself, as SPE does, the counts are the same. That also holds with only
the taken branches. The ends of the trace, in _start, are left out of the comparison.

  $ but_start() { awk '/^[^ ]/ { wanted = !/^_start:/ } wanted' "$@"; }
  $ for kind in spe spe-taken; do recorded $kind | generate - | but_start | diff <(but_start exact) -; done

One branch in eleven, or timer samples, still come close.

  $ overlap() { generate - | awk -f "$SUPPORT/line-overlap.awk" - exact; }
  $ recorded spe | awk 'NR % 11 == 0' | overlap | above 80
  $ recorded timer | overlap | above 70

clang takes the profile, and promotes the indirect call.

  $ arm_clang -fdebug-info-for-profiling -fprofile-sample-use=exact -S -emit-llvm calls.c -o - >optimised.ll
  $ grep -o branch_weights optimised.ll | sort -u
  branch_weights
  $ grep -c 'icmp eq ptr .*@\(leaf\|even\|odd\)' optimised.ll | above 0

BOLT finds nothing stale, and every recording gives it the same edges in a function's loop.

  $ for kind in spe spe-taken timer; do recorded $kind >$kind; done
  $ for recording in inject brbe spe spe-taken timer; do
  >   quietly profkit generate $recording --program app -o app.fdata &&
  >     llvm-bolt app -data app.fdata -o app.bolt -reorder-blocks=ext-tsp --stale-threshold=0 >log 2>&1 &&
  >     qemu-aarch64 ./app.bolt || cat log
  > done
  $ edges() { quietly profkit generate - --program app --to fdata | grep '^1 work .* 1 work '; }
  $ edges <inject >expected
  $ for kind in spe spe-taken; do edges <$kind | diff expected -; done
