/* Parsing the lines of fdata. They are independent, so threads can share a file. */
#ifndef PFK_FORMATS_BOLT_FDATA_PARSE_H
#define PFK_FORMATS_BOLT_FDATA_PARSE_H

#include "formats/bolt/fdata/fdata.h"
#include "formats/stream.h"

/* What the headers say. It changes only until the first record. */
typedef struct pfk_fdata_headers {
    bool complete;
    uint32_t flags;
} pfk_fdata_headers;

/* One thread's. */
typedef struct pfk_fdata_parser {
    _Alignas(PFK_CACHE_LINE) pfk_pool *pool;
    pfk_fdata_headers *headers;
    /* For the caller to take. A run of lines with one source is (its name, its first record). */
    PFK_VEC(pfk_bolt_record) records;
    PFK_VEC(pfk_sort_item) runs;
    pfk_bolt_builder *builder;
    pfk_bolt_body joined; /* the lines of a function that are not next to each other */
    pfk_ids events;

    pfk_text_block *block;
    pfk_error *err;
    pfk_bytes spelling; /* of the latest source in this block, which the next line often shares */
    uint32_t source;
    pfk_buffer unescaped;

    /* These matter only with an observer, and then there is one parser. */
    pfk_observer *observer;
    pfk_diagnostic_counts diagnostics;
    bool has_memory_lines, is_rest_ignored;
} pfk_fdata_parser;

PFK_NODISCARD bool pfk_fdata_parse(pfk_fdata_parser *parser, pfk_text_block *block, pfk_error *err);

void pfk_fdata_parser_free(pfk_fdata_parser *parser);

#endif
