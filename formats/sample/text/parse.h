/* Parsing a block of whole functions. Blocks are independent, so threads can share a file. */
#ifndef PFK_FORMATS_SAMPLE_TEXT_PARSE_H
#define PFK_FORMATS_SAMPLE_TEXT_PARSE_H

#include "formats/sample/text/numbered.h"
#include "formats/sample/text/text.h"
#include "formats/select.h"
#include "formats/stream.h"

/* What comes before and with the first header. Only then does it change. */
typedef struct pfk_text_preamble {
    bool complete;
    bool has_version, has_flags;
    uint32_t flags;
    pfk_measurement measurement;
} pfk_text_preamble;

typedef struct pfk_text_mention {
    pfk_text_place place;
    uint32_t id;
} pfk_text_mention;

typedef PFK_VEC(pfk_text_mention) pfk_text_mentions;

/* One thread's. It gathers findings over all the blocks that it parses. */
typedef struct pfk_text_parser {
    _Alignas(PFK_CACHE_LINE) pfk_builder *builder;
    pfk_pool *pool;
    pfk_text_preamble *preamble;
    pfk_error *err;
    pfk_text_place place;
    size_t open;     /* how many nodes are open: 0 before the first header */
    uint32_t *nodes; /* by depth, the builder's index of each open node */
    bool root_has_checksum;
    /* NULL, or the only function that is asked for: [1] if there are contexts, else [0]. */
    const pfk_selection *only;
    uint32_t stand_in; /* if not 0, this function's body is only checked, and has this for names */
    /* The builder's latest functions have no context yet, and numbers in place of ids. */
    pfk_context_batch keys;
    pfk_numbered numbered;

    uint32_t implied_flags;
    bool has_plain_name, has_hash_name; /* one that is not a number; a number of a hash's size */
    pfk_text_mentions symbols;
    pfk_text_mentions without_checksum; /* headers, by the builder's function index */

    /* These matter only with an observer. */
    const pfk_observer *observer;
    const char *line;
    uint64_t lines_before;                   /* this block */
    uint64_t header_lines[PFK_INTERN_BATCH]; /* of `keys` */
    size_t metadata_indent; /* of the latest metadata line since a header or inlinee; or 0 */
    size_t excused_spaces;  /* at the line's end, which were something else in the file */
    bool is_damaged;        /* the open function has a bad line, and will be dropped */
    bool skipped_lines;
    pfk_diagnostic_counts diagnostics;
    PFK_VEC(pfk_sort_item) names;
} pfk_text_parser;

static inline uint64_t pfk_text_line(const pfk_text_parser *parser)
{
    return parser->lines_before + parser->place.line;
}

/* The name of the function that the line is in, or 0. */
static inline uint32_t pfk_text_function(pfk_text_parser *parser)
{
    return parser->open && *parser->line == ' '
               ? pfk_numbered_name(&parser->numbered, parser->builder->start->name)
               : 0;
}

/*
 * Parse [text, end), which ends with a newline, may be changed, and is followed by
 * PFK_SCAN_MARGIN readable bytes. `place.line` counts its lines, and on failure is the bad one.
 */
PFK_NODISCARD bool pfk_text_parse(pfk_text_parser *parser, char *text, char *end);

enum {
    PFK_USUAL_LOOKBACK = 16
};

/*
 * Take up to `count` lines from `parser->line` on, for as long as they are of the usual forms, and
 * return their number. Line i ends at `base + ends[i]`. The caller sees to it that the builder and
 * the numbered names have room for them, that none is longer than a name may be, and that
 * PFK_USUAL_LOOKBACK bytes before the first can be read.
 */
size_t pfk_take_usual_lines(pfk_text_parser *parser, const char *base, const uint16_t *ends,
                            size_t count);

void pfk_text_parser_free(pfk_text_parser *parser);

/* Parse what follows PFK_DIRECTIVE on a line, which has no blanks at its end. */
PFK_NODISCARD bool pfk_text_parse_directive(pfk_text_parser *parser, const char *text,
                                            const char *end);

/* Tell the observer, if there is one, that the line has PFK_DIAGNOSTIC_REJECTED or
 * PFK_DIAGNOSTIC_MISREAD. */
__attribute__((cold)) void pfk_text_observe(pfk_text_parser *parser, pfk_diagnostic diagnostic,
                                            const char *cause);

/* Turn the CR of a CRLF, and tabs that can only be separators, into spaces. Refuse the rest. */
PFK_NODISCARD bool pfk_text_clean_line(pfk_text_parser *parser, char *text, const char *limit);

/* Tell the observer of what LLVM cannot take in " name:count name:count". */
void pfk_text_observe_vtables(pfk_text_parser *parser, const char *text, const char *end);

/* Tell the observer if two of the latest `count` records have one name. */
PFK_NODISCARD bool pfk_text_observe_repeats(pfk_text_parser *parser, size_t count);

#endif
