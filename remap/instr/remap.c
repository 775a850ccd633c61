/* The checks before a remap, and the renaming of records and call targets. */
#include "remap/instr/remap.h"

#include "base/error.h"
#include "model/instr/rewrite.h"
#include "model/scale.h"
#include "remap/instr/transfer.h"
#include "remap/report.h"

/* Of the counts, in functions that a dump calls but lacks. */
#define MAX_UNDUMPED_SHARE 0.05

static bool has_hash(const pfk_program *program, const pfk_pool *pool, pfk_function_header function)
{
    size_t count;
    const pfk_instr_record *records =
        pfk_instrumented_records(program, pool, function.name, &count);
    while (count && records[count - 1].key.hash != function.checksum)
        count--;
    return count;
}

static bool is_cs_hash(const pfk_profile *profile, uint64_t hash)
{
    return profile->flags & PFK_CS_RECORDS && hash & PFK_INSTR_CS_BIT;
}

static bool list_functions(const pfk_profile *profile, const pfk_program *program,
                           bool with_staleness, pfk_profiled_functions *functions)
{
    /* A build has either plain or context-sensitive counters, and says nothing of the others. */
    bool has_kind[2] = {false};
    const pfk_instr_profile *built = program->instrumented ? program->instrumented->instr : NULL;
    for (size_t i = 0; built && with_staleness && i < built->records.count; i++)
        has_kind[is_cs_hash(profile, built->records.items[i].key.hash)] = true;
    for (size_t i = 0; built && i < pfk_profile_function_count(profile); i++) {
        pfk_function_header header = profile->family->function_header(profile, i);
        pfk_profiled_function listed = {header.name,
                                        pfk_program_name(program, profile->pool, header.name),
                                        profile->family->function_samples(profile, i)};
        if (has_kind[is_cs_hash(profile, header.checksum)] &&
            !has_hash(program, profile->pool, header))
            listed.stale_samples = listed.samples;
        if (!pfk_vec_push(functions, listed))
            return false;
    }
    return true;
}

static bool check_kind(const pfk_profile *profile, const pfk_program *program, const char *role,
                       pfk_error *err)
{
    if (!program->instrumented)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "this is an instrumentation profile, but the %s is not instrumented", role);
    if (program->lacks_instr_flags ||
        !((program->instrumented->flags ^ profile->flags) & PFK_IR_LEVEL))
        return true;
    return pfk_fail(err, PFK_E_MISMATCH,
                    profile->flags & PFK_IR_LEVEL
                        ? "the profile is IR-level, but the %s has front-end instrumentation"
                        : "the profile is a front-end one, but the %s has IR-level instrumentation",
                    role);
}

/* A function that the IR calls but does not define is not gone: its file was not dumped. */
static bool check_whole_dump(const pfk_profile *profile, const pfk_program *program,
                             const char *role, pfk_error *err)
{
    if (!program->cfgs.count || program->allow_mismatch)
        return true;
    bool *is_called = pfk_allocate_zeroed(pfk_interner_end(&program->pool->names), sizeof(bool));
    if (!is_called)
        return pfk_fail_memory(err);
    for (size_t i = 0; i < program->cfgs.count; i++) {
        const pfk_instr_cfg *cfg = &program->cfgs.items[i];
        for (size_t k = 0; k < cfg->operation_count; k++)
            if (cfg->operations[k].kind == PFK_OP_CALL)
                is_called[cfg->operations[k].operand] = true;
    }
    double total = 0, lacking = 0, heaviest = 0;
    const pfk_interned *example = NULL;
    for (size_t i = 0; i < profile->instr->records.count; i++) {
        const pfk_instr_record *record = &profile->instr->records.items[i];
        const pfk_interned *name = pfk_name_entry(profile->pool, record->key.name);
        double counts = (double)pfk_instr_total(profile->instr, record);
        total += counts;
        size_t definitions;
        pfk_instrumented_records(program, profile->pool, record->key.name, &definitions);
        if (definitions || !is_called[pfk_program_name(program, profile->pool, record->key.name)])
            continue;
        lacking += counts;
        example = counts > heaviest ? name : example;
        heaviest = PFK_MAX(heaviest, counts);
    }
    free(is_called);
    return !example || lacking <= MAX_UNDUMPED_SHARE * total ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "the IR of the %s is incomplete: %.1f%% of the counts are in functions "
                         "that it calls but lacks, such as '%s'. The build may not have been "
                         "clean, or files of one name may have overwritten each other's dumps",
                         role, 100 * lacking / total,
                         pfk_excerpt_of(example->bytes, example->size).text);
}

/* `old` may be NULL. Free `versions` even after a failure. */
static bool match(pfk_instr_versions *versions, const pfk_profile *profile, const pfk_program *old,
                  const pfk_program *new, unsigned threads, pfk_error *err)
{
    return (pfk_match_instr_versions(versions, profile, old, new, threads) ||
            pfk_fail_memory(err)) &&
           pfk_check_matched(profile, &versions->old.code, &versions->new.code, err);
}

static bool match_and_check(const pfk_profile *profile, const pfk_program *program,
                            unsigned threads, uint32_t *matches, pfk_error *err)
{
    pfk_instr_versions versions = {0};
    bool ok = match(&versions, profile, NULL, program, threads, err);
    /* Its symbols are named without their files. */
    for (size_t i = 0; ok && matches && i < versions.old.code.symbol_count; i++) {
        const pfk_version_symbol *symbol = &versions.old.code.symbols[i];
        if (symbol->profile_name && symbol->match)
            matches[symbol->profile_name] = pfk_program_name(
                program, versions.pool, pfk_function_of(symbol->match->variant)->name);
    }
    pfk_instr_versions_free(&versions);
    return ok;
}

/* Whether the new version takes one of the symbol's records as it is, and it is safe to give it. */
static bool is_worth_renaming(const pfk_instr_versions *versions, const pfk_profile *profile,
                              const pfk_version_symbol *symbol)
{
    const pfk_instr_symbol *own = pfk_instr_symbol_of(&versions->old, symbol);
    for (const pfk_counted_function *old = own->functions;
         old < own->functions + own->function_count; old++)
        if (pfk_function_with_key(&versions->new, symbol->match, old->key) &&
            (own->is_certain || !pfk_instr_is_zero(profile->instr, old->record)))
            return true;
    return false;
}

/* By the profile's ids, to free(): the new name, or 0 if it stays. NULL for lack of memory. */
static uint32_t *list_renames(const pfk_instr_versions *versions, const pfk_profile *profile,
                              bool only_fitting)
{
    const pfk_code_version *old = &versions->old.code;
    uint32_t *renamed =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *renamed);
    for (size_t i = 0; renamed && i < old->symbol_count; i++) {
        const pfk_version_symbol *symbol = &old->symbols[i];
        uint32_t name = symbol->match ? pfk_function_of(symbol->match->variant)->name : 0;
        if (!symbol->profile_name || !name || name == versions->old.symbols[i].functions->name ||
            (only_fitting && !is_worth_renaming(versions, profile, symbol)))
            continue;
        renamed[symbol->profile_name] = pfk_import_name(profile->pool, versions->pool, name);
        if (!renamed[symbol->profile_name]) {
            free(renamed);
            return NULL;
        }
    }
    return renamed;
}

/* Graphs help only with counts of edges, and only if both versions have them. */
static bool check_graphs(const pfk_profile *profile, const pfk_program **old,
                         const pfk_program *new, pfk_error *err)
{
    bool counts_edges = profile->flags & PFK_IR_LEVEL &&
                        !((profile->flags | new->instrumented->flags) & PFK_BYTE_COVERAGE);
    if (!counts_edges || !new->cfgs.count || !(*old)->cfgs.count) {
        *old = NULL;
        return true;
    }
    return !(((*old)->instrumented->flags ^ profile->flags) &
             (PFK_ENTRY_FIRST | PFK_LOOP_ENTRIES)) ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "the old program is not the build that was profiled: its counters were placed "
                    "with different compiler options");
}

static bool remap(pfk_profile *profile, pfk_code_version *new, const pfk_remap_options *options,
                  pfk_remap_report *report, pfk_error *err)
{
    const pfk_program *program = new->program;
    const pfk_program *old = options->old_program;
    if (!check_kind(profile, program, "program", err) ||
        !check_whole_dump(profile, program, "program", err) ||
        (old && !(check_kind(profile, old, "old program", err) &&
                  check_whole_dump(profile, old, "old program", err) &&
                  pfk_check_old_program(profile, old, program, err) &&
                  check_graphs(profile, &old, program, err))))
        return false;
    if (pfk_needs_rounding(profile) && !pfk_round_counts(profile))
        return pfk_fail_memory(err);
    pfk_instr_versions versions = {0};
    pfk_remap_report made = {.changes = report ? options->changes : NULL};
    uint32_t *renamed = NULL;
    bool ok = match(&versions, profile, old, program, options->threads, err) &&
              ((pfk_transfer_records(profile, &versions, options->keep_missing || program->sampled,
                                     &made) &&
                (renamed = list_renames(&versions, profile, false)) &&
                pfk_instr_rename(profile, renamed, options->threads)) ||
               pfk_fail_memory(err));
    free(renamed);
    pfk_instr_versions_free(&versions);
    if (ok && report)
        *report = made;
    return ok;
}

/* Hashes keep the versions of a function apart. */
static pfk_alignment alignment_for(const pfk_profile *input, const pfk_program *program)
{
    (void)input, (void)program;
    return PFK_ALIGN_NAMES;
}

static bool has_every_name(const pfk_profile *profile, const pfk_program *program)
{
    for (size_t i = 0; i < profile->instr->records.count; i++)
        if (!pfk_program_name(program, profile->pool, profile->instr->records.items[i].key.name))
            return false;
    return true;
}

static bool follow_renames(pfk_profile *profile, pfk_code_version *new, unsigned threads,
                           pfk_remap_statistics *statistics, pfk_error *err)
{
    if (!check_kind(profile, new->program, "program", err))
        return false;
    if (has_every_name(profile, new->program))
        return true;
    pfk_instr_versions versions = {0};
    bool ok = match(&versions, profile, NULL, new->program, threads, err);
    uint32_t *renamed = ok ? list_renames(&versions, profile, true) : NULL;
    for (size_t i = 0; renamed && i < profile->instr->records.count; i++) {
        const pfk_instr_record *record = &profile->instr->records.items[i];
        if (!renamed[record->key.name])
            continue;
        statistics->functions++;
        pfk_add_to(&statistics->renamed,
                   (uint64_t)PFK_MIN(pfk_instr_total(profile->instr, record), UINT64_MAX));
    }
    ok = ok && ((renamed && pfk_instr_rename(profile, renamed, threads)) || pfk_fail_memory(err));
    free(renamed);
    pfk_instr_versions_free(&versions);
    return ok;
}

const pfk_remapper pfk_instr_remapper = {
    .remap = remap,
    .list_functions = list_functions,
    .list_program = pfk_list_source_functions,
    .match_and_check = match_and_check,
    .alignment_for = alignment_for,
    .follow_renames = follow_renames,
    .check_sum = pfk_warn_of_missing_functions,
};
