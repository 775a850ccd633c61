/* Encoding what raw binary and extbinary share: the summary, names and function bodies. */
#include "formats/sample/llvm_binary/encode.h"

enum {
    /* A node has most: a location, a name, a total or a checksum, and three numbers of items. */
    RECORD_ROOM = 3 + 5 + 5 + 10 + 3 * 5,
};

static bool list_functions(pfk_encoder *encoder)
{
    const pfk_profile *profile = encoder->writer->profile;
    const pfk_listing *listing = &encoder->listing;
    size_t count = profile->sample->functions.count;
    encoder->keys = pfk_allocate(count, sizeof *encoder->keys);
    encoder->sizes = pfk_allocate(count, sizeof *encoder->sizes);
    if (!encoder->keys || !encoder->sizes ||
        !pfk_listing_of(profile, encoder->writer->usage, PFK_IN_FUNCTIONS, &encoder->listing))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t function = listing->by_key[i];
        encoder->keys[function] =
            profile->flags & PFK_CONTEXTS
                ? i
                : listing->rank[pfk_root(&profile->sample->functions.items[function])->name];
    }
    return true;
}

/* Sorting takes one thread, so the summary has the others meanwhile. */
static bool prepare(void *context, unsigned worker, size_t item, pfk_error *err)
{
    (void)worker;
    pfk_encoder *encoder = context;
    const pfk_writer *writer = encoder->writer;
    if (item == 0)
        return list_functions(encoder) || pfk_fail_memory(err);
    return pfk_profile_summary(writer->profile, writer->options->per_context_summary,
                               writer->threads, &encoder->summary, err);
}

bool pfk_encoder_start(pfk_encoder *encoder, const pfk_writer *writer, pfk_error *err)
{
    enum {
        FEW_FUNCTIONS = 500
    };
    *encoder = (pfk_encoder){.writer = writer};
    return pfk_parallel_for(
        2, writer->profile->sample->functions.count < FEW_FUNCTIONS ? 1 : writer->threads, prepare,
        encoder, err);
}

void pfk_encoder_free(pfk_encoder *encoder)
{
    pfk_listing_free(&encoder->listing);
    free(encoder->keys);
    free(encoder->sizes);
}

void pfk_encode_summary(const pfk_encoder *encoder, pfk_buffer *out)
{
    const pfk_summary *summary = &encoder->summary;
    const uint64_t fields[] = {summary->total,  summary->max_count, summary->max_head,
                               summary->counts, summary->functions, summary->cutoff_count};
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        pfk_put_uleb(out, fields[i]);
    for (size_t i = 0; i < summary->cutoff_count; i++) {
        pfk_put_uleb(out, summary->cutoffs[i].cutoff);
        pfk_put_uleb(out, summary->cutoffs[i].min_count);
        pfk_put_uleb(out, summary->cutoffs[i].counts);
    }
}

void pfk_encode_strings(const pfk_pool *pool, const pfk_ids *names, pfk_buffer *out)
{
    size_t size = 0;
    for (size_t i = 0; i < names->count; i++)
        size += pfk_name_entry(pool, names->items[i])->size + 1;
    char *at = pfk_buffer_reserve(out, size);
    for (size_t i = 0; at && i < names->count; i++) {
        pfk_prefetch_name(pool, names->items[PFK_MIN(i + 16, names->count - 1)]);
        const pfk_interned *name = pfk_name_entry(pool, names->items[i]);
        at = pfk_encode_bytes(at, name->bytes, name->size + 1);
    }
    if (at)
        pfk_buffer_commit(out, at);
}

/*
 * For each record that is a node, its number of inlinees above its number of lines; the formats
 * put these first. NULL for lack of memory.
 */
static const uint64_t *count_children(pfk_workspace *scratch, const pfk_function *function)
{
    /* By depth, what the records since the last node above add up to. All 0 between functions. */
    if (!scratch->last_keys.count) {
        if (!pfk_vec_reserve(&scratch->last_keys, PFK_DEPTHS))
            return NULL;
        memset(scratch->last_keys.items, 0, PFK_DEPTHS * sizeof(uint64_t));
        scratch->last_keys.count = PFK_DEPTHS;
    }
    if (!pfk_vec_reserve(&scratch->fractions, function->count))
        return NULL;
    uint64_t *running = scratch->last_keys.items;
    uint64_t *children = scratch->fractions.items;
    const pfk_record *records = function->records;
    for (size_t i = function->count; i--;) {
        __builtin_prefetch(&records[i - PFK_MIN(i, 64)]);
        size_t depth = pfk_depth_of(&records[i]);
        uint64_t own = (uint64_t)pfk_is_node(&records[i]) << 32 | pfk_is_line(&records[i]);
        children[i] = running[depth + 1];
        running[depth + 1] = 0;
        running[depth] += own;
    }
    return children;
}

static inline char *encode_named_counts(char *at, const uint32_t *rank, const pfk_record *records,
                                        size_t count)
{
    at = pfk_encode_uleb(at, count);
    for (size_t i = 0; i < count; i++)
        at = pfk_encode_varying_uleb(pfk_encode_varying_uleb(at, rank[records[i].name]),
                                     records[i].count);
    return at;
}

static bool is_vtable_of(const pfk_record *record, const pfk_record *end, size_t depth)
{
    return record < end && pfk_kind_of(record) == PFK_VTABLE && pfk_depth_of(record) == depth + 1;
}

/* The vtables of the node at `depth`, which start at `first` if it has any. */
static char *encode_vtables(char *at, const uint32_t *rank, const pfk_record *first,
                            const pfk_record *end, size_t depth)
{
    size_t locations = 0;
    for (const pfk_record *run = first; is_vtable_of(run, end, depth);
         run += pfk_run_size(run, end))
        locations++;
    at = pfk_encode_uleb(at, locations);
    for (const pfk_record *run = first; locations--; run += pfk_run_size(run, end))
        at = encode_named_counts(pfk_encode_uleb_location(at, pfk_location_of(run)), rank, run,
                                 pfk_run_size(run, end));
    return at;
}

/* NULL for lack of memory. */
static char *encode_tree(char *at, const pfk_encoder *encoder, pfk_workspace *scratch,
                         const pfk_function *function)
{
    const uint64_t *children = count_children(scratch, function);
    const pfk_record **vtables = pfk_workspace_stack(scratch, sizeof(pfk_record *));
    if (!children || !vtables)
        return NULL;
    const uint32_t *rank = encoder->listing.rank;
    const bool with_vtables = encoder->with_vtables;
    const pfk_record *const records = function->records;
    const pfk_record *const end = pfk_end(function);
    for (const pfk_record *node = records, *next = node + 2;; node = next++) {
        uint64_t counts = children[node - records];
        at = pfk_encode_uleb(pfk_encode_varying_uleb(at, node->count), (uint32_t)counts);
        for (uint32_t lines = (uint32_t)counts; lines; lines--) {
            size_t count = pfk_run_size(next, end) - 1;
            at = pfk_encode_uleb_location(at, pfk_location_of(next));
            at = pfk_encode_varying_uleb(at, next->count);
            const pfk_record *targets = ++next;
            if (count > 1 &&
                !(targets = pfk_targets_by_count(scratch->pool, next, count, &scratch->records)))
                return NULL;
            at = encode_named_counts(at, rank, targets, count);
            next += count;
        }
        at = pfk_encode_uleb(at, counts >> 32);
        if (with_vtables) {
            size_t depth = pfk_depth_of(node);
            for (vtables[depth] = next; is_vtable_of(next, end, depth);)
                next++;
            for (size_t stays = next < end ? pfk_depth_of(next) : 0; depth + 1 > stays; depth--)
                at = encode_vtables(at, rank, vtables[depth], end, depth);
        }
        if (next == end)
            return at;
        at = pfk_encode_uleb_location(at, pfk_location_of(next));
        at = pfk_encode_varying_uleb(at, rank[next->name]);
    }
}

void pfk_encode_function(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    const pfk_encoder *encoder = context;
    size_t index = (size_t)(function - encoder->writer->profile->sample->functions.items);
    char *start = pfk_buffer_reserve(out, (size_t)function->count * RECORD_ROOM);
    if (!start)
        return;
    char *at = pfk_encode_varying_uleb(start, pfk_head(function)->count);
    at = encode_tree(pfk_encode_varying_uleb(at, encoder->keys[index]), encoder, scratch, function);
    if (!at) {
        out->failed = true;
        return;
    }
    encoder->sizes[index] = (uint64_t)(at - start);
    pfk_buffer_commit(out, at);
}

static inline char *encode_meta(char *at, const pfk_encoder *encoder, const pfk_record *node)
{
    pfk_meta meta = pfk_meta_of(encoder->writer->pool, node);
    if (encoder->metadata_flags & PFK_METADATA_PROBES)
        at = pfk_encode_varying_uleb(at, meta.checksum);
    if (encoder->metadata_flags & PFK_METADATA_ATTRIBUTES)
        at = pfk_encode_uleb(at, meta.attributes);
    return at;
}

void pfk_encode_metadata(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    const pfk_encoder *encoder = context;
    const pfk_profile *profile = encoder->writer->profile;
    bool nested = !(profile->flags & PFK_CONTEXTS);
    const uint64_t *children = nested ? count_children(scratch, function) : NULL;
    char *at = pfk_buffer_reserve(out, (size_t)function->count * RECORD_ROOM);
    if (!at || (nested && !children)) {
        out->failed = true;
        return;
    }
    at = pfk_encode_varying_uleb(at, encoder->keys[function - profile->sample->functions.items]);
    at = encode_meta(at, encoder, pfk_root(function));
    for (size_t i = 0; nested && i < function->count; i++) {
        const pfk_record *node = &function->records[i];
        if (pfk_pool_has_metas(profile->pool))
            __builtin_prefetch(
                pfk_interner_get(&profile->pool->metas,
                                 function->records[PFK_MIN(i + 32, function->count - 1)].meta));
        if (!pfk_is_node(node))
            continue;
        if (i) {
            at = pfk_encode_uleb_location(at, pfk_location_of(node));
            at = encode_meta(pfk_encode_varying_uleb(at, encoder->listing.rank[node->name]),
                             encoder, node);
        }
        at = pfk_encode_uleb(at, children[i] >> 32);
    }
    pfk_buffer_commit(out, at);
}
