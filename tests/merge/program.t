Merging onto a program loses no function unasked.

  $ program() { echo 'format: profkit-program'; echo 'format-version: 1'; echo 'functions:'; cat; }
  $ program > new.yaml <<END
  > - {name: f, lines: [{at: 1}]}
  > - {name: helper, lines: [{at: 1}]}
  > END
  $ printf 'f:60:1\n 1: 60\ngone:40:1\n 1: 30\n 2: helper:10\n  1: 10\n' > in.txt

One that the program lacks keeps its own counts. Its inlinees go where the compiler finds them:

  $ profkit merge in.txt --program new.yaml --text 2>err
  f:60:1
   1: 60
  gone:30:1
   1: 30
  helper:10:10
   1: 10
  $ grep kept err
  profkit: warning: kept 1 function that the program lacks, with 30 samples; * (glob)
  $ profkit merge in.txt --program new.yaml --text --allow-loss 2>/dev/null | grep -c gone
  0
  [1]

Partial merges for different programs are not added up, however they are grouped:

  $ printf 'f:10:1\n 1: 1\n 2: 9 a:9\n' > v1.txt; printf 'f:10:1\n 1: 1\n 4: 9 a:9\n' > v2.txt
  $ for v in v1 v2; do profkit merge $v.txt $v.txt --program $v.txt --keep-versions -o $v.partial; done
  $ profkit merge v1.partial v1.partial --keep-versions -o again.partial
  $ profkit merge again.partial v2.partial -j1 -o out
  profkit: v2.partial: this partial merge was made for another version of the program * (glob)
  [1]
  $ profkit merge v1.partial v2.partial --program v2.txt --text 2>/dev/null
  f:40:4
   1: 4
   4: 36 a:36

One that was made without the program may already mix builds, unless it fits:

  $ profkit merge v1.txt v2.txt --keep-versions | profkit merge - --program v2.txt -o out
  profkit: *: this partial merge was made without the program and does not fit it, * (glob)
  [1]
  $ profkit merge v2.txt v2.txt --keep-versions | profkit merge - --program v2.txt -o out

The report counts no sample twice. Here 20 are only renamed, and 20 also move:

  $ probes() { printf '_ZN2%s1fEv:30:1\n 1: 10\n %d: 20 a:20\n !CFGChecksum: %d\n' $1 $2 $2
  >   printf '_ZN2%s1gEv:20:1\n 1: 20\n !CFGChecksum: 9\n' $1; }
  $ probes v1 2 > old.txt
  $ program > v2.yaml <<END
  > - {name: _ZN2v21fEv, checksum: 3, probes: [{at: 1}, {at: 3, calls: [a]}]}
  > - {name: _ZN2v21gEv, checksum: 9, probes: [{at: 1}]}
  > END
  $ profkit merge old.txt --program v2.yaml -o out --report - 2>/dev/null | jq -c '.carried | del(.functions)'
  {"moved":20,"renamed":20,"dropped":0}

What a merge keeps of the program from one input to the next does not change the result:

  $ profkit merge old.txt old.txt old.txt -j1 --program v2.yaml --text 2>/dev/null > thrice.txt
  $ profkit merge 3,old.txt --program v2.yaml --text 2>/dev/null | cmp - thrice.txt

Nor does it where the program is much larger than the inputs, and its index is kept:

  $ { cat v2.yaml; for i in $(seq 100); do echo "- {name: _ZN2v21fEPA${i}_i, checksum: 1$i, probes: [{at: 1}]}"; done; } > large.yaml
  $ profkit merge old.txt old.txt old.txt -j1 --program large.yaml --text 2>/dev/null | cmp - thrice.txt
