/* Lists are not indented below their keys, so a record at depth d starts in column 2d. */
#include "formats/sample/yaml/yaml.h"
#include "model/sample/gcov_notes.h"

#include "base/text/yaml_out.h"

enum {
    /*
     * Deeper inlinees are listed flat, each with its depth. That keeps the file's size linear, and
     * its nesting within what other YAML and JSON tools take.
     */
    MAX_NESTING = 50,
    MAX_INDENT = 2 * MAX_NESTING + 4,
    /* For all that one record takes besides its name: up to 8 lines, and 32 attributes. */
    RECORD_ROOM = 8 * (MAX_INDENT + 64) + 32 * 20,
};

/* A name as a YAML value. */
typedef struct spelling {
    const char *text;
    uint32_t size;
    bool is_guid;
} spelling;

typedef struct writing {
    const pfk_pool *pool;
    spelling *spellings; /* by name id */
    pfk_arena arena;     /* holds those that are not the name itself */
} writing;

static bool spell_name(writing *w, uint32_t name, pfk_buffer *scratch)
{
    const pfk_interned *entry = pfk_name_entry(w->pool, name);
    bool is_guid = entry->kind == PFK_NAME_GUID;
    if (!is_guid && pfk_yaml_is_plain(entry->bytes, entry->size)) {
        w->spellings[name] = (spelling){entry->bytes, entry->size};
        return true;
    }
    scratch->size = 0;
    if (is_guid)
        pfk_put_yaml_number(scratch, pfk_name_guid(w->pool, name));
    else
        pfk_put_yaml_string(scratch, entry->bytes, entry->size);
    char *text = scratch->failed ? NULL : pfk_arena_copy(&w->arena, scratch->data, scratch->size);
    w->spellings[name] = (spelling){text, (uint32_t)scratch->size, is_guid};
    return text;
}

static bool spell_names(writing *w, const pfk_usage *usage)
{
    w->spellings = pfk_allocate_zeroed(usage->name_end, sizeof *w->spellings);
    pfk_buffer scratch = {0};
    bool ok = w->spellings;
    for (uint32_t name = 1; ok && name < usage->name_end; name++)
        ok = !(usage->roles[name] & PFK_IN_FUNCTIONS) || spell_name(w, name, &scratch);
    pfk_buffer_free(&scratch);
    return ok;
}

#define encode_line_start(at, indent, literal)                                                     \
    pfk_encode_literal(pfk_encode_indent(pfk_encode_literal(at, "\n"), indent), literal)

static inline char *encode_name(char *at, const spelling *name)
{
    at = pfk_encode_bytes(at, name->is_guid ? "guid: " : "name: ", 6);
    return pfk_encode_bytes(at, name->text, name->size);
}

static inline char *encode_flow_location(char *at, pfk_location location)
{
    at = pfk_encode_decimal(pfk_encode_literal(at, "line: "), pfk_line_of(location));
    if (!pfk_discriminator_of(location))
        return at;
    return pfk_encode_decimal(pfk_encode_literal(at, ", disc: "), pfk_discriminator_of(location));
}

static inline char *encode_block_location(char *at, size_t indent, pfk_location location)
{
    at = pfk_encode_decimal(pfk_encode_literal(at, "line: "), pfk_line_of(location));
    if (!pfk_discriminator_of(location))
        return at;
    at = encode_line_start(at, indent, "disc: ");
    return pfk_encode_decimal(at, pfk_discriminator_of(location));
}

/* A list of `bits`, which is not 0, by name or else as numbers. */
static char *encode_bits(char *at, uint32_t bits, const char *(*name_of)(uint32_t))
{
    at = pfk_encode_literal(at, "[");
    for (; bits; bits &= bits - 1) {
        const char *name = name_of(bits & -bits);
        at = name ? pfk_encode_bytes(at, name, strlen(name)) : pfk_encode_decimal(at, bits & -bits);
        at = pfk_encode_literal(at, ", ");
    }
    return pfk_encode_literal(at - 2, "]");
}

static char *encode_meta(char *at, size_t indent, pfk_meta meta)
{
    if (meta.checksum)
        at = pfk_encode_yaml_number(encode_line_start(at, indent, "checksum: "), meta.checksum);
    if (!meta.attributes)
        return at;
    at = encode_line_start(at, indent, "attributes: ");
    return encode_bits(at, meta.attributes, pfk_attribute_name);
}

/* Whether the record before is of another depth or kind. */
static inline bool starts_list(const pfk_record *record)
{
    return (record->key ^ record[-1].key) >> PFK_KIND_SHIFT;
}

static inline size_t indent_of_leaf(const pfk_record *record)
{
    return 2 * PFK_MIN(pfk_depth_of(record), MAX_NESTING + 1);
}

static inline char *encode_line(char *at, const pfk_record *line, bool has_calls)
{
    size_t indent = indent_of_leaf(line);
    if (starts_list(line))
        at = encode_line_start(at, indent, "lines:");
    if (!has_calls) {
        at = encode_flow_location(encode_line_start(at, indent, "- {"), pfk_location_of(line));
        at = pfk_encode_yaml_number(pfk_encode_literal(at, ", count: "), line->count);
        return pfk_encode_literal(at, "}");
    }
    at = encode_line_start(at, indent, "- ");
    at = encode_block_location(at, indent + 2, pfk_location_of(line));
    at = pfk_encode_yaml_number(encode_line_start(at, indent + 2, "count: "), line->count);
    return encode_line_start(at, indent + 2, "calls:");
}

static inline char *encode_count_and_name(char *at, const pfk_record *record, const spelling *name)
{
    at = pfk_encode_yaml_number(pfk_encode_literal(at, "count: "), record->count);
    return pfk_encode_literal(encode_name(pfk_encode_literal(at, ", "), name), "}");
}

static inline char *encode_call(char *at, const pfk_record *call, const spelling *name)
{
    at = encode_line_start(at, indent_of_leaf(call) + 2, "- {");
    return encode_count_and_name(at, call, name);
}

static char *encode_vtable(char *at, const pfk_record *vtable, const spelling *name)
{
    size_t indent = indent_of_leaf(vtable);
    if (starts_list(vtable))
        at = encode_line_start(at, indent, "vtables:");
    at = encode_flow_location(encode_line_start(at, indent, "- {"), pfk_location_of(vtable));
    return encode_count_and_name(pfk_encode_literal(at, ", "), vtable, name);
}

static inline char *encode_inlinee(char *at, const writing *w, const pfk_record *node)
{
    size_t depth = pfk_depth_of(node);
    size_t indent = 2 * PFK_MIN(depth, MAX_NESTING);
    if (depth <= MAX_NESTING && starts_list(node) && pfk_depth_of(node - 1) <= depth)
        at = encode_line_start(at, indent, "inlinees:");
    at = encode_name(encode_line_start(at, indent, "- "), &w->spellings[node->name]);
    indent += 2;
    if (depth > MAX_NESTING)
        at = pfk_encode_decimal(encode_line_start(at, indent, "depth: "), depth);
    at = encode_block_location(encode_line_start(at, indent, ""), indent, pfk_location_of(node));
    at = pfk_encode_yaml_number(encode_line_start(at, indent, "total: "), node->count);
    return node->meta ? encode_meta(at, indent, pfk_meta_of(w->pool, node)) : at;
}

static void put_callers(pfk_buffer *out, const writing *w, pfk_frames frames)
{
    for (size_t i = 0; i + 1 < frames.count; i++) {
        const spelling *name = &w->spellings[frames.items[i].name];
        char *at = pfk_buffer_reserve(out, RECORD_ROOM + name->size);
        if (!at)
            return;
        if (!i)
            at = pfk_encode_literal(at, "\n  callers:");
        at = pfk_encode_literal(at, "\n  - {");
        at = encode_flow_location(at, pfk_frame_location(&frames.items[i]));
        at = encode_name(pfk_encode_literal(at, ", "), name);
        pfk_buffer_commit(out, pfk_encode_literal(at, "}"));
    }
}

static void put_function_heading(pfk_buffer *out, const writing *w, const pfk_function *function)
{
    const pfk_record *root = pfk_root(function);
    const spelling *name = &w->spellings[root->name];
    char *at = pfk_buffer_reserve(out, RECORD_ROOM + name->size);
    if (!at)
        return;
    at = encode_name(pfk_encode_literal(at, "\n- "), name);
    at = pfk_encode_yaml_number(pfk_encode_literal(at, "\n  total: "), root->count);
    at = pfk_encode_yaml_number(pfk_encode_literal(at, "\n  head: "), pfk_head(function)->count);
    pfk_buffer_commit(out, encode_meta(at, 2, pfk_meta_of(w->pool, root)));
    put_callers(out, w, pfk_context_frames(w->pool, function->context));
}

/* Each line is written with the newline before it. */
static void put_function(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    (void)scratch;
    const writing *w = context;
    put_function_heading(out, w, function);
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = pfk_head(function) + 1; record < end; record++) {
        const spelling *name = &w->spellings[record->name];
        char *at = pfk_buffer_reserve(out, RECORD_ROOM + name->size);
        if (!at)
            return;
        if (!record->name)
            at = encode_line(at, record, record + 1 < end && record[1].key == record->key);
        else if (pfk_is_node(record))
            at = encode_inlinee(at, w, record);
        else if (pfk_is_target(record))
            at = encode_call(at, record, name);
        else
            at = encode_vtable(at, record, name);
        pfk_buffer_commit(out, at);
    }
}

static void put_heading(pfk_buffer *out, const pfk_profile *profile)
{
    pfk_put_format(out, "format: " PFK_YAML_PROFILE "\nformat-version: %d\nhas-end: true\n",
                   PFK_YAML_PROFILE_VERSION);
    char *at = pfk_buffer_reserve(out, RECORD_ROOM);
    uint32_t flags = profile->flags & ~PFK_GCOV_FLAGS;
    if (at && flags) {
        at = encode_bits(pfk_encode_literal(at, "flags: "), flags, pfk_flag_name);
        pfk_buffer_commit(out, pfk_encode_literal(at, "\n"));
    }
    const pfk_measurement *measurement = &profile->measurement;
    if (measurement->timer_samples) {
        pfk_put_number(out, "timer-samples: ", measurement->timer_samples);
        pfk_put_char(out, '\n');
    }
    if (*measurement->events) {
        pfk_put_string(out, "events: ");
        pfk_put_yaml_string(out, measurement->events, strlen(measurement->events));
        pfk_put_char(out, '\n');
    }
    pfk_put_string(out, profile->sample->functions.count ? "functions:" : "functions: []");
}

static void put_symbols(pfk_buffer *out, const pfk_writer *writer)
{
    pfk_ids names = {0};
    out->failed |= !pfk_sorted_names(writer->pool, writer->usage, PFK_AS_SYMBOL, &names);
    for (size_t i = 0; i < names.count; i++) {
        const pfk_interned *entry = pfk_name_entry(writer->pool, names.items[i]);
        pfk_put_string(out, i ? "\n- " : "\nsymbols:\n- ");
        pfk_put_yaml_string(out, entry->bytes, entry->size);
    }
    free(names.items);
}

/* By name and not by count, so that two profiles of one program line up in a diff. */
static bool write_functions(const pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    writing w = {.pool = writer->pool};
    pfk_listing listing;
    bool ok = pfk_listing_of(profile, writer->usage, 0, &listing) && spell_names(&w, writer->usage)
                  ? pfk_write_functions(profile, listing.by_key, profile->sample->functions.count,
                                        writer->threads, writer->output, put_function, &w, err)
                  : pfk_fail_memory(err);
    pfk_listing_free(&listing);
    pfk_arena_free(&w.arena);
    free(w.spellings);
    return ok;
}

bool pfk_yaml_write_profile(const pfk_writer *writer, pfk_error *err)
{
    pfk_buffer out = {0};
    put_heading(&out, writer->profile);
    bool ok = pfk_output_drain(writer->output, &out, err) && write_functions(writer, err);
    if (ok) {
        put_symbols(&out, writer);
        pfk_put_string(&out, "\nend: true\n");
        ok = pfk_output_drain(writer->output, &out, err);
    }
    pfk_buffer_free(&out);
    return ok;
}
