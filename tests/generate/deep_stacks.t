Removing recursion from stacks at the limit of 10,000 frames takes no time to speak of.

  $ . "$SUPPORT/builds.sh"
  $ cat >walk.c <<'END'
  > volatile int sink;
  > void walk(void) {
  >   if (sink == 1) walk();
  >   if (sink == 2) walk();
  >   if (sink == 3) walk();
  >   if (sink == 4) walk();
  >   while (sink) {}
  > }
  > int main(void) { walk(); }
  > END
  $ clang_probes -O1 -no-pie walk.c -o app
  $ objdump -d --no-show-raw-insn --disassemble=walk app | tr -d : | awk '
  >   after_call { returns[n++] = $1 } { after_call = $2 == "call" }
  >   $2 == "jne" && $3 < $1 { top = $3; loop = " 0x" $1 "/0x" $3 }
  >   END {
  >     srand(1)
  >     for (sample = 0; sample < 10; sample++) {
  >       print "\n\t" top
  >       for (i = 0; i < 9990; i++) print "\t" returns[int(rand() * n)]
  >       print loop loop loop
  >     } }' >stacks
  $ timeout 20 profkit generate stacks --program app --skip-symbolization 2>/dev/null | grep -c '^\['
  10
