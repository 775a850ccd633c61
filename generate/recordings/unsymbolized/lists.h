/* The text in which llvm-profgen and AutoFDO both keep counts: lists, each led by its length. */
#ifndef PFK_GENERATE_RECORDINGS_UNSYMBOLIZED_LISTS_H
#define PFK_GENERATE_RECORDINGS_UNSYMBOLIZED_LISTS_H

#include "base/files/input.h"

/* A place in such a text. A copy can look ahead. */
typedef struct pfk_list_text {
    const char *at, *end; /* of the current line, trimmed; equal after the last */
    const char *next, *text_end;
    uint64_t line;
    pfk_error *err;
} pfk_list_text;

typedef enum pfk_listed_kind {
    PFK_LISTED_RANGE,   /* FROM-TO:COUNT */
    PFK_LISTED_ADDRESS, /* FROM:COUNT */
    PFK_LISTED_BRANCH,  /* FROM->TO:COUNT */
} pfk_listed_kind;

typedef struct pfk_listed_count {
    uint64_t from, to, count;
    pfk_listed_kind kind;
} pfk_listed_count;

typedef PFK_VEC(pfk_listed_count) pfk_listed_counts;

/* Start at the first line. After `size` bytes there is room for 1 + PFK_SCAN_MARGIN more. */
void pfk_begin_lists(pfk_list_text *text, char *bytes, size_t size);

/* Load all of the input into `bytes`, which the caller frees, and start there. */
PFK_NODISCARD bool pfk_load_lists(pfk_list_text *text, pfk_input *input, pfk_buffer *bytes,
                                  pfk_error *err);

/* This passes over blank lines. */
void pfk_next_list_line(pfk_list_text *text);

bool pfk_is_at_number(const pfk_list_text *text, uint64_t *value);

static inline bool pfk_is_at_comment(const pfk_list_text *text)
{
    return text->end - text->at >= 2 && !memcmp(text->at, "//", 2);
}

bool pfk_fail_expecting(const pfk_list_text *text, const char *what);

/* Append one list. */
PFK_NODISCARD bool pfk_read_list(pfk_list_text *text, pfk_listed_kind kind,
                                 pfk_listed_counts *list);

#endif
