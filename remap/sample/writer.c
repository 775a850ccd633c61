/*
 * Open instances are a stack over one array of records. Closing a top-level one sorts its records
 * into canonical order, and adds it to the result.
 */
#include "remap/sample/writer.h"

#include "model/sample/sum.h"

typedef struct pfk_part_sum {
    uint64_t sum, count;
} part_sum;

bool pfk_tree_writer_init(pfk_tree_writer *writer, const pfk_profile *source)
{
    *writer = (pfk_tree_writer){.result = pfk_profile_new(&pfk_sample_family, source->pool),
                                .work = {.pool = source->pool},
                                .has_probes = source->flags & PFK_PROBES,
                                .sums = pfk_allocate_zeroed(PFK_DEPTHS, sizeof *writer->sums)};
    return writer->result && writer->sums;
}

void pfk_tree_writer_free(pfk_tree_writer *writer)
{
    pfk_profile_free(writer->result);
    pfk_workspace_free(&writer->work);
    free(writer->records.items);
    free(writer->open.items);
    free(writer->sums);
}

static bool open_node(pfk_tree_writer *writer, pfk_open_node open, pfk_location location,
                      uint32_t name, pfk_meta meta)
{
    pfk_record node = {.key = pfk_key(open.depth, PFK_NODE, location), .name = name};
    open.total = 0;
    open.record = writer->records.count;
    return name && pfk_set_meta(writer->work.pool, &node, meta) &&
           pfk_vec_push(&writer->records, node) && pfk_vec_push(&writer->open, open);
}

bool pfk_open_function(pfk_tree_writer *writer, uint32_t context, pfk_meta meta, uint64_t head)
{
    if (!context)
        return false;
    pfk_frames frames = pfk_context_frames(writer->work.pool, context);
    return open_node(writer, (pfk_open_node){.context = context}, 0,
                     frames.items[frames.count - 1].name, meta) &&
           pfk_write_record(writer, PFK_HEAD, 0, 0, head);
}

bool pfk_open_inlinee(pfk_tree_writer *writer, pfk_location location, uint32_t name, pfk_meta meta)
{
    pfk_open_node open = *pfk_innermost(writer);
    open.depth++;
    return open_node(writer, open, location, name, meta);
}

void pfk_adjust_total(pfk_tree_writer *writer, uint64_t more, pfk_u128 less)
{
    pfk_u128 *total = &writer->open.items[writer->open.count - 1].total;
    *total += more;
    *total -= PFK_MIN(*total, less);
}

/*
 * Backwards, so that a node comes after its parts. A call probe with targets is no part, as in
 * llvm-profgen. Rounding weighted counts can make each part half a sample larger.
 */
static bool compare_totals(pfk_tree_writer *writer, const pfk_function *function, bool raises)
{
    bool is_covered = true;
    uint64_t next_key = 0;
    for (pfk_record *record = pfk_end(function); record-- > pfk_root(function);) {
        part_sum *level = &writer->sums[pfk_depth_of(record)];
        if (level[1].sum > record->count && level[1].sum - record->count > level[1].count / 2) {
            is_covered = false;
            record->count = raises ? level[1].sum : record->count;
        }
        level[1] = (part_sum){0};
        if (pfk_is_node(record) ||
            (pfk_is_line(record) && !(writer->has_probes && record->key == next_key))) {
            pfk_add_to(&level->sum, record->count);
            level->count++;
        }
        next_key = record->key;
    }
    return is_covered;
}

bool pfk_totals_cover_parts(pfk_tree_writer *writer, const pfk_function *function)
{
    return compare_totals(writer, function, false);
}

bool pfk_close_nodes(pfk_tree_writer *writer, size_t count)
{
    while (writer->open.count > count) {
        pfk_open_node closed = writer->open.items[--writer->open.count];
        pfk_record *node = &writer->records.items[closed.record];
        node->count = (uint64_t)PFK_MIN(closed.total, UINT64_MAX);
        if (closed.depth) {
            pfk_adjust_total(writer, node->count, 0);
            continue;
        }
        size_t size = writer->records.count - closed.record;
        pfk_function function = {node, NULL, (uint32_t)size, closed.context};
        writer->records.count = closed.record;
        if (size > UINT32_MAX || !pfk_canonicalize(&writer->work, &function))
            return false;
        if (writer->raises_totals)
            compare_totals(writer, &function, true);
        if (!pfk_profile_add(writer->result, &function))
            return false;
    }
    return true;
}

/* The old records stay in the profile's arena, which also holds what its source says. */
bool pfk_tree_writer_finish(pfk_tree_writer *writer, pfk_profile *profile)
{
    if (!pfk_arena_absorb(&profile->arena, &writer->result->arena))
        return false;
    pfk_functions old = profile->sample->functions;
    profile->sample->functions = writer->result->sample->functions;
    writer->result->sample->functions = old;
    profile->saturated |= writer->work.saturated;
    return pfk_fold_repeats(profile);
}

bool pfk_split_totals(pfk_totals *totals, const pfk_function *function)
{
    if (!pfk_vec_reserve(&totals->by_record, function->count) ||
        !pfk_vec_reserve(&totals->above, PFK_DEPTHS))
        return false;
    pfk_total_parts *parts = totals->by_record.items;
    for (uint32_t i = 0; i < function->count; i++) {
        const pfk_record *record = &function->records[i];
        size_t depth = pfk_depth_of(record);
        pfk_total_parts *parent = depth ? &parts[totals->above.items[depth - 1]] : NULL;
        if (pfk_is_node(record)) {
            parts[i] = (pfk_total_parts){.own = record->count};
            totals->above.items[depth] = i;
        }
        if (parent && pfk_is_node(record)) {
            uint64_t covered = PFK_MIN(parent->own, record->count);
            parent->own -= covered;
            parent->deficit += record->count - covered;
        } else if (parent && pfk_is_line(record)) {
            pfk_add_to(&parent->lines, record->count);
        }
    }
    return true;
}
