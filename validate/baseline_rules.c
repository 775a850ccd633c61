/* The rules that compare a profile with the last good one, whose functions may have other names. */
#include "model/measure/measures.h"
#include "model/measure/overlap.h"
#include "model/measure/ranking.h"
#include "remap/renames.h"
#include "validate/families.h"

/* From this similarity on, aligning the locations is not worth its time. */
#define ALIKE 0.9999

enum {
    COLLAPSE_FACTOR = 10,
    HOT_PERCENT = 1,
};

static void check_flags(pfk_audit *audit)
{
    const pfk_profile *baseline = audit->options->baseline;
    uint32_t changed = baseline->flags ^ audit->profile->flags;
    if (baseline->family != audit->profile->family)
        changed &= baseline->family->mark | audit->profile->family->mark;
    for (; changed; changed &= changed - 1) {
        uint32_t flag = changed & -changed;
        pfk_distance distance = pfk_distance_of(flag);
        if (distance)
            pfk_find(audit,
                     distance > PFK_OTHER_SETTINGS ? PFK_RULE_KIND_CHANGED : PFK_RULE_FLAGS_CHANGED,
                     (pfk_where){0}, "the %s has the flag '%s', and the %s does not",
                     baseline->flags & flag ? "baseline" : "profile", pfk_flag_name(flag),
                     baseline->flags & flag ? "profile" : "baseline");
    }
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

static bool measure(const pfk_audit *audit, const pfk_profile *baseline, pfk_name_map *pairing,
                    double *similarity)
{
    pfk_overlap overlap = {0};
    pfk_error err;
    pfk_overlap_options options = {.thresholds.hot.has_count = true, .threads = audit->threads};
    bool ok =
        pfk_measure_overlap(baseline, audit->profile, &options, pairing, NULL, &overlap, &err);
    *similarity = overlap.program.similarity;
    return ok;
}

static bool has_checksums(const pfk_profile *profile)
{
    size_t i = pfk_profile_function_count(profile);
    while (i && !pfk_function_header_at(profile, i - 1).checksum)
        i--;
    return i;
}

/*
 * Raise `*similarity` to that of the baseline remapped onto the profile, where edits have moved no
 * counts. That needs a sign of an edit, or else counts on other lines are just other counts. A
 * remap that is refused, as that of another program is, changes nothing.
 */
static bool measure_aligned(const pfk_audit *audit, double *similarity)
{
    const pfk_profile *baseline = audit->options->baseline;
    pfk_profile *copy = pfk_profile_new(baseline->family, NULL);
    pfk_program *program = NULL;
    pfk_remap_report report;
    pfk_error err = {PFK_E_MEMORY};
    bool ok = copy && pfk_profile_copy(copy, baseline) &&
              pfk_program_of_profile(audit->profile, &program, &err);
    if (ok)
        pfk_profile_waive_rollback(copy);
    ok = ok && pfk_remap(copy, program, &(pfk_remap_options){audit->threads}, &report, &err);
    bool is_edited = ok && (report.call_sites.recovered || report.functions.renamed ||
                            (report.functions.stale && has_checksums(baseline)));
    double aligned = 0;
    ok = is_edited ? measure(audit, copy, NULL, &aligned) : ok || err.code != PFK_E_MEMORY;
    if (is_edited)
        aligned *= 1 - pfk_share_of(report.samples.dropped, pfk_profile_samples(baseline));
    *similarity = PFK_MAX(*similarity, aligned);
    pfk_program_free(program);
    pfk_profile_free(copy);
    return ok;
}

static bool check_similarity(pfk_audit *audit, pfk_name_map *pairing)
{
    double least = pfk_gate_share(audit->options->min_similarity, PFK_DEFAULT_MIN_SIMILARITY);
    double similarity;
    if (!measure(audit, audit->options->baseline, pairing, &similarity))
        return false;
    bool is_enough = !pfk_is_below_gate(similarity, least) &&
                     (similarity >= ALIKE || audit->options->rough_similarity);
    if (!is_enough && pfk_rules_of(audit->profile->family)->aligns_by_remap &&
        !measure_aligned(audit, &similarity))
        return false;
    audit->verdict->similarity = similarity;
    audit->verdict->has_similarity = true;
    /* A workload may change, so only the user can tell that this is wrong. */
    if (!audit->options->min_similarity.is_set)
        audit->found[PFK_RULE_LOW_SIMILARITY].severity = PFK_WARNING;
    if (pfk_is_below_gate(similarity, least))
        pfk_find(audit, PFK_RULE_LOW_SIMILARITY, (pfk_where){0},
                 "the similarity to the baseline is %s, below %s",
                 pfk_share_figure(similarity).text, pfk_share_figure(least).text);
    return true;
}

/* `before` has only the functions that are gone. */
static bool report_vanished(pfk_audit *audit, const pfk_hotness *before)
{
    pfk_ranking hot = {0};
    pfk_arena names = {0};
    bool ok = true;
    for (uint32_t name = 1; ok && name < before->key_end; name++)
        if (before->present[name] && 100 * pfk_hotness_share(before, name) >= (double)HOT_PERCENT)
            ok = pfk_vec_push(&hot, (pfk_ranked){pfk_hotness_share(before, name), name});
    ok = ok && pfk_rank_names(&hot, 0, before->pool, &names);
    for (size_t i = 0; ok && i < hot.count; i++) {
        uint32_t name = pfk_import_name(audit->pool, before->pool, hot.items[i].item);
        ok = name;
        pfk_find(audit, PFK_RULE_HOT_VANISHED, (pfk_where){.name = name},
                 "it had %s of the baseline's %ss, and has none now",
                 pfk_share_figure(hot.items[i].score).text, audit->profile->family->measures->unit);
    }
    pfk_arena_free(&names);
    free(hot.items);
    return ok;
}

static bool report_renames(pfk_audit *audit, const pfk_hotness *now, const pfk_name_map *map)
{
    const pfk_pool *old_pool = audit->options->baseline->pool;
    pfk_ranking renamed = {0};
    pfk_arena names = {0};
    bool ok = true;
    for (uint32_t name = 1; ok && name < PFK_MIN(now->key_end, map->name_end); name++)
        ok = !map->is_renamed[name] ||
             pfk_vec_push(&renamed, (pfk_ranked){pfk_hotness_share(now, name), name});
    size_t count = renamed.count;
    ok = ok && pfk_rank_names(&renamed, audit->most_findings, audit->pool, &names);
    for (size_t i = 0; ok && i < renamed.count; i++)
        pfk_find(audit, PFK_RULE_RENAMED, (pfk_where){.rank = i + 1, .name = renamed.items[i].item},
                 "it has %s of the %ss, and was %s", pfk_share_figure(renamed.items[i].score).text,
                 audit->profile->family->measures->unit,
                 pfk_name_excerpt(old_pool, map->names[renamed.items[i].item]).text);
    pfk_omit_findings(audit, PFK_RULE_RENAMED, count - renamed.count);
    pfk_arena_free(&names);
    free(renamed.items);
    return ok;
}

/* By source, since a function that is now inlined everywhere has not vanished. */
static bool check_losses(pfk_audit *audit, const pfk_name_map *map)
{
    const pfk_profile *baseline = audit->options->baseline;
    pfk_hotness before = {0}, now = {0};
    bool ok = pfk_hotness_of(baseline, PFK_BY_SOURCE, &before) &&
              pfk_hotness_of(audit->profile, PFK_BY_SOURCE, &now);
    if (ok && now.total * COLLAPSE_FACTOR < before.total)
        pfk_find(audit, PFK_RULE_TOTAL_COLLAPSED, (pfk_where){0}, "the %ss fell from %s to %s",
                 baseline->family->measures->unit, pfk_figure_of(pfk_saturated(before.total)).text,
                 pfk_figure_of(pfk_saturated(now.total)).text);
    /* A function that did not run may still be listed, with counts of 0. */
    for (uint32_t name = 1; ok && name < now.key_end; name++)
        if (now.samples[name] && map->names[name] < before.key_end)
            before.present[map->names[name]] = false;
    ok = ok && report_renames(audit, &now, map) && report_vanished(audit, &before);
    pfk_hotness_free(&before);
    pfk_hotness_free(&now);
    return ok;
}

bool pfk_audit_baseline(pfk_audit *audit)
{
    pfk_distance distance =
        pfk_distance_of(audit->options->baseline->flags ^ audit->profile->flags);
    check_events(audit);
    check_flags(audit);
    if (distance >= PFK_OTHER_UNITS)
        return true;
    pfk_name_map map = {0};
    pfk_error err;
    bool ok = pfk_pair_names(audit->options->baseline, audit->profile, false, audit->threads, &map,
                             &err) &&
              (distance >= PFK_OTHER_LOCATIONS || check_similarity(audit, &map)) &&
              check_losses(audit, &map);
    if (audit->kept_pairing)
        *audit->kept_pairing = map;
    else
        pfk_name_map_free(&map);
    return ok;
}
