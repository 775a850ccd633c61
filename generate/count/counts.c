/* Turning the stacks of a counter into contexts with recursion compressed. */
#include "generate/count/counts.h"

#include "generate/count/sums.h"

void pfk_counts_free(pfk_counts *counts)
{
    pfk_trie_free(&counts->keys);
    free(counts->was_inlined.entries);
    free(counts->ranges.entries);
    free(counts->branches.entries);
    free(counts->traces.entries);
    free(counts->hits.entries);
    free(counts->events.entries);
    *counts = (pfk_counts){0};
}

static bool is_same_frame(const pfk_frame *a, const pfk_frame *b)
{
    return a->name == b->name && a->line == b->line && a->discriminator == b->discriminator;
}

/*
 * Whether two equal stretches of `period` frames follow each other. The first would hold one of the
 * frames that are tried, so it is enough to see how far the match around each extends (Main and
 * Lorentz).
 */
static bool has_repeat(const pfk_frame *frames, size_t count, size_t period)
{
    for (size_t i = period - 1; i + period < count; i += period) {
        size_t start = i;
        size_t end = i;
        while (end + period < count && end - start < period &&
               is_same_frame(&frames[end], &frames[end + period]))
            end++;
        while (end > i && start && end - start < period &&
               is_same_frame(&frames[start - 1], &frames[start - 1 + period]))
            start--;
        if (end - start == period)
            return true;
    }
    return false;
}

/* Leave one of each run of equal stretches of `period` frames. */
static size_t remove_repeats(pfk_frame *frames, size_t count, size_t period)
{
    size_t kept = 2 * period - 1;
    for (size_t i = kept; i < count; i++) {
        frames[kept++] = frames[i];
        if (kept >= 2 * period && is_same_frame(&frames[kept - 1], &frames[kept - 1 - period]) &&
            !memcmp(frames + kept - period, frames + kept - 2 * period, period * sizeof *frames))
            kept -= period;
    }
    return kept;
}

static void keep_last(pfk_frame_list *frames, size_t count)
{
    if (count < frames->count)
        memmove(frames->items, frames->items + frames->count - count, count * sizeof(pfk_frame));
    frames->count = PFK_MIN(frames->count, count);
}

static size_t limit_of(struct pfk_context_limit limit)
{
    return limit.given ? limit.value : UINT32_MAX;
}

void pfk_shorten_context(pfk_frame_list *frames, size_t kept, const pfk_generate_options *options)
{
    keep_last(frames, PFK_MAX_DEPTH);
    size_t count = frames->count - kept;
    for (size_t period = 1; 2 * period <= count && period <= limit_of(options->recursion); period++)
        if (has_repeat(frames->items, count, period))
            count = remove_repeats(frames->items, count, period);
    if (kept)
        memmove(frames->items + count, frames->items + frames->count - kept,
                kept * sizeof(pfk_frame));
    frames->count = count + kept;
    keep_last(frames, limit_of(options->depth) + kept);
}

typedef struct keying {
    pfk_counts *counts;
    const pfk_trie *stacks;
    pfk_symbolizer *symbolizer;
    const pfk_generate_options *options;
    pfk_table known; /* by pair of scope and stack: one more than the key */
    pfk_frame_list calls, frames;
} keying;

static bool key_of_frames(keying *job, uint32_t *key)
{
    *key = job->frames.count
               ? pfk_trie_descend(&job->counts->keys, job->frames.items, job->frames.count)
               : 0;
    return *key || !job->frames.count;
}

static void mark_stacks(const pfk_table *counts, uint32_t *marks)
{
    for (size_t i = 0; i < counts->capacity; i++)
        if (counts->entries[i].major && counts->entries[i].minor)
            marks[counts->entries[i].minor] = 1;
}

static bool add_by_probe(keying *job, const pfk_counter *counter)
{
    uint32_t *keys = pfk_allocate_zeroed(pfk_trie_end(job->stacks), sizeof *keys);
    bool ok = keys;
    if (ok) {
        mark_stacks(&counter->ranges, keys);
        mark_stacks(&counter->branches, keys);
    }
    for (uint32_t i = 1; ok && i < job->stacks->nodes.count; i++) {
        if (!keys[i])
            continue;
        job->frames.count = 0;
        ok = pfk_trie_path(job->stacks, i, &job->frames);
        pfk_shorten_context(&job->frames, 0, job->options);
        keep_last(&job->frames, limit_of(job->options->stack_depth));
        ok = ok && key_of_frames(job, &keys[i]);
    }
    ok = ok && pfk_add_table(&job->counts->ranges, &counter->ranges, keys) &&
         pfk_add_table(&job->counts->branches, &counter->branches, keys);
    free(keys);
    return ok;
}

/* A call without debug information leaves no context at all. */
static bool make_line_key(keying *job, uint32_t stack, pfk_debug_location top, uint32_t *key)
{
    job->calls.count = job->frames.count = 0;
    if (!pfk_trie_path(job->stacks, stack, &job->calls))
        return false;
    for (size_t i = 0; i <= job->calls.count; i++) {
        pfk_debug_location debug_location =
            i < job->calls.count ? pfk_debug_location_at(job->symbolizer, job->calls.items[i].name)
                                 : top;
        if (!debug_location.scope)
            return true;
        if (!pfk_append_inline_stack(job->symbolizer, debug_location, &job->frames))
            return false;
    }
    pfk_shorten_context(&job->frames, 1, job->options);
    return key_of_frames(job, key) && (!job->symbolizer->scopes.nodes.items[top.scope].parent ||
                                       pfk_table_at(&job->counts->was_inlined, *key, 0));
}

static bool add_by_line(keying *job, pfk_table *table, const pfk_table_entry *entry, pfk_pc first,
                        pfk_pc second)
{
    pfk_debug_location top = pfk_debug_location_at(job->symbolizer, first);
    uint32_t key = 0;
    if (top.scope) {
        uint64_t *known = pfk_table_at(&job->known, top.scope, entry->minor);
        if (!known || (!*known && !make_line_key(job, (uint32_t)entry->minor, top, &key)))
            return false;
        *known = *known ? *known : key + 1ULL;
        key = (uint32_t)(*known - 1);
    }
    return pfk_table_add(table, pfk_pair(first, second), key, entry->value);
}

/* As in LLVM, the innermost function is not compared, only where it was called. */
static bool is_same_context(pfk_symbolizer *symbolizer, pfk_pc a, pfk_pc b)
{
    uint32_t scope = pfk_debug_location_at(symbolizer, a).scope;
    uint32_t other = pfk_debug_location_at(symbolizer, b).scope;
    const pfk_trie_node *nodes = symbolizer->scopes.nodes.items;
    return scope && other && nodes[scope].parent == nodes[other].parent &&
           nodes[scope].site == nodes[other].site;
}

static bool split_range(keying *job, const pfk_table_entry *range)
{
    pfk_pc first = pfk_first_pc(range);
    pfk_pc last = first;
    for (pfk_pc pc = first + 1; pc <= pfk_second_pc(range); pc++) {
        if (!pfk_is_instruction(job->symbolizer->map, pc))
            continue;
        if (!is_same_context(job->symbolizer, last, pc)) {
            if (!add_by_line(job, &job->counts->ranges, range, first, last))
                return false;
            first = pc;
        }
        last = pc;
    }
    return add_by_line(job, &job->counts->ranges, range, first, last);
}

static bool add_by_lines(keying *job, pfk_counter *counter)
{
    pfk_table_pack(&counter->ranges);
    pfk_table_pack(&counter->branches);
    for (size_t i = 0; i < counter->ranges.count; i++)
        if (!split_range(job, &counter->ranges.entries[i]))
            return false;
    for (size_t i = 0; i < counter->branches.count; i++) {
        const pfk_table_entry *branch = &counter->branches.entries[i];
        if (!add_by_line(job, &job->counts->branches, branch, pfk_first_pc(branch),
                         pfk_second_pc(branch)))
            return false;
    }
    return true;
}

bool pfk_add_counter(pfk_counts *counts, pfk_counter *counter, pfk_symbolizer *symbolizer,
                     const pfk_generate_options *options)
{
    keying job = {counts, &counter->stacks, symbolizer, options};
    counts->has_contexts |= counter->statistics.with_stacks > 0;
    bool ok = counts->has_contexts && !symbolizer->map->by_probe ? add_by_lines(&job, counter)
                                                                 : add_by_probe(&job, counter);
    free(job.known.entries);
    free(job.calls.items);
    free(job.frames.items);
    return ok;
}
