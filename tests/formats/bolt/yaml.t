Reading, merging and writing BOLT's YAML. `profile` puts a header before a list of functions.
Needs: BOLT.

  $ kind='profile-flags: [lbr], dfs-order: false, hash-func: xxh3'
  $ profile() {
  >   echo ---
  >   echo "header: {profile-version: 1, binary-name: app, ${1:-binary-build-id: c0ffee, $kind}}"
  >   echo functions:
  >   cat
  > }

`merged` prints the functions of the merge of a and b. That has to be the same in either order, and
when they are the documents of one file.

  $ squeeze() { sed '1,/^functions:/d; /^\.\.\.$/d; s/\([^ ]\)  */\1 /g'; }
  $ merged() {
  >   profkit merge a b -o sum 2>/dev/null && profkit merge b a 2>/dev/null | diff sum - &&
  >     cat a b | profkit convert - 2>/dev/null | diff sum - && squeeze <sum
  > }

A file in BOLT's layout comes back as it was.

  $ cp "$SOURCE_DIR/fuzz/corpus/bolt_yaml/probes" .
  $ profkit convert probes | diff probes -
  $ profkit convert probes -o out.yaml && diff probes out.yaml
  $ profkit merge probes --keep-versions | profkit merge - | diff probes -

The wrapped lines of merge-fdata are read.

  $ calls=$(printf ', {off: %d, fid: 1, cnt: 123456789}' {17..39})
  $ profile >in <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 0x10, fid: 1, cnt: 123456789, mis: 5}$calls, ]}]}
  > END
  $ profkit convert in -o ours
  $ merge-fdata ours >theirs 2>/dev/null
  $ ! cmp -s ours theirs
  $ profkit convert theirs | diff ours -

Names stay text, for both readers.

  $ for name in plain.name-1 "'a/1'" "'it''s'" "'123'" "'1e5'" 1e5a "'0x1F'" "'true'" "'-x'" \
  >     "'a: b'" "'#x'" "''" '"a\u000ab"' $'"caf\xc3\xa9"'; do
  >   echo "- {name: $name, fid: 1, hash: 1, exec: 1, nblocks: 0}" | profile | profkit convert - -o ours
  >   grep -qxF -e "  - name:            $name" ours || echo changed: "$name"
  >   merge-fdata ours 2>/dev/null | profkit convert - | diff ours -
  > done

Keys may come in any order.

  $ cat >in <<END
  > functions:
  > - blocks:
  >   - succ: [{cnt: 4, bid: 2}]
  >     insns: 1
  >     bid: 1
  >   exec: 0
  >   fid: 1
  >   hash: 2
  >   name: f
  >   nblocks: 3
  > header: {binary-name: a, profile-flags: [lbr], profile-version: 1}
  > END
  $ profkit convert in | squeeze
    - name: f
      fid: 1
      hash: 0x2
      exec: 0
      nblocks: 3
      blocks:
        - bid: 1
          insns: 1
          succ: [ { bid: 2, cnt: 4 } ]

An alias count is no part of a name.

  $ profile >a <<END
  > - {name: 'f/1(*2)', fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 2}]}]}
  > END
  $ profile >b <<END
  > - {name: 'f/1', fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 3}]}]}
  > - {name: 'main.(*T).Run', fid: 2, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > END
  $ merged
    - name: 'f/1'
      fid: 1
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          succ: [ { bid: 1, cnt: 5 } ]
    - name: 'main.(*T).Run'
      fid: 2
      hash: 0x7
      exec: 1
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2

Every target of an indirect call is summed.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 8, fid: 2, cnt: 10}, {off: 8, fid: 3, cnt: 20},
  >      {off: 8, fid: 4, cnt: 30}, {off: 8, fid: 4, disc: 1, cnt: 5}]}]}
  > - {name: x, fid: 2, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > - {name: y, fid: 3, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > - {name: z, fid: 4, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > END
  $ profile >b <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 8, fid: 3, cnt: 1, mis: 1}]}]}
  > - {name: x, fid: 2, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > - {name: y, fid: 3, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > - {name: z, fid: 4, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          calls: [ { off: 0x8, fid: 2, cnt: 10 }, { off: 0x8, fid: 3, cnt: 21, mis: 1 }, { off: 0x8, fid: 4, cnt: 30 }, { off: 0x8, fid: 4, disc: 1, cnt: 5 } ]
    - name: x
      fid: 2
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
    - name: y
      fid: 3
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
    - name: z
      fid: 4
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2

Probe tables are united and the trees renumbered.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 1, exec: 1, nblocks: 0, inline_tree: [{g: 1}, {g: 0, cs: 2}]}
  > pseudo_probe_desc: {gs: [10, 11], gh: [0, 1], hs: [1, 2]}
  > END
  $ profile >b <<END
  > - {name: g, fid: 2, hash: 1, exec: 1, nblocks: 0, inline_tree: [{}, {g: 1, cs: 3}]}
  > pseudo_probe_desc: {gs: [12, 10], gh: [1, 0], hs: [1, 3]}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x1
      exec: 1
      nblocks: 0
      inline_tree: [ { g: 1 }, { g: 0, cs: 2 } ]
    - name: g
      fid: 2
      hash: 0x1
      exec: 1
      nblocks: 0
      inline_tree: [ { g: 2 }, { g: 0, cs: 3 } ]
  pseudo_probe_desc:
    gs: [ 0xA, 0xB, 0xC ]
    gh: [ 0, 1, 2 ]
    hs: [ 0x1, 0x2, 0x3 ]

Trees without their table are dropped with a warning.

  $ merge-fdata probes >theirs 2>/dev/null
  $ profkit convert theirs >out
  profkit: warning: theirs:12: dropped the inline trees* (glob)
  $ ! grep tree out

Entries from outside are summed.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 1, exec: 9, extern: 5, nblocks: 0}
  > END
  $ profile >b <<END
  > - {name: f, fid: 1, hash: 1, exec: 9, extern: 7, nblocks: 0}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x1
      exec: 18
      extern: 12
      nblocks: 0

Functions with one fid are renumbered and keep their callers.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 0, fid: 1, cnt: 5}]}]}
  > END
  $ profile >b <<END
  > - {name: g, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 0, fid: 1, cnt: 6}]}]}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x7
      exec: 1
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          calls: [ { off: 0x0, fid: 1, cnt: 5 } ]
    - name: g
      fid: 2
      hash: 0x7
      exec: 1
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          calls: [ { off: 0x0, fid: 2, cnt: 6 } ]

A call to a shared fid has no callee.

  $ profile >in <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 0, fid: 1, cnt: 5}]}]}
  > - {name: g, fid: 1, hash: 8, exec: 1, nblocks: 0}
  > END
  $ profkit convert in
  profkit: in:4: cannot keep the callee of calls to fid 1, which different functions have; * (glob)
  [1]
  $ profkit convert in --allow-loss | grep 'fid: 0, cnt: 5' >/dev/null
  profkit: warning: in:4: dropped the callee of calls to fid 1, which different functions have

fid 0 is no callee.

  $ profile >a <<END
  > - {name: f, fid: 0, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 0, fid: 0, cnt: 5}]}]}
  > END
  $ profile >b <<END
  > - {name: f, fid: 3, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, calls: [{off: 0, fid: 3, cnt: 6}]}]}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          calls: [ { off: 0x0, fid: 0, cnt: 5 }, { off: 0x0, fid: 1, cnt: 6 } ]

A repeated successor is summed.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 5}, {bid: 1, cnt: 7}]}]}
  > END
  $ profile >b <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 5}, {bid: 1, cnt: 7}]}]}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          succ: [ { bid: 1, cnt: 24 }, { bid: 1, cnt: 0 } ]

An edge that only one input lists is kept.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 5}]}]}
  > END
  $ profile >b <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 2, cnt: 7}]}]}
  > END
  $ merged
    - name: f
      fid: 1
      hash: 0x7
      exec: 2
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          succ: [ { bid: 1, cnt: 5 }, { bid: 2, cnt: 7 } ]

The older form of probes is converted.

  $ profile >in <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, probes: [{blx: 9, blk: [70], id: 2}, {blx: 1},
  >      {call: [3], icall: [5, 6], ids: [1, 4]}]}]}
  > END
  $ profkit convert in | squeeze
    - name: f
      fid: 1
      hash: 0x7
      exec: 1
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          probes: [ { blk: [ 1, 4, 70 ], ids: [ 2 ] }, { }, { blk: [ ], call: [ 3 ], icall: [ 5, 6 ], ids: [ 1, 4 ] } ]

An unknown key is refused, or on request dropped with one warning.

  $ profile >in <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, new: {a: [1]}, exec: 4}]}
  > - {name: g, fid: 2, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, new: 2}]}
  > END
  $ profkit convert in
  profkit: in:5: cannot keep the unknown key 'new' in a block; pass --allow-loss to accept that loss
  [1]
  $ profkit convert in --allow-loss | squeeze
  profkit: warning: in:5: dropped the unknown key 'new' in a block
    - name: f
      fid: 1
      hash: 0x7
      exec: 1
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2
          exec: 4
    - name: g
      fid: 2
      hash: 0x7
      exec: 1
      nblocks: 3
      blocks:
        - bid: 0
          insns: 2

Sums saturate.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 18446744073709551615}]}]}
  > END
  $ profile >b <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2, succ: [{bid: 1, cnt: 2}]}]}
  > END
  $ profkit merge a b | grep 'cnt: 18446744073709551615' >/dev/null
  *warning* (glob)

Different hashes are not summed.

  $ profile >a <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > END
  $ sed 's/hash: 7/hash: 8/' a >b
  $ profkit merge a b
  profkit: different versions of the code: 1 function with more than one hash or nblocks: f; the inputs do not say which is current; name it with --program (the newest input will do), or pass --heaviest
  [1]

Validation knows where a function is.

  $ profile >in <<END
  > - {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3,
  >    blocks: [{bid: 0, insns: 2}]}
  > - {name: g}
  > END
  $ profkit validate in | grep error:
  in:6: error: *lacks* (glob)
  [1]

The defaults of LLVM 16 are kept, without newer keys.

  $ echo '- {name: f, fid: 1, hash: 7, exec: 1, nblocks: 3, blocks: [{bid: 0, insns: 2}]}' >f
  $ profile 'profile-flags: [lbr]' <f | profkit convert - | grep -A1 events
    profile-events:  ''
  functions:

Events and origins are sets.

  $ profile "$kind, profile-events: 'b,a,b,cpu/e=1,u=2/', profile-origin: 'y; x; y'" <f >a
  $ profile "$kind, profile-events: 'a,cpu/e=1,u=2/,b', profile-origin: x" <f >b
  $ merged >/dev/null && grep -e origin -e events sum
    profile-origin:  'x; y'
    profile-events:  'a b cpu/e=1;u=2/'

Kinds are not mixed, but a document without functions has no kind.

  $ profile <f >a
  $ profkit convert a | grep -v build-id >expected
  $ mix() {
  >   profile "$1" <f >b
  >   profkit merge a b; echo status $?
  >   cat a b | profkit convert -; echo status $?
  >   profile "$1" </dev/null >empty
  >   cat empty a empty | profkit convert - | grep -v build-id | diff expected -
  > }
  $ mix 'profile-flags: [lbr], dfs-order: true, hash-func: xxh3'
  profkit: b: cannot merge this * (glob)
  status 1
  profkit: <stdin>:6: this document differs from an earlier one in dfs-order* (glob)
  status 1
  $ mix 'profile-flags: [lbr], dfs-order: false'
  profkit: b: cannot merge this * (glob)
  status 1
  profkit: <stdin>:6: this document differs from an earlier one in hash-func* (glob)
  status 1
  $ mix 'profile-flags: [sample], dfs-order: false, hash-func: xxh3'
  profkit: b: cannot merge this * (glob)
  status 1
  profkit: <stdin>:6: this document differs from an earlier one in profile-flags* (glob)
  status 1

A callee that its profile does not list joins a function only of the same build. In a, f calls fid
2; only b says that this is g. The arguments are the two build IDs, and the calls of f in b.

  $ unlisted() {
  >   sed 's/insns: 2/&, calls: [{off: 0, fid: 2, cnt: 5}]/' f | profile "$kind, binary-build-id: $1" >a
  >   sed "h; s/insns: 2/&, calls: [$3]/; p; g; s/f, fid: 1/g, fid: 2/" f |
  >     profile "$kind, binary-build-id: $2" >b
  >   merged | grep -o 'calls.*'
  > }
  $ unlisted c0ffee c0ffee
  calls: [ { off: 0x0, fid: 2, cnt: 5 } ]
  $ unlisted c0ffee c0ffee '{off: 0, fid: 2, cnt: 1}'
  calls: [ { off: 0x0, fid: 2, cnt: 6 } ]
  $ unlisted c0ffee decade
  calls: [ { off: 0x0, fid: 0, cnt: 5 } ]
  $ unlisted c0ffee decade '{off: 0, fid: 3, cnt: 1}'
  calls: [ { off: 0x0, fid: 0, cnt: 6 } ]
  $ unlisted '<unknown>' '<unknown>'
  calls: [ { off: 0x0, fid: 0, cnt: 5 } ]
  $ unlisted '<unknown>' '<unknown>' '{off: 0, fid: 2, cnt: 1}'
  calls: [ { off: 0x0, fid: 2, cnt: 6 } ]
