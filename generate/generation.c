/* Opening a binary, and having a family make its profile from the counts. */
#include "generate/generation.h"

#include "generate/count/lone_branches.h"

void pfk_begin_generation(pfk_generation *run, const char *path,
                          const pfk_generate_options *options)
{
    *run = (pfk_generation){*options, pfk_generator_for(options), .target.path = path};
}

static bool read_target(pfk_generation *run, const pfk_elf *file, pfk_error *err)
{
    if (!pfk_read_target(&run->target, file, run->target.path, err))
        return false;
    run->options.kernel = run->target.in_kernel |= run->options.kernel;
    return true;
}

bool pfk_read_headers(pfk_generation *run, pfk_error *err)
{
    pfk_input *input = NULL;
    pfk_elf file = {0};
    bool ok = pfk_input_open(run->target.path, &input, err) && pfk_elf_open(&file, input, err) &&
              pfk_elf_check_runnable(&file, run->target.path, err) && read_target(run, &file, err);
    pfk_elf_close(&file);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, run->target.path);
}

/* A build may have replaced the file since its headers were read. */
static bool check_unchanged(const pfk_generation *run, pfk_error *err)
{
    pfk_target now = {0};
    const pfk_target *then = &run->target;
    bool ok =
        pfk_read_target(&now, &run->binary.file, then->path, err) &&
        ((now.code.start == then->code.start && now.code.end == then->code.end &&
          (!then->build_id.size || pfk_is_same_build(&now, then))) ||
         pfk_fail(
             err, PFK_E_MISMATCH,
             "the file was replaced while the recordings were being read; run the command again"));
    pfk_target_free(&now);
    return ok;
}

static bool map_code(pfk_generation *run, pfk_error *err)
{
    if (!pfk_map_code(&run->map, &run->binary.symbol_index, run->target.code, &run->options, err))
        return false;
    run->map.counts_traces = run->generator->counts_traces;
    return !run->target.in_kernel ||
           pfk_find_kernel_patches(&run->map, &run->binary.file, run->binary.debug, err);
}

bool pfk_load_binary(pfk_generation *run, pfk_error *err)
{
    const pfk_generate_options *options = &run->options;
    const pfk_family_generator *generator = run->generator;
    const char *path = run->target.path;
    run->loading = (pfk_program_options){options->plan.threads,
                                         options->plan.warnings,
                                         options->debug_file,
                                         .allow_mismatch = options->allow_mismatch,
                                         .machine_code = generator->machine_code,
                                         .debug_directories = options->debug_directories};
    run->state = calloc(1, generator->state_size);
    run->program = pfk_program_new();
    run->profile = run->program ? pfk_profile_new(generator->family, run->program->pool) : NULL;
    if (!(((run->state && run->profile) || pfk_fail_memory(err)) &&
          pfk_input_open(path, &run->input, err) &&
          pfk_binary_open(&run->binary, run->profile->pool, run->input, path, &run->loading, err) &&
          (run->target.segments.count ? check_unchanged(run, err)
                                      : read_target(run, &run->binary.file, err)) &&
          map_code(run, err) && generator->prepare(run, err)))
        return pfk_fail_in(err, path);
    pfk_profile_waive_rollback(run->profile);
    run->target.map = &run->map;
    run->aggregation = (pfk_aggregation){options, &run->target, &run->map, pfk_base_of(run)};
    return true;
}

void pfk_unload_binary(pfk_generation *run)
{
    pfk_counts_free(&run->aggregation.counts);
    if (run->state)
        run->generator->release(run->state);
    free(run->state);
    pfk_code_map_free(&run->map);
    pfk_binary_close(&run->binary);
    pfk_input_close(run->input);
    pfk_profile_free(run->profile);
    pfk_program_free(run->program);
    run->target.map = NULL;
    *run = (pfk_generation){run->options, run->generator, .target = run->target};
}

void pfk_generation_free(pfk_generation *run)
{
    pfk_unload_binary(run);
    pfk_target_free(&run->target);
}

uint64_t pfk_base_of(const pfk_generation *run)
{
    if (run->options.address_form == PFK_ABSOLUTE)
        return 0;
    return run->options.address_form == PFK_FROM_FIRST_SEGMENT
               ? run->target.first_load
               : run->target.segments.items->address;
}

static void warn_of_few_samples(const pfk_generation *run)
{
    const pfk_generate_report *report = &run->aggregation.report;
    if (!report->has_branches)
        pfk_warn_of_few_samples(&run->options.plan.warnings, report->attributed,
                                !run->map.counts_traces);
}

/* Leaves the ranges and branches packed. */
static bool take_counts(pfk_generation *run, pfk_error *err)
{
    pfk_aggregation *all = &run->aggregation;
    bool ok = pfk_connect_lone_branches(all->total) && run->generator->take_counts(run) &&
              !run->map.failed;
    pfk_counter_free(all->total);
    pfk_table_pack(&all->counts.ranges);
    pfk_table_pack(&all->counts.branches);
    return ok || pfk_fail_memory(err);
}

bool pfk_finish_profile(pfk_generation *run, pfk_profile **profile, pfk_error *err)
{
    if (!take_counts(run, err) || !run->generator->fill_profile(run, err))
        return false;
    warn_of_few_samples(run);
    run->profile->needs_no_rollback = false;
    *profile = run->profile;
    run->profile = NULL;
    return true;
}

bool pfk_finish_unsymbolized(pfk_generation *run, const char *path, pfk_error *err)
{
    pfk_aggregation *all = &run->aggregation;
    if (run->generator->counts_traces)
        return pfk_fail(err, PFK_E_ARGUMENT, "unsymbolized counts are only for sample profiles");
    if (!take_counts(run, err) ||
        !(pfk_check_loaded(&run->binary.symbol_index.debug, err) ||
          pfk_fail_in(err, run->target.path)) ||
        !pfk_write_unsymbolized(&(pfk_unsymbolized){&all->counts, &run->map, all->base}, path, err))
        return false;
    warn_of_few_samples(run);
    if (!all->report.has_branches)
        pfk_warn(&run->options.plan.warnings, PFK_E_LOSS, NULL, 0,
                 "unsymbolized counts cannot say that they were made from timer samples, so merge "
                 "their profile only with others like it");
    return true;
}
