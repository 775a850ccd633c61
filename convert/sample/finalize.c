/* Joining the variants of each function, repeated until no step brings more of them together. */
#include "convert/sample/finalize.h"

#include "convert/sample/versions.h"
#include "model/sample/attributes.h"
#include "model/sample/variants.h"

bool pfk_finalize_variants(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                           pfk_remap_statistics *carried, pfk_error *err)
{
    /* Each step can bring further variants together. Usually there are none to begin with. */
    for (pfk_version_policy choice = *policy;;) {
        bool has_variants;
        if (!pfk_has_variants(profile, &has_variants) ||
            (has_variants && !pfk_adopt_checksums(profile, threads)))
            return pfk_fail_memory(err);
        if (!has_variants)
            return true;
        if (!pfk_resolve_versions(profile, &choice, threads, carried, err))
            return false;
        choice = (pfk_version_policy){.heaviest = choice.heaviest || choice.program};
        if (!pfk_join_duplicated(profile, threads))
            return pfk_fail_memory(err);
    }
}
