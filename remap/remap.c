/* pfk_remap(), which hands the profile to its family. */
#include "model/change.h"
#include "remap/families.h"

static bool remap_profile(pfk_profile *profile, const pfk_program *program,
                          const pfk_remap_options *options, pfk_remap_report *report,
                          pfk_error *err)
{
    pfk_remap_options given = options ? *options : (pfk_remap_options){0};
    pfk_code_version new = {program};
    bool ok = pfk_remapper_of(profile)->remap(profile, &new, &given, report, err);
    pfk_code_version_free(&new);
    return ok;
}

bool pfk_remap(pfk_profile *profile, const pfk_program *program, const pfk_remap_options *options,
               pfk_remap_report *report, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, remap_profile(profile, program, options, report, err));
}
