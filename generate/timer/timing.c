/*
 * Infers ranges and calls from timer samples, in passes over all sampled functions. Between passes,
 * callers and callees exchange their estimates.
 */
#include "generate/timer/call_graph.h"

#include <math.h>

/* The steps of a pass are Newton's. The last pass takes more, which leaves the flows conserved. */
enum {
    PASSES = 12,
    STEPS = 2,
    LAST_STEPS = 4,
};

static const double count_per_flow = 256;
/* More samples are scaled down to this many, which keeps the arithmetic within its precision. */
static const double most_samples = 1e7;
/* A flow that is under both this and this share of all samples comes from the prior alone. */
static const double negligible_flow = 0.01, negligible_share = 1e-7;

/* See drop_functions(). */
static const double fewest_samples = 2, instructions_per_sample = 50;

typedef struct estimation {
    pfk_timer_samples all;
    PFK_VEC(pfk_timed_function) functions; /* those with samples, in the order of their first */
    pfk_call_graph calls;
    pfk_timer *timers;
    unsigned pass;
} estimation;

static bool sort_hits(pfk_timer_samples *all, const pfk_table *hits, uint64_t samples)
{
    if (!pfk_vec_reserve(&all->hits, hits->count))
        return false;
    pfk_u128 total = 0;
    for (const pfk_table_entry *hit = hits->entries; all->hits.count < hits->count; hit++) {
        if (hit->major)
            all->hits.items[all->hits.count++] =
                (pfk_sort_item){pfk_pair((pfk_pc)hit->major, (uint32_t)hit->minor), hit->value};
        total += hit->major ? hit->value : 0;
    }
    /* A recording's weight multiplies its counts, but makes them no more certain. */
    all->total = fmin(fmin((double)total, (double)samples), most_samples);
    all->weight = total ? all->total / (double)total : 1;
    return pfk_sort(all->hits.items, all->hits.count);
}

static bool list_functions(estimation *job)
{
    const pfk_code_map *map = job->all.map;
    pfk_table listed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->all.hits.count; i++) {
        const pfk_sort_item *hit = &job->all.hits.items[i];
        const pfk_sort_item *range = pfk_function_range_at(map, (pfk_pc)(hit->key >> 32));
        const pfk_binary_function *code = range ? pfk_binary_function_of(map, range) : NULL;
        if (code && hit->value && !pfk_table_find(&listed, (uintptr_t)code, 0))
            ok = pfk_table_at(&listed, (uintptr_t)code, 0) &&
                 pfk_vec_push(&job->functions, (pfk_timed_function){code});
    }
    free(listed.entries);
    return ok;
}

static bool prepare(void *context, unsigned worker, size_t index)
{
    const estimation *job = context;
    return pfk_time_function(&job->timers[worker], &job->functions.items[index], &job->all);
}

/* Code without debug information, such as a stub of the PLT, may get no profile at all. */
static double density_of(const pfk_timed_function *timed)
{
    return timed->samples / timed->instructions * (timed->binary_function->subprogram ? 1 : 1e-9);
}

/*
 * In a sparse profile, the compiler's own guesses are better than what a function's few samples
 * say. The densest function stays, so that the profile is not empty.
 */
static void drop_functions(estimation *job)
{
    pfk_timed_function *functions = job->functions.items;
    double densest = 0;
    for (size_t i = 0; i < job->functions.count; i++)
        densest = fmax(densest, density_of(&functions[i]));
    size_t kept = 0;
    for (size_t i = 0; i < job->functions.count; i++) {
        double needed = job->all.total < PFK_ENOUGH_TIMER_SAMPLES
                            ? fewest_samples + functions[i].instructions / instructions_per_sample
                            : 0;
        if (functions[i].samples > needed || (densest > 0 && density_of(&functions[i]) == densest))
            functions[kept++] = functions[i];
    }
    job->functions.count = kept;
}

static bool solve(void *context, unsigned worker, size_t index)
{
    const estimation *job = context;
    return pfk_solve_function(&job->timers[worker], &job->functions.items[index], &job->all,
                              job->pass + 1 < PASSES ? STEPS : LAST_STEPS);
}

static bool run_passes(estimation *job, unsigned threads)
{
    if (!pfk_for_each_item(job->functions.count, 1, threads, prepare, job))
        return false;
    drop_functions(job);
    if (!pfk_link_calls(&job->calls, job->functions.items, job->functions.count, job->all.map))
        return false;
    for (; job->pass < PASSES; job->pass++) {
        if (!pfk_for_each_item(job->functions.count, 1, threads, solve, job))
            return false;
        pfk_exchange_hints(&job->calls);
    }
    return true;
}

/* It is capped, so that sums of such counts do not overflow. */
static uint64_t count_of(const pfk_timer_samples *all, double flow)
{
    return flow < fmin(negligible_flow, negligible_share * all->total)
               ? 0
               : pfk_nearest_count(fmin(flow * count_per_flow / all->weight, 1e18));
}

static bool add_count(pfk_table *table, pfk_pc first, pfk_pc second, uint64_t count)
{
    return !second || !count || pfk_table_add(table, pfk_pair(first, second), 0, count);
}

/* A block goes on after a call, but a range does not. */
static bool add_ranges(pfk_table *ranges, pfk_code_map *map, const pfk_timed_block *block,
                       uint64_t count)
{
    pfk_pc first = block->first;
    pfk_pc last = first;
    for (pfk_pc at = first + 1; at <= block->last; at++) {
        if (!pfk_is_instruction(map, at))
            continue;
        if (!pfk_is_valid_range(map, last, at)) {
            if (!add_count(ranges, first, last, count))
                return false;
            first = at;
        }
        last = at;
    }
    return add_count(ranges, first, last, count);
}

/* A block with samples ran. Entries that no call explains come from outside. */
static bool add_function(pfk_counts *counts, const pfk_timer_samples *all,
                         const pfk_timed_callee *function)
{
    const pfk_timed_function *timed = function->timed;
    for (uint32_t b = 0; b < timed->block_count; b++) {
        uint64_t count = count_of(all, timed->graph.arcs[b].flow);
        if (!add_ranges(&counts->ranges, all->map, &timed->blocks[b],
                        PFK_MAX(count, timed->blocks[b].sampled_count > 0)))
            return false;
    }
    return add_count(&counts->branches, PFK_OUTSIDE,
                     pfk_pc_of(all->map, timed->binary_function->entry),
                     count_of(all, pfk_entries_of(timed) - function->called));
}

static bool add_counts(pfk_counts *counts, estimation *job)
{
    for (size_t i = 0; i < job->calls.calls.count; i++) {
        const pfk_timed_call *call = &job->calls.calls.items[i];
        double flow = pfk_flow_of_call(&job->calls, call);
        pfk_pc target = call->site->to;
        if (!target && call->callee) {
            target = pfk_pc_of(job->all.map, call->callee->timed->binary_function->entry);
            call->callee->called += flow;
        }
        if (!add_count(&counts->branches, call->site->from, target, count_of(&job->all, flow)))
            return false;
    }
    for (size_t i = 0; i < job->functions.count; i++)
        if (!add_function(counts, &job->all, &job->calls.callees[i]))
            return false;
    return true;
}

static void free_timer(pfk_timer *timer)
{
    pfk_cfg_free(&timer->cfg);
    pfk_arena_free(&timer->arena);
    pfk_elimination_planner_free(&timer->planner);
    free(timer->sampled.items);
    free(timer->sites.items);
    free(timer->stacked.items);
    free(timer->arcs.items);
    free(timer->frames.items);
    free(timer->pending.items);
    free(timer->observed.items);
    free(timer->scratch.items);
}

bool pfk_add_hits(pfk_counts *counts, const pfk_table *hits, uint64_t samples, pfk_code_map *map,
                  unsigned threads)
{
    estimation job = {{map}, .timers = pfk_allocate_per_thread(threads, sizeof(pfk_timer))};
    bool ok = job.timers && sort_hits(&job.all, hits, samples) && list_functions(&job) &&
              run_passes(&job, threads) && add_counts(counts, &job);
    for (unsigned i = 0; job.timers && i < threads; i++)
        free_timer(&job.timers[i]);
    free(job.timers);
    free(job.functions.items);
    free(job.all.hits.items);
    pfk_call_graph_free(&job.calls);
    return ok;
}
