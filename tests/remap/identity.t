A profile has to belong to the program that it is given with. Two unrelated programs share main and
the standard library, which has most of the samples:

  $ program() { echo 'format: profkit-program'; echo 'format-version: 1'; echo 'functions:'
  >   for f; do echo "- {name: $f, lines: [{at: 1, next: [2]}, {at: 2}]}"; done; }
  $ profile() { for f; do printf '%s:%d:1\n 1: %d\n' "${f%=*}" "${f#*=}" "${f#*=}"; done; }
  $ shared='main _ZNSt6vectorIiSaIiEE9push_backERKi _ZSt4sortIPiEvT_S1_ memcpy'
  $ program $shared parse print scan > right.yaml
  $ program $shared deflate inflate > wrong.yaml
  $ profile main=10 _ZNSt6vectorIiSaIiEE9push_backERKi=500 _ZSt4sortIPiEvT_S1_=300 memcpy=100 \
  >   parse=50 print=30 scan=10 > in.txt
  $ profkit remap in.txt --program wrong.yaml -o out.txt
  profkit: the profile seems to be of another program: this one has 0 of its 3 functions, with 10% of their samples (main and the standard libraries aside); pass --allow-mismatch to go on anyway
  [1]

Every command refuses it, writes nothing, and goes on if asked to:

  $ profkit convert in.txt --use-md5 -o md5.afdo
  $ profkit convert in.txt -o in.gcov
  $ sed 's/^\([^ ][^:]*\):/[main:1 @ \1]:/' in.txt > contexts.txt
  $ try() {
  >   rm -f out; profkit "$@" --program wrong.yaml -o out 2>err && echo "$* accepted it"
  >   grep -q 'of another program' err && ! test -e out || echo "$* is unclear"
  >   profkit "$@" --program right.yaml -o out 2>err || cat err
  >   profkit "$@" --program wrong.yaml -o out --allow-mismatch 2>err || cat err; }
  $ for command in remap merge convert infer report; do
  >   for input in in.txt md5.afdo in.gcov contexts.txt; do try $command $input; done; done
  $ try convert in.txt --merge-inlinees
  $ try preinline contexts.txt --use-context-cost-for-preinliner=false
  $ profkit validate in.txt --program wrong.yaml | grep -c wrong-program
  1
  [1]
  $ profkit validate in.txt --program wrong.yaml --allow-mismatch | grep -c wrong-program
  0
  [1]

So does a profile that stands for a program, in BOLT's YAML too:

  $ profile main=1 deflate=5 inflate=5 crc=5 adler=3 > other.txt
  $ profkit merge in.txt --program other.txt -o out 2>&1 | grep -o 'of another program'
  of another program
  [1]
  $ bolt() { echo '---'; echo 'header: {profile-version: 1, binary-name: a, profile-flags: [lbr], hash-func: xxh3}'
  >   echo 'functions:'; n=0; for f; do n=$((n + 1)); hash=$(cksum <<<$f | cut -d' ' -f1)
  >   echo "- {name: $f, fid: $n, hash: $hash, exec: 9, nblocks: 2, blocks: [{bid: 0, insns: 1, succ: [{bid: 1, cnt: 9}]}]}"
  >   done; echo ...; }
  $ bolt main parse print scan > a.yaml; bolt main deflate inflate crc > b.yaml
  $ profkit remap a.yaml --program b.yaml -o out 2>&1 | grep -o 'of another program'
  of another program
  [1]

A stale profile belongs, even if its hottest function was deleted:

  $ program $shared print scan > newer.yaml
  $ profkit remap in.txt --program newer.yaml -o out.txt
  profkit: samples: 950 unchanged, 0 moved, 0 renamed, 50 dropped (5.0%)
  profkit: functions: 0 of 7 changed, 0 renamed, 1 not found
  profkit: call sites: 0 of 0 did not fit, 0 recovered

Or if every function was renamed:

  $ program main _ZN2v15parseEv _ZN2v15printEv _ZN2v14scanEv > v1.yaml
  $ sed s/2v1/2v2/ v1.yaml > v2.yaml
  $ profile _ZN2v15parseEv=50 _ZN2v15printEv=30 _ZN2v14scanEv=20 > v1.txt
  $ profkit remap v1.txt --program v2.yaml --old-program v1.yaml --to text 2>/dev/null | grep -v '^ '
  _ZN2v25parseEv:50:1
  _ZN2v25printEv:30:1
  _ZN2v24scanEv:20:1

The old program has to be the build that was profiled:

  $ profkit remap v1.txt --program v1.yaml --old-program v2.yaml -o out
  profkit: the profile fits the new program, but 100% of its samples do not fit the old program: the two may be swapped, * (glob)
  [1]
  $ profkit remap v1.txt --program v2.yaml --old-program v2.yaml -o out
  profkit: the old program is not the build that was profiled: 100% of the samples do not fit it. * (glob)
  [1]

Moved lines show that too, though all names are the same:

  $ sed '/parse/s/at: 1,/at: 0,/' v1.yaml > moved.yaml
  $ profkit remap v1.txt --program v2.yaml --old-program moved.yaml -o out
  profkit: the old program is not the build that was profiled: 50% of the samples do not fit it. * (glob)
  [1]

Inline attributes may come from one source file, but not from another program:

  $ ir() { for f; do echo "define void @$f() noinline {"; echo '}'; done; }
  $ ir scan unsampled > part.ll; ir main deflate > other.ll
  $ profkit preinline contexts.txt --inline-attributes part.ll -o out
  $ profkit preinline contexts.txt --inline-attributes other.ll -o out
  profkit: the inline attributes seem to be of another program: * (glob)
  [1]
  $ profkit preinline contexts.txt --inline-attributes other.ll -o out --allow-mismatch

The check serves instrumentation profiles too, renames included:

  $ instr() { echo :ir; for f; do printf '%s\n%s\n1\n5\n\n' $f "$(cksum <<<${f: -6} | cut -d' ' -f1)"; done; }
  $ instr main _ZN2v15parseEv _ZN2v15printEv _ZN2v14scanEv > v1.proftext
  $ instr main _ZN2v25parseEv _ZN2v25printEv _ZN2v24scanEv > v2.proftext
  $ instr main deflate inflate crc > other.proftext
  $ profkit merge v1.proftext --program v2.proftext -o out 2>/dev/null
  $ profkit merge v1.proftext --program other.proftext -o out
  profkit: v1.proftext: the profile seems to be of another program: this one has 0 of its 3 functions, * (glob)
  [1]
  $ profkit remap v1.proftext --program other.proftext -o out
  profkit: the profile seems to be of another program: * (glob)
  [1]
  $ profkit infer v1.proftext --program v1.proftext -o out
  profkit: instrumentation profiles have exact counts, so there is nothing to infer
  [1]
