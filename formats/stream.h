/* Streaming a file of lines through a parser in blocks, on several threads. */
#ifndef PFK_FORMATS_STREAM_H
#define PFK_FORMATS_STREAM_H

#include "base/text/scan.h"
#include "formats/format.h"

/* A line, before it is known how many the earlier blocks have. */
typedef struct pfk_text_place {
    uint32_t block, line;
} pfk_text_place;

/* The text ends with a newline, may be changed, and is followed by PFK_SCAN_MARGIN zeros. */
typedef struct pfk_text_block {
    char *text, *end;
    pfk_text_place place;  /* the parser counts its lines here, and stops at a bad one */
    uint64_t lines_before; /* known only if the reader has an observer */
} pfk_text_block;

typedef struct pfk_stream {
    pfk_reader *reader;
    /* The last place in the text where a block may start, or 0. */
    size_t (*last_cut)(const char *text, size_t size);
    /* `worker` is below the reader's `threads`. An error needs no line number. */
    bool (*parse)(void *context, unsigned worker, pfk_text_block *block, pfk_error *err);
    void *context;
    /* Worker 0 is alone until it sets this, so that the others can rely on what the start says. */
    const bool *is_past_start;
    /* Set by pfk_stream_lines(). */
    bool lacks_newline;
    pfk_ids line_counts; /* by block; to free() */
} pfk_stream;

/* Of several errors, the first in the file is given. */
PFK_NODISCARD bool pfk_stream_lines(pfk_stream *stream, pfk_error *err);

/* The `last_cut` of a format whose lines stand alone. */
size_t pfk_last_line(const char *text, size_t size);

uint64_t pfk_line_number(const pfk_stream *stream, pfk_text_place place);

/* Warn if the last line had no newline. */
void pfk_report_last_line(const pfk_stream *stream);

#endif
