merge takes merge-fdata's own options.
Needs: BOLT.

  $ cat >in <<END
  > ---
  > header: {profile-version: 1, binary-name: app, profile-flags: [lbr]}
  > functions:
  > - {name: a, fid: 1, hash: 1, exec: 5, nblocks: 1}
  > - {name: b, fid: 2, hash: 2, exec: 5, nblocks: 3, blocks: [{bid: 0, insns: 2,
  >    calls: [{off: 0, fid: 1, cnt: 5}], succ: [{bid: 2, cnt: 1}, {bid: 1, cnt: 4}]}]}
  > - {name: c, fid: 3, hash: 3, exec: 1, nblocks: 1, blocks: [{bid: 0, insns: 2,
  >    succ: [{bid: 0, cnt: 90}]}]}
  > ...
  > END

--print lists the functions as merge-fdata does.

  $ profkit merge -q --print=branches in in 2>&1 | tee ours
  Functions sorted by total branch count:
  c : 180
  b : 10
  a : 0
  $ merge-fdata -q --print=branches in in 2>&1 | sed -n '/^Fun/,$p' | diff - ours
  $ profkit merge -q --print=exec in in 2>&1 | tee ours
  Functions sorted by execution count:
  b : 10
  a : 10
  c : 2
  $ merge-fdata -q --print=exec in in 2>&1 | sed -n '/^Fun/,$p' | diff - ours

-q never loses a named output, or fdata.

  $ echo '1 f 4 1 f 9 0 5' >fdata
  $ profkit merge in >expected
  $ profkit merge -q in -o out
  $ diff expected out
  $ merge-fdata -q fdata fdata 2>/dev/null >expected
  $ profkit merge -q fdata fdata | diff expected -
