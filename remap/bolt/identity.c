/*
 * Sums a BOLT profile by function, and compares each with the program. By blocks, a function is
 * stale if BOLT would call it so. By offsets, a fresh profile has a few invalid lines too, so a
 * function is stale only if those have over a tenth of its counts.
 */
#include "remap/bolt/identity.h"

#include "model/bolt/fit.h"
#include "remap/bolt/builds.h"

static bool is_stale(const pfk_machine_function *code, uint32_t flags, const pfk_bolt_body *body,
                     pfk_u128 samples)
{
    const pfk_bolt_record *culprit;
    if (flags & PFK_BLOCKS)
        return pfk_misfit_of_body(code, flags, body, &culprit);
    pfk_u128 misplaced = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (pfk_is_counted(record->kind) &&
            pfk_fit_of_record(code, flags, body->name, record).misfit)
            misplaced += record->count;
    }
    return 10 * misplaced > samples;
}

/* Its lines may be those of other binaries, whose addresses stand in for names. */
static bool is_in_the_binary(const pfk_bolt_body *body)
{
    for (size_t i = 0; i < body->records.count; i++)
        if (!body->records.items[i].from_foreign)
            return true;
    return !body->records.count;
}

bool pfk_list_bolt_functions(const pfk_profile *profile, const pfk_program *program,
                             bool with_staleness, pfk_profiled_functions *functions)
{
    bool is_comparable = profile->flags & PFK_BLOCKS || !program->profile_flags;
    bool ok = true;
    for (size_t i = 0; ok && program->machine_functions.count && i < profile->bolt->functions.count;
         i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        const pfk_machine_function *code =
            pfk_machine_function_named(program, profile->pool, body->name);
        pfk_profiled_function listed = {body->name, code ? code->name : 0, body->total};
        if (code && with_staleness && is_comparable &&
            is_stale(code, profile->flags, body, listed.samples))
            listed.stale_samples = listed.samples;
        ok = (!code && !is_in_the_binary(body)) || pfk_vec_push(functions, listed);
    }
    return ok;
}

bool pfk_match_and_check_bolt(const pfk_profile *profile, const pfk_program *program,
                              unsigned threads, uint32_t *matches, pfk_error *err)
{
    pfk_build_pair builds;
    bool ok = pfk_match_builds(&builds, profile, NULL, program, threads, err) &&
              pfk_check_matched(profile, &builds.old.version, &builds.new.version, err);
    if (ok && matches)
        pfk_list_matches(&builds.old.version, program, matches);
    pfk_build_pair_free(&builds);
    return ok;
}
