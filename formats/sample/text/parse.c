/* The grammar of LLVM's text format, one line at a time. */
#include "formats/sample/text/parse.h"

#include "base/files/lines.h"
#include "base/text/line_ends.h"
#include "formats/sample/text/scan.h"

#define starts_with(text, literal) (!memcmp(text, "" literal, sizeof(literal) - 1))

/* Fails, quoting the rest of the line from `text` on. */
static bool complain(pfk_text_parser *parser, const char *expected, const char *text)
{
    const char *end = pfk_trim_end(text, rawmemchr(text, '\n'));
    if (text == end)
        return pfk_fail(parser->err, PFK_E_MALFORMED, "expected %s at the end of the line",
                        expected);
    return pfk_fail(parser->err, PFK_E_MALFORMED, "expected %s, found '%s'", expected,
                    pfk_excerpt_of(text, (size_t)(end - text)).text);
}

#define fail_expecting(parser, expected, text) (complain(parser, expected, text), pfk_false())

/* Steps `*text` over a number of at most `max`. */
static inline bool take_number(pfk_text_parser *parser, const char **text, const char *what,
                               uint64_t max, uint64_t *value)
{
    const char *end = pfk_scan_number(*text, value);
    if (pfk_likely(end && *value <= max)) {
        *text = end;
        return true;
    }
    if (!pfk_is_digit(**text))
        return fail_expecting(parser, what, *text);
    return pfk_fail(parser->err, PFK_E_LIMIT, "%s is too large for %s; the limit is %llu",
                    pfk_excerpt_of(*text, strspn(*text, "0123456789")).text, what,
                    (unsigned long long)max);
}

static inline bool take_count(pfk_text_parser *parser, const char **text, uint64_t *count)
{
    return take_number(parser, text, "a count", UINT64_MAX, count);
}

static inline bool take_location(pfk_text_parser *parser, const char **text, pfk_location *location)
{
    uint64_t line;
    uint64_t discriminator = 0;
    if (!take_number(parser, text, "a line offset", PFK_MAX_LINE, &line))
        return false;
    if (**text == '.') {
        ++*text;
        if (!take_number(parser, text, "a discriminator", UINT32_MAX, &discriminator))
            return false;
    }
    *location = pfk_location_at(line, discriminator);
    return true;
}

/* Gives the number of the name; see numbered.h. */
static inline bool take_name(pfk_text_parser *parser, const char *start, const char *end,
                             uint32_t *name)
{
    size_t size = (size_t)(end - start);
    if (pfk_unlikely(!size))
        return fail_expecting(parser, "a name", start);
    if (pfk_unlikely(size > PFK_MAX_NAME_SIZE))
        return pfk_fail(parser->err, PFK_E_LIMIT, "a name is longer than 16 MiB");
    uint64_t guid = 0;
    bool is_number = pfk_is_digit(*start) && pfk_parse_guid(start, size, &guid);
    parser->has_plain_name |= !is_number;
    parser->has_hash_name |= is_number && guid > UINT32_MAX;
    if (parser->stand_in)
        *name = parser->stand_in;
    else if (is_number && parser->preamble->flags & PFK_MD5)
        *name = pfk_number_guid(&parser->numbered, guid);
    else
        *name = pfk_number_string(&parser->numbered, start, size);
    return *name || pfk_fail_memory(parser->err);
}

/* For a name that is needed before its function is complete. */
static bool look_up_name(pfk_text_parser *parser, uint32_t number, uint32_t *id)
{
    return (*id = pfk_numbered_name(&parser->numbered, number)) || pfk_fail_memory(parser->err);
}

static inline bool add(pfk_text_parser *parser, uint64_t key, uint64_t count, uint32_t name)
{
    return pfk_builder_add(parser->builder, key, count, name) || pfk_fail_memory(parser->err);
}

static const char *find_frame_separator(const char *text, const char *end)
{
    for (const char *at = text; (at = memchr(at, '@', (size_t)(end - at))); at++)
        if (at > text && at + 1 < end && at[-1] == ' ' && at[1] == ' ')
            return at - 1;
    return end;
}

static bool add_frame(pfk_text_parser *parser, const char *name, const char *end,
                      pfk_location location)
{
    pfk_frame frame = {0, pfk_line_of(location), pfk_discriminator_of(location)};
    return take_name(parser, name, end, &frame.name) &&
           (pfk_vec_push(&parser->keys.frames, frame) || pfk_fail_memory(parser->err));
}

static const pfk_frame *last_frame(const pfk_text_parser *parser)
{
    return &parser->keys.frames.items[parser->keys.frames.count - 1];
}

/* "name:3.1", or a name alone. */
static bool parse_frame(pfk_text_parser *parser, const char *text, const char *end)
{
    const char *colon = memchr(text, ':', (size_t)(end - text));
    pfk_location location = 0;
    if (colon) {
        const char *rest = colon + 1;
        if (*rest == ':')
            return fail_expecting(parser, "a name without colons in a context", text);
        if (!take_location(parser, &rest, &location))
            return false;
        if (rest != end)
            return fail_expecting(parser, "' @ ' after the location of a call", rest);
    }
    return add_frame(parser, text, colon ? colon : end, location);
}

/* [text, end) is what stands between the brackets. */
static bool parse_context(pfk_text_parser *parser, const char *text, const char *end)
{
    size_t count = 0;
    for (const char *separator = NULL; separator != end; text = separator + 3) {
        if (++count > PFK_MAX_DEPTH)
            return pfk_fail(parser->err, PFK_E_LIMIT, "a context has more than %d frames",
                            PFK_MAX_DEPTH);
        separator = find_frame_separator(text, end);
        if (!parse_frame(parser, text, separator))
            return false;
    }
    return !pfk_frame_location(last_frame(parser)) ||
           pfk_fail(parser->err, PFK_E_MALFORMED,
                    "the last frame of a context has a location, but makes no call");
}

static bool check_kind(pfk_text_parser *parser, bool is_context)
{
    pfk_text_preamble *preamble = parser->preamble;
    if (!preamble->complete) {
        preamble->complete = true;
        preamble->flags |= is_context ? PFK_CONTEXTS : 0;
    }
    return is_context == !!(preamble->flags & PFK_CONTEXTS) ||
           pfk_fail(parser->err, PFK_E_MISMATCH, "%s; a file cannot mix the two kinds",
                    is_context ? "a context after plain function names"
                               : "a plain function name in a profile of contexts");
}

/* Give the builder's latest functions their ids and contexts, and make them canonical. */
static bool complete_functions(pfk_text_parser *parser)
{
    uint32_t contexts[PFK_INTERN_BATCH];
    size_t count = parser->keys.count;
    pfk_builder *builder = parser->builder;
    if (!pfk_look_up_numbered(&parser->numbered))
        return pfk_fail_memory(parser->err);
    pfk_give_ids_to_frames(&parser->numbered, &parser->keys);
    bool ok = pfk_intern_contexts(parser->pool, &parser->keys, contexts);
    for (size_t i = 0; ok && i < count; i++) {
        pfk_function *function = &builder->functions.items[builder->functions.count - count + i];
        function->context = contexts[i];
        pfk_give_ids_to_records(&parser->numbered, function);
        ok = pfk_canonicalize(&builder->work, function) &&
             pfk_builder_locate(builder, contexts[i], parser->header_lines[i]);
    }
    return (ok && pfk_restart_numbers(&parser->numbered)) || pfk_fail_memory(parser->err);
}

static void drop_unclosed_frames(pfk_context_batch *keys)
{
    keys->frames.count = keys->count ? keys->ends[keys->count - 1] : 0;
}

/* Its frames have been added. */
static bool begin_function(pfk_text_parser *parser, uint64_t total, uint64_t head)
{
    parser->header_lines[parser->keys.count] = pfk_text_line(parser);
    pfk_close_context(&parser->keys);
    parser->nodes[0] = 0;
    parser->open = 1;
    parser->metadata_indent = 0;
    pfk_text_mention header = {parser->place, (uint32_t)parser->builder->functions.count};
    return (pfk_builder_begin(parser->builder, 0, last_frame(parser)->name, total, head) &&
            pfk_vec_push(&parser->without_checksum, header)) ||
           pfk_fail_memory(parser->err);
}

static bool end_function(pfk_text_parser *parser)
{
    if (parser->root_has_checksum || parser->is_damaged)
        parser->without_checksum.count--;
    if (parser->is_damaged) {
        pfk_builder_abandon(parser->builder);
        parser->keys.count--;
        drop_unclosed_frames(&parser->keys);
    }
    parser->is_damaged = false;
    parser->root_has_checksum = false;
    parser->open = 0;
    if (parser->stand_in)
        parser->builder->next = parser->builder->start + 2; /* the root and its head */
    parser->stand_in = 0;
    return (pfk_builder_end_unsorted(parser->builder) || pfk_fail_memory(parser->err)) &&
           (parser->keys.count < PFK_INTERN_BATCH || complete_functions(parser));
}

/* A number may yet turn out to be a GUID. */
static bool may_be_wanted(const pfk_selection *only, pfk_name name)
{
    return (name.string && pfk_is_digit(*name.string)) ||
           pfk_is_wanted_name(&only->frames.items[only->frames.count - 1], name);
}

static bool parse_header(pfk_text_parser *parser, const char *text, const char *end)
{
    const char *head_text = pfk_final_colon(text, end);
    const char *total_text = head_text ? pfk_final_colon(text, head_text) : NULL;
    if (!total_text)
        return fail_expecting(parser,
                              parser->preamble->complete
                                  ? "'name:total:head', or an indented line"
                                  : "'name:total:head', with which a sample profile starts",
                              text);
    const char *key_end = total_text++;
    head_text++;
    uint64_t total;
    uint64_t head;
    bool is_context = *text == '[';
    if (is_context && key_end[-1] != ']')
        return fail_expecting(parser, "']' at the end of the context", text);
    if (!take_count(parser, &total_text, &total) || !take_count(parser, &head_text, &head) ||
        !check_kind(parser, is_context) || !end_function(parser))
        return false;

    if (is_context ? !parse_context(parser, text + 1, key_end - 1)
                   : !add_frame(parser, text, key_end, 0))
        return false;
    uint32_t name;
    if (parser->only && !look_up_name(parser, last_frame(parser)->name, &name))
        return false;
    if (parser->only &&
        !may_be_wanted(&parser->only[is_context], pfk_public_name(parser->pool, name)))
        parser->stand_in = last_frame(parser)->name;
    return begin_function(parser, total, head);
}

/* [end, newline) is what was trimmed off a line. */
static inline void observe_line_end(pfk_text_parser *parser, const char *end, const char *newline)
{
    if (pfk_unlikely((size_t)(newline - end) > parser->excused_spaces))
        pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED, "a space at the end of the line");
}

/* "name:count name:count ...": call targets or vtables. */
static bool parse_named_counts(pfk_text_parser *parser, uint64_t key, const char *text,
                               const char *end)
{
    size_t found = 0;
    for (; (text = pfk_skip_spaces(text)) < end; found++) {
        const char *colon = pfk_count_colon(text, end);
        if (!colon)
            return fail_expecting(parser, "'name:count'", text);
        if (pfk_unlikely(*text == ':'))
            pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED, "a name that starts with a colon");
        uint32_t name;
        uint64_t count;
        if (!take_name(parser, text, colon, &name))
            return false;
        text = colon + 1;
        if (!take_count(parser, &text, &count) || !add(parser, key, count, name))
            return false;
    }
    return !parser->observer || found < 2 || pfk_text_observe_repeats(parser, found);
}

static inline bool parse_inlinee(pfk_text_parser *parser, pfk_location location, const char *text,
                                 const char *end)
{
    const char *colon = pfk_final_colon(text, end);
    if (!colon)
        return fail_expecting(parser, "a count, or 'name:total' of an inlinee", text);
    size_t depth = parser->open;
    if (depth > PFK_MAX_DEPTH)
        return pfk_fail(parser->err, PFK_E_LIMIT, "inlined more than %d deep", PFK_MAX_DEPTH);
    uint32_t name;
    uint64_t total;
    const char *total_text = colon + 1;
    if (!take_name(parser, text, colon, &name) || !take_count(parser, &total_text, &total))
        return false;
    parser->nodes[parser->open++] = (uint32_t)pfk_builder_size(parser->builder);
    parser->metadata_indent = 0;
    return add(parser, pfk_key(depth, PFK_NODE, location), total, name);
}

/* "3.1: ..." */
static bool parse_located(pfk_text_parser *parser, const char *text, const char *newline)
{
    pfk_location location;
    if (!take_location(parser, &text, &location))
        return false;
    /* Without the space, LLVM would skip a digit of the count. */
    if (pfk_unlikely(!starts_with(text, ": ")))
        return fail_expecting(parser, "a colon and a space after the location", text);
    text += 2;
    if (pfk_unlikely(*text == ' ')) {
        text = pfk_skip_spaces(text);
        if (*text != '\n')
            pfk_text_observe(parser,
                             pfk_is_digit(*text) ? PFK_DIAGNOSTIC_REJECTED : PFK_DIAGNOSTIC_MISREAD,
                             "more than one space after the location");
    }

    uint64_t key = pfk_key(parser->open, PFK_LINE, location);
    const char *rest = text;
    uint64_t count = 0;
    if (pfk_is_digit(*text)) {
        if (!take_count(parser, &rest, &count))
            return false;
        if (rest == newline)
            return add(parser, key, count, 0);
    }
    const char *end = pfk_trim_end(text, newline);
    if (pfk_unlikely(starts_with(text, "vtables ")) && end > text + 8) {
        pfk_text_observe_vtables(parser, text + 7, end);
        return parse_named_counts(parser, pfk_key(parser->open, PFK_VTABLE, location), text + 8,
                                  end);
    }
    observe_line_end(parser, end, newline);
    if (pfk_likely(rest == text))
        return parse_inlinee(parser, location, text, end);
    if (*rest == ' ')
        return add(parser, key, count, 0) && parse_named_counts(parser, key, rest, end);
    if (rest != pfk_final_colon(text, end))
        return fail_expecting(parser, "a count", text);
    pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED, "an inlinee named by its GUID");
    return parse_inlinee(parser, location, text, end);
}

static bool parse_metadata(pfk_text_parser *parser, const char *text, const char *end)
{
    pfk_record *node = parser->builder->start + parser->nodes[parser->open - 1];
    pfk_meta *meta = pfk_numbered_meta(&parser->numbered, node);
    if (!meta)
        return pfk_fail_memory(parser->err);
    uint32_t forgotten = meta->attributes;
    uint64_t value;
    if (starts_with(text, "!CFGChecksum:")) {
        text = pfk_skip_spaces(text + strlen("!CFGChecksum:"));
        if (!take_number(parser, &text, "a checksum", UINT64_MAX, &value))
            return false;
        uint32_t name;
        if (value && meta->checksum && value != meta->checksum && !parser->is_damaged)
            return look_up_name(parser, node->name, &name) &&
                   pfk_fail(parser->err, PFK_E_MALFORMED, "a second, different checksum for '%s'",
                            pfk_name_excerpt(parser->pool, name).text);
        meta->checksum |= value;
        parser->root_has_checksum |= parser->open == 1;
        parser->implied_flags |= value ? PFK_PROBES : 0;
    } else if (starts_with(text, "!Attributes:")) {
        text = pfk_skip_spaces(text + strlen("!Attributes:"));
        if (!take_number(parser, &text, "attributes", UINT32_MAX, &value))
            return false;
        meta->attributes |= (uint32_t)value;
        forgotten &= ~(uint32_t)value;
        parser->implied_flags |= value & PFK_SHOULD_INLINE ? PFK_PREINLINED : 0;
    } else if (starts_with(text, "!Flat") && parser->open == 1) {
        text += strlen("!Flat");
        parser->implied_flags |= PFK_SPLIT;
    } else {
        return fail_expecting(parser, "!CFGChecksum:, !Attributes: or, at the top level, !Flat",
                              text);
    }
    if (text != end)
        return fail_expecting(parser, "the end of the line", text);
    if (forgotten && !parser->is_damaged)
        pfk_text_observe(parser, PFK_DIAGNOSTIC_MISREAD, "!Attributes before other metadata");
    return true;
}

/* Every line that does not start with an indent and a location. `text` is past the indent. */
static bool parse_other(pfk_text_parser *parser, size_t indent, const char *text,
                        const char *newline)
{
    const char *end = pfk_trim_end(text, newline);
    bool is_skipped = text == end || *text == '#';
    if (is_skipped && !parser->preamble->complete &&
        indent > (text == end ? parser->excused_spaces : 0))
        pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED, "an indent before the first function");
    if (!is_skipped && (!indent || starts_with(text, "!Flat")))
        observe_line_end(parser, end, newline);
    if (text == end)
        return true;
    if (*text == '#') {
        const char *rest = text + strlen(PFK_DIRECTIVE);
        return !starts_with(text, PFK_DIRECTIVE) || (rest < end && *rest != ' ') ||
               pfk_text_parse_directive(parser, rest, end);
    }
    if (!indent)
        return parse_header(parser, text, end);
    if (!parser->open)
        return fail_expecting(parser, "'name:total:head' in the first column", text);
    parser->open = PFK_MIN(parser->open, indent);
    if (*text != '!')
        return fail_expecting(parser, "a line offset", text);
    if (indent > 1 && parser->open == 1 && starts_with(text, "!Flat"))
        pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED,
                         "!Flat with more than one space before it");
    parser->metadata_indent = indent;
    return parse_metadata(parser, text, end);
}

static bool parse_line(pfk_text_parser *parser, const char *newline)
{
    size_t indent = pfk_count_indent(parser->line);
    /* As in LLVM, a line that is indented too far belongs to the innermost open function. */
    size_t depth = PFK_MIN(indent, parser->open);
    const char *start = parser->line + indent;
    if (pfk_likely(depth && pfk_is_digit(*start))) {
        if (pfk_unlikely(indent == parser->metadata_indent))
            pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED,
                             "a line after its function's metadata");
        parser->open = depth;
        return parse_located(parser, start, newline);
    }
    /* Joining files can put one anywhere. */
    if (!indent && starts_with(start, PFK_BOM)) {
        start += strlen(PFK_BOM);
        pfk_text_observe(parser,
                         strchr("# \n", *start) ? PFK_DIAGNOSTIC_REJECTED : PFK_DIAGNOSTIC_MISREAD,
                         "a byte order mark");
    }
    indent += (size_t)(pfk_skip_spaces(start) - start);
    return parse_other(parser, indent, pfk_skip_spaces(start), newline);
}

/*
 * With an observer, tell it of the error and go on. The function that the line may belong to is
 * parsed to its end and dropped; where there is none, one without a name stands in.
 */
__attribute__((cold)) static bool skip_bad_line(pfk_text_parser *parser)
{
    const pfk_observer *observer = parser->observer;
    if (!observer || parser->err->code == PFK_E_MEMORY)
        return false;
    parser->err->line = pfk_text_line(parser);
    observer->see(observer->user, PFK_DIAGNOSTIC_BY_CODE, parser->err, parser->pool,
                  pfk_text_function(parser));
    parser->skipped_lines = true;
    if (*pfk_skip_spaces(parser->line) == '#')
        return true;
    drop_unclosed_frames(&parser->keys);
    if (!parser->open &&
        !((pfk_vec_push(&parser->keys.frames, (pfk_frame){0}) || pfk_fail_memory(parser->err)) &&
          begin_function(parser, 0, 0)))
        return false;
    if (*parser->line != ' ')
        parser->builder->start->name = 0;
    parser->is_damaged = true;
    parser->metadata_indent = 0;
    return true;
}

/* Parse the lines that end in the `size` bytes at `base`. The first starts at `parser->line`. */
static bool parse_stretch(pfk_text_parser *parser, char *text, const char *base, size_t size,
                          bool dirty)
{
    uint16_t ends[PFK_LINE_ENDS_ROOM];
    size_t count = pfk_find_line_ends(base, size, ends);
    bool has_shortcut = !dirty && (size_t)(base + size - parser->line) <= PFK_MAX_NAME_SIZE;
    for (size_t i = 0; i < count; i++) {
        if (has_shortcut && parser->line - text >= PFK_USUAL_LOOKBACK && !parser->stand_in) {
            if (!pfk_builder_reserve(parser->builder, count - i) ||
                !pfk_vec_reserve(&parser->numbered.names, count - i))
                return pfk_fail_memory(parser->err);
            if ((i += pfk_take_usual_lines(parser, base, ends + i, count - i)) == count)
                break;
        }
        const char *newline = base + ends[i];
        parser->place.line++;
        if (!((!dirty || pfk_text_clean_line(parser, text + (parser->line - text), newline + 1)) &&
              parse_line(parser, newline)) &&
            !skip_bad_line(parser))
            return false;
        parser->line = newline + 1;
    }
    return true;
}

bool pfk_text_parse(pfk_text_parser *parser, char *text, char *end)
{
    size_t size = (size_t)(end - text);
    bool dirty = memchr(text, '\r', size) || memchr(text, '\t', size) || memchr(text, 0, size);
    if (!parser->nodes && !((parser->nodes = pfk_allocate(PFK_DEPTHS, sizeof *parser->nodes)) &&
                            pfk_restart_numbers(&parser->numbered)))
        return pfk_fail_memory(parser->err);
    parser->excused_spaces = 0;
    parser->line = text;
    for (size_t at = 0; at < size; at += PFK_LINE_STRETCH)
        if (!parse_stretch(parser, text, text + at, PFK_MIN(size - at, PFK_LINE_STRETCH), dirty))
            return false;
    return end_function(parser) && complete_functions(parser);
}

void pfk_text_parser_free(pfk_text_parser *parser)
{
    free(parser->nodes);
    free(parser->keys.frames.items);
    pfk_numbered_free(&parser->numbered);
    free(parser->symbols.items);
    free(parser->names.items);
    free(parser->without_checksum.items);
}
