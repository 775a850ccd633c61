/* The steps from recordings to a sample profile. */
#include "generate/families.h"
#include "generate/sample/fill.h"

static bool prepare(pfk_generation *run, pfk_error *err)
{
    return pfk_symbolizer_begin(run->state, &run->map) || pfk_fail_memory(err);
}

static bool take_counts(pfk_generation *run)
{
    pfk_aggregation *all = &run->aggregation;
    return all->report.has_branches
               ? pfk_add_counter(&all->counts, all->total, run->state, &run->options)
               : pfk_add_hits(&all->counts, &all->total->hits, all->report.valid, &run->map,
                              all->threads);
}

static void note_measurement(pfk_generation *run)
{
    const pfk_generate_report *report = &run->aggregation.report;
    pfk_measurement *measurement = &run->aggregation.measurement;
    measurement->timer_samples = report->has_branches ? 0 : report->attributed;
    if (!report->has_branches || pfk_class_of_event(measurement->events) == PFK_COUNTS_INCIDENTS)
        run->profile->measurement = *measurement;
}

static bool fill_profile(pfk_generation *run, pfk_error *err)
{
    if (!pfk_symbolize(&run->aggregation.counts, run->state, &run->options, run->profile, err))
        return false;
    note_measurement(run);
    return true;
}

static void release(void *state)
{
    pfk_symbolizer_free(state);
}

const pfk_family_generator pfk_sample_generator = {
    &pfk_sample_family,
    PFK_MACHINE_CODE_NONE,
    .state_size = sizeof(pfk_symbolizer),
    prepare,
    take_counts,
    fill_profile,
    release,
};
