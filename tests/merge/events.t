What a profile was sampled on survives each format that has room for it, and LLVM reads past it.

  $ profile() { printf '#!profkit version 1\n#!profkit flags\n%bmain:90:1\n 1: 90\n' "$1"; }
  $ profile '#!profkit timer-samples 600\n#!profkit events cpu-clock\n' >clock.txt
  $ profkit convert clock.txt --to yaml | profkit convert - --to extbinary --compress-all-sections |
  >   profkit merge - --keep-versions -o partial
  $ profkit merge partial clock.txt -o sum.afdo
  $ profkit convert sum.afdo --to text
  #!profkit version 1
  #!profkit flags
  #!profkit timer-samples 1200
  #!profkit events cpu-clock
  main:180:2
   1: 180
  $ llvm-profdata merge --sample --text sum.afdo -o -
  main:180:2
   1: 180

Timer samples go neither with those of another event nor with branch records.

  $ profile '#!profkit timer-samples 5\n#!profkit events cpu_core/cpu-cycles,period=9/upp:\n' >cycles.txt
  $ profile '' >branches.txt
  $ profkit merge clock.txt cycles.txt -o out.txt
  $ profkit merge branches.txt clock.txt -o out.txt
  $ profkit merge cycles.txt clock.txt --allow-mismatch --to text | grep -e timer -e events
  $ cat clock.txt cycles.txt | profkit convert - --to text

Branch records of mispredictions are not those of a plain run.

  $ profile '#!profkit events br_misp_retired.all_branches\n' >misses.txt
  $ profkit merge branches.txt misses.txt -o out.txt

BOLT's profiles name their events too. Modifiers make no difference, and a file may name none.

  $ for event in cycles:u: cycles:ppp: instructions:u: ''; do
  >   printf 'no_lbr %s\n1 work 4 50\n' "$event" >"${event//:}.fdata"
  > done
  $ profkit merge cyclesu.fdata cyclesppp.fdata ./.fdata --to fdata | tail -1
  $ profkit merge ./.fdata cyclesu.fdata instructionsu.fdata -o out.fdata

validate knows too few samples, by their number or by the many lines that have a single one.

  $ profkit validate clock.txt --strict
  $ profkit validate sum.afdo --strict
  $ lines() { echo main:9000:1; seq 40 | sed "s/.*/ &: $1/"; echo ' 50: 1960'; }
  $ lines 1 | profkit validate - --strict
  $ lines 2 | profkit validate - --strict

It also tells when a timer has taken the place of branch records.

  $ profkit validate sum.afdo --baseline branches.txt
  $ profkit validate sum.afdo --baseline clock.txt
