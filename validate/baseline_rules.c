/* The rules that compare a profile with the last good one. */
#include "validate/audit.h"
#include "view/compare/counterparts.h"

#include <profkit/compare.h>

enum {
    COLLAPSE_FACTOR = 10,
    HOT_PERCENT = 1,
};

/* Whether the profiles can be compared. */
static bool check_flags(pfk_audit *audit)
{
    uint32_t had = audit->options->baseline->flags;
    uint32_t changed = (had ^ audit->profile->flags) & (PFK_PLACE_FLAGS | PFK_FS_DISCRIMINATORS |
                                                        PFK_PARTIAL | PFK_PREINLINED | PFK_BOLTED);
    changed = changed & PFK_FLOW ? PFK_FLOW : changed;
    for (uint32_t flag = 1; flag <= changed; flag <<= 1)
        if (changed & flag)
            pfk_find(audit, flag & PFK_PLACE_FLAGS ? PFK_RULE_KIND_CHANGED : PFK_RULE_FLAGS_CHANGED,
                     (pfk_where){0}, "the %s has the flag '%s', and the %s does not",
                     had & flag ? "baseline" : "profile", pfk_flag_name(flag),
                     had & flag ? "profile" : "baseline");
    return !(changed & PFK_PLACE_FLAGS);
}

static void check_events(pfk_audit *audit)
{
    const pfk_measurement *old = &audit->options->baseline->measurement;
    const pfk_measurement *new = &audit->profile->measurement;
    if (!pfk_measure_alike(old, new))
        pfk_find(audit, PFK_RULE_EVENT_CHANGED, (pfk_where){0},
                 "the profile was made from %s, and the baseline from %s",
                 pfk_describe_measurement(new).text, pfk_describe_measurement(old).text);
}

static bool check_similarity(pfk_audit *audit)
{
    pfk_overlap *overlap;
    pfk_error err;
    if (!pfk_overlap_of(audit->options->baseline, audit->profile,
                        &(pfk_overlap_options){.threads = audit->threads}, &overlap, &err))
        return false;
    double similarity = audit->verdict->similarity = overlap->program.similarity;
    audit->verdict->has_similarity = true;
    pfk_overlap_free(overlap);
    double least = pfk_gate_share(audit->options->min_similarity, PFK_DEFAULT_MIN_SIMILARITY);
    /* A new Rust compiler renames every function, so only the user can tell that this is wrong. */
    if (!audit->options->min_similarity.is_set)
        audit->found[PFK_RULE_LOW_SIMILARITY].severity = PFK_WARNING;
    if (pfk_is_below_gate(similarity, least))
        pfk_find(audit, PFK_RULE_LOW_SIMILARITY, (pfk_where){0},
                 "the similarity to the baseline is %s, below %s",
                 pfk_share_figure(similarity).text, pfk_share_figure(least).text);
    return true;
}

/* By source, since a function that is now inlined everywhere has not vanished. */
static bool check_losses(pfk_audit *audit)
{
    pfk_diff *diff;
    pfk_error err;
    pfk_diff_options options = {PFK_BY_SOURCE, 100 / HOT_PERCENT, audit->threads};
    if (!pfk_diff_of(audit->options->baseline, audit->profile, &options, &diff, &err))
        return false;
    if ((pfk_u128)diff->test_samples * COLLAPSE_FACTOR < diff->base_samples)
        pfk_find(audit, PFK_RULE_TOTAL_COLLAPSED, (pfk_where){0}, "the samples fell from %s to %s",
                 pfk_figure_of(diff->base_samples).text, pfk_figure_of(diff->test_samples).text);
    const pfk_changes *lost = &diff->changes[PFK_LOST];
    bool ok = true;
    for (size_t i = 0; ok && i < lost->listed_count; i++) {
        const pfk_change *change = &lost->listed[i];
        if (100 * change->base_share < (double)HOT_PERCENT)
            break;
        uint32_t name = pfk_intern_string(audit->pool, change->key.string, change->key.size);
        ok = name;
        pfk_find(audit, PFK_RULE_HOT_VANISHED, (pfk_where){.name = name},
                 "it had %s of the baseline's samples, and has none now",
                 pfk_share_figure(change->base_share).text);
    }
    pfk_diff_free(diff);
    return ok;
}

bool pfk_audit_baseline(pfk_audit *audit)
{
    check_events(audit);
    /* Such profiles count different things, and name their functions in different ways. */
    bool is_unrelated = (audit->options->baseline->flags ^ audit->profile->flags) &
                        (PFK_FLOW | PFK_BLOCKS | PFK_NO_BRANCHES);
    return (!check_flags(audit) || check_similarity(audit)) &&
           (is_unrelated || check_losses(audit));
}
