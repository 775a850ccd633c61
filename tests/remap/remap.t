The summary and the report account for every sample.

  $ cat >in.txt <<END
  > main:30:1
  >  1: 10
  >  2: 20 A:20
  > old"one:4:4
  >  1: 4
  > END
  $ cat >new.yaml <<END
  > format: profkit-program
  > format-version: 1
  > functions:
  > - {name: main, lines: [{at: 1}, {at: 5, calls: [A]}]}
  > END
  $ profkit remap in.txt --program new.yaml --to text --report report.json
  profkit: samples: 10 unchanged, 20 moved, 0 renamed, 4 dropped (11.8%)
  profkit: functions: 1 of 2 changed, 0 renamed, 1 not found
  profkit: call sites: 1 of 1 did not fit, 1 recovered
  main:30:1
   1: 10
   5: 20 A:20
  $ cat report.json
  {
    "version": 1,
    "samples": {"total": 34, "unchanged": 10, "moved": 20, "renamed": 0, "dropped": 4},
    "inferred_samples": 0,
    "functions": {"total": 2, "stale": 1, "renamed": 0, "missing": 1},
    "call_sites": {"total": 1, "mismatched": 0, "mismatched_samples": 0, "recovered": 1, "recovered_samples": 20},
    "worst_functions": [
      {"name": "old\"one", "confidence": 0, "samples": {"total": 4, "unchanged": 0, "moved": 0, "renamed": 0, "dropped": 4}}
    ],
    "renamed_functions": []
  }

A rename is listed even if the output never uses the new name. Here the code moved into its caller.

  $ printf '%s\n' main:40:1 ' 1: 10 a:10' ' 2: _Z1fB2v1i:20' '  1: 10 g:10' '  2: 10 h:10' ' 3: 10 z:10' >nested
  $ printf '%s\n' main:40:1 ' 1: 10 a:10' ' 2: 10 g:10' ' 3: 10 h:10' ' 4: 10 z:10' \
  >   _Z1fB2v2i:20:10 ' 1: 10 g:10' ' 2: 10 h:10' >flat
  $ profkit remap nested --program flat -o unnested --report renames.json 2>/dev/null
  $ jq -c '[.functions.renamed, .renamed_functions[].new_name]' renames.json
  [1,"_Z1fB2v2i"]

A fresh profile passes quietly.

  $ profkit remap in.txt --program in.txt --to text | cmp - in.txt

Mistakes are named.

  $ cat >probes.txt <<END
  > main:1:1
  >  1: 1
  >  !CFGChecksum: 5
  > END
  $ cat >other.txt <<END
  > other:1:1
  >  1: 1
  > END
  $ profkit remap in.txt -o out
  profkit: *needs --program* (glob)
  [2]
  $ profkit remap in.txt --program missing -o out
  profkit: missing: cannot open: No such file or directory
  [1]
  $ profkit remap probes.txt --program new.yaml -o out
  profkit: the profile counts pseudo probes, but the program has none* (glob)
  [1]
  $ profkit remap in.txt --program new.yaml --old-program probes.txt -o out
  profkit: *but the old program has none* (glob)
  [1]
  $ profkit remap other.txt --program new.yaml -o out
  profkit: *of another program* (glob)
  [1]
  $ test ! -e out

Flow-sensitive lines are matched by their base.

  $ cat >fs.txt <<END
  > f:3:1
  >  2.1: 1 A:1
  >  2.257: 2
  > END
  $ cat >plain.txt <<END
  > f:1:1
  >  4.1: 1 A:1
  > END
  $ profkit convert fs.txt --profile-isfs -o fs.afdo
  $ profkit remap fs.afdo --program plain.txt --to text 2>/dev/null
  #!profkit version 1
  #!profkit flags fs-discriminators
  f:3:1
   4.1: 1 A:1
   4.257: 2
  $ profkit remap plain.txt --program fs.afdo --to text 2>/dev/null
  f:1:1
   2.1: 1 A:1
