With --for-llvm 22, a merge gives the bytes of llvm-profdata on one thread, in every mode of
instrumentation. The inputs are seeded: runs of two programs that have functions in common.
Text with MC/DC is not read back: LLVM gives a record without a bitmap that of the one before.
Needs: clang 14.

  $ modes=('' mcdc 'bytes' 'temporal' 'ir' 'ir values' 'ir values vtables' 'ir values entry-first'
  >   'ir loop-entries' 'ir bytes' 'ir entries-only' 'ir temporal values' 'ir temporal bytes'
  >   'cs values' 'ir values vtables bits=32' 'ir values vtables big-endian'
  >   'mcdc temporal bits=32 big-endian')
  $ agree() {
  >   profkit merge --for-llvm "${release:-22}" -j 2 "$@" -o ours 2>said || cat said
  >   "${peer:-llvm-profdata}" merge -j=1 "$@" -o theirs
  >   cmp ours theirs || echo "seed $seed, $mode: $*"
  > }
  $ seed=0
  $ for mode in "${modes[@]}"; do
  >   random-raws a $mode seed=$((++seed)) runs=3 functions=$((10 + 7 * seed)) &&
  >     random-raws b $mode seed=$((seed + 100)) runs=2 functions=40
  >   agree a1.profraw
  >   agree b2.profraw a3.profraw a1.profraw b1.profraw a2.profraw
  >   mv theirs sum.profdata
  >   agree --sparse a2.profraw
  >   agree sum.profdata a1.profraw sum.profdata
  >   cat a1.profraw b1.profraw >both.profraw
  >   agree both.profraw a2.profraw
  >   agree --text --keep-vtable-symbols a1.profraw b1.profraw
  >   mv theirs sum.proftext
  >   [[ $mode == mcdc* ]] || agree sum.proftext sum.proftext
  > done

Context-sensitive records live beside the plain ones. Weights apply to any input without values.

  $ random-raws plain ir values runs=2; random-raws cs cs values runs=2
  $ agree cs1.profraw plain1.profraw cs2.profraw plain2.profraw
  $ agree --sparse plain1.profraw cs1.profraw
  $ random-raws c mcdc runs=3 executed=20
  $ agree --sparse c1.profraw --weighted-input=3,c2.profraw --weighted-input=1000,c3.profraw

LLVM 14 orders the names of a bucket in another way, so its text is compared.

  $ random-raws old version=8 ir values runs=2 functions=100
  $ profkit merge --for-llvm 14 old?.profraw -o ours.profdata 2>/dev/null
  $ old-llvm-profdata merge -j=1 old?.profraw -o theirs.profdata
  $ for side in ours theirs; do
  >   old-llvm-profdata show --all-functions --counts --detailed-summary $side.profdata | sort >$side
  > done
  $ cmp ours theirs

Every version, width and byte order of a raw profile gives the same records.

  $ text_of() { profkit merge --for-llvm 22 --text "$@" 2>/dev/null; }
  $ random-raws now ir values runs=2; text_of now?.profraw >expected
  $ for version in 5 7 8 9 11; do
  >   for layout in '' bits=32 big-endian 'bits=32 big-endian'; do
  >     random-raws then ir values runs=2 version=$version $layout
  >     text_of then?.profraw | cmp - expected && text_of now1.profraw then2.profraw | cmp - expected
  >   done
  > done
