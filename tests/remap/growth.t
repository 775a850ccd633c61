Time and memory follow the input. A call site with 150,000 callees:

  $ wide() { awk -v at=$1 'BEGIN { print "f:1500000:1"
  >   for (i = 0; i < 150000; i++) printf " %d: g%d:10\n  1: 10\n", at, i }'; }
  $ wide 1 > a.txt; wide 2 > b.txt
  $ timeout 20 profkit merge a.txt b.txt --program b.txt --text 2>/dev/null | grep -c '^ 2: g'
  150000

A large program and 3,000 inputs, each with a function that it lacks:

  $ awk 'BEGIN { for (i = 0; i < 100000; i++) printf "f%d:2:1\n 1: 1\n 2: 1 f%d:1\n", i, i + 1 }' > big.txt
  $ { head -9 big.txt; printf 'gone:1:1\n 1: 1\n'; } > tiny.txt
  $ awk 'BEGIN { for (i = 0; i < 3000; i++) print "tiny.txt" }' > list
  $ timeout 20 profkit merge -f list --program big.txt --text | tail -2
  gone:3000:3000
   1: 3000

A function so long that it is aligned in windows. Every count follows its line:

  $ long() { awk -v shift=$1 'BEGIN { print "f:9999999999:1"; for (i = 0; i < 120000; i++)
  >   printf " %d.%d: %d%s\n", i / 4 + shift, i % 4 + 1, i + 1, i % 1000 ? "" : " g" i ":1" }'; }
  $ long 1 > a.txt; long 3 > b.txt
  $ timeout 20 profkit remap a.txt --program b.txt --to text 2>/dev/null | cmp - b.txt

Each version of a function is aligned with the chosen one, so there is a limit to the two together:

  $ awk 'BEGIN { for (i = 1; i <= 20000; i++) printf "f:2:1\n 1: 2\n !CFGChecksum: %d\n", i }' > many.txt
  $ timeout 20 profkit merge many.txt --heaviest --text 2>/dev/null
  f:40000:20000
   1: 40000
   !CFGChecksum: 1
  $ awk 'BEGIN { print "f:5000:1"; for (i = 1; i <= 5000; i++) print " " i ": 1"
  >   print " !CFGChecksum: 99999" }' > large.txt
  $ timeout 20 profkit merge many.txt large.txt --heaviest -o out
  profkit: 'f' has 20001 checksums, too many to remap onto its 5000 locations and calls
  [1]
