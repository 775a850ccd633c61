/* System calls without libc, for code that may run in the middle of any of its functions. */
#ifndef PFK_BENCH_ACCURACY_LBRSIM_SYSTEM_H
#define PFK_BENCH_ACCURACY_LBRSIM_SYSTEM_H

#include <sys/syscall.h>

#if !defined __x86_64__ || defined __SSE__
#error "needs x86-64 and -mgeneral-regs-only"
#endif

/* The fifth and sixth arguments are those of an anonymous mmap. */
static inline long system_call(long number, long a, long b, long c, long d)
{
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline _Noreturn void die_with(const char *message, long length)
{
    system_call(SYS_write, 2, (long)message, length, 0);
    for (;;)
        system_call(SYS_exit_group, 125, 0, 0, 0);
}

#define DIE(cause) die_with("lbrsim: " cause "\n", sizeof "lbrsim: " cause)

#endif
