/* Functions are matched by their names and their CFG hashes, which is all that a record has. */
#include "remap/instr/remap.h"

#include "base/error.h"
#include "model/instr/program.h"
#include "remap/match/pairing.h"
#include "remap/report.h"

static bool has_hash(const pfk_program *program, const pfk_pool *pool, pfk_function_header function)
{
    size_t count;
    const pfk_instr_record *records =
        pfk_instrumented_records(program, pool, function.name, &count);
    while (count && records[count - 1].key.hash != function.checksum)
        count--;
    return count;
}

static bool list_functions(const pfk_profile *profile, const pfk_program *program,
                           bool with_staleness, pfk_profiled_functions *functions)
{
    for (size_t i = 0; program->instrumented && i < pfk_profile_function_count(profile); i++) {
        pfk_function_header header = profile->family->function_header(profile, i);
        pfk_profiled_function listed = {header.name,
                                        pfk_program_name(program, profile->pool, header.name),
                                        profile->family->function_samples(profile, i)};
        if (with_staleness && !has_hash(program, profile->pool, header))
            listed.stale_samples = listed.samples;
        if (!pfk_vec_push(functions, listed))
            return false;
    }
    return true;
}

/* One symbol for each name, in name order. False for lack of memory. */
static bool collect(const pfk_profile *profile, pfk_code_version *version,
                    pfk_version_symbol ***by_name)
{
    size_t count = pfk_profile_function_count(profile);
    uint32_t *order = pfk_functions_by_name(profile);
    version->symbols = pfk_allocate(count, sizeof *version->symbols);
    *by_name =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(pfk_version_symbol *));
    bool ok = order && version->symbols && *by_name;
    for (size_t i = 0; ok && i < count; i++) {
        pfk_function_header header = profile->family->function_header(profile, order[i]);
        if ((*by_name)[header.name])
            continue;
        pfk_version_symbol *symbol =
            pfk_add_version_symbol(version, profile->pool, header.name, true);
        (*by_name)[header.name] = symbol;
        ok = symbol;
        if (ok) {
            symbol->profile_name = header.name;
            symbol->variant->checksum = header.checksum;
        }
    }
    free(order);
    return ok;
}

static bool match_and_check(const pfk_profile *profile, const pfk_program *program,
                            unsigned threads, pfk_error *err)
{
    pfk_code_version old = {0};
    pfk_code_version new = {program};
    bool ok = collect(profile, &old, &old.by_profile_name) &&
              collect(program->instrumented, &new, &new.by_program_name);
    if (ok)
        pfk_match_same_names(&old, &new);
    /* Unlike sampling, instrumentation lists functions that did not run. */
    new.relation = PFK_DIFFERENT_BUILD;
    ok = ((ok && pfk_match_functions(&old, &new, threads)) || pfk_fail_memory(err)) &&
         pfk_check_matched(profile, &old, &new, err);
    pfk_code_version_free(&old);
    pfk_code_version_free(&new);
    return ok;
}

static bool refuse_remap(pfk_profile *profile, pfk_code_version *new,
                         const pfk_remap_options *options, pfk_remap_report *report, pfk_error *err)
{
    (void)profile, (void)new, (void)options, (void)report;
    return pfk_fail(err, PFK_E_UNSUPPORTED, "an instrumentation profile cannot be remapped");
}

/* Hashes keep the versions of a function apart. */
static pfk_alignment alignment_for(const pfk_profile *input, const pfk_program *program)
{
    (void)input, (void)program;
    return PFK_ALIGN_NAMES;
}

static bool keep_names(pfk_profile *profile, pfk_code_version *new, unsigned threads,
                       pfk_remap_statistics *statistics, pfk_error *err)
{
    (void)statistics;
    return (new->program->instrumented ||
            pfk_fail(err, PFK_E_MISMATCH,
                     "this is an instrumentation profile, but the program is not instrumented")) &&
           pfk_check_belongs(profile, new->program, threads, err);
}

const pfk_remapper pfk_instr_remapper = {
    .remap = refuse_remap,
    .list_functions = list_functions,
    .match_and_check = match_and_check,
    .alignment_for = alignment_for,
    .follow_renames = keep_names,
    .check_sum = pfk_warn_of_missing_functions,
};
