/* What LLVM packs into a DWARF discriminator. */
#ifndef PFK_PROGRAM_DWARF_DISCRIMINATORS_H
#define PFK_PROGRAM_DWARF_DISCRIMINATORS_H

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

/* Without a probe id, it is a row of fields of 1, 7 or 14 bits. */
static inline uint32_t pfk_first_field(uint32_t fields)
{
    return fields & 1 ? 0 : (fields & 0x40 ? fields >> 2 & 0xfe0 : 0) | (fields >> 1 & 0x1f);
}

/* What a profile keeps. */
static inline uint32_t pfk_base_of(uint32_t discriminator)
{
    if (pfk_probe_in(discriminator))
        return discriminator & PFK_PROBE_HAS_BASE ? discriminator >> 16 & 7
                                                  : pfk_probe_in(discriminator);
    return pfk_first_field(discriminator);
}

/* How many copies of the code one instruction stands for, as after vectorising: the next field. */
static inline uint32_t pfk_duplication_of(uint32_t discriminator)
{
    uint32_t factor = pfk_first_field(discriminator >> (discriminator & 1      ? 1
                                                        : discriminator & 0x40 ? 14
                                                                               : 7));
    return factor ? factor : 1;
}

#endif
