With the program, show and pprof give files and lines in place of probe ids and offsets.

  $ [ "$(uname -m)" = x86_64 ] || exit 80
  $ . "$SUPPORT/builds.sh"; . "$SUPPORT/common.sh"
  $ cp "$TESTDIR/../annotate/counts.c.in" counts.c
  $ clang_probes -DRECORDED counts.c -x c "$SOURCE_DIR/tests/generate/recorder.c.in" -o app
  $ ./app 100 32 >branches && quietly generate branches -o probes.txt
  $ places() { sed -n 's/^ *\([^ ]*:[0-9]*\): [0-9]*\(, calls: [a-z]*\)\?.*/\1\2/p' | uniq; }
  $ profkit show probes.txt --program app --function turn | places
  counts.c:23
  counts.c:25, calls: often
  counts.c:27
  counts.c:28
  counts.c:16
  counts.c:19
  counts.c:19, calls: seldom
  counts.c:20
  $ profkit show probes.txt --program app --function turn --json |
  >   jq -c '.functions[0] | [.file, (.body[] | select(.calls) | .source_line), .callsites[].source_line]'
  ["counts.c",25,28]
  $ profkit show probes.txt --program app | sed -n 's/.*  \(often .*\)/\1/p'
  often at counts.c:4

A function of another build keeps its probe ids.

  $ awk '/^[^ ]/ { own = /^often:/ } own && /CFGChecksum/ { $0 = " !CFGChecksum: 7" } 1' probes.txt >stale.txt
  $ profkit show stale.txt --program app --function often | grep -c '^  1: '
  1

pprof gets each function's file and first line. A profile by line then reads back the same.

  $ printf '%s\n' often:5:0 ' 2: 5' turn:7:0 ' 2: 7' >lines.txt
  $ clang_lines counts.c -o lines
  $ profkit convert lines.txt --program lines -o lines.pb && grep -ac counts.c lines.pb
  2
  $ profkit convert lines.pb --to text -o - | grep -v '^#'
  turn:7:0
   2: 7
  often:5:0
   2: 5

The counts of probes are not those of lines, and are not read back as if they were.

  $ profkit convert probes.txt --program app -o probes.pb && profkit show probes.pb
  profkit: probes.pb: this pprof file was made from a profile that does not count by source line, so it cannot be read back; pass the profile that it was made from
  [1]
  $ profkit convert probes.txt --program probes.txt -o ids.pb && profkit show ids.pb | grep Kind
  profkit: warning: the output has no source lines: the program has source lines for none of the profile's functions; give the build that was profiled, with its debug information
  Kind:       probe-based, without contexts

BOLT's offsets get their lines too.

  $ printf '%s\n' no_lbr '1 often 4 5' | profkit show - --program lines --function often
  Function: often: total 5
    sample 4: 5, at counts.c:6

Counters are not on lines.

  $ clang -g -fprofile-generate counts.c -o counted && LLVM_PROFILE_FILE=raw ./counted
  $ profkit show raw --program counted
  profkit: an instrumentation profile does not count by source line; 'profkit annotate' shows its counts beside the source
  [1]
