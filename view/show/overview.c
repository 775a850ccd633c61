/* One screen that tells a person what a profile is and where its samples are. */
#include "model/measure/ranking.h"
#include "view/families.h"

enum {
    DEFAULT_TOP = 10
};

void pfk_put_flag_facts(pfk_buffer *out, uint32_t flags)
{
    pfk_put_string(out, flags ? "Flags:      " : "Flags:      none\n");
    for (; flags; flags &= flags - 1)
        pfk_put_format(out, "%s%s", pfk_flag_name(flags & -flags),
                       flags & (flags - 1) ? ", " : "\n");
}

void pfk_put_count_facts(const pfk_showing *show, const pfk_hotness *hotness,
                         const char *total_title, const char *counts_title)
{
    pfk_put_format(show->text, "%-12s%s\n%-12s%s; the largest is %s; hot from %s\n", total_title,
                   pfk_figure_of(pfk_saturated(hotness->total)).text, counts_title,
                   pfk_figure_of(show->summary.counts).text,
                   pfk_figure_of(show->summary.max_count).text, pfk_figure_of(show->hot_from).text);
}

static void put_hottest(pfk_buffer *out, const pfk_showing *show, const pfk_hotness *hotness,
                        const pfk_ranking *hottest)
{
    if (!hottest->count)
        return;
    pfk_figure most = pfk_figure_of(pfk_saturated(hotness->samples[hottest->items[0].item]));
    const char *title = pfk_view_of(show->profile)->count_title;
    int width = (int)PFK_MAX(strlen(most.text), strlen(title));
    size_t columns = pfk_output_columns(show->output);
    pfk_put_format(out, "\n  Share  %*s  Hottest functions\n", width, title);
    for (size_t i = 0; i < hottest->count; i++) {
        uint32_t name = hottest->items[i].item;
        size_t line = out->size;
        pfk_put_format(out, "%7s  %*s  ", pfk_share_figure(pfk_hotness_share(hotness, name)).text,
                       width, pfk_figure_of(pfk_saturated(hotness->samples[name])).text);
        pfk_spell_key(out, show->spelling, hotness, name);
        if (pfk_located_function(show->lines, name)) {
            pfk_put_string(out, " at ");
            pfk_put_located_line(out, show->lines, name,
                                 pfk_located_function(show->lines, name)->line);
        }
        /* A mangled name is for pasting into a command, so it stays whole. */
        pfk_end_line(out, line, show->spelling.demangled ? columns : 0);
    }
}

bool pfk_find_hottest(const pfk_showing *show, pfk_hotness *hotness, pfk_ranking *hottest)
{
    size_t top = show->options->top;
    if (!pfk_hotness_of(show->profile, PFK_BY_FUNCTION, hotness))
        return false;
    for (uint32_t name = 1; name < hotness->key_end; name++)
        if (hotness->present[name] &&
            !pfk_vec_push(hottest, (pfk_ranked){(double)hotness->samples[name], name}))
            return false;
    pfk_arena names = {0};
    bool ok = pfk_rank_names(hottest, top ? top : DEFAULT_TOP, hotness->pool, &names);
    pfk_arena_free(&names);
    return ok;
}

bool pfk_show_overview(const pfk_showing *show, pfk_error *err)
{
    pfk_hotness hotness;
    pfk_ranking hottest = {0};
    bool ok = pfk_find_hottest(show, &hotness, &hottest);
    if (ok) {
        if (show->profile->source)
            pfk_put_format(show->text, "Format:     %s\n",
                           pfk_format_name(show->profile->source->format));
        pfk_view_of(show->profile)->put_facts(show, &hotness);
        put_hottest(show->text, show, &hotness, &hottest);
    }
    free(hottest.items);
    pfk_hotness_free(&hotness);
    return ok || pfk_fail_memory(err);
}
