One event is counted, and branch records that cannot be used are an error.
Needs: perf.

  $ . "$SUPPORT/builds.sh"
  $ . "$TESTDIR/tiny_program.sh"
  $ tiny_program app 0x401000 none
  $ map='map 7 401000 1000 0 /bin/app'
  $ lap='401009/401002 401103/401007 401002/401100'

perf inject names no kind of branch, and gives all. A filter or a call stack does not.

  $ for filter in 8 20000 10 400 810; do
  >   repeat 10 "sample 0 7 401002 $lap" | assemble "event 0 0 $filter" "$map" >$filter.data
  > done
  $ fdata 8.data | tee expected
  1 f 2 1 g 0 0 10
  1 f 9 1 f 2 0 10
  $ fdata 20000.data | diff expected -
  $ fdata 10.data
  profkit: 10.data: the branch records of cycles are filtered, so they do not show what ran between them; record all kinds of branches, with -b or -j any; or pass --basic-events to count only where samples were taken
  [1]
  $ fdata 400.data 2>&1 | grep -c filtered
  1
  [1]
  $ fdata 810.data
  profkit: 810.data: the branch records of cycles are call stacks, from --call-graph lbr, and do not show what ran; record with -b, and --call-graph fp for stacks; or pass --basic-events to count only where samples were taken
  [1]
  $ fdata 810.data --basic-events
  no_lbr cycles:
  1 f 2 10

In text only the ranges show a filter. Symbols in place of addresses are refused too.

  $ script() { echo 'PERF_RECORD_MMAP2 7/7: [0x401000(0x1000) @ 0x1000 00:00 0 0]: r-xp /bin/app'; repeat 60 "$1"; }
  $ script ' 401002 0x401009/0x401002/P/-/-/0 0x401009/0x401002/P/-/-/0' | fdata -
  profkit: <stdin>: 100% of its branch records do not follow on from the one before, so they are filtered or are call stacks, or are of another build; record all kinds of branches, with -b or -j any; pass --allow-mismatch to go on anyway
  [1]
  $ script ' 401002 f+0x9/f+0x2/P/-/-/0' | fdata -
  profkit: <stdin>: the branch records have symbols for addresses; give perf script the field brstack in place of brstacksym; or pass --basic-events to count only where samples were taken
  [1]

perf 6.12 puts a space before the file in a record.

  $ script "app 7 1.5: 9 cycles: 401002 f+0x2 (/bin/app) $(sed -E 's,(\w+)/(\w+),0x\1 (/bin/app)/0x\2 (/bin/app)/P/-/-/0//-,g' <<<"$lap")" |
  >   fdata -
  1 f 2 1 g 0 0 60
  1 f 9 1 f 2 0 60

The field `srcline` adds lines of its own.

  $ script $' 401002\n  app.c:3\n 401100\n  app[100]' | fdata -
  no_lbr
  1 f 2 60
  1 g 0 60

Records that are all empty are no reason to guess, and neither is a trace that is not decoded.

  $ assemble 'event 0 0 8' "$map" <<<'sample 0 7 401002' | fdata -
  profkit: <stdin>: branch records were asked for, but they are empty in every sample, as happens when a virtual machine hides them; record on another machine; or pass --basic-events to count only where samples were taken
  [1]
  $ assemble 'event 0 0 -' "$map" 'record 47 0 0 0 0 0' <<<'sample 0 7 401002' | fdata -
  profkit: <stdin>: this recording has a hardware trace (Intel PT, Arm ETM or SPE) that is not yet decoded; run: perf inject --itrace=i100usl --strip -i FILE -o DECODED, or for SPE: perf script --itrace=bl -F pid,ip,brstack --show-mmap-events
  [1]

Nor are samples without records added to those with them.

  $ assemble 'event 0 0 -' "$map" <<<'sample 0 7 401002' >cycles.data
  $ fdata 8.data cycles.data
  profkit: cycles.data: this recording has no branch records, so it cannot be added to the recordings that have them; leave it out; or pass --basic-events to count only where samples were taken
  [1]

Two events are not added up, in one recording or in two. Those of two kinds of core are one.

  $ assemble 'event 1 0 -' "$map" <<<'sample 0 7 401100' >clock.data
  $ fdata cycles.data clock.data
  profkit: samples of different events cannot be added up: cpu-clock cycles; choose one with --perf-event
  [1]
  $ fdata cycles.data clock.data --perf-event cpu-clock:u
  profkit: warning: cycles.data: no sample is in the binary
  no_lbr cpu-clock:
  1 g 0 1
  $ fdata cycles.data clock.data --perf-event cache-misses
  profkit: there are no samples of the event 'cache-misses', only of: cpu-clock cycles
  [1]
  $ two() { assemble "event 4 c4 $1 $2" "event 4 c5 $1 $3" "$map" "sample 0 7 401002 $lap" <<<'sample 1 7 401100 401002/401100'; }
  $ two - cpu_core/cycles/u cpu_atom/cycles/u | fdata -
  no_lbr cpu_atom/cycles/u: cpu_core/cycles/u:
  1 f 2 1
  1 g 0 1
  $ two 8 r20c4 r20c5 | fdata -
  profkit: <stdin>: samples of different events cannot be added up: r20c4 r20c5; choose one with --perf-event
  [1]
  $ script ' 401002' | fdata - --perf-event cycles
  profkit: <stdin>: the samples name no event, so 'cycles' cannot be chosen; run perf script with -F +event
  [1]

Mispredictions do not show how often code ran, so they are counted only if they are asked for.

  $ two 8 br_inst_retired.near_taken:upp br_misp_retired.all_branches:upp >both.data
  $ fdata both.data
  profkit: warning: left out 1 sample of events that do not show how often code ran: br_misp_retired.all_branches
  1 f 2 1 g 0 0 1
  1 f 9 1 f 2 0 1
  $ fdata both.data --perf-event br_misp_retired.all_branches
  1 f 0 1 f 2 0 1
  1 f 2 1 g 0 0 1
  $ fdata both.data --basic-events
  profkit: both.data: there are only samples of br_inst_retired.near_taken br_misp_retired.all_branches, which do not show how often code ran; record cycles, instructions or cpu-clock; to count such an event anyway, name it with --perf-event
  [1]
  $ printf 'E cycles\nS 401002 3\nE instructions\nS 401100 4\n' >records
  $ fdata records
  profkit: records: samples of different events cannot be added up: cycles instructions; choose one with --perf-event
  [1]
  $ fdata records --perf-event instructions
  no_lbr instructions
  1 g 0 4
  $ printf 'E branch-misses\nS 401002 3\n' | fdata -
  profkit: <stdin>: there are only samples of branch-misses, which do not show how often code ran; record cycles, instructions or cpu-clock; to count such an event anyway, name it with --perf-event
  [1]

Recordings without samples of the program say why.

  $ assemble 'event 0 0 -' <<<'sample 0 7 401002' | fdata -
  profkit: app: none of the 1 samples is in this binary: perf recorded no mappings; record without --synth=no; the samples are in no known file (1)
  [1]
  $ assemble 'event 0 0 -' "$map" <<<'sample 0 7 ffffffff81000000' | fdata -
  profkit: app: none of the 1 samples is in this binary: only the kernel was sampled; record with the modifier :u; the samples are in no known file (1); for vmlinux, pass --kernel
  [1]
  $ echo 'app 7 [001] 1.5: sched:sched_switch: prev_comm=app prev_pid=7' | fdata -
  profkit: <stdin>: there are only samples of sched:sched_switch, which do not show how often code ran; record cycles, instructions or cpu-clock; to count such an event anyway, name it with --perf-event
  [1]
  $ perf stat record -o stat.data -e task-clock true 2>/dev/null
  $ fdata stat.data
  profkit: stat.data: this file has the totals of perf stat record, and no samples; use perf record
  [1]
  $ perf script -i stat.data | fdata -
  profkit: <stdin>: this file has the totals of perf stat record, and no samples; use perf record
  [1]

Newer versions of perf count a loss twice.

  $ assemble 'event 0 0 -' "$map" 'record 2 1 5' 'record d 5' 'record d 2' <<<'sample 0 7 401002' | fdata -
  profkit: warning: <stdin>: perf lost 7 records; sample less often, or give it a larger buffer with -m
  no_lbr cycles:
  1 f 2 1

A stack that is deferred to a later record gives the contexts that it gives inside its sample.

  $ record 4 calls clang_probes -no-pie
  $ listing() {
  >   awk -v defer=$1 '/^\t/ { frames = frames " " $1 } /^ 0x/ {
  >     if (!defer) print "sample 0 7 0", frames, $0
  >     else print "sample 0 7 0 fffffffffffffd80", NR, $0 "\nrecord 16", NR, sprintf("%x", split(frames, each)), frames
  >     frames = "" }' stacks |
  >     assemble 'event 0 0 8' "$(sed -En 's/.*\[(.*)\(.* @ (\w+) .* (.*app)$/map 7 \1 \2 0 \3/p' stacks)"
  > }
  $ listing 0 | generate - --keep-contexts --no-preinline >expected 2>/dev/null
  $ grep -q '^\[main:[0-9]* @ work:[0-9]* @ ' expected
  $ listing 1 | generate - --keep-contexts --no-preinline 2>/dev/null | diff expected -
