With any option of llvm-profdata show, an instrumentation profile gets that program's output. The
inputs are seeded, and each is shown raw, indexed and as text.
Needs: LLVM 22.

  $ . "$SUPPORT/peer.sh"
  $ all='--all-functions --counts --ic-targets --memop-sizes --show-vtables'
  $ rest='--detailed-summary --binary-ids --profile-version --temporal-profile-traces --topn=7'
  $ seed=0
  $ for mode in '' 'mcdc no-id' 'ir values vtables entry-first' 'ir temporal bytes loop-entries'; do
  >   random-raws a $mode seed=$((++seed)) runs=2 functions=40
  >   llvm-profdata merge -j=1 --keep-vtable-symbols a1.profraw a2.profraw -o a.profdata
  >   llvm-profdata merge --keep-vtable-symbols --text a.profdata -o a.proftext
  >   for file in a1.profraw a.profdata a.proftext; do
  >     same_stdout show $file $all $rest --hot-func-list
  >     [[ $mode$file == mcdc*text ]] || same_stdout show $file --text --all-functions
  >   done
  > done

The options that select records, and how they combine.

  $ random-raws b ir values functions=60; random-raws c cs values functions=60
  $ llvm-profdata merge b1.profraw c1.profraw -o b.profdata
  $ while read -r options; do same_stdout show b.profdata $options; done <<END
  > --instr
  > -counts
  > --function=e --ic-targets
  > --function=absent --counts
  > --showcs $all
  > --showcs --text --function=a
  > --covered
  > --value-cutoff=100 $all --topn=100
  > --value-cutoff=100 --list-below-cutoff $all --topn=3
  > --detailed-summary --detailed-summary-cutoffs=999999,800000 --detailed-summary-cutoffs=901234
  > --hot-func-list --profile-summary-cutoff-hot=500000
  > --hot-func-list --profile-summary-hot-count=20
  > END

Records that a file repeats are listed apart, and pseudo records have no counts.

  $ printf '%s\n' :ir f 1 2 5 6 f 1 2 7 8 hot 2 2 18446744073709551615 0 >odd.proftext
  $ same_stdout show odd.proftext $all --topn=5
  $ same_stdout show odd.proftext --covered

Without such an option it gets our overview. JSON is ours too.

  $ profkit show odd.proftext | head -2
  Format:     proftext
  Kind:       instrumentation, IR-level
  $ profkit show odd.proftext --json --function f | jq -c '[.. | .counters? // empty]'
  [[12,14]]

What cannot be done is refused.

  $ profkit show b.profdata --detailed-summary-cutoffs=1,x
  profkit: --detailed-summary-cutoffs takes up to 64 numbers from 0 to 999999, with commas between them
  [2]
  $ profkit show b.profdata --memory
  profkit: --memory and --profiled-binary are for MemProf's heap profiles, which profkit does not read
  [2]
  $ profkit show
  profkit: too few files; usage: profkit show IN [OPTION...]
  [2]
