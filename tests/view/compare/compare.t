diff lists what moved by share.

  $ cat >old <<END
  > _Z4warmi:50:1
  >  1: 50
  > cools:30:1
  >  1: 10
  >  2: inl:20
  >   1: 20
  > same:10:1
  >  1: 10
  > gone:10:1
  >  1: 10
  > END
  $ cat >new <<END
  > _Z4warmi:1200:1
  >  1: 1200
  > cools:200:1
  >  1: 200
  > same:200:1
  >  1: 200
  > inl:400:1
  >  1: 400
  > END
  $ profkit diff old new
  Base: old, 100 samples in 4 functions
  Test: new, 2,000 samples in 4 functions
  30.00% of the samples moved.
  
  Lost: 1 function, -10.00%
     Change     Base     Test  Name
    -10.00%   10.00%        -  gone
  
  Hotter: 1 function, +10.00%
     Change     Base     Test  Name
    +10.00%   50.00%   60.00%  warm(int)
  
  Colder: 1 function, -20.00%
     Change     Base     Test  Name
    -20.00%   30.00%   10.00%  cools
  
  No longer only inlined: 1 function, +20.00%
     Change     Base     Test  Name
    +20.00%        -   20.00%  inl
  $ profkit diff old new --json | jq -c '.moved, .counts.unchanged, .hotter[]'
  0.3
  1
  {"name":"_Z4warmi","demangled":"warm(int)","base_samples":50,"test_samples":1200,"base_share":0.5,"test_share":0.6,"change":0.1}

diff by source sees through inlining.

  $ profkit diff old new --by source --json |jq -c '[.gained, .lost, .hotter, .colder | map(.name)]'
  [[],["gone"],["_Z4warmi"],[]]

diff adds up contexts unless asked not to.

  $ cat >old <<END
  > [a:1 @ f]:3:1
  >  1: 3
  > [b:1 @ f]:1:1
  >  1: 1
  > END
  $ cat >new <<END
  > [a:1 @ f]:1:1
  >  1: 1
  > [b:1 @ f]:3:1
  >  1: 3
  > END
  $ cat >flat <<END
  > f:9:1
  >  1: 9
  > END
  $ profkit diff old new
  Base: old, 4 samples in 1 function
  Test: new, 4 samples in 1 function
  No share of the samples moved.
  $ profkit diff old flat
  Base: old, 4 samples in 1 function
  Test: flat, 9 samples in 1 function
  No share of the samples moved.
  $ profkit diff old new --by context | grep '  +50.00%   25.00%   75.00%  b:1 @ f'
    +50.00%   25.00%   75.00%  b:1 @ f
  $ profkit diff old flat --by context
  profkit: cannot compare: only the base profile is context-sensitive
  [1]

diff lists the largest changes and ties by name.

  $ cat >old <<END
  > k:1:1
  >  1: 1
  > END
  $ cat >new <<END
  > d:1:1
  >  1: 1
  > b:1:1
  >  1: 1
  > z:5:1
  >  1: 5
  > c:1:1
  >  1: 1
  > END
  $ profkit diff old new --top 3 --json | jq -j '.counts.gained, .gained[].name'
  4zbc (no-eol)
  $ profkit diff old new --top 3 | grep ' and 1 more'
                              and 1 more

Samples that the base profile has too count once in a diff.

  $ cat >old <<END
  > f:9:1
  >  1: 5
  >  2: g:4
  >   1: 4
  >   !Attributes: 4
  > g:4:1
  >  1: 4
  > END
  $ cat >new <<END
  > f:5:1
  >  1: 5
  > g:4:1
  >  1: 4
  > END
  $ profkit diff old new
  Base: old, 9 samples in 2 functions
  Test: new, 9 samples in 2 functions
  No share of the samples moved.
  $ profkit diff old new --by source
  Base: old, 9 samples in 2 functions
  Test: new, 9 samples in 2 functions
  No share of the samples moved.

Tied overlap rows are listed by name.

  $ cat >fg <<END
  > f:10:1
  >  1: 10
  > g:10:1
  >  1: 10
  > END
  $ cat >gf <<END
  > g:10:1
  >  1: 10
  > f:10:1
  >  1: 10
  > END
  $ profkit overlap fg fg --value-cutoff 0 | tail -2 | grep -o '.$'
  f
  g
  $ profkit overlap gf gf --value-cutoff 0 | tail -2 | grep -o '.$'
  f
  g

overlap needs one kind and some samples.

  $ cat >line <<END
  > f:10:1
  >  1: 10
  > END
  $ cat >probe <<END
  > f:10:1
  >  1: 10
  >  !CFGChecksum: 1
  > END
  $ cat >context <<END
  > [f]:10:1
  >  1: 10
  > END
  $ cat >zero <<END
  > f:10:1
  >  1: 0
  > END
  $ profkit overlap line probe
  profkit: cannot compare: only the test profile is probe-based
  [1]
  $ profkit overlap context line
  profkit: cannot compare: only the base profile is context-sensitive
  [1]
  $ llvm-profdata overlap --sample zero line >expected
  $ profkit overlap --sample zero line | diff expected -
  $ llvm-profdata overlap --sample zero zero >expected
  $ profkit overlap --sample zero zero | diff expected -
  $ profkit diff line zero
  Base: line, 10 samples in 1 function
  Test: zero, 0 samples in 1 function
  100.00% of the samples moved.
  
  Colder: 1 function, -100.00%
     Change     Base     Test  Name
   -100.00%  100.00%    0.00%  f

Both profiles come from anywhere.

  $ cat >old <<END
  > _Z4warmi:50:1
  >  1: 50
  > cools:30:1
  >  1: 10
  >  2: inl:20
  >   1: 20
  > same:10:1
  >  1: 10
  > gone:10:1
  >  1: 10
  > END
  $ cat >new <<END
  > _Z4warmi:1200:1
  >  1: 1200
  > cools:200:1
  >  1: 200
  > same:200:1
  >  1: 200
  > inl:400:1
  >  1: 400
  > END
  $ zstd -q old
  $ gzip -k new
  $ mkdir d
  $ cp new d
  $ llvm-profdata overlap --sample old new | tail -n +2 >expected
  $ profkit overlap - new.gz < old | tail -n +2 | diff expected -
  $ profkit overlap <(cat old.zst) d | tail -n +2 | diff expected -
  $ profkit overlap old - -j1 < new.gz | tail -n +2 | diff expected -
  $ profkit diff - - < old
  profkit: only one file can come from standard input
  [2]
  $ profkit diff old missing
  profkit: missing: cannot open: No such file or directory
  [1]

An MD5 profile compares like its named form. The symbols are strings even beside hashed functions.

  $ printf 'f0\nf5\nf10\n' >symbols
  $ reports() {
  >   profkit overlap $1 $2 --similarity-cutoff 2000000 | tail -n +2 &&
  >     for by in context source; do
  >       profkit diff $1 $2 --by $by --json | jq '.moved, .counts, .hotter, .colder' || return
  >     done
  > }
  $ compare() {
  >   random-profile --seed 1 --functions 60 "$@" >a &&
  >     random-profile --seed 2 --functions 60 "$@" >b &&
  >     llvm-profdata merge --sample a --use-md5 --prof-sym-list=symbols -o a.md5 &&
  >     llvm-profdata merge --sample b --use-md5 --prof-sym-list=symbols -o b.md5 &&
  >     reports a a >expected &&
  >     reports a a.md5 | diff expected - && reports a.md5 a | diff expected - &&
  >     reports a b >expected &&
  >     reports a b.md5 | diff expected - && reports a.md5 b | diff expected - &&
  >     profkit overlap a a.md5 | grep -o 'program profile similarity.*'
  > }
  $ compare
  program profile similarity: 100.000%
  $ compare --contexts
  program profile similarity: 100.000%
  $ compare --probes
  program profile similarity: 100.000%
  $ compare --contexts --probes
  program profile similarity: 100.000%

Options that contradict each other are refused.

  $ profkit diff a b --json --format text
  profkit: give --json or --format text, not both
  [2]
  $ profkit overlap a b --demangle --no-demangle
  profkit: give --demangle or --no-demangle, not both
  [2]
