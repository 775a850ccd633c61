overlap's JSON has the figures of its text.

  $ printf 'f:10:1\n 1: 6\n 2: 4\ng:10:1\n 1: 10\n' >a
  $ printf 'f:10:1\n 1: 4\n 2: 6\nh:10:1\n 1: 10\n' >b
  $ profkit overlap a b | grep Whole
    Whole program profile similarity: 40.000%
    Whole program sample overlap: 25.000%
  $ profkit overlap a b --json --function f
  {
    "version": 1,
    "base": "a",
    "test": "b",
    "similarity": 0.4,
    "overlap": 0.25,
    "base_unique": 0.5,
    "test_unique": 0.5,
    "base_samples": 20,
    "test_samples": 20,
    "functions": {"both": 1, "only_base": 1, "only_test": 1},
    "hot_functions": {"both": 1, "only_base": 1, "only_test": 1},
    "hot_blocks": {"both": 2, "only_base": 1, "only_test": 1},
    "details": [
      {"name": "f", "base_share": 0.5, "test_share": 0.5, "similarity": 0.8, "overlap": 0.666666666667, "base_unique": 0, "test_unique": 0, "base_samples": 10, "test_samples": 10}
    ]
  }
  $ printf '1 f 7 1 f 2 0 %s\n1 f 9 1 f 4 0 %s\n' 6 4 >a.fdata
  $ printf '1 f 7 1 f 2 0 %s\n1 f 9 1 f 4 0 %s\n' 4 6 >b.fdata
  $ profkit overlap a.fdata b.fdata --format json | jq .edge_overlap
  0.8

  $ printf '%s\n' :ir f 7 2 6 4 '' g 1 1 10 >a.proftext
  $ printf '%s\n' :ir f 7 2 4 6 '' g 2 1 10 >b.proftext
  $ profkit overlap a.proftext b.proftext | grep Edge
    Edge profile overlap: 40.000%
    Mismatched count percentage (Edge): 50.000%
    Edge profile base count sum: 20
    Edge profile test count sum: 20
  $ profkit overlap a.proftext b.proftext --json --function f | jq -c '.functions, .edges, .details[]'
  {"overlap":1,"mismatched":1,"only_test":0}
  {"overlap":0.4,"mismatched":0.5,"only_test":0,"base_counts":20,"test_counts":20}
  {"name":"f","hash":"7","counters":{"overlap":2,"mismatched":0,"only_test":0},"edges":{"overlap":0.8,"mismatched":0,"only_test":0,"base_counts":10,"test_counts":10}}

A function may be named as in the source, except in llvm-profdata's own spelling.

  $ printf '_ZN2ui4drawEi:1:1\n 1: 1\n' >c
  $ printf '%s\n' :ir _ZN2ui4drawEi 7 1 1 >c.proftext
  $ named() { profkit overlap $1 $1 $2 --function ui::draw --json | jq -c '[.details[].name]'; }
  $ named c; named c.proftext; named c --sample
  ["_ZN2ui4drawEi"]
  ["_ZN2ui4drawEi"]
  []

A profile without counts still gives JSON.

  $ printf '%s\n' :ir f 7 2 0 0 >zero.proftext
  $ profkit overlap zero.proftext b.proftext --json | jq -c .edges
  {"overlap":0,"mismatched":0,"only_test":0.5,"base_counts":0,"test_counts":20}
  $ profkit overlap a b --json --format text
  profkit: give --json or --format text, not both
  [2]

A --function that selects nothing gets a suggestion. Part of a symbol is no mistake.

  $ printf '%s\n' :ir _Z5parsei 1 1 5 >parse.proftext; printf '_Z5parsei:5:1\n 1: 5\n' >parse.txt
  $ for in in parse.proftext parse.txt; do for name in pasre 5par; do
  >   profkit overlap $in $in --function $name -o /dev/null; done; done
  profkit: warning: --function selects nothing: there is no function 'pasre'; did you mean 'parse(int)'?
  profkit: warning: --function selects nothing: there is no function 'pasre'; did you mean 'parse(int)'?
