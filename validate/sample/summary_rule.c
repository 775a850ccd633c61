/* The compiler takes its hot and cold thresholds from the stored summary, and never checks it. */
#include "formats/sample/llvm_binary/layout.h"
#include "validate/sample/rules.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    COLD_CUTOFF = 999999
};

typedef struct difference {
    char field[48]; /* empty if there is none */
    uint64_t stored, computed;
} difference;

static difference first_difference(const pfk_summary *stored, const pfk_summary *computed)
{
    const difference fields[] = {
        {"total count", stored->total, computed->total},
        {"largest count", stored->max_count, computed->max_count},
        {"largest head count", stored->max_head, computed->max_head},
        {"number of counts", stored->counts, computed->counts},
        {"number of functions", stored->functions, computed->functions},
    };
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        if (fields[i].stored != fields[i].computed)
            return fields[i];
    /* Writers differ in which cutoffs they list. */
    for (size_t i = 0; i < stored->cutoff_count; i++) {
        for (size_t j = 0; j < computed->cutoff_count; j++) {
            pfk_cutoff has = stored->cutoffs[i], is = computed->cutoffs[j];
            if (has.cutoff != is.cutoff ||
                (has.min_count == is.min_count && has.counts == is.counts))
                continue;
            bool in_count = has.min_count != is.min_count;
            difference found = {"", in_count ? has.min_count : has.counts,
                                in_count ? is.min_count : is.counts};
            snprintf(found.field, sizeof found.field, "%s at cutoff %" PRIu64,
                     in_count ? "threshold" : "number of counts", has.cutoff);
            return found;
        }
    }
    return (difference){0};
}

static bool has_usable_cutoffs(const pfk_summary *stored)
{
    for (size_t i = 1; i < stored->cutoff_count; i++)
        if (stored->cutoffs[i].cutoff < stored->cutoffs[i - 1].cutoff)
            return false;
    return stored->cutoff_count && stored->cutoffs[stored->cutoff_count - 1].cutoff >= COLD_CUTOFF;
}

/* LLVM leaves out the inlinees that a base counts too, also when it does not store their mark. */
static bool may_omit_duplicates(const pfk_profile *profile, const pfk_summary *computed)
{
    const pfk_summary *stored = profile->source->summary;
    return !profile->pool->attributes && !(profile->flags & PFK_CONTEXTS) &&
           stored->total <= computed->total && stored->counts < computed->counts &&
           (stored->total < computed->total || stored->max_count == computed->max_count) &&
           stored->functions == computed->functions && stored->max_head == computed->max_head;
}

static pfk_where where_summary_is(const pfk_source *source)
{
    for (size_t i = 0; i < source->section_count; i++)
        if (source->sections[i].type == PFK_SECTION_SUMMARY)
            return (pfk_where){true, false, source->sections[i].offset};
    return (pfk_where){true};
}

bool pfk_audit_summary(pfk_audit *audit)
{
    const pfk_profile *profile = audit->profile;
    const pfk_source *source = profile->source;
    pfk_where where = where_summary_is(source);
    if (!source->summary && source->section_count)
        pfk_find(audit, PFK_RULE_SUMMARY, where, "there is no summary, which the compiler needs");
    /* GCC's tools make theirs by other rules. */
    if (!source->summary || source->format == pfk_format_named("gcov") ||
        audit->is_off[PFK_RULE_SUMMARY])
        return true;
    if (!has_usable_cutoffs(source->summary))
        pfk_find(audit, PFK_RULE_SUMMARY, where,
                 "the summary's cutoffs do not ascend to %d, where the compiler looks",
                 COLD_CUTOFF);

    pfk_summary computed;
    pfk_error err;
    if (!pfk_profile_summary(profile, false, audit->threads, &computed, &err))
        return false;
    difference found = first_difference(source->summary, &computed);
    if (!found.field[0] || may_omit_duplicates(profile, &computed))
        return true;
    if (profile->flags & PFK_CONTEXTS) {
        if (!pfk_profile_summary(profile, true, audit->threads, &computed, &err))
            return false;
        if (!first_difference(source->summary, &computed).field[0])
            return true;
    }
    pfk_find(audit, PFK_RULE_SUMMARY, where,
             "the summary's %s is %" PRIu64 ", but the functions give %" PRIu64, found.field,
             found.stored, found.computed);
    return true;
}
