/* Runs the steps of a BOLT profile's remap, which remap.h lists. */
#include "remap/bolt/remap.h"

#include "base/error.h"
#include "infer/bolt/sample_scale.h"
#include "model/bolt/fit.h"
#include "remap/bolt/assemble.h"
#include "remap/bolt/shares.h"
#include "remap/bolt/statistics.h"
#include "remap/bolt/versions.h"
#include "remap/identity.h"

#include <inttypes.h>

static bool check_program(const pfk_program *program, const char *role, pfk_error *err)
{
    if (program->profile_flags && !(program->profile_flags & PFK_BLOCKS))
        return pfk_fail(err, PFK_E_MISMATCH,
                        "the %s is an fdata profile, which says nothing of the code; give the ELF "
                        "file",
                        role);
    return program->machine_functions.count ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "the profile is BOLT's, but the %s has no machine code; give the ELF file, or "
                    "a YAML profile that BOLT wrote for it",
                    role);
}

static bool check_programs(const pfk_profile *profile, const pfk_program *new,
                           const pfk_program *old, pfk_error *err)
{
    if (!check_program(new, "program", err) ||
        (old && !(check_program(old, "old program", err) &&
                  pfk_check_build_id(profile, old, "old program", err))))
        return false;
    bool lacks_offsets = old ? old->profile_flags : new->profile_flags;
    return profile->flags & PFK_BLOCKS || !lacks_offsets ||
           pfk_fail_with(
               err, PFK_REMEDY_GIVE_OLD_PROGRAM, PFK_E_MISMATCH,
               "fdata counts by byte offset, and the new program is YAML, which has only blocks");
}

bool pfk_check_bolt_fit(const pfk_profile *profile, const pfk_program *program, bool *fits)
{
    pfk_misfits misfits = {0};
    bool ok = program->profile_flags || pfk_count_misfits(profile, program, &misfits);
    *fits = !program->profile_flags && !misfits.unknown && !misfits.stale;
    return ok;
}

/*
 * Offsets that fit both versions may still be those of the old one. And YAML that fits the blocks
 * of another binary may still have other hashes, which only BOLT can tell.
 */
static bool check_freshness(const pfk_profile *profile, const pfk_program *new,
                            const pfk_program *old, bool *is_fresh)
{
    bool fits_old = false;
    bool ok = pfk_check_bolt_fit(profile, new, is_fresh) &&
              (!*is_fresh || !old || profile->flags & PFK_BLOCKS ||
               pfk_check_bolt_fit(profile, old, &fits_old));
    *is_fresh &= !fits_old && !pfk_names_another_binary(profile, new);
    return ok;
}

/* The result is of the program's build. */
static bool label(pfk_profile *result, const pfk_profile *profile, const pfk_program *program)
{
    if (!pfk_copy_labels(result, profile))
        return false;
    pfk_ids *labels = result->bolt->labels;
    labels[PFK_LABEL_BINARY].count = labels[PFK_LABEL_BUILD_ID].count = 0;
    return pfk_import_labels(result->pool, program->pool, &program->binary_names,
                             &labels[PFK_LABEL_BINARY]) &&
           pfk_import_labels(result->pool, program->pool, &program->build_ids,
                             &labels[PFK_LABEL_BUILD_ID]);
}

static bool map_functions(const pfk_build_pair *builds, unsigned threads, pfk_profile *result,
                          pfk_remap_report *report)
{
    pfk_mapper *mappers = pfk_allocate_per_thread(threads, sizeof *mappers);
    if (!mappers)
        return false;
    for (unsigned i = 0; i < threads; i++) {
        mappers[i].builds = builds;
        pfk_chain_init(&mappers[i].chain, builds);
    }
    pfk_function_mappings mappings = {0};
    result->flags = builds->flags;
    bool ok = pfk_plan_mappings(mappers, threads, &mappings) &&
              pfk_assemble(mappers, threads, &mappings, result) &&
              pfk_report_mappings(builds, &mappings, result, report);
    for (unsigned i = 0; i < threads; i++)
        pfk_mapper_free(&mappers[i]);
    free(mappers);
    free(mappings.items);
    return ok;
}

/* Without the old binary, fdata loses each function that changed, and YAML is matched blindly. */
static bool check_evidence(const pfk_profile *profile, const pfk_program *new,
                           const pfk_remap_report *report, pfk_error *err)
{
    if (!(profile->flags & PFK_BLOCKS))
        return !report->samples.dropped ||
               pfk_fail_with(err, PFK_REMEDY_REMAP_FROM_OLD_PROGRAM, PFK_E_LOSS,
                             "%" PRIu64 " of the profile's counts no longer fit the program, and "
                             "fdata does not describe the code that they were for",
                             report->samples.dropped);
    bool has_changed = report->functions.stale || report->samples.moved;
    return !has_changed || new->profile_flags || profile->flags & PFK_STD_HASH ||
           pfk_fail_with(err, PFK_REMEDY_REMAP_FROM_OLD_PROGRAM, PFK_E_LOSS,
                         "the code has changed, and an ELF file lacks the block hashes that are "
                         "needed to match YAML well, so llvm-bolt --infer-stale-profile may do "
                         "better. A YAML profile of the new build has those hashes");
}

bool pfk_remap_bolt_profile(pfk_profile *profile, const pfk_program *program,
                            const pfk_remap_options *options, pfk_remap_report *report,
                            pfk_error *err)
{
    if (profile->bolt->functions.count &&
        !check_programs(profile, program, options->old_program, err))
        return false;
    bool is_fresh;
    if (!check_freshness(profile, program, options->old_program, &is_fresh))
        return pfk_fail_memory(err);
    unsigned threads = pfk_thread_count(options->threads);
    pfk_profile *result = pfk_profile_new(&pfk_bolt_family, profile->pool);
    pfk_build_pair builds;
    pfk_remap_report unwanted;
    pfk_remap_changes *changes = report ? options->changes : NULL;
    report = report ? report : &unwanted;
    *report = (pfk_remap_report){.changes = changes};
    bool ok = pfk_match_builds(&builds, profile, is_fresh ? NULL : options->old_program, program,
                               threads, err);
    builds.keeps_unknown_functions |= options->keep_missing && builds.flags == profile->flags;
    /* The old program shows renames that the profile alone does not, so it is judged with that. */
    ok = ok &&
         (!options->old_program ||
          pfk_check_matched(profile, &builds.old.version, &builds.new.version, err)) &&
         ((result && map_functions(&builds, threads, result, report)) || pfk_fail_memory(err)) &&
         (options->old_program || options->allow_loss ||
          check_evidence(profile, program, report, err));
    pfk_build_pair_free(&builds);
    /* Only YAML has the hashes, so one that fits an ELF file stays as it is. */
    bool is_rewritten = !(is_fresh && profile->flags & PFK_BLOCKS);
    bool becomes_fdata = profile->flags & PFK_BLOCKS && !program->profile_flags;
    if (ok && is_rewritten)
        ok = (label(result, profile, program) &&
              (!becomes_fdata || pfk_unscale_samples(result, program))) ||
             pfk_fail_memory(err);
    if (ok && is_rewritten)
        pfk_profile_replace(profile, result);
    else
        pfk_profile_free(result);
    return ok;
}

bool pfk_remap_bolt(pfk_profile *profile, pfk_code_version *new, const pfk_remap_options *options,
                    pfk_remap_report *report, pfk_error *err)
{
    const pfk_program *old = options->old_program;
    return (old ? pfk_check_old_program(profile, old, new->program, err)
                : pfk_check_belongs(profile, new->program, options->threads, err)) &&
           pfk_remap_bolt_profile(profile, new->program, options, report, err);
}
