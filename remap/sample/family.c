/*
 * The sample family's row in the table of remappers, with its steps of merging onto a program. An
 * input is passed over quickly if the program has all its names; otherwise its functions are
 * matched.
 */
#include "base/error.h"
#include "model/sample/gcov_notes.h"
#include "model/sample/listing.h"
#include "model/sample/rewriting/rewrite.h"
#include "remap/families.h"
#include "remap/report.h"
#include "remap/sample/fit.h"
#include "remap/sample/identity.h"
#include "remap/sample/remap.h"

static pfk_alignment alignment_for(const pfk_profile *input, const pfk_program *program)
{
    (void)program;
    return input->flags & PFK_PROBES ? PFK_ALIGN_NAMES : PFK_ALIGN_ALL;
}

static bool lacks_a_function(const pfk_program *program, const pfk_pool *pool,
                             const pfk_usage *usage)
{
    for (uint32_t name = 1; name < usage->name_end; name++)
        if (usage->roles[name] & (PFK_AS_KEY | PFK_AS_INLINEE) &&
            !pfk_program_name(program, pool, name))
            return true;
    return false;
}

/* Fill `renamed`, by the profile's name ids. */
static bool find_renames(pfk_profile *profile, pfk_code_version *new, unsigned threads,
                         uint32_t *renamed, pfk_remap_statistics *statistics, pfk_error *err)
{
    pfk_code_version old;
    bool ok = pfk_match_sample_functions(profile, NULL, &old, new, threads, err);
    for (size_t i = 0; ok && i < old.symbol_count; i++) {
        const pfk_version_symbol *symbol = &old.symbols[i];
        if (!symbol->profile_name || !symbol->match || symbol->match == symbol->same_name)
            continue;
        renamed[symbol->profile_name] =
            pfk_import_name(profile->pool, symbol->match->pool, symbol->match->name);
        ok = renamed[symbol->profile_name] || pfk_fail_memory(err);
        if (pfk_name_is_guid(symbol->match->pool, symbol->match->name))
            profile->flags |= PFK_MD5;
        statistics->functions += symbol->profiled;
    }
    pfk_unlink_versions(&old);
    pfk_code_version_free(&old);
    return ok;
}

static bool follow_renames(pfk_profile *profile, pfk_code_version *new, unsigned threads,
                           pfk_remap_statistics *statistics, pfk_error *err)
{
    if (!pfk_check_scheme(profile, new->program, "program", err))
        return false;
    pfk_mark_for_gcc(profile, new->program->gcc_version);
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return pfk_fail_memory(err);
    bool is_stale = lacks_a_function(new->program, profile->pool, &usage);
    uint32_t *renamed = is_stale ? pfk_allocate_zeroed(usage.name_end, sizeof *renamed) : NULL;
    pfk_usage_free(&usage);
    if (!is_stale)
        return true;
    bool ok = (renamed || pfk_fail_memory(err)) &&
              find_renames(profile, new, threads, renamed, statistics, err) &&
              ((pfk_count_only_renamed(profile, new->program, renamed, &statistics->renamed) &&
                pfk_rename(profile, renamed, threads)) ||
               pfk_fail_memory(err));
    free(renamed);
    return ok;
}

const pfk_remapper pfk_sample_remapper = {
    .remap = pfk_remap_samples,
    .list_functions = pfk_list_sample_functions,
    .list_program = pfk_list_source_functions,
    .match_and_check = pfk_match_and_check_samples,
    .check_fit = pfk_check_fit,
    .alignment_for = alignment_for,
    .follow_renames = follow_renames,
    .check_sum = pfk_warn_of_missing_functions,
};
