/* The similarity and overlap of two profiles, as `llvm-profdata overlap --sample` defines them. */
#ifndef PFK_MODEL_MEASURE_OVERLAP_H
#define PFK_MODEL_MEASURE_OVERLAP_H

#include "model/measure/name_map.h"

#include <profkit/compare.h>

/*
 * The figures of pfk_overlap_of() that all families have, for profiles whose locations compare.
 * The details are kept in `arena`, which may be NULL if the options select none. `pairing` is
 * NULL for LLVM's meaning. Otherwise it pairs the names, and gets its contexts here; and a function
 * whose locations have all changed is compared as pfk_overlap_side.may_differ says.
 */
PFK_NODISCARD bool pfk_measure_overlap(const pfk_profile *base, const pfk_profile *test,
                                       const pfk_overlap_options *options, pfk_name_map *pairing,
                                       pfk_arena *arena, pfk_overlap *overlap, pfk_error *err);

#endif
