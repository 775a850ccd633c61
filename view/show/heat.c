#include "view/show/heat.h"

#include "model/sample/attributes.h"

static void credit(pfk_heat *heat, uint32_t key, pfk_u128 samples)
{
    heat->count += !heat->present[key];
    heat->present[key] = true;
    heat->samples[key] += samples;
    heat->total += samples;
}

/* A node's lines come before its inlinees, so they belong to the latest node. */
static void credit_sources(pfk_heat *heat, const pfk_function *function)
{
    uint32_t owner = 0;
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = function->records;
         (record = pfk_skip_duplicated(heat->pool, record, end)) < end; record++) {
        owner = pfk_is_node(record) ? record->name : owner;
        credit(heat, owner, pfk_is_line(record) ? record->count : 0);
    }
}

bool pfk_heat_of(const pfk_profile *profile, pfk_grouping grouping, pfk_heat *heat)
{
    const pfk_pool *pool = profile->pool;
    uint32_t key_end =
        pfk_interner_end(grouping == PFK_BY_CONTEXT ? &pool->contexts : &pool->names);
    *heat = (pfk_heat){.pool = pool,
                       .grouping = grouping,
                       .key_end = key_end,
                       .samples = pfk_allocate_zeroed(key_end, sizeof *heat->samples),
                       .present = pfk_allocate_zeroed(key_end, sizeof *heat->present)};
    if (!heat->samples || !heat->present)
        return false;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        if (grouping == PFK_BY_SOURCE)
            credit_sources(heat, function);
        else
            credit(heat, grouping == PFK_BY_CONTEXT ? function->context : pfk_root(function)->name,
                   pfk_function_samples(pool, function));
    }
    return true;
}

void pfk_heat_free(pfk_heat *heat)
{
    free(heat->samples);
    free(heat->present);
    *heat = (pfk_heat){0};
}

void pfk_spell_key(pfk_buffer *out, pfk_spelling spelling, const pfk_heat *heat, uint32_t key)
{
    if (heat->grouping == PFK_BY_CONTEXT)
        pfk_spell_context(out, spelling, heat->pool, key);
    else
        pfk_spell_name(out, spelling, heat->pool, key);
}

bool pfk_stated_summary(const pfk_profile *profile, bool per_context, unsigned threads,
                        pfk_summary *summary, pfk_error *err)
{
    if (!profile->source || !profile->source->summary)
        return pfk_profile_summary(profile, per_context, threads, summary, err);
    *summary = *profile->source->summary;
    return true;
}
