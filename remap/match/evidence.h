/* The score of a pair of anchors: how likely an old and a new one are to be the same code. */
#ifndef PFK_REMAP_MATCH_EVIDENCE_H
#define PFK_REMAP_MATCH_EVIDENCE_H

#include "remap/match/version.h"

#define PFK_NONE UINT32_MAX

/* An anchor in a sequence to align. */
typedef struct pfk_sequence_item {
    const pfk_variant *variant;
    const pfk_anchor *anchor;
    uint32_t frame;   /* 0 in the function itself, else a virtually inlined callee */
    uint32_t matched; /* the index of its match in the other sequence, or PFK_NONE */
    float score;      /* of that match */
} pfk_sequence_item;

/* 1 for matched functions, less for one that may have replaced the other at a call, and else 0. */
float pfk_callee_similarity(const pfk_version_symbol *old, const pfk_version_symbol *new);

/* Equal for callees that may match. */
uint64_t pfk_callee_key(const pfk_version_symbol *callee, bool is_old);

/* Of two sets of bits: the size of their intersection over that of their union. */
float pfk_jaccard_similarity(uint64_t a, uint64_t b);

/* The call of `new` that is most like a call of `callee`, or NULL. `similarity` may be NULL. */
const pfk_call *pfk_best_call(const pfk_version_symbol *callee, const pfk_sequence_item *new,
                              float *similarity);

/* Whether the anchor may call functions that it does not name. */
bool pfk_calls_anything(const pfk_anchor *anchor);

/* 0 or less if they cannot be the same. */
float pfk_anchor_score(pfk_scheme scheme, const pfk_sequence_item *old,
                       const pfk_sequence_item *new);

#endif
