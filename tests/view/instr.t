Looking at instrumentation profiles.

  $ printf '%s\n' :ir :entry_first main 16 2 1 99 2 0 1 2 'a.cc;_ZL4stepi:70' '** External Symbol **:29' 1 1 1 8:5 \
  >   '' 'a.cc;_ZL4stepi' 32 2 70 30 '' unused 48 1 0 > a.proftext
  $ profkit convert a.proftext -o a.profdata
  $ profkit show a.profdata
  Format:     profdata
  Version:    indexed 7, for LLVM 12 and later
  Kind:       instrumentation, IR-level
  Flags:      entry-first
  Functions:  3, of which 2 ran (66.67%)
  Total:      200
  Counters:   5; the largest is 99; hot from 30
  Calls:      1 site, counted 99 times; 29.29% unknown
  Memory ops: 1 site, counted 5 times
  
    Share  Counts  Hottest functions
   50.00%     100  a.cc;step(int)
   50.00%     100  main
    0.00%       0  unused
  $ profkit show a.profdata --function main --ic-targets --demangle | grep step
  \t[  0, a.cc;step(int),         70 ] (70.71%) (esc)
  $ profkit convert a.profdata --to json -o - | jq -c '.flags, .functions[]'
  ["instrumented","ir","entry-first"]
  {"name":"a.cc;_ZL4stepi","hash":"32","total":100,"counters":[70,30]}
  {"name":"main","hash":"16","total":100,"counters":[1,99],"calls":[[{"function":"a.cc;_ZL4stepi","count":70},{"function":null,"count":29}]],"memops":[[{"size":8,"count":5}]]}
  {"name":"unused","hash":"48","total":0,"counters":[0]}
  $ profkit convert a.profdata --to folded -o -
  a.cc\x3b_ZL4stepi 100
  main 100

In the second profile step() has another hash. Its share still compares, but its counters do not.

  $ sed 's/^32$/33/; s/^99$/299/' a.proftext > b.proftext
  $ profkit diff a.profdata b.proftext
  Base: a.profdata, 200 counts in 3 functions
  Test: b.proftext, 400 counts in 3 functions
  25.00% of the counts moved.
  
  Hotter: 1 function, +25.00%
     Change     Base     Test  Name
    +25.00%   50.00%   75.00%  main
  
  Colder: 1 function, -25.00%
     Change     Base     Test  Name
    -25.00%   50.00%   25.00%  a.cc;step(int)

A function with another hash and the same counts is like its baseline. overlap, as in LLVM, calls it
mismatched.

  $ similarity() { profkit validate "$1" --baseline a.profdata --format json | jq '.files[0].similarity'; }
  $ sed 's/^32$/33/' a.proftext > rehashed.proftext; similarity a.proftext; similarity rehashed.proftext
  1
  1
  $ profkit overlap a.profdata rehashed.proftext --json | jq .functions.mismatched
  1

Profiles of two families do not compare.

  $ printf 'main:1:1\n 1: 1\n' > sample.txt; profkit diff a.profdata sample.txt
  profkit: cannot compare: only the base profile is an instrumentation profile
  [1]

The report has each counter, and the named targets of each call.

  $ profkit report a.profdata -o a.html
  $ sed -n '/id="data">/,$p' a.html | sed 's/.*id="data">//; s,</script>,,' | jq -c '.names, .profiles[0].unit, .profiles[0].functions[]'
  [0,["a.cc;_ZL4stepi","a.cc;step(int)"],["main",""],["unused",""]]
  "count"
  [1,100,100,70,1,1,["0",0,0,70,"1",0,0,30]]
  [2,100,100,1,1,1,["0",0,0,1,"1",0,0,99,"call 0",1,1,70]]
  [3,0,0,0,0,1,["0",0,0,0]]

git gets text.

  $ profkit textconv a.profdata | grep -v '^#\|^$' | paste -sd' '
  :ir :entry_first a.cc;_ZL4stepi 32 2 70 30 main 16 2 1 99 2 0 1 2 a.cc;_ZL4stepi:70 ** External Symbol **:29 1 1 1 8:5 unused 48 1 0
