Whatever its control flow, a function with samples gets counts.

  $ . "$SUPPORT/common.sh"
  $ cat >odd.cpp <<'END'
  > volatile int sink;
  > extern "C" {
  > void may_throw() { if (sink) throw 1; }
  > void endless()
  > {
  >     sink = 1;
  >     for (;;)
  >         sink = 2;
  > }
  > void catches()
  > {
  >     try {
  >         may_throw();
  >     } catch (...) {
  >         sink = 3;
  >     }
  > }
  > }
  > int main() {}
  > END
  $ clang -O0 -g -no-pie -x c++ odd.cpp -lstdc++ -o app
  $ sample() {
  >   llvm-objdump -dl app | awk -F: -v lines=" $1 " -v count="$2" '
  >     /odd.cpp:/ { line = $2 + 0 }
  >     /^ +[0-9a-f]+:.*movl/ && index(lines, " " line " ") { print "S", $1, count }' |
  >     quietly profkit generate - --program app --to text
  > }

These are the way into an endless loop, the loop, and a handler that no edge leads to.

  $ sample 6 1 | grep -c '^ 2: [1-9]'
  1
  $ sample '6 8 15' 1000 | awk '/^[a-z]/ { split($0, name, ":") }
  >   $2 > 0 && name[1] $1 ~ /^(endless[24]|catches5):/ { print name[1], $1 }' | sort
  catches 5:
  endless 2:
  endless 4:

The largest counts saturate instead of wrapping round.

  $ sample 8 18446744073709551615 | awk '$1 == "4:" { print $2 }' | above 1e17

A function of 40,000 branches takes linear time.

  $ cat >long.c <<'END'
  > int main(void)
  > {
  >     __asm__(".rept 40000\ntest %eax, %eax\njz 1f\ninc %ecx\n1:\n.endr");
  > }
  > END
  $ clang -g -no-pie long.c -o long
  $ start=$((16#$(llvm-nm long | awk '$3 == "main" { print $1 }')))
  $ printf 'S %x 5000\n' $start >records
  $ quietly timeout 100 profkit generate records --program long --to text | grep -c '^main:[1-9]'
  1
