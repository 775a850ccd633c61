/* Finding a test profile's names and contexts in a base profile, whatever their pools. */
#ifndef PFK_VIEW_COMPARE_COUNTERPARTS_H
#define PFK_VIEW_COMPARE_COUNTERPARTS_H

#include "model/sample/profile.h"

/* By an id in the test's pool: the id of its twin in the base's, or 0. No two have one twin. */
typedef struct pfk_twins {
    uint32_t *names, *contexts;
    bool base_spells_better; /* the test has GUIDs for which the base has strings */
} pfk_twins;

/*
 * A string and its GUID are twins. `contexts` is made only if `with_contexts`. `threads` is a
 * result of pfk_thread_count(). Free the twins either way.
 */
PFK_NODISCARD bool pfk_find_twins(const pfk_profile *base, const pfk_profile *test,
                                  bool with_contexts, unsigned threads, pfk_twins *twins,
                                  pfk_error *err);
void pfk_twins_free(pfk_twins *twins);

/* Profiles that differ in one of these have no place in common. */
#define PFK_PLACE_FLAGS                                                                            \
    (PFK_CONTEXTS | PFK_PROBES | PFK_FLOW | PFK_BLOCKS | PFK_NO_BRANCHES | PFK_DEPTH_FIRST)

/* Fail with PFK_E_MISMATCH if they differ in PFK_FLOW, PFK_BLOCKS or `flags` of the above. */
PFK_NODISCARD bool pfk_check_comparable(const pfk_profile *base, const pfk_profile *test,
                                        uint32_t flags, pfk_error *err);

#endif
