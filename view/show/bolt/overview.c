/* What the overview says of one of BOLT's profiles, above its hottest functions. */
#include "model/bolt/totals.h"
#include "view/show/bolt/show.h"

static void put_sums(pfk_buffer *out, const char *title, const struct pfk_bolt_total *kind)
{
    if (!kind->places)
        return;
    pfk_put_format(out, "%-12s%s, counted %s time%s", title, pfk_figure_of(kind->places).text,
                   pfk_figure_of(pfk_saturated(kind->count)).text,
                   pfk_plural(pfk_saturated(kind->count)));
    if (kind->mispredictions)
        pfk_put_format(out, "; %s mispredicted (%s)",
                       pfk_figure_of(pfk_saturated(kind->mispredictions)).text,
                       pfk_share_figure(pfk_share_of(kind->mispredictions, kind->count)).text);
    pfk_put_char(out, '\n');
}

static void put_labels(pfk_buffer *out, const pfk_profile *profile, const char *title,
                       pfk_label_kind kind)
{
    enum {
        MOST_LABELS = 5
    };
    pfk_labels labels = {0};
    out->failed |= !pfk_labels_of(profile, kind, &labels);
    for (size_t i = 0; i < PFK_MIN(labels.count, MOST_LABELS); i++) {
        pfk_put_format(out, i ? "%.0s, " : "%-12s", title);
        pfk_put_printable(out, labels.items[i].bytes, labels.items[i].size);
    }
    if (labels.count > MOST_LABELS)
        pfk_put_format(out, " and %s more", pfk_figure_of(labels.count - MOST_LABELS).text);
    pfk_put_string(out, labels.count ? "\n" : "");
    free(labels.items);
}

void pfk_put_bolt_facts(const pfk_showing *show, const pfk_hotness *hotness)
{
    pfk_buffer *out = show->text;
    const pfk_profile *profile = show->profile;
    pfk_put_format(out, "Kind:       BOLT, %s by %s\n",
                   profile->flags & PFK_NO_BRANCHES ? "samples" : "branches",
                   profile->flags & PFK_BLOCKS ? "block" : "offset");
    pfk_put_flag_facts(out, profile->flags & ~(uint32_t)(PFK_BOLT | PFK_BLOCKS | PFK_NO_BRANCHES));
    put_labels(out, profile, "Binary:", PFK_LABEL_BINARY);
    put_labels(out, profile, "Build ID:", PFK_LABEL_BUILD_ID);
    put_labels(out, profile, "Origin:", PFK_LABEL_ORIGIN);
    put_labels(out, profile, "Events:", PFK_LABEL_EVENT);
    pfk_bolt_totals totals;
    out->failed |= !pfk_total_bolt_counts(profile, &totals);
    put_sums(out, "Edges:", &totals.of[PFK_BOLT_EDGE]);
    put_sums(out, "Calls:", &totals.of[PFK_BOLT_CALL]);
    put_sums(out, "Places:", &totals.of[PFK_BOLT_SAMPLE]);
    put_sums(out, "Accesses:", &totals.of[PFK_BOLT_ACCESS]);
    pfk_put_format(out, "Functions:  %s\n", pfk_figure_of(hotness->count).text);
    pfk_put_count_facts(show, hotness, "Samples:", "Counts:");
}
