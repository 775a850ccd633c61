/* The table of families for remapping. */
#include "remap/families.h"

#include "remap/bolt/identity.h"
#include "remap/bolt/merging.h"
#include "remap/bolt/remap.h"
#include "remap/report.h"
#include "remap/sample/fit.h"
#include "remap/sample/identity.h"
#include "remap/sample/merging.h"
#include "remap/sample/remap.h"

static const pfk_remapper remappers[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = {pfk_remap_samples, pfk_list_sample_functions,
                           pfk_match_and_check_samples, pfk_check_fit, pfk_sample_alignment,
                           pfk_follow_sample_renames, pfk_warn_of_missing_functions},
    [PFK_FAMILY_BOLT] = {pfk_remap_bolt, pfk_list_bolt_functions, pfk_match_and_check_bolt,
                         pfk_check_bolt_fit, pfk_bolt_alignment, pfk_follow_bolt_renames,
                         pfk_check_bolt_sum},
};

const pfk_remapper *pfk_remapper_of(const pfk_profile *profile)
{
    return &remappers[profile->family->id];
}
