/*
 *     section   (key index, meta) to its end
 *     meta      checksum and attributes, each if flagged; then, unless there are contexts,
 *               n x (location, name index, meta)
 *
 * The entries are in no useful order. So one pass checks them and notes where each starts, and then
 * the functions fetch theirs, in the order in which they lie in memory. They do that in pieces, and
 * the metas of a piece are interned together.
 */
#include "formats/sample/llvm_binary/decode.h"

enum {
    MOST_WAITING_NODES = 1024
};

typedef struct entry {
    const uint8_t *start;
    uint32_t id;   /* of its context, or without contexts its name */
    uint32_t next; /* one more than the index of the next entry in the same slot, or 0 */
} entry;

/* An entry that has been decoded for a function. */
typedef struct tree {
    const uint8_t *start;
    const pfk_function *function;
    size_t nodes_end;
} tree;

/* One thread's. */
typedef struct metadata {
    _Alignas(PFK_CACHE_LINE) pfk_cursor in;
    uint64_t flags;
    pfk_tables *tables;
    pfk_workspace work;
    /* Of one piece. */
    PFK_VEC(tree) trees;
    pfk_records nodes;       /* of all the trees, without counts */
    PFK_VEC(pfk_meta) metas; /* one for each node */
    pfk_ids meta_ids;
    size_t strays; /* nodes that have no samples to go with */
    struct contradiction {
        const uint8_t *start; /* of the earliest entry that gives a node a second checksum */
        uint32_t name;
    } contradiction;
} metadata;

typedef struct pfk_listed_metadata {
    const pfk_function *functions;
    pfk_ids starts;
    PFK_VEC(entry) entries;
    uint32_t *first; /* like `next`; by id & mask */
    uint32_t mask;
    pfk_cursor in;
    metadata *workers;
    unsigned threads;
} section;

static inline bool decode_meta(metadata *job, pfk_meta *meta)
{
    uint64_t attributes = 0;
    *meta = (pfk_meta){0};
    if ((job->flags & PFK_METADATA_PROBES &&
         !pfk_take_varying_uleb(&job->in, "a checksum", &meta->checksum)) ||
        (job->flags & PFK_METADATA_ATTRIBUTES &&
         !pfk_take_below(&job->in, "an attribute word", 1ULL << 32, &attributes)))
        return false;
    meta->attributes = (uint32_t)attributes;
    return true;
}

static inline bool add_node(metadata *job, uint64_t key, uint32_t name, pfk_meta meta)
{
    pfk_record node = {.key = key, .name = name};
    return (name && pfk_vec_push(&job->metas, meta) && pfk_vec_push(&job->nodes, node)) ||
           pfk_fail_memory(job->in.err);
}

/* Onto `nodes`, for the function with this name. With a `name` of 0, only steps over the tree. */
__attribute__((always_inline)) static inline bool decode_tree(metadata *job, uint32_t name)
{
    pfk_cursor *in = &job->in;
    size_t *inlinees_left = pfk_workspace_stack(&job->work, sizeof *inlinees_left);
    if (!inlinees_left)
        return pfk_fail_memory(in->err);
    const bool wanted = name;
    pfk_location location = 0;
    for (size_t depth = 0;;) {
        pfk_meta meta;
        pfk_prefetch_ahead(in->at);
        if (!decode_meta(job, &meta) ||
            (wanted && !add_node(job, pfk_key(depth, PFK_NODE, location), name, meta)))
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
        name = wanted ? pfk_table_name(job->tables, (size_t)index) : 0;
    }
}

/* Keep the earliest, so that the message does not depend on the threads. */
static void note_contradiction(metadata *job, struct contradiction found)
{
    if (found.start && (!job->contradiction.start || found.start < job->contradiction.start))
        job->contradiction = found;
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
        note_contradiction(job, (struct contradiction){start, node->name});
    return pfk_set_meta(pool, node,
                        (pfk_meta){had.checksum | gets.checksum, had.attributes | gets.attributes});
}

/* A two-way walk, as when trees are added. False for lack of memory. */
static bool apply(metadata *job, const uint8_t *start, pfk_function nodes,
                  const pfk_function *function)
{
    if (nodes.count > 1 && !pfk_canonicalize(&job->work, &nodes))
        return false;
    pfk_record *record = function->records;
    for (const pfk_record *node = nodes.records; node < pfk_end(&nodes);) {
        for (; record < pfk_end(function) && record->key < node->key; record++)
            pfk_prefetch_ahead(record);
        pfk_prefetch_ahead(record);
        int order = record == pfk_end(function) || record->key != node->key ? 1
                    : pfk_likely(record->name == node->name)
                        ? 0
                        : pfk_compare_names(job->work.pool, record->name, node->name);
        if (order == 0 && !give(job, start, record, node))
            return false;
        job->strays += order > 0;
        record += order <= 0;
        node += order >= 0;
    }
    return true;
}

static bool apply_trees(metadata *job)
{
    if (!pfk_vec_reserve(&job->meta_ids, job->metas.count) ||
        !pfk_intern_metas(job->work.pool, job->metas.items, job->metas.count, job->meta_ids.items))
        return false;
    for (size_t i = 0; i < job->nodes.count; i++)
        job->nodes.items[i].meta = job->meta_ids.items[i];
    for (size_t i = 0, first = 0; i < job->trees.count; first = job->trees.items[i++].nodes_end) {
        const tree *own = &job->trees.items[i];
        pfk_function nodes = {job->nodes.items + first,
                              .count = (uint32_t)(own->nodes_end - first)};
        if (!apply(job, own->start, nodes, own->function))
            return false;
    }
    job->trees.count = job->nodes.count = job->metas.count = 0;
    return true;
}

static bool list_entries(section *all)
{
    metadata *job = all->workers;
    const pfk_tables *tables = job->tables;
    const uint32_t *ids = tables->has_contexts ? tables->contexts.items : tables->names.items;
    while (pfk_cursor_left(&job->in)) {
        const uint8_t *start = job->in.at;
        uint64_t key;
        if (!pfk_decode_key(&job->in, tables, &key) || !decode_tree(job, 0))
            return false;
        if (all->entries.count == UINT32_MAX ||
            !pfk_vec_push(&all->entries, (entry){start, ids[key], 0}))
            return pfk_fail_memory(job->in.err);
    }
    all->mask = pfk_interner_mask(
        tables->has_contexts ? &tables->pool->contexts : &tables->pool->names, all->entries.count);
    all->first = pfk_allocate_zeroed((size_t)all->mask + 1, sizeof *all->first);
    if (!all->first)
        return pfk_fail_memory(job->in.err);
    for (size_t i = all->entries.count; i--;) {
        uint32_t *first = &all->first[all->entries.items[i].id & all->mask];
        all->entries.items[i].next = *first;
        *first = (uint32_t)i + 1;
    }
    return true;
}

/* The first entry with this id in the chain from `link` on, or NULL. */
static inline const entry *entry_from(const section *all, uint32_t link, uint32_t id)
{
    while (link && all->entries.items[link - 1].id != id)
        link = all->entries.items[link - 1].next;
    return link ? &all->entries.items[link - 1] : NULL;
}

static inline const entry *first_entry(const section *all, const metadata *job, size_t index)
{
    const pfk_function *function = &all->functions[index];
    uint32_t id = job->tables->has_contexts ? function->context : pfk_root(function)->name;
    return entry_from(all, all->first[id & all->mask], id);
}

static bool apply_to_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const section *all = context;
    metadata *job = &all->workers[worker];
    job->in.err = err;
    size_t first = all->starts.items[piece];
    size_t end = all->starts.items[piece + 1];
    /* Prefetch, so that the cache misses overlap. */
    for (size_t i = first; i < end; i++) {
        const entry *coming = first_entry(all, job, i);
        __builtin_prefetch(pfk_root(&all->functions[i]));
        __builtin_prefetch(coming ? coming->start : NULL);
    }
    for (size_t i = first; i < end; i++) {
        const pfk_function *function = &all->functions[i];
        for (const entry *own = first_entry(all, job, i); own;
             own = entry_from(all, own->next, own->id)) {
            uint64_t key;
            job->in.at = own->start;
            if (!pfk_decode_key(&job->in, job->tables, &key) ||
                !decode_tree(job, pfk_root(function)->name))
                return false;
            if (!pfk_vec_push(&job->trees, (tree){own->start, function, job->nodes.count}) ||
                (job->nodes.count >= MOST_WAITING_NODES && !apply_trees(job)))
                return pfk_fail_memory(err);
        }
    }
    return apply_trees(job) || pfk_fail_memory(err);
}

static bool conclude(const pfk_cursor *in, metadata *workers, unsigned threads,
                     const pfk_reader *reader)
{
    size_t strays = 0;
    for (unsigned i = 0; i < threads; i++) {
        strays += workers[i].strays;
        note_contradiction(workers, workers[i].contradiction);
    }
    if (workers->contradiction.start)
        return pfk_cursor_fail(in, workers->contradiction.start, PFK_E_MALFORMED,
                               "a second, different checksum for '%s'",
                               pfk_name_excerpt(reader->pool, workers->contradiction.name).text);
    return !strays ||
           pfk_drop_unread(reader, 0, PFK_NO_OFFSET, in->err,
                           "the metadata of %zu inlinee%s that the file has no samples for", strays,
                           pfk_plural(strays));
}

bool pfk_list_metadata(const pfk_cursor *in, uint64_t flags, pfk_tables *tables, unsigned threads,
                       pfk_listed_metadata **listed)
{
    section *all = *listed = calloc(1, sizeof *all);
    threads = tables->lazy ? 1 : threads;
    if (!all || !(all->workers = pfk_allocate_per_thread(threads, sizeof(metadata))))
        return pfk_fail_memory(in->err);
    all->in = *in;
    all->threads = threads;
    for (unsigned i = 0; i < threads; i++)
        all->workers[i] =
            (metadata){.in = *in, .flags = flags, .tables = tables, .work.pool = tables->pool};
    return list_entries(all);
}

bool pfk_apply_metadata(pfk_listed_metadata *all, pfk_reader *reader, pfk_error *err)
{
    const pfk_functions *functions = &reader->profile->sample->functions;
    all->functions = functions->items;
    all->in.err = err;
    return (pfk_cut_into_pieces(reader->profile, NULL, functions->count, &all->starts) ||
            pfk_fail_memory(err)) &&
           pfk_parallel_for(all->starts.count - 1, all->threads, apply_to_piece, all, err) &&
           conclude(&all->in, all->workers, all->threads, reader);
}

void pfk_listed_metadata_free(pfk_listed_metadata *all)
{
    if (!all)
        return;
    for (unsigned i = 0; i < all->threads; i++) {
        free(all->workers[i].trees.items);
        free(all->workers[i].nodes.items);
        free(all->workers[i].metas.items);
        free(all->workers[i].meta_ids.items);
        pfk_workspace_free(&all->workers[i].work);
    }
    free(all->workers);
    free(all->first);
    free(all->entries.items);
    free(all->starts.items);
    free(all);
}
