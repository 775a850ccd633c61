/*
 * A breadth-first search of the new call graph finds what new code can reach. It starts at the
 * calls of edited functions that no old call goes to, and at new functions that nothing calls
 * directly. It passes through the functions without samples.
 */
#include "remap/sample/lost_calls.h"

typedef struct search {
    pfk_remapping *remapping;
    struct callee_state {
        bool is_called; /* directly, by anything */
        bool has_old_call, has_new_call;
    } *states; /* by new symbol */
    PFK_VEC(const pfk_version_symbol *) pending;
    /* In the new versions of edited functions. */
    pfk_table old_calls; /* by caller and callee, and by location: an old call goes there */
    pfk_table cold;      /* by function and location: the count that goes there is 0 */
} search;

static struct callee_state *state_of(const search *job, const pfk_version_symbol *new)
{
    return &job->states[new - job->remapping->new.symbols];
}

static bool note_new_call(search *job, const pfk_version_symbol *callee)
{
    struct callee_state *state = state_of(job, callee);
    bool is_known = state->has_new_call;
    state->has_new_call = true;
    return is_known || (callee->match && callee->match->profiled) ||
           pfk_vec_push(&job->pending, callee);
}

static uint64_t key_of(const search *job, const pfk_variant *caller,
                       const pfk_version_symbol *callee)
{
    return pfk_pair(caller->index + 1, (uint32_t)(callee - job->remapping->new.symbols));
}

/* Note where the old calls go, and the new locations that are known not to run. */
static bool note_old_calls(search *job, const pfk_plan *plan)
{
    for (uint32_t frame = 0; frame < plan->old_frame_count; frame++) {
        const pfk_variant *old = plan->old_frames[frame].variant;
        for (const pfk_anchor *anchor = old->anchors; anchor != old->anchors + old->anchor_count;
             anchor++) {
            pfk_destination to = pfk_move_of_anchor(plan, frame, anchor)->to;
            if (!plan->is_unedited && anchor->has_line && !anchor->samples && !to.frame &&
                !pfk_table_add(&job->cold, plan->new->index + 1, to.location, 1))
                return false;
            for (size_t i = 0; i < anchor->call_count; i++) {
                const pfk_call *call = &old->calls[anchor->first_call + i];
                const pfk_call_move *move = pfk_move_of_call(plan, frame, call);
                if (move->to.frame == PFK_NONE || !move->callee)
                    continue;
                state_of(job, move->callee)->has_old_call = true;
                if (!plan->is_unedited &&
                    !pfk_table_add(
                        &job->old_calls,
                        key_of(job, plan->new_frames[move->to.frame].variant, move->callee),
                        move->to.location, 1))
                    return false;
            }
        }
    }
    return true;
}

static bool note_new_calls(search *job, const pfk_variant *new)
{
    for (const pfk_anchor *anchor = new->anchors; anchor != new->anchors + new->anchor_count;
         anchor++) {
        if (pfk_table_find(&job->cold, new->index + 1, anchor->location))
            continue;
        for (size_t i = 0; i < anchor->call_count; i++) {
            const pfk_version_symbol *callee = new->calls[anchor->first_call + i].callee;
            if (!pfk_table_find(&job->old_calls, key_of(job, new, callee), anchor->location) &&
                !note_new_call(job, callee))
                return false;
        }
    }
    return true;
}

/* A new function that is only called through pointers may have replaced a hot one. */
static bool note_new_roots(search *job)
{
    const pfk_code_version *new = &job->remapping->new;
    for (size_t i = 0; i < new->symbol_count; i++)
        for (size_t k = 0; k < new->symbols[i].variant->call_count; k++)
            state_of(job, new->symbols[i].variant->calls[k].callee)->is_called = true;
    for (size_t i = 0; i < new->symbol_count; i++)
        if (!new->symbols[i].match && !job->states[i].is_called &&
            !note_new_call(job, &new->symbols[i]))
            return false;
    return true;
}

static bool search_calls(search *job)
{
    pfk_remapping *remapping = job->remapping;
    for (size_t i = 0; i < remapping->old.symbol_count; i++) {
        const pfk_version_symbol *old = &remapping->old.symbols[i];
        if (!old->profile_name || !old->match)
            continue;
        const pfk_plan *plan = pfk_plan_to(remapping, old->variant, old->match);
        if (!plan || !note_old_calls(job, plan) ||
            (!plan->is_unedited && !pfk_vec_push(&job->pending, old->match)))
            return false;
    }
    if (!note_new_roots(job))
        return false;
    for (size_t next = 0; next < job->pending.count; next++)
        if (!note_new_calls(job, job->pending.items[next]->variant))
            return false;
    return true;
}

bool pfk_find_callees_without_new_callers(pfk_remapping *remapping)
{
    if (!remapping->planner.given.compiled || remapping->keeps_missing)
        return true;
    search job = {remapping, pfk_allocate_zeroed(remapping->new.symbol_count, sizeof *job.states)};
    bool ok = job.states && search_calls(&job);
    for (size_t i = 0; ok && i < remapping->old.symbol_count; i++) {
        pfk_version_symbol *old = &remapping->old.symbols[i];
        const struct callee_state *state = old->match ? state_of(&job, old->match) : NULL;
        old->has_only_old_callers = state && state->has_old_call && !state->has_new_call;
    }
    free(job.states);
    free(job.pending.items);
    free(job.old_calls.entries);
    free(job.cold.entries);
    return ok;
}
