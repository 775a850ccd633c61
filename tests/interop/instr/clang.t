Each clang compiles to the same code from our default output as from that of its own llvm-profdata,
in IR and in front-end PGO, and says nothing. Without the profile the code is different.
Needs: clang 14.

  $ cp "$SOURCE_DIR/tests/formats/instr/shapes.cpp.in" shapes.cpp
  $ train() {
  >   rm -f ./*.profraw; "$@" -O2 shapes.cpp -o app &&
  >     for rounds in 10 1000; do LLVM_PROFILE_FILE=$rounds.profraw ./app $rounds; done
  > }
  $ compile() {
  >   "$@" -O2 -Werror -Wprofile-instr-{missing,out-of-date,unprofiled} -S shapes.cpp -o -
  > }
  $ for release in 14 19 22; do
  >   compile clang++-$release >plain.s
  >   for mode in profile profile-instr; do
  >     train clang++-$release -f$mode-generate
  >     profkit merge ./*.profraw -o ours.profdata 2>said || cat said
  >     llvm-profdata-$release merge ./*.profraw -o theirs.profdata
  >     for side in ours theirs; do compile clang++-$release -f$mode-use=$side.profdata >$side.s; done
  >     cmp ours.s theirs.s && ! cmp -s ours.s plain.s && echo "$release $mode"
  >   done
  > done
  14 profile
  14 profile-instr
  19 profile
  19 profile-instr
  22 profile
  22 profile-instr

Each llvm-cov gives the same report, with MC/DC where it has that.

  $ for release in 14 19 22; do
  >   mcdc=; ((release < 19)) || mcdc=mcdc
  >   train clang++-$release -fprofile-instr-generate -fcoverage-mapping ${mcdc:+-fcoverage-mcdc}
  >   profkit merge -sparse ./*.profraw -o ours.profdata 2>said || cat said
  >   llvm-profdata-$release merge -sparse ./*.profraw -o theirs.profdata
  >   for side in ours theirs; do
  >     llvm-cov-$release show app -instr-profile=$side.profdata -show-branches=count \
  >       ${mcdc:+-show-mcdc} >$side.txt
  >     llvm-cov-$release export app -instr-profile=$side.profdata >>$side.txt
  >   done
  >   cmp ours.txt theirs.txt; grep -m1 -o 'MC/DC Coverage.*' ours.txt || echo "no MC/DC in $release"
  > done
  no MC/DC in 14
  MC/DC Coverage for Decision: 100.00%
  MC/DC Coverage for Decision: 100.00%
