A server has copied its code to anonymous memory, as those do that want huge pages. perf attaches
afterwards, and so never sees the file's mapping whole.

Needs: perf.

  $ cat >server.c <<'END'
  > #define _GNU_SOURCE
  > #include <stdio.h>
  > #include <string.h>
  > #include <sys/mman.h>
  > #include <time.h>
  > #include <unistd.h>
  > extern char _init[], etext[];
  > volatile unsigned sink;
  > __attribute__((aligned(8192), noinline)) void serve(void) {
  >     for (int i = 0; i < 1000000; i++)
  >         sink = sink * 3 + 1;
  > }
  > __attribute__((aligned(8192))) int main(int count, char **arguments) {
  >     size_t start = (strchr(arguments[1], '<') ? (size_t)_init : (size_t)serve) & -4096ul;
  >     size_t end = strchr(arguments[1], '>') ? (size_t)etext + 4095 : (size_t)serve + 4096;
  >     size_t size = (end & -4096ul) - start;
  >     void *copy = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  >     memcpy(copy, (void *)start, size);
  >     mprotect(copy, size, PROT_READ | PROT_EXEC);
  >     mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)start);
  >     fclose(fopen("ready", "w"));
  >     for (alarm(120); access("recording", F_OK); usleep(1000))
  >         continue;
  >     for (clock_t begun = clock(); clock() - begun < CLOCKS_PER_SEC / 10;)
  >         serve();
  >     fclose(fopen("done", "w"));
  >     fclose(fopen("ready", "w"));
  > }
  > END
  $ mkfifo ready done
  $ attach() {
  >   rm -f recording
  >   ./server "$1" &
  >   cat ready
  >   perf record -q -N -e cpu-clock:u -o perf.data -p $! -- sh -c ': >recording; cat done' 2>/dev/null
  >   cat ready && wait
  >   profkit generate perf.data --program server --program "$(which gcc)" --to fdata --no-infer -o out 2>log ||
  >     cat log
  >   awk '$2 == "serve" { sum += $4 } END { print (sum > 20 ? "sampled" : sum) }' out/server.fdata
  >   profkit generate perf.data | awk 'NR == 2 { print $4 }'
  > }

The copy may be of all the code, of its start, or of its middle.

  $ gcc -O1 -fno-toplevel-reorder -no-pie server.c -o server
  $ attach '<>'
  sampled
  //anon
  $ gcc -O1 -fno-toplevel-reorder -pie -fPIE server.c -o server
  $ for part in '<>' '<' -; do attach $part; done
  sampled
  //anon
  sampled
  //anon
  sampled
  //anon

The anonymous code of another process is not taken for the server's.

  $ printf '%s\n' 'PERF_RECORD_COMM: java:7/7' \
  >   'PERF_RECORD_MMAP2 7/7: [0x7f0000002000(0x5000) @ 0 0:0 0 0]: r-xp //anon' 'java 7 7f0000004000' |
  >   profkit generate - --program server --to fdata
  profkit: server: none of the 1 samples is in this binary: no file with its build ID, path or name was loaded; the samples are in //anon (1)
  [1]
