#include "convert/settle.h"

#include "model/attributes.h"
#include "model/copies.h"

bool pfk_settle_copies(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                       const pfk_warnings *warnings, pfk_error *err)
{
    (void)policy;
    /* Each step can bring further copies together. Usually there are none to begin with. */
    for (bool has_copies;;) {
        if (!pfk_has_copies(profile, &has_copies))
            return pfk_fail_memory(err);
        if (!has_copies)
            break;
        if (!pfk_adopt_checksums(profile, threads))
            return pfk_fail_memory(err);
        if (!pfk_check_one_version(profile, "merge only profiles of one build", err))
            return false;
        if (!pfk_join_duplicated(profile, threads))
            return pfk_fail_memory(err);
    }
    pfk_report_saturation(profile, NULL, warnings);
    return true;
}

bool pfk_settle(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                const pfk_warnings *warnings, pfk_error *err)
{
    return pfk_settle_copies(profile, policy, threads, warnings, err) &&
           (pfk_spread_attributes(profile, threads) || pfk_fail_memory(err));
}
