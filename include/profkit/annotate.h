/* A profile's counts beside the lines of the source. */
#ifndef PROFKIT_ANNOTATE_H
#define PROFKIT_ANNOTATE_H

#include <profkit/program.h>
#include <profkit/show.h>

/* Directories to search for source files, before the places where they were compiled. */
typedef struct pfk_source_directories {
    const char *const *paths;
    size_t count;
} pfk_source_directories;

typedef struct pfk_annotate_options {
    pfk_report_style style;
    bool json;
    /* Only the functions that this name finds, as in pfk_profile_search(), and all their lines. */
    const char *only_function;
    size_t top; /* the most functions; default: all that have samples */
    pfk_source_directories source_directories;
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    PFK_ROOM_TO_GROW(8);
} pfk_annotate_options;

/*
 * Write each function's source with its counts and call targets, the hottest first. Inlined copies
 * and contexts are added up. Load `program` with `source_lines`. A source file that is missing or
 * has changed is not shown: the output and a warning say so, and the counts keep their line
 * numbers.
 *
 * Writes to `path` as pfk_write_file() does; "-" is standard output. `options` may be NULL.
 */
PFK_API PFK_NODISCARD bool pfk_annotate(const pfk_profile *profile, const pfk_program *program,
                                        const char *path, const pfk_annotate_options *options,
                                        pfk_error *err);

#endif
