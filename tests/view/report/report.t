The report command, and the data that it gives the page. `data FILTER` takes that out of a page,
with jq.

  $ data() {
  >   sed -n '/^<script type="application.json"/,$p' | sed '1s/^[^>]*>//; $s/<.script>$//' | jq -c "$1"
  > }

A function adds up its copies and counts recursion once.

  $ cat >in <<END
  > main:40:1
  >  1: 10
  >  2: 5 _Z1fi:5
  >  3: g:24
  >   1: 20
  >   2: main:4
  >    1: 4
  > _Z1fi:8:5
  >  1: 8
  > END
  $ profkit report in |
  >   data \
  >   '.names as $names | .profiles[0] | .samples, (.functions[] | [$names[.[0]][]] + .[1:5] + .[7:])'
  47
  ["_Z1fi","f(int)",8,8,5,1,["1",0,0,8]]
  ["g","",20,24,0,1,["1",0,0,20,"2",2,3,4]]
  ["main","",19,39,1,2,["1",0,0,14,"2",0,0,5,"2",1,1,5,"3",2,2,24]]
  $ profkit report in --no-demangle | data '.names[1]'
  ["_Z1fi",""]

Pipes and directories give the data of a file.

  $ filter='del(.profiles[] | .path, .merged, .overview, .validation)'
  $ profkit report in | data "$filter" >expected
  $ zstd <in | profkit report - | data "$filter" | diff expected -
  $ profkit report <(cat in) | data "$filter" | diff expected -
  $ mkdir d
  $ cp in d
  $ profkit report d | data "$filter" | diff expected -

A name and its hash are one function and a program spells hashes.

  $ profkit convert in --use-md5 -o md5
  $ profkit report md5 in | data '.names[1:] | sort'
  [["_Z1fi","f(int)"],["g",""],["main",""]]
  $ profkit report in md5 | data '.names[1:] | sort'
  [["_Z1fi","f(int)"],["g",""],["main",""]]
  $ profkit report md5 --program in | data '[.names[1:][][1]] | sort'
  ["f(int)","g","main"]

Findings and changes are those of validate and diff.

  $ cp in old
  $ cat >new <<END
  > main:1:1
  >  1: 10
  > h:90:1
  >  1: 90
  > END
  $ { profkit validate new --baseline old --program old --format json || true; } | jq -c . >expected
  $ profkit report old new --program old | data .profiles[1].validation | diff expected -
  $ for by in source function; do profkit diff old new --by $by --json; done | jq -c . >expected
  $ profkit report old new | data '.diffs[]' | diff expected -

Pruning keeps the hottest with their totals and says so.

  $ profkit report in --max-functions 1 -o out
  profkit: warning: *the hottest 1 of 3 functions, 1 of 4 frames, 4 of 7 counts* (glob)
  $ data '.frames, .profiles[0].samples' <out
  [0,3,15,39]
  47
  $ for i in {1..30}; do printf 'f:0:0\n %d: %d\n' $i $i; done >long
  $ profkit report long --max-functions 1 2>/dev/null |
  >   data '.profiles[0].functions[0] | .[1], .[7][:4], (.[7] | length / 4)'
  465
  ["21",0,0,21]
  10
  $ profkit report in --max-functions 0 | data .kept.frames
  [4,4]

Mistakes leave no page.

  $ cat >bad <<END
  > main:1:1
  >  oops
  > END
  $ rm out
  $ profkit report in bad -o out
  profkit: bad:2: expected a line offset, found 'oops'
  [1]
  $ profkit report - -o out <bad
  profkit: <stdin>:2: expected a line offset, found 'oops'
  [1]
  $ profkit report missing -o out
  profkit: missing: cannot open: No such file or directory
  [1]
  $ profkit report in --program missing -o out
  profkit: missing: cannot open: No such file or directory
  [1]
  $ profkit report in -o in
  profkit: *would replace* (glob)
  [2]
  $ profkit report - - -o out <in
  profkit: only one file can come from standard input
  [2]
  $ profkit report in --debug-file x -o out
  profkit: *needs --program* (glob)
  [2]
  $ script -qec 'profkit report in' /dev/null </dev/null | grep -o 'not for a terminal'
  not for a terminal
  [2]
  $ test ! -e out

The page depends neither on the threads nor on the order of the file.

  $ report() {
  >   profkit report a b --max-functions 20 $1 2>/dev/null | data 'del(.profiles[].validation)'
  > }
  $ compare() {
  >   random-profile --seed 1 --functions 300 "$@" >a &&
  >     random-profile --seed 2 --functions 300 "$@" >b &&
  >     report -j1 >expected &&
  >     profkit convert a --to text -o a && profkit convert b --to text -o b &&
  >     report -j4 | cmp expected -
  > }
  $ compare --vtables
  $ compare --contexts --probes
