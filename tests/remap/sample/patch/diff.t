A line profile is remapped with only the old binary and the diff of the source.
Needs: LLVM 22.

  $ . "$SUPPORT/common.sh"
  $ export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
  $ clang -O1 -c -x c "$TESTDIR/../tracer.c.in" -o tracer.o
  $ build_and_profile() {
  >   clang -O2 -g -fdebug-info-for-profiling -fno-pic -no-pie -fuse-ld=lld "${@:2}" tracer.o -o $1 &&
  >     ./$1 >trace &&
  >     quietly llvm-profgen --binary $1 --unsymbolized-profile trace --use-offset=0 \
  >       --format=text -o raw.txt && profkit convert raw.txt --text -o $1.txt
  > }
  $ git init -q . && mkdir src && cp "$TESTDIR/../old.c.in" src/a.c && git add src
  $ build_and_profile old src/a.c
  $ cp "$TESTDIR/../new.c.in" src/a.c && git diff >git.patch
  $ build_and_profile new src/a.c
  $ similarity() {
  >   llvm-profdata overlap --sample $1 new.txt | sed -n 's/.*Whole program profile similarity: //p'
  > }
  $ quietly profkit remap old.txt --old-program old --diff git.patch -o expected.txt
  $ similarity old.txt | below 60
  $ similarity expected.txt | above 80
  $ grep -A3 find_slot expected.txt
   2: find_slot:9176
    1: 200
    3.1: 296
    4: 96 common:96

The result does not depend on how the diff was written, or on where the compiler ran.

  $ same() {
  >   quietly profkit remap old.txt --old-program ${1:-old} --diff - --to text | cmp - expected.txt
  > }
  $ git diff -U0 | same
  $ git diff -U1000 --no-prefix | same
  $ git diff --src-prefix=before/project/ --dst-prefix=after/project/ | same
  $ sed 's/$/\r/' git.patch | same
  $ sed 's/^ $//' git.patch | same
  $ { echo 'Subject: a message'; echo '---'; cat git.patch; echo '-- '; echo 2.39; } | same
  $ mkdir -p v1/src && git show :src/a.c >v1/src/a.c && cp v1/src/a.c src/a.c.orig
  $ { diff -ru v1/src "$PWD/src" || true; } | same
  $ { diff -u v1/src/a.c src/a.c || true; } | sed '1,2s/\t/    /' | same
  $ sed 's/$/  /' git.patch | same
  $ { diff -u src/a.c.orig src/a.c || true; } | same
  $ for path in "$PWD/v1/src/a.c" ../v1/./src/a.c; do
  >   (cd src && clang -O2 -g -fdebug-info-for-profiling -fno-pic -no-pie "$path" ../tracer.o -o ../other)
  >   same other <git.patch
  > done
  $ profkit inspect old -o old.yaml && same old.yaml <git.patch

A patch that changes no source leaves the profile as it is.

  $ profkit remap old.txt --old-program old --diff /dev/null --to text | cmp - old.txt
  profkit: the patch changes none of the code in the profile
  $ printf -- '--- a/NEWS\n+++ b/NEWS\n@@ -0,0 +1 @@\n+news\n' |
  >   profkit remap old.txt --old-program old --diff - --to text | cmp - old.txt
  profkit: the patch changes none of the code in the profile

A patch of another version or another program is refused, and so is a probe profile.

  $ git diff -R >reversed.patch && profkit remap old.txt --old-program old --diff reversed.patch -o out
  profkit: reversed.patch:*: the patch does not start from the old program's version of 'src/a.c': * (glob)
  [1]
  $ sed 's/a\.c/b.c/' git.patch >other.patch && profkit remap old.txt --old-program old --diff other.patch -o out
  profkit: other.patch: the patch seems to be of another program: *'src/b.c'* (glob)
  [1]
  $ profkit remap new.txt --old-program old --diff git.patch -o out
  profkit: the old program is not the build that was profiled* (glob)
  [1]
  $ profkit remap old.txt --old-program old.txt --diff git.patch -o out
  profkit: the old program does not say where in the source its functions begin* (glob)
  [1]
  $ printf 'main:1:1\n 1: 1\n !CFGChecksum: 5\n' | profkit remap - --old-program old --diff git.patch -o out
  profkit: a patch can remap only a sample profile of source lines; this one counts pseudo probes* (glob)
  [1]
  $ profkit remap old.txt --diff git.patch -o out
  profkit: --diff needs --old-program* (glob)
  [2]
  $ profkit remap old.txt --old-program old --diff git.patch -o git.patch 2>/dev/null
  [2]
  $ test ! -e out

Here one file gets a name that git quotes, which changes the suffix of its static function. Another
is deleted, but one of its functions moves to a new file. A function is renamed, and has its lines
indented, edited, swapped and deleted. The last line has no newline.

  $ git rm -qrf src && mkdir -p src
  $ cat >src/one.c <<END
  > int moved(int), gone(int);
  > __attribute__((noinline)) static int local(int x) {
  >   return x * 7;
  > }
  > int compute(int count) {
  >   int sum = local(count);
  >   sum += moved(count);
  >   sum -= gone(count);
  >   sum ^= local(count + 1);
  >   return sum;
  > }
  > END
  $ cat >src/two.c <<END
  > int gone(int unused) {
  >   return unused - 1;
  > }
  > int moved(int value) {
  >   return value * value;
  > }
  > END
  $ printf 'int compute(int);\nint main(int argc, char **argv) {\n  return compute(argc);\n}' >src/main.c
  $ build() { clang -O1 -g -fdebug-info-for-profiling -funique-internal-linkage-names src/*.c -o $1; }
  $ local_of() { llvm-nm $1 | grep -o '[^ ]*local[^ ]*uniq.*'; }
  $ build old && git add src && tree=$(git write-tree)
  $ cat >in.txt <<END
  > compute:15:1
  >  1: 1 $(local_of old):1
  >  2: 2 moved:2
  >  3: 3 gone:3
  >  4: 4 $(local_of old):4
  >  5: 5
  > main:6:1
  >  1: 6 compute:6
  > gone:7:1
  >  1: 7
  > moved:8:1
  >  1: 8
  > $(local_of old):9:1
  >  1: 9
  > END
  $ rm src/one.c src/two.c
  $ cat >'src/é "1".c' <<END
  > int moved(int), gone(int);
  > __attribute__((noinline)) static int local(int x) {
  >   return x * 7;
  > }
  > int total(int count) {
  >   int sum = local(count);
  >   if (count) {
  >     sum ^= local(count + 1);
  >     sum += moved(count / 2);
  >   }
  >   return sum;
  > }
  > END
  $ printf 'int moved(int value) {\n  /* Squares the value, and does nothing more. */\n\n  return value * value;\n}\n' >src/three.c
  $ printf 'int total(int);\nint main(int argc, char **argv) {\n\n  return total(argc);\n}' >src/main.c
  $ git add -A src && git diff --cached -M55% $tree >files.patch && grep -c '^rename\|^deleted\|^new file\|^\\' files.patch
  5
  $ build new
  $ profkit remap in.txt --old-program old --diff files.patch --to text | sed "s/$(local_of new)/NEW_LOCAL/"
  profkit: samples: 0 unchanged, 14 moved, 21 renamed, 10 dropped (22.2%)
  profkit: functions: 2 of 5 changed, 2 renamed, 1 not found
  profkit: call sites: 5 of 5 did not fit, 4 recovered
  total:12:1
   1: 1 NEW_LOCAL:1
   3: 4 NEW_LOCAL:4
   4: 2 moved:2
   6: 5
  NEW_LOCAL:9:1
   1: 9
  moved:8:1
   3: 8
  main:6:1
   2: 6 total:6

A renamed file is also found where the patch deletes it and adds another.

  $ git diff --cached --no-renames $tree |
  >   quietly profkit remap in.txt --old-program old --diff - --to text | grep -c "^$(local_of new)"
  1

This reversed patch fits the old program at all places but one. Its result fits at all of them.

  $ printf 'volatile int s;\nint main(int i) {\n  s -= i;\n  s *= i;\n  s ^= i;\n  s |= i;\n  s += i;\n}\n' >r.c
  $ clang -w -g -fdebug-info-for-profiling r.c -o old && git add r.c && sed -i '8i\\' r.c
  $ printf 'main:1:1\n 6: 1\n' >in.txt
  $ git diff r.c | quietly profkit remap in.txt --old-program old --diff - --to text
  main:1:1
   7: 1
  $ git diff -R r.c | profkit remap in.txt --old-program old --diff - -o out
  profkit: <stdin>:4: the patch does not start from the old program's version of 'r.c': it shows no code at 1 of 4 places * (glob)
  [1]

The version of an inline namespace is part of each name in it.

  $ printf 'inline namespace v9 {\nint twice(int x) {\n  return 2 * x;\n}\n}\nint main() {}\n' >a.cc
  $ clang -g -fdebug-info-for-profiling a.cc -o old && git add a.cc && sed -i s/v9/v10/ a.cc
  $ printf '_ZN2v95twiceEi:1:1\n 1: 1\n' >in.txt
  $ git diff a.cc | quietly profkit remap in.txt --old-program old --diff - --to text
  _ZN3v105twiceEi:1:1
   1: 1

Damaged patches and other formats are named.

  $ try() { profkit remap in.txt --old-program old --diff - -o out; }
  $ git diff a.cc | head -n -1 | try
  profkit: <stdin>:9: the patch ends within the hunk of line 5
  [1]
  $ git diff a.cc | sed '$a+more' | try
  profkit: <stdin>:11: the hunk of line 5 has more lines than its header announces
  [1]
  $ git diff --word-diff a.cc | try
  profkit: <stdin>:6: the hunk of line 5 does not have the lines that its header announces; the patch may be edited, wrapped, coloured or a word diff
  [1]
  $ git diff --color a.cc | try
  profkit: <stdin>: not a unified diff; write it with git diff --no-color
  [1]
  $ git diff a.cc | sed 's/+1,/+2,/' | try
  profkit: <stdin>:5: this hunk's line numbers do not follow from the hunks before it; the patch has to show every change, also of blank lines
  [1]
  $ git diff a.cc | sed 1,4d | try
  profkit: <stdin>:1: this hunk follows neither the names of a file nor another hunk
  [1]
  $ { git diff a.cc; git diff a.cc; } | try
  profkit: <stdin>:14: 'a.cc' is changed a second time; give one diff from the old version to the new, not a series of patches
  [1]
  $ echo 'diff --cc a.cc' | try
  profkit: <stdin>:1: this is the combined diff of a merge; compare two commits instead
  [1]
  $ printf '1c1\n< a\n---\n> b\n' | try
  profkit: <stdin>: not a unified diff; write it with git diff or diff -ruN
  [1]

A long change of lines that all look alike does not compare each with each.

  $ { printf -- '--- a/big\n+++ b/big\n@@ -1,20000 +1,20000 @@\n'; seq -f '-x = %.0f;' 20000; seq -f '+x = y%.0f;' 20000; } |
  >   timeout 20 profkit remap in.txt --old-program old --diff - --to text | cmp - in.txt
  profkit: the patch changes none of the code in the profile
