/* The layout of text reports: columns, cut lines, and llvm-profdata's conventions. */
#ifndef PFK_VIEW_LAYOUT_H
#define PFK_VIEW_LAYOUT_H

#include "base/files/report.h"
#include "base/text/figures.h"
#include "base/text/json.h"
#include "model/spelling.h"

#include <profkit/show.h>

/* Escapes as the style says, and does not demangle. */
pfk_spelling pfk_spelling_for(pfk_report_style style, const pfk_output *output);

/* Fill the line that starts at offset `line` of `out` up to `column`, with one space at least. */
static inline void pfk_pad_to(pfk_buffer *out, size_t line, size_t column)
{
    size_t width = out->size - line;
    pfk_put_spaces(out, width < column ? column - width : 1);
}

/* End the line that starts at offset `line`, cut to fit `columns` unless that is 0. */
void pfk_end_line(pfk_buffer *out, size_t line, size_t columns);

/* A percentage of `whole`. If that is 0, it is 0, or what LLVM prints for that. */
void pfk_put_portion(pfk_buffer *out, pfk_report_style style, uint64_t part, uint64_t whole,
                     unsigned decimals);

/* The member "name", and "demangled" if the spelling demangles and the name is mangled. */
void pfk_json_spelled_name(pfk_json *json, pfk_spelling spelling, const pfk_pool *pool,
                           uint32_t name);

#endif
