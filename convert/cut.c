/* Cutting a profile down: to its hottest functions, to those of one program, or by its call
 * targets. */
#include "convert/families.h"
#include "convert/transform.h"
#include "model/change.h"
#include "model/measure/hotness.h"
#include "model/measure/ranking.h"
#include "remap/families.h"

/*
 * `is_dropped` is by name id. The message counts the samples of lines, as the cut by share does: a
 * line profile's totals weigh each line by its size.
 */
static bool drop_named(pfk_profile *profile, const bool *is_dropped, const char *what,
                       const pfk_transform_options *options)
{
    size_t count = pfk_profile_function_count(profile);
    bool *dropped = pfk_allocate(count, sizeof *dropped);
    if (!dropped)
        return false;
    pfk_function_totals before = {count}, kept = {0};
    for (size_t i = 0; i < count; i++) {
        pfk_u128 samples = profile->family->function_samples(profile, i);
        dropped[i] = is_dropped[pfk_function_header_at(profile, i).name];
        before.samples += samples;
        kept.samples += dropped[i] ? 0 : samples;
        kept.functions += !dropped[i];
    }
    profile->family->drop_functions(profile, dropped);
    pfk_report_dropped(profile, before, kept, what, options);
    free(dropped);
    return true;
}

static bool rank_functions(const pfk_hotness *hotness, pfk_ranking *ranking)
{
    pfk_arena names = {0};
    bool ok = true;
    for (uint32_t name = 1; ok && name < hotness->key_end; name++)
        ok = !hotness->present[name] ||
             pfk_vec_push(ranking, (pfk_ranked){(double)hotness->samples[name], name});
    ok = ok && pfk_rank_names(ranking, 0, hotness->pool, &names);
    pfk_arena_free(&names);
    return ok;
}

static bool keep_hottest(pfk_profile *profile, size_t most, uint32_t share,
                         const pfk_transform_options *options, pfk_error *err)
{
    if (share > PFK_WHOLE_SHARE)
        return pfk_fail(err, PFK_E_ARGUMENT, "a share of the samples cannot be above 100%%");
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    pfk_hotness hotness;
    pfk_ranking ranking = {0};
    bool *is_dropped = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool));
    bool ok = pfk_hotness_of(profile, PFK_BY_FUNCTION, &hotness) && is_dropped &&
              rank_functions(&hotness, &ranking);
    pfk_u128 kept = 0;
    for (size_t i = 0; ok && i < ranking.count; i++) {
        uint32_t name = ranking.items[i].item;
        is_dropped[name] =
            (most && i >= most) || (share && kept * PFK_WHOLE_SHARE >= hotness.total * share);
        kept += hotness.samples[name];
    }
    ok = ok && drop_named(profile, is_dropped, "keeping the hottest", options);
    free(is_dropped);
    free(ranking.items);
    pfk_hotness_free(&hotness);
    return ok || pfk_fail_memory(err);
}

bool pfk_keep_hottest(pfk_profile *profile, size_t most, uint32_t share,
                      const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, keep_hottest(profile, most, share, options, err));
}

static bool keep_defined(pfk_profile *profile, const pfk_program *program,
                         const pfk_transform_options *options, pfk_error *err)
{
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    pfk_profiled_functions listed = {0};
    bool *is_dropped = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool));
    bool ok = (is_dropped &&
               pfk_remapper_of(profile)->list_functions(profile, program, false, &listed)) ||
              pfk_fail_memory(err);
    bool has_any = !pfk_profile_function_count(profile);
    for (size_t i = 0; ok && i < listed.count; i++) {
        is_dropped[listed.items[i].name] = !listed.items[i].name_in_program;
        has_any |= listed.items[i].name_in_program != 0;
    }
    ok = ok &&
         (has_any ||
          pfk_fail(err, PFK_E_MISMATCH, "the program defines none of this %s profile's functions",
                   profile->family->name)) &&
         (drop_named(profile, is_dropped, "keeping what the program defines", options) ||
          pfk_fail_memory(err));
    free(listed.items);
    free(is_dropped);
    return ok;
}

bool pfk_keep_defined(pfk_profile *profile, const pfk_program *program,
                      const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, keep_defined(profile, program, options, err));
}

static bool drop_call_targets(pfk_profile *profile, const pfk_transform_options *options,
                              pfk_error *err)
{
    const pfk_family_transforms *own = pfk_transforms_of(profile);
    if (!own->drop_call_targets)
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "the calls of a %s profile cannot be dropped, since they are its entry counts",
            profile->family->name);
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    size_t dropped = own->drop_call_targets(profile);
    if (dropped)
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0, "dropped %zu call target%s", dropped,
                 pfk_plural(dropped));
    return true;
}

bool pfk_drop_call_targets(pfk_profile *profile, const pfk_transform_options *options,
                           pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, drop_call_targets(profile, options, err));
}
