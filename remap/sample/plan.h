/* Where each location and call of an old function goes in a new one. */
#ifndef PFK_REMAP_SAMPLE_PLAN_H
#define PFK_REMAP_SAMPLE_PLAN_H

#include "remap/match/virtual_inlining.h"

typedef struct pfk_place {
    pfk_location location;
    uint32_t frame; /* of the new function, or PFK_NONE for nowhere */
} pfk_place;

typedef struct pfk_spot_move {
    pfk_place to;
    uint32_t first_echo, echo_count; /* new places that run as often as this spot */
} pfk_spot_move;

typedef struct pfk_call_move {
    pfk_place to;
    pfk_symbol *callee; /* in the new version; NULL if it is not there but keeps its name */
    uint32_t splice;    /* if not 0, the call is gone and its callee's code is this old frame */
    bool needs_line;    /* no other count goes to its place */
} pfk_call_move;

typedef struct pfk_plan {
    const pfk_outline *new; /* NULL if the function stays as it is */
    const pfk_splice *old_frames, *new_frames;
    size_t old_frame_count;
    pfk_spot_move *spots; /* by their numbers in `old_frames` */
    pfk_call_move *calls; /* likewise */
    const pfk_place *echoes;
    float confidence; /* from 0 to 1 */
    bool changes;     /* the old locations did not fit as they were */
} pfk_plan;

typedef struct pfk_premises {
    bool compiled;     /* what the new version lacks is really gone */
    bool across_calls; /* code may have moved between functions */
    bool has_strays;   /* the profile may have wrong callees beside the right ones */
    bool wary;         /* differences are more likely due to sampling than to a change */
    bool fresh;        /* nothing has changed */
} pfk_premises;

/* Makes plans and remembers them. */
typedef struct pfk_planner {
    pfk_premises given;
    pfk_aligner aligner;
    pfk_splices old_frames, new_frames;
    PFK_VEC(bool) claimed; /* by new call: an old one goes to it */
    pfk_interner pairs;
    PFK_VEC(const pfk_plan *) plans; /* by id in `pairs`, less 1 */
    pfk_arena arena;
} pfk_planner;

void pfk_planner_init(pfk_planner *planner, pfk_scheme scheme, pfk_premises given);
void pfk_planner_free(pfk_planner *planner);

/* `new` may be NULL. The plan lasts as long as the planner. NULL for lack of memory. */
const pfk_plan *pfk_plan_for(pfk_planner *planner, const pfk_outline *old, const pfk_outline *new);

/* Of a spot or a call of the old frame's outline. */

static inline const pfk_spot_move *pfk_move_of_spot(const pfk_plan *plan, uint32_t frame,
                                                    const pfk_spot *spot)
{
    const pfk_splice *in = &plan->old_frames[frame];
    return &plan->spots[in->first_spot + (size_t)(spot - in->outline->spots)];
}

static inline const pfk_call_move *pfk_move_of_call(const pfk_plan *plan, uint32_t frame,
                                                    const pfk_call *call)
{
    const pfk_splice *in = &plan->old_frames[frame];
    return &plan->calls[in->first_call + (size_t)(call - in->outline->calls)];
}

#endif
