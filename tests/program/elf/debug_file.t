A debug file has to be the binary's own. These two builds have no build IDs, and their sections have
the same places; only the order of two functions differs.

  $ first='int f(int x) { return x + 1; }' second='int g(int x) { return x / 7; }'
  $ main='int main(int n, char **v) { return n; }'
  $ printf '%s\n' "$first" "$second" "$main" >own.c
  $ printf '%s\n' "$second" "$first" "$main" >other.c
  $ for build in own other; do
  >   gcc -O1 -g -no-pie -Wl,--build-id=none $build.c -o $build
  >   objcopy --only-keep-debug $build $build.debug
  > done
  $ strip own -o stripped
  $ profkit inspect own >expected
  $ for file in own own.debug; do profkit inspect stripped --debug-file $file | diff expected -; done
  $ profkit inspect stripped --debug-file other
  profkit: other: this debug file is of another build: its code differs from the binary's; pass --allow-mismatch to go on anyway
  [1]
  $ profkit inspect stripped --debug-file other.debug
  profkit: other.debug: this debug file is of another build: its functions have other sizes than the binary's; * (glob)
  [1]

If only the lines have moved, the checksum in .gnu_debuglink tells.

  $ sed -i '1i\\' own.c
  $ gcc -O1 -g -no-pie -Wl,--build-id=none own.c -o moved
  $ objcopy --only-keep-debug moved moved.debug
  $ objcopy --add-gnu-debuglink=own.debug stripped linked
  $ for file in own own.debug; do profkit inspect linked --debug-file $file | diff expected -; done
  $ profkit inspect linked --debug-file moved.debug
  profkit: moved.debug: this debug file is of another build: its checksum is not the one in the binary's .gnu_debuglink; * (glob)
  [1]

A binary with a build ID needs a debug file with the same.

  $ gcc -O1 -g -no-pie -Wl,--build-id own.c -o identified
  $ profkit inspect identified --debug-file moved.debug
  profkit: moved.debug: this debug file is of another build: it does not have the binary's build ID; * (glob)
  [1]

Every command checks, and takes the file all the same if told to.

  $ printf 'f:10:1\n 0: 10\ng:10:1\n 0: 10\n' >profile.txt
  $ llvm-nm own | awk '$3 == "f" { print "S", $1, 10 }' >records
  $ for command in 'inspect linked' 'generate records --program linked -o out' \
  >     'generate records --program linked -o out.fdata' 'remap profile.txt --program linked -o out' \
  >     'merge profile.txt --program linked -o out' 'infer profile.txt --program linked -o out' \
  >     'validate profile.txt --program linked' 'report profile.txt --program linked -o out.html'; do
  >   profkit $command --debug-file moved.debug >/dev/null 2>said
  >   test $? = 1 && grep -q 'debug file is of another build' said || echo "accepted: $command"
  >   profkit $command --debug-file moved.debug --allow-mismatch >/dev/null 2>said || cat said
  > done

A debug file is searched for as gdb does it. One that is missing is named.

  $ gcc -O1 -g -no-pie -Wl,--build-id=0x0123abcd own.c -o full
  $ profkit inspect full >expected
  $ objcopy --only-keep-debug full app.debug
  $ mkdir bin && objcopy --strip-all --add-gnu-debuglink=app.debug full bin/app
  $ profkit inspect bin/app
  profkit: bin/app: the file is stripped; its debug file would be .build-id/01/23abcd.debug or app.debug, which was not found; pass its debug file with --debug-file, or its directory with --debug-dir
  [1]
  $ for place in two/.build-id/01/23abcd.debug bin/app.debug bin/.debug/app.debug \
  >     "two/$(pwd -P)/bin/app.debug" two/app.debug; do
  >   install -D app.debug "$place"
  >   profkit inspect bin/app --debug-dir one --debug-dir two | diff expected -
  >   rm "$place"
  > done

A file of another build is passed over, and is named if there is no better one.

  $ install -D moved.debug one/.build-id/01/23abcd.debug
  $ profkit inspect bin/app --debug-dir one --debug-dir two
  profkit: one/.build-id/01/23abcd.debug: this debug file is of another build: * (glob)
  [1]
  $ cp app.debug two/.build-id/01/23abcd.debug
  $ profkit inspect bin/app --debug-dir one --debug-dir two | diff expected -

Every command that takes a program searches.

  $ for command in remap merge infer validate report; do
  >   profkit $command profile.txt --program bin/app --debug-dir two -o $command.out 2>said || cat said
  > done
