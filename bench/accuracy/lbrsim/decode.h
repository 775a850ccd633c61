/* Finds the length of an x86-64 instruction, and those of its parts that a copy has to change. */
#ifndef PFK_BENCH_ACCURACY_LBRSIM_DECODE_H
#define PFK_BENCH_ACCURACY_LBRSIM_DECODE_H

#include <stdint.h>

typedef struct {
    int length;       /* 0 for an instruction that is invalid or not supported */
    int opcode;       /* the number of the opcode map << 8 | the opcode */
    int rex;          /* the REX prefix, or 0 */
    int modrm;        /* the offset of the ModRM byte, or 0 */
    int rip_relative; /* the offset of a RIP-relative displacement, or 0 */
} instruction;

instruction decode(const uint8_t *code);

#endif
