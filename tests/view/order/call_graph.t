From a sample or BOLT profile, order lists the hot functions, each after its main caller.

  $ cat >app.c <<'END'
  > volatile int sink;
  > #define FUNCTION(name) __attribute__((noinline, used)) void name(void) { sink = __LINE__; }
  > FUNCTION(unused) FUNCTION(log_line) FUNCTION(hash) static FUNCTION(lex)
  > FUNCTION(insert) FUNCTION(small) FUNCTION(parse)
  > int main(void) { return 0; }
  > END
  $ clang -O1 -ffunction-sections -c app.c && clang -fuse-ld=lld app.o -o app
  $ cat >app.txt <<'END'
  > parse:0:0
  >  1: 900 lex:900
  >  2: 10 hash:10 memcpy:10
  >  3: small:0
  >   1: 50 log_line:1
  > lex:0:0
  >  1: 2000
  > insert:0:0
  >  1: 500 hash:500
  > hash:0:0
  >  1: 600
  > gone:0:0
  >  1: 100
  > END
  $ order() { profkit order "$@" | paste -sd' '; }

What the binary lacks is left out. A callee without samples has run too. A function that was only
inlined comes last, and one that never ran is not named.

  $ order app.txt --program app
  parse lex log_line insert hash small
  $ profkit order app.txt --program app --json | jq -c '[.samples, .ordered_samples, .symbols[1].name, .symbols[1].samples]'
  [4160,4060,"lex",2000]

The linker takes the file without a warning, and follows it.

  $ profkit order app.txt --program app -o app.order
  $ clang -fuse-ld=lld app.o -Wl,--symbol-ordering-file=app.order,--fatal-warnings -o ordered
  $ llvm-nm -n ordered | awk '{ print $3 }' | grep -xFf app.order | diff - app.order

The binary's symbols spell out hashed names. Without a binary, the names are the profile's.

  $ profkit convert app.txt --use-md5 -o hashed.afdo && profkit order hashed.afdo --program app | diff - app.order
  $ profkit order hashed.afdo
  profkit: the profile has names only as MD5 hashes; give the program, whose symbols spell them out
  [1]
  $ order app.txt
  parse lex memcpy log_line insert hash gone small

Contexts tell the callers too.

  $ printf '%s\n' '[insert]:1:1' ' 1: 1' '[insert:1 @ lex]:5:5' ' 1: 5' '[hash]:2:2' ' 1: 2' | order - --program app
  insert lex hash

A sample profile has one name for a function's clones and parts. Its cold blocks stay where they are.

  $ llvm-objcopy --redefine-sym lex=lex.llvm.7 --redefine-sym unused=parse.part.0 --redefine-sym small=parse.cold app renamed
  $ order app.txt --program renamed
  parse parse.part.0 lex.llvm.7 log_line insert hash

BOLT numbers local symbols, and knows stubs and places outside the binary. None of that is a symbol.

  $ printf '%s\n' '1 parse 4 1 lex/1 0 0 900' '1 lex/1 2 1 lex/1 4 0 2000' '1 lex/1 6 1 memcpy@PLT 0 0 9' \
  >   '1 insert 4 1 hash 0 0 500' '0 [unknown] 0 1 insert 0 0 7' >app.fdata
  $ order app.fdata --program app; order app.fdata
  parse lex insert hash
  parse lex insert hash

Temporal traces keep LLVM's order, and the binary only takes names out of it.

  $ printf '%s\n' :ir :temporal_prof_traces 1 1 1 'parse,gone,app.c;lex,' parse 1 1 1 gone 1 1 1 'app.c;lex' 1 1 1 >traces
  $ profkit order traces --program app | grep -v '^#'; profkit order traces --json | jq -c .
  parse
  lex
  {"version":1,"traces":1,"symbols":[{"name":"parse"},{"name":"gone"},{"name":"lex"}]}

The wrong binary is refused.

  $ printf '%s\n' main:0:0 ' 1: 5' other:0:0 ' 1: 500' | profkit order - --program app
  profkit: the profile seems to be of another program: this one's symbols have 0.99% of its samples; pass --allow-mismatch to go on anyway
  [1]
  $ llvm-objcopy --strip-all app stripped && profkit order app.txt --program stripped
  profkit: stripped: the file is stripped; its debug file would be .build-id/*.debug, which was not found; pass its debug file with --debug-file, or its directory with --debug-dir (glob)
  [1]
  $ profkit order app.txt --num-test-traces 1
  profkit: a sample profile has no temporal traces to test the order on
  [1]
