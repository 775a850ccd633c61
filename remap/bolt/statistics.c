/* Fills in the remap report of a BOLT profile. */
#include "remap/bolt/statistics.h"

#include "remap/report.h"

/* What became of one old function. */
typedef struct function_statistics {
    pfk_contribution kept;
    double unchanged, renamed;
    const pfk_version_symbol *recipient; /* the new function with the largest share */
    double recipient_share;
    bool is_stale, is_found;
} function_statistics;

static void add_contribution(function_statistics *sums, const pfk_function_mapping *mapping,
                             const pfk_contribution *contribution)
{
    double share = mapping->share * contribution->scale;
    sums->is_found |= contribution->share > 0;
    sums->kept.samples += share * contribution->samples;
    sums->kept.accesses += share * contribution->accesses;
    sums->kept.call_sites += share * contribution->call_sites;
    sums->kept.call_samples += share * contribution->call_samples;
    sums->kept.recovered_sites += share * contribution->recovered_sites;
    sums->kept.recovered_samples += share * contribution->recovered_samples;
    if (contribution != mapping->contributions)
        return;
    if (mapping->new && mapping->new != mapping->old->same_name)
        sums->renamed += share * contribution->samples;
    else if (mapping->kind == PFK_MAPPING_COPY)
        sums->unchanged += share * contribution->samples;
}

static void add_mapping(const pfk_build_pair *builds, const pfk_function_mapping *mapping,
                        function_statistics *statistics)
{
    const pfk_version_symbol *symbols = builds->old.version.symbols;
    function_statistics *own = &statistics[mapping->old - symbols];
    own->is_stale |= mapping->new == mapping->old->same_name && mapping->kind != PFK_MAPPING_COPY;
    if (mapping->new && mapping->share > own->recipient_share) {
        own->recipient = mapping->new;
        own->recipient_share = mapping->share;
    }
    for (size_t i = 0; mapping->share > 0 && i < mapping->contribution_count; i++)
        add_contribution(&statistics[mapping->contributions[i].old - symbols], mapping,
                         &mapping->contributions[i]);
}

/* Exact if it is all or nothing, whatever the size. */
static uint64_t part_of(uint64_t whole, double part)
{
    return part >= (double)whole ? whole : PFK_MIN(pfk_nearest_count(part), whole);
}

static void count_records(const pfk_bolt_body *body, bool by_blocks, const pfk_contribution *kept,
                          pfk_remap_report *report)
{
    uint64_t sites = 0;
    uint64_t calls = 0;
    uint64_t accesses = 0;
    for (const pfk_bolt_record *record = body->records.items;
         record < body->records.items + body->records.count; record++) {
        pfk_add_to(&accesses, record->kind == PFK_BOLT_ACCESS ? record->count : 0);
        if (record->kind != PFK_BOLT_CALL || record->from_foreign)
            continue;
        sites += !sites || !pfk_same_call_site(record - 1, record, by_blocks);
        pfk_add_to(&calls, record->count);
    }
    report->call_sites.total += sites;
    report->call_sites.mismatched += sites - part_of(sites, kept->call_sites);
    report->call_sites.recovered += part_of(sites, kept->recovered_sites);
    pfk_add_to(&report->call_sites.mismatched_samples, calls - part_of(calls, kept->call_samples));
    pfk_add_to(&report->call_sites.recovered_samples, part_of(calls, kept->recovered_samples));
    pfk_add_to(&report->dropped_accesses, accesses - part_of(accesses, kept->accesses));
}

static bool count_function(const pfk_build_pair *builds, const pfk_version_symbol *old,
                           const function_statistics *sums, pfk_remap_report *report)
{
    pfk_pool *pool = builds->profile->pool;
    const pfk_bolt_body *profiled = pfk_code_of(&builds->old, old)->profiled;
    uint64_t total = profiled->total;
    uint64_t kept = part_of(total, sums->kept.samples);
    pfk_remapped_function function = {.name = pfk_public_name(pool, old->profile_name),
                                      .confidence = total ? (double)kept / (double)total : 1};
    pfk_remapped_samples *samples = &function.samples;
    samples->unchanged = part_of(kept, sums->unchanged);
    samples->renamed = part_of(kept - samples->unchanged, sums->renamed);
    samples->moved = kept - samples->unchanged - samples->renamed;
    samples->dropped = total - kept;
    bool is_renamed = sums->recipient && !old->same_name;
    uint32_t new_name = is_renamed ? pfk_new_name(builds, sums->recipient) : 0;
    if (is_renamed && !new_name)
        return false;
    if (is_renamed)
        function.new_name = pfk_public_name(pool, new_name);
    bool is_foreign = pfk_is_foreign(profiled);
    report->functions.total += !is_foreign;
    report->functions.stale += sums->is_stale;
    report->functions.renamed += is_renamed;
    bool is_missing = !old->match && !sums->recipient && !sums->is_found && !is_foreign;
    report->functions.missing += is_missing;
    report->functions.unchecked += is_missing && builds->new.version.program->sampled &&
                                   !builds->is_one_build && pfk_stays_as_it_is(builds, old);
    count_records(profiled, builds->profile->flags & PFK_BLOCKS, &sums->kept, report);
    return pfk_report_function(report, &function);
}

bool pfk_report_mappings(const pfk_build_pair *builds, const pfk_function_mappings *mappings,
                         const pfk_profile *result, pfk_remap_report *report)
{
    const pfk_code_version *old = &builds->old.version;
    function_statistics *statistics = pfk_allocate_zeroed(old->symbol_count, sizeof *statistics);
    bool ok = statistics;
    for (size_t i = 0; ok && i < mappings->count; i++)
        add_mapping(builds, &mappings->items[i], statistics);
    for (size_t i = 0; ok && i < old->symbol_count; i++)
        ok = !old->symbols[i].profiled ||
             count_function(builds, &old->symbols[i], &statistics[i], report);
    pfk_u128 kept =
        (pfk_u128)report->samples.unchanged + report->samples.moved + report->samples.renamed;
    pfk_u128 total = pfk_profile_samples(result);
    report->inferred_samples = (uint64_t)PFK_MIN(total - PFK_MIN(kept, total), UINT64_MAX);
    free(statistics);
    return ok;
}
