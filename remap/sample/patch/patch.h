/*
 * A unified diff, as what it does to the lines of each file. All lists are in the order of the
 * patch, so one file's part of each ascends by line number.
 */
#ifndef PFK_REMAP_SAMPLE_PATCH_PATCH_H
#define PFK_REMAP_SAMPLE_PATCH_PATCH_H

#include "base/memory/buffer.h"

#include <profkit/remap.h>

#define PFK_UNPAIRED UINT32_MAX

typedef struct pfk_patch_line {
    const char *text; /* without its marker and its line ending */
    uint32_t file, number;
    uint32_t pair; /* of a removed line, the index of the added one that it became; and back */
} pfk_patch_line;

typedef PFK_VEC(pfk_patch_line) pfk_patch_lines;

/* Removed and added lines with no unchanged one between them. Either count may be 0. */
typedef struct pfk_patch_change {
    uint32_t old_line, new_line; /* where it starts */
    uint32_t first_removed, removed_count;
    uint32_t first_added, added_count;
} pfk_patch_change;

typedef struct pfk_patch_file {
    const char *old_path, *new_path; /* without the roots of the two trees; NULL if there is none */
    bool is_renamed;                 /* as opposed to compared with a copy, such as a.c.orig */
    uint64_t header_line;            /* in the patch */
    uint32_t first_change, change_count;
    uint32_t first_context, context_count;
} pfk_patch_file;

struct pfk_patch {
    pfk_buffer text;  /* holds the paths and lines */
    const char *name; /* for messages */
    PFK_VEC(pfk_patch_file) files;
    PFK_VEC(pfk_patch_change) changes;
    pfk_patch_lines removed, added, context; /* context lines have their old numbers */
};

/* What becomes of one line of an old file. */
typedef struct pfk_line_fate {
    const pfk_patch_file *file;      /* where it is now; NULL if it was deleted */
    uint32_t number;                 /* likewise */
    const char *old_text, *new_text; /* NULL unless the patch shows the line */
} pfk_line_fate;

pfk_line_fate pfk_follow_line(const pfk_patch *patch, const pfk_patch_file *file, uint32_t number);

/* The text of a line of the new file; NULL unless the patch shows it. */
const char *pfk_new_line_text(const pfk_patch *patch, const pfk_patch_file *file, uint32_t number);

#endif
