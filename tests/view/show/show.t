The overview gives the kind, the totals and the hottest functions.
Needs: LLVM 22.

  $ cat >p <<END
  > _Z4drawi:90:3
  >  1: 60 main:2
  >  2: inl:30
  >   1: 30
  > main:10:1
  >  1: 10
  > END
  $ profkit show p
  Format:     text
  Kind:       line-based, without contexts
  Flags:      none
  Functions:  2
  Inlined:    1 distinct function
  Samples:    100
  Counts:     3; the largest is 60; hot from 10
  
    Share  Samples  Hottest functions
   90.00%       90  draw(int)
   10.00%       10  main
  $ profkit show p --top 1 --no-demangle | tail -1
   90.00%       90  _Z4drawi
  $ profkit merge p -o e --gen-partial-profile --use-md5
  $ profkit show e | grep ^Fl
  Flags:      partial, md5

The overview adds up contexts and fits a screen.

  $ cat >p <<END
  > [main]:5:1
  >  1: 5
  > [main:3 @ f]:20:2
  >  1: 20
  > [main:4.1 @ g:2 @ f]:1000:2
  >  1: 1000
  > END
  $ profkit show p | grep -e 'Functions:  2 in 3 contexts' -e ' 99.51%    1,020  f'
  Functions:  2 in 3 contexts
   99.51%    1,020  f
  $ random-profile --seed 1 --functions 500 >many
  $ profkit show many | wc -l
  19
  $ profkit show many --top 30 | wc -l
  39

Other parts describe the whole profile beside one function.

  $ cat >p <<END
  > _Z4drawi:90:3
  >  1: 60 main:2
  >  2: inl:30
  >   1: 30
  > main:10:1
  >  1: 10
  > END
  $ llvm-profdata show --sample p --function main --detailed-summary --topn 5 >expected
  $ profkit show --sample p --function main --detailed-summary --topn 5 | diff expected -
  $ profkit show p --function main --all-functions >/dev/null
  profkit: *overrides --function* (glob)

Tied hot functions are listed by name.

  $ cat >a <<END
  > f:10:1
  >  1: 10
  > END
  $ cat >b <<END
  > g:10:1
  >  1: 10
  > END
  $ cat a b | profkit show - --hot-func-list | grep -o '[fg]$'
  f
  g
  $ cat b a | profkit show - --hot-func-list | grep -o '[fg]$'
  f
  g

One function of text is whole and the rest still checked.

  $ cat >p <<END
  > a:2:1
  >  1: 1 f:1
  >  2: b:1
  >   1: 1
  > f:3:1
  >  1: 1 a:1
  >  2: b:2
  >   1: 2
  > b:1:1
  >  1: 1 a:1
  > f:1:0
  >  1: 1 b:1
  > #!profkit symbol s
  > END
  $ profkit convert p -o e
  $ llvm-profdata merge --sample p --use-md5 -o md5
  $ llvm-profdata merge --sample md5 --text -o hashes
  $ profkit show e --function f --json | jq .functions >expected
  $ profkit show p --function f --json | jq .functions | diff expected -
  $ profkit show p --function f --json | jq -r .symbols[]
  s
  $ profkit show md5 --function f >expected
  $ profkit show hashes --function f | diff expected -
  $ printf 'g:1:1\n 1: x\n' | cat p - | profkit show - --function f
  profkit: <stdin>:15: expected a count, or 'name:total' of an inlinee, found 'x'
  [1]

A demangled or plain name finds the function, from a file or a pipe. One that is only inlined is
shown within its hosts.

  $ cat >p <<END
  > _Z4drawi:1:1
  >  1: 1
  > _Z4drawl:1:1
  >  1: 1
  > main:1:1
  >  1: _ZN3lib4clipEv:1
  >   1: 1
  > END
  $ names() { profkit show "$@" --json | jq -r '[.functions[].name] | join(" ")'; }
  $ names p --function 'draw(int)'; names - --function draw <p; names p --function clip
  _Z4drawi
  _Z4drawi _Z4drawl
  main
  $ names p --function lib::clop
  profkit: there is no function 'lib::clop'; did you mean 'lib::clip()'?
  [1]

The figures of the overview, the summary and the hot list are one JSON document.

  $ profkit show p --top 1 --json | jq -c 'del(.summary.cutoffs)'
  {"version":1,"flags":[],"format":"text","function_count":3,"profile_count":3,"samples":3,"hot_from":1,"hottest":[{"name":"_Z4drawi","demangled":"draw(int)","samples":1,"share":0.333333}],"summary":{"total":3,"counts":3,"max_count":1,"max_head":1}}
  $ profkit show p --topn 1 --detailed-summary --json | jq -c '.hot_functions, .summary.cutoffs[0]'
  [{"name":"_Z4drawi","demangled":"draw(int)","total":1,"max_count":1,"entries":1}]
  {"cutoff":10000,"min_count":0,"counts":0}

Options say what is hot.

  $ cat >p <<END
  > _Z4drawi:90:3
  >  1: 60 main:2
  >  2: inl:30
  >   1: 30
  > main:10:1
  >  1: 10
  > END
  $ profkit show p --profile-summary-cutoff-hot 500000 | grep 'hot from 60'
  *hot from 60 (glob)
  $ profkit show p --hot-func-list --profile-summary-hot-count 11
  1 out of 2 functions with profile (50.00%) are considered hot functions (max sample >= 11).
  90 out of 100 profile counts (90.00%) are from hot functions.
   Total sample (%)       Max sample        Entry sample    Function name
   90 (90.00%)            60                60              _Z4drawi
  $ llvm-profdata overlap --sample p p --profile-summary-cutoff-hot=0 >expected
  $ profkit overlap --sample p p --profile-summary-cutoff-hot=0 | diff expected -

A missing symbol list is empty.

  $ profkit show --sample p --show-prof-sym-list | tail -1
  ======== Dump profile symbol list ========

Sums saturate instead of wrapping.

  $ cat >p <<END
  > f:10000000000000000000:1
  >  1: 10000000000000000000
  > g:10000000000000000000:1
  >  1: 10000000000000000000
  > END
  $ profkit show p --detailed-summary --hot-func-list |
  >   grep -e 'Total count: 18446744073709551615' -e ' 10000000000000000000 (50.00%) '
  Total count: 18446744073709551615
   10000000000000000000 (50.00%) 10000000000000000000 10000000000000000000 f
   10000000000000000000 (50.00%) 10000000000000000000 10000000000000000000 g

A profile without functions is shown.

  $ cat >p <<END
  > _Z4drawi:90:3
  >  1: 60 main:2
  >  2: inl:30
  >   1: 30
  > main:10:1
  >  1: 10
  > END
  $ llvm-profdata merge --sample p --function=nothing -o empty 2>/dev/null
  $ llvm-profdata show --sample empty --json --detailed-summary --hot-func-list >expected
  $ profkit show --sample empty --json --detailed-summary --hot-func-list | diff expected -
  $ profkit show empty
  Format:     extbinary
  Kind:       line-based, without contexts
  Flags:      none
  Functions:  0
  Samples:    0
  Counts:     0; the largest is 0; hot from 0
  $ profkit show empty --hot-func-list
  0 out of 0 functions with profile (0.00%) are considered hot functions (max sample >= 0).
  0 out of 0 profile counts (0.00%) are from hot functions.
   Total sample (%)       Max sample        Entry sample    Function name

Profiles come from pipes, directories and archives.

  $ zstd -q p
  $ gzip -k p
  $ mkdir d
  $ cp p d
  $ echo 'other:1:1' > d/q
  $ llvm-profdata show --sample --function main p >expected
  $ profkit show --sample --function main - < p | diff expected -
  $ profkit show --sample --function main <(cat p.zst) | diff expected -
  $ profkit show --sample --function main p.gz | diff expected -
  $ profkit show --sample --function main d | diff expected -

A report never replaces its profile.

  $ profkit show p -o ./p
  profkit: *would replace* (glob)
  [2]
  $ profkit show - -o p < p
  profkit: *would replace* (glob)
  [2]
  $ profkit diff /dev/null p -o p
  profkit: *would replace* (glob)
  [2]
  $ cat p
  _Z4drawi:90:3
   1: 60 main:2
   2: inl:30
    1: 30
  main:10:1
   1: 10
  $ profkit show p -o report
  $ profkit show p >expected
  $ diff expected report
  $ profkit show --sample p -o /dev/full
  profkit: /dev/full: cannot write: No space left on device
  [1]

One function is found among contexts: in text, in extbinary, and with hashed names. `totals` prints
the totals of what is shown.

  $ cat >p <<END
  > [main]:5:1
  >  1: 5
  > [main:3 @ f]:20:2
  >  1: 20
  > [main:4.1 @ g:2 @ f]:1000:2
  >  1: 1000
  > END
  $ totals() { profkit show "$@" | sed -n 's/^Function.*: \([0-9]*\), [0-9]*, .*/\1/p' | xargs; }
  $ look_up() {
  >   totals --sample $1 --function f
  >   totals $1 --function f --detailed-summary
  >   totals $1 --function 'main:3 @ f'
  >   totals $1 --function '[main]'
  >   totals $1 --function 15822663052811949562
  >   profkit show --sample $1 --function g; echo status $?
  >   profkit show --sample $1 --function absent --hot-func-list; echo status $?
  > }
  $ look_up p 2>&1 | tee found
  1000 20
  1000 20
  20
  5
  5
  profkit: p: *'g'* (glob)
  status 1
  profkit: *'absent'* (glob)
  status 1
  $ profkit merge p -o p && look_up p 2>&1 | diff found -
  $ profkit merge p -o p --use-md5 && look_up p 2>&1 | diff found -

Names for people have no control characters. Only LLVM's own listing prints them as they are.

  $ printf 'a\x1b[2J\xc2\x9b\xff\x7f_long_enough_\xc3\xa9:9:1\n 1: 9 _Z2\x1bxv:1\n' >p
  $ printf 'b:1:1\n 1: 1\n' >q
  $ escapes() {
  >   profkit "$@" >out && ! grep $'\x1b' out &&
  >     grep -qF 'a\x1b[2J\xc2\x9b\xff\x7f_long_enough_'$'\xc3\xa9' out
  > }
  $ escapes show p
  $ escapes show p --all-functions --demangle
  $ escapes show p --hot-func-list
  $ escapes diff p q
  $ escapes overlap p p --value-cutoff 0
  $ llvm-profdata show --sample p >expected
  $ profkit show --sample p | cmp expected -

The stored summary is shown. It is the first section, at byte 242, and starts with the total count.

  $ printf '_Z4drawi:90:3\n 1: 60 main:2\n 2: inl:30\n  1: 30\nmain:10:1\n 1: 10\n' >text
  $ profkit convert text -o p
  $ poke() { printf "$2" | dd of=p bs=1 seek=$1 conv=notrunc status=none; }
  $ od -An -tu1 -j242 -N1 p
   100
  $ poke 242 '\x4d'
  $ profkit show p --detailed-summary | grep 'Total count'
  Total count: 77

A missing summary is computed. Byte 18 is the type of that section.

  $ poke 18 '\x63'
  $ profkit show --sample p --detailed-summary --hot-func-list 2>/dev/null | grep 'Total count'
  Total count: 100
  $ llvm-profdata show --sample p --show-sec-info-only >expected
  $ profkit show p --show-sec-info-only 2>/dev/null | diff expected -

The section table needs only the header.

  $ profkit convert text -o p
  $ { head -c 242 p; tail -c +243 p | tr '\0-\376' '\377'; } >damaged
  $ llvm-profdata show --sample damaged --show-sec-info-only >expected
  $ profkit show damaged --show-sec-info-only | diff expected -
  $ profkit show text --show-sec-info-only
  profkit: *not an extbinary file* (glob)

The summary is rounded as LLVM rounds it: 3 out of 4,000 is 0.08% in single precision, and 0.07% in
double.

  $ { echo f:3:1; for i in {1..4000}; do echo " $i: $((i <= 3))"; done; } >p
  $ llvm-profdata show --sample p --detailed-summary | tail -1 >expected
  $ profkit show --sample p --detailed-summary | tail -1 | diff expected -

Deep inlining is indented in full only for LLVM's listings.

  $ { echo f:1:1
  >   for depth in {1..300}; do printf '%*s1: 1\n%*s2: g:1\n' $depth '' $depth ''; done
  >   echo h:0:0; } >p
  $ llvm-profdata show --sample p --json >expected
  $ profkit show --sample p --json | cmp expected -
  $ llvm-profdata show --sample p >expected
  $ profkit show --sample p | cmp expected -
  $ profkit show p --all-functions | tr -d ' ' | cmp - <(tr -d ' ' <expected)
  $ profkit show p --all-functions | grep -o '^ *' | wc -L
  258
  $ profkit show --sample p --json -o /dev/full
  profkit: /dev/full: cannot write: No space left on device
  [1]
