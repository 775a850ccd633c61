Partial merges, which --keep-versions writes for a later merge to finish.

  $ cat >1 <<END
  > f:1:1
  >  1: 1
  >  !CFGChecksum: 1
  > END
  $ cat >2 <<END
  > f:1:1
  >  1: 1
  >  !CFGChecksum: 2
  > END
  $ profkit merge 1 2 --keep-versions | profkit merge - -o out
  profkit: *f (1 and 2)* (glob)
  [1]
  $ profkit merge 0.4,1 --keep-versions -o p
  $ profkit merge p 3,p --text
  f:2:2
   1: 2
   !CFGChecksum: 1
  $ llvm-profdata merge --sample p -o out
  error: p: Unrecognized sample profile encoding format
  [1]

What would be lost in between is refused.

  $ cat >in <<END
  > f:10:1
  >  1: 10
  > END
  $ profkit merge in --keep-versions --text
  profkit: *a format of its own* (glob)
  [2]
  $ profkit merge in --keep-versions --function=f -o p
  profkit: *cannot be transformed* (glob)
  [2]
  $ profkit merge in --keep-versions --normalize | profkit merge - in -o out
  profkit: <stdin>: this partial merge is normalised: give it no weight, and normalise the merge that finishes it; pass --normalize
  [1]
  $ profkit merge in in --keep-versions | profkit merge - in --normalize -o out
  profkit: warning: <stdin>: this partial merge was not normalised, so it counts as one input; to give each of its inputs the same say, normalise at every level

Users keep these files, so every later profkit has to read them.
Version 2. This one is a tenth of version-2.yaml, and a missing input.

  $ cp "$TESTDIR"/version-2* .
  $ profkit merge 10,version-2.partial 2>/dev/null | diff - version-2.yaml
  $ profkit merge version-2.partial --report - -o out 2>/dev/null |
  >   jq -c '.inputs[] | [.path, .weight, .samples, .skipped]'
  ["a.yaml",0.1,100,null]
  ["absent",1,0,"cannot open: No such file or directory"]

Version 2 held BOLT's profiles in another form. Each of these is a tenth of the file beside it.

  $ profkit merge 10,version-2-blocks.partial | diff - version-2-blocks.yaml
  $ profkit merge 10,version-2-offsets.partial | diff - version-2-offsets.fdata

Version 3, with the same contents:

  $ for name in version-2 version-2-blocks version-2-offsets; do
  >   profkit merge $name.partial --keep-versions 2>/dev/null | cmp - "$TESTDIR/${name/2/3}.partial"
  > done
  $ profkit merge 10,"$TESTDIR/version-3.partial" 2>/dev/null | diff - version-2.yaml
  $ profkit merge 10,"$TESTDIR/version-3-blocks.partial" | diff - version-2-blocks.yaml
  $ profkit merge 10,"$TESTDIR/version-3-offsets.partial" | diff - version-2-offsets.fdata

The rest is about a small fleet.

  $ cat >old <<END
  > f:60:10
  >  1: 10
  >  2: 20 a:20
  >  3: 30 b:30
  > END
  $ cat >new <<END
  > f:10:1
  >  1: 1
  >  4: 4 a:4
  >  5: 5 b:5
  > END
  $ cat >idle <<END
  > f:0:0
  >  1: 0
  > END
  $ cat >bad <<END
  > g:7:1
  >  1: 7
  > f:1:1
  >  oops
  > END
  $ profkit convert new --function=none --allow-empty -o empty 2>/dev/null

The output and the report of a merge in steps are those of one big merge.

  $ merge() { profkit merge --failure-mode=all $options "$@" 2>/dev/null || echo failed: "$@"; }
  $ compare() {
  >   options=$*
  >   merge old 0.3,new absent 2,old bad empty idle idle -o whole --report whole.json
  >   merge --keep-versions bad -o p
  >   merge --keep-versions empty absent -o q
  >   merge --keep-versions 2,old 0.3,new -o r
  >   merge --keep-versions idle idle -o s
  >   merge --keep-versions r p -o t
  >   merge s t old q -o joined --report joined.json
  >   cmp whole joined && diff whole.json joined.json &&
  >     grep -oE '"(merged|skipped|moved)": [0-9]+' joined.json | xargs
  > }
  $ compare
  merged: 6 skipped: 2 moved: 0
  $ compare --normalize
  merged: 6 skipped: 2 moved: 0
  $ compare --program new
  merged: 6 skipped: 2 moved: 100
  $ compare --normalize --program new
  merged: 6 skipped: 2 moved: 100

The last merge decides whether anything is left.

  $ profkit merge bad absent --failure-mode=all --keep-versions -o p 2>/dev/null
  $ profkit merge empty --keep-versions -o q
  $ profkit merge p p -o out
  profkit: none of the 4 inputs could be read
  [1]
  $ profkit merge p q -o out 2>&1 | grep 'the result has no functions'
  profkit: the result has no functions* (glob)
  [1]
  $ profkit merge bad --keep-versions -o p
  profkit: bad:4: expected a line offset, found 'oops'
  [1]

A decaying total does not grow with its history.

  $ profkit merge old new --keep-versions -o total
  $ for day in 1 2 3; do
  >   profkit merge 0.9,total new --keep-versions -o total --report report
  > done
  $ profkit merge total -o out --report - | jq -c '[.inputs[] | .path, .weight]'
  ["new",1,"total",0.9]

A total that was once missing can be replaced.

  $ rm total
  $ for day in 1 2; do
  >   profkit merge total new --failure-mode=all --keep-versions -o total
  > done 2>/dev/null
  $ profkit convert total --text 2>/dev/null
  f:20:2
   1: 2
   4: 8 a:8
   5: 10 b:10
