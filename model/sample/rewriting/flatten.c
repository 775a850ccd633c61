/*
 * Flattening: each context or inlinee is emitted under its function's name, and equal names are
 * summed.
 */
#include "model/sample/rewriting/flatten.h"

#include "model/sample/attributes.h"
#include "model/sample/rewriting/regroup.h"
#include "model/sample/rewriting/rewrite.h"

bool pfk_flatten_contexts(pfk_profile *profile, unsigned threads)
{
    pfk_bases bases;
    if (!pfk_spread_attributes(profile, threads) || !pfk_find_bases(profile, &bases))
        return false;
    pfk_functions *functions = &profile->sample->functions;
    size_t kept = 0;
    for (size_t i = 0; i < functions->count; i++)
        if (!pfk_base_counts_context(&bases, &functions->items[i]))
            functions->items[kept++] = functions->items[i];
    functions->count = kept;
    pfk_bases_free(&bases);
    return pfk_drop_contexts(profile, threads);
}

typedef struct flattening {
    const pfk_function *functions;
    pfk_bases bases;
    bool *has_measured_head; /* by name id */
} flattening;

/* The function that is being taken apart. The arrays are by record index. */
typedef struct tree {
    const pfk_record *records;
    const uint32_t *ends;
    const uint64_t *entries;
} tree;

/* Start a part, which has room, for the function that `node` is a copy of. */
static bool begin_part(pfk_regrouper *out, const pfk_record *node, uint64_t total, uint64_t head)
{
    pfk_record *root = out->part.items;
    root[0] = (pfk_record){pfk_key(0, PFK_NODE, 0), total, node->name, node->meta};
    root[1] = (pfk_record){.key = pfk_key(1, PFK_HEAD, 0), .count = head};
    out->part.count = 2;
    if (!(out->work.pool->attributes & PFK_COUNTED_IN_BASE))
        return true;
    pfk_meta meta = pfk_meta_of(out->work.pool, node);
    if (!(meta.attributes & PFK_COUNTED_IN_BASE))
        return true;
    meta.attributes &= ~(uint32_t)PFK_COUNTED_IN_BASE;
    return pfk_set_meta(out->work.pool, root, meta);
}

/* Emit the inlinees of `node`, from `first` on, as calls; and what they leave of its total. */
static bool emit_calls(pfk_regrouper *out, const tree *from, uint32_t node, uint32_t first)
{
    if (!begin_part(out, &from->records[node], from->records[node].count, 0))
        return false;
    pfk_record *root = out->part.items;
    pfk_record *line = root + 1;
    pfk_record *last = line;
    for (uint32_t i = first; i < from->ends[node]; i = from->ends[i]) {
        const pfk_record *inlinee = &from->records[i];
        uint64_t key = pfk_key(1, PFK_LINE, pfk_location_of(inlinee));
        if (line->key != key)
            *(line = ++last) = (pfk_record){.key = key};
        if (last->name != inlinee->name)
            *++last = (pfk_record){.key = key, .name = inlinee->name};
        uint64_t calls = from->entries[i];
        out->work.saturated |= line->count + calls < calls;
        pfk_add_to(&line->count, calls);
        pfk_add_to(&last->count, calls);
        root->count = pfk_saturating_add(root->count - PFK_MIN(root->count, inlinee->count), calls);
    }
    out->part.count = (size_t)(last + 1 - root);
    return pfk_emit_part(out);
}

/* Emit `node` without its inlinees. `*next` becomes the index after its lines and vtables. */
static bool emit_node(pfk_regrouper *out, const tree *from, uint32_t node, uint32_t *next)
{
    const pfk_record *records = from->records;
    if (!begin_part(out, &records[node], 0, node ? from->entries[node] : records[1].count))
        return false;
    uint64_t lift = pfk_depth_of(&records[node]) * PFK_DEPTH_STEP;
    uint32_t i = node ? node + 1 : 2;
    for (; i < from->ends[node] && !pfk_is_node(&records[i]); i++) {
        pfk_record *record = &out->part.items[out->part.count++];
        *record = records[i];
        record->key += lift;
    }
    *next = i;
    if (i < from->ends[node])
        return pfk_emit_part(out) && emit_calls(out, from, node, i);
    out->part.items->count = records[node].count;
    return pfk_emit_part(out);
}

static bool flatten_function(void *context, pfk_regrouper *out, size_t index)
{
    const flattening *job = context;
    const pfk_function *function = &job->functions[index];
    tree from = {function->records, pfk_subtree_ends(&out->ids, function),
                 pfk_entry_estimates(&out->estimator, function->records, function->count)};
    if (!from.ends || !from.entries || !pfk_vec_reserve(&out->part, 2 * (size_t)function->count))
        return false;
    for (uint32_t node = 0; node < function->count;) {
        if (node && pfk_base_counts(&job->bases, &from.records[node]))
            node = from.ends[node];
        else if (!emit_node(out, &from, node, &node))
            return false;
    }
    return true;
}

static bool estimate_missing_heads(pfk_profile *profile, const bool *has_measured_head)
{
    pfk_estimator estimator = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        if (has_measured_head[pfk_root(function)->name])
            continue;
        /* Without inlinees, only the first line matters. */
        const uint64_t *estimates =
            pfk_entry_estimates(&estimator, function->records, PFK_MIN(function->count, 3));
        ok = estimates;
        pfk_head(function)->count = ok ? *estimates : 0;
    }
    pfk_estimator_free(&estimator);
    return ok;
}

bool pfk_flatten(pfk_profile *profile, unsigned threads)
{
    if (!(profile->flags & PFK_CONTEXTS ? pfk_flatten_contexts(profile, threads)
                                        : pfk_spread_attributes(profile, threads)))
        return false;
    flattening job = {.functions = profile->sample->functions.items};
    job.has_measured_head =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool));
    bool ok = job.has_measured_head && pfk_find_bases(profile, &job.bases);
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        if (pfk_head(&job.functions[i])->count)
            job.has_measured_head[pfk_root(&job.functions[i])->name] = true;
    ok = ok && pfk_regroup(profile, threads, flatten_function, &job) &&
         estimate_missing_heads(profile, job.has_measured_head);
    pfk_bases_free(&job.bases);
    free(job.has_measured_head);
    return ok;
}
