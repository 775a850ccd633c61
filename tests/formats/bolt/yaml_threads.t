A large file is cut into pieces for the threads, which must not change what is read or said. Each
function calls one in the other half of the file.

  $ cat >large <<END
  > ---
  > header:
  >   profile-version: 1
  >   binary-name: app
  >   profile-flags: [ lbr ]
  > functions:
  > END
  $ function='  - name: f%d%1000s
  >     fid: %d
  >     hash: 1
  >     exec: %d
  >     nblocks: 1
  >     blocks: [ { bid: 0, insns: 1, calls: [ { off: 0, fid: %d, cnt: 1 } ] } ]
  >     inline_tree: [ { g: 0 } ]\n'
  $ for i in {1..800}; do printf "$function" $i '' $i $i $((801 - i)); done >>large
  $ echo 'pseudo_probe_desc: { gs: [ 5 ], gh: [ 0 ], hs: [ 6 ] }' >>large

`says TEXT` converts its input on one thread and on three, and looks for the text in the result.

  $ says() {
  >   cat >in
  >   profkit convert -j1 in >whole 2>&1
  >   profkit convert -j3 in >pieces 2>&1
  >   cmp whole pieces && grep -qF "$1" whole
  > }
  $ says 'fid: 800, cnt: 1' <large
  $ cat large large | says 'exec:            1600'
  $ sed 's/exec: 700$/exec: x/' large | says 'in:4903: exec must be'
  $ sed 's/exec: 700$/&\n    new: 1/' large | says 'in:4904: cannot keep the unknown key'
  $ sed '4906s/g: 0/g: 1/' large | says 'in:4900: inline tree node 0'
  $ head -n -3 large | head -c -1 | says 'no newline'

What looks like functions here is one string.

  $ sed "7s/name: /name: '/; 4900s/$/'/" large | says f699
