Samples are counted only if they are of this build.

  $ . "$TESTDIR/tiny_program.sh"
  $ tiny_program app 0x401000 0x11111111
  $ map='map 7 401000 1000 5 /bin/app'
  $ sample='sample 0 7 401100'

Build IDs are compared, also in a list that early perf 6.12 padded.

  $ assemble 'event 0 0 -' "$map" 'build 2 3333 [vdso] 24' 'build 2 11111111 /bin/app 24' <<<$sample >data
  $ fdata data
  no_lbr cycles:
  1 g 0 1
  $ tiny_program app 0x401000 0x22222222
  $ fdata data
  profkit: data: this recording is of another build of '/bin/app': the build IDs differ; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]
  $ fdata data --allow-mismatch
  no_lbr cycles:
  1 g 0 1
  $ tiny_program app 0x401000 none
  $ fdata data 2>&1 | grep -c 'the build IDs differ'
  1
  [1]

BOLT needs as many timer samples as a compiler does.

  $ for count in 999 1000; do echo S 401100 $count | profkit generate - --program app -o out.fdata; done
  profkit: warning: 999 timer samples are too few to gain much from; record at least 1000, and better 50000

Without build IDs, a few addresses inside instructions give another build away.

  $ { repeat 97 "$sample"; repeat 3 'sample 0 7 401101'; } | assemble 'event 0 0 -' "$map" >data
  $ fdata data
  profkit: data: this recording is of another build: 3% of its addresses in the binary are not at an instruction; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]
  $ fdata data --ignore-build-id 2>&1 | grep -c 'not at an instruction'
  1
  [1]
  $ fdata data --allow-mismatch | grep ' g 0 '
  1 g 0 97
  $ printf 'S %s 1\n' 401001 401003 401101 401100 | fdata -
  profkit: <stdin>: this recording is of another build: 75% of its addresses in the binary are not at an instruction; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]

So does code past the end of the binary's, where BOLT puts what it has rewritten. Libraries lie further
off, or are marked.

  $ printf 'S %s 9\n' 401100 800000 800004 800010 | fdata -
  profkit: <stdin>: this recording is of another build, with code past the end of this one's, as BOLT adds it; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]
  $ printf 'S %s 9\n' 401100 X:80000{0,4,8} 7f000000100{0,4,8} | fdata - 2>/dev/null | tail -1
  1 g 0 9
  $ printf '%s\n' 'PERF_RECORD_MMAP2 7/7: [0x'{'401000(0x1000) @ 0x1000','800000(0x1000) @ 0x400000'}' 00:00 0 0]: r-xp /opt/app' \
  >   ' 401100' ' 800000' | fdata - 2>&1 | grep -c 'as BOLT adds it'
  1
  [1]

One path may have held two files. Copies in several places have a build ID each.

  $ tiny_program app 0x401000 0x11111111
  $ second() {
  >   assemble 'event 0 0 -' "$map" "map 8 401000 1000 $1 $2" 'build 2 11111111 /bin/app' "build 2 11111111 $2" \
  >     "$sample" <<<'sample 0 8 401002'
  > }
  $ second 6 /bin/app | fdata -
  profkit: <stdin>: '/bin/app' was recorded as files with different inodes, which may be different builds; record with --buildid-mmap; or choose a process with --pid; if the files are copies of one build, pass --allow-mismatch
  [1]
  $ second 6 /bin/app | fdata - --pid 8 2>/dev/null
  no_lbr cycles:
  1 f 2 1
  $ second 5 /bin/app | fdata - | tee expected
  no_lbr cycles:
  1 f 2 1
  1 g 0 1
  $ second 6 /opt/app | fdata - | diff expected -

A process cannot be chosen by its addresses if another has the same.

  $ for pid in 7 8; do
  >   echo "PERF_RECORD_MMAP2 $pid/$pid: [0x401000(0x1000) @ 0x1000 00:00 0 0]: r-xp /bin/app"
  > done | sed '$a\ 401100' | fdata - --pid 7
  profkit: <stdin>: the samples name no process, and process 7 has the binary at the same address as another; run perf script with -F +pid
  [1]

A kernel is known by its addresses. perf may list it under the path of a vmlinux, and old versions
give its address only as the offset.

  $ tiny_program app 0xffffffff81000000 0x11111111
  $ kernel() {
  >   assemble 'event 0 0 -' "map ffffffff $1 ffffffff9a000000 0 [kernel.kallsyms]_stext" \
  >     "build 1 $2 /boot/vmlinux" 'build 1 4444 /lib/modules/a.ko.xz' <<<'sample 0 7 ffffffff9a000100'
  > }
  $ kernel ffffffff9a000000 11111111 | fdata - | tee expected
  no_lbr cycles:
  1 g 0 1
  $ kernel 0 11111111 | fdata - | diff expected -
  $ kernel ffffffff9a000000 22222222 | fdata -
  profkit: <stdin>: this recording is of another build of '[kernel.kallsyms]_stext': the build IDs differ; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]

It runs straight through its calls to ftrace, and through jumps that a static key has turned off.

  $ tiny_program app 0xffffffff81000000 0x11111111 'call __fentry__; 2: jmp 3f; nop; 3:
  >   .pushsection .rodata; __start___jump_table: .long 2b - ., 0; .quad 0; __stop___jump_table:
  >   .popsection'
  $ k=ffffffff81000
  $ repeat 60 "sample 0 7 0 ${k}10b/${k}007 ${k}002/${k}100" |
  >   assemble 'event 0 0 8' "map ffffffff ${k}000 0 0 [kernel.kallsyms]_stext" | fdata - 2>/dev/null
  1 f 2 1 g 0 0 60
