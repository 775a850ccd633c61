The pre-inliner, on stored profiles.

  $ preinline() { profkit preinline in --to text --keep-contexts --profile-summary-cold-count=0 "$@"; }

An always-inline callee is admitted from the back of the queue.

  $ cat >in <<END
  > [main]:1000:1
  >  1: 900 hot:900
  >  2: 90 mid:90
  >  3: 10 low:10
  > [main:1 @ hot]:900:900
  >  1: 900
  > [main:2 @ mid]:90:90
  >  1: 90
  > [main:3 @ low]:10:10
  >  1: 10
  > END
  $ cat >a.ll <<END
  > define void @low() #0 {
  > }
  > attributes #0 = { alwaysinline }
  > END
  $ preinline --sample-profile-inline-limit-{min,max}=0 --inline-attributes a.ll | grep -v '^ [0-9]'
  [main]:1000:1
  [hot]:900:900
  [mid]:90:90
  [main:3 @ low]:10:10
   !Attributes: 10

Attributes come from several files of either kind.

  $ printf %b \
  >   '\xef\xbb\xbf; noinline\r\n' \
  >   'define internal void @"\\01h\\6ft.llvm.7"(i32 %noinline) #12 !dbg !3 { \r\n' \
  >   '}\r\n' \
  >   'define void @main(ptr %alwaysinline) #1 {\r\n' \
  >   '}\r\n' \
  >   'attributes #1 = { "noinline"="x" }\r\n' \
  >   'attributes #12 = { nounwind noinline }' >a.ll
  $ cat >b.yaml <<END
  > format: profkit-program
  > format-version: 1
  > functions:
  > - name: mid
  >   attributes: [always-inline]
  > END
  $ preinline --inline-attributes a.ll --inline-attributes b.yaml | grep -v '^ [0-9]'
  [main]:1000:1
  [hot]:900:900
   !Attributes: 16
  [main:2 @ mid]:90:90
   !Attributes: 10
  [main:3 @ low]:10:10
   !Attributes: 2

Bad inputs are named.

  $ cat >cut.ll <<END
  > 
  > define void @low() #4 {
  > }
  > END
  $ preinline --inline-attributes cut.ll
  profkit: cut.ll:2: the attribute group #4 is missing* (glob)
  [1]
  $ preinline --inline-attributes in
  profkit: in: neither LLVM IR text nor a program description* (glob)
  [1]
  $ cat >in <<END
  > main:1:1
  >  1: 1
  > END
  $ preinline
  profkit: the profile has no calling contexts* (glob)
  [1]
  $ cat >in <<END
  > [f]:1:1
  >  1: 1
  >  !CFGChecksum: 1
  > [g:1 @ f]:1:1
  >  1: 1
  >  !CFGChecksum: 2
  > END
  $ preinline
  profkit: the contexts of 'f' have different checksums* (glob)
  [1]

Direct recursion loses no counts.

  $ cat >in <<END
  > [f]:1:1
  >  1: 1 f:1
  > [f:1 @ f]:20:20
  >  1: 20 f:20
  > [f:1 @ f:1 @ f]:300:300
  >  1: 300
  > END
  $ preinline | grep -v '^#'
  [f]:321:321
   1: 321 f:21

The deepest context is planned.

  $ { printf '['; seq -f 'f%.0f:1 @ ' 9999 | tr -d '\n'; printf 'g]:5:5\n 1: 5\n'; } >in
  $ preinline | grep -v '^#'
  [g]:5:5
   1: 5

Planning keeps every sample.

  $ flatten() { profkit convert - --layout=flat --to text 2>/dev/null | grep -v '!'; }
  $ for seed in {0..7}; do
  >   ((seed % 2)) && probes=--probes || probes=
  >   random-profile --seed $seed --functions 300 --contexts --attributes $probes >in
  >   flatten <in >expected &&
  >     preinline --sample-profile-inline-limit-min=12 2>/dev/null | flatten | diff expected - ||
  >     echo failed: $seed
  > done
