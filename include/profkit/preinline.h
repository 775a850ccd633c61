/* Planning the inlining of a context-sensitive profile, as llvm-profgen's pre-inliner does. */
#ifndef PROFKIT_PREINLINE_H
#define PROFKIT_PREINLINE_H

#include <profkit/program.h>

/* Sizes are bytes of code. */
typedef struct pfk_inline_budget {
    /* A function may grow to `growth` times its size, but to at least and at most these. */
    uint32_t growth, min_size, max_size;
    /* The size below which a call is inlined: at a cold site, and in hundreds at the hottest. */
    uint32_t cold_threshold, hot_threshold;
    uint32_t previous_multiplier; /* of that, for a call that the profiled binary had inlined */
} pfk_inline_budget;

/* LLVM's. */
#define PFK_DEFAULT_INLINE_BUDGET {12, 100, 50000, 0, 1500, 100}

/* The steps run in this order. */
typedef struct pfk_preinline_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    pfk_thresholds thresholds;

    /* Its functions' PFK_ALWAYS_INLINE and PFK_NOINLINE are put on all their contexts. */
    const pfk_program *attributes;

    bool no_planning;
    const pfk_inline_budget *budget;
    bool charge_always_inline; /* count such callees against the budget */
    bool replay;               /* inline what the profiled binary had inlined, within the budget */
    bool size_by_locations; /* a context's size is its number of locations; so without a program */

    /* As in pfk_cold_contexts, but below the hot threshold. Trimming alone spares planned inlinees.
     */
    bool merge_cold, trim_cold;
    uint32_t cold_frames;

    bool keep_contexts; /* default: nest them, as pfk_nest_profile() does */
    bool merged_bases;
    bool mark_all; /* give everything PFK_SHOULD_INLINE */
    PFK_ROOM_TO_GROW(8);
} pfk_preinline_options;

/*
 * Choose the contexts to inline, give them PFK_SHOULD_INLINE, and add the others to the profiles of
 * their functions. Earlier choices are forgotten. `program`, which may be NULL, gives sizes and
 * attributes. Fails with PFK_E_MISMATCH if the profile has no contexts. A failure changes
 * nothing.
 */
PFK_API PFK_NODISCARD bool pfk_preinline(pfk_profile *profile, const pfk_program *program,
                                         const pfk_preinline_options *options, pfk_error *err);

/*
 * Make a program that has only the names and inline attributes in these files, which are LLVM IR
 * text or program descriptions. On failure `*attributes` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_read_inline_attributes(const char *const *paths, size_t count,
                                                      pfk_program **attributes, pfk_error *err);

#endif
