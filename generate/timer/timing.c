/*
 * Inferring counts across functions: passes of flow inference, between which callers and callees
 * exchange their estimates of each call.
 */
#include "generate/timer/timing.h"

enum {
    PASSES = 12 /* their mean, without the first, is better than any one */
};

/* A binary function that is entered this many times more often than it is called has unseen
 * callers. */
static const double unseen_callers = 10;
/* The weight of a callee's estimate of a call. It is high because the caller's blocks err together.
 */
static const double callee_credit = 5;
/* A callee without samples estimates its calls at 0, with the weight of this much code. */
static const double unsampled_callee_length = 4;

typedef struct estimation {
    pfk_code_map *map;
    const pfk_table *hits;
    PFK_VEC(pfk_timed_function) functions; /* those with samples, in the symbol index's order */
    pfk_timer *timers;
    unsigned pass;
} estimation;

static bool list_functions(estimation *job)
{
    const pfk_symbol_index *symbol_index = job->map->symbol_index;
    bool *is_sampled = pfk_allocate_zeroed(symbol_index->binary_functions.count, sizeof(bool));
    bool ok = is_sampled;
    for (size_t i = 0; ok && i < job->hits->capacity; i++) {
        const pfk_sort_item *range =
            pfk_function_range_at(job->map, (pfk_pc)job->hits->entries[i].major);
        if (range)
            is_sampled[pfk_binary_function_of(job->map, range) -
                       symbol_index->binary_functions.items] = true;
    }
    for (size_t i = 0; ok && i < symbol_index->binary_functions.count; i++)
        ok = !is_sampled[i] ||
             pfk_vec_push(&job->functions,
                          (pfk_timed_function){&symbol_index->binary_functions.items[i]});
    free(is_sampled);
    return ok;
}

static bool link_calls(estimation *job)
{
    pfk_table by_entry = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->functions.count; i++)
        ok = pfk_table_add(&by_entry, 1, job->functions.items[i].binary_function->entry, i);
    for (size_t i = 0; ok && i < job->functions.count; i++) {
        const pfk_timed_function *timed = &job->functions.items[i];
        for (size_t j = 0; j < timed->call_count; j++) {
            const uint64_t *index =
                pfk_table_find(&by_entry, 1, job->map->origin + timed->calls[j].to);
            timed->calls[j].callee =
                index && *index < job->functions.count ? &job->functions.items[*index] : NULL;
        }
    }
    free(by_entry.entries);
    return ok;
}

/* After the last pass, the means over the passes replace the counts. */
static void add_to_means(pfk_timed_function *timed, unsigned pass)
{
    const double share = 1.0 / (PASSES - 1);
    timed->entry_sum += share * timed->entries;
    timed->entries = pass == PASSES - 1 ? timed->entry_sum : timed->entries;
    for (uint32_t b = 0; b < timed->block_count; b++) {
        pfk_timed_block *block = &timed->blocks[b];
        block->sum.count += share * block->flow.count;
        block->sum.exits += share * block->flow.exits;
        block->flow = pass == PASSES - 1 ? block->sum : block->flow;
    }
}

static bool solve(void *context, unsigned worker, size_t index)
{
    const estimation *job = context;
    pfk_timer *timer = &job->timers[worker];
    pfk_timed_function *timed = &job->functions.items[index];
    if ((!job->pass && !pfk_time_function(timer, timed, job->map, job->hits)) ||
        !pfk_solve_function(timer, timed, !job->pass))
        return false;
    if (job->pass)
        add_to_means(timed, job->pass);
    for (uint32_t b = 0; b < timed->block_count; b++)
        timed->blocks[b].hint = (pfk_hint){0};
    timed->called = (pfk_hint){0};
    return true;
}

static double count_of(const pfk_timed_function *caller, const pfk_timed_call *call)
{
    const struct pfk_block_flow *flow = &caller->blocks[call->block].flow;
    return call->is_jump ? flow->exits : flow->count;
}

static void count_calls(const pfk_timed_function *caller)
{
    for (uint32_t i = 0; i < caller->call_count; i++) {
        const pfk_timed_call *call = &caller->calls[i];
        if (!call->callee)
            continue;
        call->callee->called.count += count_of(caller, call);
        call->callee->called.length += count_of(caller, call) * call->peer_length;
    }
}

static void add_hint(pfk_hint *hint, double count, double length)
{
    if (length > 0)
        *hint = (pfk_hint){(hint->count * hint->length + count * length) / (hint->length + length),
                           hint->length + length};
}

static bool knows_callers(const pfk_timed_function *timed)
{
    return timed && timed->entries < unseen_callers * timed->called.count;
}

/*
 * Calls are scaled to their callees' entries, and an entry, unless it heads a loop, to its calls.
 */
static void give_hints(pfk_timed_function *timed)
{
    for (uint32_t i = 0; i < timed->call_count; i++) {
        const pfk_timed_call *call = &timed->calls[i];
        const pfk_timed_function *callee = call->callee;
        if (!callee)
            add_hint(&timed->blocks[call->block].hint, 0, unsampled_callee_length);
        if (knows_callers(callee) && callee != timed && !call->is_jump)
            add_hint(&timed->blocks[call->block].hint,
                     count_of(timed, call) * callee->entries / callee->called.count,
                     callee_credit * callee->path_length);
    }
    if (timed->block_count && knows_callers(timed) &&
        timed->entries >= timed->blocks[timed->entry].flow.count)
        add_hint(&timed->blocks[timed->entry].hint, timed->called.count,
                 timed->called.length / timed->called.count);
}

static bool add_count(pfk_table *table, pfk_pc first, pfk_pc second, double count)
{
    return !second || !pfk_rounded_count(count) ||
           pfk_table_add(table, pfk_pair(first, second), 0, pfk_rounded_count(count));
}

/* A block goes on after a call, but a range does not. */
static bool add_ranges(pfk_table *ranges, pfk_code_map *map, const pfk_timed_block *block)
{
    pfk_pc first = block->first;
    pfk_pc last = first;
    for (pfk_pc at = first + 1; at <= block->last; at++) {
        if (!pfk_is_instruction(map, at))
            continue;
        if (!pfk_is_valid_range(map, last, at)) {
            if (!add_count(ranges, first, last, block->flow.count))
                return false;
            first = at;
        }
        last = at;
    }
    return add_count(ranges, first, last, block->flow.count);
}

/* Entries that no call explains come from outside. */
static bool add_counts(pfk_counts *counts, pfk_code_map *map, const pfk_timed_function *timed)
{
    for (uint32_t b = 0; b < timed->block_count; b++)
        if (!add_ranges(&counts->ranges, map, &timed->blocks[b]))
            return false;
    for (uint32_t i = 0; i < timed->call_count; i++)
        if (!add_count(&counts->branches, timed->calls[i].from, timed->calls[i].to,
                       count_of(timed, &timed->calls[i])))
            return false;
    return add_count(&counts->branches, PFK_OUTSIDE, pfk_pc_of(map, timed->binary_function->entry),
                     timed->entries - timed->called.count);
}

static bool run_passes(estimation *job, unsigned threads)
{
    size_t count = job->functions.count;
    for (; job->pass < PASSES; job->pass++) {
        if (!pfk_for_each_item(count, 1, threads, solve, job) || (!job->pass && !link_calls(job)))
            return false;
        for (size_t i = 0; i < count; i++)
            count_calls(&job->functions.items[i]);
        for (size_t i = 0; i < count; i++)
            give_hints(&job->functions.items[i]);
    }
    return true;
}

static void free_timer(pfk_timer *timer)
{
    pfk_cfg_free(&timer->cfg);
    pfk_arena_free(&timer->arena);
    pfk_arena_free(&timer->scratch);
    free(timer->blocks.items);
    free(timer->edges.items);
    free(timer->samples.items);
    free(timer->by_count.items);
}

bool pfk_add_hits(pfk_counts *counts, const pfk_table *hits, pfk_code_map *map, unsigned threads)
{
    estimation job = {map, hits, .timers = pfk_allocate_per_thread(threads, sizeof(pfk_timer))};
    bool ok = job.timers && list_functions(&job) && run_passes(&job, threads);
    if (ok)
        pfk_smooth_counts(job.functions.items, job.functions.count, map->by_probe);
    for (size_t i = 0; ok && i < job.functions.count; i++)
        ok = add_counts(counts, map, &job.functions.items[i]);
    for (unsigned i = 0; job.timers && i < threads; i++)
        free_timer(&job.timers[i]);
    free(job.timers);
    free(job.functions.items);
    return ok;
}
