/* How likely it is that a location of the old version and one of the new are the same. */
#ifndef PFK_REMAP_MATCH_EVIDENCE_H
#define PFK_REMAP_MATCH_EVIDENCE_H

#include "remap/match/version.h"

#define PFK_NONE UINT32_MAX

/* Below the first score a match rests on its position. From the second on it needs none. */
#define PFK_WEAK 1.5F
#define PFK_STRONG 2.5F

/* A spot, as an item of a list to align. */
typedef struct pfk_slot {
    const pfk_outline *outline;
    const pfk_spot *spot;
    uint32_t frame; /* 0 in the function itself; else which of its callees' spots these are */
    uint32_t mate;  /* its match in the other list, or PFK_NONE */
    float score;    /* of that match */
} pfk_slot;

/* 1 for the same function, less for one that may stand in for it at a call, and otherwise 0. */
float pfk_callee_likeness(const pfk_symbol *old, const pfk_symbol *new);

/* Equal for callees that may match. */
uint64_t pfk_callee_key(const pfk_symbol *callee, bool is_old);

/* From 0 to 1: the share of their bits that two sets have in common. */
float pfk_set_likeness(uint64_t a, uint64_t b);

/* The call of `new` that is most like a call of `callee`, or NULL. `likeness` may be NULL. */
const pfk_call *pfk_best_call(const pfk_symbol *callee, const pfk_slot *new, float *likeness);

/* Whether the spot may call functions that it does not name. */
bool pfk_calls_anything(const pfk_spot *spot);

/* 0 or less if they cannot be the same. */
float pfk_slot_score(pfk_scheme scheme, const pfk_slot *old, const pfk_slot *new);

#endif
