/* Changing which records a profile has. What returns bool is false only for lack of memory. */
#ifndef PFK_MODEL_INSTR_REWRITE_H
#define PFK_MODEL_INSTR_REWRITE_H

#include "model/instr/body.h"

/* The family's `copy`, `drop_functions` and `rename`. Call targets and traces follow a new name. */
PFK_NODISCARD bool pfk_instr_copy(pfk_profile *copy, const pfk_profile *profile,
                                  const uint32_t *names);
void pfk_instr_drop(pfk_profile *profile, const bool *dropped);
PFK_NODISCARD bool pfk_instr_rename(pfk_profile *profile, const uint32_t *renamed,
                                    unsigned threads);

/*
 * Append the indices of the records that share name and hash with another, in the order
 * PFK_BY_HASH. A folded profile seldom has any, and then this takes no sorting.
 */
PFK_NODISCARD bool pfk_instr_list_variants(const pfk_profile *profile, pfk_ids *variants);

#endif
