/* Reading LLVM's extbinary format, section by section, with its functions decoded in parallel. */
#include "base/memory/sort.h"
#include "formats/sample/llvm_binary/diagnostics.h"
#include "formats/select.h"

enum {
    PIECE_SIZE = PFK_PIECE_SIZE(64 << 10)
};

typedef struct extbinary {
    pfk_reader *reader;
    pfk_tables tables;
    pfk_buffer name_bytes, context_bytes; /* which lazy tables point into */
    pfk_buffer metadata_bytes;
    pfk_listed_metadata *metadata;
    pfk_buffer *scratch; /* by thread */
    /* The function section being read. */
    pfk_payload functions;
    PFK_VEC(pfk_sort_item) offsets; /* (offset, key index) of its offset table */
    PFK_VEC(uint64_t) cuts;
} extbinary;

static bool load(const extbinary *file, const pfk_section *section, pfk_buffer *storage,
                 pfk_cursor *in, pfk_error *err)
{
    return pfk_load_section(file->reader->input, section, storage, in, err);
}

static bool read_summary(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_reader *reader = file->reader;
    for (size_t i = 0; i < PFK_COUNT_OF(pfk_summary_flags); i++)
        if (section->flags & pfk_summary_flags[i].of_section)
            reader->profile->flags |= pfk_summary_flags[i].of_profile;
    file->tables.has_contexts = section->flags & PFK_SUMMARY_CONTEXTS;
    file->tables.has_vtables = section->flags & PFK_SUMMARY_VTABLES;
    reader->has_summary = true;
    pfk_cursor in;
    return load(file, section, file->scratch, &in, err) &&
           pfk_decode_summary(&in, &reader->summary) && pfk_take_end(&in);
}

static bool read_names(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_name_encoding encoding = PFK_NAMES_AS_STRINGS;
    if (section->flags & (PFK_NAMES_MD5 | PFK_NAMES_FIXED_LENGTH)) {
        encoding = section->flags & PFK_NAMES_FIXED_LENGTH ? PFK_NAMES_AS_U64 : PFK_NAMES_AS_ULEB;
        file->reader->profile->flags |=
            PFK_MD5 | (section->flags & PFK_NAMES_UNIQUE ? PFK_UNIQUE_NAMES : 0);
    }
    pfk_cursor in;
    if (!load(file, section, file->tables.lazy ? &file->name_bytes : file->scratch, &in, err))
        return false;
    if (encoding == PFK_NAMES_AS_STRINGS)
        pfk_observe_unique_flag(file->reader, section, &in);
    return pfk_decode_names(&in, encoding, &file->tables) && pfk_take_end(&in);
}

static bool read_contexts(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_cursor in;
    return load(file, section, file->tables.lazy ? &file->context_bytes : file->scratch, &in,
                err) &&
           pfk_decode_contexts(&in, &file->tables) && pfk_take_end(&in) &&
           (file->tables.has_contexts || !file->tables.contexts.count ||
            pfk_cursor_fail(&in, in.start, PFK_E_MALFORMED,
                            "there are contexts, but the summary lacks their flag"));
}

static bool read_symbols(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_cursor in;
    if (!load(file, section, file->scratch, &in, err))
        return false;
    while (pfk_cursor_left(&in)) {
        pfk_name name;
        if (!pfk_decode_string(&in, "a symbol", &name))
            return false;
        uint32_t symbol = pfk_intern_string(file->reader->pool, name.string, name.size);
        if (!symbol || !pfk_vec_push(&file->reader->profile->sample->symbols, symbol))
            return pfk_fail_memory(err);
    }
    return true;
}

static bool read_measurement(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_cursor in;
    return load(file, section, file->scratch, &in, err) &&
           pfk_take_measurement(&in, &file->reader->profile->measurement) && pfk_take_end(&in);
}

static bool list_metadata(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_cursor in;
    return load(file, section, &file->metadata_bytes, &in, err) &&
           pfk_list_metadata(&in, section->flags, &file->tables, file->reader->threads,
                             &file->metadata);
}

static bool read_offsets(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_cursor in;
    size_t count;
    file->offsets.count = 0;
    if (!load(file, section, file->scratch, &in, err) ||
        !pfk_take_count(&in, "the number of entries", 2, &count))
        return false;
    if (!pfk_vec_reserve(&file->offsets, count))
        return pfk_fail_memory(err);
    for (pfk_sort_item *entry = file->offsets.items; entry < file->offsets.items + count; entry++)
        if (!pfk_decode_key(&in, &file->tables, &entry->value) ||
            !pfk_take_varying_uleb(&in, "an offset", &entry->key))
            return false;
    file->offsets.count = count;
    return pfk_take_end(&in);
}

static bool decode_range(extbinary *file, unsigned worker, uint64_t start, uint64_t end,
                         pfk_error *err)
{
    pfk_cursor in;
    return pfk_payload_part(&file->functions, start, end, &file->scratch[worker], &in, err) &&
           pfk_decode_functions(&in, &file->tables, &pfk_builders_of(file->reader)[worker]);
}

static bool decode_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    extbinary *file = context;
    return decode_range(file, worker, file->cuts.items[piece], file->cuts.items[piece + 1], err);
}

/* Cut the section where the offset table says that a function starts, about every PIECE_SIZE. */
static bool decode_in_pieces(extbinary *file, pfk_error *err)
{
    uint64_t size = file->functions.size;
    size_t slots = (size_t)(size / PIECE_SIZE) + 1;
    file->cuts.count = 0;
    if (!pfk_vec_reserve(&file->cuts, slots + 1))
        return pfk_fail_memory(err);
    uint64_t *cuts = memset(file->cuts.items, 0, slots * sizeof *cuts);
    for (size_t i = 0; i < file->offsets.count; i++)
        if (file->offsets.items[i].key < size)
            cuts[file->offsets.items[i].key / PIECE_SIZE] = file->offsets.items[i].key;
    size_t count = 1;
    for (size_t slot = 1; slot < slots; slot++)
        if (cuts[slot])
            cuts[count++] = cuts[slot];
    cuts[0] = 0;
    cuts[count] = size;
    return pfk_parallel_for(count, file->tables.lazy ? 1 : file->reader->threads, decode_piece,
                            file, err);
}

/* The offset of the function after the one at `offset`, as far as the offset table knows. */
static uint64_t next_offset(const extbinary *file, size_t *sorted_entry, uint64_t offset)
{
    while (*sorted_entry < file->offsets.count && file->offsets.items[*sorted_entry].key <= offset)
        ++*sorted_entry;
    uint64_t size = file->functions.size;
    return *sorted_entry < file->offsets.count
               ? PFK_MIN(file->offsets.items[*sorted_entry].key, size)
               : size;
}

/* Decode only the functions whose own name is `wanted`. */
static bool decode_selected(extbinary *file, const pfk_wanted_frame *wanted, pfk_error *err)
{
    if (!pfk_sort(file->offsets.items, file->offsets.count))
        return pfk_fail_memory(err);
    pfk_tables *tables = &file->tables;
    const pfk_functions *decoded = &pfk_builders_of(file->reader)->functions;
    for (size_t i = 0; i < file->offsets.count;) {
        pfk_sort_item entry = file->offsets.items[i];
        uint64_t end = next_offset(file, &i, entry.key);
        if (!pfk_is_wanted_name(wanted, tables->spellings[pfk_leaf_of_key(tables, entry.value)]))
            continue;
        size_t first = decoded->count;
        if (entry.key >= end)
            return pfk_fail(err, PFK_E_MALFORMED, "an offset is out of range");
        if (!decode_range(file, 0, entry.key, end, err))
            return false;
        if (decoded->items[first].context != pfk_context_of_key(tables, entry.value))
            return pfk_fail(err, PFK_E_MALFORMED, "an offset leads to another function");
    }
    return true;
}

static bool decode_by_offsets(extbinary *file, pfk_error *err)
{
    const pfk_reader *reader = file->reader;
    if (!file->tables.lazy || !file->offsets.count)
        return decode_in_pieces(file, err);
    pfk_selection selection;
    bool ok =
        (pfk_selection_of(reader->options->only_function, reader->profile->flags, &selection) ||
         pfk_fail_memory(err)) &&
        decode_selected(file, &selection.frames.items[selection.frames.count - 1], err);
    pfk_selection_free(&selection);
    return ok;
}

/*
 * The offset table is only a hint. If each piece ends exactly where the next starts, the result is
 * that of reading straight through; if not, reading straight through has the last word.
 */
static bool read_functions(extbinary *file, const pfk_section *section, pfk_error *err)
{
    pfk_reader *reader = file->reader;
    if (!pfk_builders_flush(reader->builders, reader->threads, reader->profile))
        return pfk_fail_memory(err);
    bool ok = pfk_payload_open(&file->functions, reader->input, section, err);
    if (ok && !decode_by_offsets(file, err)) {
        for (unsigned i = 0; i < reader->threads; i++) {
            pfk_builders_of(reader)[i].functions.count =
                pfk_builders_of(reader)[i].positions.count = 0;
            pfk_builders_of(reader)[i].work.saturated = false;
        }
        ok = err->code != PFK_E_MEMORY && decode_range(file, 0, 0, file->functions.size, err);
    }
    ok = ok && (pfk_observe_offsets(reader, &file->tables, section, file->offsets.items,
                                    file->offsets.count) ||
                pfk_fail_memory(err));
    pfk_buffer_free(&file->functions.bytes);
    file->offsets.count = 0;
    return ok;
}

typedef bool section_reader(extbinary *file, const pfk_section *section, pfk_error *err);

static bool read_if_there(extbinary *file, uint64_t type, section_reader *read, pfk_error *err)
{
    const pfk_section *section = pfk_find_section(file->reader, type);
    return !section || read(file, section, err);
}

/* The flags that are spread over the table. An offset table serves the next function section. */
static bool read_function_sections(extbinary *file, pfk_error *err)
{
    pfk_reader *reader = file->reader;
    bool has_functions = pfk_find_section(reader, PFK_SECTION_FUNCTIONS);
    pfk_observe_section_order(reader);
    for (size_t i = 0; i < reader->sections.count; i++) {
        const pfk_section *section = &reader->sections.items[i];
        if (section->size && section->flags & PFK_ANY_COMPRESSED)
            reader->profile->flags |= PFK_COMPRESSED;
        if (section->type == PFK_SECTION_FUNCTIONS && section->flags & PFK_ANY_FLAT)
            reader->profile->flags |= PFK_SPLIT;
        if (section->type == PFK_SECTION_METADATA && section->flags & PFK_METADATA_PROBES &&
            (section->size || !has_functions))
            reader->profile->flags |= PFK_PROBES;
        if (section->size &&
            ((section->type == PFK_SECTION_OFFSETS && !read_offsets(file, section, err)) ||
             (section->type == PFK_SECTION_FUNCTIONS && !read_functions(file, section, err))))
            return false;
    }
    return true;
}

static bool read_functions_or_list(void *context, unsigned worker, size_t step, pfk_error *err)
{
    (void)worker;
    return step ? read_if_there(context, PFK_SECTION_METADATA, list_metadata, err)
                : read_function_sections(context, err);
}

/* Listing the metadata takes one thread, so the functions have the others meanwhile. */
static bool read_functions_and_metadata(extbinary *file, pfk_error *err)
{
    pfk_reader *reader = file->reader;
    const pfk_section *metadata = pfk_find_section(reader, PFK_SECTION_METADATA);
    pfk_buffer_free(file->scratch); /* it grew to hold a whole table */
    bool at_once = !file->tables.lazy && metadata && metadata->size > PIECE_SIZE;
    if (!pfk_parallel_for(2, at_once ? reader->threads : 1, read_functions_or_list, file, err))
        return false;
    return !metadata || ((pfk_builders_flush(reader->builders, reader->threads, reader->profile) ||
                          pfk_fail_memory(err)) &&
                         pfk_apply_metadata(file->metadata, reader, err));
}

bool pfk_extbinary_read(pfk_reader *reader, pfk_error *err)
{
    if (reader->options->only_sections)
        return pfk_read_section_table(reader, err);
    extbinary file = {
        .reader = reader,
        .tables = {.pool = reader->pool, .lazy = reader->options->only_function},
        .scratch = calloc(reader->threads, sizeof *file.scratch),
    };
    if (!file.scratch)
        return pfk_fail_memory(err);
    bool ok = pfk_read_section_table(reader, err) &&
              read_if_there(&file, PFK_SECTION_SUMMARY, read_summary, err) &&
              read_if_there(&file, PFK_SECTION_NAMES, read_names, err) &&
              read_if_there(&file, PFK_SECTION_CONTEXTS, read_contexts, err) &&
              read_functions_and_metadata(&file, err) &&
              read_if_there(&file, PFK_SECTION_MEASUREMENT, read_measurement, err) &&
              read_if_there(&file, PFK_SECTION_SYMBOLS, read_symbols, err);
    for (unsigned i = 0; i < reader->threads; i++)
        pfk_buffer_free(&file.scratch[i]);
    free(file.scratch);
    free(file.offsets.items);
    free(file.cuts.items);
    pfk_buffer_free(&file.name_bytes);
    pfk_buffer_free(&file.context_bytes);
    pfk_buffer_free(&file.metadata_bytes);
    pfk_listed_metadata_free(file.metadata);
    pfk_tables_free(&file.tables);
    return ok;
}
