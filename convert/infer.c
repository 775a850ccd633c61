/* Count inference as a transform. It checks the program with the matcher, which infer/ is below. */
#include "convert/families.h"
#include "model/change.h"
#include "remap/identity.h"

static bool infer(pfk_profile *profile, const pfk_program *program, pfk_infer_options options,
                  pfk_infer_report *report, pfk_error *err)
{
    const pfk_family_transforms *own = pfk_transforms_of(profile);
    pfk_infer_report statistics = {0};
    if (program && !pfk_check_belongs(profile, program, options.threads, err))
        return false;
    if (!own->infer)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "%s profiles have exact counts, so there is nothing to infer",
                        profile->family->name);
    if (!own->infer(profile, program, pfk_thread_count(options.threads), options.allow_loss,
                    &statistics, err))
        return false;
    pfk_report_saturation(profile, NULL, &options.warnings);
    if (report)
        *report = statistics;
    return true;
}

bool pfk_infer(pfk_profile *profile, const pfk_program *program, const pfk_infer_options *options,
               pfk_infer_report *report, pfk_error *err)
{
    pfk_infer_options chosen = options ? *options : (pfk_infer_options){0};
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, infer(profile, program, chosen, report, err));
}
