/*
 * A profile belongs to a program if the program has enough of the profile's own functions, under
 * their names or as the matcher finds them renamed. Two shares are averaged: of those functions,
 * and of their samples. One deleted hot function lowers only the second, and a hot library that two
 * programs share raises only the second.
 *
 * Unrelated programs have `main` and the standard libraries in common, so those are no evidence.
 */
#include "remap/identity.h"

#include "base/error.h"
#include "remap/families.h"

#include <inttypes.h>

/* The least mean of the two shares, and the least share of the samples. */
#define MIN_FOUND 0.3
#define MIN_FOUND_SAMPLES 0.02
#define MIN_FUNCTIONS_TO_COMPARE 3

/* The share of stale samples above which a build is not the one that was profiled. */
#define MAX_STALE 0.05

/*
 * The share by which the old program may fit worse than the new one: in general, and with unwind
 * errors.
 */
#define SWAP_MARGIN 0.001
#define NOISY_SWAP_MARGIN 0.01

typedef enum origin {
    ORIGIN_PROGRAM,
    ORIGIN_MAIN,
    ORIGIN_RUNTIME, /* the C library, or the standard library of C++ or Rust */
} origin;

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool is_c_runtime(const char *name)
{
    static const char *const functions[] = {"malloc",
                                            "calloc",
                                            "realloc",
                                            "free",
                                            "memcpy",
                                            "memmove",
                                            "memset",
                                            "memcmp",
                                            "memchr",
                                            "strlen",
                                            "strcmp",
                                            "strchr",
                                            "printf",
                                            "qsort",
                                            "_init",
                                            "_fini",
                                            "frame_dummy",
                                            "register_tm_clones",
                                            "deregister_tm_clones"};
    size_t size = strcspn(name, "/(."); /* suffixes of BOLT and of compilers */
    for (size_t i = 0; i < PFK_COUNT_OF(functions); i++)
        if (!strncmp(name, functions[i], size) && !functions[i][size])
            return true;
    return starts_with_any(name, (const char *const[]){"__", "_IO_", "_int_", "_dl_", "_start",
                                                       "_Unwind_", NULL}) ||
           strstr(name, "@PLT");
}

/* Reads just the outermost scope, since demangling every name would cost more than a merge. */
static bool is_mangled_runtime(const char *name)
{
    static const char *const itanium[] = {
        "St", "Sa", "Sb",         "Ss",           "Si",   "So",    "Sd",     "nw",         "na",
        "dl", "da", "9__gnu_cxx", "10__cxxabiv1", "3std", "4core", "5alloc", "9hashbrown", NULL};
    static const char *const rust_crates[] = {"_3std", "_4core", "_5alloc", "_9hashbrown", NULL};
    if (name[1] == 'Z')
        return starts_with_any(name + 2 + strspn(name + 2, "ZNKVROL"), itanium);
    const char *crate = strchr(name + 2, 'C');
    crate = crate ? strchr(crate, '_') : NULL;
    return crate && starts_with_any(crate, rust_crates);
}

static origin origin_of(const pfk_pool *pool, uint32_t name)
{
    static const uint64_t guid_of_main = 15822663052811949562U;
    if (pfk_name_is_guid(pool, name))
        return pfk_name_guid(pool, name) == guid_of_main ? ORIGIN_MAIN : ORIGIN_PROGRAM;
    const char *text = pfk_name_entry(pool, name)->bytes;
    if (strcspn(text, "/(.") == 4 && !strncmp(text, "main", 4))
        return ORIGIN_MAIN;
    bool is_mangled = text[0] == '_' && (text[1] == 'Z' || text[1] == 'R');
    return (is_mangled ? is_mangled_runtime(text) : is_c_runtime(text)) ? ORIGIN_RUNTIME
                                                                        : ORIGIN_PROGRAM;
}

bool pfk_is_distinctive_name(const pfk_pool *pool, uint32_t name)
{
    return origin_of(pool, name) == ORIGIN_PROGRAM;
}

bool pfk_list_source_functions(const pfk_program *program, pfk_ids *names)
{
    for (size_t i = 0; i < program->functions.count; i++)
        if (!pfk_vec_push(names, program->functions.items[i].name))
            return false;
    return true;
}

/* How much of a profile was found in a program. */
typedef struct coverage {
    uint64_t functions, found_functions;
    pfk_u128 samples, found_samples;
} coverage;

static void cover(coverage *sum, uint64_t functions, pfk_u128 samples, bool is_found)
{
    sum->functions += functions;
    sum->samples += samples;
    sum->found_functions += is_found ? functions : 0;
    sum->found_samples += is_found ? samples : 0;
}

static double function_share(const coverage *found)
{
    return found->functions ? (double)found->found_functions / (double)found->functions : 1;
}

static double sample_share(const coverage *found)
{
    return found->samples ? (double)found->found_samples / (double)found->samples
                          : function_share(found);
}

/*
 * A profile that stands for a program lacks whatever was not sampled, so it says nothing against a
 * few functions, against cold ones, or against a larger profile that includes it.
 */
static bool is_enough(const coverage *found, const pfk_program *program)
{
    size_t listed = program->functions.count + program->machine_functions.count;
    if (program->sampled &&
        (found->functions < MIN_FUNCTIONS_TO_COMPARE || sample_share(found) >= MIN_FOUND ||
         2 * found->found_functions >= listed))
        return true;
    return (function_share(found) + sample_share(found)) / 2 >= MIN_FOUND &&
           sample_share(found) >= MIN_FOUND_SAMPLES;
}

static bool has_unmatched_own_function(const pfk_code_version *version)
{
    for (size_t i = 0; i < version->symbol_count; i++) {
        const pfk_version_symbol *symbol = &version->symbols[i];
        if (!symbol->match && (symbol->variant->anchor_count || symbol->variant->checksum) &&
            origin_of(symbol->pool, symbol->name) == ORIGIN_PROGRAM)
            return true;
    }
    return false;
}

/* By equal names alone if `old` and `new` are NULL. Matching can only raise the result. */
static coverage coverage_of(const pfk_profile *profile, const pfk_program *program,
                            const pfk_profiled_functions *functions, const pfk_code_version *old,
                            const pfk_code_version *new)
{
    coverage own = {0};
    coverage all = {0};
    for (size_t i = 0; i < functions->count; i++) {
        const pfk_profiled_function *function = &functions->items[i];
        const pfk_version_symbol *symbol = old ? old->by_profile_name[function->name] : NULL;
        bool is_found = function->name_in_program || (symbol && symbol->match);
        origin from = symbol ? origin_of(symbol->pool, symbol->name)
                      : function->name_in_program && pfk_name_is_guid(profile->pool, function->name)
                          ? origin_of(program->pool, function->name_in_program)
                          : origin_of(profile->pool, function->name);
        cover(&all, 1, function->samples, is_found);
        if (from == ORIGIN_PROGRAM)
            cover(&own, 1, function->samples, is_found);
        /* In a tiny program, `main` speaks for it if it is unchanged, or if nothing was added. */
        else if (from == ORIGIN_MAIN && is_found && new &&
                 (!function->stale_samples || !has_unmatched_own_function(new)))
            cover(&own, 0, function->samples, true);
    }
    return own.functions ? own : all;
}

static bool fail_unrelated(const coverage *found, bool may_be_renamed, pfk_error *err)
{
    return pfk_fail_with(
        err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
        "the profile seems to be of another program: this one has %" PRIu64 " of its %" PRIu64
        " function%s, with %.0f%% of their samples (main and the standard libraries aside)%s",
        found->found_functions, found->functions, pfk_plural(found->functions),
        100 * sample_share(found),
        may_be_renamed ? ". MD5 hashes hide renames, which a remap with the old program finds"
                       : "");
}

/* `*passes` is set if equal names settle it. False for lack of memory. */
static bool check_names(const pfk_profile *profile, const pfk_program *program, bool *passes)
{
    pfk_profiled_functions functions = {0};
    bool ok = program->allow_mismatch ||
              pfk_remapper_of(profile)->list_functions(profile, program, false, &functions);
    coverage found = coverage_of(profile, program, &functions, NULL, NULL);
    *passes = is_enough(&found, program);
    free(functions.items);
    return ok;
}

bool pfk_check_matched(const pfk_profile *profile, const pfk_code_version *old,
                       const pfk_code_version *new, pfk_error *err)
{
    bool passes;
    if (!check_names(profile, new->program, &passes))
        return pfk_fail_memory(err);
    if (passes)
        return true;
    pfk_profiled_functions functions = {0};
    bool ok = pfk_remapper_of(profile)->list_functions(profile, new->program, true, &functions);
    coverage found = coverage_of(profile, new->program, &functions, old, new);
    free(functions.items);
    if (!ok)
        return pfk_fail_memory(err);
    return is_enough(&found, new->program) ||
           fail_unrelated(&found, profile->flags & PFK_MD5 && !old->program, err);
}

bool pfk_check_debug_info(const pfk_profile *profile, const pfk_program *program, pfk_error *err)
{
    bool is_complete = true;
    for (size_t i = 0; is_complete && i < program->functions.count; i++)
        is_complete = !program->functions.items[i].lacks_lines;
    if (is_complete || program->allow_mismatch)
        return true;
    pfk_profiled_functions functions = {0};
    bool ok = pfk_remapper_of(profile)->list_functions(profile, program, false, &functions);
    coverage described = {0};
    for (size_t i = 0; i < functions.count; i++)
        cover(&described, 1, functions.items[i].samples, !functions.items[i].lacks_locations);
    free(functions.items);
    if (!ok)
        return pfk_fail_memory(err);
    double share = 1 - sample_share(&described);
    return share < PFK_NEGLIGIBLE_SHARE ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "%.0f%% of the samples are in functions whose debug information does not "
                         "say where they begin; " PFK_REBUILD_FOR_LINES,
                         100 * share);
}

bool pfk_check_belongs(const pfk_profile *profile, const pfk_program *program, unsigned threads,
                       pfk_error *err)
{
    bool passes;
    if (!pfk_check_debug_info(profile, program, err))
        return false;
    if (!check_names(profile, program, &passes))
        return pfk_fail_memory(err);
    return passes ||
           pfk_remapper_of(profile)->match_and_check(profile, program, threads, NULL, err);
}

/* The share of the samples that this build cannot have produced. False for lack of memory. */
static bool measure_staleness(const pfk_profile *profile, const pfk_program *program, double *share)
{
    pfk_profiled_functions functions = {0};
    bool ok = pfk_remapper_of(profile)->list_functions(profile, program, true, &functions);
    pfk_u128 samples = 0;
    pfk_u128 stale = 0;
    for (size_t i = 0; i < functions.count; i++) {
        const pfk_profiled_function *function = &functions.items[i];
        samples += function->samples;
        stale += function->name_in_program ? function->stale_samples
                 : program->sampled        ? 0
                                           : function->samples;
    }
    free(functions.items);
    *share = samples ? (double)stale / (double)samples : 0;
    return ok;
}

bool pfk_check_old_program(const pfk_profile *profile, const pfk_program *old,
                           const pfk_program *new, pfk_error *err)
{
    if (old->allow_mismatch)
        return true;
    double stale_in_old;
    double stale_in_new = 1;
    bool has_names = true;
    /* A profile contradicts little, so fitting one better than a binary says nothing. */
    if (!measure_staleness(profile, old, &stale_in_old) ||
        (stale_in_old > 0 && new->sampled == old->sampled &&
         !measure_staleness(profile, new, &stale_in_new)) ||
        (old->sampled && !check_names(profile, old, &has_names)))
        return pfk_fail_memory(err);
    double margin = pfk_has_unwind_errors(profile) ? NOISY_SWAP_MARGIN : SWAP_MARGIN;
    if (stale_in_old > 2 * stale_in_new + margin && stale_in_new <= MAX_STALE)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "the profile fits the new program, but %.3g%% of its samples do not "
                             "fit the old program: the two may be swapped, or the profile may have "
                             "been remapped already",
                             100 * stale_in_old);
    if (!has_names)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "the old program is not the build that was profiled: it has few of "
                             "the profile's functions");
    return stale_in_old <= MAX_STALE ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "the old program is not the build that was profiled: %.3g%% of the "
                         "samples do not fit it. It may have been rebuilt since, or the profile "
                         "may be of several binaries",
                         100 * stale_in_old);
}
