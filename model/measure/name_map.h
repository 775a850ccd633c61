/* Finding a test profile's names and contexts in a base profile, whatever their pools. */
#ifndef PFK_MODEL_MEASURE_NAME_MAP_H
#define PFK_MODEL_MEASURE_NAME_MAP_H

#include "model/profile.h"

/* By an id in the test's pool: the id of its equal in the base's, or 0. No two map to the same. */
typedef struct pfk_name_map {
    uint32_t *names, *contexts;
    uint32_t name_end;       /* of `names` and `is_renamed` */
    bool *is_renamed;        /* it maps to another name; only pfk_pair_names() finds those */
    bool base_spells_better; /* the test has GUIDs for which the base has strings */
} pfk_name_map;

/*
 * A string and its GUID are equal. `contexts` is made only if `with_contexts`. `threads` is a
 * result of pfk_thread_count(). Free the map either way.
 */
PFK_NODISCARD bool pfk_map_names(const pfk_profile *base, const pfk_profile *test,
                                 bool with_contexts, unsigned threads, pfk_name_map *map,
                                 pfk_error *err);

/* Make `contexts` from `names`. */
PFK_NODISCARD bool pfk_map_contexts(const pfk_profile *base, const pfk_profile *test,
                                    unsigned threads, pfk_name_map *map, pfk_error *err);

void pfk_name_map_free(pfk_name_map *map);

#endif
