/*
 * Sums a sample profile by function name, and compares each instance with the program. An instance
 * is stale if its checksum differs. Without checksums, it is stale if over a tenth of its samples
 * are on lines that have no code or at calls that the program does not make. All its samples then
 * count, since shifted lines mostly land on other lines that do have code.
 */
#include "remap/sample/identity.h"

#include "base/error.h"
#include "remap/fit.h"
#include "remap/match/pairing.h"

/* Discriminators are left aside, since profile generators differ in them. */
static bool has_line(const pfk_body *body, uint32_t line)
{
    size_t last =
        pfk_last_up_to(body->sites, body->site_count, location, pfk_location_at(line, UINT32_MAX));
    return pfk_line_of(body->sites[last].location) == line;
}

static bool is_misplaced(const pfk_profile *profile, const pfk_program *program,
                         const pfk_body *body, const pfk_record *line, size_t size)
{
    const pfk_site *site = pfk_site_at(body, pfk_location_of(line));
    if (!site)
        return !program->sampled && !has_line(body, pfk_line_of(pfk_location_of(line)));
    for (const pfk_record *target = line + 1; target < line + size; target++)
        if (pfk_site_may_call(program, site,
                              pfk_program_name(program, profile->pool, target->name)))
            return false;
    return size > 1 && !program->sampled;
}

/* The node's own records are those before `end`. */
static bool is_stale(const pfk_profile *profile, const pfk_program *program, const pfk_record *node,
                     const pfk_record *end, pfk_u128 samples)
{
    const pfk_program_function *code = pfk_program_find(program, profile->pool, node->name);
    uint64_t checksum = pfk_meta_of(profile->pool, node).checksum;
    if (!code || (checksum && code->checksum))
        return code && checksum != code->checksum;
    const pfk_body *body = &code->body[pfk_scheme_of(profile)];
    pfk_u128 misplaced = 0;
    for (const pfk_record *line = node + 1; body->site_count && line < end; line++)
        if (pfk_is_line(line) &&
            is_misplaced(profile, program, body, line, pfk_run_size(line, end)))
            misplaced += line->count;
    return 10 * misplaced > samples;
}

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
            if (!pfk_vec_push(functions,
                              (pfk_profiled_function){node->name, code ? code->name : 0}))
                return false;
            indices[node->name] = (uint32_t)functions->count;
        }
        pfk_profiled_function *sum = &functions->items[indices[node->name] - 1];
        sum->samples += samples;
        if (with_staleness && samples && is_stale(profile, program, node, next, samples))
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
                                 unsigned threads, pfk_error *err)
{
    if (!pfk_check_scheme(profile, program, "program", err))
        return false;
    pfk_version old;
    pfk_version new = {program};
    bool ok = pfk_match_sample_functions(profile, NULL, &old, &new, threads, err);
    pfk_version_free(&old);
    pfk_version_free(&new);
    return ok;
}

bool pfk_match_sample_functions(const pfk_profile *profile, const pfk_program *old_program,
                                pfk_version *old, pfk_version *new, unsigned threads,
                                pfk_error *err)
{
    *old = (pfk_version){old_program, pfk_scheme_of(profile),
                         pfk_location_mask(profile, new->program, old_program)};
    if (!pfk_survey(old, profile) || !pfk_prepare_version(new, old->scheme, old->mask))
        return pfk_fail_memory(err);
    pfk_link_twins(old, new);
    return (pfk_pair_functions(old, new, threads) || pfk_fail_memory(err)) &&
           pfk_check_matched(profile, old, new, err);
}
