/* What pfk_preinline() shares with the making of a profile from samples. */
#ifndef PFK_CONVERT_SAMPLE_PREINLINE_PREINLINE_H
#define PFK_CONVERT_SAMPLE_PREINLINE_PREINLINE_H

#include "convert/sample/preinline/sizes.h"

#include <profkit/preinline.h>

/* `attributes` is by name id; 0 leaves a function its own. False for lack of memory. */
PFK_NODISCARD bool pfk_stamp_attributes(pfk_profile *profile, const uint8_t *attributes,
                                        unsigned threads);

/*
 * All the steps of the options. The profile need not have contexts. `sizes` may be NULL; so may
 * `loose`, and it is unless there is planning to do.
 */
PFK_NODISCARD bool pfk_shape_profile(pfk_profile *profile, pfk_loose_contexts *loose,
                                     pfk_sizes *sizes, const pfk_preinline_options *options,
                                     pfk_error *err);

/* A call of at most `cold` is cold, and one of `hottest` gets the highest threshold. */
typedef struct pfk_call_scale {
    uint64_t cold, hottest;
} pfk_call_scale;

/* The one step that decides. False for lack of memory. */
PFK_NODISCARD bool pfk_plan_inlining(pfk_profile *profile, pfk_loose_contexts *loose,
                                     pfk_sizes *sizes, pfk_call_scale scale,
                                     const pfk_preinline_options *options);

#endif
