The order of functions is that of llvm-profdata. Each seeded trace is a run of a program that starts
some of its features, in any order.
Needs: LLVM 22.

  $ . "$SUPPORT/peer.sh"
  $ traces() {
  >   awk -v seed=$1 -v functions=$2 -v traces=$3 '
  >     function random(n) { seed = seed * 16807 % 2147483647; return seed % n }
  >     function name(i) { return (i % 5 ? "" : "file" i % 3 ".c;") "f" i }
  >     BEGIN {
  >       print ":ir\n:temporal_prof_traces\n" traces "\n" traces
  >       for (t = 0; t < traces; t++) {
  >         print 1
  >         for (features = 1 + random(8); features--;)
  >           for (i = random(functions); i < functions && random(functions / 8 + 2); i++)
  >             if (random(9)) printf "%s,", name(i)
  >         print "f1,"
  >       }
  >       for (i = 0; i < functions; i++) print name(i) "\n1\n1\n1"
  >     }'
  > }
  $ for shape in '1 8 1' '2 16 3' '3 40 5' '4 200 12' '5 400 120' '6 1600 9'; do
  >   traces $shape >profile; same_stdout order profile
  > done
  $ same_stdout order profile --num-test-traces=3
  $ random-raws run ir temporal runs=4 functions=100; profkit merge run?.profraw -o runs.profdata
  $ same_stdout order runs.profdata; same_stdout order run1.profraw

There has to be something to order by.

  $ profkit order profile --num-test-traces=9
  profkit: the profile has 9 traces, so keeping 9 aside for a test leaves none for the order
  [1]
  $ printf '%s\n' :ir f 1 1 1 | profkit order - | head -1
  profkit: warning: the order is empty, since the profile has no temporal traces; train a build with -ftemporal-profile
  # Ordered 0 functions
