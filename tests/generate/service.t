A service as it is shipped: an executable and two libraries, with ThinLTO and split DWARF, stripped,
and with debug files by build ID. One command gives the profiles that one for each binary gives.

Needs: perf.

  $ mkdir build service
  $ for name in parse store serve; do cat >$name.c <<END
  > static volatile unsigned sink;
  > static unsigned step_$name(unsigned x) { return x % 7 ? x * 3 + 1 : x / 7 + sink; }
  > void $name(void) {
  >     for (unsigned i = 0; i < 100000; i++)
  >         sink = step_$name(sink + i);
  > }
  > END
  > done

It runs for a fixed CPU time, however busy the machine is.

  $ cat >main.c <<'END'
  > #include <time.h>
  > void parse(void), store(void), serve(void);
  > int main(void) {
  >     while (clock() < CLOCKS_PER_SEC / 3)
  >         parse(), store(), serve();
  > }
  > END
  $ build() {
  >   clang -O2 -g -fdebug-info-for-profiling -gsplit-dwarf -flto=thin -fuse-ld=lld -Wl,--build-id "$@"
  > }
  $ for name in parse store; do build -fPIC -shared $name.c -o build/lib$name.so; done
  $ build main.c serve.c -Lbuild -lparse -lstore -Wl,-rpath,'$ORIGIN' -o build/server
  $ find build -name '*.dwo' | sed 's,/[^/]*$,,' | sort -u | wc -l
  3
  $ for name in server libparse.so libstore.so; do
  >   id=$(readelf -n build/$name | sed -n 's/.*Build ID: //p')
  >   mkdir -p debug/.build-id/${id:0:2}
  >   objcopy --only-keep-debug build/$name debug/.build-id/${id:0:2}/${id:2}.debug
  >   strip build/$name -o service/$name
  > done
  $ perf record -q -N -g -e cpu-clock:u -o perf.data service/server
  $ profkit generate perf.data | awk '/service/ && length($3) >= 16 { sub(/.*\//, ""); print }' | sort
  libparse.so
  libstore.so
  server

  $ generate() { profkit generate --debug-dir debug "$@" 2>log || cat log; }
  $ generate perf.data --program service -o together
  $ for name in server libparse.so libstore.so; do
  >   generate perf.data --program service/$name -o alone.afdo
  >   cmp alone.afdo together/$name.afdo
  >   profkit convert alone.afdo --text | grep -o 'step_[a-z]*' | sort -u
  > done
  step_serve
  step_parse
  step_store

The recording is read once, so it can be a pipe.

  $ perf script -i perf.data --show-mmap-events -G -F pid,ip >script
  $ cat script | generate - --program service -o piped
  $ for name in server libparse.so libstore.so; do
  >   generate script --program service/$name -o alone.afdo
  >   cmp alone.afdo piped/$name.afdo
  > done

The directory of `perf record --threads` is one recording, compressed or not, and has the samples
that perf itself finds in it.

  $ for compress in '' -z; do
  >   rm -rf hosts && mkdir hosts
  >   perf record -q -N --threads $compress -e cpu-clock:u -o hosts/threads service/server
  >   perf script -i hosts/threads --show-mmap-events -F pid,ip,event >script
  >   generate script --program service -o expected
  >   generate hosts --program service -o got --report report.json
  >   diff -r expected got && jq -r '.inputs[].path' report.json
  > done
  hosts/threads/data
  hosts/threads/data
  $ profkit generate - <hosts/threads/data
  profkit: <stdin>: perf record --threads put its samples in other files; pass the directory
  [1]
  $ echo cut >>hosts/threads/data.0
  $ profkit generate hosts
  profkit: hosts/threads/data.0: offset *: the data ends within a record, or before its stated size* (glob)
  [1]
  $ rm hosts/threads/data.*
  $ profkit generate hosts
  profkit: hosts/threads/data.0: *No such file* (glob)
  [1]
