/* Sums a BOLT profile by function, and compares each with the program. */
#include "remap/bolt/identity.h"

#include "model/bolt/fit.h"
#include "remap/bolt/builds.h"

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
            pfk_is_stale_bolt_function(code, profile->flags, body))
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
