A kernel and its module in one run, at addresses that KASLR chose, with code that was patched at
boot. The records are written by hand.

  $ cat >kernel.s <<'END'
  > .macro function name, at; .org \at, 0xcc; .globl \name; .type \name, @function; \name:
  > .endm
  > function dispatch, 0
  >     call __fentry__                 # 0: becomes a NOP
  > 1:  .byte 0xe9; .long 9f - . - 4    # 5: a static key turns it off
  > 2:  .byte 0xe9; .long 9f - . - 4    # a: so does an alternative
  >     call __x86_indirect_thunk_rax   # f: becomes lfence; call *%rax, or call *%rax; nop
  >     inc %eax                        # 14
  > 9:  jmp __x86_return_thunk          # 16: becomes a return
  > .size dispatch, . - dispatch
  > function handle, 0x100; inc %eax; ret; .size handle, . - handle
  > function enter, 0x180; nop; nop; call dispatch; nop; nop; ret; .size enter, . - enter
  > #ifdef MODULE
  > .section __jump_table, "aw"
  > #else
  > function __fentry__, 0x200; ret
  > function __x86_indirect_thunk_rax, 0x210; jmp *%rax
  > function __x86_return_thunk, 0x220; ret
  > .data; .quad 0; __start___jump_table:
  > #endif
  > .long 1b - ., 0; .quad 0
  > #ifndef MODULE
  > __stop___jump_table:
  > #endif
  > .section .altinstructions, "a"; .long 2b - ., 0, 0; .byte 5, 0
  > END
  $ mkdir boot
  $ gcc -g -nostdlib -static -x assembler-with-cpp kernel.s -o boot/vmlinux \
  >   -Wl,-e,dispatch,-Ttext=0xffffffff81000000
  $ gcc -g -DMODULE -c -x assembler-with-cpp kernel.s -o boot/my-driver.ko
  $ kernel=ffffffff9a000 module=ffffffffc0400
  $ run() { echo " 0x${1}016/0x${kernel}ff4/P 0x${1}102/0x${1}0$3/P 0x${1}0$2/0x${1}100/P 0x${kernel}ff0/0x${1}000/P"; }
  $ {
  >   echo "PERF_RECORD_MMAP -1/0: [0x${kernel}000(0x9000) @ 0x${kernel}000]: x [kernel.kallsyms]_text"
  >   echo "PERF_RECORD_MMAP -1/0: [0x${module}000(0x4000) @ 0]: x [my_driver]"
  >   for i in {1..60}; do run $kernel 0f 11; done
  >   for i in {1..70}; do run $module 12 14; done
  > } >script
  $ profkit generate script --program boot --skip-symbolization -o counts
  profkit: counts/my-driver.ko.counts: 130 samples read, 70 mapped to the binary, 70 in valid ranges, 70 attributed
  profkit: counts/vmlinux.counts: 130 samples read, 60 mapped to the binary, 60 in valid ranges, 60 attributed
  $ tail -n 20 counts/*
  ==> counts/my-driver.ko.counts <==
  3
  0-f:70
  14-16:70
  100-102:70
  3
  ffffffffffff0001->0:70
  f->100:70
  102->14:70
  
  ==> counts/vmlinux.counts <==
  3
  0-f:60
  14-16:60
  100-102:60
  3
  7f000001->0:60
  f->100:60
  102->14:60

A function that leaves by the return thunk has its caller, whether or not that became a return.

  $ contexts() {
  >   { head -n 1 script; printf '\t%s\n' ${kernel}187; echo " $* 0x${kernel}102/0x${kernel}014/P"; } |
  >     profkit generate - --program boot/vmlinux --skip-symbolization | grep -B2 14-16
  > }
  $ contexts 0x${kernel}016/0x${kernel}187/P
  [enter:12 @ dispatch]
    1
    14-16:1
  $ contexts 0x${kernel}220/0x${kernel}187/P 0x${kernel}016/0x${kernel}220/P
  [enter:12 @ dispatch]
    1
    14-16:1

perf names a module's file where it finds one, and gives no address where the kernel hides it.

  $ sed 's,\[my_driver\],/lib/modules/6.1/my-driver.ko.xz,' script |
  >   profkit generate - --program boot/my-driver.ko --skip-symbolization 2>/dev/null |
  >   diff - counts/my-driver.ko.counts
  $ sed 's/my_driver/other/' script | profkit generate - --program boot/my-driver.ko --text
  profkit: boot/my-driver.ko: none of the 130 samples is in this binary: no module with its build ID or name was loaded, or perf could not see where; record as root; the samples are in [kernel.kallsyms]_text (130)
  [1]
  $ sed "/MMAP/s/0x${kernel}000/0/g" script | profkit generate - --program boot/vmlinux --to fdata
  profkit: boot/vmlinux: none of the 130 samples is in this binary: no event says where the kernel lies; record as root, and run perf script with --show-mmap-events; the samples are in no known file (130)
  [1]
