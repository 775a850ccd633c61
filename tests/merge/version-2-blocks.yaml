---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: 503db312aa
  profile-flags:   [ lbr ]
  profile-origin:  perf
  profile-events:  cycles
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            f
    fid:             4
    hash:            0xFF
    exec:            65
    extern:          21
    nblocks:         12
    blocks:
      - bid:             0
        insns:           3
        hash:            0x10000
        exec:            65
        calls:           [ { off: 0x1C, fid: 5, cnt: 43, mis: 2 }, { off: 0x20, fid: 4, disc: 1, cnt: 4 }, { off: 0x24, fid: 77, cnt: 9 } ]
        succ:            [ { bid: 11, cnt: 61, mis: 7 }, { bid: 1, cnt: 4 } ]
        probes:          [ { blk: [ 1, 2 ] } ]
    inline_tree:     [ {  }, { g: 1, cs: 2 } ]
  - name:            g
    fid:             5
    hash:            0x1234
    exec:            43
    nblocks:         1
pseudo_probe_desc:
  gs:              [ 0x9, 0x7 ]
  gh:              [ 1, 0 ]
  hs:              [ 0x8, 0x6 ]
...
