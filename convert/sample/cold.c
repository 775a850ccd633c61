/* Trimming and merging cold contexts. */
#include "convert/sample/transform.h"
#include "model/change.h"
#include "model/sample/attributes.h"
#include "model/sample/sum.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct merging {
    uint64_t threshold;
    size_t kept_frames;
    pfk_bases bases;
    atomic_size_t cut, lost_inlining;
} merging;

/* A context that would be added to the base that counts it already is left without records. */
static bool cut_if_cold(void *context, pfk_workspace *work, pfk_function *function)
{
    merging *job = context;
    pfk_record *root = pfk_root(function);
    pfk_frames frames = pfk_context_frames(work->pool, function->context);
    if (root->count >= job->threshold || frames.count <= job->kept_frames)
        return true;
    job->cut++;
    if (pfk_has_inlining_attributes(work->pool, root))
        job->lost_inlining++;
    pfk_meta meta = pfk_meta_of(work->pool, root);
    meta.attributes &= ~(uint32_t)PFK_CONTEXT_ATTRIBUTES;
    if (pfk_base_counts(&job->bases, root)) {
        meta.attributes |= PFK_COUNTED_IN_BASE;
        if (job->kept_frames == 1)
            function->count = 0;
    }
    function->context = pfk_intern_context(
        work->pool, frames.items + frames.count - job->kept_frames, job->kept_frames);
    return function->context && pfk_set_meta(work->pool, root, meta);
}

static void remove_emptied(pfk_functions *functions)
{
    size_t kept = 0;
    for (size_t i = 0; i < functions->count; i++)
        if (functions->items[i].count)
            functions->items[kept++] = functions->items[i];
    functions->count = kept;
}

static bool merge_cold(pfk_profile *profile, uint64_t threshold, size_t kept_frames,
                       const pfk_transform_options *options, pfk_error *err)
{
    merging job = {.threshold = threshold, .kept_frames = kept_frames};
    bool ok = pfk_find_bases(profile, &job.bases) &&
              pfk_for_each_function(profile, options->threads, cut_if_cold, &job);
    pfk_bases_free(&job.bases);
    remove_emptied(&profile->sample->functions);
    if (!ok || !pfk_fold_repeats(profile))
        return pfk_fail_memory(err);
    pfk_report_lost_inlining(job.lost_inlining, "merging cold contexts", options);
    return !job.cut || pfk_finalize_profile(profile, options, err);
}

bool pfk_trim_cold(pfk_profile *profile, uint64_t threshold, bool only_bases,
                   const pfk_transform_options *options, pfk_error *err)
{
    bool *dropped = pfk_allocate(profile->sample->functions.count, sizeof *dropped);
    if (!dropped)
        return pfk_fail_memory(err);
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        dropped[i] =
            pfk_root(function)->count < threshold &&
            (!only_bases || pfk_context_frames(profile->pool, function->context).count == 1);
    }
    char what[64];
    (void)snprintf(what, sizeof what, "trimming below a total of %" PRIu64, threshold);
    pfk_drop_functions(profile, dropped, what, options);
    free(dropped);
    return true;
}

static bool reduce_cold_contexts(pfk_profile *profile, const pfk_cold_contexts *cold,
                                 const pfk_transform_options *options, pfk_error *err)
{
    if (!cold->merge && !cold->trim)
        return true;
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    if (!(profile->flags & PFK_CONTEXTS)) {
        pfk_warn(&options->warnings, PFK_E_ARGUMENT, NULL, 0,
                 "the profile has no contexts, so no cold ones are trimmed or merged");
        return true;
    }
    pfk_summary summary = {0};
    if (!cold->thresholds.cold.has_count &&
        !pfk_profile_summary(profile, cold->thresholds.per_context, options->threads, &summary,
                             err))
        return false;
    uint64_t threshold = pfk_cold_threshold(&summary, &cold->thresholds);
    /* What merging adds to a context that is not cold is not cold either, so trimming spares it. */
    return (!cold->merge ||
            merge_cold(profile, threshold, PFK_MAX(cold->kept_frames, 1), options, err)) &&
           (!cold->trim || pfk_trim_cold(profile, threshold, false, options, err));
}

bool pfk_reduce_cold_contexts(pfk_profile *profile, const pfk_cold_contexts *cold,
                              const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, reduce_cold_contexts(profile, cold, options, err));
}
