The command lines of create_llvm_prof, create_gcov and perf2bolt.
Needs: BOLT.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"
  $ for name in create_llvm_prof create_gcov perf2bolt-22 llvm-profgen merge-fdata; do ln -s "$(command -v profkit)" $name; done
  $ record 20 calls clang_lines -Wl,--emit-relocs
  $ cp branches perf.data
  $ quietly profkit generate branches --program app --format=text -o expected
  $ same() { profkit convert "$1" --sample --text | diff expected - && profkit show "$1" | grep ^Format; }

As the manuals of clang, Linux and Android have them. The recording is perf.data and the format text,
unless they say otherwise.

  $ quietly profkit generate --binary=./app --out=code.prof && same code.prof
  Format:     text
  $ quietly ./create_llvm_prof --binary=app --profile=branches --format=extbinary --out=out && same out
  Format:     extbinary
  $ quietly ./create_llvm_prof -profile branches -profiler perf -binary app -out out -format binary && same out
  Format:     binary
  $ quietly ./create_llvm_prof --binary app --format=extbinary --use_fs_discriminator --gcov out \
  >   --prof_sym_list=false && same out
  Format:     extbinary
  $ quietly ./create_llvm_prof --binary app --format=extbinary --out out --prof_sym_list
  $ profkit show out --show-prof-sym-list | grep -cx first_hop
  1

Those tools make no calling contexts.

  $ quietly ./create_llvm_prof --binary app --profile stacks --out out
  $ quietly profkit generate stacks --program app --format=text --ignore-stack-samples | diff - out
  $ quietly ./create_llvm_prof --binary app --profile stacks --out out --use_lbr=false
  $ quietly profkit generate stacks --ignore-stack-samples --program app --format=text --basic-events | diff - out

What they can do and profkit cannot is refused.

  $ ./create_llvm_prof --binary app --out out --profiler=prefetch
  profkit: --profiler takes perf|perf_spe|text, not 'prefetch'
  [2]
  $ ./create_llvm_prof --binary app --out out --format=propeller 2>&1 | cut -d';' -f1
  profkit: cannot write the format 'propeller'
  [2]
  $ ./create_llvm_prof --binary app --out out --gcov other
  profkit: -o, --out and --gcov all name the output; pass one
  [2]
  $ ./create_llvm_prof --binary app --out perf.data; cmp branches perf.data
  profkit: perf.data: this would replace a file that the command reads; write to another file

perf2bolt's YAML has the hashes of llvm-bolt, which finds no function stale.

  $ quietly ./perf2bolt-22 app -p branches -o app.fdata -w app.yaml
  $ llvm-bolt app -data app.fdata -w expected.yaml -o /dev/null >log 2>&1 && cmp expected.yaml app.yaml
  $ llvm-bolt app -data app.yaml --stale-threshold=0 -o app.bolt >log 2>&1 && grep -c 'non-empty execution profile' log
  1
  $ quietly profkit generate app -p branches -o out --profile-format=yaml && cmp app.yaml out
  $ quietly profkit generate branches --program app --to bolt-yaml | cmp app.yaml -
  $ ./merge-fdata app.fdata 2>/dev/null | cmp app.fdata -
  $ quietly ./llvm-profgen --binary=app --perfscript=branches --format=text --output=out && same out
  Format:     text

Without llvm-bolt, or if that fails, the message says why it is needed, and nothing is written.

  $ PATH= ./perf2bolt-22 app -p branches -o none.fdata -w none.yaml
  profkit: only llvm-bolt can compute the hashes in BOLT's YAML, but it cannot be run: not found; name it with --llvm-bolt, or write fdata
  [1]
  $ printf '#!/bin/sh\necho BOLT-INFO: so far\necho BOLT-ERROR: no more >&2\nexit 1\n' >failing && chmod +x failing
  $ ./perf2bolt-22 app -p branches -o none.fdata -w none.yaml --llvm-bolt ./failing
  profkit: only llvm-bolt can compute the hashes in BOLT's YAML, but it failed: BOLT-ERROR: no more
  [1]
  $ find . -name 'none*'

The binary's name reaches llvm-bolt as it is. It does not matter what the caller closed or ignores.

  $ ln -s app '@$(odd) name'; echo --version >'$(odd) name'
  $ (trap '' CHLD; exec profkit generate branches '--binary=@$(odd) name' --to bolt-yaml -o odd.yaml <&- >&- 2>&-)
  $ grep binary-name odd.yaml
  *'./@$(odd) name' (glob)

As GCC's manual has it.

  $ record 20 calls gcc_lines && mv app app.unstripped && cp branches perf.data
  $ quietly profkit generate --binary=app.unstripped --profile=perf.data --gcov=profile.afdo
  $ gcc -O2 -fauto-profile=profile.afdo -x c -c "$SOURCE_DIR/tests/generate/calls.c.in" -o app.o
  $ quietly ./create_gcov --binary=app.unstripped && cmp profile.afdo fbdata.afdo
  $ quietly ./create_gcov --binary=app.unstripped --gcov=old -gcov_version=1
  $ quietly profkit generate branches --program app.unstripped --to gcov --gcov-version 1 | cmp old -
