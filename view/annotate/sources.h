/* Finding the source of an annotated function, and telling whether it is what was compiled. */
#ifndef PFK_VIEW_ANNOTATE_SOURCES_H
#define PFK_VIEW_ANNOTATE_SOURCES_H

#include "view/annotate/annotation.h"

#include <profkit/annotate.h>

typedef enum pfk_source_status {
    PFK_SOURCE_FOUND,
    PFK_SOURCE_UNKNOWN,   /* the program does not say where the function is */
    PFK_SOURCE_AMBIGUOUS, /* several functions have its name, and the profile adds them up */
    PFK_SOURCE_STALE,     /* all its counts are of another build */
    PFK_SOURCE_MISSING,
    PFK_SOURCE_CHANGED,
    PFK_SOURCE_NEWER, /* than the program, which has no checksum of it */
} pfk_source_status;

/* One word, for JSON. */
const char *pfk_source_status_name(pfk_source_status status);

/* Why there is no source to show, as a clause; "" if there is. */
const char *pfk_source_status_phrase(pfk_source_status status);

typedef struct pfk_source_text {
    pfk_source_status status;
    const char *path; /* where the file was found, or else where it was compiled; may be NULL */
    uint32_t first_line, last_line;       /* of the function; 0 if it has no lines */
    const struct pfk_loaded_source *file; /* NULL unless the status is PFK_SOURCE_FOUND */
} pfk_source_text;

/* Keeps the files that it has read. Set the first two members and zero the rest. For one thread. */
typedef struct pfk_sources {
    const pfk_annotation *annotation;
    pfk_source_directories directories;
    PFK_VEC(const struct pfk_loaded_source *) files;
    pfk_table numbers;      /* by path and checksum: one more than an index into those */
    pfk_sort_item *by_file; /* the functions of the source map; NULL until needed */
    pfk_arena arena;
} pfk_sources;

/* The text lasts as long as `sources`. False for lack of memory. */
PFK_NODISCARD bool pfk_source_of(pfk_sources *sources, const pfk_annotated_function *function,
                                 pfk_source_text *text);

/* A line as the file has it, without its end. Empty unless the source was found. */
pfk_bytes pfk_source_line(const pfk_source_text *text, uint32_t line);

/* Fails if the output at this path would replace one of the files that have been read. */
PFK_NODISCARD bool pfk_check_spares_sources(const pfk_sources *sources, const char *output,
                                            pfk_error *err);

void pfk_sources_free(pfk_sources *sources);

#endif
