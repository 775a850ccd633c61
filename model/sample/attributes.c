/*
 * Spreading function attributes to all instances, and joining what is also counted in a base
 * profile.
 */
#include "model/sample/attributes.h"

#include "model/sample/rewriting/estimate.h"
#include "model/sample/variants.h"

/* The function attributes of each version of each function that has any. */
typedef struct spreading {
    pfk_interner versions; /* a checksum, with the name as its kind */
    pfk_ids attributes;    /* by id in `versions` */
    uint8_t *is_affected;  /* by name id */
} spreading;

static bool gather(spreading *job, const pfk_pool *pool, const pfk_function *function)
{
    for (const pfk_record *node = function->records; node < pfk_end(function); node++) {
        pfk_meta meta = pfk_meta_of(pool, node);
        if (!(meta.attributes & PFK_FUNCTION_ATTRIBUTES))
            continue;
        uint32_t id = pfk_intern(&job->versions, node->name, &meta.checksum, sizeof meta.checksum);
        while (id && job->attributes.count <= id)
            if (!pfk_vec_push(&job->attributes, 0))
                return false;
        if (!id)
            return false;
        job->attributes.items[id] |= meta.attributes;
        job->is_affected[node->name] = true;
    }
    return true;
}

static bool spread(void *context, pfk_workspace *work, pfk_function *function)
{
    const spreading *job = context;
    for (pfk_record *node = function->records; node < pfk_end(function); node++) {
        if (!job->is_affected[node->name] || !pfk_is_node(node))
            continue;
        pfk_meta meta = pfk_meta_of(work->pool, node);
        uint32_t id =
            pfk_interner_find(&job->versions, node->name, &meta.checksum, sizeof meta.checksum);
        if (!id)
            continue;
        meta.attributes = pfk_with_function_attributes(meta.attributes, job->attributes.items[id]);
        if (!pfk_set_meta(work->pool, node, meta))
            return false;
    }
    return true;
}

bool pfk_spread_attributes(pfk_profile *profile, unsigned threads)
{
    const pfk_pool *pool = profile->pool;
    if (!(pool->attributes & PFK_FUNCTION_ATTRIBUTES))
        return true;
    spreading job = {.is_affected = pfk_allocate_zeroed(pfk_interner_end(&pool->names), 1)};
    pfk_interner_init(&job.versions);
    bool ok = job.is_affected;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = gather(&job, pool, &profile->sample->functions.items[i]);
    ok = ok && pfk_for_each_function(profile, threads, spread, &job);
    pfk_interner_free(&job.versions);
    free(job.attributes.items);
    free(job.is_affected);
    return ok;
}

bool pfk_find_bases(const pfk_profile *profile, pfk_bases *bases)
{
    const pfk_pool *pool = profile->pool;
    *bases = (pfk_bases){.pool = pool};
    if (!(pool->attributes & PFK_COUNTED_IN_BASE))
        return true;
    bases->has_base = pfk_allocate_zeroed(pfk_interner_end(&pool->names), sizeof(bool));
    for (size_t i = 0; bases->has_base && i < profile->sample->functions.count; i++) {
        pfk_frames frames = pfk_context_frames(pool, profile->sample->functions.items[i].context);
        if (frames.count == 1)
            bases->has_base[frames.items->name] = true;
    }
    return bases->has_base;
}

void pfk_bases_free(pfk_bases *bases)
{
    free(bases->has_base);
    bases->has_base = NULL;
}

typedef struct joining {
    pfk_pool *pool;
    pfk_profile *additions; /* what the bases gain */
    pfk_records copy;
    pfk_estimator estimator;
    bool changed;
} joining;

static bool add_to_base(joining *job, const pfk_variant_pair *variants)
{
    const pfk_record *node = variants->first;
    const pfk_function *holder = pfk_depth_of(node) ? variants->function : variants->function - 1;
    if (node == pfk_root(holder) && pfk_context_frames(job->pool, holder->context).count == 1)
        return true; /* it is the base */
    const pfk_record *end = pfk_end(holder);
    const uint64_t *head =
        node == pfk_root(holder)
            ? &pfk_head(holder)->count
            : pfk_entry_estimates(&job->estimator, node, pfk_subtree_size(node, end));
    pfk_meta meta = pfk_meta_of(job->pool, node);
    meta.attributes &= ~(uint32_t)PFK_CONTEXT_ATTRIBUTES;
    job->copy.count = 0;
    if (!head || !pfk_append_as_function(&job->copy, node, end, *head) ||
        !pfk_set_meta(job->pool, job->copy.items, meta))
        return false;
    pfk_function base = {job->copy.items, NULL, (uint32_t)job->copy.count,
                         pfk_plain_context(job->pool, node->name)};
    return base.context && pfk_profile_add(job->additions, &base);
}

/*
 * Marking the first copy also puts what is inside it under a duplicate. Its contents reach their
 * own bases from the copy made here, in the next round.
 */
static bool join(void *context, const pfk_variant_pair *variants)
{
    joining *job = context;
    pfk_meta meta = pfk_meta_of(job->pool, variants->first);
    if (meta.checksum != pfk_meta_of(job->pool, variants->second).checksum)
        return true;
    job->changed = true;
    meta.attributes |= PFK_COUNTED_IN_BASE;
    return (variants->under_duplicate || add_to_base(job, variants)) &&
           pfk_set_meta(job->pool, variants->first, meta);
}

/* Under a duplicate the bases gain nothing, so any depth of variants is joined in one round. */
static bool join_under_duplicate(pfk_pool *pool, pfk_record *records, const uint32_t *variants,
                                 size_t count, bool under_duplicate)
{
    for (size_t i = 1; under_duplicate && i < count; i++) {
        pfk_meta later = pfk_meta_of(pool, &records[variants[i - 1]]);
        pfk_meta meta = pfk_meta_of(pool, &records[variants[i]]);
        if (meta.checksum == later.checksum)
            meta.attributes |= later.attributes & PFK_COUNTED_IN_BASE;
        if (!pfk_set_meta(pool, &records[variants[i]], meta))
            return false;
    }
    return true;
}

bool pfk_join_duplicated(pfk_profile *profile, unsigned threads)
{
    if (!(profile->pool->attributes & PFK_COUNTED_IN_BASE))
        return true;
    joining job = {.pool = profile->pool,
                   .additions = pfk_profile_new(&pfk_sample_family, profile->pool)};
    bool ok = job.additions;
    for (job.changed = true; ok && job.changed;) {
        job.changed = false;
        ok = pfk_visit_variants(profile, join, &job);
        for (size_t i = 0; ok && i < job.additions->sample->functions.count; i++)
            ok = pfk_profile_add(profile, &job.additions->sample->functions.items[i]);
        pfk_profile_clear(job.additions);
        ok = ok && (!job.changed || pfk_join_variants(profile, join_under_duplicate, threads));
    }
    pfk_profile_free(job.additions);
    free(job.copy.items);
    pfk_estimator_free(&job.estimator);
    return ok;
}
