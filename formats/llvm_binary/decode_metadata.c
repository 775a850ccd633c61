/*
 *     section   (key index, meta) to its end
 *     meta      checksum and attributes, each if flagged; then, unless there are contexts,
 *               n x (location, name index, meta)
 */
#include "formats/llvm_binary/decode.h"

typedef struct metadata {
    pfk_cursor *in;
    uint64_t flags;
    pfk_tables *tables;
    pfk_workspace work;
    pfk_records nodes; /* one function's, as a tree without counts */
    size_t strays;     /* that have no samples to go with */
} metadata;

static inline bool decode_meta(metadata *job, pfk_meta *meta)
{
    uint64_t attributes = 0;
    *meta = (pfk_meta){0};
    if ((job->flags & PFK_METADATA_PROBES &&
         !pfk_take_varying_uleb(job->in, "a checksum", &meta->checksum)) ||
        (job->flags & PFK_METADATA_ATTRIBUTES &&
         !pfk_take_below(job->in, "an attribute word", 1ULL << 32, &attributes)))
        return false;
    meta->attributes = (uint32_t)attributes;
    return true;
}

static bool add_node(metadata *job, uint64_t key, size_t name_index, pfk_meta meta)
{
    pfk_record node = {.key = key, .name = pfk_table_name(job->tables, name_index)};
    return (node.name && pfk_set_meta(job->work.pool, &node, meta) &&
            pfk_vec_push(&job->nodes, node)) ||
           pfk_fail_memory(job->in->err);
}

/* Only steps over the tree unless it is `wanted`. */
static bool decode_tree(metadata *job, size_t name_index, bool wanted)
{
    pfk_cursor *in = job->in;
    size_t *inlinees_left = pfk_workspace_stack(&job->work, sizeof *inlinees_left);
    if (!inlinees_left)
        return pfk_fail_memory(in->err);
    job->nodes.count = 0;
    pfk_location location = 0;
    for (size_t depth = 0;;) {
        pfk_meta meta;
        if (!decode_meta(job, &meta) ||
            (wanted && !add_node(job, pfk_key(depth, PFK_NODE, location), name_index, meta)))
            return false;
        if (job->tables->has_contexts)
            return true;
        if (!pfk_take_count(in, "the number of inlinees", 4, &inlinees_left[++depth]))
            return false;
        for (; !inlinees_left[depth]; depth--)
            if (depth == 1)
                return true;
        inlinees_left[depth]--;
        uint64_t index;
        if (!pfk_check_depth(in, depth) || !pfk_take_location(in, &location) ||
            !pfk_take_below(in, "a name index", job->tables->names.count, &index))
            return false;
        name_index = (size_t)index;
    }
}

/* A node that is listed twice gets what both say, if they agree on the checksum. */
static bool give(metadata *job, const uint8_t *start, pfk_record *node, const pfk_record *source)
{
    pfk_pool *pool = job->work.pool;
    if (pfk_likely(!node->meta)) {
        node->meta = source->meta;
        return true;
    }
    pfk_meta had = pfk_meta_of(pool, node);
    pfk_meta gets = pfk_meta_of(pool, source);
    if (had.checksum && gets.checksum && had.checksum != gets.checksum)
        return pfk_cursor_fail(job->in, start, PFK_E_MALFORMED,
                               "a second, different checksum for '%s'",
                               pfk_name_excerpt(pool, node->name).text);
    return pfk_set_meta(
               pool, node,
               (pfk_meta){had.checksum | gets.checksum, had.attributes | gets.attributes}) ||
           pfk_fail_memory(job->in->err);
}

/* A two-way walk, as when trees are added. */
static bool apply(metadata *job, const uint8_t *start, const pfk_function *function)
{
    pfk_function nodes = {.records = job->nodes.items, .count = (uint32_t)job->nodes.count};
    if (nodes.count > 1 && !pfk_canonicalize(&job->work, &nodes))
        return pfk_fail_memory(job->in->err);
    pfk_record *record = function->records;
    for (const pfk_record *node = nodes.records; node < pfk_end(&nodes);) {
        int order = record == pfk_end(function) ? 1
                    : record->key != node->key
                        ? (record->key < node->key ? -1 : 1)
                        : pfk_compare_names(job->work.pool, record->name, node->name);
        if (order == 0 && !give(job, start, record, node))
            return false;
        job->strays += order > 0;
        record += order <= 0;
        node += order >= 0;
    }
    return true;
}

/* The function with this key, or NULL. `index` covers the contexts below `index_end`. */
static const pfk_function *find(const metadata *job, const pfk_profile *profile,
                                const uint32_t *index, size_t index_end, uint64_t key)
{
    const pfk_tables *tables = job->tables;
    pfk_frame plain = {.name = tables->has_contexts ? 0 : tables->names.items[key]};
    uint32_t context = tables->has_contexts
                           ? tables->contexts.items[key]
                           : pfk_interner_find(&tables->pool->contexts, 0, &plain, sizeof plain);
    return context < index_end && index[context] ? &profile->functions.items[index[context] - 1]
                                                 : NULL;
}

bool pfk_decode_metadata(pfk_cursor *in, uint64_t flags, pfk_tables *tables, pfk_reader *reader)
{
    metadata job = {in, flags, tables, {.pool = tables->pool}};
    size_t index_end = pfk_interner_end(&tables->pool->contexts);
    uint32_t *index = pfk_index_by_context(reader->profile);
    bool ok = index || pfk_fail_memory(in->err);
    while (ok && pfk_cursor_left(in)) {
        const uint8_t *start = in->at;
        uint64_t key;
        ok = pfk_decode_key(in, tables, &key);
        const pfk_function *function =
            ok ? find(&job, reader->profile, index, index_end, key) : NULL;
        ok = ok && decode_tree(&job, pfk_leaf_of_key(tables, key), function) &&
             (!function || apply(&job, start, function));
    }
    if (ok && job.strays)
        pfk_warn(&reader->options->warnings, PFK_E_MALFORMED, reader->path, 0,
                 "dropped the metadata of %zu inlinee%s that the file has no samples for",
                 job.strays, pfk_plural(job.strays));
    free(index);
    free(job.nodes.items);
    pfk_workspace_free(&job.work);
    return ok;
}
