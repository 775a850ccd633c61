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
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pfk_function *function = &profile->functions.items[i];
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

pfk_name pfk_keep_name(pfk_arena *names, pfk_buffer *scratch, pfk_item_namer *put_name,
                       const void *context, uint32_t item)
{
    scratch->size = 0;
    put_name(context, item, scratch);
    const char *text = scratch->size ? scratch->data : "";
    return (pfk_name){.string = scratch->failed ? NULL : pfk_arena_copy(names, text, scratch->size),
                      .size = scratch->size};
}

/* The first digit is the score, and the rest are the name. */
static void load_rank_digits(const void *context, pfk_sort_item *items, size_t count, size_t level)
{
    const pfk_ranked *entries = context;
    for (size_t i = 0; i < count; i++) {
        const pfk_ranked *entry = &entries[items[i].value];
        items[i].key = level ? pfk_string_digit(entry->name.string, entry->name.size, level - 1)
                             : pfk_descending_key(entry->score);
    }
}

/* Put first the `top` highest scores and those that tie with the last, and count them. */
static bool find_contenders(const pfk_ranking *ranking, size_t top, pfk_sort_item *items,
                            size_t *count)
{
    for (size_t i = 0; i < ranking->count; i++)
        items[i] = (pfk_sort_item){pfk_descending_key(ranking->items[i].score), i};
    if (!pfk_sort(items, ranking->count))
        return false;
    *count = top;
    while (*count < ranking->count && items[*count].key == items[top - 1].key)
        ++*count;
    return true;
}

bool pfk_rank(pfk_ranking *ranking, size_t top, pfk_item_namer *put_name, const void *context,
              pfk_arena *names)
{
    top = top && top < ranking->count ? top : ranking->count;
    pfk_sort_item *items = pfk_allocate(ranking->count, sizeof *items);
    pfk_ranked *kept = pfk_allocate(top, sizeof *kept);
    pfk_buffer scratch = {0};
    size_t count = 0;
    bool ok = items && kept && find_contenders(ranking, top, items, &count);
    for (size_t i = 0; ok && i < count; i++) {
        pfk_ranked *entry = &ranking->items[items[i].value];
        entry->name = pfk_keep_name(names, &scratch, put_name, context, entry->item);
        ok = entry->name.string;
    }
    ok = ok && pfk_sort_by_digits(items, count, load_rank_digits, ranking->items);
    for (size_t i = 0; ok && i < top; i++)
        kept[i] = ranking->items[items[i].value];
    free(ranking->items);
    *ranking = (pfk_ranking){kept, ok ? top : 0, top};
    pfk_buffer_free(&scratch);
    free(items);
    return ok;
}
