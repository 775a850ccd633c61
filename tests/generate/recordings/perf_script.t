The forms that the text of perf script takes, whose samples are whose, and what is said of them.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"

In "moved", the run of process 77 is repeated in process 88, at other addresses. "mixed" takes turns
between the two.

  $ record 16 calls clang_probes
  $ sed -E 's/0x5[56]/0x1&/g; s/0x10x/0x1/g; s|77/77|88/88|' branches >moved
  $ tag() { sed "/^PERF/!s/^/ $1 401190/" "$2"; }
  $ paste -d '\n' <(tag 77 branches) <(tag 88 moved) >mixed
  $ quietly generate branches -o once
  $ quietly generate branches branches -o twice

Other fields and other spacing give the same profile. `each_sample` rewrites the samples with an awk
action, which may use their `ip`.

  $ same_as() { quietly generate - | cmp - $1; }
  $ each_sample() {
  >   awk '/^PERF/ { print; next } { split($1, ends, "/"); ip = substr(ends[2], 3) }'"{ $1 }" branches
  > }
  $ each_sample 'printf " %16s%s\n", ip, $0' | same_as once
  $ each_sample 'printf "%16s %5d/%-5d [003] 12.5: %10d cycles:u:  %16s add+0x1 (/a b/app)%s\n",
  >   "my app", 77, 78, 1009, ip, $0' | same_as once
  $ each_sample 'printf "%16s %7d %16s%s\n", "dd", 77, ip, $0' | same_as once
  $ each_sample '$1 = $1; gsub(/ /, "\t"); print 77, ip, $0' | same_as once
  $ sed -E '/^PERF/!s/(0x[0-9a-f]+)/\1(\/a b\/app)/g' branches | same_as once
  $ sed 's|/P/-/-/0||g; s/^PERF/  app 77 12.5: PERF/' branches | same_as once
  $ { printf '\xef\xbb\xbf# captured on\n'; sed 's/$/ \r/' branches; } | head -c -3 | same_as once
  $ zstd -c branches | same_as once

So they do with call stacks.

  $ quietly generate stacks -o nested
  $ sed 's/^ 0x/0x/' stacks | same_as nested
  $ sed 's/^ 0x/  401190 0x/' stacks | same_as nested
  $ sed 's/^$/\napp    77/; /^\t/s/$/ f(int, long)+0x4 (\/bin\/app)/' stacks | same_as nested
  $ sed 's/^$/   77 /; /^\t/s/.*/& g (inlined)\n&/' stacks | same_as nested
  $ sed 's/^\t/  /; s/$/\r/' stacks | same_as nested

Each process has its own mappings.

  $ quietly generate mixed | cmp - twice
  $ paste -d '\n' branches moved | same_as twice
  $ quietly generate mixed --pid 88 | cmp - once
  $ generate mixed --pid 5
  profkit: *it did not run in the chosen process* (glob)
  [1]

So it is with another program at the same address, a child that inherits the binary, and an exec.

  $ sed '/^PERF.* 77.77/{p; s|77/77|99/99|; s|/app$|/other|}; /^ 77/{p; s/77/99/}' mixed |
  >   same_as twice
  $ sed -e '/^ 77/i PERF_RECORD_FORK(5:5):(77:77)' -e '/^ 77/s/77/5/' mixed | same_as twice
  $ sed '/^ 77/i PERF_RECORD_COMM exec: sh:77/77' mixed | same_as once

A thread belongs to its process.

  $ sed '/^ 77/s/77/78/' mixed >threads
  $ sed '1i PERF_RECORD_FORK(77:78):(77:77)' threads >named
  $ quietly generate named --pid 77 | cmp - once
  $ quietly generate named --pid 88 | cmp - once
  $ quietly generate threads --pid 88 | cmp - once
  $ generate threads --pid 77
  profkit: threads: * samples of unknown threads may be of process 77; run perf script with --show-task-events* (glob)
  [1]

The threads of another program at the same address do not count.

  $ sed -e '/^PERF.* 77.77/{p; s|77/77|99/99|; s|/app$|/other|}; /^ 78/{p; s/78/98/}' \
  >   -e '1i PERF_RECORD_FORK(99:98):(99:99)' named | same_as twice

The binary is found by build ID, then by path, then by name.

  $ readelf -n app | sed -n 's/.*Build ID: //p' >id
  $ test -s id
  $ sed "/\/app$/{s/00:00 0 0/<$(cat id)>/; s/app$/renamed/}" branches | same_as once
  $ sed '/\/app$/s/00:00 0 0/<0123456789abcdef>/' branches | generate -
  profkit: *the build IDs differ* (glob)
  [1]
  $ sed 's| /.*/app$| /usr/bin/app (deleted)|' branches | same_as once
  $ sed '/77.77/s| /.*/app$| /old/app|' mixed >namesake
  $ quietly generate namesake | cmp - once
  $ cat namesake | generate -
  profkit: *another file of its name* (glob)
  [1]

A mapping below the code does no harm, though llvm-profgen stops at it.

  $ sed -E '/\/app$/{h; s/\[[^ ]* @ [^ ]*/[0x1000(0x100) @ 0/; s/r-xp/r--p/; p; g}' branches |
  >   same_as once

A sample outside the binary is still counted as read.

  $ { cat branches; echo ' 0x1/0x2'; } | generate - 2>&1 >/dev/null |
  >   grep -c " $(($(grep -vc PERF branches) + 1)) samples read, "
  1

What is not counted is explained.

  $ sed '30s/P.*/P 0xzz/; 40s/.*/what?/' branches >damaged
  $ generate damaged
  profkit: damaged:30: not a sample, *; cannot read all or the rest of 2 such lines; pass --allow-loss* (glob)
  [1]
  $ generate damaged --allow-loss 2>&1 >/dev/null | grep :30:
  profkit: warning: damaged:30: not a sample, a stack frame or an event as perf script prints them; skipped all or the rest of 2 such lines
  $ sed 's|/app$|/other|' branches | generate -
  profkit: */other (* (glob)
  [1]
  $ grep -v PERF branches | generate -
  profkit: *run perf script with --show-mmap-events* (glob)
  [1]
  $ grep PERF branches | generate -
  profkit: <stdin>: there are no samples* (glob)
  [1]
  $ tr '\n' '\r' <branches | generate -
  profkit: *end lines with LF or CRLF (glob)
  [1]
  $ generate app
  profkit: app: not perf.data, the text of perf script* (glob)
  [1]
  $ printf '2\n10-20:1\n30->40:1\n' | generate -
  profkit: <stdin>:3: expected a range such as* (glob)
  [1]
  $ generate branches stacks 2>&1 >/dev/null | grep callers
  profkit: warning: *the others count without their callers; * (glob)
  $ profkit generate stacks --program app --skip-symbolization -o counts 2>/dev/null
  $ generate branches counts >/dev/null
  profkit: warning: *the others count without their callers; * (glob)
  $ generate stacks counts 2>&1 | sed -n /warning/p
  $ generate branches --format extbinary
  profkit: --format and --to* (glob)
  [2]
  $ profkit generate branches -o out.afdo
  profkit: pass --program* (glob)
  [2]
  $ build_recorded calls clang_probes -O1
  $ generate branches
  profkit: branches: this recording is of another build* (glob)
  [1]

The kernel is where its text was mapped.

  $ record 16 calls clang_lines -no-pie
  $ quietly generate branches -o expected
  $ text=$(readelf -SW app | sed -n 's/.* \.text *PROGBITS *0*\([0-9a-f]*\).*/\1/p')
  $ echo "PERF_RECORD_MMAP -1/0: [0xffffffff81$text(0x9000) @ 0]: x [kernel.kallsyms]_stext" >kernel
  $ sed -E '/^PERF/d; s/0x(......)\//0xffffffff81\1\//g' branches >>kernel
  $ quietly generate kernel --kernel | diff expected -
  $ generate kernel 2>&1 | grep kallsyms
  profkit: *the samples are in [kernel.kallsyms]_stext (*; for vmlinux, pass --kernel (glob)
  [1]

Without mappings, an executable is taken to be at its own address.

  $ grep -v PERF branches | generate - 2>&1 >unmapped | grep preferred
  profkit: *taken to be at its preferred address* (glob)
  $ diff expected unmapped
