/* A plan says where each anchor and call of an old function goes in a new one. */
#ifndef PFK_REMAP_SAMPLE_PLANNING_PLAN_H
#define PFK_REMAP_SAMPLE_PLANNING_PLAN_H

#include "remap/match/virtual_inlining.h"

typedef struct pfk_destination {
    pfk_location location;
    uint32_t frame; /* a virtual frame of the new function, or PFK_NONE for nowhere */
} pfk_destination;

typedef struct pfk_anchor_move {
    pfk_destination to;
    uint32_t first_propagated, propagated_count; /* unmatched new anchors that run as often */
} pfk_anchor_move;

typedef struct pfk_call_move {
    pfk_destination to;
    pfk_version_symbol *callee; /* in the new version; NULL if it is not there but keeps its name */
    uint32_t inlined_frame; /* if not 0, the call is gone and its callee's code is this old frame */
    bool needs_line;        /* no line count goes to its destination, so it brings its own */
} pfk_call_move;

typedef struct pfk_plan {
    const pfk_variant *new; /* NULL if the function stays as it is */
    const pfk_virtual_frame *old_frames, *new_frames;
    size_t old_frame_count;
    pfk_anchor_move *anchors; /* by their numbers in `old_frames` */
    pfk_call_move *calls;     /* likewise */
    const pfk_destination *propagated;
    float confidence; /* from 0 to 1 */
    bool is_unedited; /* the two differ at most in how they were optimised */
    bool changes;     /* the old locations did not fit as they were */
} pfk_plan;

typedef struct pfk_plan_assumptions {
    bool compiled;          /* what the new version lacks is really gone */
    bool across_calls;      /* code may have moved between functions */
    bool has_unwind_errors; /* see pfk_has_unwind_errors() */
    bool expects_noise;     /* differences are more likely due to sampling than to a change */
    bool fresh;             /* nothing has changed */
} pfk_plan_assumptions;

/* Makes plans and remembers them. */
typedef struct pfk_planner {
    pfk_plan_assumptions given;
    pfk_aligner aligner;
    pfk_virtual_inlining old_frames, new_frames;
    PFK_VEC(bool) claimed; /* by new call: whether an old one goes to it */
    pfk_interner pairs;
    PFK_VEC(const pfk_plan *) plans; /* by id in `pairs`, less 1 */
    pfk_arena arena;
} pfk_planner;

void pfk_planner_init(pfk_planner *planner, pfk_scheme scheme, pfk_plan_assumptions given);
void pfk_planner_free(pfk_planner *planner);

/* Call this when the matches of functions have changed. */
void pfk_forget_plans(pfk_planner *planner);

/* `new` may be NULL. The plan lasts as long as the planner. NULL for lack of memory. */
const pfk_plan *pfk_plan_for(pfk_planner *planner, const pfk_variant *old, const pfk_variant *new);

/*
 * Make the plans from each profiled function to its match in parallel, so that pfk_plan_for() finds
 * them ready. False for lack of memory.
 */
PFK_NODISCARD bool pfk_plan_matches(pfk_planner *planner, const pfk_code_version *old,
                                    unsigned threads);

/*
 * For a caller that knows the moves: the plan for a pair that has none yet, which sends everything
 * nowhere until it is filled in. NULL for lack of memory.
 */
pfk_plan *pfk_add_plan(pfk_planner *planner, const pfk_variant *old, const pfk_variant *new);

/* Of an anchor or a call of the old frame's variant. */

static inline const pfk_anchor_move *pfk_move_of_anchor(const pfk_plan *plan, uint32_t frame,
                                                        const pfk_anchor *anchor)
{
    const pfk_virtual_frame *in = &plan->old_frames[frame];
    return &plan->anchors[in->first_anchor + (size_t)(anchor - in->variant->anchors)];
}

static inline const pfk_call_move *pfk_move_of_call(const pfk_plan *plan, uint32_t frame,
                                                    const pfk_call *call)
{
    const pfk_virtual_frame *in = &plan->old_frames[frame];
    return &plan->calls[in->first_call + (size_t)(call - in->variant->calls)];
}

#endif
