/*
 * Renaming, and masking discriminators or metadata, after which each function is made canonical
 * again.
 */
#include "model/sample/rewriting/rewrite.h"

#include "model/sample/attributes.h"
#include "model/sample/listing.h"
#include "model/sample/sum.h"

static bool rename_function(void *context, pfk_workspace *work, pfk_function *function)
{
    const uint32_t *renamed = context;
    bool changed = false;
    for (pfk_record *record = function->records; record < pfk_end(function); record++) {
        if (renamed[record->name]) {
            record->name = renamed[record->name];
            changed = true;
        }
    }
    return pfk_rename_context(work->pool, renamed, &function->context) &&
           (!changed || pfk_canonicalize(work, function));
}

bool pfk_rename(pfk_profile *profile, const uint32_t *renamed, unsigned threads)
{
    return pfk_for_each_function(profile, threads, rename_function, (void *)renamed) &&
           pfk_fold_repeats(profile);
}

bool pfk_unify_names(pfk_profile *profile, unsigned threads)
{
    const pfk_pool *pool = profile->pool;
    if (!pool->has_guids || !pool->has_strings)
        return true;
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return false;
    uint32_t *renamed = pfk_allocate_zeroed(usage.name_end, sizeof *renamed);
    bool any = false;
    for (uint32_t name = 1; renamed && name < usage.name_end; name++) {
        if (!(usage.roles[name] & PFK_IN_FUNCTIONS) || pfk_name_is_guid(pool, name))
            continue;
        uint64_t guid = pfk_name_guid(pool, name);
        uint32_t hashed = pfk_interner_find(&pool->names, PFK_NAME_GUID, &guid, sizeof guid);
        if (!hashed || hashed >= usage.name_end || !usage.roles[hashed])
            continue;
        /* If two strings have one hash, the choice must not depend on their ids. */
        if (!renamed[hashed] || pfk_compare_names(pool, name, renamed[hashed]) < 0)
            renamed[hashed] = name;
        any = true;
    }
    bool ok = renamed && (!any || pfk_rename(profile, renamed, threads));
    free(renamed);
    pfk_usage_free(&usage);
    return ok;
}

static bool mask_discriminators(void *context, pfk_workspace *work, pfk_function *function)
{
    uint64_t dropped = UINT32_MAX ^ *(const uint32_t *)context;
    uint64_t seen = 0;
    for (pfk_record *record = function->records; record < pfk_end(function); record++) {
        seen |= record->key;
        record->key &= ~dropped;
    }
    return !(seen & dropped) || pfk_canonicalize(work, function);
}

bool pfk_mask_discriminators(pfk_profile *profile, uint32_t mask, unsigned threads)
{
    return pfk_for_each_function(profile, threads, mask_discriminators, &mask);
}

/* What has been worked out already, or 0. Threads share it. */
typedef struct plain_forms {
    _Atomic uint32_t *contexts; /* by name id */
    _Atomic uint32_t *metas;    /* by meta id */
} plain_forms;

static bool drop_context(void *context, pfk_workspace *work, pfk_function *function)
{
    const plain_forms *known = context;
    pfk_record *root = pfk_root(function);
    function->context = pfk_cached_plain_context(work->pool, known->contexts, root->name);
    _Atomic uint32_t *plain_meta = &known->metas[root->meta];
    if (*plain_meta) {
        root->meta = *plain_meta;
        return function->context;
    }
    pfk_meta meta = pfk_meta_of(work->pool, root);
    bool keeps_meta = !(meta.attributes & PFK_CONTEXT_ATTRIBUTES);
    meta.attributes &= ~(uint32_t)PFK_CONTEXT_ATTRIBUTES;
    if (!function->context || !(keeps_meta || pfk_set_meta(work->pool, root, meta)))
        return false;
    if (root->meta)
        atomic_store_explicit(plain_meta, root->meta, memory_order_release);
    return true;
}

bool pfk_drop_contexts(pfk_profile *profile, unsigned threads)
{
    profile->flags &= ~(uint32_t)PFK_CONTEXTS;
    plain_forms known = {
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *known.contexts),
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->metas), sizeof *known.metas)};
    bool ok = known.contexts && known.metas &&
              pfk_for_each_function(profile, threads, drop_context, &known);
    free((void *)known.contexts);
    free((void *)known.metas);
    return ok && pfk_fold_repeats(profile);
}

static bool mask_metas(void *context, pfk_workspace *work, pfk_function *function)
{
    const pfk_meta *mask = context;
    for (pfk_record *record = function->records; record < pfk_end(function); record++) {
        pfk_meta meta = pfk_meta_of(work->pool, record);
        meta.checksum &= mask->checksum;
        meta.attributes &= mask->attributes;
        if (record->meta && !pfk_set_meta(work->pool, record, meta))
            return false;
    }
    return pfk_canonicalize(work, function);
}

bool pfk_mask_metas(pfk_profile *profile, uint32_t kept, bool keep_checksums, unsigned threads)
{
    pfk_meta mask = {keep_checksums ? UINT64_MAX : 0, kept};
    return pfk_for_each_function(profile, threads, mask_metas, &mask) && pfk_fold_repeats(profile);
}
