/* The facts, the symbol list and the hot list's columns of a sample profile, for show. */
#include "view/show/sample/show.h"

#include "model/sample/rewriting/estimate.h"

bool pfk_prepare_sample_show(pfk_showing *show, uint32_t parts)
{
    if (!(parts & (PFK_PARTS_BY_TOTAL | PFK_SHOW_OVERVIEW | PFK_SHOW_SYMBOLS)))
        return true;
    pfk_usage *usage = malloc(sizeof *usage);
    if (!usage || !pfk_usage_on_threads(show->profile, show->threads, usage)) {
        free(usage);
        return false;
    }
    show->state = usage;
    pfk_listing listing = {0};
    bool ok = !(parts & PFK_PARTS_BY_TOTAL) || pfk_listing_by_total(show->profile, usage, &listing);
    show->by_total = listing.by_total;
    listing.by_total = NULL;
    pfk_listing_free(&listing);
    return ok;
}

void pfk_release_sample_show(pfk_showing *show)
{
    if (show->state)
        pfk_usage_free(show->state);
    free(show->state);
}

static size_t count_names(const pfk_usage *usage, uint32_t role)
{
    size_t count = 0;
    for (uint32_t name = 1; name < usage->name_end; name++)
        count += (usage->roles[name] & role) != 0;
    return count;
}

void pfk_put_sample_facts(const pfk_showing *show, const pfk_hotness *hotness)
{
    pfk_buffer *out = show->text;
    uint32_t flags = show->profile->flags;
    size_t contexts = show->profile->sample->functions.count;
    size_t inlinees = count_names(show->state, PFK_AS_INLINEE);
    size_t symbols = count_names(show->state, PFK_AS_SYMBOL);
    pfk_put_format(out, "Kind:       %s, %s\n", flags & PFK_PROBES ? "probe-based" : "line-based",
                   flags & PFK_CONTEXTS ? "context-sensitive" : "without contexts");
    pfk_put_flag_facts(out, flags & ~(uint32_t)(PFK_PROBES | PFK_CONTEXTS));
    pfk_put_format(out, "Functions:  %s", pfk_figure_of(hotness->count).text);
    if (flags & PFK_CONTEXTS)
        pfk_put_format(out, " in %s context%s", pfk_figure_of(contexts).text, pfk_plural(contexts));
    if (inlinees)
        pfk_put_format(out, "\nInlined:    %s distinct function%s", pfk_figure_of(inlinees).text,
                       pfk_plural(inlinees));
    pfk_put_char(out, '\n');
    pfk_put_count_facts(show, hotness, "Samples:", "Counts:");
    if (symbols)
        pfk_put_format(out, "Symbols:    %s\n", pfk_figure_of(symbols).text);
}

bool pfk_show_symbol_list(const pfk_showing *show, pfk_error *err)
{
    const pfk_pool *pool = show->profile->pool;
    pfk_ids symbols = {0};
    bool ok = pfk_sorted_names(pool, show->state, PFK_AS_SYMBOL, &symbols);
    pfk_put_string(show->text, "======== Dump profile symbol list ========\n");
    for (size_t i = 0; i < symbols.count; i++) {
        pfk_spell_name(show->text, show->spelling, pool, symbols.items[i]);
        pfk_put_char(show->text, '\n');
    }
    free(symbols.items);
    return ok || pfk_fail_memory(err);
}

bool pfk_max_line_count(const pfk_profile *profile, size_t index, uint64_t *count)
{
    const pfk_function *function = &profile->sample->functions.items[index];
    uint64_t max = 0;
    for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
        uint64_t own = record->count & -(uint64_t)pfk_is_line(record);
        max = PFK_MAX(max, own);
    }
    *count = max;
    return true;
}

/* How many records an estimate of the entries needs: none after the first call site matters. */
static size_t size_of_evidence(const pfk_function *function)
{
    const pfk_record *site = pfk_head(function);
    while (site < pfk_end(function) && !pfk_is_node(site))
        site++;
    const pfk_record *end = site;
    while (end < pfk_end(function) && end->key <= site->key)
        end++;
    return (size_t)(end - function->records);
}

bool pfk_sample_entry_count(const pfk_showing *show, size_t index, uint64_t *count)
{
    const pfk_function *function = &show->profile->sample->functions.items[index];
    *count = pfk_head(function)->count;
    if (show->profile->flags & PFK_CONTEXTS && *count)
        return true;
    pfk_estimator estimator = {0};
    const uint64_t *estimate =
        pfk_entry_estimates(&estimator, function->records, size_of_evidence(function));
    *count = estimate ? *estimate : 0;
    pfk_estimator_free(&estimator);
    return estimate;
}
