/* The two versions, and all that is known of how they correspond. */
#ifndef PFK_REMAP_MATCH_MATCH_H
#define PFK_REMAP_MATCH_MATCH_H

#include "remap/sample/plan.h"

#include <profkit/remap.h>

/* The part of a function's own profile that goes to another function than its partner. */
typedef struct pfk_share {
    pfk_function function;
    pfk_symbol *heir;
} pfk_share;

typedef struct pfk_match {
    pfk_version old, new;
    pfk_planner planner;
    /*
     * If not NULL there is no new version: every symbol is its own partner, and this says, by
     * symbol, whether its other outlines go to its main one.
     */
    bool *is_carried;
    bool keeps_missing; /* functions that a compiled program lacks keep their own counts */
    PFK_VEC(pfk_share) shares;
    pfk_sample_account *accounts; /* by old symbol */
    uint64_t inferred;
} pfk_match;

/* The plan for an old outline that becomes `new`, which may be NULL. NULL for lack of memory. */
static inline const pfk_plan *pfk_plan_to(pfk_match *match, const pfk_outline *old,
                                          const pfk_symbol *new)
{
    if (new && match->is_carried && !match->is_carried[new - match->old.symbols])
        new = NULL;
    return pfk_plan_for(&match->planner, old, new ? new->outline : NULL);
}

static inline void pfk_match_free(pfk_match *match)
{
    pfk_version_free(&match->old);
    pfk_version_free(&match->new);
    pfk_planner_free(&match->planner);
    free(match->is_carried);
    free(match->shares.items);
    free(match->accounts);
}

#endif
