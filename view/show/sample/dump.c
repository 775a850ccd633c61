/* Every count of every function, in the words of `llvm-profdata show --sample`. */
#include "formats/sample/indented.h"
#include "view/show/sample/show.h"

enum {
    STEP = 2,
    LINE_ROOM = 160, /* for any line, besides its indentation and names */
};

typedef struct dumper {
    const pfk_pool *pool;
    const pfk_function *function;
    pfk_spelling spelling;
    size_t deepest_indent;
    bool has_vtables;
    const pfk_source_lines *lines;
    pfk_page *page;
    pfk_buffer *out;
} dumper;

static size_t indent_at(const dumper *dump, size_t depth)
{
    return PFK_MIN(depth, dump->deepest_indent) * 2 * STEP;
}

static inline void put_line(pfk_buffer *out, size_t indent, const char *text)
{
    char *at = pfk_buffer_reserve(out, indent + LINE_ROOM);
    if (at)
        pfk_buffer_commit(out, pfk_encode_bytes(pfk_encode_indent(at, indent), text, strlen(text)));
}

/* With a program, a location is named by its file and line, if it has one. */
static void put_source_place(const dumper *dump, const pfk_record *record, pfk_location location)
{
    const pfk_record *owner =
        dump->function->records + dump->page->scratch->queue.items[pfk_depth_of(record) - 1];
    uint32_t line = pfk_located_line(dump->lines, owner->name, location);
    if (!line) {
        pfk_put_location(dump->out, location);
        return;
    }
    pfk_put_located_line(dump->out, dump->lines, owner->name, line);
    pfk_put_unless_zero(dump->out, ".", pfk_discriminator_of(location));
}

/* Start the line of a record with its location. Returns where to go on, with LINE_ROOM; or NULL. */
static inline char *begin_place(const dumper *dump, size_t indent, const pfk_record *record)
{
    if (pfk_unlikely(dump->lines)) {
        pfk_put_spaces(dump->out, indent);
        put_source_place(dump, record, pfk_location_of(record));
    }
    char *at = pfk_buffer_reserve(dump->out, indent + LINE_ROOM);
    if (at && !dump->lines)
        at = pfk_encode_location(pfk_encode_indent(at, indent), pfk_location_of(record));
    return at ? pfk_encode_literal(at, ": ") : NULL;
}

static inline void put_place(const dumper *dump, size_t indent, const pfk_record *record,
                             const char *text)
{
    char *at = begin_place(dump, indent, record);
    if (at)
        pfk_buffer_commit(dump->out, pfk_encode_bytes(at, text, strlen(text)));
}

static void put_named_counts(const dumper *dump, const pfk_record *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pfk_put_char(dump->out, ' ');
        pfk_spell_name(dump->out, dump->spelling, dump->pool, records[i].name);
        pfk_put_char(dump->out, ':');
        pfk_put_decimal(dump->out, records[i].count);
    }
}

/* The vtables at `location`, if any, among those of a node from `next` on. Returns those after. */
static const pfk_record *put_vtables(const dumper *dump, size_t indent, pfk_location location,
                                     const pfk_record *next)
{
    const pfk_record *end = pfk_end(dump->function);
    while (next < end && pfk_kind_of(next) == PFK_VTABLE && pfk_location_of(next) <= location) {
        size_t run = pfk_run_size(next, end);
        if (pfk_location_of(next) == location) {
            put_place(dump, indent, next, "vtables:");
            put_named_counts(dump, next, run);
            pfk_put_string(dump->out, " \n");
        }
        next += run;
    }
    return next;
}

static void put_calls(const dumper *dump, const pfk_record *targets, size_t count)
{
    targets = pfk_targets_by_count(dump->pool, targets, count, &dump->page->scratch->records);
    pfk_put_string(dump->out, ", calls:");
    if (targets)
        put_named_counts(dump, targets, count);
    else
        dump->out->failed = true;
    pfk_put_char(dump->out, '\n');
}

/* The lines from `line` up to `end`, where the node's vtables start. */
static void put_body(const dumper *dump, size_t indent, const pfk_record *line,
                     const pfk_record *end)
{
    pfk_buffer *out = dump->out;
    if (line == end) {
        put_line(out, indent, "No samples collected in the function's body\n");
        return;
    }
    put_line(out, indent, "Samples collected in the function's body {\n");
    for (const pfk_record *vtables = end; line < end;) {
        size_t run = pfk_run_size(line, end);
        pfk_look_ahead(dump->pool, line, pfk_end(dump->function));
        char *at = begin_place(dump, indent + STEP, line);
        if (!at)
            return;
        at = pfk_encode_decimal(at, line->count);
        *at = '\n';
        pfk_buffer_commit(out, at + (run == 1));
        if (run > 1)
            put_calls(dump, line + 1, run - 1);
        if (dump->has_vtables)
            vtables = put_vtables(dump, indent + STEP, pfk_location_of(line), vtables);
        line += run;
    }
    put_line(out, indent, "}\n");
}

/* What follows a node's name, up to its inlinees. Returns the end of its lines. */
static const pfk_record *put_counts(const dumper *dump, const pfk_record *node)
{
    pfk_buffer *out = dump->out;
    bool is_root = node == pfk_root(dump->function);
    const pfk_record *first = node + 1 + is_root;
    const pfk_record *end = first;
    size_t lines = 0;
    pfk_look_ahead(dump->pool, node, pfk_end(dump->function));
    for (; end < pfk_end(dump->function) && pfk_kind_of(end) == PFK_LINE; end++)
        lines += !end->name;

    char *at = pfk_buffer_reserve(out, LINE_ROOM);
    if (!at)
        return end;
    at = pfk_encode_literal(at, ": ");
    uint64_t checksum = pfk_meta_of(dump->pool, node).checksum;
    if (checksum) {
        at = pfk_encode_decimal(pfk_encode_literal(at, "CFG checksum "), checksum);
        *at++ = '\n';
    }
    at = pfk_encode_literal(pfk_encode_decimal(at, node->count), ", ");
    at = is_root ? pfk_encode_decimal(at, pfk_head(dump->function)->count)
                 : pfk_encode_literal(at, "0");
    at = pfk_encode_small_decimal(pfk_encode_literal(at, ", "), lines);
    pfk_buffer_commit(out, pfk_encode_literal(at, " sampled lines\n"));
    put_body(dump, indent_at(dump, pfk_depth_of(node)), first, end);
    return end;
}

/*
 * The nodes that are open, by depth: the index of each is in the scratch's `queue`, and that of its
 * next vtable in `marks`. End the one at `depth`, given the next node or NULL.
 */
static void close_inlinee(const dumper *dump, size_t depth, const pfk_record *next)
{
    const pfk_workspace *open = dump->page->scratch;
    const pfk_record *records = dump->function->records;
    const pfk_record *node = records + open->queue.items[depth];
    size_t indent = indent_at(dump, depth - 1);
    if (dump->has_vtables && (!next || next->key != node->key)) {
        uint32_t *vtables = &open->marks.items[depth - 1];
        const pfk_record *rest =
            put_vtables(dump, indent + STEP, pfk_location_of(node), records + *vtables);
        *vtables = (uint32_t)(rest - records);
    }
    if (!next || pfk_depth_of(next) < depth)
        put_line(dump->out, indent, "}\n");
    pfk_turn_page(dump->page);
}

/* Returns the next node, or NULL. */
static const pfk_record *put_node(const dumper *dump, const pfk_record *node)
{
    const pfk_workspace *open = dump->page->scratch;
    const pfk_record *records = dump->function->records;
    size_t depth = pfk_depth_of(node);
    open->queue.items[depth] = (uint32_t)(node - records);
    const pfk_record *next = put_counts(dump, node);
    open->marks.items[depth] = (uint32_t)(next - records);
    while (next < pfk_end(dump->function) && !pfk_is_node(next))
        next++;
    next = next < pfk_end(dump->function) ? next : NULL;

    size_t next_depth = next ? pfk_depth_of(next) : 1;
    if (next && next_depth > depth)
        put_line(dump->out, indent_at(dump, depth), "Samples collected in inlined callsites {\n");
    else
        put_line(dump->out, indent_at(dump, depth), "No inlined callsites in this function\n");
    for (; depth >= next_depth; depth--)
        close_inlinee(dump, depth, next);
    return next;
}

static void put_function(const void *context, pfk_page *page, const pfk_function *function)
{
    const pfk_showing *show = context;
    const pfk_usage *usage = show->state;
    bool unlimited = show->options->style.llvm_conventions;
    dumper dump = {.pool = show->profile->pool,
                   .function = function,
                   .spelling = show->spelling,
                   .deepest_indent = unlimited ? PFK_MAX_DEPTH : PFK_DEEPEST_INDENT,
                   .has_vtables = usage->all_roles & PFK_AS_VTABLE,
                   .lines = show->lines,
                   .page = page,
                   .out = page->out};
    if (!pfk_vec_reserve(&page->scratch->queue, PFK_DEPTHS) ||
        !pfk_vec_reserve(&page->scratch->marks, PFK_DEPTHS)) {
        dump.out->failed = true;
        return;
    }
    pfk_put_string(dump.out, "Function: ");
    pfk_spell_context(dump.out, dump.spelling, dump.pool, function->context);
    for (const pfk_record *node = pfk_root(function); (node = put_node(&dump, node));) {
        pfk_turn_page(page);
        put_place(&dump, indent_at(&dump, pfk_depth_of(node) - 1) + STEP, node, "inlined callee: ");
        pfk_spell_name(dump.out, dump.spelling, dump.pool, node->name);
    }
}

bool pfk_show_sample_functions(const pfk_showing *show, pfk_error *err)
{
    return pfk_output_drain(show->output, show->text, err) &&
           pfk_write_indented(show->profile, show->state, show->by_total, show->threads,
                              show->output, put_function, show, err);
}
