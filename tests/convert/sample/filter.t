Filters, symbol lists and the limit on size.

  $ . "$SUPPORT/transforms.sh"
  $ convert() { profkit convert in --to text "$@"; }

Filters keep the functions that match.

  $ cat >in <<END
  > main:6:1
  > foo.cold:3:1
  > food:1:1
  > END
  $ convert --function=foo
  profkit: warning: the filter dropped 1 of 3 functions, with 60% of the samples
  foo.cold:3:1
  food:1:1
  $ convert --function=foo --no-function='\.cold$'
  profkit: warning: the filter dropped 2 of 3 functions, with 90% of the samples
  food:1:1
  $ convert --function= --no-function=absent
  main:6:1
  foo.cold:3:1
  food:1:1

Patterns are extended regular expressions, with back references. A number is a GUID.

  $ convert --function='o+d|^m'
  profkit: warning: the filter dropped 1 of 3 functions, with 30% of the samples
  main:6:1
  food:1:1
  $ convert --function='f+(o)\1d'
  profkit: warning: the filter dropped 2 of 3 functions, with 90% of the samples
  food:1:1
  $ convert --function=15822663052811949562
  profkit: warning: the filter dropped 2 of 3 functions, with 40% of the samples
  main:6:1

A pattern that cannot match a hash is pointed out, and refused if it has a wildcard.

  $ profkit convert in --use-md5 | profkit convert - --no-function='^fo' -o out
  profkit: warning: *known only as an MD5 hash* (glob)
  $ profkit convert in --use-md5 | profkit convert - --no-function='^fo+' -o out
  profkit: '^fo+' cannot be tried on names that are known only as MD5 hashes; spell each in full
  [1]

Mistakes leave the old output.

  $ echo old >out
  $ profkit convert absent --function='a(' -o out
  profkit: 'a(' is not a regular expression: Unmatched ( or \(
  [2]
  $ profkit convert in --function=absent -o out 2>&1 | grep -e --allow-empty
  profkit: *--allow-empty* (glob)
  [1]
  $ profkit convert absent --prof-sym-list=list -o out
  profkit: list: cannot open: No such file or directory
  [1]
  $ profkit convert in --size-limit=5 -o out
  profkit: too much profile data* (glob)
  [1]
  $ cat out
  old

Symbol lists are dropped and then added to.

  $ echo b >old
  $ printf '\xef\xbb\xbfc d \r\n\r\n#a\r\nc d' >new
  $ profkit convert in --add-symbols old -o listed
  $ profkit convert listed --add-symbols new -o out
  $ llvm-profdata show --sample --show-prof-sym-list out | sed '1,/^====/d'
  #a
  b
  c d
  $ profkit convert listed --drop-symbols --add-symbols new -o out
  $ llvm-profdata show --sample --show-prof-sym-list out | sed '1,/^====/d'
  #a
  c d

The limit on size counts the bytes of the chosen format.

  $ convert --size-limit=31
  main:6:1
  foo.cold:3:1
  food:1:1
  $ convert --size-limit=30
  profkit: *the size limit dropped 1 of 3 functions* (glob)
  main:6:1
  foo.cold:3:1
  $ random-profile --seed 4 --functions 300 >large
  $ for options in '' --use-md5 --binary; do
  >   profkit merge --sample large $options --output-size-limit=9000 -o ours 2>/dev/null &&
  >     llvm-profdata merge --sample large $options --output-size-limit=9000 -o theirs &&
  >     cmp ours theirs || echo failed: $options
  > done
  $ profkit convert large --compress-all-sections --size-limit=9000 -o ours 2>/dev/null
  $ test $(stat -c %s ours) -le 9000

GUIDs match the names that a pattern spells. `totals` prints the totals of what matches.

  $ totals() {
  >   profkit convert in --use-md5 | profkit convert - --function="$1" -o out 2>/dev/null &&
  >     llvm-profdata merge --sample --text out | sed -E 's/.*:([0-9]+):1$/\1/' | xargs
  > }
  $ totals foo.cold
  3
  $ totals '^(main|foo\.cold)$'
  6 3
  $ totals 15822663052811949562
  6
  $ printf 'a$b:2:1\nc:1:1\n' >in
  $ totals 'a$b'
  2

A context is matched as a whole.

  $ cat >in <<END
  > [main]:6:1
  > [main:1 @ foo]:3:1
  > [main:2.1 @ foo:1 @ bar]:1:1
  > END
  $ convert --function='foo$'
  profkit: warning: the filter dropped 2 of 3 contexts, with 70% of the samples
  [main:1 @ foo]:3:1
  $ convert --no-function='^main:2\.1 @ '
  profkit: warning: the filter dropped 1 of 3 contexts, with 10% of the samples
  [main]:6:1
  [main:1 @ foo]:3:1
  $ totals foo
  3 1
  $ totals '^main:1 @ foo$'
  3

An unmatched parenthesis is a character.

  $ cat >in <<END
  > f:3:1
  > f():2:1
  > ff):1:1
  > g:1:1
  > END
  $ convert --function='f+)|g'
  profkit: warning: the filter dropped 2 of 4 functions, with 71.4% of the samples
  ff):1:1
  g:1:1

The attributes of a function that is dropped stay with its inlined copies.

  $ cat >in <<END
  > m:2:1
  >  1: f:2
  > f:1:1
  >  !Attributes: 16
  > END
  $ convert --function=m
  profkit: warning: the filter dropped 1 of 2 functions, with 33.3% of the samples
  m:2:1
   1: f:2
    !Attributes: 16

Large profiles agree with LLVM.

  $ random-profile --seed 5 --functions 2500 --contexts >large
  $ same_as_llvm large --function='Widget.*:[1-3] @ ' --no-function=g.8
