A running total forgets what is no longer fed: functions, inlinees and call targets.

  $ cat >first <<END
  > gone:20:20
  >  1: 20
  > live:1000:10
  >  1: 100 gone:20 kept:80
  >  2: gone:20
  >   1: 20
  >   2: deeper:9
  >    1: 9
  >  3: 7
  > never_ran:0:0
  >  1: 0
  > END
  $ printf 'live:1000:10\n 1: 100 kept:100\n' >today
  $ decay() {
  >   cp first total.txt
  >   for day in $(seq $2); do profkit merge $1,total.txt today -o total.txt; done
  >   cat total.txt
  > }

What is fed comes to within half a sample a day of today / (1 - weight). A line keeps its 0, and so
does a function that never had more.

  $ decay 0.9 90
  live:9996:96
   1: 996 kept:996
   3: 0
  never_ran:0:0
   1: 0
  $ decay 0.5 20
  live:2000:20
   1: 200 kept:200
   3: 0
  never_ran:0:0
   1: 0
  $ decay 0.999 20 | grep -c gone
  0
  [1]

Only a count that would never change goes down: 5 does, 6 rounds to the nearest, and so does 5 that is
fed.

  $ printf 'f:100:0\n 1: 5\n 2: 6\n 3: 5\n 4: 1\n 5: 15\n' >old
  $ printf 'f:1:0\n 3: 1\n' >new
  $ profkit merge 0.9,old new --to text | tee direct
  f:91:0
   1: 4
   2: 5
   3: 6
   4: 0
   5: 14

The order and the grouping into partial merges make no difference.

  $ profkit merge 0.9,old --keep-versions -o old.partial
  $ profkit merge new old.partial --to text | cmp - direct

BOLT's profiles decay too.

  $ printf '1 gone 0 1 gone 8 0 3\n1 live 0 1 live 8 0 50\n' >total.fdata
  $ printf '1 live 0 1 live 8 0 5\n' >today.fdata
  $ for day in 1 2 3; do profkit merge 0.9,total.fdata today.fdata -o total.fdata; done
  $ cat total.fdata
  1 live 0 1 live 8 0 50

So does a normalised total, whatever its weights.

  $ for weights in '0.9, 0.1,' '3, 1,' '1, 1,'; do
  >   printf 'gone:20:20\n 1: 20\n' >total.txt
  >   for day in $(seq 80); do
  >     profkit merge --normalize ${weights% *}total.txt ${weights#* }today -o total.txt
  >   done
  >   grep -c gone total.txt
  > done
  0
  0
  0
  [1]

Among inputs of like sizes none is a running total, so a single sample stays.

  $ printf 'f:11:0\n 1: 10\nrare:1:0\n 1: 1\n' >larger
  $ printf 'f:10:0\n 1: 10\n' >smaller
  $ profkit merge --normalize larger smaller --to text | tail -2
  rare:1:0
   1: 1
