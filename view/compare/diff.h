/* A diff of two profiles whose names have been paired already. */
#ifndef PFK_VIEW_COMPARE_DIFF_H
#define PFK_VIEW_COMPARE_DIFF_H

#include "model/measure/name_map.h"

#include <profkit/compare.h>

/*
 * As pfk_diff_of(), with a map from pfk_pair_names(), or NULL to have one made, as PFK_BY_CONTEXT
 * needs. `options` is not NULL.
 */
PFK_NODISCARD bool pfk_diff_by_map(const pfk_profile *base, const pfk_profile *test,
                                   const pfk_diff_options *options, const pfk_name_map *map,
                                   pfk_diff **diff, pfk_error *err);

#endif
