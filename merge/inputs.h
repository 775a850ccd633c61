#ifndef PFK_MERGE_INPUTS_H
#define PFK_MERGE_INPUTS_H

#include "model/profile.h"

#include <profkit/merge.h>

struct pfk_inputs {
    PFK_VEC(pfk_merge_input) list;
    pfk_arena strings;
    bool has_stdin;
    pfk_carried carried; /* between versions, by the latest merge */
};

bool pfk_is_directory(const char *path);

/* In 64.64 fixed point. */
static inline pfk_u128 pfk_weight_value(pfk_weight weight)
{
    return weight.whole || weight.fraction ? (pfk_u128)weight.whole << 64 | weight.fraction
                                           : (pfk_u128)1 << 64;
}

#endif
