A kernel module is a relocatable file. It is described as if it were linked, with its code laid out
as the kernel does it: .init.text last, on a page of its own.

  $ cat >driver.c <<'END'
  > void printk(const char *);
  > volatile unsigned sink;
  > static inline void count(void) { sink += 3; }
  > __attribute__((noinline, section(".init.text"))) void start(void) { printk("started"); }
  > __attribute__((noinline)) void poll_device(void) { count(); }
  > __attribute__((section(".text.unlikely"))) void reset(void)
  > {
  >     poll_device();
  >     printk("reset");
  >     sink = 0;
  > }
  > END
  $ module() { clang -O2 -g -fno-pic "$@" -c driver.c && ld.lld -r --build-id driver.o -o driver.ko; }
  $ summary() { profkit inspect "$@" | grep -oE '^- name: \w+|calls: [^}]*|0, size: [0-9]+, addresses: .0x...' | sed 's/0, size.*\[/at /' | paste -sd ' '; }
  $ for flags in --target=x86_64-linux-gnu '--target=x86_64-linux-gnu -gdwarf-4 -gz' --target=aarch64-linux-gnu; do
  >   module -fdebug-info-for-profiling $flags && summary driver.ko
  > done | uniq
  - name: count - name: poll_device calls: [count] at 0x100 - name: reset calls: [poll_device] calls: [printk] at 0x100 - name: start calls: [printk] at 0x110

So are its probes, of which each section of code has its own.

  $ module -fpseudo-probe-for-profiling -ffunction-sections
  $ profkit inspect driver.ko >expected && grep -c '^  probes:' expected
  4

A stripped module has a debug file, like any binary.

  $ llvm-objcopy --only-keep-debug driver.ko driver.debug
  $ llvm-objcopy --strip-debug --add-gnu-debuglink=driver.debug driver.ko stripped.ko
  $ profkit inspect stripped.ko | diff expected -

Any other object file is refused.

  $ profkit inspect driver.o
  profkit: driver.o: an object file; pass the linked executable or shared library
  [1]

BOLT takes no modules.

  $ echo 'S 10000 5' >records && profkit generate records --program driver.ko -o out.fdata
  profkit: driver.ko: a kernel module is not linked, so only a sample profile can be made for it
  [1]
