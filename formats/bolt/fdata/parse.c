/* Parses fdata's header and lines, field by field, into each thread's runs of records. */
#include "formats/bolt/fdata/parse.h"

#include "base/files/lines.h"
#include "formats/bolt/io.h"

void pfk_fdata_parser_free(pfk_fdata_parser *parser)
{
    free(parser->records.items);
    free(parser->runs.items);
    free(parser->events.items);
    pfk_bolt_body_free(&parser->joined);
    pfk_buffer_free(&parser->unescaped);
}

static uint64_t line_of(const pfk_fdata_parser *parser)
{
    return parser->block->lines_before + parser->block->place.line;
}

static void show(pfk_fdata_parser *parser, pfk_diagnostic diagnostic, pfk_error *what)
{
    what->line = line_of(parser);
    if (pfk_count_diagnostic(parser->observer, &parser->diagnostics, diagnostic))
        parser->observer->see(parser->observer->user, diagnostic, what, parser->pool, 0);
}

/* Tell the observer of what this parser takes, and llvm-bolt refuses or stops reading at. */
__attribute__((cold)) static void observe(pfk_fdata_parser *parser, pfk_diagnostic diagnostic,
                                          const char *cause)
{
    if (!parser->observer || parser->is_rest_ignored)
        return;
    parser->is_rest_ignored = diagnostic == PFK_DIAGNOSTIC_MISREAD;
    pfk_error what;
    pfk_error_set(&what, PFK_E_MALFORMED, 0, PFK_NO_OFFSET, "%s, %s", cause,
                  parser->is_rest_ignored ? "after which llvm-bolt ignores the rest of the file"
                                          : "for which llvm-bolt refuses the file");
    show(parser, diagnostic, &what);
}

__attribute__((cold)) static bool fail_at_word(const pfk_fdata_parser *parser, const char *at,
                                               const char *expected)
{
    size_t size = (size_t)(pfk_word_end(at) - at);
    const char *stray = at + strcspn(at, "\r\n");
    if (*stray == '\r' && *pfk_skip_blanks(stray) != '\n')
        return pfk_fail(parser->err, PFK_E_MALFORMED,
                        "a carriage return without a line feed; lines have to end in LF or CRLF");
    if (*at == '\n')
        return pfk_fail(parser->err, PFK_E_TRUNCATED, "the line ends where %s should be", expected);
    return pfk_fail(parser->err, PFK_E_MALFORMED, "expected %s, but found '%s'", expected,
                    pfk_excerpt_of(at, PFK_MAX(size, 1)).text);
}

__attribute__((cold)) static bool end_loose_field(pfk_fdata_parser *parser, const char **at,
                                                  const char *end)
{
    if (!pfk_is_blank(*end))
        return false;
    const char *next = pfk_skip_blanks(end);
    if (*next != '\n' && memchr(end, '\r', (size_t)(next - end)))
        return false;
    *at = next;
    const char *stray = pfk_skip_spaces(end);
    if (stray < *at)
        observe(parser, PFK_DIAGNOSTIC_REJECTED, *stray == '\t' ? "a tab" : "a carriage return");
    return true;
}

/* A field that ends at `end` has been read. Step to the next, or to the newline. */
static inline bool end_field(pfk_fdata_parser *parser, const char **at, const char *end)
{
    if (pfk_likely(*end == ' ' && !pfk_ends_word(end[1]))) {
        *at = end + 1;
        return true;
    }
    if (*end != '\n')
        return end_loose_field(parser, at, end);
    *at = end;
    return true;
}

/* The end of a name in which a backslash escapes the next byte. */
static const char *unescape(const char *at, pfk_buffer *name)
{
    for (name->size = 0; *at && *at != '\n' && !pfk_is_blank(*at); at++) {
        at += at[0] == '\\' && (at[1] == ' ' || !pfk_ends_word(at[1]));
        pfk_put_char(name, *at);
    }
    return at;
}

static bool take_new_name(pfk_fdata_parser *parser, const char **at, pfk_bytes *spelling,
                          uint32_t *id)
{
    const char *end = pfk_word_end(*at);
    pfk_bytes name = {*at, (size_t)(end - *at)};
    if (pfk_unlikely(*end != ' ' || memchr(name.bytes, '\\', name.size))) {
        end = unescape(*at, &parser->unescaped);
        name = (pfk_bytes){parser->unescaped.data, parser->unescaped.size};
    }
    *spelling = (pfk_bytes){*at, (size_t)(end - *at)};
    if (name.size > PFK_MAX_NAME_SIZE)
        return pfk_fail(parser->err, PFK_E_LIMIT, "a name is longer than 16 MiB");
    if (end == *at || !end_field(parser, at, end))
        return fail_at_word(parser, end, "a name");
    return (!parser->unescaped.failed &&
            (*id = pfk_intern_string(parser->pool, name.bytes, name.size))) ||
           pfk_fail_memory(parser->err);
}

static inline bool take_name(pfk_fdata_parser *parser, const char **at, pfk_bytes *spelling,
                             uint32_t *id)
{
    size_t size = parser->spelling.size;
    if (!size || size >= (size_t)(parser->block->end - *at) || (*at)[size] != ' ' ||
        memcmp(*at, parser->spelling.bytes, size) != 0 || (*at)[size - 1] == '\\')
        return take_new_name(parser, at, spelling, id);
    *spelling = parser->spelling;
    *id = parser->source;
    return end_field(parser, at, *at + size) || fail_at_word(parser, *at + size, "an offset");
}

typedef struct place {
    pfk_bytes spelling;
    uint64_t offset;
    uint32_t name;
    bool is_foreign;
} place;

/* `first_kind` is that of a foreign place. */
static inline bool take_place(pfk_fdata_parser *parser, const char **at, char first_kind,
                              place *found)
{
    const char *start = *at;
    found->is_foreign = *start == first_kind;
    if (*start < first_kind || *start > first_kind + 2 || !end_field(parser, at, start + 1))
        return fail_at_word(parser, start,
                            first_kind == '0'
                                ? "0, 1 or 2, the flag before a name"
                                : "3, 4 or 5, the flag before a name in a memory line");
    if (!take_name(parser, at, &found->spelling, &found->name))
        return false;
    const char *end = *at;
    while (end[0] == '0' && end[1] == '0')
        end++;
    end += end[0] == '0' && !pfk_ends_word(end[1]);
    return (pfk_scan_hex(&end, &found->offset) && end_field(parser, at, end)) ||
           fail_at_word(parser, *at, "a hexadecimal offset of up to 64 bits, without 0x");
}

static inline bool take_count(pfk_fdata_parser *parser, const char **at, const char *what,
                              uint64_t *count)
{
    const char *end = pfk_scan_number(*at, count);
    if (!end || !end_field(parser, at, end))
        return fail_at_word(parser, *at, what);
    if (pfk_unlikely(*count > INT64_MAX))
        observe(parser, PFK_DIAGNOSTIC_REJECTED, "a count of 2^63 or more");
    return true;
}

/* What follows the source on a line that is no sample. */
static inline bool take_destination(pfk_fdata_parser *parser, const char **at, bool is_memory,
                                    pfk_bolt_record *record)
{
    const char *start = *at;
    place to = {0};
    if (pfk_unlikely(!take_place(parser, at, is_memory ? '0' + PFK_FDATA_MEMORY_KIND : '0', &to))) {
        bool is_sample = !is_memory && pfk_is_digit(*start) &&
                         *pfk_skip_blanks(start + strspn(start, "0123456789")) == '\n';
        return is_sample &&
               pfk_fail(parser->err, PFK_E_TRUNCATED,
                        "the line is cut short, or is a sample in a file that does not "
                        "start with " PFK_FDATA_SAMPLES);
    }
    pfk_bolt_record branch = {.to = to.offset,
                              .target = to.name,
                              .kind = PFK_BOLT_ACCESS,
                              .from_foreign = record->from_foreign,
                              .to_foreign = to.is_foreign};
    branch = is_memory ? branch : pfk_branch_record(parser->source, branch);
    record->to = branch.to;
    record->target = branch.target;
    record->kind = branch.kind;
    record->to_foreign = branch.to_foreign;
    if (is_memory)
        return true;
    return take_count(parser, at, "the number of mispredictions", &record->mispredictions);
}

static bool note_for_observer(pfk_fdata_parser *parser, bool is_memory, uint32_t source)
{
    if (parser->has_memory_lines && !is_memory)
        observe(parser, PFK_DIAGNOSTIC_MISREAD, "this line follows a memory line");
    parser->has_memory_lines |= is_memory;
    return source == parser->source ||
           pfk_observe_function(parser->observer, parser->pool, source, line_of(parser)) ||
           pfk_fail_memory(parser->err);
}

/* Leaves `at` on the newline. */
static inline bool take_record(pfk_fdata_parser *parser, const char **at)
{
    bool is_memory = **at >= '0' + PFK_FDATA_MEMORY_KIND;
    bool is_sample = !is_memory && parser->headers->flags & PFK_NO_BRANCHES;
    place from = {0};
    if (!take_place(parser, at, is_memory ? '0' + PFK_FDATA_MEMORY_KIND : '0', &from) ||
        (parser->observer && !note_for_observer(parser, is_memory, from.name)))
        return false;
    parser->spelling = from.spelling;
    parser->source = from.name;
    /* It is made in its place, since copying a record that was just written stalls the processor.
     */
    if (!pfk_vec_reserve(&parser->records, 1))
        return pfk_fail_memory(parser->err);
    pfk_bolt_record *record = &parser->records.items[parser->records.count];
    *record = (pfk_bolt_record){
        .from = from.offset, .kind = PFK_BOLT_SAMPLE, .from_foreign = from.is_foreign};
    if ((!is_sample && !take_destination(parser, at, is_memory, record)) ||
        !take_count(parser, at, "a count from 0 to 2^64-1", &record->count))
        return false;
    if (**at != '\n')
        return fail_at_word(parser, *at,
                            is_sample ? "the end of the line, as the file starts with no_lbr"
                                      : "the end of the line");
    if (parser->observer && parser->observer->wants_records &&
        !pfk_vec_push(&parser->observer->records,
                      (pfk_observed_record){*record, line_of(parser), from.name}))
        return pfk_fail_memory(parser->err);
    bool goes_on =
        parser->runs.count && parser->runs.items[parser->runs.count - 1].key == from.name;
    if (!goes_on && !pfk_vec_push(&parser->runs, (pfk_sort_item){from.name, parser->records.count}))
        return pfk_fail_memory(parser->err);
    parser->records.count++;
    return true;
}

static bool take_events(pfk_fdata_parser *parser, const char **at)
{
    for (const char *end; **at != '\n';) {
        const char *event = *at;
        if ((end = pfk_word_end(event)) == event || !end_field(parser, at, end))
            return fail_at_word(parser, end, "the name of an event");
        uint32_t name = pfk_intern_string(parser->pool, event, (size_t)(end - event));
        if (!name || !pfk_vec_push(&parser->events, name))
            return pfk_fail_memory(parser->err);
    }
    return true;
}

/* `rest` follows a header's word. BOLT takes one space after no_lbr and after each event. */
static bool has_spare_space(const char *rest, uint32_t flag)
{
    return flag == PFK_BOLTED ? *rest == ' ' : memmem(rest, strcspn(rest, "\n"), "  ", 2) != NULL;
}

/* Files that were joined with cat repeat their headers. */
static bool take_header(pfk_fdata_parser *parser, const char **at)
{
    const char *start = *at;
    const char *end = start;
    uint32_t flag = pfk_skip_literal(&end, PFK_FDATA_SAMPLES)  ? PFK_NO_BRANCHES
                    : pfk_skip_literal(&end, PFK_FDATA_BOLTED) ? PFK_BOLTED
                                                               : 0;
    if (!flag || !end_field(parser, at, end))
        return fail_at_word(parser, start,
                            "a header, or a record that starts with a digit from 0 to 5");
    pfk_fdata_headers *headers = parser->headers;
    if (headers->complete && !(headers->flags & flag))
        return pfk_fail(parser->err, PFK_E_MISMATCH,
                        "%s after the first record: the file joins profiles of different kinds",
                        pfk_excerpt_of(start, (size_t)(end - start)).text);
    if (headers->complete)
        observe(parser, PFK_DIAGNOSTIC_MISREAD, "a second header");
    else if (headers->flags & (flag | PFK_BOLTED))
        observe(parser, PFK_DIAGNOSTIC_REJECTED,
                "headers that are repeated or not in BOLT's order");
    else if (has_spare_space(end, flag))
        observe(parser, PFK_DIAGNOSTIC_REJECTED, "an extra space in a header");
    if (!headers->complete)
        headers->flags |= flag;
    if (flag == PFK_NO_BRANCHES)
        return take_events(parser, at);
    return **at == '\n' || fail_at_word(parser, *at, "the end of the line");
}

static const char *line_end(const pfk_fdata_parser *parser, const char *at)
{
    return memchr(at, '\n', (size_t)(parser->block->end - at));
}

/* Step over what people and editors add at the start of a line. */
__attribute__((cold)) static const char *skip_extras(pfk_fdata_parser *parser, const char *line)
{
    const char *at = line;
    bool has_mark = pfk_skip_literal(&at, PFK_BOM);
    at = pfk_skip_blanks(at);
    bool is_comment = *at == '#';
    at += is_comment ? strcspn(at, "\r\n") : 0;
    at += at[0] == '\r' && at[1] == '\n';
    if (at > line || *at == '\n')
        observe(parser,
                parser->headers->complete ? PFK_DIAGNOSTIC_MISREAD : PFK_DIAGNOSTIC_REJECTED,
                has_mark      ? "a byte order mark"
                : is_comment  ? "a comment"
                : *at == '\n' ? "a blank line"
                              : "an indented line");
    return at;
}

static inline bool take_line(pfk_fdata_parser *parser, const char **at)
{
    if (pfk_unlikely(**at < '0' || **at > '5')) {
        *at = skip_extras(parser, *at);
        if (**at < '0' || **at > '5')
            return **at == '\n' || take_header(parser, at);
    }
    if (pfk_unlikely(!parser->headers->complete))
        parser->headers->complete = true;
    return take_record(parser, at);
}

bool pfk_fdata_parse(pfk_fdata_parser *parser, pfk_text_block *block, pfk_error *err)
{
    parser->block = block;
    parser->err = err;
    parser->spelling = (pfk_bytes){0};
    for (const char *at = block->text; at < block->end; at++) {
        block->place.line++;
        if (pfk_likely(take_line(parser, &at)))
            continue;
        if (!parser->observer || err->code == PFK_E_MEMORY)
            return false;
        show(parser, PFK_DIAGNOSTIC_BY_CODE, err);
        at = line_end(parser, at);
    }
    return true;
}
