/* Pairing the functions of two profiles as a remap would, for the tools that compare profiles. */
#ifndef PFK_REMAP_RENAMES_H
#define PFK_REMAP_RENAMES_H

#include "model/measure/name_map.h"

/*
 * As pfk_map_names(), but a function that only the test profile has maps to the one that only the
 * base has, if that is the same function renamed. `map->is_renamed` marks those. Profiles of
 * unrelated programs have no renames.
 */
PFK_NODISCARD bool pfk_pair_names(const pfk_profile *base, const pfk_profile *test,
                                  bool with_contexts, unsigned threads, pfk_name_map *map,
                                  pfk_error *err);

#endif
