What a profile was sampled on survives each format that has room for it, and LLVM reads past it.

  $ profile() { printf '#!profkit version 1\n#!profkit flags\n%bmain:90:1\n 1: 90\n' "$1"; }
  $ profile '#!profkit timer-samples 600\n#!profkit events cpu-clock\n' >clock.txt
  $ profkit convert clock.txt --to yaml | profkit convert - --to extbinary -o clock.afdo
  $ profkit merge clock.afdo --keep-versions -o partial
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

The other formats lose it, and say so.

  $ for format in --binary --gcc '--sample --text'; do profkit merge clock.txt $format -o lossy; done
  profkit: warning: dropped from the binary output: the note that it was made from timer samples of cpu-clock, which keeps it apart from other profiles in a merge
  profkit: warning: dropped from the gcov output: the note that it was made from timer samples of cpu-clock, which keeps it apart from other profiles in a merge
  profkit: warning: dropped from the text output: the note that it was made from timer samples of cpu-clock, which keeps it apart from other profiles in a merge

Timer samples go neither with those of another event nor with branch records.

  $ profile '#!profkit timer-samples 5\n#!profkit events cpu_core/cpu-cycles,period=9/upp:\n' >cycles.txt
  $ profile '' >branches.txt
  $ profkit merge clock.txt cycles.txt -o out.txt
  profkit: cycles.txt: cannot add this profile, made from timer samples of cycles, to clock.txt, made from timer samples of cpu-clock: their counts mean different things; merge each kind by itself, or pass --allow-mismatch
  [1]
  $ profkit merge branches.txt clock.txt -o out.txt
  profkit: clock.txt: cannot add this profile, made from timer samples of cpu-clock, to branches.txt, made from branch records or an unknown source: their counts mean different things; merge each kind by itself, or pass --allow-mismatch
  [1]
  $ profkit merge cycles.txt clock.txt --allow-mismatch --to text | grep -e timer -e events
  #!profkit timer-samples 605
  #!profkit events cpu-clock cycles
  $ cat clock.txt cycles.txt | profkit convert - --to text
  profkit: <stdin>:10: these samples or events differ from those at the top of the file; if files were joined, merge them instead
  [1]

Branch records of mispredictions are not those of a plain run.

  $ profile '#!profkit events br_misp_retired.all_branches\n' >misses.txt
  $ profkit merge branches.txt misses.txt -o out.txt
  profkit: misses.txt: cannot add this profile, made from samples of br_misp_retired.all_branches, to branches.txt, made from branch records or an unknown source: their counts mean different things; merge each kind by itself, or pass --allow-mismatch
  [1]

BOLT's profiles name their events too. Modifiers make no difference, and a file may name none.

  $ for event in cycles:u: cycles:ppp: instructions:u: ''; do
  >   printf 'no_lbr %s\n1 work 4 50\n' "$event" >"${event//:}.fdata"
  > done
  $ profkit merge cyclesu.fdata cyclesppp.fdata ./.fdata --to fdata | tail -1
  1 work 4 150
  $ profkit merge ./.fdata cyclesu.fdata instructionsu.fdata -o out.fdata
  profkit: instructionsu.fdata: cannot add this profile, made from samples of instructions, to cyclesu.fdata, made from samples of cycles: their counts mean different things; merge each kind by itself, or pass --allow-mismatch
  [1]

Samples of misses do not pass for time once they are inferred or converted.

  $ echo 'int main(void) { return 0; }' | clang -O2 -g -fpseudo-probe-for-profiling -x c - -o app
  $ printf 'no_lbr branch-misses:u:\n1 main 0 5000\n' >misses.fdata
  $ profkit infer misses.fdata --program app -o out.fdata
  profkit: the profile has samples of branch-misses, which do not show how often code ran; record cycles or cpu-clock; pass --allow-mismatch to go on anyway
  [1]
  $ profkit convert misses.fdata --program app -o out.afdo 2>&1 | grep -c 'do not show how often'
  1
  [1]
  $ profkit convert misses.fdata --program app --allow-mismatch --to text | grep events
  #!profkit events branch-misses

validate knows too few samples, by their number or by the many lines that have a single one.

  $ profkit validate clock.txt --strict
  clock.txt: warning: the counts rest on 600 timer samples, too few: at least 1000 are needed [too-few-samples]
    Record for longer, or merge more recordings.
  failed: 0 errors and 1 warning in 1 file
  [1]
  $ profkit validate sum.afdo --strict
  $ printf 'no_lbr cycles:\n1 work 4 990\n1 work 8 %s\n' 9 | profkit validate - --strict
  <stdin>: warning: the counts rest on 999 timer samples, too few: at least 1000 are needed [too-few-samples]
    Record for longer, or merge more recordings.
  failed: 0 errors and 1 warning in 1 file
  [1]
  $ printf 'no_lbr cycles:\n1 work 4 990\n1 work 8 %s\n' 10 | profkit validate - --strict
  $ lines() { echo main:9000:1; seq 40 | sed "s/.*/ &: $1/"; echo ' 50: 1960'; }
  $ lines 1 | profkit validate - --strict
  <stdin>: warning: too few samples: about 2% of the run was in code that has none [too-few-samples]
    Record for longer, or merge more recordings.
  failed: 0 errors and 1 warning in 1 file
  [1]
  $ lines 2 | profkit validate - --strict

It also tells when a timer has taken the place of branch records.

  $ profkit validate sum.afdo --baseline branches.txt
  sum.afdo: error: the profile was made from timer samples of cpu-clock, and the baseline from branch records or an unknown source [event-changed]
    Check how perf was run; a machine may lack the event or branch records.
  failed: 1 error and 0 warnings in 1 file
  [1]
  $ profkit validate sum.afdo --baseline clock.txt
