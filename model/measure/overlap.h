/* The similarity and overlap of two profiles, as `llvm-profdata overlap --sample` defines them. */
#ifndef PFK_MODEL_MEASURE_OVERLAP_H
#define PFK_MODEL_MEASURE_OVERLAP_H

#include "model/profile.h"

#include <profkit/compare.h>

/*
 * The figures of pfk_overlap_of() that all families have, for profiles whose locations compare.
 * The details are kept in `arena`, which may be NULL if the options select none.
 */
PFK_NODISCARD bool pfk_measure_overlap(const pfk_profile *base, const pfk_profile *test,
                                       const pfk_overlap_options *options, pfk_arena *arena,
                                       pfk_overlap *overlap, pfk_error *err);

#endif
