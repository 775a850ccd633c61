/* What the transforms of sample profiles share. */
#ifndef PFK_CONVERT_SAMPLE_TRANSFORM_H
#define PFK_CONVERT_SAMPLE_TRANSFORM_H

#include "convert/transform.h"
#include "model/sample/profile.h"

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
