/*
 * What compilers pack into a DWARF discriminator. Each has its own encoding, so a discriminator
 * means nothing without the compilation unit that it is from.
 */
#ifndef PFK_PROGRAM_DWARF_DISCRIMINATORS_H
#define PFK_PROGRAM_DWARF_DISCRIMINATORS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum pfk_discriminator_encoding {
    PFK_LLVM_PREFIX_ENCODING, /* a probe id, or a row of fields of 1, 7 or 14 bits */
    PFK_PLAIN_ENCODING,       /* used whole: by GCC up to 15, and by LLVM if flow-sensitive */
    PFK_HIERARCHICAL_ENCODING /* GCC 16: 8 bits of base, 7 of multiplicity and 11 of copy id */
} pfk_discriminator_encoding;

typedef struct pfk_discriminator {
    uint32_t base;   /* the part by which the compiler looks up a count */
    uint32_t factor; /* how many times the source ran for each run of the code, as in vector code */
    uint32_t copy;   /* tells apart the copies that unrolling made, whose counts add up */
} pfk_discriminator;

enum {
    PFK_PROBE_HAS_BASE = 1 << 28
};

/* In a probe build, the discriminator of a call holds its probe id. 0 if this one does not. */
static inline uint32_t pfk_probe_in(uint32_t discriminator)
{
    if ((discriminator & 7) != 7)
        return 0;
    return discriminator >> 3 & (discriminator & PFK_PROBE_HAS_BASE ? 0x1fff : 0xffff);
}

/* For a discriminator that holds a probe id. */
static inline bool pfk_marks_indirect_call(uint32_t discriminator)
{
    return (discriminator >> 26 & 3) == 1;
}

static inline uint32_t pfk_first_prefix_field(uint32_t fields)
{
    return fields & 1 ? 0 : (fields & 0x40 ? fields >> 2 & 0xfe0 : 0) | (fields >> 1 & 0x1f);
}

static inline pfk_discriminator pfk_decode_discriminator(pfk_discriminator_encoding encoding,
                                                         uint32_t stored)
{
    pfk_discriminator decoded = {stored};
    if (encoding == PFK_HIERARCHICAL_ENCODING) {
        decoded = (pfk_discriminator){stored & 0xff, stored >> 8 & 0x7f, stored >> 15 & 0x7ff};
    } else if (encoding == PFK_LLVM_PREFIX_ENCODING) {
        uint32_t probe = pfk_probe_in(stored);
        if (probe)
            decoded.base = stored & PFK_PROBE_HAS_BASE ? stored >> 16 & 7 : probe;
        else
            decoded.base = pfk_first_prefix_field(stored);
        unsigned first_width = stored & 0x40 ? 14 : 7;
        decoded.factor = pfk_first_prefix_field(stored >> (stored & 1 ? 1 : first_width));
    }
    decoded.factor += !decoded.factor;
    return decoded;
}

#endif
