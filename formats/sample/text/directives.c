/*
 *     #!profkit version 1
 *     #!profkit flags NAME...
 *     #!profkit timer-samples NUMBER
 *     #!profkit events NAME...
 *     #!profkit symbol NAME
 */
#include "formats/sample/text/parse.h"
#include "formats/sample/text/scan.h"

/* The length of the word at `*text`, which then moves to the next. */
static size_t take_word(const char **text, const char *end)
{
    const char *start = *text;
    const char *space = memchr(start, ' ', (size_t)(end - start));
    *text = space ? pfk_skip_spaces(space) : end;
    return (size_t)((space ? space : end) - start);
}

static bool parse_version(pfk_text_parser *parser, const char *text, const char *end)
{
    uint64_t version = 0;
    const char *after = pfk_scan_number(text, &version);
    if (!after || after != end || version != PFK_DIRECTIVES_VERSION)
        return pfk_fail(parser->err, PFK_E_UNSUPPORTED,
                        "directives of version '%s'; this profkit reads version %d",
                        pfk_excerpt_of(text, (size_t)(end - text)).text, PFK_DIRECTIVES_VERSION);
    if (!parser->preamble->complete)
        parser->preamble->has_version = true;
    return true;
}

static bool parse_flags(pfk_text_parser *parser, const char *text, const char *end)
{
    uint32_t flags = 0;
    while (text < end) {
        const char *word = text;
        size_t size = take_word(&text, end);
        uint32_t flag = pfk_flag_named(&pfk_sample_family, word, size);
        if (!flag)
            return pfk_fail(parser->err, PFK_E_MALFORMED, "unknown flag '%s'",
                            pfk_excerpt_of(word, size).text);
        flags |= flag;
    }
    pfk_text_preamble *preamble = parser->preamble;
    if (!preamble->complete) {
        preamble->has_flags = true;
        preamble->flags |= flags;
        return true;
    }
    return (flags | (preamble->flags & PFK_CONTEXTS)) == preamble->flags ||
           pfk_fail(parser->err, PFK_E_MISMATCH,
                    "these flags differ from those at the top of the file; if files were joined, "
                    "merge them instead");
}

/* Further down, where files were joined, it can only repeat what is known. */
static bool add_measurement(pfk_text_parser *parser, pfk_measurement part)
{
    pfk_measurement *known = &parser->preamble->measurement;
    if (!parser->preamble->complete)
        pfk_add_measurement(known, &part);
    return !parser->preamble->complete ||
           (part.timer_samples ? known->timer_samples > 0 : !strcmp(part.events, known->events)) ||
           pfk_fail(parser->err, PFK_E_MISMATCH,
                    "these samples or events differ from those at the top of the file; if files "
                    "were joined, merge them instead");
}

static bool parse_timer_samples(pfk_text_parser *parser, const char *text, const char *end)
{
    pfk_measurement part = {0};
    if (pfk_scan_number(text, &part.timer_samples) != end)
        return pfk_fail(parser->err, PFK_E_MALFORMED, "expected a number of samples");
    return add_measurement(parser, part);
}

static bool parse_events(pfk_text_parser *parser, const char *text, const char *end)
{
    pfk_measurement part = {0};
    pfk_add_events(&part, text, (size_t)(end - text));
    return add_measurement(parser, part);
}

static bool parse_symbol(pfk_text_parser *parser, const char *text, const char *end)
{
    size_t size = (size_t)(end - text);
    if (!size || size > PFK_MAX_NAME_SIZE)
        return pfk_fail(parser->err, PFK_E_MALFORMED, "expected a name of 1 byte to 16 MiB");
    pfk_text_mention symbol = {parser->place, pfk_intern_string(parser->pool, text, size)};
    return (symbol.id && pfk_vec_push(&parser->symbols, symbol)) || pfk_fail_memory(parser->err);
}

bool pfk_text_parse_directive(pfk_text_parser *parser, const char *text, const char *end)
{
    static const struct {
        const char *word;
        bool (*parse)(pfk_text_parser *parser, const char *text, const char *end);
    } directives[] = {{"version", parse_version},
                      {"flags", parse_flags},
                      {"timer-samples", parse_timer_samples},
                      {"events", parse_events},
                      {"symbol", parse_symbol}};

    const char *word = text = PFK_MIN(pfk_skip_spaces(text), end);
    size_t size = take_word(&text, end);
    for (size_t i = 0; i < PFK_COUNT_OF(directives); i++)
        if (strlen(directives[i].word) == size && !memcmp(directives[i].word, word, size))
            return directives[i].parse(parser, text, end);
    return pfk_fail(
        parser->err, PFK_E_MALFORMED,
        "unknown directive '%s'; there are version, flags, timer-samples, events and symbol",
        pfk_excerpt_of(word, size).text);
}
