/* The steps around the plan: attributes and sizes before it, trimming and nesting after. */
#include "convert/sample/preinline/preinline.h"

#include "convert/sample/transform.h"
#include "model/change.h"
#include "model/program/program.h"
#include "model/sample/attributes.h"
#include "remap/sample/identity.h"

enum {
    HOTTEST_CUTOFF = 100000
};

static bool stamp_function(void *attributes, pfk_workspace *work, pfk_function *function)
{
    for (pfk_record *node = function->records; node < pfk_end(function); node++) {
        uint8_t stamp = pfk_is_node(node) ? ((const uint8_t *)attributes)[node->name] : 0;
        if (!stamp)
            continue;
        pfk_meta meta = pfk_meta_of(work->pool, node);
        meta.attributes = pfk_with_function_attributes(meta.attributes, stamp);
        if (!pfk_set_meta(work->pool, node, meta))
            return false;
    }
    return true;
}

bool pfk_stamp_attributes(pfk_profile *profile, const uint8_t *attributes, unsigned threads)
{
    return pfk_for_each_function(profile, threads, stamp_function, (void *)attributes);
}

static bool stamp_from(pfk_profile *profile, const pfk_program *program, unsigned threads)
{
    uint32_t end = pfk_interner_end(&profile->pool->names);
    uint8_t *attributes = pfk_allocate_zeroed(end, 1);
    for (uint32_t name = 1; attributes && name < end; name++) {
        const pfk_program_function *function = pfk_program_find(program, profile->pool, name);
        attributes[name] = function ? function->attributes & PFK_FUNCTION_ATTRIBUTES : 0;
    }
    bool ok = attributes && pfk_stamp_attributes(profile, attributes, threads);
    free(attributes);
    return ok;
}

static bool mark_function(void *context, pfk_workspace *work, pfk_function *function)
{
    (void)context;
    for (pfk_record *node = function->records; node < pfk_end(function); node++) {
        pfk_meta meta = pfk_meta_of(work->pool, node);
        meta.attributes |= meta.attributes & PFK_NOINLINE ? 0 : PFK_SHOULD_INLINE;
        if (pfk_is_node(node) && !pfk_set_meta(work->pool, node, meta))
            return false;
    }
    return true;
}

/* llvm-profgen does this even to a context that is too short to be cut. */
static bool forget_if_cold(void *threshold, pfk_workspace *work, pfk_function *function)
{
    return pfk_root(function)->count >= *(uint64_t *)threshold ||
           pfk_forget_inlining(work->pool, pfk_root(function));
}

static bool reduce_cold(pfk_profile *profile, uint64_t threshold,
                        const pfk_preinline_options *options,
                        const pfk_transform_options *transform, pfk_error *err)
{
    if (!(profile->flags & PFK_CONTEXTS) || (!options->no_planning && !options->merge_cold))
        return !options->trim_cold || pfk_trim_cold(profile, threshold, true, transform, err);
    pfk_cold_contexts cold = {
        options->merge_cold, options->trim_cold, options->cold_frames, {.cold = {true, threshold}}};
    if (options->merge_cold &&
        !pfk_for_each_function(profile, options->threads, forget_if_cold, &threshold))
        return pfk_fail_memory(err);
    return pfk_reduce_cold_contexts(profile, &cold, transform, err);
}

bool pfk_shape_profile(pfk_profile *profile, pfk_loose_contexts *loose, pfk_sizes *sizes,
                       const pfk_preinline_options *options, pfk_error *err)
{
    const pfk_transform_options transform = {options->threads, options->warnings};
    const pfk_thresholds *thresholds = &options->thresholds;
    bool has_contexts = profile->flags & PFK_CONTEXTS;
    pfk_summary summary = {0};
    if (options->attributes && !pfk_check_program_part(profile, options->attributes, err))
        return false;
    if (options->attributes && !stamp_from(profile, options->attributes, options->threads))
        return pfk_fail_memory(err);
    if ((has_contexts || options->trim_cold) &&
        !pfk_profile_summary(profile, thresholds->per_context, options->threads, &summary, err))
        return false;
    pfk_call_scale scale = {
        pfk_cold_threshold(&summary, thresholds),
        pfk_hot_threshold(
            &summary, &(pfk_thresholds){.hot = {.has_cutoff = true, .cutoff = HOTTEST_CUTOFF}})};
    if (has_contexts && !options->no_planning &&
        !pfk_plan_inlining(profile, loose, options->size_by_locations ? NULL : sizes, scale,
                           options))
        return pfk_fail_memory(err);
    pfk_report_saturation(profile, NULL, &options->warnings);
    if (!reduce_cold(profile, has_contexts ? pfk_hot_threshold(&summary, thresholds) : scale.cold,
                     options, &transform, err) ||
        (!options->keep_contexts &&
         !pfk_nest(profile, options->merged_bases, true, &transform, err)))
        return false;
    profile->flags |= options->mark_all ? PFK_PREINLINED : 0;
    return !options->mark_all ||
           pfk_for_each_function(profile, options->threads, mark_function, NULL) ||
           pfk_fail_memory(err);
}

/* Adding up two versions of a function would mix their locations. */
static bool check_versions(const pfk_profile *profile, pfk_error *err)
{
    uint64_t *checksums =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *checksums);
    if (!checksums)
        return pfk_fail_memory(err);
    uint32_t mixed = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_record *root = pfk_root(&profile->sample->functions.items[i]);
        uint64_t checksum = pfk_meta_of(profile->pool, root).checksum;
        if (!checksums[root->name])
            checksums[root->name] = checksum;
        else if (checksum && checksum != checksums[root->name] &&
                 (!mixed || pfk_compare_names(profile->pool, root->name, mixed) < 0))
            mixed = root->name;
    }
    free(checksums);
    return !mixed || pfk_fail(err, PFK_E_VERSIONS,
                              "the contexts of '%s' have different checksums; bring them to one "
                              "version with 'profkit remap' first",
                              pfk_name_excerpt(profile->pool, mixed).text);
}

static bool preinline_profile(pfk_profile *profile, const pfk_program *program,
                              const pfk_preinline_options *options, pfk_error *err)
{
    pfk_preinline_options chosen = options ? *options : (pfk_preinline_options){0};
    const pfk_transform_options *transform =
        &(pfk_transform_options){chosen.threads, chosen.warnings};
    if (!(profile->flags & PFK_CONTEXTS))
        return pfk_fail_with(
            err, profile->family == &pfk_sample_family ? PFK_REMEDY_KEEP_CONTEXTS : PFK_REMEDY_NONE,
            PFK_E_MISMATCH, "the profile has no calling contexts");
    if ((program && !pfk_check_belongs(profile, program, chosen.threads, err)) ||
        !pfk_begin_transform(profile, &transform, err) ||
        !pfk_finalize_profile(profile, transform, err) || !check_versions(profile, err))
        return false;
    pfk_sizes sizes = {0};
    bool ok = !program ||
              (stamp_from(profile, program, chosen.threads) &&
               pfk_sizes_from_program(&sizes, program, profile)) ||
              pfk_fail_memory(err);
    if (ok && program && !sizes.known.count && !chosen.size_by_locations)
        pfk_warn(&chosen.warnings, PFK_E_NOT_FOUND, NULL, 0,
                 "the program gives no size for any function of the profile, so sizes are "
                 "estimated from the number of locations; give the binary that was profiled");
    ok = ok && pfk_shape_profile(profile, NULL, sizes.known.count ? &sizes : NULL, &chosen, err);
    pfk_sizes_free(&sizes);
    return ok;
}

bool pfk_preinline(pfk_profile *profile, const pfk_program *program,
                   const pfk_preinline_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, preinline_profile(profile, program, options, err));
}
