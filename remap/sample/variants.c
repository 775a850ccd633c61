/*
 * The profile is matched with itself: each symbol is its own match, and the chosen variant is the
 * target.
 */
#include "remap/sample/variants.h"

#include "base/error.h"
#include "remap/sample/collect.h"
#include "remap/sample/statistics.h"
#include "remap/sample/transfer.h"

static bool choose_versions(pfk_remapping *remapping, const pfk_profile *profile,
                            const pfk_chosen_variant *chosen, size_t count)
{
    pfk_code_version *version = &remapping->old;
    uint32_t name_end = pfk_interner_end(&profile->pool->names);
    pfk_version_symbol **by_name = pfk_allocate_zeroed(name_end, sizeof(pfk_version_symbol *));
    remapping->is_remapped =
        pfk_allocate_zeroed(version->symbol_count, sizeof *remapping->is_remapped);
    bool ok = by_name && remapping->is_remapped;
    for (size_t i = 0; ok && i < version->symbol_count; i++) {
        pfk_version_symbol *symbol = &version->symbols[i];
        by_name[symbol->profile_name] = symbol->same_name = symbol->match = symbol;
    }
    for (size_t i = 0; ok && i < count; i++) {
        pfk_version_symbol *symbol = by_name[chosen[i].name];
        pfk_variant *variant = symbol ? pfk_variant_with(symbol, chosen[i].checksum) : NULL;
        if (variant && variant->checksum == chosen[i].checksum) {
            pfk_make_primary(variant);
            remapping->is_remapped[symbol - version->symbols] = true;
        }
    }
    free(by_name);
    return ok;
}

bool pfk_remap_variants(pfk_profile *profile, const pfk_chosen_variant *chosen, size_t count,
                        unsigned threads, pfk_remap_report *report, pfk_error *err)
{
    pfk_scheme scheme = pfk_scheme_of(profile);
    pfk_remapping remapping = {
        .old = {.scheme = scheme, .mask = pfk_location_mask(profile, NULL, NULL)}};
    pfk_planner_init(&remapping.planner, scheme, (pfk_plan_assumptions){0});
    bool ok = ((pfk_collect_version(&remapping.old, profile) &&
                choose_versions(&remapping, profile, chosen, count)) ||
               pfk_fail_memory(err)) &&
              pfk_check_version_limit(&remapping, err) &&
              ((pfk_transfer(&remapping, profile, threads) &&
                pfk_make_report(&remapping, profile, report)) ||
               pfk_fail_memory(err));
    pfk_remapping_free(&remapping);
    return ok;
}
