/* What the transforms share. */
#ifndef PFK_CONVERT_TRANSFORM_H
#define PFK_CONVERT_TRANSFORM_H

#include "model/sample/profile.h"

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

/* Say how much less the profile has than `before`: "`what` dropped ...". */
void pfk_report_dropped(const pfk_profile *profile, pfk_function_totals before, const char *what,
                        const pfk_transform_options *options);

/* Remove the functions whose indices are marked in `dropped`, and say so. */
void pfk_drop_functions(pfk_profile *profile, const bool *dropped, const char *what,
                        const pfk_transform_options *options);

/* Drop what has a total below `threshold`; with `only_bases`, only if it has no callers. */
PFK_NODISCARD bool pfk_trim_cold(pfk_profile *profile, uint64_t threshold, bool only_bases,
                                 const pfk_transform_options *options, pfk_error *err);

/* Whether a node has attributes that only hold of its context: was inlined, should be inlined. */
static inline bool pfk_has_inlining_attributes(const pfk_pool *pool, const pfk_record *node)
{
    return pfk_meta_of(pool, node).attributes & (PFK_WAS_INLINED | PFK_SHOULD_INLINE);
}

/* Take them away. False for lack of memory. */
PFK_NODISCARD static inline bool pfk_forget_inlining(pfk_pool *pool, pfk_record *node)
{
    pfk_meta meta = pfk_meta_of(pool, node);
    meta.attributes &= ~(uint32_t)(PFK_WAS_INLINED | PFK_SHOULD_INLINE);
    return pfk_set_meta(pool, node, meta);
}

/*
 * pfk_nest_profile(). With `as_generated` it does not warn, and a base takes those attributes only
 * from the first context that reaches it, as in llvm-profgen.
 */
PFK_NODISCARD bool pfk_nest(pfk_profile *profile, bool merged_bases, bool as_generated,
                            const pfk_transform_options *options, pfk_error *err);

/* Say that `what` took those attributes from `contexts` contexts, unless that is 0. */
void pfk_report_lost_inlining(size_t contexts, const char *what,
                              const pfk_transform_options *options);

#endif
