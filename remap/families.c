/* The table of families for remapping. */
#include "remap/families.h"

#include "remap/bolt/identity.h"
#include "remap/bolt/merging.h"
#include "remap/bolt/remap.h"
#include "remap/instr/remap.h"
#include "remap/report.h"
#include "remap/sample/fit.h"
#include "remap/sample/identity.h"
#include "remap/sample/merging.h"
#include "remap/sample/remap.h"

static const pfk_remapper sample = {
    .remap = pfk_remap_samples,
    .list_functions = pfk_list_sample_functions,
    .match_and_check = pfk_match_and_check_samples,
    .check_fit = pfk_check_fit,
    .alignment_for = pfk_sample_alignment,
    .follow_renames = pfk_follow_sample_renames,
    .check_sum = pfk_warn_of_missing_functions,
};

static const pfk_remapper bolt = {
    .remap = pfk_remap_bolt,
    .list_functions = pfk_list_bolt_functions,
    .match_and_check = pfk_match_and_check_bolt,
    .check_fit = pfk_check_bolt_fit,
    .alignment_for = pfk_bolt_alignment,
    .follow_renames = pfk_follow_bolt_renames,
    .check_sum = pfk_check_bolt_sum,
};

static const pfk_remapper *const remappers[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = &sample,
    [PFK_FAMILY_BOLT] = &bolt,
    [PFK_FAMILY_INSTR] = &pfk_instr_remapper,
};

const pfk_remapper *pfk_remapper_of(const pfk_profile *profile)
{
    return remappers[profile->family->id];
}
