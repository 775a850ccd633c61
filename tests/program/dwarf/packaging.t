However the debug information is compressed or spread over files, it describes the same program.
Needs: g++, dwz.

  $ cat >shape.h <<'END'
  > extern volatile int sink;
  > [[noreturn]] void give_up();
  > struct shape {
  >   int sides, size, weight, colour;
  >   int area(int n) const { return n > sides ? sink += size : sink ^= n; }
  >   int scale(int n) const { if (!n) give_up(); return area(n) + area(weight); }
  > };
  > END
  $ cat >main.cpp <<'END'
  > #include "shape.h"
  > volatile int sink;
  > int other(shape *, int);
  > int main(int n, char **) {
  >   shape s = {sink, sink, sink};
  >   for (int i = 0; i < n; i++) sink = s.scale(i + sink);
  >   return other(&s, n);
  > }
  > END
  $ cat >other.cpp <<'END'
  > #include "shape.h"
  > void give_up() { for (;;) sink = 0; }
  > int other(shape *s, int n) {
  >   auto twice = [&](int k) { return s->scale(k) * s->scale(sink); };
  >   while (n--) sink = twice(n);
  >   return sink;
  > }
  > END
  $ build() { rm -f ./*.dw?; "$@" -O2 -ffunction-sections -c main.cpp other.cpp && g++ main.o other.o -o app; }
  $ same() { profkit inspect "$@" | diff expected - | sed -n 1,5p; }

Compressed sections:

  $ build clang++ -g -fdebug-info-for-profiling && profkit inspect app >expected
  $ grep -c 'depth: 3' expected | grep -cv '^0'
  1
  $ for kind in zlib zstd; do llvm-objcopy --compress-debug-sections=$kind app packed && same packed; done
  $ objcopy --compress-debug-sections=zlib-gnu app packed && same packed

A large section is mapped into memory, packed or not:

  $ objcopy --dump-section .debug_str=strings app && { head -c 17M /dev/urandom && printf '\0'; } >>strings
  $ llvm-objcopy --update-section .debug_str=strings app large && same large
  $ llvm-objcopy --compress-debug-sections=zstd large packed && same packed

Split DWARF, in .dwo files, in the object files or in a package, with either version of its index:

  $ for flags in -gdwarf-4 -gdwarf-5 '-gdwarf-5 -gdwarf64' '-gdwarf-5 -fdebug-types-section'; do
  >   build clang++ $flags -fdebug-info-for-profiling && profkit inspect app >expected
  >   build clang++ $flags -fdebug-info-for-profiling -gsplit-dwarf=single && same app
  >   build clang++ $flags -fdebug-info-for-profiling -gsplit-dwarf && same app
  >   case $flags in *64) ;; *) llvm-dwp -e app -o app.dwp && rm ./*.dwo && same app ;; esac
  > done
  $ for flags in '-gdwarf-5 -fdebug-types-section' -gdwarf-5 -gdwarf-4; do
  >   build g++ $flags && profkit inspect app >expected
  >   build g++ $flags -gsplit-dwarf && same app
  > done
  $ dwp main.dwo other.dwo -o app.dwp && mkdir kept && mv ./*.dwo kept && same app

Those files are also found in the debug directories. One that is missing or stale is named.

  $ mkdir packages && mv app.dwp packages
  $ same app --debug-dir packages
  $ same app --debug-dir kept
  $ dwp kept/main.dwo -o app.dwp && profkit inspect app
  profkit: app: the split debug information 'other.dwo' was not found, and app.dwp lacks it; pass its directory with --debug-dir
  [1]
  $ same app --debug-dir kept
  $ cp kept/main.dwo other.dwo && profkit inspect app
  profkit: */other.dwo: this split debug information is of another build than the binary; * (glob)
  [1]
  $ rm other.dwo && echo 'int f() { return 1; }' >f.cpp && g++ -gdwarf-4 -gsplit-dwarf -c f.cpp
  $ dwp f.dwo -o app.dwp && profkit inspect app
  profkit: app.dwp: this split debug information is of another build than the binary; * (glob)
  [1]

dwz moves what units share into partial units, and what files share into a common file. It
makes the paths of sources absolute there.

  $ same() { profkit inspect "$@" | sed -E 's|(source-file: )"/.*/(.*)"|\1\2|' | diff expected -; }
  $ build g++ -g && profkit inspect app >expected
  $ cp app one && dwz one && same one
  $ mkdir -p debug/.dwz
  $ for version in '' -5; do
  >   cp app one && cp app two && dwz $version -m common -M /usr/lib/debug/.dwz/shapes.debug one two
  >   mv common debug/.dwz/shapes.debug && same one --debug-dir debug
  > done
  $ profkit inspect one
  profkit: one: dwz moved a part of the debug information to '/usr/lib/debug/.dwz/shapes.debug', which was not found; pass its directory with --debug-dir
  [1]
  $ cp app debug/.dwz/shapes.debug && profkit inspect one --debug-dir debug
  profkit: debug/.dwz/shapes.debug: this common debug file is of another build; * (glob)
  [1]
  $ cp app one && cp app two && dwz -r -m debug/common one two && same one

Line tables are read only for the code that ran. A damaged one stops the run if it is needed.

  $ build clang++ -gdwarf-5 && objcopy --dump-section .debug_line=lines app
  $ printf '\11' | dd of=lines bs=1 seek=4 conv=notrunc status=none
  $ objcopy --update-section .debug_line=lines app
  $ ran() { llvm-nm app | awk -v name="$1" '$3 == name { print "F", $1, $1, 10 }' >records; }
  $ ran _Z5otherP5shapei && profkit generate records --program app -o out 2>/dev/null
  $ ran main && profkit generate records --program app -o out
  profkit: app: offset 0x*: .debug_line: line table version 9; rebuild with -gdwarf-5 (glob)
  [1]
