/*
 * Watching a reader at work. A reader repairs, or takes no notice of, some things that a compiler
 * refuses or misreads; an observer hears of those. For it a reader also goes on after a bad line.
 */
#ifndef PFK_FORMATS_OBSERVER_H
#define PFK_FORMATS_OBSERVER_H

#include "model/profile.h"

typedef enum pfk_diagnostic {
    PFK_DIAGNOSTIC_BY_CODE, /* what an unobserved reader fails with; the error's code says more */
    PFK_DIAGNOSTIC_SECTION_TABLE,
    PFK_DIAGNOSTIC_SECTION_ORDER,
    PFK_DIAGNOSTIC_OFFSET_TABLE,
    PFK_DIAGNOSTIC_UNIQUE_FLAG,
    PFK_DIAGNOSTIC_REJECTED, /* by LLVM's reader */
    PFK_DIAGNOSTIC_MISREAD,
    PFK_DIAGNOSTIC_KINDS
} pfk_diagnostic;

typedef struct pfk_observer {
    /* Called on any thread, in any order. `name` is the function's, or 0. */
    void (*see)(void *user, pfk_diagnostic diagnostic, const pfk_error *what, pfk_pool *pool,
                uint32_t name);
    void *user;
    uint64_t
        most; /* once a thread has shown this many of a diagnostic, it may only count later ones */
    bool wants_records;
    /* The reader sets the rest. */
    uint64_t unshown[PFK_DIAGNOSTIC_KINDS];
    pfk_diagnostic failure;   /* what it means if the reader fails */
    bool is_newest_version;   /* of LLVM's binary formats */
    const pfk_family *family; /* of the format; NULL if it holds any */
    bool has_unread_data;     /* see pfk_drop_unread() */
    bool positions_are_lines;
    pfk_positions positions; /* of the functions, ascending within a section; to free() */
    /* If wanted, the file's records in order, from a family that defines the type; to free(). */
    PFK_VEC(struct pfk_observed_record) records;
} pfk_observer;

/* Show a diagnostic of the whole file, at a line. `observer` may be NULL. */
PFK_PRINTF(5)
void pfk_observe(const pfk_observer *observer, pfk_diagnostic diagnostic, pfk_pool *pool,
                 uint64_t line, const char *format, ...);

/* How often one thread has met each diagnostic. Zero it to start. */
typedef struct pfk_diagnostic_counts {
    uint64_t of[PFK_DIAGNOSTIC_KINDS];
} pfk_diagnostic_counts;

/* Count a diagnostic, and say whether it is one to show. `observer` may be NULL, here and below. */
static inline bool pfk_count_diagnostic(const pfk_observer *observer, pfk_diagnostic_counts *counts,
                                        pfk_diagnostic diagnostic)
{
    return observer && counts->of[diagnostic]++ < observer->most;
}

/* When the thread is done. */
void pfk_count_unshown(pfk_observer *observer, const pfk_diagnostic_counts *counts);

/* Note, on one thread and in the file's order, where a function is. False for lack of memory. */
PFK_NODISCARD bool pfk_observe_position(pfk_observer *observer, uint32_t context,
                                        uint64_t position);

/* The same for a function that is keyed by its name. */
PFK_NODISCARD bool pfk_observe_function(pfk_observer *observer, pfk_pool *pool, uint32_t name,
                                        uint64_t position);

#endif
