By default a profile gets the oldest indexed version that keeps its data and its meaning.
Needs: clang 14.

  $ version_of() {
  >   profkit merge "$@" -o out && od -An -tu1 -j8 -N1 out | xargs
  > }
  $ for mode in 'ir no-id' ir 'ir temporal' 'mcdc long-hashes' 'ir values vtables' \
  >   'ir loop-entries' 'ir version=5' 'long-hashes version=5' 'long-hashes' '' 'version=11'; do
  >   random-raws a $mode; echo "$mode: $(version_of a1.profraw)"
  > done
  ir no-id: 7
  ir: 9
  ir temporal: 10
  mcdc long-hashes: 12
  ir values vtables: 12
  ir loop-entries: 12
  ir version=5: 6
  long-hashes version=5: 6
  long-hashes: 9
  : 13
  version=11: 13

The compiler that made a profile can read it, even if that costs the binary IDs.

  $ random-raws old ir version=8; version_of old1.profraw; version_of old1.profraw --for-llvm 16
  profkit: warning: left out 1 binary ID, so that LLVM before 16 can read the profile; name a later release with --for-llvm to keep them
  7
  9

--for-llvm gives the release's own version, which its tool reads. What that cannot hold is refused.

  $ random-raws a ir values no-id
  $ for release in {11..23}; do version_of a1.profraw --for-llvm $release; done | xargs
  6 7 7 7 8 9 10 11 12 12 12 13 14
  $ profkit merge a1.profraw --for-llvm 14 -o out; old-llvm-profdata show out | grep Total
  Total functions: 20
  $ for mode in 'mcdc long-hashes' 'ir temporal' 'ir values vtables' 'ir loop-entries'; do
  >   random-raws b no-id $mode
  >   version_of b1.profraw --for-llvm 14 || version_of b1.profraw --for-llvm 14 --allow-loss &&
  >     old-llvm-profdata show out | grep Total
  > done
  profkit: the profile has MC/DC bitmaps in the current layout, which only LLVM 19 and later can read; pass --allow-loss to accept that loss
  profkit: warning: dropped the MC/DC bitmaps in the current layout, which only LLVM 19 and later can read
  7
  Total functions: 20
  profkit: the profile has temporal traces, which only LLVM 17 and later can read; pass --allow-loss to accept that loss
  profkit: warning: dropped the temporal traces, which only LLVM 17 and later can read
  7
  Total functions: 20
  profkit: the profile has vtable value sites, which only LLVM 19 and later can read; pass --allow-loss to accept that loss
  profkit: warning: dropped the vtable value sites, which only LLVM 19 and later can read
  7
  Total functions: 20
  profkit: the profile has counters on loop entries, which only LLVM 20 and later can read
  profkit: the profile has counters on loop entries, which only LLVM 20 and later can read
  [1]
  $ for mode in 'mcdc long-hashes' 'ir temporal' 'ir values vtables'; do
  >   random-raws b no-id $mode; as_text='profkit merge b1.profraw --for-llvm 14 --text -o out'
  >   { $as_text || $as_text --allow-loss; } 2>&1 | grep -c 'and later can read'
  >   old-llvm-profdata show out | grep 'Total func'
  > done
  2
  Total functions: 20
  2
  Total functions: 20
  2
  Total functions: 20
  $ version_of a1.profraw --for-llvm 9
  profkit: --for-llvm takes a release from 11 to 23
  [2]

The version of a front-end profile selects clang's hash. So an older clang's profile is not relabelled,
and it is said when no version will do.

  $ random-raws long long-hashes no-id; version_of long1.profraw --for-llvm 22
  12
  $ random-raws eleven long-hashes version=5; version_of eleven1.profraw --for-llvm 22
  6
  $ random-raws short no-id; version_of short1.profraw --for-llvm 19
  profkit: warning: the profile is from a newer clang, which hashes functions differently. Coverage tools use all the records; for PGO, LLVM 19 will ignore larger functions. Train with that release instead
  12
  $ version_of eleven1.profraw long1.profraw
  profkit: warning: the inputs are from releases of clang that hash functions differently. Coverage tools use all the records; for PGO, version 6 selects those of LLVM 11. Merge the profiles of each release separately
  6

Every version reads back as what was written, and text and YAML lead to the same indexed file.

  $ for mode in 'mcdc temporal' 'ir values vtables temporal' 'cs values entry-first' \
  >   'ir entries-only' 'long-hashes version=5' 'version=9 no-id' 'ir version=8'; do
  >   random-raws c $mode; profkit convert c1.profraw -o direct 2>/dev/null
  >   profkit convert c1.profraw -o c.yaml; profkit convert c.yaml -o again 2>/dev/null
  >   cmp direct again
  >   profkit convert c1.profraw -o c.txt; profkit convert c.txt -o again 2>/dev/null
  >   cmp <(profkit convert direct --to yaml | sort) <(profkit convert again --to yaml | sort)
  > done
  $ random-raws d mcdc no-id; profkit convert d1.profraw -o d.proftext
  $ for release in 22 23; do
  >   profkit convert d1.profraw --for-llvm $release -o out
  >   profkit convert out --text | cmp - d.proftext
  > done

The version also tells llvm-cov how MC/DC bitmaps are laid out: 11 as in LLVM 18, and later ones as
now. Each kind keeps its own through every format, and the two do not mix.

  $ random-raws then mcdc long-hashes no-id version=9; random-raws now mcdc long-hashes no-id
  $ for raw in then1.profraw now1.profraw; do
  >   for format in profdata proftext yaml partial; do
  >     profkit convert $raw --to $format -o between
  >     version_of between; version_of between between --for-llvm 22
  >   done | xargs
  > done
  11 11 11 11 11 11 11 11
  12 12 12 12 12 12 12 12
  $ version_of then1.profraw now1.profraw
  profkit: some inputs have the MC/DC bitmaps of LLVM 18 and others those of later releases, whose bits have a different meaning; merge each kind by itself
  [1]
  $ version_of now1.profraw --for-llvm 18
  profkit: the profile has MC/DC bitmaps in the current layout, which only LLVM 19 and later can read; pass --allow-loss to accept that loss
  [1]
  $ version_of now1.profraw --for-llvm 18 --allow-loss; profkit convert out --to yaml | grep -c bitmap
  profkit: warning: dropped the MC/DC bitmaps in the current layout, which only LLVM 19 and later can read
  11
  0
  [1]
