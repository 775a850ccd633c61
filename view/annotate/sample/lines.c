/*
 * First adds up each location over all the copies and contexts of its function, and then puts the
 * sums on the lines that the location covers.
 */
#include "view/annotate/sample/lines.h"

#include "base/error.h"
#include "model/sample/attributes.h"
#include "model/sample/rewriting/estimate.h"
#include "model/sample/staleness.h"
#include "remap/sample/collect.h"
#include "remap/sample/fit.h"

typedef struct summing {
    pfk_line_collector *collector;
    const pfk_profile *profile;
    pfk_line_key key;
    pfk_location mask; /* makes one location of the copies that the optimiser made of it */
    pfk_bases bases;
    pfk_estimator estimator;
    uint32_t *owners; /* by depth: the function of the latest node, or 0 if that is left out */
    pfk_table counts; /* by function and location */
    /* By function and callee, and by location: three ways in which a profile has a call. */
    pfk_table targets, contexts, inlinees;
} summing;

static uint32_t function_named(const summing *job, uint32_t name)
{
    const pfk_annotation *annotation = job->collector->annotation;
    if (annotation->by_profile_name[name])
        return annotation->by_profile_name[name];
    uint32_t known = pfk_program_name(annotation->program, job->profile->pool, name);
    return pfk_collect_function(job->collector,
                                pfk_source_function_named(annotation->map, known, 0), name);
}

/* Add the lines and call targets of a node, which end at `next`. */
static bool sum_node(summing *job, const pfk_record *node, const pfk_record *next)
{
    uint32_t function = function_named(job, node->name);
    if (!function)
        return false;
    pfk_annotated_function *sum = pfk_collected(job->collector, function);
    bool is_stale =
        pfk_is_stale_instance(job->profile, job->collector->annotation->program, node, next);
    job->owners[pfk_depth_of(node)] = is_stale ? 0 : function;
    bool ok = true;
    for (const pfk_record *line = node + 1; ok && line < next; line++) {
        if (pfk_is_line(line)) {
            pfk_add_to(&sum->samples, line->count);
            pfk_add_to(&sum->stale_samples, is_stale ? line->count : 0);
            ok = is_stale || pfk_table_add(&job->counts, function,
                                           pfk_location_of(line) & job->mask, line->count);
        } else if (pfk_is_target(line) && !is_stale) {
            ok = pfk_table_add(&job->targets, pfk_pair(function, line->name), pfk_location_of(line),
                               line->count);
        }
    }
    return ok;
}

static bool sum_context(summing *job, const pfk_function *function)
{
    pfk_frames frames = pfk_context_frames(job->profile->pool, function->context);
    if (frames.count < 2)
        return true;
    const pfk_frame *call = &frames.items[frames.count - 2];
    uint32_t caller = function_named(job, call->name);
    return caller && pfk_table_add(&job->contexts, pfk_pair(caller, pfk_root(function)->name),
                                   pfk_frame_location(call), pfk_head(function)->count);
}

/* A copy whose samples are also in its function's base profile counts only as a call. */
static bool sum_function(summing *job, const pfk_function *function)
{
    if (!sum_context(job, function))
        return false;
    if (pfk_base_counts_context(&job->bases, function))
        return true;
    const pfk_record *root = pfk_root(function), *end = pfk_end(function);
    const uint64_t *entries = pfk_entry_estimates(&job->estimator, root, (size_t)(end - root));
    for (const pfk_record *node = root, *next; entries && node < end; node = next) {
        size_t depth = pfk_depth_of(node);
        uint32_t caller = depth ? job->owners[depth - 1] : 0;
        if (caller && !pfk_table_add(&job->inlinees, pfk_pair(caller, node->name),
                                     pfk_location_of(node) & job->mask, entries[node - root]))
            return false;
        if (depth && pfk_base_counts(&job->bases, node)) {
            next = node + pfk_subtree_size(node, end);
            continue;
        }
        for (next = node + 1; next < end && !pfk_is_node(next);)
            next++;
        if (!sum_node(job, node, next))
            return false;
    }
    return entries;
}

/*
 * Whether the function's counts can be told apart from a namesake's, and are of this build. Where
 * most copies are stale, the others are likely to fit only by chance.
 */
static bool has_usable_lines(const summing *job, const pfk_annotated_function *function)
{
    return function->source && !function->source->has_namesake &&
           (job->profile->flags & PFK_PROBES
                ? function->stale_samples < PFK_MAX(function->samples, 1)
                : function->stale_samples <= function->samples / 2);
}

/* Give `count` to the lines of a location. `*first` becomes the first of them, or 0. */
static bool place(const summing *job, uint32_t number, pfk_location location, uint64_t count,
                  uint32_t *first)
{
    const pfk_annotated_function *function = pfk_collected(job->collector, number);
    *first = 0;
    if (!has_usable_lines(job, function))
        return true;
    uint32_t index = pfk_line_of(location);
    pfk_code_lines lines = pfk_lines_between(function->source, job->key, index, index);
    *first = pfk_line_of_index(function->source, job->key, index);
    return pfk_collect_line(job->collector, number, *first, count) &&
           pfk_collect_lines(job->collector, number, lines, count);
}

static bool place_counts(summing *job)
{
    pfk_table_pack(&job->counts);
    for (size_t i = 0; i < job->counts.count; i++) {
        const pfk_table_entry *sum = &job->counts.entries[i];
        uint32_t line;
        if (!place(job, (uint32_t)sum->major, sum->minor, sum->value, &line))
            return false;
        pfk_add_to(&pfk_collected(job->collector, (uint32_t)sum->major)->unplaced_samples,
                   line ? 0 : sum->value);
    }
    return true;
}

static bool place_calls(const summing *job, pfk_table *calls, bool are_inlined)
{
    pfk_table_pack(calls);
    for (size_t i = 0; i < calls->count; i++) {
        const pfk_table_entry *sum = &calls->entries[i];
        uint32_t function = (uint32_t)(sum->major >> 32);
        /* An inlined call may leave no other code on its line. */
        uint64_t inlined = are_inlined ? sum->value : 0;
        pfk_annotated_call call = {0, (uint32_t)sum->major, sum->value, inlined};
        if (!place(job, function, sum->minor, inlined, &call.line) ||
            !pfk_collect_call(job->collector, function, job->profile->pool, call))
            return false;
    }
    return true;
}

/* A call that has a context is usually among the caller's targets too. */
static bool join_contexts(summing *job)
{
    pfk_table_pack(&job->contexts);
    for (size_t i = 0; i < job->contexts.count; i++) {
        const pfk_table_entry *entered = &job->contexts.entries[i];
        uint64_t *called = pfk_table_at(&job->targets, entered->major, entered->minor);
        if (!called)
            return false;
        *called = PFK_MAX(*called, entered->value);
    }
    return true;
}

/* Lines that have code but no samples get 0. */
static bool finish_functions(const summing *job)
{
    for (uint32_t i = 1; i <= job->collector->annotation->functions.count; i++) {
        pfk_annotated_function *function = pfk_collected(job->collector, i);
        if (has_usable_lines(job, function)) {
            if (!pfk_collect_lines(job->collector, i,
                                   pfk_lines_between(function->source, job->key, 0, UINT32_MAX), 0))
                return false;
        } else if (function->source && !function->source->has_namesake) {
            function->stale_samples = function->samples;
            function->unplaced_samples = 0;
        }
    }
    return true;
}

bool pfk_collect_sample_lines(pfk_line_collector *collector, pfk_error *err)
{
    const pfk_annotation *annotation = collector->annotation;
    const pfk_profile *profile = annotation->profile;
    if (!annotation->map->functions.count)
        return pfk_fail(err, PFK_E_NOT_FOUND,
                        "the program has no source lines; " PFK_REBUILD_FOR_LINES);
    if (!pfk_check_scheme(profile, annotation->program, "program", err))
        return false;
    summing job = {collector, profile, pfk_line_key_of(profile->flags),
                   pfk_base_location_mask(profile),
                   .owners = pfk_allocate(PFK_DEPTHS, sizeof(uint32_t))};
    bool ok = job.owners && pfk_find_bases(profile, &job.bases);
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = sum_function(&job, &profile->sample->functions.items[i]);
    ok = ok && place_counts(&job) && join_contexts(&job) &&
         place_calls(&job, &job.targets, false) && place_calls(&job, &job.inlinees, true) &&
         finish_functions(&job);
    pfk_bases_free(&job.bases);
    pfk_estimator_free(&job.estimator);
    free(job.owners);
    free(job.counts.entries);
    free(job.targets.entries);
    free(job.contexts.entries);
    free(job.inlinees.entries);
    return ok || pfk_fail_memory(err);
}
