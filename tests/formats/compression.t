Packed input is recognised by its content. Several members or frames are one stream.

  $ random-profile --seed 5 --functions 1500 --probes >in
  $ profkit convert in -o in.ext
  $ profkit convert in -o in.txt
  $ read_packed() {
  >   $1 <in >packed && profkit convert packed | cmp - in.ext &&
  >     $1 <in.ext | profkit convert - --to text | cmp - in.txt &&
  >     { head -c 99 in | $1; tail -c +100 in | $1; } | profkit convert - | cmp - in.ext
  > }
  $ read_packed zstd
  $ read_packed gzip

It may be neither cut short nor followed by something else.

  $ zstd <in | head -c -5 | profkit convert - -o out
  profkit: *cut short* (glob)
  [1]
  $ gzip <in | head -c -5 | profkit convert - -o out
  profkit: *cut short* (glob)
  [1]
  $ { zstd <in; echo more; } | profkit convert - -o out
  profkit: *zstd* (glob)
  [1]
  $ { gzip <in; echo more; } | profkit convert - -o out
  profkit: *gzip* (glob)
  [1]

Large gzip input is streamed. This is 256 MiB of comments, too much to be unpacked in one call.

  $ yes "#$(printf %65534s | tr ' ' x)" | head -n 4096 | cat - <(printf 'f:1:1\n 1: 1\n') |
  >   gzip -1 >large || test -s large
  $ printf 'f:2:2\n 1: 2\n' | gzip >small
  $ cat small large small | profkit convert - --to text
  f:5:5
   1: 5
  $ head -c -1 large | profkit convert - -o out
  profkit: *cut short* (glob)
  [1]
  $ { head -c -8 large; printf 0000; tail -c 4 large; } | profkit convert - -o out
  profkit: *the gzip data is damaged* (glob)
  [1]

Large gzip output has several members. The last four bytes give the size of the last one, which has
what follows the first 32 MiB.

  $ long() { head -c 12M /dev/zero | tr '\0' $1; }
  $ { long f; printf ':1:1\n 1: 1 '; long g; printf ':1 '; long h; echo :1; } >in
  $ profkit convert in -o a.txt.gz
  $ gzip -dc a.txt.gz | cmp - in
  $ profkit convert a.txt.gz --to text | cmp - in
  $ test $(tail -c 4 a.txt.gz | od -An -tu4) = $(($(wc -c <in) - (32 << 20)))

Output is packed by its name.

  $ random-profile --seed 6 --functions 1500 >in
  $ profkit convert in -o a.txt.zst
  $ profkit convert in --text >expected
  $ zstd -dc a.txt.zst | diff expected -
  $ profkit convert in -o a.gz
  $ profkit convert in | cmp - <(gzip -dc a.gz)
