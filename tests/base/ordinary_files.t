Compressed files as other tools leave them give the same profile.

  $ printf 'f:10:1\n 1: 10\n' >p
  $ gzip <p | dd conv=sync bs=512 status=none >padded.gz
  $ zstd -q <p | dd conv=sync bs=512 status=none >padded.zst
  $ cat p | zstd -q --long=31 >long.zst
  $ for file in padded.gz padded.zst long.zst; do profkit convert $file --to text | cmp - p; done
  $ cat padded.gz padded.gz | profkit convert - --to text
  f:20:2
   1: 20

So does a gzip file that is too large to unpack at once, where the padding comes in many pieces.

  $ { gzip <p; head -c 70M /dev/zero; gzip <p; head -c 1M /dev/zero; } | profkit convert - --to text
  f:20:2
   1: 20

Anything else after the data is refused.

  $ { cat padded.gz; echo more; } | profkit convert - --to text
  profkit: <stdin>: offset 0x200: the gzip data is damaged or cut short; get an undamaged copy of the file, or make it again
  [1]
  $ { cat padded.zst; echo more data; } | profkit convert - --to text
  profkit: <stdin>: cannot unpack zstd data: Unknown frame descriptor
  [1]

A name or line without end is refused at its limit, with its place, by every reader of text.

  $ endless() { printf "$1"; yes "${2:-aaaaaaaa}" | tr -d '\n'; }
  $ read_endless() { timeout 60 profkit "${@:2}" -o out < <(endless "$1"); }
  $ read_endless 'f:1:1\n 1: 1 ' convert -
  profkit: <stdin>:2: a name is longer than 16 MiB
  [1]
  $ read_endless '1 a 0 1 b 0 0 1\n1 ' convert -
  profkit: <stdin>:2: a name is longer than 16 MiB
  [1]
  $ read_endless 'format: profkit-profile\nformat-version: 1\nfunctions:\n- name: ' convert -
  profkit: <stdin>:4: a name or other value is longer than 16 MiB
  [1]
  $ read_endless 'format: profkit-program\nformat-version: 1\nfunctions:\n- name: ' remap p --program -
  profkit: <stdin>:4: a name or other value is longer than 16 MiB
  [1]
  $ read_endless '' convert p --add-symbols -
  profkit: <stdin>:1: a name is longer than 16 MiB
  [1]
  $ read_endless 'a b\n\n' convert p --rename -
  profkit: <stdin>:3: a name is longer than 16 MiB
  [1]
  $ timeout 60 profkit convert - -o out < <(endless 'f:1:1\n 1: 1\n 2: 1 ' 'aaaa bbbb')
  profkit: <stdin>:3: a line is longer than 128 MiB
  [1]

So it is by those that load all of a stream first.

  $ read_endless '\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53\x67\0\0\0\0\0\0\1' convert -
  profkit: <stdin>: offset 0x*: a name or line is longer than 128 MiB (glob)
  [1]
  $ read_endless 'define void @' preinline p --inline-attributes -
  profkit: <stdin>: a line is longer than 128 MiB
  [1]

A list is read in pieces, whatever falls on their edges.

  $ seq 100000 | sed 's/^/symbol_/' >symbols
  $ profkit convert p --add-symbols symbols --to text | sed -n 's/^#!profkit symbol //p' | sort >found
  $ sort symbols | cmp - found

Messages escape what a terminal would obey, in names, paths and arguments, and keep other UTF-8.

  $ printf 'bad\x9b2J\xc2\x9b:10:1\n 1: 10\n' | profkit convert - -o out.json
  profkit: json cannot hold 1 name, such as 'bad\x9b2J\xc2\x9b', which is not UTF-8; write another format, such as yaml, or pass --allow-loss
  [1]
  $ profkit convert $'a\e[2J\nb\xff' -o out
  profkit: a\x1b[2J\x0ab\xff: cannot open: No such file or directory
  [1]
  $ profkit convert $'--\x9b'
  profkit: unknown option '--\x9b'; see 'profkit convert --help'
  [2]
  $ profkit convert é -o out 2>&1 | grep -c é
  1
  [1]
