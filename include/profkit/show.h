/* Describing a profile in text. */
#ifndef PROFKIT_SHOW_H
#define PROFKIT_SHOW_H

#include <profkit/program.h>

/* How any report is written. */
typedef struct pfk_report_style {
    /* Spell C++ and Rust names as in the source. */
    bool demangle;
    /*
     * Give llvm-profdata's bytes: control characters in names stay as they are, except on a
     * terminal; indentation has no limit; 0 out of 0 is "-nan%"; JSON is a bare array.
     */
    bool llvm_conventions;
    PFK_ROOM_TO_GROW(2);
} pfk_report_style;

/* In the order in which they are written. */
enum pfk_show_part {
    PFK_SHOW_OVERVIEW = 1 << 0,  /* kind, flags, totals and the hottest functions */
    PFK_SHOW_FUNCTIONS = 1 << 1, /* every count, in LLVM's words */
    PFK_SHOW_JSON = 1 << 2,      /* every count, in the json format */
    PFK_SHOW_SYMBOLS = 1 << 3,
    PFK_SHOW_SUMMARY = 1 << 4,
    PFK_SHOW_HOT_LIST = 1 << 5,
    PFK_SHOW_SECTIONS = 1 << 6, /* nothing unless the profile was read from extbinary */
    /* As JSON: the figures of the overview and the summary, and the hot list if that is asked for.
     */
    PFK_SHOW_FIGURES = 1 << 7,
};

typedef struct pfk_show_options {
    uint32_t parts; /* default: the overview */
    pfk_report_style style;
    /*
     * Limits PFK_SHOW_FUNCTIONS and PFK_SHOW_JSON. It is a name or a context as in
     * pfk_read_options.only_function, or else any name that pfk_profile_search() takes.
     */
    const char *only_function;
    /* The most functions in the overview (default: 10) and in the hot list (default: all). */
    size_t top;
    /* Of this, `hot` and `per_context` apply. A stored summary is used as it is. */
    pfk_thresholds thresholds;
    unsigned threads; /* default: all cores */
    /* Give files and lines in place of probe ids and offsets. Load it with `source_lines`. */
    const pfk_program *program;
    PFK_ROOM_TO_GROW(7);
} pfk_show_options;

/* Write to `path` as pfk_write_file() does; "-" is standard output. `options` may be NULL. */
PFK_API PFK_NODISCARD bool pfk_show(const pfk_profile *profile, const char *path,
                                    const pfk_show_options *options, pfk_error *err);

#endif
