/* Writing gcov in the version, and in the order, that one range of compilers needs. */
#include "formats/sample/gcov/gcov.h"

typedef struct writing {
    unsigned version;
    uint32_t version_word;
    bool is_for_old_gcc; /* up to version 15 */
    pfk_pool *pool;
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
 * discriminators and keeps the last count of a source line, so the largest goes last.
 */
static inline char *encode_lines(char *at, const writing *w, const pfk_record **next,
                                 const pfk_record *end, uint32_t *count)
{
    const pfk_record *line = *next;
    while (line < end && pfk_kind_of(line) == PFK_LINE) {
        const pfk_record *held = line;
        size_t held_size = pfk_run_size(line, end);
        for (line += held_size;
             w->is_for_old_gcc && line < end && line->key >> 32 == held->key >> 32; ++*count) {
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
        at = encode_u64(at, pfk_gcov_note_of(w->pool, pfk_root(function)->name).first_run);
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
}

/* In the order of their first names. `indices` gets, by file, one more than its index. */
static bool put_source_files(pfk_buffer *out, const writing *w, const pfk_ids *names,
                             pfk_table *indices)
{
    pfk_ids files = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++) {
        uint32_t file = pfk_gcov_note_of(w->pool, names->items[i]).file;
        if (file && !pfk_table_find(indices, file, 0))
            ok = pfk_vec_push(&files, file) && pfk_table_add(indices, file, 0, files.count);
    }
    pfk_put_u32(out, (uint32_t)files.count);
    for (size_t i = 0; i < files.count; i++) {
        const pfk_interned *file = pfk_name_entry(w->pool, files.items[i]);
        put_name(out, w->version, file->bytes, file->size);
    }
    free(files.items);
    return ok;
}

/* Name 0 is a placeholder: GCC aborts if it is used. Each name's rank becomes its index. */
static bool put_names(pfk_buffer *out, const writing *w, pfk_listing *listing)
{
    pfk_table file_indices = {0};
    put_section_start(out, PFK_GCOV_NAMES);
    bool ok = w->version < 3 || put_source_files(out, w, &listing->names, &file_indices);
    pfk_put_u32(out, (uint32_t)listing->names.count + 1);
    put_name(out, w->version, "", 0);
    if (w->version == 3)
        pfk_put_u32(out, PFK_GCOV_NO_FILE);
    for (uint32_t i = 0; ok && i < listing->names.count; i++) {
        uint32_t name = listing->names.items[i];
        const pfk_interned *entry = pfk_name_entry(w->pool, name);
        put_name(out, w->version, entry->bytes, entry->size);
        listing->rank[name] = i + 1;
        if (w->version < 3)
            continue;
        uint32_t file = pfk_gcov_note_of(w->pool, name).file;
        pfk_put_u32(out, file ? (uint32_t)*pfk_table_find(&file_indices, file, 0) - 1
                              : PFK_GCOV_NO_FILE);
    }
    free(file_indices.entries);
    return ok;
}

static bool write_heading(const pfk_writer *writer, const writing *w, pfk_listing *listing,
                          pfk_buffer *out, pfk_error *err)
{
    pfk_put_string(out, PFK_GCOV_MAGIC);
    pfk_put_u32(out, w->version_word);
    pfk_put_u32(out, 0);
    if (w->version == 3 && !put_summary(out, writer, err))
        return false;
    if (!put_names(out, w, listing))
        return pfk_fail_memory(err);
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

static bool write_listed(const pfk_writer *writer, writing *w, pfk_listing *listing, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    pfk_buffer out = {0};
    w->index = listing->rank;
    bool ok = (warn_of_changed_totals(writer) || pfk_fail_memory(err)) &&
              write_heading(writer, w, listing, &out, err) &&
              pfk_write_functions(profile, listing->by_key, profile->sample->functions.count,
                                  writer->threads, writer->output, put_function, w, err) &&
              write_ending(writer, &out, err);
    pfk_buffer_free(&out);
    return ok;
}

/* Free the listing whatever this returns. False for lack of memory. */
static bool list_names(const pfk_writer *writer, const writing *w, pfk_listing *listing,
                       pfk_hidden_names *hidden)
{
    return pfk_listing_of(writer->profile, writer->usage, PFK_IN_FUNCTIONS, listing) &&
           (!w->is_for_old_gcc || pfk_gcov_order_stems(writer, &listing->names, hidden));
}

static bool check_hidden(const pfk_writer *writer, pfk_hidden_names hidden, pfk_error *err)
{
    if (!hidden.count)
        return true;
    pfk_error loss;
    pfk_error_set(
        &loss, PFK_E_LOSS, 0, PFK_NO_OFFSET,
        "GCC before 16 cuts names at the first dot, and uses only the hottest of those that "
        "become equal; it will overlook %zu name%s, such as %s",
        hidden.count, pfk_plural(hidden.count),
        pfk_name_excerpt(writer->pool, hidden.hottest).text);
    if (!writer->options->allow_loss)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS, "%s", loss.cause);
    pfk_warn(&writer->options->warnings, PFK_E_LOSS, NULL, 0, "%s", loss.cause);
    return true;
}

static bool write_with_clones_joined(const pfk_writer *writer, writing *w, pfk_error *err)
{
    pfk_profile *profile = pfk_gcov_join_clones(writer);
    pfk_usage usage = {0};
    pfk_writer joined = *writer;
    joined.profile = profile;
    joined.usage = &usage;
    pfk_listing listing = {0};
    pfk_hidden_names hidden = {0};
    bool ok =
        ((profile && pfk_usage_of(profile, &usage) && list_names(&joined, w, &listing, &hidden)) ||
         pfk_fail_memory(err)) &&
        check_hidden(writer, hidden, err) && write_listed(&joined, w, &listing, err);
    pfk_listing_free(&listing);
    pfk_usage_free(&usage);
    pfk_profile_free(profile);
    return ok;
}

uint32_t pfk_gcov_flag_to_write(const pfk_writer *writer)
{
    uint32_t flags = writer->profile->flags & PFK_GCOV_FLAGS;
    switch (writer->options->gcov_version) {
    case 0:
        return flags ? flags : PFK_GCOV_OF_GCC_12;
    case 1:
        return flags == PFK_GCOV_OF_GCC_11 ? flags : PFK_GCOV_OF_LLVM;
    case 2:
        return PFK_GCOV_OF_GCC_12;
    default:
        return PFK_GCOV_OF_GCC_16;
    }
}

static bool choose_version(const pfk_writer *writer, writing *w, pfk_error *err)
{
    if (writer->options->gcov_version > PFK_GCOV_LATEST_VERSION)
        return pfk_fail(err, PFK_E_ARGUMENT, "the gcov version must be 1, 2 or 3, not %u",
                        writer->options->gcov_version);
    switch (pfk_gcov_flag_to_write(writer)) {
    case PFK_GCOV_OF_LLVM:
        *w = (writing){1, PFK_GCOV_LLVM_VERSION_WORD};
        break;
    case PFK_GCOV_OF_GCC_11:
        *w = (writing){1, 1, .is_for_old_gcc = true};
        break;
    case PFK_GCOV_OF_GCC_12:
        *w = (writing){2, 2, .is_for_old_gcc = true};
        break;
    case PFK_GCOV_OF_GCC_16:
        *w = (writing){3, 3};
        break;
    default:
        return pfk_fail_with(
            err, PFK_REMEDY_CHOOSE_GCOV_VERSION, PFK_E_MISMATCH,
            "the inputs are of different versions of gcov, and each compiler reads only one");
    }
    w->pool = writer->profile->pool;
    return true;
}

bool pfk_gcov_write(const pfk_writer *writer, pfk_error *err)
{
    writing w = {0};
    pfk_listing listing = {0};
    pfk_hidden_names hidden = {0};
    bool ok = choose_version(writer, &w, err) &&
              (list_names(writer, &w, &listing, &hidden) || pfk_fail_memory(err)) &&
              (hidden.count ? write_with_clones_joined(writer, &w, err)
                            : write_listed(writer, &w, &listing, err));
    pfk_listing_free(&listing);
    return ok;
}
