/* pfk_remap(), which hands the profile to its family. */
#include "remap/families.h"

bool pfk_remap(pfk_profile *profile, const pfk_program *program, const pfk_remap_options *options,
               pfk_remap_report *report, pfk_error *err)
{
    pfk_remap_options given = options ? *options : (pfk_remap_options){0};
    pfk_code_version new = {program};
    bool ok = pfk_remapper_of(profile)->remap(profile, &new, &given, report, err);
    pfk_code_version_free(&new);
    return ok;
}
