annotate shows source only if it is what was compiled, and says why not otherwise.

  $ mkdir -p build/src && cd build
  $ printf '%b\n' 'int twice(int x);' '' 'int sum(int n)' '{' '\tint total = 0; /* \033[2J */\r' \
  >   '\twhile (n--)' '\t\ttotal += twice(n);' '\treturn total;' '}' \
  >   'int twice(int x) { return 2 * x; }' 'int main(int argc, char **argv) { return sum(argc); }' >src/sum.c
  $ touch -d '1 hour ago' src/sum.c
  $ clang -g -gdwarf-5 src/sum.c -o ../checked && clang -g -gdwarf-4 src/sum.c -o ../unchecked && cd ..
  $ printf '%s\n' sum:0:10 ' 2: 10' ' 3: 110' ' 3.1: 100' ' 4: 100 twice:100' ' 5: 10' twice:0:100 ' 0: 100' >sum.txt
  $ annotate() { profkit annotate sum.txt "$@" 2>&1 | sed "s,$PWD/,,"; }
  $ status() { profkit annotate sum.txt --json "$@" 2>/dev/null | jq -r '[.functions[].source] | join(" ")'; }

No output replaces a source file.

  $ cp build/src/sum.c kept.c
  $ for command in annotate report; do profkit $command sum.txt --program checked -o build/src/sum.c; done
  profkit: *the output would replace the source file */build/src/sum.c; write to another file (glob)
  profkit: *the output would replace the source file */build/src/sum.c; write to another file (glob)
  [1]
  $ cmp kept.c build/src/sum.c

Control characters stay text. Of the locations on one line, the hottest counts.

  $ annotate --program checked
  sum: 330 samples, 76.74%, at build/src/sum.c:3
    Count  Line
              3  int sum(int n)
        0     4  {
       10     5          int total = 0; /* \x1b[2J */
      110     6          while (n--)
      100     7                  total += twice(n);
                                   -> twice 100
       10     8          return total;
  
  twice: 100 samples, 23.26%, at build/src/sum.c:10
    Count  Line
      100    10  int twice(int x) { return 2 * x; }

Flow-sensitive discriminators number the copies of one location, so those add up.

  $ printf '%s\n' sum:0:10 ' 3: 10' ' 3.256: 100' ' 3.1: 100' ' 4: 25' ' 4.512: 75' >copies.txt
  $ profkit annotate copies.txt --profile-isfs --program checked --json |
  >   jq -c '[.functions[].lines[] | select(.line | IN(6, 7)).count]'
  [110,100]

A file that has moved is found under --source-dir, by the longest end of its path.

  $ mv build moved
  $ annotate --program checked --top 1
  sum: 330 samples, 76.74%, at build/src/sum.c:3
    No source: the source file is missing.
    Count  Line
        0     4
       10     5
      110     6
      100     7
                   -> twice 100
       10     8
  profkit: warning: build/src/sum.c: the source file is missing; for that reason, 1 function has only line numbers; point --source-dir at the source of this build
  $ status --program checked --source-dir moved; status --program unchecked --source-dir moved/src
  found found
  found found
  $ annotate --program checked --source-dir nowhere
  profkit: --source-dir nowhere is not a directory
  [2]

A checksum notices any change, and picks the right one among several files.

  $ cp -a moved build && sed -i 's/2 \* x/3 * x/' build/src/sum.c
  $ annotate --program checked --function twice
  twice: 100 samples, 23.26%, at build/src/sum.c:10
    No source: the source file has changed since the program was built.
    Count  Line
      100    10
  profkit: warning: build/src/sum.c: the source file has changed since the program was built; for that reason, 1 function has only line numbers; point --source-dir at the source of this build
  $ status --program checked --source-dir build --source-dir moved
  found found

Without a checksum, a file that is newer than the program is shown only if its directory is named.

  $ touch -d '1 hour' build/src/sum.c
  $ status --program unchecked; status --program unchecked --source-dir build
  newer newer
  found found

Lines that have shifted are noticed whatever the date.

  $ sed -i '1i /* One line more. */' build/src/sum.c
  $ status --program unchecked --source-dir build
  changed changed
  $ touch -d '1 hour ago' build/src/sum.c && status --program unchecked
  changed changed

A profile of another build is not put on the lines, and one of another program is refused.

  $ rm -r build && mv moved build
  $ printf '%s\n' sum:0:10 ' 2: 100 twice:100' ' 40: 100' twice:0:100 ' 0: 100' >sum.txt
  $ annotate --program checked
  sum: 200 samples, 66.67%
    No source: the profile is of another build of this function; remap it.
  
  twice: 100 samples, 33.33%, at build/src/sum.c:10
    Count  Line
      100    10  int twice(int x) { return 2 * x; }
  $ printf '%s\n' other:0:10 ' 2: 100' >sum.txt && annotate --program checked
  profkit: the profile seems to be of another program: this one has 0 of its 1 function, with 0% of their samples (main and the standard libraries aside); pass --allow-mismatch to go on anyway
  [1]

A name is found as it is written in the source, even if the function is only inlined. Long
stretches that never ran are left out, unless the function was asked for.

  $ { echo 'volatile int sink; namespace lib { static inline void fill(int n) {'
  >   seq 40 | sed 's/.*/  sink = & * n;/'; echo '} }'
  >   echo 'int main(int argc, char **) { lib::fill(argc); }'; } >fill.cpp
  $ clang++ -O2 -g fill.cpp -o fill
  $ printf '%s\n' main:0:7 ' 0: _ZN3libL4fillEi:0' '  1: 7' '  30: 5' >sum.txt
  $ annotate --program fill
  lib::fill(int): 12 samples, 100.00%, at fill.cpp:1
    Count  Line
              1  volatile int sink; namespace lib { static inline void fill(int n) {
        7     2    sink = 1 * n;
        0     3    sink = 2 * n;
        0     4    sink = 3 * n;
        0     5    sink = 4 * n;
        0     6    sink = 5 * n;
        0     7    sink = 6 * n;
            ...
        0    26    sink = 25 * n;
        0    27    sink = 26 * n;
        0    28    sink = 27 * n;
        0    29    sink = 28 * n;
        0    30    sink = 29 * n;
        5    31    sink = 30 * n;
        0    32    sink = 31 * n;
        0    33    sink = 32 * n;
        0    34    sink = 33 * n;
        0    35    sink = 34 * n;
        0    36    sink = 35 * n;
  
  main: 0 samples, 0.00%, at fill.cpp:43
    Count  Line
        7    43  int main(int argc, char **) { lib::fill(argc); }
                   -> lib::fill(int) 7 (inlined)
  $ annotate --program fill --function fill | wc -l
  43
  $ annotate --program fill --function lib::full
  profkit: there is no function 'lib::full'; did you mean 'lib::fill(int)'?
  [1]

Two static functions of one name share their counts, so neither gets them.

  $ for f in a b; do echo "static int f(int x) { return x; } int $f(int x) { return f(x); }" >$f.c; done
  $ echo 'int main(void) {}' >main.c && clang -g a.c b.c main.c -o twins
  $ printf '%s\n' f:0:7 ' 0: 7' >sum.txt && annotate --program twins
  f: 7 samples, 100.00%
    No source: several functions have this name, and the profile adds them up; build with -funique-internal-linkage-names.
  $ annotate
  profkit: annotate needs --program, the build that was profiled
  [2]
