/* Several programs are put in the order of how well the profile fits them, and then joined. */
#include "validate/programs.h"

#include "remap/families.h"
#include "validate/families.h"

typedef struct fitted {
    const pfk_program *program;
    pfk_u128 fitting, found; /* samples */
    size_t place;            /* among the options */
} fitted;

static bool measure_fit(const pfk_profile *profile, fitted *one)
{
    pfk_profiled_functions functions = {0};
    bool ok = pfk_remapper_of(profile)->list_functions(profile, one->program, true, &functions);
    for (size_t i = 0; i < functions.count; i++) {
        const pfk_profiled_function *each = &functions.items[i];
        one->found += each->name_in_program ? each->samples : 0;
        one->fitting += each->name_in_program ? each->samples - each->stale_samples : 0;
    }
    free(functions.items);
    return ok;
}

static int compare_fits(const void *a, const void *b)
{
    const fitted *first = a, *second = b;
    if (first->found + first->fitting != second->found + second->fitting)
        return first->found + first->fitting > second->found + second->fitting ? -1 : 1;
    return first->place < second->place ? -1 : 1;
}

static bool join(pfk_audit *audit, const pfk_program_parts *parts, pfk_program **joined,
                 pfk_error *err)
{
    const pfk_family_rules *rules = pfk_rules_of(audit->profile->family);
    audit->program = parts->programs[0];
    if (!rules->join_programs)
        return true;
    /* The rules say what is wrong with a program that is a profile of another family. */
    for (size_t i = 0; i < parts->count; i++) {
        const pfk_program *part = parts->programs[i];
        if (part->profile_flags ||
            !part->instrumented == audit->profile->family->needs_instrumentation) {
            audit->program = part;
            return true;
        }
    }
    *joined = pfk_program_new();
    bool ok = (*joined && rules->join_programs(*joined, parts)) || pfk_fail_memory(err);
    if (!pfk_program_conclude(joined, ok, err))
        return false;
    (*joined)->allow_mismatch = audit->program->allow_mismatch;
    audit->program = *joined;
    return true;
}

bool pfk_choose_program(pfk_audit *audit, pfk_program **joined, pfk_error *err)
{
    const pfk_validate_options *options = audit->options;
    const pfk_profile *profile = audit->profile;
    size_t count = options->provider_count;
    audit->program = options->program;
    if (count < 2)
        return pfk_provide_program(count ? options->providers : &options->provider, profile->flags,
                                   &audit->program, err);
    fitted *fits = pfk_allocate_zeroed(count, sizeof *fits);
    pfk_program_parts parts = {profile, pfk_allocate(count, sizeof(pfk_program *)), count};
    bool ok = (fits && parts.programs) || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        fits[i].place = i;
        ok = pfk_provide_program(&options->providers[i], profile->flags, &fits[i].program, err) &&
             (fits[i].program || pfk_fail(err, PFK_E_ARGUMENT, "one of the providers is empty")) &&
             (measure_fit(profile, &fits[i]) || pfk_fail_memory(err));
    }
    if (ok)
        qsort(fits, count, sizeof *fits, compare_fits);
    for (size_t i = 0; ok && i < count; i++)
        parts.programs[i] = fits[i].program;
    ok = ok && join(audit, &parts, joined, err);
    free(fits);
    free(parts.programs);
    return ok;
}
