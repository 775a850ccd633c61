#include "remap/sample/carry.h"

#include "base/error.h"
#include "remap/report.h"
#include "remap/sample/transfer.h"

static bool choose_versions(pfk_match *match, const pfk_profile *profile,
                            const pfk_chosen_version *chosen, size_t count)
{
    pfk_version *version = &match->old;
    uint32_t name_end = pfk_interner_end(&profile->pool->names);
    pfk_symbol **by_name = pfk_allocate_zeroed(name_end, sizeof(pfk_symbol *));
    match->is_carried = pfk_allocate_zeroed(version->symbol_count, sizeof *match->is_carried);
    bool ok = by_name && match->is_carried;
    for (size_t i = 0; ok && i < version->symbol_count; i++) {
        pfk_symbol *symbol = &version->symbols[i];
        by_name[symbol->profile_name] = symbol->twin = symbol->partner = symbol;
    }
    for (size_t i = 0; ok && i < count; i++) {
        pfk_symbol *symbol = by_name[chosen[i].name];
        pfk_outline *outline = symbol ? pfk_outline_with(symbol, chosen[i].checksum) : NULL;
        if (outline && outline->checksum == chosen[i].checksum) {
            pfk_make_main(outline);
            match->is_carried[symbol - version->symbols] = true;
        }
    }
    free(by_name);
    return ok;
}

bool pfk_carry_versions(pfk_profile *profile, const pfk_chosen_version *chosen, size_t count,
                        unsigned threads, pfk_remap_report *report, pfk_error *err)
{
    pfk_scheme scheme = pfk_scheme_of(profile);
    pfk_match match = {.old = {.scheme = scheme, .mask = pfk_location_mask(profile, NULL, NULL)}};
    pfk_planner_init(&match.planner, scheme, (pfk_premises){0});
    bool ok =
        ((pfk_survey(&match.old, profile) && choose_versions(&match, profile, chosen, count)) ||
         pfk_fail_memory(err)) &&
        pfk_check_version_limit(&match, err) &&
        ((pfk_transfer(&match, profile, threads) && pfk_make_report(&match, profile, report)) ||
         pfk_fail_memory(err));
    pfk_match_free(&match);
    return ok;
}
