/*
 * The rules for attributes. Adding equal nodes ORs them (tree.h). The rest waits for the last step
 * of a merge, a transform or a remap, so that reading and writing change nothing.
 */
#ifndef PFK_MODEL_SAMPLE_ATTRIBUTES_H
#define PFK_MODEL_SAMPLE_ATTRIBUTES_H

#include "model/attributes.h"
#include "model/sample/profile.h"

/* These describe one context or inlined copy, and mean nothing once it has lost its place. */
#define PFK_CONTEXT_ATTRIBUTES (PFK_WAS_INLINED | PFK_SHOULD_INLINE | PFK_COUNTED_IN_BASE)

/*
 * The functions that have a base: a profile under their name alone. PFK_COUNTED_IN_BASE is believed
 * only of those, since a filter may have removed the base and left the mark.
 */
typedef struct pfk_bases {
    const pfk_pool *pool;
    bool *has_base; /* by name id; NULL if nothing is marked */
} pfk_bases;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_find_bases(const pfk_profile *profile, pfk_bases *bases);
void pfk_bases_free(pfk_bases *bases);

/* Whether an inlinee, with all that it holds, is also counted in its function's base. */
static inline bool pfk_base_counts(const pfk_bases *bases, const pfk_record *node)
{
    return bases->has_base && bases->has_base[node->name] &&
           pfk_meta_of(bases->pool, node).attributes & PFK_COUNTED_IN_BASE;
}

/* The same for a context. */
static inline bool pfk_base_counts_context(const pfk_bases *bases, const pfk_function *function)
{
    return pfk_base_counts(bases, pfk_root(function)) &&
           pfk_context_frames(bases->pool, function->context).count > 1;
}

/* The next record at or after `record` that counts: not in an inlinee that its base counts. */
static inline const pfk_record *pfk_skip_duplicated(const pfk_pool *pool, const pfk_record *record,
                                                    const pfk_record *end)
{
    while (record < end && record->meta && pfk_depth_of(record) &&
           pfk_meta_of(pool, record).attributes & PFK_COUNTED_IN_BASE)
        record += pfk_subtree_size(record, end);
    return record;
}

/* Both take a thread count (0: all cores) and are false only for lack of memory. */

/* Give every node the function attributes that any node of its name and checksum has. */
PFK_NODISCARD bool pfk_spread_attributes(pfk_profile *profile, unsigned threads);

/*
 * Join the variants that differ only in PFK_COUNTED_IN_BASE. The unmarked one is added to the
 * function's own profile as well, so that the mark is true of their sum.
 */
PFK_NODISCARD bool pfk_join_duplicated(pfk_profile *profile, unsigned threads);

#endif
