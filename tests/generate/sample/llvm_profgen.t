The same command line gives the same text as llvm-profgen's.
Needs: LLVM 22.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"
  $ same_as_llvm() {
  >   quietly llvm-profgen --binary app --format=text "$@" -o theirs >/dev/null && test -s theirs &&
  >     { profkit generate --binary app --format=text "$@" -o ours 2>said || ! cat said; } &&
  >     diff theirs ours | sed -n 1,10p
  > }

That holds for each kind of build, with stacks and without.

  $ compare_build() {
  >   record 24 "$@" && same_as_llvm --perfscript branches && same_as_llvm --perfscript stacks &&
  >     same_as_llvm --perfscript stacks --csspgo-preinliner=0 --csprof-merge-cold-context=0 \
  >       --gen-cs-nested-profile=0
  > }
  $ compare_build calls clang_lines -mllvm -enable-fs-discriminator -no-pie
  $ compare_build calls clang_probes -mllvm -enable-fs-discriminator
  $ compare_build words clang_lines
  $ compare_build words clang_probes

It holds for each option, by line and by probe.

  $ cat >options <<END
  > branches --skip-symbolization --use-offset=0
  > branches --update-total-samples --fill-zero-for-all-funcs
  > branches --trim-cold-profile --profile-summary-cold-count=3000
  > stacks --skip-symbolization --use-first-loadable-segment-as-base
  > stacks --ignore-stack-samples --use-dwarf-correlation
  > stacks --csspgo-preinliner=0 --profile-summary-hot-count=300 --csprof-max-cold-context-depth=2
  > stacks --generate-merged-base-profiles --update-total-samples --infer-missing-frames=0
  > stacks --csprof-max-context-depth=2 --compress-recursion=1 --max-search-depth=1 \
  >   --mark-all-context-preinlined
  > stacks --sample-profile-inline-limit-max=400 --sample-profile-hot-inline-threshold=2 \
  >   --trim-cold-profile
  > stacks --csspgo-replay-preinline --use-context-cost-for-preinliner=0
  > END
  $ compare_options() {
  >   while read -r options; do same_as_llvm --perfscript $options || echo "$options"; done <options
  > }
  $ compare_build calls clang_lines
  $ compare_options
  $ compare_build calls clang_probes
  $ compare_options

It holds for damaged traces, for repeat counts and for unsymbolized input.

  $ awk '/^$/ { print NR % 4 + 1; next }
  >   NF > 20 && NR % 5 == 0 { $9 = $8; $15 = ""; print " " $0; next }
  >   { print }' stacks >damaged
  $ same_as_llvm --perfscript damaged
  $ grep -o 'ranges, which cannot have run without a branch' said
  ranges, which cannot have run without a branch
  $ same_as_llvm --perfscript damaged --use-dwarf-correlation
  $ quietly profkit generate damaged --program app --skip-symbolization --ignore-stack-samples -o counts
  $ same_as_llvm --unsymbolized-profile counts

Unsymbolized counts with contexts can be read back, which llvm-profgen cannot do.

  $ quietly generate damaged >expected
  $ quietly profkit generate damaged --program app --skip-symbolization | quietly generate - |
  >   diff expected -

preinline plans a stored profile as generate does.

  $ budget=--sample-profile-inline-limit-max=400
  $ quietly generate stacks --no-preinline --keep-contexts -o contexts
  $ quietly generate stacks $budget >expected
  $ quietly profkit preinline contexts --program app --to text $budget | diff expected -
  $ same_as_llvm --llvm-sample-profile contexts $budget

The binary may be a shared library.

  $ clang_probes -shared -fPIC -x c "$TESTDIR/../calls.c.in" -o app
  $ clang -fuse-ld=lld "${frame_flags[@]}" ./app -x c "$TESTDIR/../recorder.c.in" -o host
  $ ./host 24 3 stacks >stacks
  $ same_as_llvm --perfscript stacks
