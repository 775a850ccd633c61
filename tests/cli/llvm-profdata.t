Under the name llvm-profdata, profkit follows that program's conventions without --instr.
Needs: LLVM 22.

  $ . "$SUPPORT/peer.sh"
  $ mkdir bin; for name in llvm-profdata{,-22,-19}; do ln -s "$(command -v profkit)" bin/$name; done
  $ random-raws a ir values temporal runs=3; ls a?.profraw >list
  $ bin/llvm-profdata merge -sparse -f list -failure-mode=all --num-threads=2 -o out.txt
  $ bin/llvm-profdata show out.txt | cmp - <(llvm-profdata show out.txt)
  $ llvm-profdata show out.txt --profile-version | tail -1
  Profile version: 10
  $ bin/llvm-profdata --version
  profkit * (glob)
  $ bin/llvm-profdata merge -version
  profkit * (glob)
  $ printf 'f:1:1\n 1: 1\n' >samples
  $ bin/llvm-profdata-22 merge -sample samples | cmp - <(profkit merge --sample samples)

A release in the name is the one to write for.

  $ bin/llvm-profdata-22 merge -output=ours a?.profraw; llvm-profdata merge -j=1 a?.profraw -o theirs
  $ cmp ours theirs
  $ bin/llvm-profdata-19 merge a?.profraw -o ours; profkit show ours --profile-version | tail -1
  Profile version: 12
  $ bin/llvm-profdata-22 merge --write-prev-version a?.profraw -o ours
  $ llvm-profdata merge --write-prev-version -j=1 a?.profraw -o theirs; cmp ours theirs

Inputs without records give a profile without records, as build systems expect.

  $ echo :ir >empty; bin/llvm-profdata-22 merge empty -o ours
  $ llvm-profdata merge empty -o theirs; cmp ours theirs

Under its own name, profkit prints LLVM's text for --text. Otherwise directives keep the rest.

  $ same_stdout merge --text -j=1 a1.profraw a2.profraw
  $ profkit merge --to proftext a1.profraw | grep -c '^#!profkit binary-id'
  1

The limits on traces. Which traces survive is not LLVM's random choice.

  $ for length in 0 3; do
  >   same_stdout merge --text -j=1 a?.profraw --temporal-profile-max-trace-length=$length
  > done
  $ random-raws many ir temporal runs=130
  $ for size in 0 2 120 500; do
  >   profkit merge many*.profraw --temporal-profile-trace-reservoir-size=$size -o out
  >   llvm-profdata show --temporal-profile-traces out | grep samples=
  > done
  Temporal Profile Traces (samples=0 seen=130):
  Temporal Profile Traces (samples=2 seen=130):
  Temporal Profile Traces (samples=120 seen=130):
  Temporal Profile Traces (samples=130 seen=130):

Debug files are found by build ID.

  $ echo 'static int f(int x) { return x ? 1 : 0; } int main(int n, char **v) { return f(n - 1); }' >a.c
  $ for kind in binary debug-info; do
  >   clang -g -fprofile-generate -mllvm -profile-correlate=$kind -mllvm -disable-vp a.c -o $kind
  >   LLVM_PROFILE_FILE=$kind.profraw ./$kind
  >   id=$(llvm-readelf -n $kind | sed -n 's/.*Build ID: //p')
  >   install -D $kind debug/.build-id/${id:0:2}/${id:2}.debug
  >   same_stdout merge --text --debug-file-directory=bin --debug-file-directory=debug \
  >     --correlate=$kind $kind.profraw $kind.profraw
  > done
  $ profkit merge --debug-file-directory=bin binary.profraw -o out
  profkit: binary.profraw: no debug directory has .build-id/??/*.debug, which this raw profile needs (glob)
  [1]
  $ same_stdout show --debug-info=debug-info --detailed-summary --show-prof-sym-list

No option is swallowed.

  $ for option in --correlate=binary --debuginfod --memprof-version=3 --suppl-min-size-threshold=1; do
  >   profkit merge a1.profraw $option -o out
  > done
  profkit: --correlate needs --debug-file-directory
  profkit: profkit does not download debug files; fetch them with debuginfod-find, and give them with --debug-info
  profkit: --profiled-binary and the --memprof options are for MemProf's heap profiles, which profkit does not read
  profkit: warning: the thresholds of --supplement-instr-with-sample have no effect without it

Options and commands for another kind of profile say that they do nothing.

  $ printf ':ir\nf\n7\n1\n5\n' >counted; printf 'f:1:1\n' >sampled
  $ profkit merge counted --layout=flat --variable-length-md5 -o out
  profkit: warning: --layout has no effect on instrumentation profiles
  profkit: warning: --variable-length-md5 has no effect on profdata output
  $ profkit merge sampled --keep-vtable-symbols -o out
  profkit: warning: --keep-vtable-symbols has an effect only on instrumentation profiles
  $ profkit infer counted -o out; profkit preinline counted -o out
  profkit: instrumentation profiles have exact counts, so there is nothing to infer
  profkit: the profile has no calling contexts
  [1]
