#ifndef PFK_MERGE_INPUTS_H
#define PFK_MERGE_INPUTS_H

#include "base/memory.h"

#include <profkit/merge.h>

struct pfk_inputs {
    PFK_VEC(pfk_merge_input) list;
    pfk_arena strings;
    bool has_stdin;
};

#endif
