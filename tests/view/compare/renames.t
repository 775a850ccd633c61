A new ABI tag renames `push`, a new parameter renames `draw`, and `small` is now inlined. Only `gone`
and `fresh` are news.

  $ cat >old <<'END'
  > main:200:1
  >  1: 20 _Z4pushB2v1i:20
  >  2: 20 _ZN2ui4drawEi:20
  >  3: 20 small:20
  >  4: 140
  > _Z4pushB2v1i:400:20
  >  1: 400
  > _ZN2ui4drawEi:250:20
  >  1: 250
  > small:100:20
  >  1: 100
  > gone:50:1
  >  1: 50
  > END
  $ sed 's/B2v1/B2v2/; s/drawEi/drawEii/; s/^gone/fresh/; s/ 3: 20 small:20/ 3: 20/
  >   /^small/,+1d; s/^ 4: 140/&\n 3: small:100\n  1: 100/; s/^main:200/main:300/' old >new
  $ profkit diff old new
  Base: old, 1,000 samples in 5 functions
  Test: new, 1,000 samples in 4 functions
  15.00% of the samples moved.
  
  Gained: 1 function, +5.00%
     Change     Base     Test  Name
     +5.00%        -    5.00%  fresh
  
  Lost: 1 function, -5.00%
     Change     Base     Test  Name
     -5.00%    5.00%        -  gone
  
  Hotter: 1 function, +10.00%
     Change     Base     Test  Name
    +10.00%   20.00%   30.00%  main
  
  Now only inlined: 1 function, -10.00%
     Change     Base     Test  Name
    -10.00%   10.00%        -  small
  
  Renamed: 2 functions, 65.00%
     Change     Base     Test  Name
     +0.00%   40.00%   40.00%  push[abi:v2](int)
                          was  push[abi:v1](int)
     +0.00%   25.00%   25.00%  ui::draw(int, int)
                          was  ui::draw(int)
  $ profkit diff old new --by source --json | jq -c '.moved, .counts, .renamed_share, .renamed[0]'
  0.05
  {"gained":1,"lost":1,"hotter":0,"colder":0,"inlined":0,"outlined":0,"unchanged":4,"renamed":2}
  0.65
  {"name":"_Z4pushB2v2i","demangled":"push[abi:v2](int)","base_name":"_Z4pushB2v1i","base_demangled":"push[abi:v1](int)","base_samples":400,"test_samples":400,"base_share":0.4,"test_share":0.4,"change":0}
  $ profkit diff old new --no-renames --json | jq -c .counts
  {"gained":3,"lost":3,"hotter":1,"colder":0,"inlined":1,"outlined":0,"unchanged":0,"renamed":0}

overlap keeps LLVM's meaning. A baseline is compared through the renames.

  $ profkit overlap old new --json | jq -c .functions
  {"both":1,"only_base":4,"only_test":3}
  $ profkit validate new --baseline old --min-similarity 80
  new: warning: gone: it had 5.00% of the baseline's samples, and has none now [hot-vanished]
    Check that it was removed, and not missed by the workload.
  new: note: _Z4pushB2v2i: it has 40.00% of the samples, and was _Z4pushB2v1i [renamed]
  new: note: _ZN2ui4drawEii: it has 25.00% of the samples, and was _ZN2ui4drawEi [renamed]
    The two are compared as one function; 'profkit diff' shows the change.
  passed: 0 errors and 1 warning in 1 file

A context is renamed if one of its frames is, and a hashed profile pairs as a named one does.

  $ printf '[main]:5:1\n 1: 5\n[main:1 @ f.__uniq.%s:2 @ g]:9:1\n 1: 9\n' 1 >a
  $ sed s/uniq.1/uniq.2/ a >b
  $ profkit diff a b --by context --no-demangle
  Base: a, 14 samples in 2 contexts
  Test: b, 14 samples in 2 contexts
  No share of the samples moved.
  
  Renamed: 1 context, 64.29%
     Change     Base     Test  Name
     +0.00%   64.29%   64.29%  main:1 @ f.__uniq.2:2 @ g
                          was  main:1 @ f.__uniq.1:2 @ g
  $ profkit convert old --use-md5 -o old.md5
  $ profkit diff old.md5 old --json | jq -c '.moved, .counts.renamed'
  0
  0

So are BOLT's profiles and those of instrumentation.

  $ printf '1 main 4 1 %s 0 0 10\n1 %s 7 1 %s 2 0 90\n' f.llvm.1/1{,,} >old.fdata
  $ sed s/llvm.1/llvm.2/g old.fdata >new.fdata
  $ profkit diff old.fdata new.fdata --json | jq -c '.moved, (.renamed[] | [.base_name, .name])'
  0
  ["f.llvm.1/1","f.llvm.2/1"]
  $ printf '%s\n' '1 main 4 1 f 0 0 10' '1 f 7 1 f 2 0 90' '1 f 9 1 f c 0 5' >old.fdata
  $ renames() { profkit diff old.fdata <(sed "$1" old.fdata) --json | jq -c '[.renamed[].name]'; }
  $ renames 's/ f / g /g'; renames 's/ f / g /g; s/ c / d /'
  ["g"]
  []
  $ printf '%s\n' :ir main 1 1 10 '' 'a/x.c;f' 7 1 90 >old.proftext
  $ sed 's|a/x|b/x|' old.proftext >new.proftext
  $ profkit diff old.proftext new.proftext --json | jq -c '.moved, (.renamed[] | [.base_name, .name])'
  0
  ["a/x.c;f","b/x.c;f"]

A baseline's lines may have moved. They are aligned where a call shows that, and in a function whose
hash or offsets have changed, the counts are compared by rank. Other counts are still unlike.

  $ similarity() { profkit validate $2 --baseline $1 --json | jq '.files[].similarity * 100 | round'; }
  $ lines() { printf 'f:100:1\n %s: %s\n %s: 10 g:10\n %s: %s\ng:1:1\n 1: 1\n' "$@"; }
  $ lines 1 80 2 3 10 >a; lines 4 80 5 6 10 >b; lines 4 10 5 6 80 >c
  $ similarity a b; similarity a c
  100
  31
  $ profkit validate b --baseline a --min-similarity 99
  $ counters() { printf '%s\n' :ir f $1 3 $2 $3 $4; }
  $ counters 7 80 15 5 >a; counters 8 5 80 15 >b; counters 7 5 80 15 >c
  $ similarity a b; similarity a c
  100
  25

A new hot function is news, even if it resembles a cold one that is gone.

  $ visitor() { printf '%s\n' :ir main 1 1 1000 '' _ZN4Pass5visitE$1 7 1 $2; }
  $ for count in 2 900; do profkit diff <(visitor i 1) <(visitor ii $count) --json | jq -c '.counts | [.gained, .renamed]'; done
  [0,1]
  [1,0]

Two programs that have only a library's templates in common have no renames.

  $ for app in edit play; do
  >   for i in {1..20}; do printf '%s:9:1\n 1: 9\n' ${app}_$i; done >$app
  >   printf '_ZNSt6vectorI4%sE9push_backEv:90:1\n 1: 90\n' $app >>$app; done
  $ profkit diff edit play --json | jq -c '.moved, .counts.renamed'
  1
  0
  $ profkit validate play --baseline edit --min-similarity 10 | grep low-similarity
  play: error: the similarity to the baseline is 0.00%, below 10.00% [low-similarity]
  [1]

Front-end counters lie elsewhere than IR-level ones, so not even their shares compare.

  $ sed s/:ir/:fe/ old.proftext >fe.proftext
  $ profkit diff old.proftext fe.proftext
  profkit: cannot compare: only the base profile is IR-level
  [1]
