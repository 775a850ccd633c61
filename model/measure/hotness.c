/* Adds up a profile's samples by function, context or source function. */
#include "model/measure/measures.h"

bool pfk_hotness_of(const pfk_profile *profile, pfk_grouping grouping, pfk_hotness *hotness)
{
    const pfk_pool *pool = profile->pool;
    size_t count = pfk_profile_function_count(profile);
    bool by_context = grouping == PFK_BY_CONTEXT;
    *hotness = (pfk_hotness){pool, grouping};
    /* All contexts have to be in the pool before the arrays get their size. */
    for (size_t i = 0; by_context && i < count; i++)
        if (!pfk_context_of(profile, i))
            return false;
    hotness->key_end = pfk_interner_end(by_context ? &pool->contexts : &pool->names);
    hotness->samples = pfk_allocate_zeroed(hotness->key_end, sizeof *hotness->samples);
    hotness->present = pfk_allocate_zeroed(hotness->key_end, sizeof *hotness->present);
    if (!hotness->samples || !hotness->present)
        return false;
    const pfk_family_measures *measures = profile->family->measures;
    for (size_t i = 0; i < count; i++) {
        if (grouping == PFK_BY_SOURCE && measures->credit_sources)
            measures->credit_sources(profile, i, hotness);
        else
            pfk_add_hotness(hotness,
                            by_context ? pfk_context_of(profile, i)
                                       : pfk_function_header_at(profile, i).name,
                            profile->family->function_samples(profile, i));
    }
    return true;
}

void pfk_hotness_free(pfk_hotness *hotness)
{
    free(hotness->samples);
    free(hotness->present);
    *hotness = (pfk_hotness){0};
}

void pfk_spell_key(pfk_buffer *out, pfk_spelling spelling, const pfk_hotness *hotness, uint32_t key)
{
    if (hotness->grouping == PFK_BY_CONTEXT)
        pfk_spell_context(out, spelling, hotness->pool, key);
    else
        pfk_spell_name(out, spelling, hotness->pool, key);
}

bool pfk_stated_summary(const pfk_profile *profile, bool per_context, unsigned threads,
                        pfk_summary *summary, pfk_error *err)
{
    if (!profile->source || !profile->source->summary)
        return pfk_profile_summary(profile, per_context, threads, summary, err);
    *summary = *profile->source->summary;
    return true;
}
