The text of `simpleperf inject`. aarch64.t has it for a whole run.

  $ . "$SUPPORT/common.sh"
  $ . "$TESTDIR/tiny_program.sh"
  $ tiny_program app 0x401000 0x11111111
  $ tiny_program other 0x401000 0x22222222
  $ counts() { printf '%s\n' 2 1007-1009:$1 100b-100b:1 0 2 "1002->1100:$1" "1009->1002:$(($1 - 1))"; }
  $ named() { counts $1 && printf '// %s\n' "build_id: 0x$2"00000000000000000000000000000000 "$3" && echo; }

The binary is found by its build ID, which simpleperf pads, or by its name if that is all zeros. A text
without comments is of the binary that is given.

  $ named 5 11111111 /data/renamed | fdata - | tee expected
  1 f 2 1 g 0 0 5
  1 f 9 1 f 2 0 4
  1 f 9 1 f b 0 1
  $ named 5 00000000 /data/app | fdata - | diff expected -
  $ counts 5 | fdata - | diff expected -
  $ named 5 33333333 /data/app | fdata -
  profkit: <stdin>: this recording is of another build of '/data/app': the build IDs differ; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]
  $ named 5 33333333 /data/third | fdata -
  profkit: app: none of the 6 samples is in this binary: no file with its build ID, path or name was loaded; the samples are in /data/third (6)
  [1]

A file with several binaries needs no splitting.

  $ { echo '// Please split this file.'; named 5 11111111 /data/app; named 8 22222222 /data/other; } >both
  $ quietly fdata both | diff expected -
  $ quietly profkit generate both --program app --program other --to fdata -o out && grep ' g ' out/*
  out/app.fdata:1 f 2 1 g 0 0 5
  out/other.fdata:1 f 2 1 g 0 0 8
  $ profkit generate both
    Share    Samples  Build ID                                  File
   60.00%          9  2222222200000000000000000000000000000000  /data/other
   40.00%          6  1111111100000000000000000000000000000000  /data/app

Addresses count only where there are no ranges, or on request.

  $ printf '%s\n' 0 1 1100:7 0 | fdata -
  no_lbr
  1 g 0 7
  $ printf '%s\n' 1 1007-1009:2 1 1100:7 0 | fdata - --basic-events
  no_lbr
  1 g 0 7

Damage is located.

  $ named 5 11111111 /data/app | sed '$d; /1009->/d' | fdata -
  profkit: <stdin>:7: expected a branch such as 1ac->190:14, not '// build_id: 0x1111111100000000000000000000000000000000'
  [1]
  $ printf '%s\n' 0 2 1100:7 | fdata -
  profkit: <stdin>:4: the file ends where an address such as 190:7 should be
  [1]
