perf.data gives what the text of perf script gives.
Needs: perf.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"
  $ cp "$SOURCE_DIR/examples/machine/machine.c" .
  $ perf_record() { quietly perf record -q -N -e cpu-clock:u -F 5000 "$@"; }
  $ perf_script() { quietly perf script --show-mmap-events --show-task-events "$@"; }

Real recordings of two processes, in each form, give the same profile and the same messages.

  $ clang_probes machine.c -o app
  $ twice='./app 5000 >&2; ./app 5000 >&2'
  $ compare() {
  >   perf_script -i data | generate - >expected 2>&1 && cat data | generate - 2>&1 | diff expected -
  > }
  $ perf_record -o data sh -c "$twice" && compare
  $ perf_record -z -g -o data sh -c "$twice" && compare
  $ perf_record -e cpu-clock:u --buildid-mmap -o data sh -c "$twice" && compare
  $ perf_record -o - sh -c "$twice" >data && compare
  $ perf_record -z -o - sh -c "$twice" >data && compare

The build ID finds the binary under another name.

  $ clang_probes -Wl,--build-id=0x0123456789abcd00 machine.c -o app
  $ perf_record -o data ./app 10000 >/dev/null
  $ cp app renamed
  $ quietly generate data >expected
  $ quietly profkit generate data --program renamed --to text | diff expected -

A file that is cut short is refused.

  $ head -c 2000 data | generate -
  profkit: *may be cut short* (glob)
  [1]

So is another build.

  $ clang_lines machine.c -o app
  $ generate data
  profkit: data: this recording is of another build of * (glob)
  [1]
  $ clang_probes -Wl,--build-id=0x0123456789abcdef machine.c -o app
  $ generate data
  profkit: *the build IDs differ* (glob)
  [1]
  $ generate data --ignore-build-id 2>&1 >/dev/null | grep -o attributed
  attributed

Only events that measure running are counted, with call stacks or without.

  $ clang_lines machine.c -o app
  $ count_events() {
  >   quietly perf record -q -N "$@" -e cpu-clock/period=200000/u,page-faults/period=1/u -o data \
  >     ./app 3000 >/dev/null &&
  >     quietly perf script -i data --show-mmap-events -F pid,event,ip,dso >both &&
  >     generate data -o from-data 2>said && generate both -o from-script 2>>said &&
  >     diff from-data from-script &&
  >     grep -c 'how often code ran: page-faults' said &&
  >     grep -c ": $(grep -c cpu-clock both) samples read" said
  > }
  $ count_events
  2
  2
  $ count_events -g
  2
  2
  $ echo ' page-faults:u:  401000' | generate - 2>&1 | grep -o 'only samples of page-faults'
  only samples of page-faults
  [1]

Branch records, mispredictions and stacks are read, though their mappings come late in the file.

  $ record 100 calls clang_probes
  $ sed -i 's,/P/,/M/,7' stacks
  $ make-perf-data <stacks >data
  $ quietly profkit generate app -p stacks >expected
  $ quietly profkit generate app -p data | diff expected -
  $ generate stacks >expected 2>&1
  $ generate data 2>&1 | diff expected -
  $ quietly generate stacks >expected
  $ perf_script -i data -F pid,ip,brstack | quietly generate - | diff expected -

What is missing from a recording is announced.

  $ head -c -9 data | generate - 2>&1 >/dev/null | grep cut
  profkit: *the last record is cut short* (glob)
  $ make-perf-data 21 >loss
  $ cat data loss loss | generate - 2>&1 >/dev/null | grep lost
  profkit: *<stdin>: perf lost 42 records* (glob)
