No command destroys what it reads, and nothing is counted twice.

  $ printf 'main:10:1\n 2: 10\n' >p.txt
  $ printf 'int main(int c, char **v)\n{\n  return c > 3;\n}\n' >app.c
  $ clang -O2 -g -fdebug-info-for-profiling app.c -o app && cp app app.orig
  $ profkit inspect app -o app.yaml && cp app.yaml app.yaml.orig

A program is safe from every command, by any path, as a binary or as a description.

  $ ln -s app link && ln app.yaml hard.yaml
  $ for command in convert merge remap infer preinline validate report; do
  >   profkit $command p.txt --program app -o link 2>&1
  >   profkit $command p.txt --program app.yaml -o hard.yaml 2>&1
  >   echo "status $?"
  > done | sort | uniq -c
        7 profkit: hard.yaml: this would replace a file that the command reads; write to another file
        7 profkit: link: this would replace a file that the command reads; write to another file
        7 status 2
  $ cmp app app.orig && cmp app.yaml app.yaml.orig

So is a debug file that only the binary names.

  $ objcopy --only-keep-debug app app.debug && objcopy -g --add-gnu-debuglink=app.debug app stripped
  $ profkit inspect stripped -o app.debug
  profkit: app.debug: this would replace an ELF file; write to another file
  [2]

So are lists, rules, baselines and files of arguments, from the result and from a report.

  $ echo p.txt >list && echo 'a b' >rules && cp p.txt old.txt
  $ profkit merge -f list -o list
  profkit: list: this would replace a file that the command reads; write to another file
  [2]
  $ profkit merge @list -o ./list
  profkit: ./list: this would replace a file that the command reads; write to another file
  [2]
  $ profkit merge -f list -o out.txt --report p.txt
  profkit: p.txt: this would replace a file that the command reads; write to another file
  [2]
  $ profkit merge p.txt -o out.txt --rename rules --report rules
  profkit: rules: this would replace a file that the command reads; write to another file
  [2]
  $ profkit convert p.txt --add-symbols rules -o rules
  profkit: rules: this would replace a file that the command reads; write to another file
  [2]
  $ profkit validate p.txt --baseline old.txt -o old.txt
  profkit: old.txt: this would replace a file that the command reads; write to another file
  [2]
  $ profkit show - -o p.txt <p.txt
  profkit: p.txt: this would replace a file that the command reads; write to another file
  [2]
  $ profkit convert p.txt --to text >>p.txt
  profkit: <stdout>: this would replace a file that the command reads; write to another file
  [2]
  $ cat list rules p.txt
  p.txt
  a b
  main:10:1
   2: 10

The shell empties an output before profkit starts. That may have been a running total, so the run stops.

  $ echo '1 f 0 1 f 8 0 5' | tee one.fdata >sum.fdata
  $ profkit merge *.fdata >sum.fdata
  profkit: standard output is one of the inputs, which the shell has emptied; if a glob matched an earlier result, remove that first
  [2]
  $ rm sum.fdata && profkit merge *.fdata >sum.fdata && cat sum.fdata
  1 f 0 1 f 8 0 5

Two outputs cannot share a file, even one that does not exist yet. A device takes any number.

  $ profkit merge p.txt -o new.txt --report ./new.txt
  profkit: ./new.txt: two outputs would go to this one file; give them different names
  [2]
  $ profkit remap p.txt --program app --to text --report -
  profkit: <stdout>: two outputs would go to this one file; give them different names
  [2]
  $ profkit merge p.txt -o /dev/null --report /dev/null

The profile that is named as both input and output is replaced, even if it is the program too.

  $ profkit merge old.txt p.txt --program old.txt -o old.txt && cat old.txt
  main:20:2
   2: 20

Every command sees the same files in a directory: none that is hidden, and each once.

  $ mkdir -p hosts/monday hosts/.git
  $ cp p.txt hosts/monday/a && cp p.txt hosts/monday/b && cp p.txt hosts/monday/.b.partial-copy
  $ echo junk >hosts/.git/HEAD
  $ ln -s monday hosts/newest && ln hosts/monday/a hosts/same && ln -s .. hosts/monday/up
  $ profkit merge hosts --dump-input-file-list
  1,hosts/monday/a
  1,hosts/monday/b
  $ profkit merge hosts --to text
  profkit: warning: left out 2 hidden files or directories
  profkit: warning: left out 3 links to files that are inputs already
  main:20:2
   2: 20
  $ profkit validate hosts --format json | grep -o '"path": "[^"]*"'
  "path": "hosts/monday/a"
  "path": "hosts/monday/b"
  $ profkit show hosts --function main 2>/dev/null | head -1
  Function: main: 20, 2, 1 sampled lines

What is named is read, hidden or not, as often as it is named.

  $ profkit merge hosts/monday/.b.partial-copy p.txt p.txt --to text
  main:30:3
   2: 30

A glob that matches a link too counts what it leads to once, and so do directories that overlap.

  $ mkdir -p days/1 days/2 && cp p.txt days/1/a && cp p.txt days/2/a && ln -s 2 days/latest
  $ profkit merge days/* --to text
  profkit: warning: left out 1 link to files that are inputs already
  main:20:2
   2: 20
  $ profkit merge days/latest/a days/[12]/a --dump-input-file-list
  1,days/1/a
  1,days/2/a
  $ profkit merge days 3,days/1 0.5,days/2/a --dump-input-file-list
  3,days/1/a
  0.5,days/2/a
  $ profkit validate days/* --format json | grep -c '"path"'
  2
  $ profkit merge days/1 days/1 days/2 2,days/latest --dump-input-file-list
  1,days/1/a
  1,days/1/a
  1,days/2/a
  2,days/latest/a

An export cannot take the place of its profile.

  $ for format in json folded pprof; do profkit convert p.txt --to $format -o p.txt; done
  profkit: p.txt: this would replace a profile with json, which cannot be read back; write to another file
  profkit: p.txt: this would replace a profile with folded, which cannot be read back; write to another file
  profkit: p.txt: this would replace a profile with pprof, which cannot be read back; write to another file
  [2]

An output in an input directory is never taken for an input.

  $ mkdir fleet && cp p.txt fleet/a && cp p.txt fleet/b
  $ profkit merge fleet -o fleet/sum.txt
  $ profkit merge fleet -o fleet/sum.txt
  profkit: fleet/sum.txt: the output is in an input directory, so this would replace a file that the command reads; write elsewhere, or remove it first
  [2]
  $ profkit remap fleet --program app -o fleet/a
  profkit: fleet/a: the output is in an input directory, so this would replace a file that the command reads; write elsewhere, or remove it first
  [2]
  $ profkit diff p.txt fleet -o fleet/b
  profkit: fleet/b: the output is in an input directory, so this would replace a file that the command reads; write elsewhere, or remove it first
  [2]
  $ head -qn1 fleet/*
  main:10:1
  main:10:1
  main:20:2

A running total there counts once if it is named, and the last run's report is no input.

  $ for day in 1 2; do profkit merge fleet/sum.txt fleet -o fleet/sum.txt --report fleet/report; done
  $ head -1 fleet/sum.txt
  main:60:6

Overlapping updates of a running total all arrive, also those that find it missing.

  $ for job in $(seq 20); do
  >   profkit merge total.txt p.txt --failure-mode=all -o total.txt 2>/dev/null &
  > done; wait
  $ cat total.txt
  main:200:20
   2: 200

An update waits for one that has begun. Opening the pipe shows that the first has.

  $ mkfifo slow
  $ profkit merge -j1 total.txt slow -o total.txt &
  $ exec 3>slow
  $ profkit merge total.txt p.txt -o total.txt 3>&- &
  $ sleep 0.2; cat p.txt >&3; exec 3>&-; wait
  $ head -1 total.txt
  main:220:22

A script may hold its own lock on the file.

  $ timeout 20 flock total.txt profkit merge total.txt p.txt -o total.txt && head -1 total.txt
  main:230:23

An option that is repeated has to say the same, or be empty.

  $ profkit merge p.txt -o a.txt --output b.txt
  profkit: -o=a.txt and --output=b.txt contradict each other; give only one
  [2]
  $ profkit merge p.txt --text --to yaml
  profkit: --text and --to=yaml contradict each other; give only one
  [2]
  $ profkit merge p.txt --use-md5 --use-md5=false
  profkit: --use-md5 and --use-md5=false contradict each other; give only one
  [2]
  $ profkit merge p.txt -j1 -j 2
  profkit: -j=1 and -j=2 contradict each other; give only one
  [2]
  $ profkit convert p.txt --function a --function b
  profkit: --function=a and --function=b contradict each other; give only one
  [2]
  $ profkit generate perf.data --debug-binary old --debug-file new --program app -o out.afdo
  profkit: --debug-binary=old and --debug-file=new contradict each other; give only one
  [2]
  $ profkit convert p.txt --text --to text -j1 -j=1 --function '' --function main --function ''
  main:10:1
   2: 10

A directory that gives nothing is mentioned however it was named.

  $ mkdir -p empty/.hidden && echo 2,empty >list
  $ profkit merge -f list p.txt -o out.txt
  profkit: warning: empty: there are no files in this directory
  profkit: warning: left out 1 hidden file or directory

No option is swallowed.

  $ profkit merge p.txt --profile-summary-cold-count 5 -o out.txt
  profkit: warning: the hot and cold thresholds have no effect without --merge-cold or --trim-cold
  $ profkit remap p.txt --program app --old-debug-file app.debug -o out.txt
  profkit: --old-debug-file needs --old-program
  [2]
  $ profkit convert absent --color 2>&1 | cat -v
  ^[[1;35mprofkit:^[[0m absent: cannot open: No such file or directory
  [1]
