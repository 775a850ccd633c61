What llvm-profdata loses without an error, profkit keeps or refuses.
Needs: LLVM 22.

  $ random-raws fe; random-raws ir ir values runs=3
  $ record() { printf '%s\n' "$@"; }
  $ plain() { profkit merge --to proftext "$@" | grep -v '^# \|^$' | xargs -d '\n'; }

Counters that mean different things are not added, from two files or within one.

  $ for mode in '' 'ir entry-first' 'ir loop-entries' 'ir bytes'; do
  >   random-raws other $mode; profkit merge ir1.profraw other1.profraw -o out
  > done
  profkit: other1.profraw: cannot merge this front-end profile with the IR-level one in ir1.profraw
  profkit: other1.profraw: cannot merge this entry-first profile with the non-entry-first one in ir1.profraw; their counters are on different edges
  profkit: other1.profraw: cannot merge this loop-entry profile with the non-loop-entry one in ir1.profraw; their counters are on different edges
  profkit: other1.profraw: cannot merge this single-byte coverage profile with the counting one in ir1.profraw
  [1]
  $ cat ir1.profraw fe1.profraw >both; profkit convert both -o out
  profkit: both: offset 0xbc8: this front-end profile cannot be added to the IR-level one before it in the file
  [1]
  $ random-raws cs cs; cat ir1.profraw cs1.profraw | profkit convert - --text | grep '^:'
  :csir

A weight applies to every value, and leaves a pseudo record as it is.

  $ record :ir f 7 1 5 1 0 1 1 g:10 >one; record :ir f 7 1 5 1 0 1 1 h:10 >two
  $ plain one 100,two
  :ir f 7 1 505 1 0 1 2 h:1000 g:10
  $ record :ir f 7 2 18446744073709551614 0 >warm; record :ir f 7 2 18446744073709551615 0 >hot
  $ plain 3,warm; plain hot 0.5,warm
  :ir f 7 2 18446744073709551614 0
  :ir f 7 2 18446744073709551615 0

Counts stop below those marks.

  $ record :ir f 7 2 18446744073709551600 1 >large; plain large large
  profkit: warning: counter overflow: counts stopped at 2^64-1 in 1 function, such as f; a weight below 1 scales an input down
  :ir f 7 2 18446744073709551613 2

Records with one hash and different shapes need a choice. Those that differ only in which kinds of
value they have add up.

  $ record :ir f 7 2 3 4 >longer; plain one longer
  profkit: records of 'f' with the hash 0x0000000000000007 differ in the number of counters, so they are from different builds, and the inputs do not say which version is current; name it with --program (the newest input will do), or pass --heaviest
  
  [1]
  $ plain one longer --heaviest
  profkit: warning: carried over 1 function from other versions of the code: 0 samples moved, 0 renamed, 5 dropped because they fit nowhere, and the rest added where they were
  :ir f 7 2 3 4
  $ record :ir f 7 1 2 >bare; plain bare one
  :ir f 7 1 7 1 0 1 1 g:10

So do those of builds with and without MC/DC.

  $ record f 7 1 2 >branches; record f 7 1 3 '$1' 0x5 >mcdc; plain branches mcdc
  f 7 1 5 $1 0x5

No weight makes covered code uncovered.

  $ record :ir :single_byte_coverage f 7 3 1 0 2 >covered; plain 0.1,covered
  :ir :single_byte_coverage f 7 3 1 0 1

Clang 19 to 22 write one raw version, but 22 hashes larger functions differently.

  $ record f 0x91a627a1910303e3 1 2 >clang19; record f 0x01a627a1910303e3 1 2 >clang22
  $ profkit merge clang19 clang22 -o out
  profkit: warning: the inputs are from releases of clang that hash functions differently. Coverage tools use all the records; for PGO, version 7 selects those of LLVM 12 to 21. Merge the profiles of each release separately

The summary of a front-end profile has the records whose hash has bit 60.

  $ record f 0x1000000000000000 1 9 g 1 1 5 | profkit convert - -o out
  $ od -An -tu8 -j56 -N48 -w48 out | xargs
  2 2 9 9 0 14

Text keeps what LLVM's grammar lacks in comments.

  $ random-raws entries ir entries-only functions=1; plain entries1.profraw | cut -c -100
  :ir :single_byte_coverage #!profkit entries-only #!profkit raw-version 10 #!profkit binary-id 303030
  $ profkit convert one -o one.profdata; plain one.profdata
  :ir f 7 1 5 1 0 1 1 #!profkit guid 13146401226427987378 ** External Symbol **:10
  $ profkit convert one.profdata --text | profkit convert - -o again; cmp one.profdata again
  $ plain one.profdata --for-llvm 22
  profkit: warning: left out the GUID of 1 target without a name, which LLVM's text cannot hold
  :ir f 7 1 5 1 0 1 1 ** External Symbol **:10

An overwritten counter makes its input a bad one, which adds nothing.

  $ poke() { printf "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
  $ cp ir2.profraw wild; poke wild $((128 + 24 + 20 * 64 + 15)) '\1'
  $ cp ir2.profraw nameless; poke nameless $((128 + 24 + 64)) xx
  $ head -c -8 ir2.profraw >cut-in-values
  $ profkit merge ir1.profraw wild nameless cut-in-values --failure-mode=warn -o out
  profkit: warning: wild: skipped: offset 0x5a0: counters: a counter is 72057594037943675, above 2^56, so the program has overwritten it or the file is damaged
  profkit: warning: nameless: skipped: offset 0xd8: records: no name has the GUID 5933608127317375096 of this record
  profkit: warning: cut-in-values: skipped: offset 0xbc0: a block of values is cut short
  profkit: warning: skipped 3 of 4 inputs
  $ profkit convert ir1.profraw -o expected; cmp out expected

A raw profile that is cut after its counters can be completed from another of the same binary,
wherever that comes. Its counters count in full, and the report says so.

  $ counters=$(od -An -tu8 -j40 -N8 ir2.profraw)
  $ head -c $((128 + 24 + 20 * 64 + 8 * counters + 5)) ir2.profraw >cut-in-names
  $ profkit merge cut-in-names ir1.profraw -o out
  profkit: cut-in-names: offset 0x768: the file is cut short: it ends in the names; its counters are whole, so merge --complete-raws can take them
  [1]
  $ profkit merge cut-in-names fe1.profraw --complete-raws -o out
  profkit: cut-in-names: offset 0x76d: the file is cut short after its counters, and no other raw profile of the same binary has its names; get an undamaged copy of the file, or make it again
  profkit: to skip damaged files and merge the rest, pass --failure-mode=all
  [1]
  $ profkit merge cut-in-names ir1.profraw --complete-raws --report report -o out
  profkit: warning: cut-in-names: it is cut short after its counters; it was completed with the names of another raw profile of the same binary, and has no values
  $ jq -c '.inputs[] | [.path, .repaired]' report
  ["cut-in-names","it is cut short after its counters; it was completed with the names of another raw profile of the same binary, and has no values"]
  ["ir1.profraw",null]
  $ counts_of() { llvm-profdata show --all-functions --counts "$1"; }
  $ profkit merge ir[12].profraw -o whole; counts_of out | cmp - <(counts_of whole)
  $ profkit merge cut-in-values ir1.profraw --complete-raws --keep-versions -o part
  profkit: warning: cut-in-values: it is cut short in its values; its counters are whole, and were taken
  $ profkit merge part --report report -o out; jq -c '.inputs[] | [.path, .repaired]' report
  ["cut-in-values","it is cut short in its values; its counters are whole, and were taken"]
  ["ir1.profraw",null]
  $ counts_of out | cmp - <(counts_of whole)

MemProf is refused by name. Here an indexed profile of version 9 gets its flag, and an empty section.

  $ printf '\201rforpm\377\4\0\0\0\0\0\0\0' >heap; profkit convert heap -o out
  profkit: heap: this is a MemProf heap profile, which only llvm-profdata reads
  [1]
  $ cp expected memprof; poke memprof 15 '\101'
  $ dd if=expected of=memprof bs=1 skip=48 seek=40 count=8 conv=notrunc status=none
  $ profkit convert memprof -o out
  profkit: an input has a MemProf section, which profkit cannot write; pass --allow-loss to accept that loss
  [1]
  $ profkit convert memprof --allow-loss -o out; cmp out expected
  profkit: warning: dropped the MemProf section

An empty file is a run without records.

  $ : >empty; profkit merge empty ir1.profraw -o out; cmp out expected
  profkit: warning: empty: the file is empty
  $ profkit merge --instr --for-llvm 22 empty -o out; llvm-profdata merge empty -o theirs; cmp out theirs
  profkit: warning: empty: the file is empty

Renaming follows call targets, and a filter keeps their names.

  $ record :ir f 7 1 5 1 0 1 2 g:10 h:30 g 1 1 10 h 1 1 30 >calls; echo 'g h' >renames
  $ plain calls --remapping-file renames
  :ir f 7 1 5 1 0 1 1 h:40 h 1 1 40
  $ profkit convert calls -o calls.profdata; plain calls.profdata --function f
  profkit: warning: the filter dropped 2 of 3 functions, with 88.9% of the samples
  :ir f 7 1 5 1 0 1 2 h:30 g:10
