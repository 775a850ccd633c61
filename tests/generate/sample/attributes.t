How always-inline and noinline steer the pre-inliner. work() calls must(), which is always-inline,
never(), which is noinline, and may().

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"
  $ record 64 decisions clang_probes -fno-unique-internal-linkage-names
  $ clang_probes -fno-unique-internal-linkage-names -x c "$TESTDIR/../decisions.c.in" \
  >   -Xclang -disable-llvm-passes -S -emit-llvm -w -o app.ll

`decisions` says of each callee whether it has a context in work() or only its base, and its
attributes.

  $ cat >decisions.awk <<'END'
  > /^\[/ {
  >   sub(/\].*/, ""); name = $NF; sub(/^\[/, "", name)
  >   how[name] = NF > 1 ? "inlined" : "called"
  > }
  > /!Attributes/ { bits[name] = $2 }
  > function verdict(name) { return name " " how[name] " " (bits[name] + 0) }
  > END { print verdict("must") ", " verdict("never") ", " verdict("may") }
  > END
  $ decisions() {
  >   quietly generate stacks --profile-summary-cold-count=0 --keep-contexts "$@" |
  >     awk -f decisions.awk
  > }

The budget and the attributes decide.

  $ decisions
  must inlined 3, never inlined 2, may inlined 3
  $ decisions --inline-attributes app.ll
  must inlined 11, never called 16, may inlined 3
  $ no_budget=(--sample-profile-inline-limit-{min,max}=0 --sample-profile-hot-inline-threshold=0
  >   --csspgo-preinliner-multiplier-for-previous-inlining=1)
  $ decisions "${no_budget[@]}"
  must called 1, never called 0, may called 1
  $ decisions --inline-attributes app.ll "${no_budget[@]}"
  must inlined 11, never called 16, may called 1

This limit leaves room for the small callees, unless the large one is charged.

  $ size=$(nm -S app | awk '$4 == "work" { print $2 }')
  $ limit=(--sample-profile-inline-limit-{min,max}=$((0x$size - 20)))
  $ decisions --inline-attributes app.ll "${limit[@]}"
  must inlined 11, never called 16, may inlined 3
  $ decisions --inline-attributes app.ll "${limit[@]}" --preinliner-charge-always-inline-size
  must inlined 11, never called 16, may called 1

Probe descriptors give attributes only on request. In a descriptor, the top byte of the checksum
comes before the length of the name.

  $ objcopy --dump-section .pseudo_probe_desc=section app
  $ sed -i 's/\x00\x04must/\x10\x04must/; s/\x00\x05never/\x20\x05never/' section
  $ objcopy --update-section .pseudo_probe_desc=section app
  $ decisions
  must inlined 3, never inlined 2, may inlined 3
  $ decisions --preinliner-use-inline-attributes
  must inlined 11, never called 16, may inlined 3
  $ quietly generate stacks --inline-attributes app.ll >expected
  $ quietly generate stacks --no-preinline --keep-contexts |
  >   quietly profkit preinline - --program app --preinliner-use-inline-attributes --to text |
  >   diff expected -
