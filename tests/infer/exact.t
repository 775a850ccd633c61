Inference does not spoil counts that are exact. The loop's line runs once more than its body, and has
the count of its hottest instruction:

  $ cat > main.c <<END
  > volatile int sink;
  > static inline void put(int x) {
  >     if (x & 1)
  >         sink = x;
  >     sink++;
  > }
  > int main(int argc, char **argv) {
  >     for (int i = 0; i < sink; i++)
  >         sink -= 2;
  >     put(argc);
  >     return 0;
  > }
  > END
  $ clang -O1 -g main.c -o main
  $ printf 'main:500:1\n 1: 101\n 2: 100\n 3: put:2\n  1: 1\n  3: 1\n 4: 1\n' > exact.txt
  $ profkit infer exact.txt --program main --to text 2>/dev/null | diff - <(profkit convert exact.txt --to text)

The lines of another build are left alone, and counted:

  $ printf 'main:500:1\n 1: 101\n 30: 100\n' > stale.txt
  $ profkit infer stale.txt --program main -o out.txt; cmp out.txt stale.txt
  profkit: left alone 1 instance * or whose lines have moved; run 'profkit remap' first (glob)
