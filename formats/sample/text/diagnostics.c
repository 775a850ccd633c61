/* Text that this parser reads, and LLVM's refuses or reads otherwise. */
#include "formats/sample/text/parse.h"
#include "formats/sample/text/scan.h"

void pfk_text_observe(pfk_text_parser *parser, pfk_diagnostic diagnostic, const char *cause)
{
    if (!pfk_count_diagnostic(parser->observer, &parser->diagnostics, diagnostic))
        return;
    pfk_error what;
    pfk_error_set(&what, PFK_E_MALFORMED, pfk_text_line(parser), PFK_NO_OFFSET, "%s, %s", cause,
                  diagnostic == PFK_DIAGNOSTIC_REJECTED ? "for which the compiler refuses the file"
                                                        : "which the compiler misreads");
    parser->observer->see(parser->observer->user, diagnostic, &what, parser->pool,
                          pfk_text_function(parser));
}

void pfk_text_observe_vtables(pfk_text_parser *parser, const char *text, const char *end)
{
    for (const char *colon; parser->observer && text < end && (colon = pfk_count_colon(text, end));
         text = colon + 1 + strspn(colon + 1, "0123456789")) {
        if (memchr(text, ':', (size_t)(colon - text))) {
            pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED, "a colon in a vtable's name");
            return;
        }
    }
}

bool pfk_text_observe_repeats(pfk_text_parser *parser, size_t count)
{
    const pfk_record *records = parser->builder->next - count;
    if (!pfk_vec_reserve(&parser->names, count))
        return pfk_fail_memory(parser->err);
    pfk_sort_item *names = parser->names.items;
    for (size_t i = 0; i < count; i++)
        if (!(names[i].key = pfk_numbered_name(&parser->numbered, records[i].name)))
            return pfk_fail_memory(parser->err);
    if (!pfk_sort(names, count))
        return pfk_fail_memory(parser->err);
    for (size_t i = 1; i < count; i++) {
        if (names[i].key != names[i - 1].key)
            continue;
        if (pfk_is_target(records))
            pfk_text_observe(parser, PFK_DIAGNOSTIC_MISREAD, "a call target twice on one line");
        else
            pfk_text_observe(parser, PFK_DIAGNOSTIC_REJECTED, "a vtable twice on one line");
        break;
    }
    return true;
}
