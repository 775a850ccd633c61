/* What reports are made of: names, figures and columns. */
#ifndef PFK_VIEW_SHOW_WORDS_H
#define PFK_VIEW_SHOW_WORDS_H

#include "base/files/output.h"
#include "base/text/printable.h"
#include "model/profile.h"

#include <profkit/show.h>

/* The demangled names of one pool, each made when first wanted. Threads may share it. */
typedef struct pfk_glossary pfk_glossary;

/* NULL for lack of memory. Names that the pool gets afterwards stay mangled. */
pfk_glossary *pfk_glossary_new(const pfk_pool *pool);
void pfk_glossary_free(pfk_glossary *glossary);

typedef struct pfk_spelling {
    pfk_glossary *demangled; /* of the names' pool; NULL leaves them mangled */
    bool escape;             /* see pfk_put_printable() */
} pfk_spelling;

/* Escapes as the style says, and does not demangle. */
pfk_spelling pfk_spelling_for(pfk_report_style style, const pfk_output *output);

/* Text that needs no demangling. */
void pfk_spell_text(pfk_buffer *out, pfk_spelling spelling, const char *bytes, size_t size);

/* The demangled form of a string. False, with nothing appended, if it has none without escapes. */
bool pfk_put_readable(pfk_buffer *out, const pfk_interned *name);

void pfk_spell_name(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool, uint32_t name);
void pfk_spell_context(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                       uint32_t context);

/* Fill the line that starts at offset `line` of `out` up to `column`, with one space at least. */
static inline void pfk_pad_to(pfk_buffer *out, size_t line, size_t column)
{
    size_t width = out->size - line;
    pfk_put_spaces(out, width < column ? column - width : 1);
}

/* End the line that starts at offset `line`, cut to fit `columns` unless that is 0. */
void pfk_end_line(pfk_buffer *out, size_t line, size_t columns);

/* "12.50%". */
void pfk_put_percent(pfk_buffer *out, double percent, unsigned decimals);

/* A percentage of `whole`. If that is 0, it is 0, or what LLVM prints for that. */
void pfk_put_portion(pfk_buffer *out, pfk_report_style style, uint64_t part, uint64_t whole,
                     unsigned decimals);

/* "1,234,567". */
typedef struct pfk_figure {
    char text[28];
} pfk_figure;

pfk_figure pfk_figure_of(uint64_t number);

/* "12.50%". */
pfk_figure pfk_share_figure(double share);

/* "+12.50%" or "-12.50%": the sign of `sign`, and the size of `share`. */
pfk_figure pfk_change_figure(int sign, double share);

/* 0 if `whole` is 0. */
static inline double pfk_share_of(pfk_u128 part, pfk_u128 whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static inline uint64_t pfk_saturated(pfk_u128 sum)
{
    return (uint64_t)PFK_MIN(sum, UINT64_MAX);
}

/* Write one report. What it leaves in `text` is written after it. */
typedef bool pfk_report_writer(const void *context, pfk_output *output, pfk_buffer *text,
                               pfk_error *err);

/* Replace the file at `path` with a report. */
PFK_NODISCARD bool pfk_write_report(const char *path, pfk_report_writer *write, const void *context,
                                    pfk_error *err);

/* Append one to `out`. */
PFK_NODISCARD bool pfk_put_report(pfk_buffer *out, pfk_report_writer *write, const void *context,
                                  pfk_error *err);

#endif
