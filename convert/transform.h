/* What the transforms share. */
#ifndef PFK_CONVERT_TRANSFORM_H
#define PFK_CONVERT_TRANSFORM_H

#include "model/profile.h"

#include <profkit/transform.h>

/*
 * The first step. Gives `*options` its defaults, and spreads function attributes, so that they
 * outlive a copy that is about to be dropped.
 */
PFK_NODISCARD bool pfk_begin_transform(pfk_profile *profile, const pfk_transform_options **options,
                                       pfk_error *err);

typedef struct pfk_function_totals {
    size_t functions;
    pfk_u128 samples;
} pfk_function_totals;

pfk_function_totals pfk_total_functions(const pfk_profile *profile);

/* Say how much less the profile has `kept` than it had `before`: "`what` dropped ...". */
void pfk_report_dropped(const pfk_profile *profile, pfk_function_totals before,
                        pfk_function_totals kept, const char *what,
                        const pfk_transform_options *options);

/* Remove the functions whose indices are marked in `dropped`, and say so. */
void pfk_drop_functions(pfk_profile *profile, const bool *dropped, const char *what,
                        const pfk_transform_options *options);

#endif
