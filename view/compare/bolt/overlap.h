/* The overlap of two of BOLT's profiles, by the measure that is usual for those. */
#ifndef PFK_VIEW_COMPARE_BOLT_OVERLAP_H
#define PFK_VIEW_COMPARE_BOLT_OVERLAP_H

#include "model/sample/profile.h"

#include <profkit/compare.h>

/* The profiles are of one kind, and have no copies. */
PFK_NODISCARD bool pfk_flow_overlap_of(const pfk_profile *base, const pfk_profile *test,
                                       unsigned threads, pfk_flow_overlap *overlap, pfk_error *err);

#endif
