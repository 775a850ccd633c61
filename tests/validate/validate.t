The validate command: its inputs, options, status and reports.
Needs: jsonschema.

  $ mkdir d
  $ cat >d/good.prof <<END
  > f:9:1
  >  1: 9
  > END
  $ cat >d/low.prof <<END
  > f:1:1
  >  1: 9
  > END
  $ printf '[a"\x1b\xff:1 @ b]:1:1\n 1: 9\n[c]:1:1\n 1: x\n 2: y\n 3: z\n' >'bad {1}.prof'
  $ profkit convert d/good.prof -o good.afdo
  $ head -c -1 good.afdo >cut.afdo

Errors fail the check, and warnings only if it is strict.

  $ profkit validate d/good.prof good.afdo <(zstd -c good.afdo) - <good.afdo --strict
  $ profkit validate d
  d/low.prof:1: warning: f: the total is 1, but its lines and inlinees have 9 [total-below-parts]
    The compiler inlines by totals; correct it, or make the file again.
  passed: 0 errors and 1 warning in 2 files
  $ profkit validate d --strict >/dev/null
  [1]
  $ profkit validate d cut.afdo -o report
  profkit: the check failed; see report
  [1]
  $ cat report
  d/low.prof:1: warning: f: the total is 1, but its lines and inlinees have 9 [total-below-parts]
    The compiler inlines by totals; correct it, or make the file again.
  cut.afdo: offset 0x72: error: section table: the offset table (3 bytes at 0x154) lies past the end of the file, which has 342 bytes and may be cut short [truncated]
    Copy or make the file again, and check for a full disk.
  failed: 1 error and 1 warning in 3 files

Hidden files are checked only if they are named.

  $ mkdir -p .d/.git bare
  $ touch .d/.gitkeep .d/.git/HEAD bare/.gitkeep
  $ cat >.d/good.prof <<END
  > f:9:1
  >  1: 9
  > END
  $ profkit validate .d .d/ ./.d
  $ (cd .d && profkit validate .)
  $ profkit validate .d/.gitkeep
  .d/.gitkeep: error: the file is empty [truncated]
    Copy or make the file again, and check for a full disk.
  failed: 1 error and 0 warnings in 1 file
  [1]
  $ profkit validate bare
  bare: error: cannot read: Is a directory [unreadable]
    Check the path and the permissions.
  failed: 1 error and 0 warnings in 1 file
  [1]

Rules can be switched off.

  $ profkit validate d cut.afdo bad* --strict --disable syntax,truncated \
  >   --disable total-below-parts,unchecked

Floods are capped, and names are escaped.

  $ profkit validate bad* --max-findings 1
  bad {1}.prof:4: error: c: expected a count, or 'name:total' of an inlinee, found 'x' [syntax]
    ...and 2 more
    Correct it, or make the file again.
  bad {1}.prof:1: warning: a"\x1b\xff:1 @ b: the total is 1, but its lines and inlinees have 9 [total-below-parts]
    The compiler inlines by totals; correct it, or make the file again.
  failed: 3 errors and 1 warning in 1 file
  [1]
  $ flood() { echo f:1:1; yes "$2" | head -n $1; }
  $ flood 500 ' x' >flood; profkit validate flood | grep -c syntax
  10
  [1]
  $ profkit validate flood --max-findings 0 | grep -c syntax
  500
  [1]
  $ flood 50000 ' 1: 0 ' >flood; profkit validate flood | grep -B1 more
  flood:11: error: f: a space at the end of the line, for which the compiler refuses the file [compiler-rejects]
    ...and 49,990 more
  [1]
  $ profkit validate flood --disable compiler-rejects

Mistakes in the arguments are named.

  $ profkit validate
  profkit: no profile to check* (glob)
  [2]
  $ profkit validate d --disable sumary
  profkit: *did you mean 'summary'\? (glob)
  [2]
  $ profkit validate d --min-match 50
  profkit: --min-match needs --program* (glob)
  [2]
  $ profkit validate d --debug-file d
  profkit: --debug-file needs --program* (glob)
  [2]
  $ profkit validate d --min-similarity 50
  profkit: --min-similarity needs --baseline* (glob)
  [2]
  $ profkit validate d --baseline d --min-similarity 101
  profkit: *a percentage from 0 to 100* (glob)
  [2]
  $ profkit validate d --baseline d --min-similarity nan
  profkit: *a percentage from 0 to 100* (glob)
  [2]
  $ profkit validate d --baseline d --min-similarity 5,5
  profkit: *a percentage from 0 to 100* (glob)
  [2]
  $ profkit validate d -o d/low.prof
  profkit: *would replace* (glob)
  [2]
  $ profkit validate d --baseline good.afdo -o good.afdo
  profkit: *would replace* (glob)
  [2]

JSON has every field.

  $ profkit validate d/low.prof cut.afdo --program good.afdo --baseline good.afdo --format json \
  >   >report || jq -c '.version, .passed, .errors, .warnings,
  >   (.files[] | .path, .similarity, .program.match,
  >    (.findings[0] | [.rule, .severity, .line, .offset, .function]))' \
  >   report
  1
  false
  1
  1
  "d/low.prof"
  1
  1
  ["total-below-parts","warning",1,null,"f"]
  "cut.afdo"
  null
  null
  ["truncated","error",null,114,null]

SARIF follows its schema.

  $ profkit validate good.afdo --format sarif -o none.sarif
  $ profkit validate ./d cut.afdo bad* /missing --program good.afdo --format sarif -o all.sarif
  profkit: the check failed; see all.sarif
  [1]
  $ schema=$SOURCE_DIR/build/npm/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json
  $ /usr/bin/jsonschema "$schema" -i none.sarif -i all.sarif 2>said || cat said
  $ sed 's/"warning"/"grave"/' all.sarif | /usr/bin/jsonschema "$schema" 2>&1 |
  >   grep -o "'grave' is not" | uniq
  'grave' is not
  [1]

SARIF locates each finding.

  $ jq -c '.runs[0] | .tool.driver.rules as $rules | .results[] | select(.level != "note") |
  >   .locations[0].physicalLocation as $at |
  >   [$rules[.ruleIndex].id, $at.artifactLocation.uri, $at.region[]?]' \
  >   all.sarif
  ["total-below-parts","d/low.prof",1]
  ["truncated","cut.afdo",114]
  ["syntax","bad%20%7B1%7D.prof",4]
  ["syntax","bad%20%7B1%7D.prof",5]
  ["syntax","bad%20%7B1%7D.prof",6]
  ["total-below-parts","bad%20%7B1%7D.prof",1]
  ["unreadable","file:///missing"]

Storage is reported only under a name that a compiler would be given.

  $ echo f:10:1 >in; echo ' 1: 10' >>in
  $ profkit convert in -o a.yaml
  $ profkit convert in -o a.afdo.zst
  $ profkit validate --strict a.yaml a.afdo.zst
  $ cp a.yaml y.prof
  $ profkit validate --strict y.prof | grep y.prof
  y.prof: *the file is YAML* (glob)
  [1]
  $ cp a.afdo.zst z.afdo
  $ profkit validate --strict z.afdo | grep z.afdo
  z.afdo: *the file is zstd or gzip* (glob)
  [1]
