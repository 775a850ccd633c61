/*
 * The write-only json format. Its functions are those of `llvm-profdata show --json`, byte for
 * byte, with further members for what that leaves out. Under llvm_conventions they are all there
 * is. BOLT's profiles have members of their own, and are always whole.
 */
#include "base/text/json.h"
#include "base/text/utf8.h"
#include "formats/bolt/json.h"
#include "formats/sample/indented.h"

enum {
    VERSION = 1,
    LINE_ROOM = PFK_INDENT_SLACK + 64, /* for any line, besides its indentation and a name */
    STEP = 2,
    /* From a node's braces to those of its inlinees: "callsites", the site, "samples", the node. */
    INLINEE_INDENT = 4 * STEP,
};

typedef struct layout {
    const pfk_profile *profile;
    const pfk_function *first;
    size_t indent; /* of a function's braces */
    size_t deepest_indent;
} layout;

/* Every `indent` below is that of the line being started, or of an object's braces. */

static inline char *reserve_lines(pfk_buffer *out, size_t count, size_t indent)
{
    return pfk_buffer_reserve(out, count * (indent + LINE_ROOM));
}

static inline char *encode_line(char *at, bool comma, size_t indent, const char *text)
{
    *at = ',';
    at += comma;
    *at++ = '\n';
    return pfk_encode_bytes(pfk_encode_indent(at, indent), text, strlen(text));
}

static inline char *encode_number(char *at, size_t indent, const char *label, uint64_t number)
{
    return pfk_encode_decimal(encode_line(at, true, indent, label), number);
}

static inline void put_line(pfk_buffer *out, bool comma, size_t indent, const char *text)
{
    char *at = reserve_lines(out, 1, indent);
    if (at)
        pfk_buffer_commit(out, encode_line(at, comma, indent, text));
}

static inline void put_number(pfk_buffer *out, size_t indent, const char *label, uint64_t number)
{
    char *at = reserve_lines(out, 1, indent);
    if (at)
        pfk_buffer_commit(out, encode_number(at, indent, label, number));
}

static void put_name(pfk_buffer *out, const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_GUID)
        pfk_put_json_hash(out, pfk_name_guid(pool, name));
    else
        pfk_put_json_string(out, entry->bytes, entry->size);
}

/* Opens an object, in at most three lines. */
static inline char *encode_location(char *at, bool comma, size_t indent, const pfk_record *record)
{
    pfk_location location = pfk_location_of(record);
    at = encode_line(encode_line(at, comma, indent, "{"), false, indent + STEP, "\"line\": ");
    at = pfk_encode_small_decimal(at, pfk_line_of(location));
    uint32_t discriminator = pfk_discriminator_of(location);
    return discriminator ? encode_number(at, indent + STEP, "\"discriminator\": ", discriminator)
                         : at;
}

/* The items and the end of an array of call targets or vtables, whose label has `indent`. */
static void put_named_counts(pfk_buffer *out, const pfk_pool *pool, size_t indent,
                             const char *name_label, const pfk_record *records, size_t count)
{
    size_t braces = indent + STEP;
    for (size_t i = 0; i < count; i++) {
        put_line(out, i > 0, braces, "{");
        put_line(out, false, braces + STEP, name_label);
        put_name(out, pool, records[i].name);
        put_number(out, braces + STEP, "\"samples\": ", records[i].count);
        put_line(out, false, braces, "}");
    }
    put_line(out, false, indent, "]");
}

static void put_calls(pfk_page *page, size_t indent, const pfk_record *targets, size_t count)
{
    const pfk_pool *pool = page->scratch->pool;
    targets = pfk_targets_by_count(pool, targets, count, &page->scratch->records);
    if (!targets) {
        page->out->failed = true;
        return;
    }
    put_line(page->out, true, indent, "\"calls\": [");
    put_named_counts(page->out, pool, indent, "\"function\": ", targets, count);
}

/* The member "body" or "vtables", if the records at `first` are of `kind`. Returns their end. */
__attribute__((always_inline)) static inline const pfk_record *
put_locations(pfk_page *page, size_t indent, pfk_kind kind, const pfk_record *first,
              const pfk_record *end)
{
    pfk_buffer *out = page->out;
    size_t braces = indent + STEP;
    const pfk_record *record = first;
    while (record < end && pfk_kind_of(record) == kind) {
        size_t run = pfk_run_size(record, end);
        char *at = reserve_lines(out, 5, braces + STEP);
        if (!at)
            return end;
        if (record == first)
            at = encode_line(at, true, indent, kind == PFK_LINE ? "\"body\": [" : "\"vtables\": [");
        at = encode_location(at, record > first, braces, record);
        if (kind == PFK_LINE) {
            pfk_buffer_commit(out,
                              encode_number(at, braces + STEP, "\"samples\": ", record->count));
            if (run > 1)
                put_calls(page, braces + STEP, record + 1, run - 1);
        } else {
            pfk_buffer_commit(out, encode_line(at, true, braces + STEP, "\"types\": ["));
            put_named_counts(out, page->scratch->pool, braces + STEP, "\"vtable\": ", record, run);
        }
        put_line(out, false, braces, "}");
        record += run;
    }
    if (record > first)
        put_line(out, false, indent, "]");
    return record;
}

/* A frame to a line: contexts are most of such a profile. */
static void put_context(pfk_buffer *out, const pfk_pool *pool, size_t indent, uint32_t context)
{
    pfk_frames frames = pfk_context_frames(pool, context);
    put_line(out, true, indent, "\"context\": [");
    for (size_t i = 0; i < frames.count; i++) {
        const pfk_frame *frame = &frames.items[i];
        put_line(out, i > 0, indent + STEP, "{\"function\": ");
        put_name(out, pool, frame->name);
        if (i + 1 < frames.count)
            pfk_put_number(out, ", \"line\": ", frame->line);
        pfk_put_unless_zero(out, ", \"discriminator\": ", frame->discriminator);
        pfk_put_char(out, '}');
    }
    put_line(out, false, indent, "]");
}

static size_t indent_at(const layout *style, size_t depth)
{
    return style->indent + INLINEE_INDENT * PFK_MIN(depth, style->deepest_indent);
}

/* All of a node before its inlinees. Returns the next node, or the function's end. */
static const pfk_record *open_node(const layout *style, pfk_page *page,
                                   const pfk_function *function, const pfk_record *node)
{
    pfk_buffer *out = page->out;
    const pfk_pool *pool = style->profile->pool;
    bool is_root = node == pfk_root(function);
    size_t braces = indent_at(style, pfk_depth_of(node));
    size_t indent = braces + STEP;
    put_line(out, is_root && function != style->first, braces, "{");
    put_line(out, false, indent, "\"name\": ");
    put_name(out, pool, node->name);
    put_number(out, indent, "\"total\": ", node->count);
    if (is_root)
        put_number(out, indent, "\"head\": ", pfk_head(function)->count);
    if (is_root && style->profile->flags & PFK_CONTEXTS)
        put_context(out, pool, indent, function->context);
    pfk_meta meta = pfk_meta_of(pool, node);
    if (meta.checksum) {
        put_line(out, true, indent, "\"checksum\": ");
        pfk_put_json_hash(out, meta.checksum);
    }
    if (meta.attributes)
        put_number(out, indent, "\"attributes\": ", meta.attributes);
    const pfk_record *end = pfk_end(function);
    const pfk_record *vtables = put_locations(page, indent, PFK_LINE, node + 1 + is_root, end);
    return put_locations(page, indent, PFK_VTABLE, vtables, end);
}

static void open_site(const layout *style, pfk_buffer *out, const pfk_record *node, bool is_first)
{
    size_t indent = indent_at(style, pfk_depth_of(node) - 1) + STEP;
    size_t braces = indent + STEP;
    char *at = reserve_lines(out, 5, braces + STEP);
    if (!at)
        return;
    if (is_first)
        at = encode_line(at, true, indent, "\"callsites\": [");
    at = encode_location(at, !is_first, braces, node);
    pfk_buffer_commit(out, encode_line(at, true, braces + STEP, "\"samples\": ["));
}

/* End the node at `depth`, and the call site around it. */
static void close_node(const layout *style, pfk_buffer *out, size_t depth, bool has_inlinees)
{
    size_t braces = indent_at(style, depth);
    char *at = reserve_lines(out, 4, braces + INLINEE_INDENT);
    if (!at)
        return;
    if (has_inlinees)
        at = encode_line(at, false, braces + STEP, "]");
    at = encode_line(at, false, braces, "}");
    if (depth) {
        size_t site = indent_at(style, depth - 1) + STEP + STEP;
        at = encode_line(encode_line(at, false, site + STEP, "]"), false, site, "}");
    }
    pfk_buffer_commit(out, at);
}

static void put_function(const void *context, pfk_page *page, const pfk_function *function)
{
    const layout *style = context;
    if (style->profile->flags & PFK_FLOW) {
        pfk_put_string(page->out, function == style->first ? "" : ",");
        pfk_put_json_flow(page->out, style->profile, function);
        return;
    }
    for (const pfk_record *node = pfk_root(function); node < pfk_end(function);) {
        size_t depth = pfk_depth_of(node);
        node = open_node(style, page, function, node);
        size_t next_depth = node < pfk_end(function) ? pfk_depth_of(node) : 0;
        for (size_t open = depth + 1; open-- > next_depth;) {
            close_node(style, page->out, open, open < depth);
            pfk_turn_page(page);
        }
        if (next_depth)
            open_site(style, page->out, node, next_depth > depth);
        pfk_turn_page(page);
    }
}

static void put_preamble(pfk_buffer *out, uint32_t flags)
{
    pfk_put_format(out, "{\n  \"version\": %d,\n  \"flags\": [", VERSION);
    for (uint32_t flag = 1; flag <= flags; flag <<= 1)
        if (flags & flag)
            pfk_put_format(out, "%s\"%s\"", flags & (flag - 1) ? ", " : "", pfk_flag_name(flag));
    pfk_put_string(out, "],\n  \"functions\": ");
}

static void put_symbols(pfk_buffer *out, const pfk_writer *writer)
{
    pfk_ids symbols = {0};
    if (!pfk_sorted_names(writer->pool, writer->usage, PFK_AS_SYMBOL, &symbols))
        out->failed = true;
    put_line(out, true, STEP, "\"symbols\": [");
    for (size_t i = 0; i < symbols.count; i++) {
        put_line(out, i > 0, STEP + STEP, "");
        put_name(out, writer->pool, symbols.items[i]);
    }
    pfk_put_string(out, symbols.count ? "\n  ]" : "]");
    free(symbols.items);
}

static bool put_functions(const pfk_writer *writer, bool bare, pfk_buffer *out, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    if (!profile->sample->functions.count) {
        pfk_put_string(out, "[]");
        return true;
    }
    pfk_listing listing;
    bool ok = pfk_listing_by_total(profile, writer->usage, &listing) || pfk_fail_memory(err);
    if (ok) {
        layout style = {.profile = profile,
                        .first = &profile->sample->functions.items[listing.by_total[0]],
                        .indent = bare ? STEP : STEP + STEP,
                        .deepest_indent = bare ? PFK_MAX_DEPTH : PFK_DEEPEST_INDENT};
        pfk_put_char(out, '[');
        ok = pfk_output_drain(writer->output, out, err) &&
             pfk_write_indented(profile, writer->usage, listing.by_total, writer->threads,
                                writer->output, put_function, &style, err);
        put_line(out, false, style.indent - STEP, "]");
    }
    pfk_listing_free(&listing);
    return ok;
}

static bool write_json(const pfk_writer *writer, pfk_error *err)
{
    bool is_flow = writer->profile->flags & PFK_FLOW;
    bool bare = writer->options->llvm_conventions && !is_flow;
    pfk_buffer out = {0};
    if (!bare)
        put_preamble(&out, writer->profile->flags);
    bool ok = put_functions(writer, bare, &out, err);
    if (is_flow)
        pfk_put_json_labels(&out, writer->profile);
    else if (!bare)
        put_symbols(&out, writer);
    pfk_put_string(&out, bare ? "\n" : "\n}\n");
    ok = ok && pfk_output_drain(writer->output, &out, err);
    pfk_buffer_free(&out);
    return ok;
}

static const char *unspellable(const pfk_interned *name, uint32_t role, uint32_t flags)
{
    (void)role, (void)flags;
    return pfk_is_utf8(name->bytes, name->size) ? NULL : "is not UTF-8";
}

const pfk_format pfk_format_json = {
    .name = "json",
    .extensions = {".json"},
    .keeps = PFK_KEEPS_SAMPLE_PROFILE,
    .keeps_in_directives = PFK_KEEPS_FLAGS | PFK_KEEPS_SYMBOLS,
    .write = write_json,
    .unspellable = unspellable,
};
