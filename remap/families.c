/* The table of families for remapping. */
#include "remap/families.h"

#include "remap/bolt/identity.h"
#include "remap/bolt/remap.h"
#include "remap/fit.h"
#include "remap/sample/identity.h"

const pfk_remapper *pfk_remapper_of(const pfk_profile *profile)
{
    static const pfk_remapper remappers[PFK_FAMILY_COUNT] = {
        [PFK_FAMILY_SAMPLE] = {pfk_list_sample_functions, pfk_match_and_check_samples,
                               pfk_check_fit},
        [PFK_FAMILY_BOLT] = {pfk_list_bolt_functions, pfk_match_and_check_bolt, pfk_check_bolt_fit},
    };
    return &remappers[profile->family->id];
}
