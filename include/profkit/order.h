/* Ordering functions for the linker, so that a program touches fewer pages of code. */
#ifndef PROFKIT_ORDER_H
#define PROFKIT_ORDER_H

#include <profkit/program.h>

typedef struct pfk_order_options {
    /* Keep this many traces, the last ones, out of the ordering, and score the order on them. */
    size_t test_traces;
    pfk_warnings warnings;
    /* Name only the symbols that it has, and use their sizes. Load it with `symbols_only`. */
    const pfk_program *program;
    bool json;
    unsigned threads; /* 0: all cores */
    PFK_ROOM_TO_GROW(6);
} pfk_order_options;

/*
 * Write a symbol ordering file to `path` as pfk_write_file() does; "-" is standard output. From an
 * instrumentation profile it brings together the functions that start at the same time, as
 * llvm-profdata does. From any other it puts the hot functions first, each near its main caller.
 * `options` may be NULL.
 */
PFK_API PFK_NODISCARD bool pfk_write_order(const pfk_profile *profile, const char *path,
                                           const pfk_order_options *options, pfk_error *err);

#endif
