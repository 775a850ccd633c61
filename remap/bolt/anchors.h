/* The places of a machine function that are matched: its calls, and the ends of its blocks. */
#ifndef PFK_REMAP_BOLT_ANCHORS_H
#define PFK_REMAP_BOLT_ANCHORS_H

#include "remap/bolt/builds.h"

/* A conditional tail call comes after the end of its block, and has a second end after it. */
typedef struct pfk_stop {
    uint32_t block;
    uint32_t call; /* among the function's transfers, or PFK_NONE at an end */
} pfk_stop;

typedef PFK_VEC(pfk_stop) pfk_stops;

/* NULL unless the function is from an ELF file. */
const pfk_machine_mark *pfk_mark_at(const pfk_machine_function *function, pfk_stop stop);

/* Equal for equal code wherever it lies, if both are from ELF files or both from profiles. */
uint64_t pfk_machine_checksum(const pfk_machine_symbol *code);

/*
 * Replace `stops` by those of the outline's symbol, which has a machine function, and give the
 * outline a spot for each, in `arena`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_outline_stops(const pfk_builds *builds, const pfk_build *build,
                                     pfk_variant *variant, pfk_stops *stops, pfk_arena *arena);

#endif
