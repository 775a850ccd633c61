/* Finding the variants of functions and inlinees, which are neighbours in canonical order. */
#include "model/sample/variants.h"

#include "model/sample/sum.h"

/* `last` has room for the latest record at each depth. */
static bool visit_inlined_copies(const pfk_pool *pool, pfk_function *function, pfk_record **last,
                                 pfk_variant_visitor *visit, void *context)
{
    bool has_duplicates = pool->attributes & PFK_COUNTED_IN_BASE;
    size_t duplicate_depth = 0;
    last[1] = pfk_head(function);
    for (pfk_record *record = pfk_head(function) + 1, *end = pfk_end(function); record < end;
         record++) {
        size_t depth = pfk_depth_of(record);
        pfk_record *sibling = last[depth];
        last[depth] = record;
        last[depth + 1] = pfk_root(function); /* which equals no inlinee */
        if (has_duplicates)
            duplicate_depth = pfk_duplicate_depth(pool, record, duplicate_depth);
        if (pfk_likely((sibling->key != record->key) | (sibling->name != record->name)))
            continue;
        pfk_variant_pair variants = {function, sibling, record,
                                     duplicate_depth && duplicate_depth < depth};
        if (!visit(context, &variants))
            return false;
    }
    return true;
}

bool pfk_visit_variants(const pfk_profile *profile, pfk_variant_visitor *visit, void *context)
{
    if (!profile->pool->has_variants)
        return true;
    pfk_record **last = pfk_allocate(PFK_DEPTHS, sizeof(pfk_record *));
    bool ok = last;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++) {
        pfk_function *function = &profile->sample->functions.items[i];
        if (i && function[-1].context == function->context)
            ok = visit(context, &(pfk_variant_pair){function, pfk_root(function - 1),
                                                    pfk_root(function), false});
        ok = ok && visit_inlined_copies(profile->pool, function, last, visit, context);
    }
    free(last);
    return ok;
}

static bool canonicalize(void *context, pfk_workspace *work, pfk_function *function)
{
    (void)context;
    return pfk_canonicalize(work, function);
}

static bool reconcile_function(void *context, pfk_workspace *work, pfk_function *function)
{
    return pfk_reconcile(work, function, *(pfk_reconciler **)context);
}

bool pfk_join_variants(pfk_profile *profile, pfk_reconciler *reconcile, unsigned threads)
{
    return pfk_for_each_function(profile, threads, canonicalize, NULL) &&
           pfk_fold_repeats(profile) &&
           pfk_for_each_function(profile, threads, reconcile_function, (void *)&reconcile);
}

/* The checksums of the variants at one place. */
typedef struct versions {
    uint64_t checksum;
    bool several;
} versions;

static void note_version(versions *seen, const pfk_pool *pool, const pfk_record *node)
{
    uint64_t checksum = pfk_meta_of(pool, node).checksum;
    seen->several |= checksum && seen->checksum && checksum != seen->checksum;
    seen->checksum = checksum ? checksum : seen->checksum;
}

static bool adopt(const versions *seen, pfk_pool *pool, pfk_record *node)
{
    return seen->several ||
           pfk_set_meta(pool, node, (pfk_meta){seen->checksum, pfk_meta_of(pool, node).attributes});
}

static bool adopt_among_inlinees(pfk_pool *pool, pfk_record *records, const uint32_t *variants,
                                 size_t count, bool under_duplicate)
{
    (void)under_duplicate;
    versions seen = {0};
    for (size_t i = 0; i < count; i++)
        note_version(&seen, pool, &records[variants[i]]);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = adopt(&seen, pool, &records[variants[i]]);
    return ok;
}

static bool adopt_among_roots(pfk_profile *profile)
{
    const pfk_function *functions = profile->sample->functions.items;
    size_t count = profile->sample->functions.count;
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        versions seen = {0};
        for (; end < count && functions[end].context == functions[first].context; end++)
            note_version(&seen, profile->pool, pfk_root(&functions[end]));
        for (size_t i = first; ok && end - first > 1 && i < end; i++)
            ok = adopt(&seen, profile->pool, pfk_root(&functions[i]));
    }
    return ok;
}

typedef struct orphan_search {
    const pfk_pool *pool;
    bool found;
} orphan_search;

static bool note_orphan(void *context, const pfk_variant_pair *variants)
{
    orphan_search *search = context;
    search->found |= !pfk_meta_of(search->pool, variants->first).checksum &&
                     pfk_meta_of(search->pool, variants->second).checksum;
    return true;
}

bool pfk_adopt_checksums(pfk_profile *profile, unsigned threads)
{
    orphan_search search = {profile->pool};
    return pfk_visit_variants(profile, note_orphan, &search) &&
           (!search.found || (adopt_among_roots(profile) &&
                              pfk_join_variants(profile, adopt_among_inlinees, threads)));
}

typedef struct conflict_search {
    const pfk_pool *pool;
    pfk_conflicts *found;
} conflict_search;

static bool note_conflict(void *context, const pfk_variant_pair *variants)
{
    const conflict_search *job = context;
    pfk_conflict found = {variants->first->name,
                          {pfk_meta_of(job->pool, variants->first).checksum,
                           pfk_meta_of(job->pool, variants->second).checksum}};
    return found.checksums[0] == found.checksums[1] || pfk_vec_push(job->found, found);
}

bool pfk_find_sample_conflicts(const pfk_profile *profile, pfk_conflicts *conflicts)
{
    return pfk_visit_variants(profile, note_conflict, &(conflict_search){profile->pool, conflicts});
}

static bool note_copies(void *context, const pfk_variant_pair *variants)
{
    (void)variants;
    *(bool *)context = true;
    return true;
}

bool pfk_has_variants(const pfk_profile *profile, bool *has_variants)
{
    *has_variants = false;
    return pfk_visit_variants(profile, note_copies, has_variants);
}
