pprof's profiles, read as line profiles.

  $ pprof() { printf '%s\n' "$@" | cat - body | python3 "$SUPPORT/assemble_pprof.py"; }
  $ cat >body <<END
  > function 1 main - app.cc 10
  > function 2 draw _Z4drawv app.cc 30
  > function 7 clip _Z4clipv app.h 5
  > location 1 0 0 1:12
  > location 2 0 0 2:33
  > location 3 0 0 7:6 2:34
  > location 4 0 0 2:0
  > END

A sample counts on the line of its leaf, under the function's symbol and within its inliners. Code on
line 0 adds only to the total.

  $ pprof 'type samples count' 'type cpu nanoseconds' 'sample 3,30 1' 'sample 5,50 2 1' \
  >   'sample 2,20 2' 'sample 9,90 3 1' 'sample 1,10 4 1' | gzip >cpu.pb.gz
  $ profkit convert cpu.pb.gz --to text
  #!profkit version 1
  #!profkit flags
  #!profkit timer-samples 20
  #!profkit events cpu-clock
  _Z4drawv:17:0
   3: 7
   4: _Z4clipv:9
    1: 9
  main:3:0
   2: 3
  $ profkit merge cpu.pb.gz cpu.pb.gz --to text | grep -v '^ '
  #!profkit version 1
  #!profkit flags
  #!profkit timer-samples 40
  #!profkit events cpu-clock
  _Z4drawv:34:0
  main:6:0

Time alone is divided by the period, or without one by the least value.

  $ total() { pprof "$@" | profkit convert - --to text | grep '^main'; }
  $ total 'type cpu nanoseconds' 'period cpu nanoseconds 1000' 'sample 7000 1'
  main:7:0
  $ total 'type cpu nanoseconds' 'sample 7100 1' 'sample 1000 2'
  main:7:0

Among several types, that of the CPU is found.

  $ total 'type sample count' 'type wall nanoseconds' 'type cpu-time nanoseconds' \
  >   'period cpu nanoseconds 10' 'sample 9,90,40 1'
  main:4:0
  $ total 'type cache-misses_sample count' 'type cycles_sample count' 'type cycles_event count' \
  >   'sample 1,6,6000 1'
  main:6:0

Other profiles are refused.

  $ total 'type alloc_objects count' 'type alloc_space bytes' 'period space bytes 1' 'sample 1,8 1'
  profkit: <stdin>: this pprof profile counts 'alloc_objects, alloc_space by space', which does not show where the CPU ran; pass a CPU profile
  [1]
  $ total 'type samples count' 'period wall nanoseconds 1' 'sample 1 1'
  profkit: <stdin>: this pprof profile counts 'samples by wall', which does not show where the CPU ran; pass a CPU profile
  [1]
  $ total 'type samples count' 'type time nanoseconds' 'sample 1,5 1'
  profkit: <stdin>: this pprof profile counts 'samples, time', which does not show where the CPU ran; pass a CPU profile
  [1]
  $ total 'type samples count' 'sample -1 1'
  profkit: <stdin>: this pprof profile has negative counts, as a difference of two has; pass one of the two
  [1]

Without the line on which a function starts there is no offset.

  $ total 'type samples count' 'function 3 f - f.c 0' 'location 5 0 0 3:8' 'sample 2 5' 'sample 1 1'
  profkit: <stdin>: this pprof profile does not say on which line 'f' starts; give the binary with --program
  [1]
  $ total 'type samples count' 'location 5 0 0x1000' 'sample 2 5'
  profkit: <stdin>: this pprof profile has addresses, but not the lines on which its functions start; 'profkit generate FILE --program BINARY' makes one from it
  [1]
  $ total 'type samples count' 'location 5 0 0x1000' 'sample 2 5' 'sample 1 1'
  profkit: warning: <stdin>: left out 2 samples in no named function
  main:1:0

Damaged files.

  $ total 'type samples count' 'sample 1 8'
  profkit: <stdin>: pprof: location 8 is used but not defined; the file may be cut short
  [1]
  $ total 'type samples count' 'sample 1,2 1'
  profkit: <stdin>: pprof: the samples do not have one value for each sample type
  [1]
  $ gunzip <cpu.pb.gz >cpu.pb && head -c 100 cpu.pb >cut && profkit show cut
  profkit: cut: offset 0x62: pprof: a field is cut short; get an undamaged copy of the file, or make it again
  [1]
  $ cat cpu.pb cpu.pb | profkit show -
  profkit: <stdin>: pprof: a function has the id 1, which is 0 or taken; profiles cannot be joined with cat, so pass them one by one
  [1]

What profkit writes reads back with its lines.

  $ printf '%s\n' 'f:9:0' ' 0: 2' ' 3: 7' 'g:4:0' ' 65535: 4' >own
  $ profkit convert own -o own.pb.gz && profkit convert own.pb.gz --to text | diff own -

Probes are not taken for lines, and neither are BOLT's offsets.

  $ printf '%s\n' 'f:9:0' ' 1: 9' ' !CFGChecksum: 5' | profkit convert - --to pprof | profkit show - | grep Kind
  Kind:       probe-based, without contexts
  $ echo '1 f 2 1 f 9 0 5' | profkit convert - --to pprof | profkit show -
  profkit: <stdin>: this pprof file was made from a profile that does not count by source line* (glob)
  [1]
