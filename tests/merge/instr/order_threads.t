The sum of instrumentation profiles does not depend on the order of the inputs, on the thread count
or on their grouping into partial merges.

  $ for mode in 'ir values vtables temporal' 'mcdc long-hashes'; do
  >   rm -f ./*.profraw
  >   random-raws a $mode runs=5 functions=60; random-raws b $mode runs=4 seed=2 functions=30
  >   inputs=(0.3,a1.profraw 5,a2.profraw a[345].profraw b*.profraw)
  >   for options in '' --normalize; do
  >     profkit merge $options -j 1 "${inputs[@]}" -o expected
  >     for turn in 1 2 3; do
  >       mapfile -t mixed < <(shuf -e "${inputs[@]}" --random-source=a$turn.profraw | tac)
  >       profkit merge $options -j $((turn + 1)) "${mixed[@]}" -o actual && cmp expected actual
  >       profkit merge $options --keep-versions "${mixed[@]:0:turn}" -o one
  >       profkit merge $options --keep-versions "${mixed[@]:turn}" -o other
  >       profkit merge $options other one -o actual && cmp expected actual
  >     done
  >   done
  > done

With --for-llvm the order of the inputs counts where it does for LLVM, but the thread count still
does not, also when inputs are skipped.

  $ random-raws c ir values runs=30; echo bad >c15.profraw
  $ for threads in 1 4; do
  >   profkit merge --for-llvm 22 -j $threads --failure-mode=all c*.profraw -o on$threads 2>/dev/null
  > done; cmp on1 on4
  $ profkit merge --for-llvm 22 -j 4 c*.profraw -o on4 2>/dev/null
  [1]

Over 100 traces, equal ones are joined, and 100 are kept.

  $ random-raws t ir temporal runs=140
  $ profkit merge -j 1 t*.profraw t1*.profraw -o expected
  $ profkit merge -j 3 $(ls -r t1*.profraw t*.profraw) -o actual; cmp expected actual
  $ llvm-profdata show --temporal-profile-traces actual | grep 'Traces ('
  Temporal Profile Traces (samples=100 seen=192):
  $ profkit merge --to proftext $(yes t1.profraw | head -n 150) | sed -n '/# Num Temporal/,+5p'
  # Num Temporal Profile Traces:
  1
  # Temporal Profile Trace Stream Size:
  150
  # Weight:
  150
