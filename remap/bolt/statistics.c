#include "remap/bolt/statistics.h"

#include "remap/report.h"

/* What became of one old function. */
typedef struct ledger {
    pfk_credit kept;
    double unchanged, renamed;
    const pfk_version_symbol *heir; /* the new function with the largest share */
    double heir_share;
    bool is_stale, is_found;
} ledger;

static void enter_credit(ledger *books, const pfk_route *route, const pfk_credit *credit)
{
    double share = route->share * credit->scale;
    books->is_found |= credit->share > 0;
    books->kept.samples += share * credit->samples;
    books->kept.accesses += share * credit->accesses;
    books->kept.call_sites += share * credit->call_sites;
    books->kept.call_samples += share * credit->call_samples;
    books->kept.recovered_sites += share * credit->recovered_sites;
    books->kept.recovered_samples += share * credit->recovered_samples;
    if (credit != route->credits)
        return;
    if (route->new && route->new != route->old->same_name)
        books->renamed += share * credit->samples;
    else if (route->kind == PFK_COPIED)
        books->unchanged += share * credit->samples;
}

static void enter_route(const pfk_builds *builds, const pfk_route *route, ledger *ledgers)
{
    const pfk_version_symbol *symbols = builds->old.version.symbols;
    ledger *own = &ledgers[route->old - symbols];
    own->is_stale |= route->new == route->old->same_name && route->kind != PFK_COPIED;
    if (route->new && route->share > own->heir_share) {
        own->heir = route->new;
        own->heir_share = route->share;
    }
    for (size_t i = 0; route->share > 0 && i < route->credit_count; i++)
        enter_credit(&ledgers[route->credits[i].old - symbols], route, &route->credits[i]);
}

/* Exact if it is all or nothing, whatever the size. */
static uint64_t part_of(uint64_t whole, double part)
{
    return part >= (double)whole ? whole : PFK_MIN(pfk_nearest_count(part), whole);
}

static void count_records(const pfk_bolt_body *body, bool by_blocks, const pfk_credit *kept,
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

static bool count_function(const pfk_builds *builds, const pfk_version_symbol *old, const ledger *books,
                           pfk_remap_report *report)
{
    pfk_pool *pool = builds->profile->pool;
    const pfk_bolt_body *profiled = pfk_code_of(&builds->old, old)->profiled;
    uint64_t total = profiled->total;
    uint64_t kept = part_of(total, books->kept.samples);
    pfk_remapped_function function = {.name = pfk_public_name(pool, old->profile_name),
                                      .confidence = total ? (double)kept / (double)total : 1};
    pfk_remapped_samples *samples = &function.samples;
    samples->unchanged = part_of(kept, books->unchanged);
    samples->renamed = part_of(kept - samples->unchanged, books->renamed);
    samples->moved = kept - samples->unchanged - samples->renamed;
    samples->dropped = total - kept;
    bool is_renamed = books->heir && !old->same_name;
    uint32_t new_name = is_renamed ? pfk_new_name(builds, books->heir) : 0;
    if (is_renamed && !new_name)
        return false;
    if (is_renamed)
        function.new_name = pfk_public_name(pool, new_name);
    pfk_report_function(report, &function);
    bool is_foreign = pfk_is_foreign(profiled);
    report->functions.total += !is_foreign;
    report->functions.stale += books->is_stale;
    report->functions.renamed += is_renamed;
    bool is_missing = !old->match && !books->heir && !books->is_found && !is_foreign;
    report->functions.missing += is_missing;
    report->functions.unchecked += is_missing && builds->new.version.program->sampled &&
                                   !builds->is_one_build && pfk_stays_as_it_is(builds, old);
    count_records(profiled, builds->profile->flags & PFK_BLOCKS, &books->kept, report);
    return true;
}

bool pfk_account_for_routes(const pfk_builds *builds, const pfk_routes *routes,
                            const pfk_profile *result, pfk_remap_report *report)
{
    const pfk_code_version *old = &builds->old.version;
    ledger *ledgers = pfk_allocate_zeroed(old->symbol_count, sizeof *ledgers);
    *report = (pfk_remap_report){0};
    bool ok = ledgers;
    for (size_t i = 0; ok && i < routes->count; i++)
        enter_route(builds, &routes->items[i], ledgers);
    for (size_t i = 0; ok && i < old->symbol_count; i++)
        ok = !old->symbols[i].profiled ||
             count_function(builds, &old->symbols[i], &ledgers[i], report);
    pfk_u128 kept =
        (pfk_u128)report->samples.unchanged + report->samples.moved + report->samples.renamed;
    pfk_u128 total = pfk_profile_samples(result);
    report->inferred_samples = (uint64_t)PFK_MIN(total - PFK_MIN(kept, total), UINT64_MAX);
    free(ledgers);
    return ok;
}
