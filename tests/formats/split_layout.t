!Flat and the split layout are dropped only on request.

  $ printf 'f:10:1\n 1: 10\n !Flat\n' >flat
  $ profkit convert flat -o flat.afdo && profkit convert flat.afdo --to text | cmp - flat
  $ profkit convert flat --to binary -o out
  profkit: binary cannot hold the split layout, which marks functions as flat (!Flat); write another format, such as yaml, or pass --allow-loss
  [1]
  $ profkit convert flat.afdo --to gcov -o out
  profkit: gcov cannot hold the split layout, which marks functions as flat (!Flat); write another format, such as yaml, or pass --allow-loss
  [1]
  $ profkit convert flat --to binary -o out --allow-loss
  profkit: warning: dropped from the binary output: the split layout, which marks functions as flat (!Flat)
  $ profkit convert flat --to binary -o out --split-layout=false
  $ printf '[m:1 @ f]:10:1\n 1: 10\n !Flat\n' | profkit convert - -o out.afdo
  profkit: extbinary cannot hold the split layout (!Flat) with contexts; write another format, such as yaml, or pass --allow-loss
  [1]

An option of one format is refused with another.

  $ profkit convert flat --to text --gcov-version 3
  profkit: --gcov-version needs --to gcov
  [2]
  $ profkit convert flat --to text --variable-length-md5
  profkit: --variable-length-md5 needs --to extbinary
  [2]
