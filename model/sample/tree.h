/* Putting the records of a function in canonical order, and adding functions up. */
#ifndef PFK_MODEL_SAMPLE_TREE_H
#define PFK_MODEL_SAMPLE_TREE_H

#include "base/memory/sort.h"
#include "model/sample/record.h"

/*
 * Records as record.h describes them. In a profile there is one root; on the way there may be
 * several, which are variants of the function that have to stay apart.
 */
typedef struct pfk_function {
    pfk_record *records;
    uint64_t *fractions; /* per record, its count's part below 1 in units of 2^-64; usually NULL */
    uint32_t count;
    uint32_t context;
} pfk_function;

static inline pfk_record *pfk_root(const pfk_function *function)
{
    return function->records;
}

static inline pfk_record *pfk_head(const pfk_function *function)
{
    return function->records + 1;
}

static inline pfk_record *pfk_end(const pfk_function *function)
{
    return function->records + function->count;
}

typedef PFK_VEC(pfk_record) pfk_records;

/* One thread's scratch space for the calls below. Start it as {.pool = pool}. */
typedef struct pfk_workspace {
    pfk_pool *pool;
    bool saturated; /* set once a sum has passed 2^64-1 */
    pfk_records records;
    PFK_VEC(uint64_t) fractions, zeros, last_keys;
    pfk_ids ends, queue, marks;
    PFK_VEC(pfk_sort_item) order;
    PFK_VEC(char) stack;
} pfk_workspace;

void pfk_workspace_free(pfk_workspace *work);

/* An uninitialised array indexed by depth, which the calls below leave alone; or NULL. */
static inline void *pfk_workspace_stack(pfk_workspace *work, size_t item_size)
{
    return pfk_vec_reserve(&work->stack, PFK_DEPTHS * item_size) ? work->stack.items : NULL;
}

/*
 * The order of siblings: key, name, version. A version is a checksum together with the attribute
 * PFK_COUNTED_IN_BASE; nodes that differ in either are different variants and are never added up.
 */
int pfk_compare_records(const pfk_pool *pool, const pfk_record *a, const pfk_record *b);

/*
 * Add `source` to `sum`, which compares equal: counts saturate, attributes are OR-ed. A fraction
 * may be NULL. False for lack of memory.
 */
PFK_NODISCARD bool pfk_add_record(pfk_workspace *work, pfk_record *sum, uint64_t *sum_fraction,
                                  const pfk_record *source, const uint64_t *source_fraction);

/*
 * Make any pre-order array of records canonical, in place: sort siblings and add up equal ones.
 * `function->count` may shrink. Quick if there is nothing to do, and never worse than n log n,
 * however deep the tree. False for lack of memory.
 */
PFK_NODISCARD bool pfk_canonicalize(pfk_workspace *work, pfk_function *function);

/*
 * May change the metas of the variants of one inlinee: `records[variants[0]]` and on, in descending
 * order. `under_duplicate` says that an inlinee above them has PFK_COUNTED_IN_BASE. False for lack
 * of memory.
 */
typedef bool pfk_reconciler(pfk_pool *pool, pfk_record *records, const uint32_t *variants,
                            size_t count, bool under_duplicate);

/*
 * pfk_canonicalize(), which on its way down shows `reconcile` each set of variants before adding up
 * the equal ones. So it also sees those that only come together when their parents do.
 */
PFK_NODISCARD bool pfk_reconcile(pfk_workspace *work, pfk_function *function,
                                 pfk_reconciler *reconcile);

/*
 * In a walk in pre-order: the depth of the outermost inlinee with PFK_COUNTED_IN_BASE that is or
 * holds `record`, or 0; given that of the record before.
 */
static inline size_t pfk_duplicate_depth(const pfk_pool *pool, const pfk_record *record,
                                         size_t before)
{
    size_t depth = pfk_depth_of(record);
    if (before && before < depth)
        return before;
    return pfk_meta_of(pool, record).attributes & PFK_COUNTED_IN_BASE ? depth : 0;
}

/* For each record, the index after its subtree; in an empty `scratch`. NULL for lack of memory. */
const uint32_t *pfk_subtree_ends(pfk_ids *scratch, const pfk_function *function);

/*
 * Append the subtree of `node`, which ends before `end`, as a function of its own with this head
 * count. `node` is an inlinee or a root, and not in `out`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_append_as_function(pfk_records *out, const pfk_record *node,
                                          const pfk_record *end, uint64_t head);

/* Whether to keep a record. It is not asked about the contents of what it dropped. */
typedef bool pfk_record_filter(void *context, const pfk_record *record);

/* Drop records, each with its subtree or its call targets. The root and head always stay. */
void pfk_filter_records(pfk_function *function, pfk_record_filter *keep, void *context);

#endif
