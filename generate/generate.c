/* The public calls: open the binary, count its recordings, and have a family make its profile. */
#include "generate/families.h"

/* Only a kernel has its code in the upper half of the address space. */
static bool map_code(pfk_generation *self, pfk_error *err)
{
    self->options.kernel |= self->target.segments.items->address > INT64_MAX;
    if (!pfk_map_code(&self->map, &self->binary.symbol_index, &self->options, err))
        return false;
    self->map.counts_traces = self->generator->counts_traces;
    return !self->options.kernel || pfk_find_kernel_patches(&self->map, &self->binary.file, err);
}

static bool open_binary(pfk_generation *self, const char *path, pfk_error *err)
{
    const pfk_generate_options *options = &self->options;
    const pfk_family_generator *generator = self->generator;
    self->loading = (pfk_program_options){
        options->plan.threads, options->plan.warnings, options->debug_file,
        .allow_mismatch = options->allow_mismatch, .machine_code = generator->machine_code};
    self->state = calloc(1, generator->state_size);
    self->program = pfk_program_new();
    self->profile = self->program ? pfk_profile_new(generator->family, self->program->pool) : NULL;
    return (((self->state && self->profile) || pfk_fail_memory(err)) &&
            pfk_input_open(path, &self->input, err) &&
            pfk_binary_open(&self->binary, self->profile->pool, self->input, path, &self->loading,
                            err) &&
            pfk_read_target(&self->target, &self->binary.file, path, err) && map_code(self, err) &&
            generator->prepare(self, err)) ||
           pfk_fail_in(err, path);
}

static uint64_t base_of(const pfk_generation *self)
{
    if (self->options.address_form == PFK_ABSOLUTE)
        return 0;
    return self->options.address_form == PFK_FROM_FIRST_SEGMENT
               ? self->target.first_load
               : self->target.segments.items->address;
}

static void begin(pfk_generation *self, const pfk_generate_options *options)
{
    *self =
        (pfk_generation){.options = options ? *options : (pfk_generate_options){.kernel = false}};
    self->generator = pfk_generator_for(&self->options);
}

static void warn_of_few_samples(const pfk_generation *self)
{
    const pfk_generate_report *report = &self->aggregation.report;
    if (!report->has_branches)
        pfk_warn_of_few_samples(&self->options.plan.warnings, report->attributed,
                                !self->map.counts_traces);
}

/* Leaves the ranges and branches packed. */
static bool count_recordings(pfk_generation *self, const char *binary,
                             const char *const *recordings, size_t count, pfk_error *err)
{
    if (!open_binary(self, binary, err))
        return false;
    pfk_profile_waive_rollback(self->profile);
    pfk_aggregation *all = &self->aggregation;
    *all = (pfk_aggregation){&self->options, &self->target, &self->map, base_of(self)};
    if (!pfk_aggregate_recordings(all, recordings, count, err))
        return false;
    bool ok = self->generator->take_counts(self) && !self->map.failed;
    pfk_counter_free(all->counters);
    pfk_table_pack(&all->counts.ranges);
    pfk_table_pack(&all->counts.branches);
    return ok || pfk_fail_memory(err);
}

static void end(pfk_generation *self, pfk_generate_report *report)
{
    if (report)
        *report = self->aggregation.report;
    pfk_aggregation_free(&self->aggregation);
    if (self->state)
        self->generator->release(self->state);
    free(self->state);
    pfk_code_map_free(&self->map);
    pfk_target_free(&self->target);
    pfk_binary_close(&self->binary);
    pfk_input_close(self->input);
    pfk_profile_free(self->profile);
    pfk_program_free(self->program);
}

bool pfk_generate(const char *binary, const char *const *recordings, size_t count,
                  const pfk_generate_options *options, pfk_profile **profile,
                  pfk_generate_report *report, pfk_error *err)
{
    pfk_generation self;
    begin(&self, options);
    bool ok = count_recordings(&self, binary, recordings, count, err) &&
              self.generator->fill_profile(&self, err);
    *profile = ok ? self.profile : NULL;
    if (ok) {
        warn_of_few_samples(&self);
        self.profile->needs_no_rollback = false;
        self.profile = NULL;
    }
    end(&self, report);
    return ok;
}

bool pfk_generate_unsymbolized(const char *binary, const char *const *recordings, size_t count,
                               const pfk_generate_options *options, const char *path,
                               pfk_generate_report *report, pfk_error *err)
{
    pfk_generation self;
    begin(&self, options);
    if (self.generator->counts_traces)
        return pfk_fail(err, PFK_E_ARGUMENT, "unsymbolized counts are only for sample profiles");
    bool ok = count_recordings(&self, binary, recordings, count, err) &&
              pfk_write_unsymbolized(
                  &(pfk_unsymbolized){&self.aggregation.counts, &self.map, self.aggregation.base},
                  path, err);
    if (ok)
        warn_of_few_samples(&self);
    if (ok && !self.aggregation.report.has_branches)
        pfk_warn(&self.options.plan.warnings, PFK_E_LOSS, NULL, 0,
                 "unsymbolized counts cannot say that they were made from timer samples, so merge "
                 "their profile only with others like it");
    end(&self, report);
    return ok;
}
