Real programs, in each mode of instrumentation, give what llvm-profdata gives.
Needs: LLVM 22.

  $ cp "$TESTDIR/shapes.cpp.in" shapes.cpp
  $ build() {
  >   clang++ -O1 shapes.cpp -o "$@" &&
  >     for rounds in 10 100; do LLVM_PROFILE_FILE=$1-$rounds.profraw "./$1" $rounds; done
  > }
  $ agree() {
  >   profkit merge --for-llvm 22 "$@" -o ours 2>said || cat said
  >   llvm-profdata merge -j=1 "$@" -o theirs && cmp ours theirs
  > }
  $ coverage='-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc'
  $ build mcdc $coverage; agree mcdc-*.profraw
  $ build ir -fprofile-generate -mllvm -enable-vtable-value-profiling; agree ir-*.profraw
  $ build bytes -fprofile-generate -mllvm -pgo-block-coverage -ftemporal-profile
  $ agree bytes-*.profraw

By default the version is the oldest that holds the profile. The names of vtables are kept.

  $ for mode in mcdc ir bytes; do
  >   profkit merge $mode-*.profraw -o $mode.profdata
  >   llvm-profdata show --profile-version $mode.profdata | grep version
  > done
  Profile version: 13
  Profile version: 12
  Profile version: 10
  $ llvm-profdata show --function=main --show-vtables ir.profdata | grep -o '_ZTV.*, *[0-9]*'
  _ZTV6square,         88
  _ZTV8triangle,         22

A correlated raw profile needs its binary, or the debug file of that. LLVM loses MC/DC bitmaps here.

  $ build by-binary $coverage -mllvm -profile-correlate=binary
  $ text_of() { profkit merge --to proftext "$@" | grep -v binary-id; }
  $ text_of --binary-file by-binary by-binary-*.profraw | cmp - <(text_of mcdc-*.profraw)
  $ build by-dwarf -g -fprofile-generate -mllvm -profile-correlate=debug-info -mllvm -disable-vp
  $ llvm-objcopy --only-keep-debug by-dwarf by-dwarf.debug
  $ agree --debug-info by-dwarf.debug by-dwarf-*.profraw
  $ profkit merge by-dwarf-10.profraw -o out
  profkit: by-dwarf-10.profraw: this raw profile has only counters; the rest is in its binary or debug file; give that file to merge or convert with --binary-file or --debug-info
  [1]

Its build ID says which that is.

  $ profkit show --binary-ids by-dwarf-10.profraw | cmp - <(llvm-profdata show --binary-ids by-dwarf-10.profraw)
  profkit: warning: by-dwarf-10.profraw: left out its counters, whose records are in its binary or debug file

Among other inputs it is a bad one, and never counts as empty.

  $ profkit merge ir-10.profraw by-dwarf-10.profraw -o out 2>&1 | cut -c -64
  profkit: by-dwarf-10.profraw: this raw profile has only counters
  [1]
  $ profkit merge ir-10.profraw by-dwarf-10.profraw --debug-file-directory . -o out
  profkit: by-dwarf-10.profraw: no debug directory has .build-id/*.debug, which this raw profile needs (glob)
  [1]
  $ profkit merge ir-10.profraw by-dwarf-10.profraw --failure-mode=all -o out 2>&1 | tail -1
  profkit: warning: skipped 1 of 2 inputs

Another build is refused, even if its counters are the same. Among several, the right one is taken.

  $ llvm-objcopy --dump-section .note.gnu.build-id=note by-dwarf
  $ printf x | dd of=note bs=1 seek=20 conv=notrunc status=none
  $ printf y | dd of=note bs=1 seek=21 conv=notrunc status=none
  $ llvm-objcopy --update-section .note.gnu.build-id=note by-dwarf other
  $ profkit merge --debug-info other by-dwarf-10.profraw -o out
  profkit: by-dwarf-10.profraw: this raw profile is not of other: the build ID or the size of the counters differs; give the binary that wrote it
  [1]
  $ profkit merge --for-llvm 22 --debug-info other --debug-info by-dwarf by-dwarf-*.profraw -o out
  $ cmp out theirs
  $ profkit merge --binary-file ir by-dwarf-10.profraw -o out
  profkit: ir: this file has no records to correlate with: it was stripped, or built without -mllvm -profile-correlate
  [1]

In continuous mode the runtime writes no values, which LLVM takes for a cut file.

  $ clang++ -O1 -fprofile-generate -fprofile-continuous shapes.cpp -o live
  $ LLVM_PROFILE_FILE=live%c.profraw ./live 100; profkit merge live.profraw -o live.profdata
  profkit: warning: live.profraw: it has counters but no values, as in continuous mode; its value sites stay empty
  $ counts_of() { llvm-profdata show --all-functions --counts "$1" | grep 'Block counts'; }
  $ profkit convert ir-100.profraw -o once.profdata
  $ counts_of live.profdata | cmp - <(counts_of once.profdata)

Of two records with one hash and different shapes, --program keeps the one that the binary has,
stripped or not.

  $ profkit convert mcdc-10.profraw --text | grep -A4 '^_Z4picki' | sed '$s/.*/1\n9999/' >stale
  $ llvm-objcopy --strip-all mcdc stripped; profkit convert mcdc-10.profraw -o own
  $ for program in mcdc stripped by-binary mcdc-100.profraw; do
  >   profkit merge mcdc-10.profraw stale --program $program -o out 2>/dev/null
  >   counts_of out | cmp - <(counts_of own)
  > done
