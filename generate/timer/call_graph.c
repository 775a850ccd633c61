/*
 * Links the sites of sampled functions to their callees. A stack shows who called the sampled
 * function, and so the targets of indirect calls, but it can mislead in two ways. Where a function
 * has no frame of its own, the next address is that of an earlier caller, or garbage. And a tail
 * call leaves no address. A stack is used only where neither can have happened.
 */
#include "generate/timer/call_graph.h"

/* See are_unwound(). */
enum {
    FEWEST_CHECKS = 8,
    RIGHT_PER_WRONG = 20,
};

/* The first key of `indices`. */
enum {
    BY_ENTRY = 1, /* of a function; the second is its pc */
    BY_SITE,      /* of a site's own call; the second is its pc */
    BY_TARGET,    /* of a call; the second is a pair of its site's call and the function */
};

typedef struct linker {
    pfk_call_graph *graph;
    pfk_table indices; /* each one more than the index */
} linker;

static pfk_timed_callee *function_at(const linker *job, pfk_pc entry)
{
    const uint64_t *index = entry ? pfk_table_find(&job->indices, BY_ENTRY, entry) : NULL;
    return index ? &job->graph->callees[*index - 1] : NULL;
}

static pfk_timed_call *call_at(const linker *job, pfk_pc pc)
{
    const uint64_t *index = pc ? pfk_table_find(&job->indices, BY_SITE, pc) : NULL;
    return index ? &job->graph->calls.items[*index - 1] : NULL;
}

static bool set_index(linker *job, uint64_t kind, uint64_t key, size_t index)
{
    uint64_t *value = pfk_table_at(&job->indices, kind, key);
    return value && (*value = index + 1);
}

static bool add_sites(linker *job, pfk_timed_callee *function)
{
    pfk_timed_function *timed = function->timed;
    for (const pfk_timed_site *site = timed->sites; site < timed->sites + timed->site_count;
         site++) {
        uint32_t index = (uint32_t)job->graph->calls.count;
        pfk_timed_call call = {timed, site, function_at(job, site->to), index};
        if (site->is_jump && call.callee)
            call.callee->is_jumped_to = true;
        if (site->is_jump && !site->to && !function->jump_count++)
            function->first_jump = index;
        if (!pfk_vec_push(&job->graph->calls, call) || !set_index(job, BY_SITE, site->from, index))
            return false;
    }
    return true;
}

/*
 * Whether the stacks come from unwind tables, which are right without frames too. Direct calls
 * tell: in such stacks they lead to the sampled function, and with frame pointers they skip one.
 */
static bool are_unwound(const linker *job)
{
    size_t right = 0;
    size_t wrong = 0;
    for (size_t f = 0; f < job->graph->function_count; f++) {
        const pfk_timed_callee *callee = &job->graph->callees[f];
        for (uint32_t i = 0; !callee->is_jumped_to && i < callee->timed->stacked_count; i++) {
            const pfk_stacked_samples *samples = &callee->timed->stacked[i];
            const pfk_timed_call *call = samples->has_frame ? NULL : call_at(job, samples->call);
            if (call && call->site->to && call->caller != callee->timed &&
                !(call->callee && call->callee->jump_count))
                ++*(call->callee == callee ? &right : &wrong);
        }
    }
    return right >= FEWEST_CHECKS + RIGHT_PER_WRONG * wrong;
}

/* The call from an indirect site to one target, which is added if it is new. */
static bool find_target(linker *job, uint32_t site_call, pfk_timed_callee *callee, uint32_t *index)
{
    pfk_call_graph *graph = job->graph;
    uint64_t *known = pfk_table_at(&job->indices, BY_TARGET,
                                   pfk_pair(site_call, (uint32_t)(callee - graph->callees)));
    if (known && !*known) {
        pfk_timed_call *site = &graph->calls.items[site_call];
        pfk_timed_call call = {site->caller, site->site, callee, site_call};
        site->forwards |= callee->jump_count > 0;
        *known = pfk_vec_push(&graph->calls, call) ? graph->calls.count : 0;
    }
    *index = known ? (uint32_t)(*known - 1) : 0;
    return known && *known;
}

/*
 * A direct call that leads elsewhere was followed by a tail call. If no direct one leads here, and
 * the function that was called has a single indirect one, then it was that.
 */
static bool add_sighting(linker *job, pfk_timed_callee *callee, const pfk_stacked_samples *samples)
{
    const pfk_timed_call *call = call_at(job, samples->call);
    pfk_sighting sighting = {callee, samples, PFK_UNKNOWN_CALLER};
    bool ok = true;
    if (call && call->callee == callee)
        sighting.call = call->site_call;
    else if (call && callee->is_jumped_to)
        sighting.call = call->site->to ? PFK_BY_TAIL_CALL : PFK_UNKNOWN_CALLER;
    else if (call && !call->site->to)
        ok = find_target(job, call->site_call, callee, &sighting.call);
    else if (call && call->callee && call->callee->jump_count == 1)
        ok = find_target(job, call->callee->first_jump, callee, &sighting.call);
    return ok && pfk_vec_push(&job->graph->sightings, sighting);
}

static bool add_sightings(linker *job)
{
    pfk_call_graph *graph = job->graph;
    bool trusts_all = are_unwound(job);
    for (pfk_timed_callee *callee = graph->callees; callee < graph->callees + graph->function_count;
         callee++) {
        for (uint32_t i = 0; i < callee->timed->stacked_count; i++) {
            const pfk_stacked_samples *samples = &callee->timed->stacked[i];
            if ((samples->has_frame || trusts_all) && samples->call != PFK_LOST_CALL &&
                !add_sighting(job, callee, samples))
                return false;
        }
    }
    /* Where one target forwards calls, the others may be its targets instead of the site's. */
    for (size_t i = 0; i < graph->sightings.count; i++) {
        uint32_t *index = &graph->sightings.items[i].call;
        const pfk_timed_call *call = *index < PFK_BY_TAIL_CALL ? &graph->calls.items[*index] : NULL;
        if (call && graph->calls.items[call->site_call].forwards && !call->callee->jump_count)
            *index = PFK_UNKNOWN_CALLER;
    }
    return true;
}

bool pfk_link_calls(pfk_call_graph *graph, pfk_timed_function *functions, size_t count,
                    const pfk_code_map *map)
{
    linker job = {graph};
    bool ok = (graph->callees = pfk_allocate_zeroed(count, sizeof *graph->callees));
    graph->function_count = count;
    for (size_t i = 0; ok && i < count; i++) {
        graph->callees[i].timed = &functions[i];
        ok = set_index(&job, BY_ENTRY, pfk_pc_of(map, functions[i].binary_function->entry), i);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = add_sites(&job, &graph->callees[i]);
    ok = ok && add_sightings(&job);
    free(job.indices.entries);
    return ok;
}

void pfk_call_graph_free(pfk_call_graph *graph)
{
    free(graph->callees);
    free(graph->calls.items);
    free(graph->sightings.items);
}
