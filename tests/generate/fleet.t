Several binaries, from many recordings in one run.

  $ . "$TESTDIR/recordings/tiny_program.sh"
  $ mkdir bin hosts
  $ tiny_program bin/one 0x401000 0x11111111
  $ tiny_program bin/two 0x401000 0x22222222 nop
  $ tiny_program bin/idle 0x401000 0x33333333
  $ maps() { echo "PERF_RECORD_MMAP2 $1/$1: [0x401000(0x1000) @ 0x1000 ${3-0:0 0 0}]: r-xp $2"; }
  $ hits() { repeat "$1" "app $2 $3"; }
  $ generate() { profkit generate --to fdata --no-infer "$@" 2>&1 | sed '/too few/d'; }
  $ { maps 7 /srv/one '<11111111>'; maps 8 /srv/two; maps 9 /bin/sh
  >   hits 6 7 401100; hits 3 8 401101; hits 1 9 401000; } >hosts/a

Without a binary, the sampled files are listed.

  $ profkit generate hosts
    Share    Samples  Build ID                                  File
   60.00%          6  11111111                                  /srv/one
   30.00%          3  -                                         /srv/two
   10.00%          1  -                                         /bin/sh
  $ profkit generate hosts --to json | jq -c '.binaries[0]'
  {"path":"/srv/one","build_id":"11111111","samples":6,"share":0.6}
  $ profkit generate hosts --pid 8
    Share    Samples  Build ID                                  File
  100.00%          3  -                                         /srv/two
  $ profkit generate hosts -o app.afdo
  profkit: pass --program* (glob)
  [2]

A directory stands for the binaries in it. Other files are passed over, and so is a second way to
one binary. The profiles may go into that directory, again and again.

  $ echo notes >bin/notes; objcopy --only-keep-debug bin/one bin/one.debug; ln -s one bin/uno
  $ gcc -c -x c /dev/null -o bin/empty.o
  $ generate hosts --program bin -o bin/out >/dev/null
  $ generate - --program bin --program bin/two -o bin/out --report report.json <hosts/a
  profkit: bin/out/one.fdata: 10 samples read, 6 mapped to the binary
  profkit: bin/out/two.fdata: 10 samples read, 3 mapped to the binary
  profkit: bin/idle: no samples, so no profile
  $ tail bin/out/*
  ==> bin/out/one.fdata <==
  no_lbr
  1 g 0 6
  
  ==> bin/out/two.fdata <==
  no_lbr
  1 g 1 3
  $ jq -c '.binaries[] | [.name, .samples, .share, .no_profile]' report.json
  ["idle",0,0,"it has no samples"]
  ["one",6,0.6,null]
  ["two",3,0.3,null]
  $ generate hosts --program bin -o one.fdata
  profkit: each binary gets a profile of its own, so pass a directory with -o
  [2]
  $ generate hosts --program bin/idle --program bin/notes -o out
  profkit: bin/notes: not an ELF file; pass --failure-mode=all to go on without this binary
  [1]
  $ cp bin/idle idler; generate hosts --program bin/idle --program idler -o out
  profkit: none of the 10 samples is in any of the binaries; for each: no file with its build ID, path or name was loaded; the samples are in /srv/one (6), /srv/two (3), /bin/sh (1)
  [1]

A sample whose branches go through two binaries counts in both, as it does for each by itself.

  $ mkdir both; cp bin/{one,two} both
  $ { maps 7 /srv/one; maps 7 /srv/two | sed s/0x401000/0x7f0000001000/
  >   repeat 4 'app 7 0x7f0000001104/0x401007/P 0x401002/0x7f0000001100/P 0x401009/0x401002/P'
  >   repeat 2 'app 7 0x401009/0x401002/P 0x401103/0x401007/P'; } >calls
  $ generate calls --program both -o both/out && tail both/out/*
  profkit: both/out/two.fdata: 6 samples read, 4 mapped to the binary
  ==> both/out/one.fdata <==
  0 [unknown] 0 1 f 7 0 4
  1 f 2 0 [unknown] 0 0 4
  1 f 9 1 f 2 0 6
  
  ==> both/out/two.fdata <==
  0 [unknown] 0 1 g 0 0 4
  $ for name in one two; do
  >   profkit generate calls --program both/$name --to fdata 2>/dev/null | cmp - both/out/$name.fdata
  > done

A binary is loaded only if it has samples. One that has them and cannot be used stops the run, or
is skipped.

  $ mkdir bare; cp bin/{one,two,idle} bare; strip bare/idle
  $ generate hosts --program bare -o out >/dev/null
  $ strip bare/two; rm -r out
  $ generate hosts --program bare -o out
  profkit: bare/two: the file is stripped; its debug file would be .build-id/22/222222.debug, which was not found; name the directory of its debug file with --debug-dir, or pass --failure-mode=all to go on without this binary
  [1]
  $ generate hosts --program bare -o out --failure-mode=all && ls out
  profkit: warning: bare/two: skipped: the file is stripped; its debug file would be .build-id/22/222222.debug, which was not found
  profkit: out/one.fdata: 10 samples read, 6 mapped to the binary
  profkit: bare/idle: no samples, so no profile
  one.fdata

Two builds of one name each get their own samples and their own file. Without build IDs, the ends
of the paths decide, or else nothing does.

  $ mkdir -p v/{old,new}; cp bin/one v/old/app; cp bin/two v/new/app
  $ { maps 7 /srv/app '<11111111>'; hits 2 7 401100; } >old
  $ { maps 7 /srv/app '<22222222>'; hits 5 7 401101; } >new
  $ generate old new --program v -o builds >/dev/null && tail builds/*
  ==> builds/app.11111111.fdata <==
  no_lbr
  1 g 0 2
  
  ==> builds/app.22222222.fdata <==
  no_lbr
  1 g 1 5
  $ { maps 7 /srv/old/app; maps 8 /srv/new/app; hits 2 7 401100; hits 5 8 401101; } >paths
  $ generate paths --program v -o by-path >/dev/null && diff -r builds by-path
  $ sed 's/<.*>/0:0 0 0/' old | generate - --program v -o out
  profkit: <stdin>: several binaries have the name of '/srv/app', and no build ID says which it is; record with build IDs, or give only the one that ran
  [1]

Samples have to say whose they are where two binaries have one address.

  $ sed 's/^app . //' hosts/a | generate - --program bin -o out
  profkit: <stdin>: two binaries lie at one address, and the samples do not say in which process they were taken; run perf script with -F +pid --show-task-events
  [1]
  $ echo 'S 401100 5' | generate - --program bin -o out
  profkit: <stdin>: these counts do not say which binary they are of; give just that binary
  [1]

A damaged recording adds nothing to any binary, though its good samples came first. Nor does one that
has no samples of a binary that it fits.

  $ { cat hosts/a; echo damaged; } >hosts/b
  $ { maps 8 /srv/two '<99999999>'; hits 9 8 401100; } >hosts/c
  $ generate hosts/[ac] --program bin -o out
  profkit: hosts/c: for bin/two: this recording is of another build of '/srv/two': the build IDs differ; pass the binary that ran, or record again; pass --allow-mismatch to go on anyway
  [1]
  $ generate hosts --program bin -o good --failure-mode=all --report report.json | grep warning
  profkit: warning: hosts/b: skipped: line 14: not a sample, a stack frame or an event as perf script prints them; cannot read all or the rest of 1 such line
  profkit: warning: hosts/c: skipped: for bin/two: this recording is of another build of '/srv/two': the build IDs differ; pass the binary that ran, or record again
  profkit: warning: skipped 2 of 3 inputs
  $ diff -r bin/out good
  $ jq -c '.merged, .skipped, (.inputs[] | [.path, .samples, .share, .skipped != null])' report.json
  1
  2
  ["hosts/a",9,1,false]
  ["hosts/b",0,0,true]
  ["hosts/c",0,0,true]
  $ generate hosts/[bc] --program bin -o out --failure-mode=all --report report.json | tail -1
  profkit: none of the 2 inputs could be read
  [1]
  $ jq .skipped report.json
  2

A recording of another build of one binary still serves the others. Each gets what it would by itself.

  $ { maps 7 /srv/one; hits 9 7 401100; maps 8 /srv/two '<99999999>'; } >upgraded
  $ { maps 7 /srv/one; hits 1 7 401100; maps 8 /srv/two '0:0 5 0'; maps 9 /srv/two '0:0 6 0'
  >   hits 20 8 401101; } >containers
  $ generate hosts/a upgraded --program bin -o out
  profkit: upgraded: for bin/two: this recording is of another build of '/srv/two': the build IDs differ; pass the binary that ran, or record again; pass --failure-mode=all to go on without this binary
  [1]
  $ generate hosts/a upgraded containers --program bin -o mixed --failure-mode=all --report report.json | grep warning
  profkit: warning: upgraded: skipped for bin/two: this recording is of another build of '/srv/two': the build IDs differ; pass the binary that ran, or record again
  profkit: warning: containers: skipped for bin/two: '/srv/two' was recorded as files with different inodes, which may be different builds; record with --buildid-mmap
  $ jq -c '(.binaries[] | [.name, .samples, .skipped_inputs]), [.inputs[].samples]' report.json
  ["idle",0,0]
  ["one",16,0]
  ["two",3,2]
  [1,9,9]
  $ for name in one two; do
  >   generate hosts/a upgraded containers --program bin/$name -o alone/ --failure-mode=all >/dev/null
  > done; diff -r mixed alone

A build tree has links that lead nowhere, several names for one file, and stripped copies. A binary
gets one profile, under its plainest name, whichever name was recorded.

  $ mkdir -p tree/{deps,install}; cp bin/one tree/deps/one-1f3a; ln tree/deps/one-1f3a tree/one
  $ ln -s one tree/alias; ln -s nowhere tree/dangling; ln -s loop tree/loop
  $ gcc -g -x c - -Wl,--build-id=0x44444444 -o tree/full <<<'int main(void) {}'
  $ strip tree/full -o tree/install/lean; cp bin/two tree/two
  $ { maps 7 /srv/one; hits 2 7 401100; maps 8 /srv/one-1f3a; hits 3 8 401100; maps 9 /srv/lean
  >   hits 4 9 "$(printf %x $((0x$(nm tree/full | sed -n 's/ T main$//p') + 0x400000)))"; } >named
  $ generate named --program tree -o tree-out
  profkit: tree-out/one.fdata: 9 samples read, 5 mapped to the binary
  profkit: tree-out/full.fdata: 9 samples read, 4 mapped to the binary
  profkit: tree/two: no samples, so no profile

The report also has a binary that could not be opened.

  $ head -c 200 bin/idle >tree/cut
  $ generate named --program tree -o tree-out --failure-mode=all --report report.json | grep cut
  profkit: warning: tree/cut: skipped: * (glob)
  $ jq -c '.binaries[-1] | [.path, .name, (.no_profile | test("cut short"))]' report.json
  ["tree/cut",null,true]

Weights are exact until the end, in any order and on any number of threads.

  $ generate 3,old --program v/old/app
  no_lbr
  1 g 0 6
  $ for i in {1..10}; do echo 0.1,old; done >list
  $ for threads in 1 2 7; do generate -f list -j$threads --program v/old/app; done
  no_lbr
  1 g 0 2
  no_lbr
  1 g 0 2
  no_lbr
  1 g 0 2
  $ printf '%s\n' 'B 401002 401100 5' 'B 401103 401007 3' >branches
  $ generate 0.5,branches --weighted-input=2,branches --program bin/one
  1 f 2 1 g 0 0 13

Timer samples are mostly one to an address, and a small weight must not round them all away.

  $ printf 'S %s 1\n' 401000 401002 401007 401009 40100b 401100 >sparse
  $ generate 0.34,sparse --program bin/one
  no_lbr
  1 f 2 1
  1 f b 1

A weight scales inferred counts. It does not pass for more samples, which would outweigh the guesses.

  $ mkdir debug
  $ for name in one two; do
  >   clang -g -no-pie -x c - -Wl,--build-id -o debug/$name <<<"int $name; int main(void) { return $name ? 1 : 2; }"
  > done
  $ main=$(nm debug/one | sed -n 's/^0*\(.*\) T main$/\1/p')
  $ { maps 7 /srv/one; maps 8 /srv/two; hits 50 7 $main; hits 1 8 $main; } >timed
  $ total() { profkit generate $1,timed --program debug/one --text 2>/dev/null | awk -F: '/^main/ { print $2 }'; }
  $ echo $((($(total 1000) + $(total 1) * 5) / ($(total 1) * 10)))
  100

A binary that a small weight leaves nothing of does not stop the others. A failure to write names its binary.

  $ profkit generate 0.1,timed --program debug -o light 2>&1 | grep 'no profile'; ls light
  profkit: warning: debug/two: no profile: its samples are too few to give any function a count
  one.afdo
  $ profkit generate timed --program debug --to bolt-yaml --llvm-bolt false -o light 2>&1 | sed -n '$p'
  profkit: debug/one: only llvm-bolt can * (glob)
  [1]

Only generate takes a directory of binaries.

  $ mkdir plain; cp bin/one plain; profkit validate good/two.fdata --program plain
  profkit: plain: this directory has binaries, but here it can only stand for IR or profiles; name each binary
  [1]

No profile replaces a recording.

  $ cp hosts/a good/one.fdata
  $ generate good/one.fdata --program bin -o good
  profkit: good/one.fdata: this would replace a file that the command reads; write to another file
  [2]

A process may load, replace and reload libraries in any order. Each sample counts once, for what lay
at its address then.

  $ at() { maps 7 "$2" | sed "s/0x401000/0x$1000/"; }
  $ { at 5 /srv/one; at 6 /srv/two; at 7 /srv/idle; hits 1 7 5100; at 8 /srv/one; hits 2 7 5100
  >   at 6 /bin/sh; hits 4 7 6101; at 5 /srv/two; hits 8 7 5101; hits 16 7 8100
  >   at 9 /srv/idle; at a /srv/one; hits 32 7 5101; hits 64 7 a100; } >reloads
  $ generate reloads --program bin -o reloaded >/dev/null; grep -r ' g ' reloaded | sort
  reloaded/one.fdata:1 g 0 83
  reloaded/two.fdata:1 g 1 40
