---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: c0ffee
  profile-flags:   [ lbr ]
  profile-origin:  test
  profile-events:  ''
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            main
    fid:             1
    hash:            0xA1
    exec:            10
    extern:          10
    nblocks:         2
    blocks:
      - bid:             0
        insns:           3
        hash:            0xB20000
        exec:            10
        calls:           [ { off: 0x4, fid: 1, disc: 1, cnt: 30, mis: 10, pp: 2 } ]
        succ:            [ { bid: 1, cnt: 70, mis: 10 }, { bid: 0, cnt: 0 } ]
        probes:          [ { blk: [ 1, 3 ] } ]
    inline_tree:     [ {  } ]
pseudo_probe_desc:
  gs:              [ 0xC3 ]
  gh:              [ 0 ]
  hs:              [ 0xD4 ]
...
