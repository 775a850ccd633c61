/* Chooses one version of each function in a sum of YAML profiles, and remaps the others. */
#include "remap/bolt/versions.h"

#include "base/error.h"
#include "model/bolt/fit.h"
#include "remap/bolt/remap.h"

#include <inttypes.h>

/* Without hashes, two versions may both seem to fit. BOLT's number for the function then tells. */
static int fitness_of(const pfk_machine_function *code, uint32_t flags, const pfk_bolt_body *body)
{
    const pfk_bolt_record *culprit;
    return pfk_misfit_of_body(code, flags, body, &culprit) ? 0 : 1 + (body->id == code->id);
}

static bool choose_versions(const pfk_profile *profile, const pfk_program *program,
                            const pfk_bolt_body **order, pfk_bolt_functions *chosen)
{
    bool ok = true;
    for (size_t i = 0, count = profile->bolt->functions.count; ok && i < count;) {
        const pfk_bolt_body *best = order[i];
        const pfk_machine_function *code =
            program ? pfk_machine_function_named(program, profile->pool, best->name) : NULL;
        for (int most = 0; ok && i < count && order[i]->name == best->name; i++) {
            int fitness = code ? fitness_of(code, profile->flags, order[i]) : 0;
            best = fitness > most ? order[i] : best;
            most = PFK_MAX(most, fitness);
        }
        ok = ok && pfk_vec_push(chosen, *best);
    }

    return ok;
}

bool pfk_remap_bolt_variants(pfk_profile *profile, const pfk_program *program, unsigned threads,
                             pfk_remap_report *report, pfk_error *err)
{
    const pfk_bolt_body **order = pfk_versions_in_order(profile);
    pfk_bolt_profile chosen = *profile->bolt;
    chosen.functions = (pfk_bolt_functions){0};
    pfk_profile winners = {profile->family, .bolt = &chosen, .pool = profile->pool,
                           .flags = profile->flags};
    pfk_program *target = NULL;
    bool ok = ((order && choose_versions(profile, program, order, &chosen.functions)) ||
               pfk_fail_memory(err)) &&
              pfk_program_of_profile(&winners, &target, err);
    if (ok)
        target->sampled = true;
    ok = ok && pfk_remap_bolt_profile(profile, target, &(pfk_remap_options){threads}, report, err);
    pfk_program_free(target);
    free(chosen.functions.items);
    free(order);
    return ok;
}

bool pfk_check_kept_versions(const pfk_profile *sum, const pfk_program *program, bool allow_loss,
                             const pfk_warnings *warnings, pfk_error *err)
{
    pfk_misfits misfits;
    if (!pfk_count_misfits(sum, program, &misfits))
        return pfk_fail_memory(err);
    if (100 * misfits.stale_samples > misfits.samples && !allow_loss)
        return pfk_fail_with(
            err, PFK_REMEDY_REMAP_FROM_OLD_PROGRAM, PFK_E_LOSS,
            "llvm-bolt would call %" PRIu64 " function%s stale, with %.0f%% of the "
            "counts, since no input is YAML of the program's build that lists them",
            misfits.stale, pfk_plural(misfits.stale),
            100 * (double)misfits.stale_samples / (double)misfits.samples);
    uint64_t count = misfits.unknown + misfits.stale;
    if (count)
        pfk_warn(warnings, PFK_E_VERSIONS, NULL, 0,
                 "kept %" PRIu64
                 " function%s with the hashes of an older build, since no input lists the "
                 "program's version; merge in a profile of the new build to update them",
                 count, pfk_plural(count));
    return true;
}

/* The one build id among these labels, or NULL. */
static const pfk_interned *build_id_of(const pfk_pool *pool, const pfk_ids *labels)
{
    const pfk_interned *found = NULL;
    for (size_t i = 0; i < labels->count; i++) {
        const pfk_interned *label = pfk_name_entry(pool, labels->items[i]);

        if ((found && found != label) ||
            !pfk_is_real_build_id((pfk_bytes){label->bytes, label->size}))
            return NULL;
        found = label;
    }
    return found;
}

pfk_build_id_match pfk_compare_build_ids(const pfk_profile *profile, const pfk_program *program)
{
    const pfk_interned *own =
        build_id_of(profile->pool, &profile->bolt->labels[PFK_LABEL_BUILD_ID]);
    const pfk_interned *other = build_id_of(program->pool, &program->build_ids);
    if (!own || !other || (profile->flags ^ program->profile_flags) & PFK_NUMBERING_FLAGS)
        return PFK_NO_BUILD_ID;
    return strcmp(own->bytes, other->bytes) ? PFK_OTHER_BUILD_ID : PFK_SAME_BUILD_ID;
}

/* BOLT flips the last bit in its output, and a profile that was taken from that has the result. */
bool pfk_names_another_binary(const pfk_profile *profile, const pfk_program *program)
{
    const pfk_interned *own =
        build_id_of(profile->pool, &profile->bolt->labels[PFK_LABEL_BUILD_ID]);
    return own && program->build_id &&
           strncmp(own->bytes, program->build_id, strlen(program->build_id) - 1) != 0;
}

bool pfk_check_build_id(const pfk_profile *profile, const pfk_program *program, const char *role,
                        pfk_error *err)
{
    return program->allow_mismatch || !pfk_names_another_binary(profile, program) ||
           pfk_fail_with(
               err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
               "the %s is not the build that was profiled: its build ID is %.40s, and the "
               "profile has another",
               role, program->build_id);
}
