An output is replaced whole or not at all.
Needs: strace.

  $ cat >small <<END
  > f:10:1
  >  1: 10
  > END
  $ random-profile --seed 1 --functions 2000 >large
  $ mkdir kept
  $ echo old >kept/out.txt
  $ check_kept() { ls -A kept && cat kept/out.txt; }

A failed write leaves the old file.

  $ (ulimit -f 8; profkit convert large -o kept/out.txt)
  profkit: kept/out.txt: cannot write: File too large
  [1]
  $ check_kept
  out.txt
  old

So does a refused job.

  $ printf 'f:1:1\n !CFGChecksum: 1\n' | profkit merge --sample --binary - -o kept/out.txt
  profkit: *binary cannot hold probe checksums* (glob)
  [1]
  $ profkit merge small --prof-sym-list=absent -o kept/out.txt
  profkit: absent: cannot open: No such file or directory
  [1]
  $ profkit merge small --report no/such/report -o kept/out.txt
  profkit: no/such/report: cannot * (glob)
  [1]
  $ profkit convert small -o kept
  profkit: kept: *Is a directory (glob)
  [1]
  $ check_kept
  out.txt
  old

A killed run leaves the old file, and no other.

  $ { strace -qq -o /dev/null -e trace=write,writev -e inject=write,writev:signal=KILL:when=2 \
  >     profkit convert -j1 large -o kept/out.txt; } 2>/dev/null
  [137]
  $ check_kept
  out.txt
  old

The output may be an input.

  $ profkit convert large -o total
  $ profkit merge total large -o total
  $ profkit merge total large -o total
  $ profkit merge 3,large --text >expected
  $ profkit convert total --text | diff expected -

The mode is kept, and links are followed.

  $ chmod 604 kept/out.txt
  $ mkdir d
  $ ln -s ../kept/out.txt d/one
  $ ln -s d/one two
  $ profkit convert small --text -o two
  $ stat -c '%a %F' kept/out.txt two
  604 regular file
  777 symbolic link
  $ diff small kept/out.txt
  $ ln -s new dangling
  $ (umask 027; profkit convert small -o dangling)
  $ stat -c %a new
  640
  $ ln -s loop loop
  $ profkit convert small -o loop
  profkit: loop: cannot write* (glob)
  [1]

A file that replaces another is synced before the rename.

  $ calls() {
  >   ASAN_OPTIONS=detect_leaks=0 strace -qq -e trace=fsync,/rename -o log "$@" &&
  >     grep -oE '^(fsync|rename)' log
  > }
  $ calls profkit convert small -o kept/out.txt
  fsync
  rename
  $ calls profkit convert small -o new.txt
  rename

Devices and pipes are written directly.

  $ mkfifo fifo
  $ profkit convert small -o fifo & profkit convert fifo --text && wait $!
  f:10:1
   1: 10
  $ test -p fifo
  $ profkit convert small -o /dev/null
  $ test -c /dev/null
  $ { echo a; profkit convert small --text -o /dev/stdout; echo z; } >log
  $ cat log
  a
  f:10:1
   1: 10
  z
  $ profkit convert small -o /dev/full
  profkit: /dev/full: cannot write: No space left on device
  [1]
  $ profkit convert large --text >/dev/full
  profkit: <stdout>: cannot write: No space left on device
  [1]

Binary output does not go to a terminal.

  $ script -qec 'profkit convert small' /dev/null </dev/null | grep -o 'ext.* terminal'
  extbinary is a binary format, so it is not written to a terminal
  [1]

The format comes from the option, or else from the extension.

  $ format_of() { profkit show "$1" | sed -n 's/^Format: *//p'; }
  $ profkit convert small -o a.txt && format_of a.txt
  text
  $ profkit convert small -o a.PROFTEXT && format_of a.PROFTEXT
  text
  $ profkit convert small -o a.yml && format_of a.yml
  yaml
  $ profkit convert small -o a.afdo && format_of a.afdo
  extbinary
  $ profkit convert small --sample -o b.txt && format_of b.txt
  extbinary
  $ profkit convert small --to yaml -o c.txt && format_of c.txt
  yaml

Two formats or two outputs are refused.

  $ profkit convert small --text --binary -o first -o last
  profkit: --text and --binary contradict each other; give only one
  [2]
  $ test ! -e first -a ! -e last

A large output takes no more room on the disk than it needs.

  $ { head -c 12M /dev/zero | tr '\0' f; echo :1:1; } >long
  $ profkit convert long -o long.txt
  $ cmp long long.txt
  $ test $(du -k long.txt | cut -f1) -lt 13000
