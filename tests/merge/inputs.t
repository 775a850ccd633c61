Where merge finds its inputs, and what it does about bad ones.

  $ cat >a <<END
  > f:10:1
  >  1: 10
  > END
  $ cat >b <<END
  > g:10:1
  >  1: 10
  > END
  $ cat >bad <<END
  > f:10:1
  >  1: 1000
  > h:1:1
  >  oops
  > END

A bad input stops the merge, and leaves no output.

  $ profkit merge a bad absent b -o out
  profkit: bad:4: expected a line offset, found 'oops'
  profkit: to skip damaged files and merge the rest, pass --failure-mode=all
  [1]
  $ profkit merge a absent bad -o out
  profkit: absent: cannot open: No such file or directory
  [1]
  $ ls
  a
  b
  bad

The report replaces no profile.

  $ profkit merge --text a b --report ./b
  profkit: ./b: this would replace a file that the command reads; write to another file
  [2]
  $ profkit merge --text a -o out --report out
  profkit: out: two outputs would go to this one file; give them different names
  [2]
  $ profkit merge --text - -o /dev/null --report - <a | grep '"merged": 1'
    "merged": 1,
  $ test ! -e out
  $ cat b
  g:10:1
   1: 10

Inputs may be directories, lists, pipes and compressed files.

  $ mkdir -p d/sub
  $ profkit convert a -o d/.hidden.yaml
  $ zstd -q <b >d/sub/x
  $ ln -s ../a d/link
  $ ln -s .. d/sub/loop
  $ mkfifo d/fifo
  $ echo >d/.profkit-tmp-1-0
  $ profkit merge --dump-input-file-list --weighted-input=2,d/ b
  1,b
  2,d/link
  2,d/sub/x
  $ printf '\xef\xbb\xbf# hosts\r\n\r\n  3,a \r\n   \r\n2 , b\r\nd/sub/x' >list
  $ gzip <a | profkit merge --text d <(cat b) - -f list a
  profkit: warning: left out 1 hidden file or directory
  profkit: warning: left out 3 links to files that are inputs already
  f:50:5
   1: 50
  g:40:4
   1: 40

Bad lists are located.

  $ printf 'a\n0,b\n' >list
  $ profkit merge --text -f list
  profkit: list:2: a weight must be* (glob)
  [1]
  $ profkit merge --text -f absent
  profkit: absent: cannot open: No such file or directory
  [1]
  $ mkdir nothing
  $ profkit merge --text nothing 2>&1 | grep 'no input files'
  profkit: there are no input files
  [1]
  $ profkit merge --text - - <a
  profkit: standard input can be read only once
  [2]

A missing file name is named as the cause.

  $ profkit merge --text --weighted-input=3
  profkit: an input has no file name* (glob)
  [2]
  $ profkit merge --text a ''
  profkit: an input has no file name* (glob)
  [2]
  $ printf 'a\n3,\n' >list
  $ profkit merge --text -f list
  profkit: list:2: an input has no file name* (glob)
  [1]
  $ profkit merge --text a -o ''
  profkit: the output has no file name
  [1]

A skipped input adds nothing.

  $ : >empty
  $ ln -s nowhere dangling
  $ profkit convert a --gen-partial-profile | head -c -1 >cut
  $ profkit merge --text --failure-mode=all a bad absent empty dangling cut b
  profkit: warning: bad: skipped: line 4: expected a line offset, found 'oops'
  profkit: warning: absent: skipped: cannot open: No such file or directory
  profkit: warning: empty: skipped: the file is empty
  profkit: warning: dangling: skipped: cannot open: No such file or directory
  profkit: warning: cut: skipped: offset 0x72: section table: the offset table (3 bytes at 0x154) lies past the end of the file, which has 342 bytes and may be cut short
  profkit: warning: skipped 5 of 7 inputs
  f:10:1
   1: 10
  g:10:1
   1: 10

If all inputs are bad, that is an error.

  $ profkit merge --failure-mode=warn bad absent -o a --report report 2>&1 |
  >   grep 'none of the 2 inputs could be read'
  profkit: none of the 2 inputs could be read
  [1]
  $ cat a
  f:10:1
   1: 10
  $ grep '"skipped": 2' report
    "skipped": 2,

A name with a comma is a name if it exists.

  $ echo g:1:1 >2,a
  $ echo f:1:1 >a
  $ profkit merge --text 2,a --weighted-input 3,2,a
  g:4:4

The report accounts for each input.

  $ cat >a <<END
  > f:10:1
  >  1: 10
  > END
  $ mv b 'b"'
  $ profkit merge --failure-mode=all a 1.5,'b"' 2,bad -o out --report report 2>/dev/null
  $ cat report
  {
    "version": 1,
    "merged": 2,
    "skipped": 1,
    "carried": {"functions": 0, "moved": 0, "renamed": 0, "dropped": 0},
    "inputs": [
      {"path": "a", "weight": 1, "samples": 10, "share": 0.4, "skipped": null},
      {"path": "b\"", "weight": 1.5, "samples": 10, "share": 0.6, "skipped": null},
      {"path": "bad", "weight": 2, "samples": 0, "share": 0, "skipped": "line 4: expected a line offset, found 'oops'"}
    ]
  }

A damaged running total is not replaced.

  $ cat >b <<END
  > g:10:1
  >  1: 10
  > END
  $ profkit merge --failure-mode=all bad a -o ./bad 2>&1 | grep './bad: not replaced'
  profkit: ./bad: not replaced, since it is also an input and could not be read
  [1]
  $ cat bad
  f:10:1
   1: 1000
  h:1:1
   oops

On the first day there is no total yet.

  $ profkit merge --failure-mode=all total a -o total 2>&1 | grep 'skipped 1 of 2'
  profkit: warning: skipped 1 of 2 inputs

Surprises in a directory get a warning.

  $ rm -r d
  $ mkdir d
  $ profkit merge d a -o out
  profkit: warning: d: there are no files in this directory
  $ cp a d
  $ profkit merge d -o d/total
  $ profkit merge 2,d/total d/a -o d/total
  $ profkit merge d -o d/total
  profkit: d/total: the output is in an input directory, so this would replace a file that the command reads; write elsewhere, or remove it first
  [2]

Many inputs need few file descriptors.

  $ mkdir many
  $ for i in {1..300}; do echo f:1:1 >many/$i; done
  $ (ulimit -n 16; profkit merge --text -j4 many)
  f:300:300

Threads keep within the limit on descriptors.

  $ mkfifo {1..40}
  $ (ulimit -n 32; profkit merge --text -j40 {1..40} >sum) &
  $ sleep 0.2
  $ for i in {1..40}; do timeout 5 tee $i <<<f:1:1 >/dev/null; done
  $ wait $! && cat sum
  f:40:40

Progress shows on a terminal only.

  $ echo 'profkit merge -j1 <(sleep 1.2; cat a) b -o out' >slow
  $ bash slow 2>quiet &
  $ script -qec 'bash slow' /dev/null </dev/null | grep -o '] 1 of 2 inputs' | uniq
  ] 1 of 2 inputs
  $ wait $! && cat quiet

A damaged file in a directory stops the merge, and the message says how to go on.

  $ mkdir some-cut && printf 'f:1:1\n 1: 1\n' >some-cut/whole
  $ gzip <some-cut/whole >whole.gz && head -c 20 whole.gz >some-cut/cut.gz
  $ profkit merge some-cut -o rest.afdo
  profkit: some-cut/cut.gz: *cut short* (glob)
  profkit: to skip damaged files and merge the rest, pass --failure-mode=all
  [1]
