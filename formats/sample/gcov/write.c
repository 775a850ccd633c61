#include "formats/sample/gcov/gcov.h"

typedef struct writing {
    unsigned version;
    const uint32_t *index; /* by name id: its place in the name table */
} writing;

static inline char *encode_u32(char *at, uint32_t value)
{
    value = htole32(value);
    return pfk_encode_bytes(at, &value, sizeof value);
}

static inline char *encode_u64(char *at, uint64_t value)
{
    value = htole64(value);
    return pfk_encode_bytes(at, &value, sizeof value);
}

static inline void increment_u32(char *at)
{
    encode_u32(at, pfk_load_u32(at) + 1);
}

static inline char *encode_location(char *at, const pfk_record *record)
{
    pfk_location location = pfk_location_of(record);
    return encode_u32(at, pfk_line_of(location) << 16 | pfk_discriminator_of(location));
}

/* A line and its targets, `size` records in all. */
static inline char *encode_line(char *at, const writing *w, const pfk_record *line, size_t size)
{
    at = encode_u32(encode_location(at, line), (uint32_t)size - 1);
    at = encode_u64(at, line->count);
    for (const pfk_record *target = line + 1; target < line + size; target++) {
        at = encode_u32(at, PFK_GCOV_CALL_HISTOGRAM);
        at = encode_u64(encode_u64(at, w->index[target->name]), target->count);
    }
    return at;
}

/*
 * The lines of one node, from `*next` on; returns the end and adds them to `*count`. GCC 12 ignores
 * discriminators and keeps the last count of a source line, so version 2 has the largest last.
 */
static inline char *encode_lines(char *at, const writing *w, const pfk_record **next,
                                 const pfk_record *end, uint32_t *count)
{
    const pfk_record *line = *next;
    while (line < end && pfk_kind_of(line) == PFK_LINE) {
        const pfk_record *held = line;
        size_t held_size = pfk_run_size(line, end);
        for (line += held_size; w->version == 2 && line < end && line->key >> 32 == held->key >> 32;
             ++*count) {
            size_t size = pfk_run_size(line, end);
            if (line->count < held->count) {
                at = encode_line(at, w, line, size);
            } else {
                at = encode_line(at, w, held, held_size);
                held = line;
                held_size = size;
            }
            line += size;
        }
        at = encode_line(at, w, held, held_size);
        ++*count;
    }
    *next = line;
    return at;
}

static void put_function(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    const writing *w = context;
    char *start = pfk_buffer_reserve(out, (size_t)function->count * PFK_GCOV_TARGET_SIZE);
    scratch->last_keys.count = 0;
    if (!start || !pfk_vec_reserve(&scratch->last_keys, PFK_DEPTHS)) {
        out->failed = true;
        return;
    }
    /* By depth, where the open node has its number of inlinees. */
    uint64_t *inlinee_counts = scratch->last_keys.items;
    char *at = encode_u64(start, pfk_head(function)->count);
    if (w->version == 3)
        at = encode_u64(at, 0); /* no timestamp */
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *node = pfk_root(function), *next; node < end; node = next) {
        size_t depth = pfk_depth_of(node);
        if (depth) {
            increment_u32(start + inlinee_counts[depth - 1]);
            at = encode_location(at, node);
        }
        char *line_count = encode_u32(at, w->index[node->name]);
        inlinee_counts[depth] = (uint64_t)(line_count + 4 - start);
        uint32_t lines = 0;
        next = node + (depth ? 1 : 2);
        at = encode_lines(encode_u64(line_count, 0), w, &next, end, &lines);
        encode_u32(line_count, lines);
    }
    pfk_buffer_commit(out, at);
}

/* No reader uses the length that follows the tag. */
static void put_section_start(pfk_buffer *out, uint32_t tag)
{
    pfk_put_u32(out, tag);
    pfk_put_u32(out, 0);
}

static bool put_summary(pfk_buffer *out, const pfk_writer *writer, pfk_error *err)
{
    pfk_summary summary;
    if (!pfk_profile_summary(writer->profile, false, writer->threads, &summary, err))
        return false;
    pfk_put_u32(out, PFK_GCOV_SUMMARY);
    const uint64_t fields[] = {summary.total,  summary.max_count, summary.max_head,
                               summary.counts, summary.functions, summary.cutoff_count};
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        pfk_put_u64(out, fields[i]);
    for (size_t i = 0; i < summary.cutoff_count; i++) {
        pfk_put_u32(out, (uint32_t)summary.cutoffs[i].cutoff);
        pfk_put_u64(out, summary.cutoffs[i].min_count);
        pfk_put_u64(out, summary.cutoffs[i].counts);
    }
    return true;
}

static void put_name(pfk_buffer *out, unsigned version, const char *name, uint32_t size)
{
    pfk_put_u32(out, version == 1 ? size / 4 + 1 : size + 1);
    pfk_put_bytes(out, name, size);
    pfk_put_bytes(out, "\0\0\0", version == 1 ? 4 - size % 4 : 1);
    if (version == 3)
        pfk_put_u32(out, PFK_GCOV_NO_FILE);
}

/* Name 0 is a placeholder: GCC aborts if it is used. Each name's rank becomes its index. */
static void put_names(pfk_buffer *out, unsigned version, const pfk_pool *pool, pfk_listing *listing)
{
    put_section_start(out, PFK_GCOV_NAMES);
    if (version == 3)
        pfk_put_u32(out, 0); /* no source files */
    pfk_put_u32(out, (uint32_t)listing->names.count + 1);
    put_name(out, version, "", 0);
    for (uint32_t i = 0; i < listing->names.count; i++) {
        const pfk_interned *name = pfk_name_entry(pool, listing->names.items[i]);
        put_name(out, version, name->bytes, name->size);
        listing->rank[listing->names.items[i]] = i + 1;
    }
}

static bool write_heading(const pfk_writer *writer, unsigned version, pfk_listing *listing,
                          pfk_buffer *out, pfk_error *err)
{
    pfk_put_string(out, PFK_GCOV_MAGIC);
    pfk_put_u32(out, version == 1 ? PFK_GCOV_LLVM_VERSION_WORD : version);
    pfk_put_u32(out, 0);
    if (version == 3 && !put_summary(out, writer, err))
        return false;
    put_names(out, version, writer->pool, listing);
    put_section_start(out, PFK_GCOV_FUNCTIONS);
    pfk_put_u32(out, (uint32_t)writer->profile->sample->functions.count);
    return pfk_output_drain(writer->output, out, err);
}

/* GCC wants the first of these sections and AutoFDO's tools want both, though none uses them. */
static bool write_ending(const pfk_writer *writer, pfk_buffer *out, pfk_error *err)
{
    put_section_start(out, PFK_GCOV_MODULES);
    pfk_put_u32(out, 0);
    pfk_put_u32(out, PFK_GCOV_WORKING_SET);
    pfk_put_u32(out, PFK_GCOV_WORKING_SET_SIZE / 4);
    for (size_t i = 0; i < PFK_GCOV_WORKING_SET_SIZE / 8; i++)
        pfk_put_u64(out, 0);
    return pfk_output_drain(writer->output, out, err);
}

/* Whether each node's total is what a reader will derive. `sums` is by depth, and left all 0. */
static bool totals_are_sums(const pfk_function *function, uint64_t *sums)
{
    bool same = true;
    for (size_t i = function->count; i--;) {
        const pfk_record *record = &function->records[i];
        size_t depth = pfk_depth_of(record);
        if (pfk_is_node(record)) {
            same &= record->count == sums[depth + 1];
            sums[depth + 1] = 0;
        }
        if (pfk_is_node(record) || pfk_is_line(record))
            pfk_add_to(&sums[depth], record->count);
    }
    sums[0] = 0;
    return same;
}

/* Not refused, because profilers' totals are seldom such sums. False for lack of memory. */
static bool warn_of_changed_totals(const pfk_writer *writer)
{
    uint64_t *sums = pfk_allocate_zeroed(PFK_DEPTHS, sizeof *sums);
    if (!sums)
        return false;
    const pfk_functions *functions = &writer->profile->sample->functions;
    size_t changed = 0;
    for (size_t i = 0; i < functions->count; i++)
        changed += !totals_are_sums(&functions->items[i], sums);
    free(sums);
    if (changed)
        pfk_warn(&writer->options->warnings, PFK_E_LOSS, NULL, 0,
                 "gcov stores no totals; those of %zu function%s will become the sums of the lines",
                 changed, pfk_plural(changed));
    return true;
}

bool pfk_gcov_write(const pfk_writer *writer, pfk_error *err)
{
    unsigned version = writer->options->gcov_version ? writer->options->gcov_version : 2;
    if (version > PFK_GCOV_LATEST_VERSION)
        return pfk_fail(err, PFK_E_ARGUMENT, "the gcov version must be 1, 2 or 3, not %u", version);
    const pfk_profile *profile = writer->profile;
    pfk_listing listing;
    pfk_buffer out = {0};
    bool ok = (pfk_listing_of(profile, writer->usage, PFK_IN_FUNCTIONS, &listing) &&
               warn_of_changed_totals(writer) &&
               (version != 2 || pfk_gcov_order_stems(writer, &listing.names))) ||
              pfk_fail_memory(err);
    ok = ok && write_heading(writer, version, &listing, &out, err) &&
         pfk_write_functions(profile, listing.by_key, profile->sample->functions.count,
                             writer->threads, writer->output, put_function,
                             &(writing){version, listing.rank}, err) &&
         write_ending(writer, &out, err);
    pfk_buffer_free(&out);
    pfk_listing_free(&listing);
    return ok;
}
