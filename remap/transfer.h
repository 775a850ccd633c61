/* Rewriting a profile by the plans for its functions. */
#ifndef PFK_REMAP_TRANSFER_H
#define PFK_REMAP_TRANSFER_H

#include "remap/plan.h"

#include <profkit/remap.h>

/* The two versions and all that is known of how they correspond. */
typedef struct pfk_match {
    pfk_version old, new;
    pfk_planner planner;
    /*
     * If not NULL there is no new version: every symbol is its own partner, and this says, by
     * symbol, whether its other outlines go to its main one.
     */
    bool *is_carried;
    pfk_sample_account *accounts; /* by old symbol */
    uint64_t inferred;
} pfk_match;

/* The plan for an old outline that becomes `new`, which may be NULL. NULL for lack of memory. */
const pfk_plan *pfk_plan_to(pfk_match *match, const pfk_outline *old, const pfk_symbol *new);

/*
 * Rewrite the profile that the old version was surveyed from, settle its attributes, and keep the
 * accounts. False for lack of memory.
 */
PFK_NODISCARD bool pfk_transfer(pfk_match *match, pfk_profile *profile, unsigned threads);

void pfk_match_free(pfk_match *match);

#endif
