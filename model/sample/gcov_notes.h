/*
 * What gcov files say beyond the counts: which compiler reads them and, in version 3, the source
 * file of each name and when each function first ran. Only the gcov writer can store these.
 */
#ifndef PFK_MODEL_SAMPLE_GCOV_NOTES_H
#define PFK_MODEL_SAMPLE_GCOV_NOTES_H

#include "model/profile.h"

#define PFK_GCOV_FLAGS                                                                             \
    ((uint32_t)(PFK_GCOV_OF_LLVM | PFK_GCOV_OF_GCC_11 | PFK_GCOV_OF_GCC_12 | PFK_GCOV_OF_GCC_16))

/* Mark a sample profile as one for this major version of GCC. 0 leaves it as it is. */
void pfk_mark_for_gcc(pfk_profile *profile, unsigned gcc_version);

typedef struct pfk_gcov_note {
    uint32_t file;      /* a name in the pool, or 0 */
    bool has_body;      /* the name is that of a function or an inlinee, not just a call target */
    bool is_ambiguous;  /* several files have a function of this name; `file` is then 0 */
    uint64_t first_run; /* the earliest timestamp, or 0 */
} pfk_gcov_note;

/*
 * The notes are kept with the names, in the pool, so that those of all inputs of a merge meet. The
 * result does not depend on their order. Any thread may call these.
 */

/* False for lack of memory. */
PFK_NODISCARD bool pfk_add_gcov_note(pfk_pool *pool, uint32_t name, pfk_gcov_note note);
pfk_gcov_note pfk_gcov_note_of(pfk_pool *pool, uint32_t name);

#endif
