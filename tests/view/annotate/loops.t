Optimised loops leave probes with different counts in one block of machine code. Each line still gets
its own. The loop of `work` is peeled, which puts its first round in the entry block, and that of
`repeat` is unrolled in full.

  $ [ "$(uname -m)" = x86_64 ] || exit 80
  $ . "$SUPPORT/builds.sh"
  $ cat >loops.c <<'END'
  > volatile int sink;
  > __attribute__((noinline)) void first(void) { sink = 1; }
  > __attribute__((noinline)) void repeat(void)
  > {
  >     for (int i = 0; i < 20; i++)
  >         sink = i;
  > }
  > void idle(void) { sink = 2; }
  > unsigned work(unsigned rounds)
  > {
  >     sink = rounds;
  >     for (int i = 0; i < 100; i++) {
  >         repeat();
  >         if (i % 100 == 0)
  >             first();
  >     }
  >     return 0;
  > }
  > END
  $ clang_probes loops.c -x c "$SOURCE_DIR/tests/generate/recorder.c.in" -o app

The profile has the true counts of one run.

  $ probes() { # NAME COUNT...
  >   echo "$1:1:1"; local id=0
  >   for count in "${@:2}"; do echo " $((++id)): $count"; done
  >   profkit inspect app | sed -n "/^- name: $1$/,/checksum/s/^  checksum:/ !CFGChecksum:/p"; }
  $ { probes repeat 100 2100 100 2000 2000 100; probes work 1 101 1 100 100 1 1 100 100 1; } >true.txt
  $ profkit annotate true.txt --program app | sed "s,$PWD/,,"
  repeat: 6400 samples, 92.67%, at loops.c:3
    Not shown: 4200 samples in code that was optimised away, or has no line in this file.
    Count  Line
      100     3  __attribute__((noinline)) void repeat(void)
              4  {
              5      for (int i = 0; i < 20; i++)
     2000     6          sink = i;
      100     7  }
  
  work: 506 samples, 7.33%, at loops.c:9
    Not shown: 302 samples in code that was optimised away, or has no line in this file.
    Count  Line
        1     9  unsigned work(unsigned rounds)
             10  {
        1    11      sink = rounds;
      100    12      for (int i = 0; i < 100; i++) {
      100    13          repeat();
             14          if (i % 100 == 0)
        1    15              first();
             16      }
        1    17      return 0;

A function of the program that did not run is no typing error.

  $ profkit annotate true.txt --program app --function idle
  profkit: the profile has no counts for 'idle' in this program
  [1]
