/* A function's name, split into the parts that may survive a rename. */
#ifndef PFK_REMAP_MATCH_NAME_H
#define PFK_REMAP_MATCH_NAME_H

#include "remap/match/feature_set.h"

/*
 * For lib::v2::table<int>::find_key(char): the base is find_key; the scopes are lib, v and table;
 * the stems are find and key; the phrases are all neighbouring words, int and char included.
 * Suffixes such as .llvm.N, ABI tags and Rust's hashes are in none of them. A GUID has only zeros.
 */
typedef struct pfk_name_parts {
    uint32_t base;
    uint32_t owner; /* the base together with the innermost scope */
    uint32_t whole; /* all of the readable name */
    pfk_feature_set scopes, stems, phrases;
    const char *symbol;
    uint32_t symbol_size; /* without suffixes */
} pfk_name_parts;

/* Zero it to start. */
typedef struct pfk_name_parser {
    pfk_buffer text, cut;
    pfk_feature_list feature_list;
} pfk_name_parser;

/* `symbol` is borrowed, and the sets go in `arena`. False for lack of memory. */
PFK_NODISCARD bool pfk_parse_name(pfk_name_parser *parser, const char *symbol, size_t size,
                                  pfk_arena *arena, pfk_name_parts *parts);

void pfk_name_parser_free(pfk_name_parser *parser);

/* From 0 to 1. The base counts most, then the innermost scope, then all the rest. */
float pfk_name_similarity(const pfk_name_parts *a, const pfk_name_parts *b);

#endif
