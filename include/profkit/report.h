/* One HTML page about a profile, or about two. It needs no network and no other file. */
#ifndef PROFKIT_REPORT_H
#define PROFKIT_REPORT_H

#include <profkit/annotate.h>
#include <profkit/io.h>
#include <profkit/program.h>

#define PFK_DEFAULT_REPORT_FUNCTIONS 30000

typedef struct pfk_report_options {
    pfk_read_options read;      /* its threads serve the whole call */
    const char *baseline;       /* the path of an earlier profile, to show what moved since */
    const pfk_program *program; /* to show the source and what is stale, and to spell hashes */
    bool mangled;               /* spell names only as the profiles do */
    /*
     * The page holds at most this many functions, and ten times as many frames and lines: the
     * hottest. It says what it lacks, and so does a warning.
     */
    size_t max_functions;
    pfk_program_provider provider; /* instead of `program` */
    const pfk_profile
        *baseline_profile; /* the baseline, in memory; `baseline` then only names it */
    /*
     * What follows --program in the commands that the page suggests: the program's path, any
     * options that it takes to open it, and NULL. May be NULL.
     */
    const char *const *program_words;
    pfk_source_directories source_directories; /* with any, a program without lines is an error */
    bool omit_source;                          /* the page holds no source code */
    PFK_ROOM_TO_GROW(3);
} pfk_report_options;

/*
 * Read `input` as pfk_read_path() does, check it as pfk_validate_files() does, and write the page
 * to `path` as pfk_write_file() does. Findings are no failure. `options` may be NULL. The bytes do
 * not depend on the thread count.
 */
PFK_API PFK_NODISCARD bool pfk_report(const char *input, const char *path,
                                      const pfk_report_options *options, pfk_error *err);

/* The same for a profile in memory, which the page calls `name`; see pfk_validate_profile(). */
PFK_API PFK_NODISCARD bool pfk_report_profile(const pfk_profile *profile, const char *name,
                                              const char *path, const pfk_report_options *options,
                                              pfk_error *err);

#endif
