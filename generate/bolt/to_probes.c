/*
 * The binary has every probe, those of blocks that never ran too, so its probes are used wherever
 * the profile fits it. Otherwise the profile's own are, which carry the checksums of its own build.
 */
#include "generate/bolt/to_probes.h"

#include "generate/sample/fill.h"
#include "program/bolt/graphs.h"
#include "remap/bolt/versions.h"

typedef struct conversion {
    const pfk_profile *profile;
    const pfk_bolt_options *options;
    pfk_profile *result;
    pfk_generate_options generating;
    pfk_program_options loading;
    pfk_input *input;
    pfk_binary binary;
    pfk_program *program; /* of its machine code */
    pfk_code_map map;
    pfk_symbolizer symbolizer;
    pfk_profile *by_offsets; /* if the profile is by blocks */
    pfk_counts counts;
    pfk_stale_list stale;
} conversion;

static bool read_probes(conversion *job, const char *path, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(job->input, &size);
    if (!pfk_is_elf(head, size))
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "not an ELF file; give the binary itself, not a description or a profile");
    pfk_binary *binary = &job->binary;
    bool ok = pfk_binary_open(binary, job->result->pool, job->input, path, &job->loading, err);
    bool lacks_probes = ok ? !binary->symbol_index.probes.descriptors.count
                           : err->code == PFK_E_NOT_FOUND && binary->debug &&
                                 !pfk_elf_has(&binary->file, ".pseudo_probe") &&
                                 !pfk_elf_has(binary->debug, ".pseudo_probe");
    return lacks_probes ? pfk_fail(err, PFK_E_NOT_FOUND,
                                   "the binary has no pseudo probes; build it with "
                                   "-fpseudo-probe-for-profiling, and profile that build")
                        : ok;
}

static bool open_binary(conversion *job, const char *path, pfk_error *err)
{
    return (pfk_input_open(path, &job->input, err) && read_probes(job, path, err) &&
            pfk_read_machine_code(&job->binary, job->program, err) &&
            pfk_map_code(&job->map, &job->binary.symbol_index,
                         pfk_extent_of_code(&job->binary.file), &job->generating, err) &&
            (pfk_symbolizer_begin(&job->symbolizer, &job->map) || pfk_fail_memory(err))) ||
           pfk_fail_in(err, pfk_input_name(path));
}

static bool count_ranges(conversion *job)
{
    const pfk_profile *profile = job->profile;
    if (profile->flags & PFK_BLOCKS) {
        job->by_offsets = pfk_profile_new(&pfk_bolt_family, profile->pool);
        if (!job->by_offsets ||
            !pfk_convert_to_offsets(profile, job->program, job->by_offsets, &job->stale))
            return false;
        profile = job->by_offsets;
    }
    return pfk_count_block_ranges(profile, job->program, &job->map, job->loading.threads,
                                  &job->counts, &job->stale);
}

/* Code without probes, such as a library's, has no part in the result anyway. */
static void forget_harmless_misfits(conversion *job)
{
    size_t kept = 0;
    for (size_t i = 0; i < job->stale.count; i++) {
        const pfk_machine_function *machine = job->stale.items[i].machine;
        if (!machine ||
            pfk_has_probes_in(&job->binary.symbol_index.probes,
                              (pfk_range){machine->address, machine->address + machine->size}))
            job->stale.items[kept++] = job->stale.items[i];
    }
    job->stale.count = kept;
}

static bool has_inline_trees(const pfk_profile *profile)
{
    for (size_t i = 0; i < profile->bolt->functions.count; i++)
        if (profile->bolt->functions.items[i].tree.count)
            return true;
    return false;
}

static bool convert(conversion *job, const char *binary, pfk_error *err)
{
    bool has_trees = has_inline_trees(job->profile);
    if (!job->result || !job->program)
        return pfk_fail_memory(err);
    if (!binary)
        return has_trees ? pfk_fill_by_listed_probes(job->profile, NULL, job->result, err)
                         : pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_LOSS,
                                         "this BOLT profile lists no pseudo probes, so they have "
                                         "to come from the binary");
    job->program->allow_mismatch = job->loading.allow_mismatch = job->options->allow_mismatch;
    if (!open_binary(job, binary, err) ||
        !pfk_check_convertible(job->profile, job->program, job->loading.threads, err))
        return false;
    if (!count_ranges(job))
        return pfk_fail_memory(err);
    forget_harmless_misfits(job);
    if (has_trees && (job->stale.count || (!job->options->allow_mismatch &&
                                           pfk_names_another_binary(job->profile, job->program)))) {
        pfk_warn(&job->options->warnings, PFK_E_MISMATCH, pfk_input_name(binary), 0,
                 "the profile is of another build, so only function names were taken from this "
                 "binary; give the one that was profiled to get all its probes");
        return pfk_fill_by_listed_probes(job->profile, &job->binary.symbol_index.probes,
                                         job->result, err);
    }
    return pfk_check_stale_list(job->profile, job->program, &job->stale, job->options, err) &&
           pfk_symbolize(&job->counts, &job->symbolizer, &job->generating, job->result, err);
}

bool pfk_bolt_to_probes(const pfk_profile *profile, const char *binary,
                        const pfk_bolt_options *options, pfk_profile **result, pfk_error *err)
{
    *result = NULL;
    if (!(profile->flags & PFK_BOLT))
        return pfk_fail(err, PFK_E_ARGUMENT, "this is not a BOLT profile");
    static const pfk_bolt_options defaults;
    conversion job = {profile, options ? options : &defaults,
                      pfk_profile_new(&pfk_sample_family, NULL)};
    job.program = pfk_program_new();
    job.loading.threads = job.generating.plan.threads = pfk_thread_count(job.options->threads);
    job.loading.debug_file = job.options->debug_file;
    job.loading.debug_directories = job.options->debug_directories;
    job.generating.plan.warnings = job.options->warnings;
    bool ok = (!(profile->flags & PFK_NO_BRANCHES) || job.options->allow_mismatch ||
               pfk_check_samples_show_time(&profile->measurement, err)) &&
              convert(&job, binary, err);
    if (ok && profile->flags & PFK_NO_BRANCHES) {
        pfk_u128 samples = pfk_profile_samples(job.by_offsets ? job.by_offsets : profile);
        job.result->measurement = profile->measurement;
        job.result->measurement.timer_samples = (uint64_t)PFK_MIN(samples, UINT64_MAX);
        pfk_warn_of_few_samples(&job.options->warnings, job.result->measurement.timer_samples,
                                job.by_offsets || !(profile->flags & PFK_BLOCKS));
    }
    free(job.stale.items);
    pfk_counts_free(&job.counts);
    pfk_profile_free(job.by_offsets);
    pfk_symbolizer_free(&job.symbolizer);
    pfk_code_map_free(&job.map);
    pfk_program_free(job.program);
    pfk_binary_close(&job.binary);
    pfk_input_close(job.input);
    if (ok)
        *result = job.result;
    else
        pfk_profile_free(job.result);
    return ok;
}
