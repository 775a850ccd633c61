/* Changing names, contexts and locations. What becomes equal is added up. */
#ifndef PFK_MODEL_SAMPLE_REWRITING_REWRITE_H
#define PFK_MODEL_SAMPLE_REWRITING_REWRITE_H

#include "model/sample/profile.h"

/* All of these take a thread count (0: all cores) and are false only for lack of memory. */

/*
 * Replace each name by `renamed[name]`, unless that is 0: in contexts, inlinees, call targets and
 * vtables, but not in the symbol list. `renamed` covers every name that the functions use.
 */
PFK_NODISCARD bool pfk_rename(pfk_profile *profile, const uint32_t *renamed, unsigned threads);

/* Replace each GUID by its string, where the profile has that too. Usually free. */
PFK_NODISCARD bool pfk_unify_names(pfk_profile *profile, unsigned threads);

/* Keep the bits `mask` of the discriminators in bodies. As in LLVM, contexts keep theirs. */
PFK_NODISCARD bool pfk_mask_discriminators(pfk_profile *profile, uint32_t mask, unsigned threads);

/* Key every function by its own name, without context attributes, and clear PFK_CONTEXTS. */
PFK_NODISCARD bool pfk_drop_contexts(pfk_profile *profile, unsigned threads);

/* Keep the attributes `kept` of every node, and its checksum only if `keep_checksums`. */
PFK_NODISCARD bool pfk_mask_metas(pfk_profile *profile, uint32_t kept, bool keep_checksums,
                                  unsigned threads);

#endif
