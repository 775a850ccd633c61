/* Joining the records of an instrumentation profile that have one name and hash but differ in
 * shape. */
#ifndef PFK_CONVERT_INSTR_VARIANTS_H
#define PFK_CONVERT_INSTR_VARIANTS_H

#include "convert/families.h"

/*
 * The family's `join_variants`. Builds that differ only in which kinds of value they profile have
 * the same counters, so those add up. Of other variants one is kept, by the policy, and the counts
 * of the rest are dropped: nothing says how their counters correspond.
 */
PFK_NODISCARD bool pfk_join_instr_variants(pfk_profile *profile, const pfk_version_policy *policy,
                                           unsigned threads, pfk_remap_statistics *remapped,
                                           pfk_error *err);

#endif
