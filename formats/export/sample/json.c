/*
 * A sample profile in the json format. Its functions are those of `llvm-profdata show --json`, byte
 * for byte, with further members for what that leaves out. Under llvm_conventions they are all
 * there is. Inlinees nest deeper than the JSON writer indents, so each line break is explicit.
 */
#include "formats/export/json.h"
#include "formats/sample/indented.h"
#include "formats/sample/io.h"
#include "model/measure/source_lines.h"

enum {
    STEP = 2,
    /* From a node's braces to those of its inlinees: "callsites", the site, "samples", the node. */
    INLINEE_INDENT = 4 * STEP,
};

typedef struct layout {
    const pfk_profile *profile;
    const pfk_function *first;
    size_t indent; /* of a function's braces */
    size_t deepest_indent;
    const pfk_source_lines *lines;
} layout;

/* Every `indent` below is that of the line being started, or of an object's braces. */

PFK_JSON_HOT pfk_json *at(pfk_json *json, size_t indent)
{
    pfk_json_break(json, indent);
    return json;
}

PFK_JSON_HOT void open_location(const layout *style, pfk_json *json, size_t indent,
                                uint32_t function, const pfk_record *record)
{
    pfk_location location = pfk_location_of(record);
    pfk_json_open_object(at(json, indent), NULL, PFK_JSON_INLINE);
    pfk_json_small_integer(at(json, indent + STEP), "line", pfk_line_of(location));
    if (pfk_discriminator_of(location))
        pfk_json_integer(at(json, indent + STEP), "discriminator", pfk_discriminator_of(location));
    uint32_t line = style->lines ? pfk_located_line(style->lines, function, location) : 0;
    if (line)
        pfk_json_integer(at(json, indent + STEP), "source_line", line);
}

/* An array of call targets or vtables. */
PFK_JSON_HOT void put_named_counts(pfk_json *json, const pfk_pool *pool, size_t indent,
                                   const char *key, const char *name_key, const pfk_record *records,
                                   size_t count)
{
    size_t braces = indent + STEP;
    json->out->failed |= !records;
    pfk_json_open_array(at(json, indent), key, PFK_JSON_INLINE);
    for (size_t i = 0; records && i < count; i++) {
        pfk_json_open_object(at(json, braces), NULL, PFK_JSON_INLINE);
        pfk_json_name(at(json, braces + STEP), name_key, pool, records[i].name);
        pfk_json_integer(at(json, braces + STEP), "samples", records[i].count);
        pfk_json_close_object(at(json, braces));
    }
    pfk_json_close_array(at(json, indent));
}

/* The member "body" or "vtables", if the records from `record` are of `kind`. Returns their end. */
PFK_JSON_HOT const pfk_record *put_locations(const layout *style, pfk_json *json,
                                             pfk_workspace *scratch, size_t indent,
                                             uint32_t function, pfk_kind kind,
                                             const pfk_record *record, const pfk_record *end)
{
    if (record == end || pfk_kind_of(record) != kind)
        return record;
    const pfk_pool *pool = scratch->pool;
    size_t braces = indent + STEP;
    pfk_json_open_array(at(json, indent), kind == PFK_LINE ? "body" : "vtables", PFK_JSON_INLINE);
    for (size_t run; record < end && pfk_kind_of(record) == kind; record += run) {
        run = pfk_run_size(record, end);
        pfk_look_ahead(pool, record, end);
        open_location(style, json, braces, function, record);
        if (kind == PFK_LINE)
            pfk_json_integer(at(json, braces + STEP), "samples", record->count);
        else
            put_named_counts(json, pool, braces + STEP, "types", "vtable", record, run);
        if (kind == PFK_LINE && run > 1)
            put_named_counts(json, pool, braces + STEP, "calls", "function",
                             pfk_targets_by_count(pool, record + 1, run - 1, &scratch->records),
                             run - 1);
        pfk_json_close_object(at(json, braces));
    }
    pfk_json_close_array(at(json, indent));
    return record;
}

/* A frame to a line: contexts are most of such a profile. */
static void put_context(pfk_buffer *out, const pfk_pool *pool, size_t indent, uint32_t context)
{
    pfk_json *json = &(pfk_json){out, .follows_value = true};
    pfk_frames frames = pfk_context_frames(pool, context);
    pfk_json_open_array(at(json, indent), "context", PFK_JSON_INLINE);
    for (size_t i = 0; i < frames.count; i++) {
        const pfk_frame *frame = &frames.items[i];
        pfk_json_open_object(at(json, indent + STEP), NULL, PFK_JSON_INLINE);
        pfk_json_name(json, "function", pool, frame->name);
        if (i + 1 < frames.count)
            pfk_json_integer(json, "line", frame->line);
        pfk_json_nonzero(json, "discriminator", frame->discriminator);
        pfk_json_close_object(json);
    }
    pfk_json_close_array(at(json, indent));
}

static size_t indent_at(const layout *style, size_t depth)
{
    return style->indent + INLINEE_INDENT * PFK_MIN(depth, style->deepest_indent);
}

/* All of a node before its inlinees. Returns the next node, or the function's end. */
PFK_JSON_HOT const pfk_record *open_node(const layout *style, pfk_json *json,
                                         pfk_workspace *scratch, const pfk_function *function,
                                         const pfk_record *node)
{
    const pfk_pool *pool = style->profile->pool;
    bool is_root = node == pfk_root(function);
    size_t braces = indent_at(style, pfk_depth_of(node));
    size_t indent = braces + STEP;
    pfk_look_ahead(pool, node, pfk_end(function));
    pfk_json_open_object(at(json, braces), NULL, PFK_JSON_INLINE);
    pfk_json_name(at(json, indent), "name", pool, node->name);
    pfk_json_integer(at(json, indent), "total", node->count);
    if (is_root)
        pfk_json_integer(at(json, indent), "head", pfk_head(function)->count);
    if (is_root && style->profile->flags & PFK_CONTEXTS)
        put_context(json->out, pool, indent, function->context);
    const pfk_source_function *source = pfk_located_function(style->lines, node->name);
    if (source)
        pfk_json_name(at(json, indent), "file", style->lines->program->pool, source->file.name);
    pfk_meta meta = pfk_meta_of(pool, node);
    if (meta.checksum)
        pfk_json_hash(at(json, indent), "checksum", meta.checksum);
    if (meta.attributes)
        pfk_json_integer(at(json, indent), "attributes", meta.attributes);
    const pfk_record *end = pfk_end(function);
    const pfk_record *vtables =
        put_locations(style, json, scratch, indent, node->name, PFK_LINE, node + 1 + is_root, end);
    return put_locations(style, json, scratch, indent, node->name, PFK_VTABLE, vtables, end);
}

PFK_JSON_HOT void open_site(const layout *style, pfk_json *json, uint32_t caller,
                            const pfk_record *node, bool is_first)
{
    size_t indent = indent_at(style, pfk_depth_of(node) - 1) + STEP;
    if (is_first)
        pfk_json_open_array(at(json, indent), "callsites", PFK_JSON_INLINE);
    open_location(style, json, indent + STEP, caller, node);
    pfk_json_open_array(at(json, indent + STEP + STEP), "samples", PFK_JSON_INLINE);
}

/* End the node at `depth`, and the call site around it. */
PFK_JSON_HOT void close_node(const layout *style, pfk_json *json, size_t depth, bool has_inlinees)
{
    size_t braces = indent_at(style, depth);
    if (has_inlinees)
        pfk_json_close_array(at(json, braces + STEP));
    pfk_json_close_object(at(json, braces));
    if (depth) {
        size_t site = indent_at(style, depth - 1) + STEP + STEP;
        pfk_json_close_array(at(json, site + STEP));
        pfk_json_close_object(at(json, site));
    }
}

/* Only inlined calls get the address of its writer, so the compiler drops the tests of its state.
 */
static void put_function(const void *context, pfk_page *page, const pfk_function *function)
{
    const layout *style = context;
    pfk_json json = {page->out, .follows_value = function != style->first};
    uint32_t *names = pfk_workspace_stack(page->scratch, sizeof *names); /* of the open nodes */
    page->out->failed |= !names;
    for (const pfk_record *node = pfk_root(function); names && node < pfk_end(function);) {
        size_t depth = pfk_depth_of(node);
        names[depth] = node->name;
        node = open_node(style, &json, page->scratch, function, node);
        size_t next_depth = node < pfk_end(function) ? pfk_depth_of(node) : 0;
        for (size_t open = depth + 1; open-- > next_depth;) {
            close_node(style, &json, open, open < depth);
            pfk_turn_page(page);
        }
        if (next_depth)
            open_site(style, &json, names[next_depth - 1], node, next_depth > depth);
        pfk_turn_page(page);
    }
}

static void put_symbols(pfk_json *json, const pfk_pool *pool, const pfk_usage *usage)
{
    pfk_ids symbols = {0};
    json->out->failed |= !pfk_sorted_names(pool, usage, PFK_AS_SYMBOL, &symbols);
    pfk_json_open_array(json, "symbols", PFK_JSON_LINES);
    for (size_t i = 0; i < symbols.count; i++)
        pfk_json_name(json, NULL, pool, symbols.items[i]);
    pfk_json_close_array(json);
    free(symbols.items);
}

static bool write_functions(const pfk_writer *writer, const pfk_usage *usage, pfk_json *json,
                            pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    bool is_bare = writer->options->llvm_conventions;
    pfk_json_open_array(json, is_bare ? NULL : "functions", PFK_JSON_LINES);
    pfk_listing listing;
    bool ok = pfk_listing_by_total(profile, usage, &listing) || pfk_fail_memory(err);
    if (ok && profile->sample->functions.count) {
        layout style = {.profile = profile,
                        .first = &profile->sample->functions.items[listing.by_total[0]],
                        .indent = json->indent,
                        .deepest_indent = is_bare ? PFK_MAX_DEPTH : PFK_DEEPEST_INDENT,
                        .lines = writer->lines};
        ok = pfk_output_drain(writer->output, json->out, err) &&
             pfk_write_indented(profile, usage, listing.by_total, writer->threads, writer->output,
                                put_function, &style, err);
        json->follows_value = true;
    }
    pfk_json_close_array(json);
    pfk_listing_free(&listing);
    return ok;
}

bool pfk_write_sample_json(const pfk_writer *writer, pfk_json *json, pfk_error *err)
{
    pfk_usage own = {0};
    const pfk_usage *usage = writer->usage ? writer->usage : &own;
    if (!writer->usage && !pfk_usage_on_threads(writer->profile, writer->threads, &own))
        return pfk_fail_memory(err);
    if (!writer->options->llvm_conventions)
        pfk_open_json_profile(json, writer->profile->flags);
    bool ok = write_functions(writer, usage, json, err);
    if (!writer->options->llvm_conventions) {
        put_symbols(json, writer->pool, usage);
        pfk_json_close_object(json);
    }
    pfk_usage_free(&own);
    return ok;
}
