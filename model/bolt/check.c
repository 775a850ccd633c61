/* The invariants of one of BOLT's profiles (profile.h and body.h), as code that tests can run. */
#include "model/bolt/check.h"

#include "base/error.h"
#include "model/bolt/code.h"

static const char *check_record(const pfk_pool *pool, uint32_t flags, const pfk_bolt_record *record)
{
    pfk_bolt_kind kind = record->kind;
    bool has_target = kind == PFK_BOLT_CALL || kind == PFK_BOLT_ACCESS;
    bool is_branch = kind == PFK_BOLT_CALL || kind == PFK_BOLT_EDGE;
    if (has_target ? !pfk_is_string_id(pool, record->target) : record->target || record->to_foreign)
        return "a count lacks its target, or should have none";
    if ((record->mispredictions && !is_branch) || (record->to && !is_branch && !has_target) ||
        (record->entry && kind != PFK_BOLT_CALL) || (record->from_foreign && kind == PFK_BOLT_EDGE))
        return "a count has a field that its kind does not use";
    if (flags & PFK_BLOCKS ? kind == PFK_BOLT_ACCESS || record->from >= PFK_MAX_BLOCKS ||
                                 (kind == PFK_BOLT_EDGE && record->to >= PFK_MAX_BLOCKS)
                           : kind == PFK_BOLT_ENTRY || kind == PFK_BOLT_EXTERN || record->entry)
        return "a count does not suit the way in which the profile names places";
    return NULL;
}

static const char *check_code(const pfk_bolt_body *body)
{
    if (!pfk_is_code_canonical(body))
        return "its blocks or probes repeat, or are out of order";
    if (body->block_count > PFK_MAX_BLOCKS ||
        (body->blocks.count && body->blocks.items[body->blocks.count - 1].index >= PFK_MAX_BLOCKS))
        return "it has too many blocks";
    for (size_t i = 0; i < body->blocks.count; i++)
        if (body->blocks.items[i].first_successor + (size_t)body->blocks.items[i].successor_count >
            body->successors.count)
            return "a block's successors are missing";
    for (size_t i = 0; i < body->tree.count; i++)
        if (body->tree.items[i].parent >= PFK_MAX(i, 1))
            return "an inlined call comes before its caller";
    return NULL;
}

const char *pfk_check_bolt_function(const pfk_pool *pool, uint32_t flags, const pfk_bolt_body *body)
{
    if (!pfk_is_string_id(pool, body->name))
        return "a function has no name";
    if (flags & (flags & PFK_BLOCKS ? PFK_BOLTED : PFK_NUMBERING_FLAGS))
        return "the flags of its profile contradict each other";
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        pfk_bolt_record rounded = *record;
        rounded.mispredictions |= body->fractions && body->fractions[i].mispredictions;
        const char *broken = check_record(pool, flags, &rounded);
        if (broken)
            return broken;
        if (i && pfk_compare_bolt_records(pool, record - 1, record) >= 0)
            return "its counts repeat, or are out of order";
    }
    pfk_bolt_body counted = *body;
    pfk_count_total(&counted);
    if (counted.total != body->total)
        return "its total is not the sum of its counts";
    if (!(flags & PFK_BLOCKS) && (body->hash || body->block_count || body->blocks.count ||
                                  body->tree.count || body->probes.count))
        return "it describes its code in a profile by offsets";
    if (!(flags & PFK_BLOCKS) && (body->head || body->head_fraction))
        return "it has an entry count in a profile by offsets";
    return check_code(body);
}

bool pfk_check_bolt_profile(const pfk_profile *profile, pfk_error *err)
{
    pfk_table seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        const char *broken = pfk_check_bolt_function(profile->pool, profile->flags, body);
        uint64_t *uses =
            broken ? NULL
                   : pfk_table_at(&seen, pfk_pair(body->block_count, body->name), body->hash);
        if (uses && ++*uses > 1)
            broken = "it repeats";
        ok = broken ? pfk_fail(err, PFK_E_MALFORMED, "function %zu: %s", i, broken)
                    : uses || pfk_fail_memory(err);
    }
    free(seen.entries);
    return ok;
}
