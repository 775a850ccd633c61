#include "generate/bolt/fill.h"
#include "generate/sample/fill.h"
#include "program/elf/binary.h"

#include <inttypes.h>

typedef struct run {
    pfk_generate_options options;
    pfk_program_options loading;
    pfk_program *program; /* has the pool of all names, and for BOLT the machine functions */
    pfk_profile *profile;
    pfk_input *input;
    pfk_binary binary;
    pfk_target target;
    pfk_code_map map;
    pfk_places places;
    pfk_census census;
    pfk_translation translation;
    pfk_survey survey;
} run;

static bool find_functions(run *self, pfk_error *err)
{
    if (self->options.for_bolt)
        return pfk_read_translation(&self->translation, &self->binary.file, err) &&
               pfk_take_census(&self->census, &self->binary, self->program, err);
    return pfk_places_begin(&self->places, &self->map) || pfk_fail_memory(err);
}

/* Only a kernel has its code in the upper half of the address space. */
static bool map_code(run *self, pfk_error *err)
{
    self->options.kernel |= self->target.segments.items->address > INT64_MAX;
    return pfk_map_code(&self->map, &self->binary.catalog, &self->options, err) &&
           (!self->options.kernel || pfk_find_kernel_patches(&self->map, &self->binary.file, err));
}

static bool open_binary(run *self, const char *path, pfk_error *err)
{
    const pfk_generate_options *options = &self->options;
    self->loading = (pfk_program_options){
        options->plan.threads, options->plan.warnings, options->debug_file,
        .allow_mismatch = options->allow_mismatch,
        .machine_code = options->for_bolt ? PFK_MACHINE_CODE_ONLY : PFK_MACHINE_CODE_NONE};
    self->program = pfk_program_new();
    self->profile = self->program
                        ? pfk_profile_new(options->for_bolt ? &pfk_bolt_family : &pfk_sample_family,
                                          self->program->pool)
                        : NULL;
    return ((self->profile || pfk_fail_memory(err)) && pfk_input_open(path, &self->input, err) &&
            pfk_binary_open(&self->binary, self->profile->pool, self->input, path, &self->loading,
                            err) &&
            pfk_read_target(&self->target, &self->binary.file, path, err) && map_code(self, err) &&
            find_functions(self, err)) ||
           pfk_fail_in(err, path);
}

static uint64_t base_of(const run *self)
{
    if (self->options.address_form == PFK_ABSOLUTE)
        return 0;
    return self->options.address_form == PFK_FROM_FIRST_SEGMENT
               ? self->target.first_load
               : self->target.segments.items->address;
}

static bool begin(run *self, const char *binary, const char *const *recordings, size_t count,
                  const pfk_generate_options *options, pfk_error *err)
{
    *self = (run){.options = options ? *options : (pfk_generate_options){.kernel = false}};
    if (!open_binary(self, binary, err))
        return false;
    self->target.has_bat = self->translation.is_needed;
    self->survey =
        (pfk_survey){&self->options, &self->target, &self->map, &self->places, base_of(self)};
    return pfk_take_survey(&self->survey, recordings, count, err);
}

static void end(run *self, pfk_generate_report *report)
{
    if (report)
        *report = self->survey.account;
    pfk_survey_free(&self->survey);
    pfk_translation_free(&self->translation);
    pfk_census_free(&self->census);
    pfk_places_free(&self->places);
    pfk_code_map_free(&self->map);
    pfk_target_free(&self->target);
    pfk_binary_close(&self->binary);
    pfk_input_close(self->input);
    pfk_profile_free(self->profile);
    pfk_program_free(self->program);
}

static void note_measurement(run *self)
{
    const pfk_generate_report *account = &self->survey.account;
    pfk_measurement *measurement = &self->survey.measurement;
    measurement->timer_samples = account->has_branches ? 0 : account->attributed;
    if (!account->has_branches || pfk_class_of_event(measurement->events) == PFK_COUNTS_INCIDENTS)
        self->profile->measurement = *measurement;
    if (!account->has_branches && account->attributed < PFK_ENOUGH_TIMER_SAMPLES)
        pfk_warn(&self->options.plan.warnings, PFK_E_EMPTY, NULL, 0,
                 "%" PRIu64
                 " timer sample%s too few to show which code is cold, so the counts were "
                 "evened out; record at least %d, and better 50000",
                 account->attributed, account->attributed == 1 ? " is" : "s are",
                 PFK_ENOUGH_TIMER_SAMPLES);
}

bool pfk_generate(const char *binary, const char *const *recordings, size_t count,
                  const pfk_generate_options *options, pfk_profile **profile,
                  pfk_generate_report *report, pfk_error *err)
{
    run self;
    bool ok =
        begin(&self, binary, recordings, count, options, err) &&
        (self.options.for_bolt
             ? pfk_fill_flow(&self.survey, &self.census, &self.translation, self.profile, err) ||
                   pfk_fail_in(err, binary)
             : pfk_symbolize(&self.survey.counts, &self.places, &self.options, self.profile, err));
    if (ok && !self.options.for_bolt)
        note_measurement(&self);
    *profile = ok ? self.profile : NULL;
    if (ok)
        self.profile = NULL;
    end(&self, report);
    return ok;
}

bool pfk_generate_unsymbolized(const char *binary, const char *const *recordings, size_t count,
                               const pfk_generate_options *options, const char *path,
                               pfk_generate_report *report, pfk_error *err)
{
    if (options && options->for_bolt)
        return pfk_fail(err, PFK_E_ARGUMENT, "unsymbolized counts are no profile for BOLT");
    run self;
    bool ok = begin(&self, binary, recordings, count, options, err) &&
              pfk_write_unsymbolized(
                  &(pfk_unsymbolized){&self.survey.counts, &self.map, self.survey.base}, path, err);
    end(&self, report);
    return ok;
}
