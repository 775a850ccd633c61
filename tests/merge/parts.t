The steps of one merge on several machines, here run one after another.

  $ in_steps() {
  >   local work list joins=()
  >   work=$(mktemp -d -p .)
  >   profkit merge --split $work --parts $1 "${@:2}" || return
  >   for list in $work/*; do
  >     profkit merge --part $list --part-output $list.p "${@:2}" || return
  >     joins+=(--join $list.p)
  >   done
  >   profkit merge "${joins[@]}" --part-output $work/all "${@:2}" || return
  >   profkit merge --join $work/all "${@:2}"
  > }

The inputs have awkward names, and some are bad or of another kind.

  $ mkdir hosts
  $ cat >hosts/a <<END
  > f:60:10
  >  1.4097: 10
  >  2: 20 a:20
  >  3: 30 b:30
  > #!profkit symbol x
  > END
  $ cat >$'hosts/2,b \n"\'\xff ' <<END
  > f:10:1
  >  1: 1
  >  4: 4 a:4
  >  5: 5 b:5
  > #!profkit symbol y
  > END
  $ cat >hosts/bad <<END
  > f:1:1
  >  oops
  > END
  $ cat >./-c <<END
  > f:10:1
  >  1: 1
  >  4: 4 a:4
  >  5: 5 b:5
  > g:3:1
  >  1: 3
  > END
  $ cat >probes <<END
  > f:1:1
  >  1: 1
  >  !CFGChecksum: 1
  > END
  $ echo '1 main 4 1 main 8 1 3' >bolt
  $ : >blank
  $ profkit convert hosts/a -o plain
  $ profkit convert --profile-isfs ./-c -o fs

In 2 or 4 parts, the steps do and say what one merge does. `compare` prints the status.

  $ observe() {
  >   "$@" 2>&1
  >   echo status $?
  >   for file in out report; do test ! -e $file || { md5sum $file; rm $file; } done
  > }
  $ compare() {
  >   observe profkit merge --report report "$@" >expected
  >   for parts in 2 4; do observe in_steps $parts --report report "$@" | diff expected -; done
  >   grep ^status expected
  > }
  $ compare hosts -o out
  status 1
  $ compare 0.3,hosts --failure-mode=all --normalize --function=f --use-md5 -o out -- -c
  status 0
  $ compare hosts --failure-mode=all --program ./-c --to yaml -o out
  status 0
  $ compare hosts --failure-mode=all --profile-symbol-list-cutoff=1 --sample -o out
  status 0
  $ compare hosts 0.5,-c --failure-mode=all --keep-versions -o out
  status 0
  $ compare plain fs --fs-discriminator-pass=Base -o out
  status 0
  $ compare hosts/bad absent --failure-mode=all -o out
  status 1
  $ compare hosts/a probes -o out
  status 1
  $ compare hosts/a blank -o out
  status 1
  $ compare blank hosts/a --failure-mode=all -o out
  status 0
  $ compare blank blank --failure-mode=all -o out
  status 1
  $ compare blank 0.5,bolt bolt -o out
  status 0
  $ compare hosts --function='(' -o out
  status 2

A part is never skipped.

  $ profkit merge hosts/a --keep-versions -o p
  $ profkit merge --join p --join lost hosts --failure-mode=all -o out
  profkit: lost: cannot open: No such file or directory
  [1]
  $ profkit merge --join p --join blank --failure-mode=all -o out
  profkit: blank: the file is empty
  [1]
  $ profkit merge --part lost --part-output p hosts
  profkit: lost: cannot open: No such file or directory
  [1]
  $ profkit merge --part hosts/a --part-output p hosts
  profkit: *not one of the lists of a split merge* (glob)
  [1]
  $ profkit merge --split . --parts 1 hosts -o out
  $ truncate -s -1 0
  $ profkit merge --part 0 --part-output p hosts
  profkit: *not one of the lists of a split merge* (glob)
  [1]

An output that could not be read is kept.

  $ in_steps 3 hosts hosts/bad --failure-mode=all -o hosts/bad 2>&1 | grep 'not replaced'
  profkit: hosts/bad: not replaced, since it is also an input and could not be read
  [1]
  $ in_steps 2 plain hosts/a -o out --report plain
  profkit: plain: this would replace a file that the command reads; write to another file
  [2]
  $ profkit merge hosts/a --program plain --report plain -o out
  profkit: plain: this would replace a file that the command reads; write to another file
  [2]

What cannot be spread is refused.

  $ profkit merge --split . --parts 2 - -o out
  profkit: *cannot read a pipe* (glob)
  [2]
  $ profkit merge --split . --parts 2 <(true) -o out
  profkit: *cannot read a pipe* (glob)
  [2]
  $ profkit merge --split . --parts 2 in
  profkit: a merge on several machines needs -o FILE
  [2]
  $ profkit merge --split . in -o out
  profkit: *needs --parts* (glob)
  [2]
  $ profkit merge --part-output p in
  profkit: *one of --split, --part and --join* (glob)
  [2]
  $ profkit merge --part 0 in
  profkit: *needs --part-output* (glob)
  [2]
