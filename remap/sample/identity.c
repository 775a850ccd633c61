/* Sums a sample profile by function name, and compares each instance with the program. */
#include "remap/sample/identity.h"

#include "base/error.h"
#include "base/threads.h"
#include "model/sample/listing.h"
#include "model/sample/staleness.h"
#include "remap/match/pairing.h"
#include "remap/sample/collect.h"
#include "remap/sample/fit.h"

/* `indices` is by name: one more than the name's index in `functions`, or 0. */
static bool list_instances(const pfk_profile *profile, const pfk_program *program,
                           bool with_staleness, const pfk_function *tree, uint32_t *indices,
                           pfk_profiled_functions *functions)
{
    for (const pfk_record *node = pfk_root(tree), *next; node < pfk_end(tree); node = next) {
        pfk_u128 samples = 0;
        for (next = node + 1; next < pfk_end(tree) && !pfk_is_node(next); next++)
            samples += pfk_is_line(next) ? next->count : 0;
        if (!indices[node->name]) {
            const pfk_program_function *code = pfk_program_find(program, profile->pool, node->name);
            pfk_profiled_function added = {node->name, code ? code->name : 0};
            added.lacks_locations =
                code && code->lacks_lines && pfk_scheme_of(profile) == PFK_BY_LINE;
            if (!pfk_vec_push(functions, added))
                return false;
            indices[node->name] = (uint32_t)functions->count;
        }
        pfk_profiled_function *sum = &functions->items[indices[node->name] - 1];
        sum->samples += samples;
        if (with_staleness && samples && pfk_is_stale_instance(profile, program, node, next))
            sum->stale_samples += samples;
    }
    return true;
}

bool pfk_list_sample_functions(const pfk_profile *profile, const pfk_program *program,
                               bool with_staleness, pfk_profiled_functions *functions)
{
    uint32_t *indices =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *indices);
    bool ok = indices;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = list_instances(profile, program, with_staleness, &profile->sample->functions.items[i],
                            indices, functions);
    free(indices);
    return ok;
}

bool pfk_match_and_check_samples(const pfk_profile *profile, const pfk_program *program,
                                 unsigned threads, uint32_t *matches, pfk_error *err)
{
    if (!pfk_check_scheme(profile, program, "program", err))
        return false;
    pfk_code_version old;
    pfk_code_version new = {program};
    bool ok = pfk_match_sample_functions(profile, NULL, &old, &new, threads, err);
    if (ok && matches)
        pfk_list_matches(&old, program, matches);
    pfk_code_version_free(&old);
    pfk_code_version_free(&new);
    return ok;
}

typedef struct version_pair {
    const pfk_profile *profile;
    pfk_code_version *old, *new;
} version_pair;

static bool collect_either(void *context, unsigned worker, size_t is_new)
{
    (void)worker;
    const version_pair *pair = context;
    return is_new ? pfk_prepare_version(pair->new, pair->old->scheme, pair->old->mask)
                  : pfk_collect_version(pair->old, pair->profile);
}

bool pfk_match_sample_functions(const pfk_profile *profile, const pfk_program *old_program,
                                pfk_code_version *old, pfk_code_version *new, unsigned threads,
                                pfk_error *err)
{
    *old = (pfk_code_version){old_program, pfk_scheme_of(profile),
                              pfk_location_mask(profile, new->program, old_program)};
    if (!pfk_for_each_item(2, 1, pfk_thread_count(threads), collect_either,
                           &(version_pair){profile, old, new}))
        return pfk_fail_memory(err);
    pfk_match_same_names(old, new);
    return (pfk_match_functions(old, new, threads) || pfk_fail_memory(err)) &&
           pfk_check_matched(profile, old, new, err);
}

bool pfk_check_program_part(const pfk_profile *profile, const pfk_program *part, pfk_error *err)
{
    if (part->allow_mismatch || !profile->sample->functions.count)
        return true;
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return pfk_fail_memory(err);
    bool has_own = false;
    for (size_t i = 0; !has_own && i < part->functions.count; i++)
        has_own = pfk_is_distinctive_name(part->pool, part->functions.items[i].name);
    bool is_named = !part->functions.count;
    for (uint32_t name = 1; !is_named && name < usage.name_end; name++) {
        const pfk_program_function *function = usage.roles[name] & PFK_IN_FUNCTIONS
                                                   ? pfk_program_find(part, profile->pool, name)
                                                   : NULL;
        is_named = function && (!has_own || pfk_is_distinctive_name(part->pool, function->name));
    }
    pfk_usage_free(&usage);
    return is_named || pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                                     "the inline attributes seem to be of another program: the "
                                     "profile has none of the functions in their files");
}
