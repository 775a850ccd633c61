/*
 * Adding up everything that a profile knows of each function. Versions stay apart, as variants
 * (variants.h). What PFK_COUNTED_IN_BASE marks is counted once. The profile has no fractions.
 */
#ifndef PFK_MODEL_SAMPLE_REWRITING_FLATTEN_H
#define PFK_MODEL_SAMPLE_REWRITING_FLATTEN_H

#include "model/sample/profile.h"

/* Both take a thread count (0: all cores) and are false only for lack of memory. */

/* pfk_drop_contexts(), without the contexts that their base counts already. Inlinees stay. */
PFK_NODISCARD bool pfk_flatten_contexts(pfk_profile *profile, unsigned threads);

/*
 * Leave no contexts and no inlinees. An inlinee becomes a call, with its entry estimate as the
 * count, and is added to the function of its name. A measured head count grows by those calls; a
 * function without one gets its own entry estimate.
 */
PFK_NODISCARD bool pfk_flatten(pfk_profile *profile, unsigned threads);

#endif
