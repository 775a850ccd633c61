/* Reading the text form of an instrumentation profile, by recursive descent over its lines. */
#include "base/files/lines.h"
#include "base/text/scan.h"
#include "formats/first_line.h"
#include "formats/instr/cache.h"
#include "formats/instr/text/text.h"
#include "formats/instr/versions.h"
#include "model/instr/draft.h"
#include "model/instr/traces.h"

#include <inttypes.h>
#include <strings.h>

typedef struct span {
    const char *start, *end;
} span;

typedef struct parser {
    pfk_profile *profile;
    pfk_error *err;
    span rest;
    span line; /* the one to take next, without final blanks; `start` is NULL after the last */
    uint64_t line_number;
    pfk_record_draft draft;
    PFK_VEC(uint64_t) guids; /* from directives: those of the next unknown targets */
    size_t guids_taken;
    PFK_VEC(uint64_t) trace;
} parser;

#define fail(p, code, ...) pfk_fail_at_line((p)->err, code, (p)->line_number, __VA_ARGS__)

static size_t size_of(span text)
{
    return (size_t)(text.end - text.start);
}

static pfk_excerpt excerpt_of(span text)
{
    return pfk_excerpt_of(text.start, size_of(text));
}

static inline span trimmed(span text)
{
    while (text.start < text.end && pfk_is_blank(*text.start))
        text.start++;
    while (text.start < text.end && pfk_is_blank(text.end[-1]))
        text.end--;
    return text;
}

static bool is_word(span text, const char *word)
{
    return size_of(text) == strlen(word) && !strncasecmp(text.start, word, size_of(text));
}

/* Step over `prefix` if the text starts with it. */
static inline bool skip_prefix(span *text, const char *prefix)
{
    bool has = size_of(*text) >= strlen(prefix) && !memcmp(text->start, prefix, strlen(prefix));
    text->start += has ? strlen(prefix) : 0;
    return has;
}

/* With `any_base` it may be hexadecimal after 0x, or octal after 0, as LLVM has it. */
static inline bool parse_number(span text, bool any_base, uint64_t *value)
{
    text = trimmed(text);
    unsigned base = 10;
    if (any_base && size_of(text) > 1 && *text.start == '0')
        base = skip_prefix(&text, "0x") || skip_prefix(&text, "0X") ? 16 : 8;
    uint64_t sum = 0;
    for (const char *at = text.start; at < text.end; at++) {
        unsigned digit = pfk_hex_digit(*at);
        if (digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *value = sum;
    return text.start < text.end;
}

static bool add_vtable_name(parser *p, span name)
{
    uint64_t guid;
    return pfk_name_target(p->profile, true, name.start, size_of(name), &guid) ||
           pfk_fail_memory(p->err);
}

static bool parse_directive(parser *p, span text)
{
    pfk_instr_profile *body = p->profile->instr;
    span whole = text;
    uint64_t number;
    if (skip_prefix(&text, "vtable "))
        return add_vtable_name(p, text);
    if (skip_prefix(&text, "binary-id ")) {
        text = trimmed(text);
        bool ok = pfk_parse_binary_id(body, text.start, size_of(text), p->err);
        p->err->line = p->line_number;
        return ok;
    }
    if (skip_prefix(&text, "guid ") && parse_number(text, false, &number))
        return pfk_vec_push(&p->guids, number) || pfk_fail_memory(p->err);
    if (is_word(trimmed(whole), "entries-only"))
        p->profile->flags |= PFK_ENTRIES_ONLY;
    else if (is_word(trimmed(whole), "llvm-18-bitmaps"))
        body->bitmap_layouts = PFK_BITMAPS_OF_LLVM_18;
    else if (skip_prefix(&text, "hash-version ") && parse_number(text, false, &number) &&
             pfk_is_hash_version(number))
        pfk_instr_note_versions(body, (pfk_hash_versions){(uint8_t)number, (uint8_t)number}, 0);
    else if (skip_prefix(&text, "raw-version ") && parse_number(text, false, &number) &&
             number <= UINT8_MAX)
        pfk_instr_note_versions(body, (pfk_hash_versions){0}, (unsigned)number);
    else
        return fail(p, PFK_E_UNSUPPORTED, "unknown directive '%s'", excerpt_of(whole).text);
    return true;
}

/* Go to the next line that is neither blank nor a comment. */
static bool advance(parser *p)
{
    while (p->rest.start < p->rest.end) {
        const char *newline = memchr(p->rest.start, '\n', size_of(p->rest));
        span line = {p->rest.start, newline ? newline : p->rest.end};
        p->rest.start = newline ? newline + 1 : p->rest.end;
        p->line_number++;
        while (line.start < line.end && pfk_is_blank(line.end[-1]))
            line.end--;
        if (line.start < line.end && *line.start == '#') {
            if (skip_prefix(&line, PFK_INSTR_DIRECTIVE) && !parse_directive(p, line))
                return false;
        } else if (size_of(line)) {
            p->line = line;
            return true;
        }
    }
    p->line = (span){0};
    return true;
}

static bool expect_line(const parser *p, const char *what)
{
    return p->line.start || fail(p, PFK_E_TRUNCATED, "the file ends where %s should be", what);
}

static bool peek_number(const parser *p, const char *what, bool any_base, uint64_t *value)
{
    return expect_line(p, what) &&
           (parse_number(p->line, any_base, value) ||
            fail(p, PFK_E_MALFORMED, "%s should be a number below 2^64, not '%s'", what,
                 excerpt_of(p->line).text));
}

static bool take_number(parser *p, const char *what, bool any_base, uint64_t *value)
{
    return peek_number(p, what, any_base, value) && advance(p);
}

static bool take_in_range(parser *p, const char *what, bool any_base, uint64_t lowest,
                          uint64_t highest, uint64_t *value)
{
    return peek_number(p, what, any_base, value) &&
           ((*value >= lowest && *value <= highest) ||
            fail(p, PFK_E_MALFORMED, "%s is %" PRIu64 ", but must be from %" PRIu64 " to %" PRIu64,
                 what, *value, lowest, highest)) &&
           advance(p);
}

static bool check_name(const parser *p, span name)
{
    return size_of(name) <= PFK_MAX_NAME_SIZE ||
           fail(p, PFK_E_LIMIT, "a name has more than 16 MiB");
}

static bool parse_target(parser *p, bool is_vtable, span name, uint64_t *guid)
{
    if (size_of(name) == strlen(PFK_UNKNOWN_TARGET) && skip_prefix(&name, PFK_UNKNOWN_TARGET)) {
        *guid = p->guids_taken < p->guids.count ? p->guids.items[p->guids_taken++] : 0;
        return true;
    }
    return check_name(p, name) &&
           (pfk_name_target(p->profile, is_vtable, name.start, size_of(name), guid) ||
            pfk_fail_memory(p->err));
}

static bool take_trace(parser *p)
{
    uint64_t weight;
    if (!take_number(p, "the weight of a trace", true, &weight) || !expect_line(p, "a trace"))
        return false;
    p->trace.count = 0;
    for (const char *at = p->line.start; at < p->line.end;) {
        const char *comma = memchr(at, ',', (size_t)(p->line.end - at));
        span name = trimmed((span){at, comma ? comma : p->line.end});
        at = comma ? comma + 1 : p->line.end;
        uint64_t guid;
        if (size_of(name) && !(parse_target(p, false, name, &guid) &&
                               (pfk_vec_push(&p->trace, guid) || pfk_fail_memory(p->err))))
            return false;
    }
    if (p->trace.count) {
        pfk_instr_trace *trace = pfk_instr_add_trace(p->profile->instr, p->trace.count, weight);
        if (!trace)
            return pfk_fail_memory(p->err);
        memcpy(trace->guids, p->trace.items, p->trace.count * sizeof *trace->guids);
    }
    return advance(p);
}

static bool take_traces(parser *p)
{
    pfk_instr_profile *body = p->profile->instr;
    uint64_t count;
    uint64_t seen;
    if (!take_number(p, "the number of traces", true, &count) ||
        !take_number(p, "the number of traces seen", true, &seen))
        return false;
    pfk_add_to(&body->traces_seen, PFK_MAX(seen, count));
    for (; count; count--)
        if (!take_trace(p))
            return false;
    return true;
}

static const struct header_word {
    const char *word;
    uint32_t sets, denies;
} header_words[] = {
    {":ir", PFK_IR_LEVEL},
    {":fe", 0, PFK_IR_LEVEL},
    {":csir", PFK_IR_LEVEL | PFK_CS_RECORDS},
    {":entry_first", PFK_ENTRY_FIRST},
    {":not_entry_first", 0, PFK_ENTRY_FIRST},
    {":instrument_loop_entries", PFK_LOOP_ENTRIES},
    {":single_byte_coverage", PFK_BYTE_COVERAGE},
    {":temporal_prof_traces", PFK_TEMPORAL},
};

static const struct header_word *find_header_word(span line)
{
    for (size_t i = 0; i < PFK_COUNT_OF(header_words); i++)
        if (is_word(trimmed(line), header_words[i].word))
            return &header_words[i];
    return NULL;
}

/* As in LLVM, the later of two lines that disagree holds. */
static bool take_header(parser *p)
{
    while (p->line.start && *p->line.start == ':') {
        const struct header_word *word = find_header_word(p->line);
        if (!word)
            return fail(p, PFK_E_MALFORMED, "unknown flag '%s'", excerpt_of(p->line).text);
        if (word->denies & p->profile->flags & PFK_IR_LEVEL)
            return fail(
                p, PFK_E_MALFORMED,
                "the profile is marked as both IR-level and front-end; keep either :ir or :fe");
        p->profile->flags = (p->profile->flags & ~word->denies) | word->sets;
        if (!advance(p) || (word->sets == PFK_TEMPORAL && !take_traces(p)))
            return false;
    }
    return true;
}

static bool take_value(parser *p, unsigned kind)
{
    if (!expect_line(p, "a value"))
        return false;
    const char *colon = memrchr(p->line.start, ':', size_of(p->line));
    span name = {p->line.start, colon};
    pfk_instr_value value = {0};
    if (!colon || !parse_number((span){colon + 1, p->line.end}, false, &value.count) ||
        (kind == PFK_VALUE_MEMOP_SIZE ? !parse_number(name, false, &value.value) : !size_of(name)))
        return fail(p, PFK_E_MALFORMED, "a value should be %s:COUNT, not '%s'",
                    kind == PFK_VALUE_MEMOP_SIZE ? "SIZE" : "NAME", excerpt_of(p->line).text);
    return (kind == PFK_VALUE_MEMOP_SIZE ||
            parse_target(p, kind == PFK_VALUE_VTABLE, name, &value.value)) &&
           (pfk_draft_value(&p->draft, kind, value) || pfk_fail_memory(p->err)) && advance(p);
}

static bool take_sites(parser *p)
{
    uint64_t kind;
    uint64_t sites;
    if (!take_in_range(p, "a value kind", false, 0, PFK_VALUE_KINDS - 1, &kind))
        return false;
    if (p->draft.sites[kind].count)
        return fail(p, PFK_E_MALFORMED, "the record has the value kind %" PRIu64 " twice", kind);
    if (!take_number(p, "the number of value sites", false, &sites))
        return false;
    for (uint64_t values; sites; sites--) {
        if (!take_number(p, "the number of a site's values", false, &values) ||
            !(pfk_draft_site(&p->draft, (unsigned)kind) || pfk_fail_memory(p->err)))
            return false;
        for (; values; values--)
            if (!take_value(p, (unsigned)kind))
                return false;
    }
    return true;
}

static bool take_bitmap(parser *p)
{
    uint64_t size;
    if (!take_number(p, "the number of bitmap bytes", true, &size))
        return false;
    for (uint64_t byte; size; size--)
        if (!take_in_range(p, "a bitmap byte", true, 0, UINT8_MAX, &byte) ||
            !(pfk_vec_push(&p->profile->instr->bitmaps, (uint8_t)byte) || pfk_fail_memory(p->err)))
            return false;
    return true;
}

static bool take_record(parser *p)
{
    if (!check_name(p, p->line))
        return false;
    uint32_t name = pfk_intern_string(p->profile->pool, p->line.start, size_of(p->line));
    uint64_t hash;
    uint64_t count;
    if (!(name || pfk_fail_memory(p->err)) || !advance(p) ||
        !take_number(p, "a function's hash", true, &hash) ||
        !take_in_range(p, "the number of counters", false, 1, UINT32_MAX, &count))
        return false;
    for (uint64_t counter; count; count--)
        if (!take_number(p, "a counter", false, &counter) ||
            !(pfk_vec_push(&p->profile->instr->counters, counter) || pfk_fail_memory(p->err)))
            return false;
    /* Swift's names start with a dollar sign too. */
    span after_dollar = p->line;
    if (skip_prefix(&after_dollar, "$") && parse_number(after_dollar, true, &count)) {
        p->line = after_dollar;
        if (!take_bitmap(p))
            return false;
    }
    uint64_t kinds = 0;
    if (parse_number(p->line, false, &kinds) &&
        !take_in_range(p, "the number of value kinds", false, 1, PFK_VALUE_KINDS, &kinds))
        return false;
    for (; kinds; kinds--)
        if (!take_sites(p))
            return false;
    return pfk_finish_record(&p->draft, name, hash) || pfk_fail_memory(p->err);
}

static bool read_text(pfk_reader *reader, pfk_error *err)
{
    pfk_reader_cache *cache;
    pfk_cursor file;
    if (!pfk_open_instr_input(reader, &cache, &file, err))
        return false;
    const char *text = (const char *)file.at;
    size_t size = pfk_cursor_left(&file);
    pfk_instr_profile *body = reader->profile->instr;
    parser p = {
        reader->profile, err, {text + pfk_bom_size(text, size), text + size}, .draft = {body}};
    bool ok = advance(&p) && take_header(&p);
    while (ok && p.line.start)
        ok = take_record(&p);
    if (ok && p.guids_taken < p.guids.count)
        ok = fail(&p, PFK_E_MALFORMED, "a 'guid' directive has no unknown target after it");
    if (ok && text[size - 1] != '\n')
        pfk_warn_of_last_line(reader, p.line_number);
    if (!body->hash_versions.oldest && body->records.count)
        body->hash_versions =
            (pfk_hash_versions){PFK_HASH_VERSION_UNSTATED, PFK_HASH_VERSION_UNSTATED};
    pfk_record_draft_free(&p.draft);
    free(p.guids.items);
    free(p.trace.items);
    return ok;
}

/* A flag, or a name and then a lone number, which no other format has. */
static bool sniff(const char *head, size_t size)
{
    pfk_first_line first = pfk_first_line_of(head, size);
    pfk_first_line second = pfk_first_line_of(first.end, (size_t)(head + size - first.end));
    bool is_whole = second.end < head + size || size < PFK_INPUT_HEAD_SIZE;
    uint64_t hash;
    return find_header_word((span){first.start, first.end}) ||
           (is_whole && !pfk_is_text_header(first) &&
            parse_number((span){second.start, second.end}, true, &hash));
}

const pfk_format pfk_format_proftext = {
    .name = "proftext",
    .family = &pfk_instr_family,
    .also_named = {"text"},
    .extensions = {".proftext", ".txt"},
    .sniff = sniff,
    .read = read_text,
    .write = pfk_write_proftext,
};
