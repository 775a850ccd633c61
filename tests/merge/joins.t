A join takes each part of one split exactly once.

  $ mkdir hosts work again
  $ for host in 1 2 3; do printf 'f:10:1\n 1: 10\n' >hosts/$host; done
  $ printf 'f:100:10\n 1: 100\n' >total.txt
  $ step() { profkit merge "$@" total.txt hosts -o total.txt; }
  $ make_parts() {
  >   step --split $1 --parts 3
  >   for part in 0 1 2; do step --part $1/$part --part-output $1/p$part; done
  > }
  $ make_parts work
  $ step --join work/p0 --join work/p2
  profkit: part 1 is missing: the join has 2 of 3 parts
  [1]
  $ step --join work/p0 --join work/p1 --join work/p2 --join work/p1
  profkit: work/p1: part 1 would count twice: it is also in work/p1
  [1]
  $ step --join work/p0 --join work/p1 --part-output work/p01
  $ step --join work/p01 --join work/p1 --part-output work/p011
  profkit: work/p1: part 1 would count twice: it is also in work/p01
  [1]
  $ step --join work/p01
  profkit: part 2 is missing: the join has 2 of 3 parts
  [1]
  $ step --join work/p01 --join hosts/3
  profkit: hosts/3: this is not a part of a split merge; join only the files that the earlier steps wrote
  [1]

A part of an earlier split does not stand in, although the inputs have the same names.

  $ printf 'f:20:2\n 1: 20\n' >hosts/3 && touch -d tomorrow hosts/3
  $ make_parts again
  $ step --join work/p01 --join again/p2
  profkit: again/p2: this part and work/p01 are from different splits; join only the parts of one split
  [1]
  $ head -1 total.txt
  f:100:10

The whole split gives the result.

  $ step --join again/p2 --join again/p0 --join again/p1 && head -1 total.txt
  f:140:14

That was an update of the running total which the first split has not seen, so it cannot finish.

  $ step --join work/p01 --join work/p2
  profkit: total.txt: not replaced, since it is also an input and has changed since the split; run the whole merge again
  [1]
  $ head -1 total.txt
  f:140:14

An option of a step does nothing by itself.

  $ step --parts 3
  profkit: --parts needs --split
  [2]

The split says what it leaves out, since no later step sees the directories.

  $ mkdir third && touch hosts/.hidden && step --split third --parts 2
  profkit: warning: left out 1 hidden file or directory
