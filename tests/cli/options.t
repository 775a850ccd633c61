Options may be spelled as LLVM's tools spell them, and may come from response files.

  $ echo f:1:1 >in
  $ echo f:1:1 >'i n'
  $ printf '\xef\xbb\xbf--text\r\n"i n"  i\\ n\r\n' >arguments
  $ echo merge @arguments >all
  $ profkit merge --sample --text --weighted-input=2,in -o -
  f:2:2
  $ profkit merge -sample -text -weighted-input 2,in -output=-
  f:2:2
  $ profkit merge in in --to=text -j=2 --sparse --use-md5=false
  profkit: warning: --sparse has an effect only on instrumentation profiles
  f:2:2
  $ profkit merge -j2 --num-threads 2 --text=true --binary=0 --failure-mode=warn -- in in
  f:2:2
  $ profkit merge --sample --text in in -f '' -r '' --prof-sym-list= --function=
  f:2:2
  $ profkit merge --sample --text in in --color --keep-vtable-symbols --memprof-version 3 \
  >   --debug-info=x
  f:2:2
  $ profkit merge in in --keep-versions -r '' --function= | profkit convert - --text
  f:2:2
  $ profkit merge @arguments
  f:2:2
  $ profkit @all
  f:2:2

Bad usage has status 2.

  $ echo @loop >loop
  $ profkit 2>&1 | grep usage:
  usage: profkit COMMAND [ARGUMENT...]
  [2]
  $ profkit mrege
  profkit: unknown command 'mrege'; did you mean 'merge'?
  [2]
  $ profkit merge
  profkit: no input files* (glob)
  [2]
  $ profkit convert
  profkit: too few files* (glob)
  [2]
  $ profkit convert in in
  profkit: too many files* (glob)
  [2]
  $ profkit merge in --normalise
  profkit: unknown option '--normalise'; did you mean '--normalize'?
  [2]
  $ profkit merge in --failure_mode=all
  profkit: *did you mean '--failure-mode'\? (glob)
  [2]
  $ profkit merge in --extb
  profkit: *did you mean '--extbinary'\? (glob)
  [2]
  $ profkit merge in --zebra
  profkit: *see 'profkit merge --help'* (glob)
  [2]
  $ profkit merge in -o
  profkit: -o needs a value: FILE
  [2]
  $ profkit merge in -j many
  profkit: -j takes a whole number from 0 to 4294967295, not 'many'
  [2]
  $ profkit merge in -j -1
  profkit: -j takes a whole number from 0 to 4294967295, not '-1'
  [2]
  $ profkit merge in --use-md5=maybe
  profkit: --use-md5 takes true or false* (glob)
  [2]
  $ profkit merge in --failure-mode=some
  profkit: *takes any|all|warn* (glob)
  [2]
  $ profkit merge in --to xml
  profkit: cannot write the format 'xml'* (glob)
  [2]
  $ profkit merge in --to compact
  profkit: cannot write the format 'compact'* (glob)
  [2]
  $ profkit merge --weighted-input=in
  profkit: a weight must be a positive number below 2^64, such as 3 or 0.9, not 'in'
  [2]
  $ profkit merge in --sample-profile-format-version=105
  profkit: *103 or 104* (glob)
  [2]
  $ profkit merge @loop
  profkit: loop: files of arguments are nested more than 16 deep
  [2]

What a command says about a file never replaces that file.

  $ cat >in <<END
  > f:1:1
  >  1: 1
  > END
  $ cp in code
  $ profkit inspect code -o ./code
  profkit: *would replace* (glob)
  [2]
  $ profkit remap in --program code --report in -o out
  profkit: *would replace* (glob)
  [2]
  $ profkit remap in --program code --report code -o out
  profkit: *would replace* (glob)
  [2]
  $ profkit remap in --program code --report out -o out
  profkit: out: two outputs would go to this one file; give them different names
  [2]
  $ cat in code
  f:1:1
   1: 1
  f:1:1
   1: 1

Errors go to stderr, and nothing to stdout.

  $ profkit merge absent --text 2>/dev/null
  [1]

No command repeats a spelling, since only the first of two such options could be reached.

  $ commands=$(profkit --help | awk '/^  [a-z]/ { print $1 }')
  $ spellings() {
  >   profkit $1 --help-hidden | sed -nE 's/^  ((-[^ ,]+, )*-[^ ,]+).*/\1/p' | tr -s ', ' '\n'
  > }
  $ spellings merge | grep -x -e --num-threads -e --color | sort
  --color
  --num-threads
  $ for command in $commands; do spellings $command | sort | uniq -d; done

Every command has help, with examples of itself.

  $ echo $commands
  *merge* (glob)
  $ for command in $commands; do
  >   profkit $command --help >help && profkit help $command | cmp - help &&
  >     grep -A1 ^Examples: help | grep -q "profkit $command" || echo $command
  > done
