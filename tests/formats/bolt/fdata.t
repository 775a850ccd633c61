BOLT's fdata. A sorted file comes back byte for byte: directly, through a partial merge, and from
its records in reverse.
Needs: BOLT.

  $ comes_back() {
  >   cat >in
  >   profkit convert in --to fdata | diff in - &&
  >     profkit merge --keep-versions in | profkit merge - | diff in - &&
  >     { grep -v '^[0-9]' in; tac in | grep '^[0-9]'; } | profkit convert - | diff in -
  > }
  $ comes_back <<END
  > 0 /lib/libc.so.6 5f800 0 /lib/libc.so.6 5f900 1 2
  > 0 [unknown] 0 1 f 0 0 3
  > 0 [unknown] 7f12345678ab 1 f 9 4 3
  > 0 f 1 1 f 2 0 1
  > 1 f 10 0 [unknown] 0 0 0
  > 1 f 10 1 f 0 0 6
  > 1 f 10 1 f 100 2 7
  > 1 f 10 1 f 2 0 8
  > 1 f 10 1 g/a.c/1 0 1 9223372036854775807
  > 1 f 10 1 g/a.c/1 8 0 1
  > 1 f 3fffff 1 f 400000 3 4
  > 1 f 9 1 puts@PLT 0 0 1
  > 1 f ffffffffffffffff 1 f fffffffffffffffe 0 1
  > 3 [unknown] 0 4 table 10 2
  > 4 f 4 3 [unknown] ffff888000001000 7
  > 4 f 4 4 table/1 8 1
  > END
  $ comes_back <<<'1 a\ b\\ 1 1 \ c 0 0 1'
  $ comes_back <<<$'no_lbr\n1 f 0 1'
  $ comes_back <<<$'boltedcollection\n1 f 4 1 f 9 0 5'
  $ comes_back <<END
  > no_lbr branches cycles:u:
  > boltedcollection
  > 0 [vdso] a00 1
  > 1 f 1c 2
  > 1 f 1c00000 3
  > 4 f 4 4 table 8 1
  > END

A merge is that of merge-fdata, sorted. These are random lines in a random order, with repeats and
indirect calls, over several blocks of input.

  $ cat >random.awk <<'END'
  > BEGIN {
  >   srand(seed)
  >   for (i = 0; i < 20000; i++) {
  >     f = int(rand() * 300); is_call = rand() < 0.3
  >     printf "1 f%d/1 %x 1 f%d/1 %x %d %d\n", f, rand() * 40, is_call ? rand() * 9 : f,
  >       is_call ? 0 : rand() * 5, rand() * 3, rand() * 1000
  >     if (i % 50 == 0) printf "0 [unknown] 0 1 f%d/1 0 0 1\n", f
  >   }
  > }
  > END
  $ for seed in 1 2 3; do awk -v seed=$seed -f random.awk >$seed.fdata; done
  $ merge-fdata [123].fdata 2>/dev/null | sort >expected
  $ profkit merge [123].fdata | cmp expected -
  $ profkit merge -j 1 3.fdata <(cat 2.fdata) - <1.fdata | cmp expected -
  $ cat [123].fdata | zstd | profkit convert -j 3 - | cmp expected -
  $ merge-fdata {1,1,2,2}.fdata 2>/dev/null | sort >expected
  $ profkit merge 2,1.fdata 0.5,2.fdata 1.5,2.fdata | cmp expected -

A bad line in a later block has the right number.

  $ echo 1 f >>3.fdata
  $ profkit convert -j 3 3.fdata
  profkit: 3.fdata:20401: * (glob)
  [1]

Sums stop at the most that BOLT reads.

  $ cat >a <<END
  > 1 f 4 1 f 9 0 18446744073709551615
  > 1 g 4 1 g 9 0 9223372036854775807
  > END
  $ cat >b <<END
  > 1 f 4 1 f 9 0 2
  > 1 g 4 1 g 9 0 1
  > END
  $ profkit merge a b -o out 2>&1 | grep -F 'counts stopped at 2^63-1'
  profkit: warning: *counts stopped at 2^63-1* (glob)
  $ cat out
  1 f 4 1 f 9 0 9223372036854775807
  1 g 4 1 g 9 0 9223372036854775807

A merge keeps the names of events.

  $ cat >a <<END
  > no_lbr cycles:u:
  > 1 f 0 1
  > END
  $ cat >b <<END
  > no_lbr cycles:k: cycles:u:
  > 1 f 0 2
  > END
  $ profkit merge a b a --drop-symbols --profile-symbol-list-cutoff=0
  no_lbr cycles:k: cycles:u:
  1 f 0 4

An empty file adds nothing to BOLT's profiles.

  $ echo '1 f 4 1 f 9 0 5' >a
  $ : >empty
  $ echo >blank
  $ profkit merge empty a blank -o out 2>&1 | grep 'empty: the'
  profkit: warning: empty: the file is empty
  $ cat out
  1 f 4 1 f 9 0 5
  $ profkit merge empty blank
  profkit: empty: the file is empty
  [1]

Kinds do not mix.

  $ cat >b <<END
  > f:1:0
  >  1: 1
  > END
  $ profkit merge --failure-mode=all a b -o out
  profkit: b: cannot merge this sample profile with the BOLT one in a; if the binary has pseudo probes, 'profkit convert --program BINARY --to extbinary' turns BOLT's profile into a sample profile
  [1]

  $ cat >b <<END
  > no_lbr
  > 1 f 0 1
  > END
  $ profkit merge --failure-mode=all a b -o out
  profkit: b: cannot merge this no_lbr (sample) profile with the branch (lbr) one in a
  [1]

  $ cat >b <<END
  > boltedcollection
  > 1 f 4 1 f 9 0 5
  > END
  $ profkit merge --failure-mode=all a b -o out
  profkit: *this boltedcollection profile* (glob)
  [1]

Formats of the other kind are refused even with --allow-loss.

  $ cat >b <<END
  > f:1:0
  >  1: 1
  > END
  $ profkit convert a --allow-loss -o out.yaml
  profkit: *llvm-bolt BINARY -data* (glob)
  [1]
  $ profkit convert a --allow-loss --to text
  profkit: *--program* (glob)
  [1]
  $ profkit convert b --allow-loss -o out.fdata
  profkit: fdata holds BOLT profiles, and not sample profiles
  [1]
  $ profkit inspect a
  profkit: a description cannot hold* (glob)
  [1]
  $ profkit preinline a -o out
  profkit: *context* (glob)
  [1]

Renames and filters reach every line.

  $ cat >a <<END
  > 1 f 4 1 f 9 1 5
  > 1 f 9 1 g 0 2 3
  > 1 g 1 1 f 500000 1 1
  > 4 f 4 4 t 0 2
  > END
  $ cat >renames <<END
  > f h
  > t u
  > END
  $ profkit convert a --rename renames --layout=flat
  1 g 1 1 h 500000 1 1
  1 h 4 1 h 9 1 5
  1 h 9 1 g 0 2 3
  4 h 4 4 u 0 2
  $ profkit convert a --function '^g$' 2>/dev/null
  1 g 1 1 f 500000 1 1
