Each rule finds its fault, and passes the near miss. The helpers that make the files are explained
in tests/support/faulty.sh.
Needs: clang 14.

  $ . "$SUPPORT/faulty.sh"
  $ profkit validate /dev/null --format sarif |
  >   jq -r '.runs[0].tool.driver.rules[] | "\(.id) \(.help.text)"' >advice
  [1]

`example ARGUMENT` makes the file "in". `finds RULE BAD GOOD [OPTION...]` prints what the rule says
of the example with the argument BAD. The rule's advice has to follow, and the status has to be 1
exactly if there is an error. With GOOD, the example has to pass a strict check without that
finding.

  $ finds() {
  >   echo $1 >>covered
  >   rm -rf in && example "$2" || return
  >   profkit validate in "${@:4}" >bad
  >   test $? = $(grep -cm1 ': error: ' bad) || echo wrong status
  >   grep -qF "$(sed -n "s/^$1 //p" advice)" bad || echo no advice
  >   grep -F "[$1]" bad
  >   rm -rf in && example "$3" || return
  >   profkit validate in "${@:4}" --strict >good || cat good
  >   sed -n "/\[$1\]/s/^/near miss: /p" good
  > }

unreadable: a file that cannot be opened or read, or a directory without files.

  $ example() { put "$f" >$1; }
  $ finds unreadable other in
  in: error: cannot open: No such file* (glob)

  $ example() { $1 in; [ -d in ] || put "$f" >in; }
  $ finds unreadable mkdir touch
  in: error: cannot read* (glob)

unsupported: another kind of file, such as a pre-aggregated trace.

  $ example() { extbinary "$f"; poke 9 $1; }
  $ finds unsupported i g
  *offset 0x9: error: format version 105* (glob)

  $ example() { put "$1\n" >in; }
  $ finds unsupported 'E cycles\nS 4005f0 1' 'S 4005f0:1:1'
  in:1: error: this is a pre-aggregated trace, not a profile* (glob)

syntax: a malformed line or field.

  $ example() { put "f:9:1\n 1:$1\n" >in; }
  $ finds syntax 23 ' 3'
  in:2: error: f: expected a colon* (glob)

limit: a number, a name or an inline depth past its limit.

  $ example() { put "f:9:1\n $1.0: 9\n" >in; }
  $ finds limit 65536 65535
  in:2: error: f: 65536 is too* (glob)

truncated: a file that ends too early, or a section that lies past its end.

  $ example() { extbinary "$f"; truncate -s -$1 in; }
  $ finds truncated 1 0
  *offset 0x72: error: section table* (glob)

final-newline: a last line without a newline.

  $ example() { put "f:9:1\n 1: 9$1" >in; }
  $ finds final-newline '' '\n'
  in:2: error: the last line* (glob)

section-table: sections that overlap, repeat or leave gaps, and bytes after the last, as `cat` of
two files gives.

  $ example() { extbinary "$f"; put $1 >>in; }
  $ finds section-table x ''
  *1 byte after the last* (glob)

  $ example() { extbinary "$f"; poke $(entry 0 2) $1; }
  $ finds section-table '\xf1' '\xf2'
  *summary overlaps* (glob)

section-order: a section listed before one that it needs.

  $ example() { extbinary "$f"; swap $1; }
  $ finds section-order '1 5' '0 1'
  *name table is listed after the* (glob)

  $ example() { extbinary "$f${sum}7\n"; swap $1; }
  $ finds section-order '3 6' '5 6'
  *after the function metad* (glob)

offset-table: an offset table that is empty, listed after its functions, lacks one, or leads
elsewhere.

  $ example() { extbinary "$f"; swap 3 $1; }
  $ finds offset-table 4 2
  *listed after its function section* (glob)

  $ example() { extbinary "$f"; poke $(entry 3 0) $1; }
  $ finds offset-table c '\4'
  *is empty or missing* (glob)

  $ example() { extbinary "$f$g"; poke "$(start 3) + 2" $1; }
  $ finds offset-table '\1' '\0'
  *error: f: no entry of the offset table leads here* (glob)
  *error: f: the offset table leads to byte 0x1 of the function section, where no function* (glob)

  $ example() { extbinary "$f$g"; poke "$(start 3) + 1" $1; }
  $ finds offset-table '\1' '\0'
  *error: g: the offset table leads to byte 0x0 of the function section, where another* (glob)
  *error: f: no entry of the offset table leads here* (glob)

summary: a summary in an LLVM format that is missing, or not that of the counts.

  $ example() { extbinary "$f"; poke $(start 0) $1; }
  $ finds summary '\10' '\11'
  *offset 0xf2: error: the summary's total count is 8, but the functions give 9* (glob)

  $ example() { extbinary "$f"; poke $(entry 0 0) $1; }
  $ finds summary c '\1'
  *there is no summary* (glob)

  $ example() { extbinary "$f" --binary; poke 18 $1; }
  $ finds summary '\1' '\0'
  *threshold at cutoff 10000* (glob)

  $ example() { extbinary "$f"; poke "$(start 1) - 3" $1; }
  $ finds summary '\74' '\75'
  *do not ascend* (glob)

guid-names: MD5 hashes written as decimal names, in any format.

  $ example() { put "${g}f:9:1\n 1: 9 $1:9\n" >in; }
  $ finds guid-names 15822663052811949562 main
  in:3: error: f: 15822663052811949562 is an MD5 hash* (glob)

  $ example() { extbinary "$f" --use-md5; llvm-profdata merge --sample in $1 -o out; mv out in; }
  $ finds guid-names '' --use-md5
  *is an MD5 hash, but the compiler takes it for a name* (glob)

  $ example() { extbinary "$f" --use-md5; llvm-profdata merge --sample in $1 -o out; mv out in; }
  $ finds guid-names --text --use-md5
  in:1: error: 14740650423002898831: * (glob)

uniq-flag: `.__uniq.` names without their flag.

  $ example() { extbinary 'f.__uniq.1:9:1\n 1: 9\n'; poke "$(entry 1 1) + 4" $1; }
  $ finds uniq-flag '\0' '\4'
  *lacks the uniq flag* (glob)

  $ example() { put 'f.__uniq.1:9:1\n 1: 9\n' >code; $1 merge --sample --use-md5 code -o in; }
  $ finds uniq-flag llvm-profdata profkit --program code
  *this is f.__uniq.1* (glob)

compiler-rejects: text that LLVM refuses.

  $ example() { put "f:9:1\n 1: 9$1\n" >in; }
  $ finds compiler-rejects ' ' '\r'
  in:2: error: f: a space* (glob)

compiler-misreads: text that LLVM reads as something else.

  $ example() { put "$1$f" >in; }
  $ finds compiler-misreads '\xef\xbb\xbf' ''
  in:1: error: a byte order* (glob)

bolt-rejects: what `llvm-bolt` refuses.

  $ example() { put "1 f 2 1 f 4 0 9$1\n" >in; }
  $ finds bolt-rejects '\r' ' '
  in:1: error: a carriage* (glob)

  $ example() { bolt_yaml '' "$(bolt_function f 1 1)" | sed "1s/$/$1/" >in; }
  $ finds bolt-rejects ' ' ''
  in:1: error: the file does not start with exactly '---'* (glob)

  $ example() { bolt_yaml ", profile-events: '$1'" "$(bolt_function f 1 1)" >in; }
  $ finds bolt-rejects a,b a
  in:2: error: a comma in profile-events* (glob)

  $ example() { bolt_yaml ", profile-origin: $1" "$(bolt_function f 1 1)" >in; }
  $ finds bolt-rejects '' "''"
  in:2: error: a key without a value* (glob)

bolt-misreads: what `llvm-bolt` drops.

  $ example() { put "$fdata$1$fdata" >in; }
  $ finds bolt-misreads '\n' ''
  in:2: error: a blank line, after which* (glob)

  $ example() { for i in $(seq $1); do bolt_yaml '' "$(bolt_function f 1 1)"; done >in; }
  $ finds bolt-misreads 2 1
  in:6: error: a second document* (glob)

  $ example() { bolt_yaml '' "$(bolt_function f 1 1)" "$(bolt_function g $1 2)" >in; }
  $ finds bolt-misreads 1 2
  in:5: error: a second function with fid 1* (glob)

  $ example() { bolt_yaml '' "$(bolt_function f 1 1)" "$(bolt_function $1 2 1)" >in; }
  $ finds bolt-misreads f g
  in:5: error: f: it is listed at line 4 too* (glob)

compiler-format: compact binary.

  $ example() { extbinary "$f" --gen-partial-profile $1; }
  $ finds compiler-format --text ''
  *flag 'partial'* (glob)

  $ example() { put "$f" | old-llvm-profdata merge --sample - $1 -o in; }
  $ finds compiler-format --compbinary --binary
  *warning: current compilers no longer read* (glob)

  $ example() { extbinary "$f" --sample-profile-format-version $1; }
  $ finds compiler-format 104 103
  *version 104* (glob)

unchecked: a file that was not read in full, or not compared, because of a fault whose rule is off.

  $ example() { extbinary "$f"; truncate -s -$1 in; }
  $ finds unchecked 1 0 --disable truncated
  in: warning: the file was not read in full* (glob)

  $ example() { put "$f" >old; put "$f 2: $1\n" >in; }
  $ finds unchecked x 0 --disable syntax --baseline old --min-similarity 90
  in: error: the file was not read in full* (glob)

  $ example() { put "$f" >old; put "$f$1" >in; }
  $ finds unchecked "${sum}1\n" '' --disable kind-changed --baseline old --min-similarity 90
  in: error: the file was not compared with the baseline* (glob)

  $ example() { put "$f" >in; program "{name: f, $1: [{at: 1}]}"; }
  $ finds unchecked probes lines --disable program-kind --program code --min-match 90
  in: error: the file was not compared with the program* (glob)

ignored-data: an unknown section, or other data that reading drops.

  $ example() { extbinary "$f"; poke $(entry 2 0) $1; }
  $ finds ignored-data c '\6'
  in: offset 0x14a: error: dropped a section of unknown type 99* (glob)

empty: no functions, or only counts of 0.

  $ example() { put "f:$1:0\n 1: $1\n" >in; }
  $ finds empty 0 1
  in: error: every count is 0* (glob)

  $ example() { extbinary "$f" --allow-empty --function $1 2>log; }
  $ finds empty g f
  *there are no functions* (glob)

  $ example() { put "1 f 2 1 f 4 0 $1\n" >in; }
  $ finds empty 0 1
  in: error: every count is 0* (glob)

too-few-samples: counts inferred from under 1,000 timer samples.

  $ example() { put "#!profkit timer-samples $1\n$f" >in; }
  $ finds too-few-samples 999 1000
  *rest on 999 timer samples* (glob)

saturated: a count of 2^64-1, or counts whose sum passes that.

  $ example() { put "${g}f:9:1\n 2.1: 9 h:$1\n" >in; }
  $ finds saturated 18446744073709551615 9
  in:3: error: f: the count of the call to h at 2.1 has reached* (glob)

  $ example() { n=${1}000000000000000000; put "f:$n:1\n 1: $n\ng:$n:1\n 1: $n\n" >in; }
  $ finds saturated 10 9
  *the counts add up to more than 2^64-1* (glob)

  $ example() { put "1 f 2 1 g 0 0 922337203685477580$1\n" >in; }
  $ finds saturated 7 6
  in:1: error: f: the count of the call 2->g has reached 2^63-1* (glob)

total-below-parts: a total below the sum of its lines and inlinees, by more than rounding explains.

  $ example() { put "f:99:1\n 1: h:$1\n  1: 5\n  2: g:5\n" >in; }
  $ finds total-below-parts 8 9
  in:1: warning: f: the total of the inlinee h at 1 is 8, but its lines and inlinees have 10* (glob)

  $ example() { put "f:5:1\n 1: 5\n 2: 9$1\n${sum}1\n" >in; }
  $ finds total-below-parts '' ' g:9'
  *the total is 5* (glob)

mixed-kinds: contexts beside plain names, or functions without a checksum in a probe profile.

  $ example() { put "[f]:9:1\n 1: 9\n$1:1:1\n" >in; }
  $ finds mixed-kinds g [g]
  in:3: error: a plain* (glob)

  $ example() { put "$f${sum}7\n$g$1" >in; }
  $ finds mixed-kinds '' "${sum}8\n"
  in:4: error: 'g' has no* (glob)

  $ example() { extbinary "$f${sum}7\n$g$sum$1\n"; }
  $ finds mixed-kinds 0 8
  *error: g: it has samples but no* (glob)

checksum-conflict: the same function, context or inlinee listed with two checksums.

  $ example() { put "$f${sum}7\n$f$sum$1\n" >in; }
  $ finds checksum-conflict 8 7
  *checksums 7 and 8* (glob)

several-checksums: contexts or inlined copies of one function with different checksums.

  $ example() { put "$f${sum}7\ng:5:1\n 1: f:5\n $sum$1\n${sum}2\n" >in; }
  $ finds several-checksums 8 7
  in:1: warning: f: its copies have different checksums, such as 7 and 8* (glob)

attribute-conflict: `noinline` together with `always-inline` or `should-inline`.

  $ example() { put "$f !Attributes: $1\n" >in; }
  $ finds attribute-conflict 24 16
  *and always-inline* (glob)

  $ example() { put "$f !Attributes: $1\n" >in; }
  $ finds attribute-conflict 18 10
  *and should-inline* (glob)

attribute-mismatch: `noinline` or `always-inline` on only some copies of a function.

  $ example() { put "[f]:1:1\n !Attributes: 8\n[g:1 @ f]:1:1\n !Attributes: $1\n" >in; }
  $ finds attribute-mismatch 1 9
  in:1: warning: f: some of its copies are marked always-inline* (glob)

block-index: in BOLT's YAML, a block or successor whose `bid` is not below `nblocks`.

  $ example() { bolt_yaml '' "$(bolt_function f 1 1 "$(edge 0 $1 9)")" >in; }
  $ finds block-index 3 2
  in:4: error: f: it names block 3, but its nblocks is 3* (glob)

  $ example() { bolt_yaml '' "$(bolt_function f 1 1 "$(edge $1 0 9)")" >in; }
  $ finds block-index 7 2
  *it names block 7* (glob)

mispredictions: an edge or call with more mispredictions than its count.

  $ example() { put "1 f 2 1 f 1c $1 9\n" >in; }
  $ finds mispredictions 10 9
  in:1: warning: f: the edge 2->1c has a count of 9, but 10 mispredictions* (glob)

old-hashes: BOLT's YAML as LLVM 16 wrote it.

  $ example() { bolt_yaml "$1" "$(bolt_function f 1 1 '{bid: 0, insns: 1}')" >in; }
  $ finds old-hashes '' ', hash-func: xxh3'
  in: note: it has neither xxh3 nor block hashes* (glob)

program-kind: a probe profile for a program without probes, a line profile for one without line
tables, or one of BOLT's for a program without machine code.

  $ example() { put "$f" >in; put "$1" >code; }
  $ finds program-kind "$fdata" "$f" --program code
  *this is a sample profile, and the program is an instrumented build or another kind of profile* (glob)

  $ example() { bolt_yaml '' "$(bolt_function f 1 1)" >code; eval "$1" >in; }
  $ finds program-kind 'put "$fdata"' 'cat code' --program code
  *fdata has offsets, so the program has to be an ELF file* (glob)

  $ example() { put "$f" >in; program "{name: f, $1: [{at: 1}]}"; }
  $ finds program-kind probes lines --program code
  *the profile counts source lines* (glob)

low-match: a match below `--min-match`.

  $ example() {
  >   for i in in:1 code:$1; do
  >     bolt_yaml '' "$(bolt_function f 1 ${i#*:} "$(edge 0 1 9)")" >${i%:*}
  >   done
  > }
  $ finds low-match 2 1 --program code
  *error: 0.00% of the samples fit the program, below 50.00%* (glob)

  $ example() { put "$f${sum}1\n$g$sum$1\n" >in; put "$f${sum}1\n$g${sum}1\n" >code; }
  $ finds low-match 2 1 --program code --min-match 70
  *64.29% of the samples fit the program, below 70.00%; remap would place 100.00%* (glob)

  $ example() { put "$f" >in; program "{name: $1, lines: [{at: 1}]}"; }
  $ finds low-match zzz f --program code
  *error: 0.00% of the samples fit* (glob)

  $ example() { put "$f" >code; put "$1" >in; }
  $ finds low-match 'zzz:9:1\n 1: 0\n' "$f" --program code
  *error: 0.00% of the samples fit* (glob)

stale-function: the ten functions that lose the most samples.

  $ example() {
  >   for i in in:1 code:$1; do
  >     bolt_yaml '' "$(bolt_function f 1 1 "$(edge 0 ${i#*:} 9)")" >${i%:*}
  >   done
  > }
  $ finds stale-function 2 1 --program code
  in:4: note: f: the edge 0->1 is not an edge of the control-flow graph* (glob)

  $ example() {
  >   for i in in:llvm.1 code:$1; do
  >     bolt_yaml '' "$(bolt_function f.${i#*:} 1 1 "$(edge 0 1 9)")" >${i%:*}
  >   done
  > }
  $ finds stale-function part.2 llvm.2 --program code
  *f.llvm.1: the program has no such function* (glob)

  $ example() { put "$f$g" >in; put "$f$1" >code; }
  $ finds stale-function '' "$g" --program code
  in:3: note: g: the program has no such function, which affects 35.71%* (glob)

flow-imbalance: a function with at least 1,000 samples and 0.1% of all, whose counts inference would
change by over 25% (probes) or 50% (lines). It needs a program with control flow, and takes a
function of over 2,048 blocks in regions of that size.

  $ example() { bolt_yaml '' "$(bolt_function f 1 1 "$(edge 0 1 1000), $(edge 1 2 $1)")" >in; }
  $ finds flow-imbalance 1600 1400
  in:4: warning: f: 37.50% of the flow through its blocks comes from nowhere* (glob)

  $ example() { put "1 f 2 1 f 4 0 4000\n1 f 9 1 f c 0 1000\n1 f $1 1 g 0 0 4000\n" >in; }
  $ finds flow-imbalance e 5
  in:1: warning: f: 75.00% of the flow* (glob)

  $ example() {
  >   program '{name: f, checksum: 1, probes: [{at: 1, next: [2, 3]}, {at: 2, next: [4]},
  >     {at: 3, next: [4]}, {at: 4}]}'
  >   put "f:9000:1\n 1: 1000\n 2: $1\n 3: 0\n 4: 1000\n${sum}1\n" >in
  > }
  $ finds flow-imbalance 5000 1100 --program code
  in:1: warning: f: its counts would have to change by 57.14%* (glob)

  $ example() {
  >   program "{name: f, probes: [{at: 1, next: [2]}, {at: 2, kind: $1}]}"
  >   put "f:2000:1\n 1: 2000\n 2: 0\n${sum}1\n" >in
  > }
  $ finds flow-imbalance block call --program code
  *would have to change by* (glob)

wrong-program: the profile does not belong to the program.

  $ example() { put "$f" >in; program "{name: $1, lines: [{at: 1}]}"; }
  $ finds wrong-program zzz f --program code
  *the profile seems to be of another program* (glob)

build-stops: a source file with 50 or more hot functions, of which 80% have another checksum.

  $ example() { fifty 0 >code; fifty $1 >in; }
  $ finds build-stops 40 39 --program code --min-match 0
  *40 of 50 hot functions have another* (glob)

match: the shares below.

  $ example() {
  >   put 'f:9:1\n 1: 4\n 2: g:6\n  1: 6\n' >in
  >   put "f:9:1\n 1: 4\n 2: 1 $1:1\n$g" >code
  > }
  $ finds match h g --program code --disable total-below-parts,low-match
  *(functions 100.00%, checksums 100.00%, call sites 40.00%* (glob)
  near miss: *(functions 100.00%, checksums 100.00%, call sites 100.00%* (glob)

kind-changed: contexts or probes in only one of the two.

  $ example() { put "$f" >old; put "$f$1" >in; }
  $ finds kind-changed "${sum}1\n" '' --baseline old
  *the profile has the flag 'probes', and the baseline does not* (glob)

  $ example() { put "$fdata" >old; put "$1" >in; }
  $ finds kind-changed "$f" "$fdata" --baseline old
  *the baseline has the flag 'flow', and the profile does not* (glob)

low-similarity: a similarity below `--min-similarity`. Without that option it is a warning, because
successive production profiles can have nothing in common.

  $ example() { put "$fdata" >old; put "1 f 2 1 f $1 0 9\n" >in; }
  $ finds low-similarity 5 4 --baseline old
  *warning: the similarity to the baseline is 0.00%* (glob)

  $ example() { put "$f" >old; put "f:9:1\n $1: 9\n" >in; }
  $ finds low-similarity 2 1 --baseline old --min-similarity 100%
  *error: the similarity to the baseline is 0.00%, below 100.00%* (glob)

  $ example() { put "$f" >old; put "f:9:1\n $1: 9\n" >in; }
  $ finds low-similarity 2 1 --baseline old
  *warning: the similarity to the baseline is 0.00%, below 10.00%* (glob)

event-changed: the two were sampled on different events, or only one by a timer.

  $ example() { put "$f" >old; put "#!profkit events $1\n$f" >in; }
  $ finds event-changed branch-misses cycles --baseline old
  *made from samples of branch-misses* (glob)

flags-changed: only one is flow-sensitive, partial, pre-inlined or `boltedcollection`.

  $ example() { put "$f" >old; extbinary "$f" $1; }
  $ finds flags-changed --profile-isfs --use-md5 --baseline old
  *warning: the profile has the flag 'fs-discriminators'* (glob)

total-collapsed: under a tenth of the baseline's samples.

  $ example() { put "f:$1:1\n 1: $1\n" >old; put "$f" >in; }
  $ finds total-collapsed 91 90 --baseline old
  *the samples fell from 91 to 9* (glob)

hot-vanished: a function that had 1% of the baseline's samples and now has none, inlined or not.

  $ example() { put "$f$g" >old; put "f:14:1\n 1: 9\n 2: $1:5\n  1: 5\n" >in; }
  $ finds hot-vanished h g --baseline old
  *warning: g: it had 35.71% of the baseline's samples* (glob)

compiler-version: a file that the release named by --for-llvm refuses.

  $ example() { printf ':ir\nf\n7\n1\n5\n' | profkit convert - --for-llvm $1 -o in; }
  $ finds compiler-version 16 15 --for-llvm 15
  *LLVM 15 reads versions up to 8, and this is version 9, which needs LLVM 16* (glob)

  $ example() { put "f:9:1\n 1: 9\n$1" >in; }
  $ finds compiler-version ' 1: vtables v:9\n' '' --for-llvm 21
  *compilers before LLVM 22 refuse a profile with vtables* (glob)

absurd-count: a counter above 2^56.

  $ example() { printf ':ir\nf\n7\n1\n%s\n' $1 >in; }
  $ finds absurd-count $((2 ** 56 + 1)) $((2 ** 56))
  in: error: f: counter 0 is 72,057,594,037,927,937, above 2^56* (glob)

shape-conflict: records of one name and hash with different numbers of counters.

  $ example() { printf ':ir\nf\n7\n1\n5\n\nf\n%s\n2\n5\n6\n' $1 >in; }
  $ finds shape-conflict 7 8
  in: error: f: two of its records have the hash 7, but differ in their numbers of counters* (glob)

unknown-targets: over half of the indirect calls.

  $ example() { printf '%s\n' :ir f 7 1 5 1 0 1 2 f:50 "** External Symbol **:$1" >in; }
  $ finds unknown-targets 51 50
  in: warning: 50.50% of the 101 indirect calls have an unknown target* (glob)

no-values: a raw profile that ends before its one empty value site, which takes 24 bytes.

  $ echo 'void (*p)(void); int main(void) { if (p) p(); }' | clang -fprofile-generate -xc - -o app
  $ example() { LLVM_PROFILE_FILE=in ./app; truncate -s -$1 in; }
  $ finds no-values 24 0
  in: warning: it has counters but no values* (glob)

other-directory: static functions whose names hold another path.

  $ printf '%s\n' :ir main 1 1 90 '' 'b/a.c;f' 7 1 10 >built
  $ example() { printf '%s\n' :ir main 1 1 90 '' "$1;f" 7 1 10 >in; }
  $ finds other-directory a/a.c a/b.c --program built --allow-mismatch
  in: note: the program was compiled from another path, which renames 1 static function with 10.00% of the counts, such as a/a.c;f [other-directory]

renamed: a function that the baseline has under another name.

  $ example() { put "_Z1fB2v1v:9:1\n 1: 9\n" >old; put "$1:9:1\n 1: 9\n" >in; }
  $ finds renamed _Z1fB2v2v _Z1fB2v1v --baseline old
  in: note: _Z1fB2v2v: it has 100.00% of the samples, and was _Z1fB2v1v [renamed]

Every rule has a case above, and a row in the manual.

  $ profkit validate --list-rules >rules
  $ wc -l <rules | diff - <(wc -l <advice)
  $ while read -r rule severity _; do
  >   grep -qx $rule covered || echo no case for $rule
  >   grep -q "^| \`$rule\` | $severity" "$SOURCE_DIR/docs/reference/validate.md" || echo no row for $rule
  > done <rules
