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
  >   '.names as $names | .profiles[0] | .samples, (.functions[] | [$names[.[0]][]] + .[1:5] + .[6:])'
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

Findings and the share that moved are those of validate and diff.

  $ cp in old
  $ cat >new <<END
  > main:1:1
  >  1: 10
  > h:90:1
  >  1: 90
  > END
  $ { profkit validate new --baseline old --program old --format json || true; } | jq -c . >expected
  $ profkit report old new --program old | data .profiles[1].validation | diff expected -
  $ profkit diff old new --by source --json | jq .moved >expected
  $ profkit report old new | data .moved | diff expected -

A renamed function is one function with two spellings.

  $ sed 's/_Z1fi/_Z1fB2v2i/' old >tagged
  $ profkit report old tagged | data '.moved, .names[1]'
  0
  ["_Z1fB2v2i","f[abi:v2](int)","_Z1fi","f(int)"]

In each test of fit, the stale functions add up to the share that fails it.

  $ for i in {1..30}; do printf 'f%d:9:1\n 1: 4\n 2: 5 g%d:5\ng%d:5:5\n 1: 5\n' $i $i $i; done >profile
  $ sed '50,$s/^ 2:/ 4:/; s/g7/h/' profile >edited
  $ profkit report profile --program edited | data '.profiles[0] |
  >   .validation.files[0].program as $fit | ([$fit.checksums, $fit.call_sites, $fit.locations] | max < 1),
  >   ([.stale | transpose[2:], [$fit.checksums, $fit.call_sites, $fit.locations]] | transpose |
  >     map((.[0] | add) + .[1] | . * 1e6 | round))'
  true
  [1000000,1000000,1000000]

With a program that has source lines, the page holds what annotate prints, unless that is declined.

  $ printf 'int main(void)\n{\n    return 0; /* secret */\n}\n' >app.c
  $ clang -g app.c -o app
  $ printf 'main:7:7\n 2: 7\n' >app.txt
  $ profkit annotate app.txt --program app --json | jq -c '.functions[]' >expected
  $ profkit report app.txt --program app | data '.sources[][2]' | diff expected -
  $ grep -c secret expected
  1
  $ profkit report app.txt --program app --no-source | grep -c secret
  0
  [1]
  $ profkit report app.txt --program app.txt --source-dir . -o page
  profkit: *source lines* (glob)
  [1]
  $ profkit report app.txt --source-dir . -o page
  profkit: *needs --program* (glob)
  [2]

The commands that the page suggests open the program as this one did.

  $ profkit report app.txt --program app --debug-dir . --allow-mismatch | data .program
  ["app","--debug-dir",".","--allow-mismatch"]

Pruning keeps the hottest with their totals and says so.

  $ profkit report in --max-functions 1 -o out
  profkit: warning: *the hottest 1 of 3 functions, 1 of 4 frames, 4 of 7 counts* (glob)
  $ data '.frames, .profiles[0].samples' <out
  [0,3,15,39]
  47
  $ for i in {1..30}; do printf 'f:0:0\n %d: %d\n' $i $i; done >long
  $ profkit report long --max-functions 1 2>/dev/null |
  >   data '.profiles[0].functions[0] | .[1], .[6][:4], (.[6] | length / 4)'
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
  $ script -qec 'profkit report in' /dev/null </dev/null | grep -o 'not written to a terminal'
  not written to a terminal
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
