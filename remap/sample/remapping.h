/*
 * The state of one remap of a sample profile: the two versions of the code, and the plans between
 * them.
 */
#ifndef PFK_REMAP_SAMPLE_REMAPPING_H
#define PFK_REMAP_SAMPLE_REMAPPING_H

#include "model/sample/profile.h"
#include "remap/sample/planning/plan.h"

#include <profkit/remap.h>

/* The part of a function's own profile that goes to another function than its match. */
typedef struct pfk_share {
    pfk_function function;
    pfk_version_symbol *recipient;
} pfk_share;

typedef struct pfk_remapping {
    pfk_code_version old, new;
    pfk_planner planner;
    /*
     * Set only when a profile is remapped within itself, with no new version. It says, by symbol,
     * whether the other variants go to the primary one.
     */
    bool *is_remapped;
    bool keeps_missing; /* functions that a compiled program lacks keep their own counts */
    PFK_VEC(pfk_share) shares;
    pfk_remapped_samples *statistics; /* by old symbol */
    uint64_t inferred;
    pfk_remap_changes *changes; /* for the report; may be NULL */
} pfk_remapping;

/* The plan for an old variant that becomes `new`, which may be NULL. NULL for lack of memory. */
static inline const pfk_plan *pfk_plan_to(pfk_remapping *remapping, const pfk_variant *old,
                                          const pfk_version_symbol *new)
{
    if (new && remapping->is_remapped && !remapping->is_remapped[new - remapping->old.symbols])
        new = NULL;
    return pfk_plan_for(&remapping->planner, old, new ? new->variant : NULL);
}

static inline void pfk_remapping_free(pfk_remapping *remapping)
{
    pfk_code_version_free(&remapping->old);
    pfk_code_version_free(&remapping->new);
    pfk_planner_free(&remapping->planner);
    free(remapping->is_remapped);
    free(remapping->shares.items);
    free(remapping->statistics);
}

#endif
