#include "convert/sample/finalize.h"

#include "convert/sample/versions.h"
#include "model/sample/attributes.h"
#include "model/sample/variants.h"

bool pfk_finalize_variants(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                           pfk_remap_statistics *carried, pfk_error *err)
{
    /* Each step can bring further copies together. Usually there are none to begin with. */
    for (pfk_version_policy choice = *policy;;) {
        bool has_copies;
        if (!pfk_has_copies(profile, &has_copies) ||
            (has_copies && !pfk_adopt_checksums(profile, threads)))
            return pfk_fail_memory(err);
        if (!has_copies)
            return true;
        if (!pfk_resolve_versions(profile, &choice, threads, carried, err))
            return false;
        choice = (pfk_version_policy){.heaviest = choice.heaviest || choice.program};
        if (!pfk_join_duplicated(profile, threads))
            return pfk_fail_memory(err);
    }
}
