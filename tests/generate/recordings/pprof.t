pprof's profiles as recordings.
Needs: Go, gperftools.

  $ . "$SUPPORT/common.sh"
  $ . "$TESTDIR/tiny_program.sh"
  $ tiny_program app 0x401000 0x11111111
  $ pprof() { printf '%s\n' 'type samples count' 'type cpu nanoseconds' "$@" | python3 "$SUPPORT/assemble_pprof.py"; }

An address is placed by its own mapping. Here two processes have the binary at different addresses, one
of them under another name, and a third has a library where the first has the binary.

  $ pprof 'mapping 1 0x5000 0x6000 0x1000 /bin/app -' 'mapping 2 0x8000 0xa000 0 /opt/renamed 11111111' \
  >   'mapping 3 0x5000 0x6000 0x1000 /lib/other.so 2222' \
  >   'location 1 1 0x5100' 'location 2 1 0x5006' 'location 3 2 0x9100' 'location 4 3 0x5100' 'location 5 2 0x9002' \
  >   'sample 3,30 1 2' 'sample 4,40 3' 'sample 50,500 4 2' 'sample 2,20 5' | gzip >cpu.pb.gz
  $ fdata cpu.pb.gz
  profkit: 59 samples read, 9 mapped to the binary
  no_lbr cpu-clock
  1 f 2 2
  1 g 0 7

Another build is refused, and so are other kinds of profile.

  $ pprof 'mapping 1 0x5000 0x6000 0x1000 /bin/app 3333' 'location 1 1 0x5100' 'sample 3,30 1' | fdata -
  profkit: <stdin>: this recording is of another build of '/bin/app': the build IDs differ; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]
  $ printf '%s\n' 'type inuse_space bytes' 'location 1 0 0x401100' 'sample 64 1' |
  >   python3 "$SUPPORT/assemble_pprof.py" | fdata -
  profkit: <stdin>: this pprof profile counts 'inuse_space', which does not show where the CPU ran; pass a CPU profile
  [1]
  $ pprof 'function 1 f - f.c 1' 'location 1 0 0 1:2' 'sample 3,30 1' | fdata -
  profkit: <stdin>: this pprof profile has source lines but no addresses; 'profkit convert FILE --program BINARY' reads it as a profile
  [1]

Some profilers give the addresses of the ELF file, with a mapping that is empty or spans everything. A file
that names no binary is of the one that is given.

  $ placed() { pprof "$@" 'sample 3,30 1' | fdata - 2>&1 | sed -n '$p'; }
  $ placed 'mapping 1 0 0 0 renamed 11111111' 'location 1 1 0x401100'
  1 g 0 3
  $ placed 'mapping 1 0 0xffffffffffffffff 0 app -' 'location 1 1 0x401100'
  1 g 0 3
  $ placed 'mapping 1 0x5000 0x6000 0x1000 - -' 'location 1 1 0x5100'
  1 g 0 3
  $ placed 'location 1 0 0x401100'
  1 g 0 3
  $ placed 'mapping 1 0 0 0 other 2222' 'location 1 1 0x401100'
  profkit: app: none of the 3 samples is in this binary: * the samples are in other (3) (glob)
  [1]
  $ placed 'mapping 1 0 0 0 app 2222' 'location 1 1 0x401100'
  profkit: <stdin>: this recording is of another build of 'app': * (glob)
  [1]
  $ tiny_program two 0x401000 0x22222222
  $ pprof 'location 1 0 0x401100' 'sample 3,30 1' | profkit generate - --program app --program two -o out
  profkit: <stdin>: these counts do not say which binary they are of; give just that binary
  [1]

One file with only source lines becomes a profile by line, as convert makes it. The binary knows where
the functions start.

  $ printf '\n\n%s\n%s\n' 'int main(void)' '{ return 0; }' | clang -g -x c - -o lines
  $ pprof 'function 1 main main f.c 0' 'location 1 0 0 1:4' 'sample 3,30 1' >lines.pb
  $ profkit generate lines.pb --program lines --text | sed '/^#/d'
  profkit: there are no addresses, so the profile has the samples of each source line
  main:3:0
   1: 3

Without --program, the binaries are listed.

  $ profkit generate cpu.pb.gz
    Share    Samples  Build ID                                  File
   84.75%         50  2222                                      /lib/other.so
   10.17%          6  11111111                                  /opt/renamed
    5.08%          3  -                                         /bin/app

gperftools records a real program. Its own file is recognised, and has to go through pprof. The samples
of a function are then those that pprof shows.

  $ cp "$TESTDIR/../calls.c.in" calls.c
  $ cat >main.c <<'END'
  > #include <gperftools/profiler.h>
  > unsigned work(unsigned rounds);
  > int main(void)
  > {
  >     struct ProfilerState state = {0};
  >     for (ProfilerStart("cpu.prof"); state.samples_gathered < 150; ProfilerGetCurrentState(&state))
  >         work(20000);
  >     ProfilerStop();
  > }
  > END
  $ flags='-O2 -g -fdebug-info-for-profiling -fno-omit-frame-pointer'
  $ for kind in -no-pie '-pie -fuse-ld=lld' -pie; do
  >   clang $flags $kind calls.c main.c -lprofiler -o app &&
  >     CPUPROFILE_FREQUENCY=1000 quietly ./app &&
  >     quietly go tool pprof -proto app cpu.prof >cpu.pb.gz &&
  >     quietly fdata cpu.pb.gz >samples && awk '{ sum += $4 } END { print sum }' samples | above 40
  > done
  $ go tool pprof -top -noinlines -sample_index=samples cpu.pb.gz 2>/dev/null |
  >   awk '$6 == "leaf" { print $1 }' | diff - <(awk '$2 == "leaf" { sum += $4 } END { print sum }' samples)
  $ profkit generate cpu.prof --program app -o app.afdo
  profkit: cpu.prof: this is gperftools' own format; run: pprof -proto BINARY FILE >FILE.pb.gz
  [1]
  $ quietly profkit generate cpu.pb.gz --program app -o app.afdo
  $ clang $flags -fprofile-sample-use=app.afdo -S -emit-llvm calls.c -o - | grep -o branch_weights | sort -u
  branch_weights

Its source lines serve too, once the program has said where each function starts.

  $ quietly profkit convert cpu.pb.gz --program app --to text | grep -c '^leaf:[1-9]'
  1
