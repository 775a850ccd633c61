/* One screen that tells a person what a profile is and where its samples are. */
#include "view/show/heat.h"
#include "view/show/parts.h"

enum {
    DEFAULT_TOP = 10
};

static void put_kind(pfk_buffer *out, const pfk_profile *profile)
{
    if (profile->source)
        pfk_put_format(out, "Format:     %s\n", profile->source->format->name);
    if (profile->flags & PFK_FLOW)
        pfk_put_format(out, "Kind:       BOLT, %s by %s\nFlags:     ",
                       profile->flags & PFK_NO_BRANCHES ? "samples" : "branches",
                       profile->flags & PFK_BLOCKS ? "block" : "offset");
    else
        pfk_put_format(out, "Kind:       %s, %s\nFlags:     ",
                       profile->flags & PFK_PROBES ? "probe-based" : "line-based",
                       profile->flags & PFK_CONTEXTS ? "context-sensitive" : "without contexts");
    uint32_t flags = profile->flags & ~(uint32_t)(PFK_PROBES | PFK_CONTEXTS | PFK_FLOW |
                                                  PFK_BLOCKS | PFK_NO_BRANCHES);
    for (uint32_t flag = 1; flag <= flags; flag <<= 1)
        if (flags & flag)
            pfk_put_format(out, "%s %s", flags & (flag - 1) ? "," : "", pfk_flag_name(flag));
    pfk_put_string(out, flags ? "\n" : " none\n");
}

static size_t count_names(const pfk_usage *usage, uint32_t role)
{
    size_t count = 0;
    for (uint32_t name = 1; name < usage->name_end; name++)
        count += (usage->roles[name] & role) != 0;
    return count;
}

static void put_totals(pfk_buffer *out, const pfk_showing *show, const pfk_heat *heat)
{
    size_t contexts = show->profile->sample->functions.count;
    size_t inlinees = count_names(&show->usage, PFK_AS_INLINEE);
    size_t symbols = count_names(&show->usage, PFK_AS_SYMBOL);
    pfk_put_format(out, "Functions:  %s", pfk_figure_of(heat->count).text);
    if (show->profile->flags & PFK_CONTEXTS)
        pfk_put_format(out, " in %s context%s", pfk_figure_of(contexts).text, pfk_plural(contexts));
    if (inlinees)
        pfk_put_format(out, "\nInlined:    %s distinct function%s", pfk_figure_of(inlinees).text,
                       pfk_plural(inlinees));
    pfk_put_format(out, "\nSamples:    %s\n", pfk_figure_of(pfk_saturated(heat->total)).text);
    pfk_put_format(out, "Counts:     %s; the largest is %s; hot from %s\n",
                   pfk_figure_of(show->summary.counts).text,
                   pfk_figure_of(show->summary.max_count).text, pfk_figure_of(show->hot_from).text);
    if (symbols && !(show->profile->flags & PFK_FLOW))
        pfk_put_format(out, "Symbols:    %s\n", pfk_figure_of(symbols).text);
}

static void put_hottest(pfk_buffer *out, const pfk_showing *show, const pfk_heat *heat,
                        const pfk_ranking *hottest)
{
    if (!hottest->count)
        return;
    pfk_figure most = pfk_figure_of(pfk_saturated(heat->samples[hottest->items[0].item]));
    int width = (int)PFK_MAX(strlen(most.text), strlen("Samples"));
    size_t columns = pfk_output_columns(show->output);
    pfk_put_format(out, "\n  Share  %*s  Hottest functions\n", width, "Samples");
    for (size_t i = 0; i < hottest->count; i++) {
        uint32_t name = hottest->items[i].item;
        size_t line = out->size;
        pfk_put_format(out, "%7s  %*s  ", pfk_share_figure(pfk_heat_share(heat, name)).text, width,
                       pfk_figure_of(pfk_saturated(heat->samples[name])).text);
        pfk_spell_key(out, show->spelling, heat, name);
        /* A mangled name is for pasting into a command, so it stays whole. */
        pfk_end_line(out, line, show->spelling.demangled ? columns : 0);
    }
}

static void put_mangled(const void *heat, uint32_t name, pfk_buffer *out)
{
    pfk_spell_key(out, (pfk_spelling){0}, heat, name);
}

static bool find_hottest(const pfk_heat *heat, size_t top, pfk_ranking *hottest)
{
    for (uint32_t name = 1; name < heat->key_end; name++)
        if (heat->present[name] &&
            !pfk_vec_push(hottest, (pfk_ranked){(double)heat->samples[name], name}))
            return false;
    pfk_arena names = {0};
    bool ok = pfk_rank(hottest, top ? top : DEFAULT_TOP, put_mangled, heat, &names);
    pfk_arena_free(&names);
    return ok;
}

bool pfk_show_overview(const pfk_showing *show, pfk_error *err)
{
    pfk_heat heat;
    pfk_ranking hottest = {0};
    bool ok = pfk_heat_of(show->profile, PFK_BY_FUNCTION, &heat) &&
              find_hottest(&heat, show->options->top, &hottest);
    if (ok) {
        put_kind(show->text, show->profile);
        ok = !(show->profile->flags & PFK_FLOW) || pfk_put_flow_totals(show->text, show->profile);
        put_totals(show->text, show, &heat);
        put_hottest(show->text, show, &heat, &hottest);
    }
    free(hottest.items);
    pfk_heat_free(&heat);
    return ok || pfk_fail_memory(err);
}
