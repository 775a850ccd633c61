show, diff, overlap, textconv and JSON, on BOLT's profiles.

  $ cat >fdata <<END
  > 2 _Z4drawi/1 1c 2 _Z4drawi/1 2f 9 90
  > 1 main 4 2 _Z4drawi/1 0 0 7
  > 1 main 4 1 other 8 1 2
  > 0 [unknown] 7f0000001234 2 _Z4drawi/1 0 0 3
  > 4 main 9 4 table 10 5
  > END
  $ cat >yaml <<END
  > ---
  > header: {profile-version: 1, binary-name: app, binary-build-id: abc, profile-flags: [lbr],
  >          profile-origin: perf, profile-events: cycles, dfs-order: false, hash-func: xxh3}
  > functions:
  > - {name: f, fid: 4, hash: 0xFF, exec: 6, extern: 2, nblocks: 12, inline_tree: [{}], blocks: [
  >    {bid: 0, insns: 3, hash: 0x10000, exec: 6, probes: [{blk: [2]}],
  >     succ: [{bid: 11, cnt: 6, mis: 1}, {bid: 1, cnt: 0}],
  >     calls: [{off: 0x1c, fid: 4, disc: 1, cnt: 4, pp: 3}]}]}
  > pseudo_probe_desc: {gs: [7], gh: [0], hs: [8]}
  > END

The overview speaks of edges and calls.

  $ profkit show fdata --top 2
  Format:     fdata
  Kind:       BOLT, branches by offset
  Flags:      none
  Edges:      1, counted 90 times; 9 mispredicted (10.00%)
  Calls:      3, counted 12 times; 1 mispredicted (8.33%)
  Accesses:   1, counted 5 times
  Functions:  3
  Samples:    102
  Counts:     4; the largest is 90; hot from 3
  
    Share  Samples  Hottest functions
   88.24%       90  draw(int)
    8.82%        9  main
  $ profkit show yaml | grep -A6 'Kind:       BOLT, branches by block'
  Kind:       BOLT, branches by block
  Flags:      none
  Binary:     app
  Build ID:   abc
  Origin:     perf
  Events:     cycles
  Edges:      1, * (glob)
  $ printf 'no_lbr cycles\n1 f 4 7\n' | profkit show -
  Format:     fdata
  Kind:       BOLT, samples by offset
  Flags:      none
  Events:     cycles
  Places:     1, counted 7 times
  Functions:  1
  Samples:    7
  Counts:     1; the largest is 7; hot from 7
  
    Share  Samples  Hottest functions
  100.00%        7  f
  $ profkit show yaml --show-prof-sym-list
  profkit: *have no symbol list (glob)
  [1]

A dump has every count, and a function's entries come from its callers.

  $ profkit show fdata --all-functions --demangle
  Function: draw(int): total 90, entries 10
    edge 1c->2f: 90, mispredicted 9
  Function: main: total 9, entries 0
    call 4->draw(int): 7
    call 4->other+8: 2, mispredicted 1
    access 9->table+10: 5
  Function: [unknown]: total 3, entries 0
    call 7f0000001234->draw(int): 3
  $ mkdir runs
  $ cp fdata runs
  $ cp fdata runs/again
  $ for in in fdata runs; do profkit show $in --function _Z4drawi/1 | sed -n 1p; done
  Function: _Z4drawi/1: total 90, entries 10
  Function: _Z4drawi/1: total 180, entries 20
  $ profkit show yaml --function f
  Function: f: total 10, entries 6, blocks 12, hash 0xFF
    edge 0->11: 6, mispredicted 1
    call 0+1c->f at its entry 1: 4
    entry 0: 6
    extern: 2
  $ profkit show fdata --topn 1 | tail -1 | tr -s ' '
   90 (88.24%) 90 10 _Z4drawi/1
  $ profkit show fdata --detailed-summary | grep 'function count: 10'
  Maximum function count: 10
  $ profkit show fdata --function nothing
  profkit: there is no function 'nothing'
  [1]

JSON is whole.

  $ profkit show fdata --json --function main |
  >   jq -c 'del(.functions), (.functions[] | to_entries[] | {(.key): .value})'
  {"version":1,"flags":["flow"],"binaries":[],"build_ids":[],"origins":[],"events":[]}
  {"name":"main"}
  {"total":9}
  {"calls":[{"from":4,"to":0,"target":"_Z4drawi/1","count":7},{"from":4,"to":8,"target":"other","count":2,"mispredictions":1}]}
  {"accesses":[{"from":9,"to":16,"target":"table","count":5}]}
  $ profkit convert yaml --to json |
  >   jq -c 'del(.functions), (.functions[] | to_entries[] | {(.key): .value})'
  {"version":1,"flags":["flow","blocks"],"binaries":["app"],"build_ids":["abc"],"origins":["perf"],"events":["cycles"]}
  {"name":"f"}
  {"total":10}
  {"head":6}
  {"id":4}
  {"hash":"255"}
  {"block_count":12}
  {"edges":[{"from":0,"to":11,"count":6,"mispredictions":1}]}
  {"calls":[{"from":0,"offset":28,"target":"f","entry":1,"count":4}]}
  {"entries":[{"from":0,"count":6}]}
  {"extern":2}
  {"blocks":[{"index":0,"instructions":3,"hash":"65536","successors":[11,1]}]}
  {"inline_tree":[{"guid":"7","checksum":"8","parent":0,"call_probe":0}]}
  {"probes":[{"use":"block","block":0,"node":0,"probe":2},{"use":"call","block":0,"node":0,"probe":3,"offset":28}]}
  $ profkit convert fdata --to json >expected
  $ profkit show --sample --json fdata | diff expected -
  $ profkit convert fdata --to json | grep '"from_foreign": true'
  *"from_foreign": true* (glob)

overlap sums the smaller shares of edges and of call targets.

  $ cat >a <<END
  > 1 f 2 1 f 4 0 60
  > 1 f 2 1 f 8 0 20
  > 1 g 2 1 g 4 0 20
  > 1 f 9 1 g 0 0 3
  > 1 f 9 1 h 0 0 1
  > END
  $ cat >b <<END
  > 1 f 2 1 f 4 0 300
  > 1 f 2 1 f 8 0 500
  > 1 k 2 1 k 4 0 200
  > 1 f 9 1 e 0 0 4
  > 1 f 9 1 h 0 0 4
  > END
  $ profkit overlap a b | sed -n 3,4p
    Edge overlap: 50.000%
    Call overlap: 25.000%
  $ profkit overlap b a -j1 | sed -n 3,4p
    Edge overlap: 50.000%
    Call overlap: 25.000%
  $ profkit overlap <(printf 'no_lbr\n1 f 1 3\n1 f 2 1\n') <(printf 'no_lbr\n1 f 1 7\n') | sed -n 3p
    Sampled-place overlap: 75.000%
  $ profkit overlap yaml <(sed s/0xFF/0xFE/ yaml) | grep -A1 'Call overlap: 100.000%'
    Call overlap: 100.000%
      functions whose blocks are not the same code: 1
  $ profkit overlap <(sed 's/4, disc/7, disc/' yaml) <(sed 's/4, disc/8, disc/; s/abc/abd/' yaml) |
  >   grep 'Call overlap: 100.000%'
    Call overlap: 100.000%
  $ profkit diff a b | grep 'Lost: 1 function, -19.23%'
  Lost: 1 function, -19.23%

Other kinds are refused with the way to convert.

  $ cat >text <<END
  > f:9:1
  >  1: 9
  > END
  $ cat >samples <<END
  > no_lbr
  > 1 f 1 7
  > END
  $ profkit diff fdata yaml
  profkit: *only the test profile is by blocks, as YAML is; 'profkit convert* (glob)
  [1]
  $ profkit overlap yaml fdata
  profkit: *'profkit convert --program BINARY --to fdata'* (glob)
  [1]
  $ profkit diff yaml text
  profkit: *only the base profile is BOLT*; if the binary has* (glob)
  [1]
  $ profkit overlap fdata samples
  profkit: cannot compare: only the test profile has samples instead of branches
  [1]

An archive of runs is named as one.

  $ tar c fdata | profkit merge -
  profkit: *this is a tar archive; unpack it* (glob)
  [1]

A conflict of versions speaks of what the files have.

  $ profkit merge yaml <(sed s/0xFF/0xFE/ yaml)
  profkit: *1 function with more than one hash or nblocks: f; * (glob)
  [1]

A trace is no profile.

  $ printf 'T X:0 23b300 23b31b 1\r\nB 400ad1 400e00 2 0\r\n' >trace
  $ profkit show trace
  profkit: trace:1: this is a pre-aggregated trace, not a profile; 'profkit generate* (glob)
  [1]
  $ profkit convert trace -o out.fdata
  profkit: trace:1: this is a pre-aggregated trace, not a profile; 'profkit generate* (glob)
  [1]

textconv prints the format itself in a fixed order.

  $ profkit convert fdata --to fdata >expected
  $ profkit textconv <({ tac fdata | sed 1d; tail -1 fdata; } | gzip) | diff expected -
  $ profkit convert yaml --to bolt-yaml >expected
  $ profkit textconv yaml | diff expected -
