/* The tabs and carriage returns that editors leave in a line. */
#include "formats/sample/text/parse.h"

/* What LLVM cannot take of those in the line, which ends at `end`; or NULL. */
static const char *stray_blank(const char *line, const char *end, pfk_diagnostic *diagnostic)
{
    const char *content = pfk_skip_spaces(line);
    /* LLVM skips the byte after a location's colon, whatever it is. */
    const char *rest = content + strspn(content, "0123456789.");
    bool skips_tab =
        content > line && rest[0] == ':' && rest[1] == '\t' && !strchr(" \t\r\n", rest[2]);
    rest = skips_tab ? rest + 2 : content;
    const char *blank = rest + strcspn(rest, "\t\r\n");
    if (*content == '#' || blank + (*blank == '\r') == end)
        return NULL;
    const char *colon = memchr(content, ':', (size_t)(blank - content));
    if (*content == '!' && colon) /* LLVM trims the number */
        return NULL;
    bool joins_targets = colon && memchr(colon + 1, ':', (size_t)(blank - colon - 1)) &&
                         blank + strspn(blank, " \t\r") < end;
    *diagnostic = joins_targets ? PFK_DIAGNOSTIC_MISREAD : PFK_DIAGNOSTIC_REJECTED;
    return *blank == '\t' ? "a tab" : "a second carriage return";
}

bool pfk_text_clean_line(pfk_text_parser *parser, char *text, const char *limit)
{
    char *end = memchr(text, '\n', (size_t)(limit - text));
    if (memchr(text, 0, (size_t)(end - text)))
        return pfk_fail(parser->err, PFK_E_MALFORMED,
                        "a NUL byte: the file is damaged, or not a sample profile");
    pfk_diagnostic diagnostic = PFK_DIAGNOSTIC_REJECTED;
    const char *stray = parser->observer ? stray_blank(text, end, &diagnostic) : NULL;
    parser->excused_spaces = stray ? SIZE_MAX : end > text && end[-1] == '\r';
    while (end > text && pfk_is_blank(end[-1]))
        *--end = ' ';
    if (memchr(text, '\r', (size_t)(end - text)))
        return pfk_fail(parser->err, PFK_E_MALFORMED,
                        "a carriage return inside a line; end lines with LF or CRLF");
    char *tab = memchr(text, '\t', (size_t)(end - text));
    const char *content = tab ? text + strspn(text, " \t") : NULL;
    for (; tab; tab = memchr(tab, '\t', (size_t)(end - tab))) {
        if (*content != '#' && tab < content)
            return pfk_fail(parser->err, PFK_E_MALFORMED,
                            "the line is indented with a tab; use one space for each level");
        if (*content != '#' && (content == text || !strchr("0123456789: ", tab[-1])))
            return pfk_fail(parser->err, PFK_E_MALFORMED, "a tab inside a name");
        *tab = ' ';
    }
    if (stray)
        pfk_text_observe(parser, diagnostic, stray);
    return true;
}
