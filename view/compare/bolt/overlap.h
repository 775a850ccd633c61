/* The overlap of two of BOLT's profiles, by the measure that is usual for those. */
#ifndef PFK_VIEW_COMPARE_BOLT_OVERLAP_H
#define PFK_VIEW_COMPARE_BOLT_OVERLAP_H

#include "model/profile.h"

#include <profkit/compare.h>

/* Fill in `overlap->by_edge`. The profiles are of one kind. */
bool pfk_add_edge_overlap(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                          pfk_overlap *overlap, pfk_error *err);

#endif
