Text as people save it gives the same profile: with a byte order mark, CRLF, blank lines, comments,
flags in capitals and numbers in hexadecimal.
Needs: yq.

  $ printf '%s\n' :ir 'a.c;f' 16 2 5 3 '$1' 31 2 1 1 1 8:2 0 1 1 'ns::g:4' '$s4main' 1 1 0 >clean
  $ printf '\357\273\277# made by hand\r\n:IR\r\n\r\na.c;f \r\n0x10 \r\n' >saved
  $ tail -n +4 clean | sed 's/^31/0x1f/; s/$/\r/' >>saved
  $ profkit convert clean -o clean.yaml; profkit convert saved --to yaml | cmp - clean.yaml
  $ cat clean.yaml
  format: profkit-instrumentation
  format-version: 1
  has-end: true
  flags: [ir]
  hash-versions: [12]
  functions:
  - name: $s4main
    hash: 1
    counters: [0]
  - name: "a.c;f"
    hash: 16
    counters: [5, 3]
    bitmap: "1f"
    call-sites:
    - - {name: "ns::g", count: 4}
    memop-sites:
    - - {size: 8, count: 2}
  end: true

Keys of YAML may come in any order.

  $ yq -S . clean.yaml | profkit convert - --to yaml | cmp - clean.yaml

Mistakes are located.

  $ refused() { printf '%s\n' "$@" >bad; profkit convert bad -o out; }
  $ refused :ir :fast f 1 1 1
  profkit: bad:2: unknown flag ':fast'
  [1]
  $ refused :ir :fe f 1 1 1
  profkit: bad:2: the profile is marked as both IR-level and front-end; keep either :ir or :fe
  [1]
  $ refused f 1 0
  profkit: bad:3: the number of counters is 0, but must be from 1 to 4294967295
  [1]
  $ refused f 1 2 5
  profkit: bad:4: the file ends where a counter should be
  [1]
  $ refused f 1 1 -5
  profkit: bad:4: a counter should be a number below 2^64, not '-5'
  [1]
  $ refused f 1 1 5 4
  profkit: bad:5: the number of value kinds is 4, but must be from 1 to 3
  [1]
  $ refused f 1 1 5 1 0 1 1 g
  profkit: bad:9: a value should be NAME:COUNT, not 'g'
  [1]
  $ refused f 1 1 5 '$1' 256
  profkit: bad:6: a bitmap byte is 256, but must be from 0 to 255
  [1]
  $ refused '#!profkit colour red' f 1 1 5
  profkit: bad:1: unknown directive 'colour red'
  [1]
  $ sed 's/counters: \[5, 3\]/counters: []/' clean.yaml | profkit convert - -o out
  profkit: <stdin>:10: a function has at least one counter
  [1]
  $ sed 's/{size: 8/{guid: 8/' clean.yaml | profkit convert - -o out
  profkit: <stdin>:17: unknown key 'guid' in a size, which may have: size, count
  [1]

A name that text cannot spell is refused as a function's, and given by its GUID as a target's.

  $ sed 's/name: "\?a.c;f"\?/name: "12"/' clean.yaml | profkit convert - --text
  profkit: proftext cannot spell the name '12'; yaml and profdata can
  [1]
  $ sed 's/name: "\?ns::g"\?/name: "#g"/' clean.yaml | profkit convert - --text | grep -A1 guid
  #!profkit guid 7242192275805148530
  ** External Symbol **:4

A site keeps any number of values, except in an indexed file.

  $ { printf '%s\n' :ir f 1 1 5 1 1 1 300; seq 300 | sed 's/.*/&:&/'; } >crowded
  $ profkit merge crowded crowded --to proftext | grep -c '^[0-9]*:[0-9]'
  300
  $ profkit merge crowded crowded -o out; profkit convert out --text | tail -n 2
  profkit: warning: kept only the 255 most frequent values of some sites, as many as LLVM holds
  46:92
  

A front-end profile needs no flag, unless its first name would make it look like another format.

  $ for name in f no_lbr f:1:2 $'\x1f\x8b\x08'; do
  >   printf '%s\n' :fe "$name" 1 1 5 | profkit convert - --text >front-end
  >   echo "$(grep -ac '^:fe' front-end) $(profkit show front-end | grep -c '^Total: *5')"
  > done
  0 1
  1 1
  1 1
  1 1
