/* Making a sample profile from your own data. The other families' headers have their builders. */
#ifndef PROFKIT_BUILDER_H
#define PROFKIT_BUILDER_H

#include <profkit/profile.h>

typedef struct pfk_sample_builder pfk_sample_builder;

/*
 * For a profile with these flags. Callers, checksums and GUIDs add the flags that they need. NULL
 * for lack of memory, which the calls below accept and pfk_sample_builder_finish() reports.
 */
PFK_API pfk_sample_builder *pfk_sample_builder_new(uint32_t flags);

/*
 * Add an entry, as pfk_profile_visit() would show it: any callers, the function, and then its
 * contents, each inlinee followed by its own. Locations come in any order, and repeats add up.
 *
 * A `depth` of 0 inside a function counts as 1. A function or inlinee whose `count` is 0 gets the
 * sum of its lines and inlinees. The first error is kept for pfk_sample_builder_finish().
 */
PFK_API void pfk_sample_builder_add(pfk_sample_builder *builder, const pfk_entry *entry);

/* Free the builder, and hand over its profile. On failure `*profile` is NULL. */
PFK_API PFK_NODISCARD bool pfk_sample_builder_finish(pfk_sample_builder *builder,
                                                     pfk_profile **profile, pfk_error *err);

#endif
