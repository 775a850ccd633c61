/* The table of families for count inference. */
#include "infer/infer.h"

#include "base/error.h"
#include "infer/bolt/infer.h"
#include "infer/sample/function.h"

static bool (*const inferrers[PFK_FAMILY_COUNT])(pfk_profile *profile, const pfk_program *program,
                                                 unsigned threads, bool allow_loss,
                                                 pfk_infer_report *report, pfk_error *err) = {
    [PFK_FAMILY_SAMPLE] = pfk_infer_samples,
    [PFK_FAMILY_BOLT] = pfk_infer_bolt_profile,
};

void pfk_add_infer_report(pfk_infer_report *sum, const pfk_infer_report *part)
{
    sum->instances.inferred += part->instances.inferred;
    sum->instances.stale += part->instances.stale;
    sum->instances.no_graph += part->instances.no_graph;
    sum->instances.unsampled += part->instances.unsampled;
    sum->filled_counts += part->filled_counts;
    sum->changed_counts += part->changed_counts;
    pfk_add_to(&sum->added_samples, part->added_samples);
    pfk_add_to(&sum->removed_samples, part->removed_samples);
    pfk_add_to(&sum->stray_samples, part->stray_samples);
    pfk_add_to(&sum->dropped_samples, part->dropped_samples);
}

bool pfk_infer_counts(pfk_profile *profile, const pfk_program *program,
                      const pfk_infer_options *options, pfk_infer_report *report, pfk_error *err)
{
    pfk_infer_options chosen = options ? *options : (pfk_infer_options){0};
    pfk_infer_report statistics = {0};
    unsigned threads = pfk_thread_count(chosen.threads);
    if (!inferrers[profile->family->id])
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "%s profiles have exact counts, so there is nothing to infer",
                        profile->family->name);
    if (!inferrers[profile->family->id](profile, program, threads, chosen.allow_loss, &statistics,
                                        err))
        return false;
    pfk_report_saturation(profile, NULL, &chosen.warnings);
    if (report)
        *report = statistics;
    return true;
}
