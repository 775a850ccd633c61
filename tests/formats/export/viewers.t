The formats for viewers, judged by flamegraph.pl and pprof. `flame_graph` prints each frame's name
and samples; `top` prints each function's name, own samples and total.
Needs: Go, flamegraph.pl.

  $ flame_graph() {
  >   perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl --minwidth 0 |
  >     sed -n 's|.*<title>\(.*\) (\(.*\) samples, .*|\1 \2|p' | tr -d , | sort
  > }
  $ pprof() { go tool pprof -nodefraction=0 -edgefraction=0 "$@"; }
  $ top() { pprof -top $1 | awk 'rows { print $6, $1, $4 } /flat%/ { rows = 1 }' | sort; }

flamegraph.pl draws the tree.

  $ cat >in <<END
  > main:99:1
  >  1: 10
  >  2: 5 f:5
  >  3: g:99
  >   1: 20
  >   2.1: main:99
  >    7: 4
  >  4: g:99
  >   1: 3
  >   2: 0
  >  5: idle:0
  >   1: 0
  > f:99:5
  >  1: 8
  > END
  $ profkit convert in --to folded | flame_graph
  all 50
  f 8
  g 27
  main 4
  main 42

pprof has functions and lines.

  $ profkit convert in -o out.pb.gz
  $ top out.pb.gz
  f 8 8
  g 23 27
  main 19 42

Each sample, as its count and then its stack from the inside.

  $ pprof -lines -traces out.pb.gz | sed -n '/^--/,$p' | tr -d ' \n' | tr -s '+-' '\n' | grep . |
  >   sort
  10main:1
  20g:1main:3
  3g:1main:4
  4main:7g:2main:3
  5main:2
  8f:1

pprof has both spellings and hashes are numbers.

  $ cat >in <<END
  > _ZN2ns1fEi:5:0
  >  1: 5
  > END
  $ profkit convert in -o out.pb.gz
  $ pprof -raw out.pb.gz | grep -o 'ns::.*'
  ns::f :1 s=0(_ZN2ns1fEi)
  $ printf 'main:5:0\n 1: 5\n' | profkit convert - --use-md5 -o md5
  $ profkit convert md5 --to folded
  15822663052811949562 5
  $ profkit convert md5 --to pprof >out
  $ top out
  15822663052811949562 5 5

A flow profile is flat.

  $ cat >in <<END
  > 1 main 4 1 main 1c 0 30
  > 1 main 20 1 f 0 0 5
  > 1 f 2 1 f 8 1 7
  > END
  $ profkit convert in --to folded
  f 7
  main 35
  $ profkit convert in -o out.pb.gz
  $ top out.pb.gz
  f 7 7
  main 35 35
  $ pprof -raw out.pb.gz | grep -o 'main :[0-9]*' | sort
  main :32
  main :4

Names cannot break a line apart.

  $ printf 'NAME:1:0\n 1: 1\n' | profkit convert - --to yaml >template
  $ template=$(<template) i=0
  $ for name in 'a;b' 'a\\x3bb' 'two words' 'ends in 7' 'ends ' 'x\ny' '\0\e' '' $'\xc3\xa9'; do
  >   echo "${template%NAME*}\"$name\"${template#*NAME}" >$((i++)).yaml
  > done
  $ printf '\xff:1:0\n 1: 1\n' >bytes
  $ profkit merge *.yaml bytes -o all.yml
  $ profkit convert all.yml -o all.folded
  $ grep -v $'^\xc3\xa9 1$' all.folded
  \0 1
  \x00\x1b 1
  a\x3bb 1
  a\x5cx3bb 1
  ends\x20 1
  ends in\x207 1
  two words 1
  x\x0ay 1
  \xff 1
  $ grep -nx $'\xc3\xa9 1' all.folded | cut -d: -f1
  9
  $ flame_graph <all.folded | sed 's/.* //' | sort | uniq -c
       10 1
        1 10
  $ profkit convert all.yml -o all.pb.gz
  $ pprof -raw all.pb.gz | grep -c -F -e ' x\x0ay :1' -e ' \xff :1' -e ' a;b :1'
  3

Both viewers have the samples that show counts. pprof's bytes depend on neither the threads nor the
input's format.

  $ compare() {
  >   random-profile --functions 100 "$@" >in &&
  >     profkit show in | sed -n 's/^Samples: *//p' | tr -d , >samples &&
  >     profkit convert in --to folded | flame_graph | sed -n 's/^all //p' | diff samples - &&
  >     profkit convert in -j1 -o out.pb.gz &&
  >     pprof -top out.pb.gz | sed -n 's/.* of \([0-9]*\) total$/\1/p' | diff samples - &&
  >     profkit convert in -j1 --to pprof >expected &&
  >     profkit convert in --to yaml | profkit convert - -j4 --to pprof | cmp expected -
  > }
  $ compare --seed 1 --vtables
  $ compare --seed 2 --probes
  $ compare --seed 3 --contexts --probes

The deepest tree is one stack.

  $ awk 'BEGIN {
  >   print "f:1:0"
  >   for (depth = 1; depth <= 10000; depth++) print (indent = indent " ") "1: g:1"
  >   print indent " 1: 6"
  > }' >in
  $ profkit convert in --to folded | diff - <(printf f; printf ';g%.0s' {1..10000}; echo ' 6')
  $ profkit convert in --to pprof >out
  $ top out
  f 0 6
  g 6 6
