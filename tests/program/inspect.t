Reading binaries, as inspect shows it.

  $ cp "$TESTDIR/sample.c.in" sample.c
  $ build() { clang -fuse-ld=lld -O2 "$@"; }
  $ with_lines() { build -g -fdebug-info-for-profiling "$@"; }
  $ with_probes() { build -g -fpseudo-probe-for-profiling -fno-unique-internal-linkage-names "$@"; }

A binary may come compressed or through a pipe.

  $ with_probes sample.c -gz=zlib -o binary
  $ objcopy --compress-debug-sections=zlib-gnu binary old
  $ profkit inspect binary >expected
  $ profkit inspect old | diff expected -
  $ zstd -c binary | profkit inspect - | diff expected -
  $ profkit inspect <(cat binary) | diff expected -

A stripped binary needs its own debug file.

  $ with_probes sample.c -Wl,--build-id -o binary
  $ objcopy --only-keep-debug binary debug
  $ strip binary -o stripped
  $ profkit inspect stripped
  profkit: stripped: the file is stripped; its debug file would be .build-id/* (glob)
  [1]
  $ profkit inspect binary >expected
  $ profkit inspect stripped --debug-file debug | diff expected -
  $ profkit inspect debug
  profkit: debug: the file has no code* (glob)
  [1]
  $ profkit inspect stripped --debug-file absent
  profkit: absent: cannot open: No such file or directory
  [1]
  $ echo text >text
  $ profkit inspect stripped --debug-file text
  profkit: text: not an ELF file
  [1]
  $ objcopy --add-gnu-debuglink=debug stripped
  $ profkit inspect "$PWD/stripped" | diff expected -
  $ mkdir bin
  $ ln -s ../stripped bin/link
  $ profkit inspect bin/link | diff expected -
  $ with_probes sample.c -Wl,--build-id -DGREETING='"howdy"' -o other
  $ profkit inspect stripped --debug-file other
  profkit: other: this debug file is of another build* (glob)
  [1]

Without build IDs a debug file is checked by its layout.

  $ gcc -O2 -g sample.c -Wl,--build-id=none -o binary
  $ objcopy --only-keep-debug binary debug
  $ strip binary -o stripped
  $ profkit inspect binary >expected
  $ profkit inspect stripped --debug-file debug | diff expected -
  $ gcc -O2 -g sample.c -O0 -Wl,--build-id=none -o other
  $ profkit inspect stripped --debug-file other
  profkit: *of another build* (glob)
  [1]

Static functions that share a name draw a warning.

  $ cat >one.c <<END
  > static __attribute__((noinline)) int twin(int x) { return x * 3; }
  > int other(int); int main(int x, char **y) { return twin(x) + other(x); }
  > END
  $ cat >two.c <<END
  > volatile int sink; static void twin(int x) { if (x) sink++; }
  > int other(int x) { twin(x); return 0; }
  > END
  $ with_probes one.c two.c -o binary
  $ profkit inspect binary >/dev/null
  profkit: warning: *1 function has the name of another with a different checksum, such as 'twin'* (glob)

Bytes that are no instructions draw a warning.

  $ echo 'int main(void) { __asm__(".byte 6, 7"); }' >odd.c
  $ gcc -O2 -g odd.c -o binary
  $ profkit inspect binary >/dev/null
  profkit: warning: *2 bytes of code could not be decoded* (glob)

So do probes without debug information.

  $ with_probes sample.c -o binary
  $ strip --strip-debug binary
  $ profkit inspect binary >/dev/null
  profkit: warning: *has probes but no debug information* (glob)

A profile is a program too, but has no debug file.

  $ printf 'f:1:1\n 1: 1\n' | tee profile | profkit inspect - | grep sampled
  *sampled: true (glob)
  $ profkit inspect profile --debug-file binary
  profkit: profile: not an ELF file* (glob)
  [1]

What cannot be read is an error that says why, and leaves no output.

  $ refused() { profkit inspect $1 -o program.yaml; test $? = 1 -a ! -e program.yaml; }
  $ build sample.c -o binary && refused binary
  profkit: *no debug information; rebuild it with -g* (glob)
  $ build sample.c -gline-tables-only -o binary && refused binary
  profkit: *does not say where functions begin* (glob)
  $ clang -O2 -g sample.c -c -o binary && refused binary
  profkit: *an object file; pass the linked executable* (glob)
  $ with_lines sample.c --target=riscv64-linux-gnu -nostdlib -shared -fPIC -o binary && refused binary
  profkit: *another processor* (glob)
  $ with_lines sample.c -gsplit-dwarf -o binary && rm *.dwo && refused binary
  profkit: *.dwo' was not found* (glob)
  $ gcc -O2 -g sample.c -gdwarf-4 -gsplit-dwarf -o binary && rm *.dwo && refused binary
  profkit: *.dwo' was not found* (glob)

That goes for a file with a part missing.

  $ with_lines sample.c -o lines
  $ head -c 5000 lines >binary && refused binary
  profkit: *the ELF file is cut short* (glob)
  $ printf '\177ELF' >binary && refused binary
  profkit: *the ELF header is damaged* (glob)
  $ objcopy -R .debug_line lines binary && refused binary
  profkit: *.debug_line* (glob)
  $ with_probes sample.c -o probes
  $ strip -N diamond probes -o binary && refused binary
  profkit: *the symbol of 'diamond' was stripped* (glob)
  $ objcopy -R .pseudo_probe_desc probes binary && refused binary
  profkit: *no .pseudo_probe_desc* (glob)

And it goes for a damaged section.

  $ damage() {
  >   printf "$2" >bytes && llvm-objcopy --update-section $1=bytes probes binary && refused binary
  > }
  $ damage .debug_info 'damaged beyond repair'
  profkit: *.debug_info: unit is cut short* (glob)
  $ damage .debug_abbrev '\0'
  profkit: *.debug_info: an entry is damaged* (glob)
  $ damage .debug_line '\2\0\0\0\11\0'
  profkit: *.debug_line: line table version 9* (glob)
  $ damage .pseudo_probe '12345678\1\0\1\17\0'
  profkit: *.pseudo_probe: unknown probe type 15* (glob)
  $ damage .pseudo_probe_desc 12345678
  profkit: *.pseudo_probe_desc: checksum is cut short* (glob)
