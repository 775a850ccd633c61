/* What LLVM packs into a DWARF discriminator. */
#ifndef PFK_BINARY_DISCRIMINATORS_H
#define PFK_BINARY_DISCRIMINATORS_H

#include <stdbool.h>
#include <stdint.h>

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

/* Of one that holds a probe id. */
static inline bool pfk_marks_indirect_call(uint32_t discriminator)
{
    return (discriminator >> 26 & 3) == 1;
}

/* What a profile keeps. Without a probe id, that is the low 1, 7 or 14 bits. */
static inline uint32_t pfk_base_of(uint32_t discriminator)
{
    if (pfk_probe_in(discriminator))
        return discriminator & PFK_PROBE_HAS_BASE ? discriminator >> 16 & 7
                                                  : pfk_probe_in(discriminator);
    if (discriminator & 1)
        return 0;
    return (discriminator & 0x40 ? discriminator >> 2 & 0xfe0 : 0) | (discriminator >> 1 & 0x1f);
}

#endif
