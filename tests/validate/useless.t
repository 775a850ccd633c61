validate never says that a profile fits if the compiler would use none of it.

  $ cat > f.c <<'END'
  > volatile int sink;
  > void f(int x)
  > {
  >     sink++;
  >     if (x) sink += 3;
  > }
  > END
  $ echo 'void f(int); int main(int n, char **v) { f(n); }' > main.c
  $ flags='-O2 -g -fdebug-info-for-profiling'
  $ clang $flags f.c main.c -o app
  $ used() { clang $flags -fprofile-sample-use=$1 -S -emit-llvm f.c -o - 2>/dev/null | grep -c 'entry_count", i64 [1-9]'; }
  $ match() { profkit validate "$@" --format json | jq '.files[0].program.match'; }

  $ printf 'f:200000:100000\n 2: 100000\n 3: 100000\n' > good.txt
  $ used good.txt; match good.txt --program app
  1
  1

A total of 0:

  $ sed 's/^f:200000/f:0/' good.txt > zero.txt
  $ used zero.txt; match zero.txt --program app
  0
  0
  [1]

Text that the compiler refuses, and hashes that it takes for names:

  $ sed '2s/$/ /' good.txt > refused.txt
  $ used refused.txt; match refused.txt --program app
  0
  0
  [1]
  $ profkit convert good.txt --use-md5 -o md5.afdo; llvm-profdata merge --sample --text md5.afdo -o hashes.txt
  $ used hashes.txt; profkit validate hashes.txt --program app | grep -F '[match]'
  0
  hashes.txt: note: the compiler cannot use the file as it is (see guid-names); apart from that, the match would be 100.00% [match]
  [1]

Probe counts for a function whose unit was compiled without probes:

  $ clang $flags -c f.c; clang -O2 -g -fpseudo-probe-for-profiling main.c f.o -o mixed
  $ printf 'f:200000:100000\n 1: 100000\n 2: 100000\n !CFGChecksum: 7\n' > probes.txt
  $ match probes.txt --program mixed
  0
  [1]

A unit with line tables only, beside one with full debug information. A profile that was made from
such a binary has absolute line numbers.

  $ clang -O2 -gline-tables-only -c f.c; clang $flags main.c f.o -o tables
  $ printf 'f:200000:100000\n 4: 100000\n 5: 100000\n' > absolute.txt
  $ match absolute.txt --program tables --allow-mismatch 2>/dev/null
  0
  [1]

merge-fdata leaves inline trees without their table. llvm-bolt still uses the counts, so that passes.

  $ cat > merged.yaml <<'END'
  > ---
  > header: {profile-version: 1, binary-name: a, profile-flags: [lbr], dfs-order: false, hash-func: xxh3}
  > functions:
  >   - {name: f, fid: 1, hash: 0x1, exec: 5, nblocks: 1, blocks: [{bid: 0, insns: 1, hash: 0x1, exec: 5}], inline_tree: [{g: 0}]}
  > ...
  > END
  $ profkit validate merged.yaml | grep '\]$'
  merged.yaml:4: warning: dropped the inline trees, * [ignored-data] (glob)
