/* The invariants of a sample profile (profile.h and record.h), as code that tests can run. */
#include "base/error.h"
#include "model/sample/profile.h"

typedef struct checker {
    const pfk_profile *profile;
    uint32_t name_end;
    const pfk_record **latest; /* by depth: the latest child of the open node, or NULL */
} checker;

/* Each of these gives the invariant that is broken, or NULL. */

static const char *check_record(const checker *job, const pfk_record *record)
{
    const pfk_record *before = record - 1;
    size_t depth = pfk_depth_of(record);
    if (!depth || depth > pfk_depth_of(before) + pfk_is_node(before) ||
        depth + pfk_is_node(record) > PFK_MAX_DEPTH + 1)
        return "a record has no parent, or is too deep";
    if (record->name >= job->name_end || (!record->name && pfk_kind_of(record) != PFK_LINE))
        return "a record has no name, or is a second head";
    if (record->meta && !pfk_is_node(record))
        return "a record that is no node has a checksum or attributes";
    if (pfk_is_target(record) && before->key != record->key)
        return "a call target has no line";
    const pfk_record *sibling = job->latest[depth];
    job->latest[depth] = record;
    job->latest[depth + 1] = NULL;
    return sibling && pfk_compare_records(job->profile->pool, sibling, record) >= 0
               ? "records repeat, or are out of order"
               : NULL;
}

static const char *check_function(const checker *job, const pfk_function *function)
{
    pfk_frames frames = pfk_context_frames(job->profile->pool, function->context);
    if (!frames.count || (frames.count > 1 && !(job->profile->flags & PFK_CONTEXTS)))
        return "it has callers in a profile without contexts";
    const pfk_frame *last = &frames.items[frames.count - 1];
    if (function->count < 2 || pfk_root(function)->key != pfk_key(0, PFK_NODE, 0) ||
        pfk_head(function)->key != pfk_key(1, PFK_HEAD, 0))
        return "it does not start with a root and a head";
    if (pfk_root(function)->name != last->name || pfk_frame_location(last))
        return "its context does not end in its own name";
    job->latest[1] = NULL;
    const char *broken = NULL;
    for (const pfk_record *at = pfk_head(function) + 1; !broken && at < pfk_end(function); at++)
        broken = check_record(job, at);
    return broken;
}

bool pfk_check_sample_profile(const pfk_profile *profile, pfk_error *err)
{
    const pfk_sample_profile *body = profile->sample;
    const pfk_pool *pool = profile->pool;
    for (size_t i = 0; i < body->symbols.count; i++)
        if (!body->symbols.items[i] || pfk_name_is_guid(pool, body->symbols.items[i]))
            return pfk_fail(err, PFK_E_MALFORMED, "a symbol is no string");

    checker job = {profile, pfk_interner_end(&pool->names),
                   pfk_allocate(PFK_DEPTHS, sizeof(pfk_record *))};
    uint32_t *first = pfk_index_by_context(profile);
    bool ok = (job.latest && first) || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < body->functions.count; i++) {
        const pfk_function *function = &body->functions.items[i];
        const char *broken = check_function(&job, function);
        if (!broken && first[function->context] != i + 1 &&
            (function[-1].context != function->context ||
             pfk_compare_records(pool, pfk_root(function - 1), pfk_root(function)) >= 0))
            broken = "it repeats, or does not follow its other variants";
        ok = !broken || pfk_fail(err, PFK_E_MALFORMED, "%s: %s",
                                 pfk_context_excerpt(pool, function->context).text, broken);
    }
    free(job.latest);
    free(first);
    return ok;
}
