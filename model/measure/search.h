/*
 * Finding functions by a name as a person types it. These are tried in turn, and the first that
 * finds any settles it:
 *
 * 1. The name as the profile has it, or as a report prints it with its file or suffix. A name and
 * its GUID, also in decimal, are the same name.
 * 2. The symbol without its file or suffix ("f" for "a.c;f", "f.__uniq.1" or "f/1"), or the
 *    demangled name. Spaces, ABI tags, template arguments and parameters may be left out, and
 *    "const" may stand before its type. Rust's "<Type as Trait>::f" is also "Type::f" and
 * "Trait::f".
 * 3. The same without some of the outer scopes: "find" or "table::find" for "lib::table::find".
 */
#ifndef PFK_MODEL_MEASURE_SEARCH_H
#define PFK_MODEL_MEASURE_SEARCH_H

#include "model/profile.h"

/* Names to search among, in name order. */
typedef struct pfk_candidates {
    const pfk_pool *pool;
    pfk_ids names;
} pfk_candidates;

/* Append the candidates that `typed` finds, if any. False for lack of memory. */
PFK_NODISCARD bool pfk_search_names(const pfk_candidates *among, const char *typed, pfk_ids *found);

/* Fail with PFK_E_NOT_FOUND, and suggest the nearest candidate if one is near. */
PFK_NODISCARD bool pfk_fail_not_found(const pfk_candidates *among, const char *typed,
                                      pfk_error *err);

/*
 * Fill an empty list with the profile's functions that `typed` finds, in name order. Those that are
 * only inlined, or only callers in a context, count too. Fails if there is none. Free the list's
 * items either way.
 */
PFK_NODISCARD bool pfk_search_functions(const pfk_profile *profile, const char *typed,
                                        pfk_ids *found, pfk_error *err);

/* By name id, to free(): whether `typed` finds it. `typed` may be NULL. NULL for lack of memory. */
bool *pfk_mark_found(const pfk_profile *profile, const char *typed);

#endif
