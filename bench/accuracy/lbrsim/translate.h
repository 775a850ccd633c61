/* Copies machine code so that it reports each taken branch. */
#ifndef PFK_BENCH_ACCURACY_LBRSIM_TRANSLATE_H
#define PFK_BENCH_ACCURACY_LBRSIM_TRANSLATE_H

#include <stdint.h>

/*
 * The source of a transfer has the branch's address in its low bits, or 0 if a copy just ended. The
 * bits above count the instructions that ran since the last transfer.
 */
enum {
    ADDRESS_BITS = 48
};

/* Returns a copy of the code from this address to its next unconditional branch. */
uint8_t *translate(const uint8_t *code);

/* Returns to its caller through step(), and so into the copies. */
void enter_copies(void);

/* The copies call this at each transfer of control, and go on at the address that it returns. */
const uint8_t *step(uint64_t source, const uint8_t *target, const void *rbp, const void *rsp);

#endif
