/* Walks a function's source lines, its counted lines and its calls side by side. */
#include "view/annotate/listing.h"

#include "base/text/figures.h"
#include "model/measure/measures.h"
#include "view/layout.h"

#include <inttypes.h>

enum {
    CONTEXT_LINES = 5, /* that stay before and after a line that ran */
    TAB_WIDTH = 8,
};

/* A line to list, and what the function has on it. */
typedef struct row {
    uint64_t line;
    bool follows_gap;
    const pfk_annotated_line *counted; /* NULL if it has no code */
    const pfk_annotated_call *calls;
    size_t call_count;
} row;

/* Zero it to start. */
typedef struct row_walk {
    row row;
    size_t next_line, next_call, next_hot; /* indices of what lies past the row */
    uint64_t last_hot;                     /* line */
} row_walk;

/* The first line after `line` that is near the function's start or near a line that ran. */
static uint64_t next_near_hot(const pfk_source_listing *listing, row_walk *walk, uint64_t line)
{
    const pfk_annotated_function *function = listing->function;
    for (; walk->next_hot < function->line_count; walk->next_hot++) {
        const pfk_annotated_line *hot = &function->lines[walk->next_hot];
        if (hot->count && hot->line > line)
            break;
        walk->last_hot = hot->count ? hot->line : walk->last_hot;
    }
    if (line < PFK_MAX(walk->last_hot, listing->source.first_line) + CONTEXT_LINES)
        return line + 1;
    uint64_t next = walk->next_hot < function->line_count
                        ? function->lines[walk->next_hot].line
                        : (uint64_t)listing->source.last_line + CONTEXT_LINES + 1;
    /* A gap of a few lines would save nothing. */
    return next > line + 2 * (uint64_t)CONTEXT_LINES ? next - CONTEXT_LINES : line + 1;
}

/* Without the source, only the lines that have code are listed. False after the last. */
static bool next_row(const pfk_source_listing *listing, row_walk *walk)
{
    const pfk_annotated_function *function = listing->function;
    uint64_t previous = walk->row.line;
    uint64_t line = !previous           ? listing->source.first_line
                    : listing->is_whole ? previous + 1
                                        : next_near_hot(listing, walk, previous);
    while (walk->next_line < function->line_count && function->lines[walk->next_line].line < line)
        walk->next_line++;
    const pfk_annotated_line *counted =
        walk->next_line < function->line_count ? &function->lines[walk->next_line] : NULL;
    if (!listing->source.file && counted)
        line = counted->line;
    else if (!listing->source.file || line > listing->source.last_line)
        return false;
    walk->row = (row){line, listing->source.file && previous && line > previous + 1,
                      counted && counted->line == line ? counted : NULL};
    for (; walk->next_call < function->call_count && function->calls[walk->next_call].line <= line;
         walk->next_call++)
        if (function->calls[walk->next_call].line == line && !walk->row.call_count++)
            walk->row.calls = &function->calls[walk->next_call];
    return true;
}

/* Tabs become spaces, so that the columns before them do not shift the code. */
static void put_source_text(pfk_buffer *out, pfk_bytes text)
{
    size_t start = out->size;
    for (const char *at = text.bytes, *end = at + text.size; at < end;) {
        const char *tab = memchr(at, '\t', (size_t)(end - at));
        pfk_put_printable(out, at, (size_t)((tab ? tab : end) - at));
        if (tab)
            pfk_put_spaces(out, TAB_WIDTH - (out->size - start) % TAB_WIDTH);
        at = tab ? tab + 1 : end;
    }
}

static void put_amount(pfk_buffer *out, const pfk_annotation *annotation, uint64_t samples)
{
    pfk_put_format(out, "%" PRIu64 " %s%s", samples, annotation->profile->family->measures->unit,
                   pfk_plural(samples));
}

static void put_left_out(pfk_buffer *out, const pfk_source_listing *listing, uint64_t samples,
                         const char *reason)
{
    if (!samples || !listing->function->line_count)
        return;
    pfk_put_string(out, "  Not shown: ");
    put_amount(out, listing->annotation, samples);
    pfk_put_format(out, " %s.\n", reason);
}

static void put_heading(pfk_buffer *out, const pfk_source_listing *listing)
{
    const pfk_annotated_function *function = listing->function;
    const pfk_source_text *source = &listing->source;
    pfk_spell_name(out, listing->spelling, listing->annotation->pool, function->name);
    pfk_put_string(out, ": ");
    put_amount(out, listing->annotation, function->samples);
    pfk_put_format(
        out, ", %s",
        pfk_share_figure(pfk_share_of(function->samples, listing->annotation->samples)).text);
    if (source->path) {
        pfk_put_string(out, ", at ");
        pfk_put_printable(out, source->path, strlen(source->path));
        pfk_put_number(out, ":", source->first_line);
    }
    pfk_put_char(out, '\n');
    if (source->status != PFK_SOURCE_FOUND)
        pfk_put_format(out, "  No source: %s.\n", pfk_source_status_phrase(source->status));
    put_left_out(out, listing, function->stale_samples, "from another build of this function");
    put_left_out(out, listing, function->unplaced_samples,
                 "in code that was optimised away, or has no line in this file");
}

static void put_call(pfk_buffer *out, const pfk_source_listing *listing,
                     const pfk_annotated_call *call, size_t indent)
{
    pfk_put_spaces(out, indent);
    pfk_put_string(out, "-> ");
    pfk_spell_name(out, listing->spelling, listing->annotation->pool, call->callee);
    pfk_put_number(out, " ", call->count);
    if (call->inlined == call->count)
        pfk_put_string(out, " (inlined)");
    else if (call->inlined)
        pfk_put_format(out, " (%" PRIu64 " inlined)", call->inlined);
    pfk_put_char(out, '\n');
}

static int width_of(uint64_t number, int least)
{
    char digits[PFK_DECIMAL_ROOM];
    return PFK_MAX((int)(pfk_encode_decimal(digits, number) - digits), least);
}

void pfk_put_source_listing(pfk_buffer *out, const pfk_source_listing *listing)
{
    const pfk_annotated_function *function = listing->function;
    put_heading(out, listing);
    if (!function->line_count)
        return;
    int count_width = (int)strlen("Count");
    int line_width = width_of(listing->source.last_line, (int)strlen("Line"));
    for (size_t i = 0; i < function->line_count; i++)
        count_width = width_of(function->lines[i].count, count_width);
    size_t text_column = (size_t)count_width + (size_t)line_width + 6;
    pfk_put_format(out, "  %*s  %*s\n", count_width, "Count", line_width, "Line");
    for (row_walk walk = {0}; next_row(listing, &walk);) {
        pfk_bytes text = pfk_source_line(&listing->source, (uint32_t)walk.row.line);
        if (walk.row.follows_gap)
            pfk_put_format(out, "%*s\n", (int)text_column - 2, "...");
        if (walk.row.counted)
            pfk_put_format(out, "  %*" PRIu64, count_width, walk.row.counted->count);
        else
            pfk_put_spaces(out, (size_t)count_width + 2);
        pfk_put_format(out, "  %*" PRIu64 "%s", line_width, walk.row.line, text.size ? "  " : "");
        size_t start = out->size, indent = 0;
        put_source_text(out, text);
        while (!out->failed && start + indent < out->size && out->data[start + indent] == ' ')
            indent++;
        pfk_put_char(out, '\n');
        for (size_t i = 0; i < walk.row.call_count; i++)
            put_call(out, listing, &walk.row.calls[i], text_column + PFK_MIN(indent, 80) + 2);
    }
}

static void put_json_row(pfk_json *json, const pfk_source_listing *listing, const row *listed)
{
    pfk_bytes text = pfk_source_line(&listing->source, (uint32_t)listed->line);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_integer(json, "line", listed->line);
    if (listed->counted)
        pfk_json_integer(json, "count", listed->counted->count);
    if (listing->source.file)
        pfk_json_bytes(json, "text", text.bytes, text.size);
    if (listed->call_count)
        pfk_json_open_array(json, "calls", PFK_JSON_INLINE);
    for (size_t i = 0; i < listed->call_count; i++) {
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_spelled_name(json, listing->spelling, listing->annotation->pool,
                              listed->calls[i].callee);
        pfk_json_integer(json, "count", listed->calls[i].count);
        pfk_json_nonzero(json, "inlined", listed->calls[i].inlined);
        pfk_json_close_object(json);
    }
    if (listed->call_count)
        pfk_json_close_array(json);
    pfk_json_close_object(json);
}

void pfk_json_source_listing(pfk_json *json, const pfk_source_listing *listing)
{
    const pfk_annotated_function *function = listing->function;
    pfk_json_open_object(json, NULL, PFK_JSON_LINES);
    pfk_json_spelled_name(json, listing->spelling, listing->annotation->pool, function->name);
    pfk_json_integer(json, "samples", function->samples);
    pfk_json_double(json, "share", pfk_share_of(function->samples, listing->annotation->samples),
                    6);
    pfk_json_nonzero(json, "stale_samples", function->stale_samples);
    pfk_json_nonzero(json, "unplaced_samples", function->unplaced_samples);
    pfk_json_string(json, "source", pfk_source_status_name(listing->source.status));
    if (listing->source.path) {
        pfk_json_string(json, "file", listing->source.path);
        pfk_json_integer(json, "line", listing->source.first_line);
    }
    pfk_json_open_array(json, "lines", PFK_JSON_LINES);
    for (row_walk walk = {0}; next_row(listing, &walk);)
        put_json_row(json, listing, &walk.row);
    pfk_json_close_array(json);
    pfk_json_close_object(json);
}
