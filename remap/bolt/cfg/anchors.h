/* The anchors of a machine function, which are what is matched: its calls and its blocks' ends. */
#ifndef PFK_REMAP_BOLT_CFG_ANCHORS_H
#define PFK_REMAP_BOLT_CFG_ANCHORS_H

#include "remap/bolt/builds.h"

/* A conditional tail call comes after the end of its block, and has a second end after it. */
typedef struct pfk_cfg_anchor {
    uint32_t block;
    uint32_t call; /* among the function's transfers, or PFK_NONE at an end */
} pfk_cfg_anchor;

typedef PFK_VEC(pfk_cfg_anchor) pfk_cfg_anchors;

/* NULL unless the function is from an ELF file. */
const pfk_machine_fingerprint *pfk_fingerprint_at(const pfk_machine_function *function,
                                                  pfk_cfg_anchor anchor);

/* Equal for equal code wherever it lies, if both are from ELF files or both from profiles. */
uint64_t pfk_machine_checksum(const pfk_machine_symbol *code);

/*
 * List the anchors of the variant's function, which has machine code, and describe them in the
 * variant for the shared matcher, in `arena`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_describe_anchors(const pfk_build_pair *builds, const pfk_build *build,
                                        pfk_variant *variant, pfk_cfg_anchors *cfg_anchors,
                                        pfk_arena *arena);

#endif
