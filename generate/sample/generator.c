/* The steps from recordings to a sample profile. */
#include "generate/families.h"
#include "generate/sample/fill.h"

#include <inttypes.h>

static bool prepare(pfk_generation *run, pfk_error *err)
{
    return pfk_symbolizer_begin(run->state, &run->map) || pfk_fail_memory(err);
}

static bool take_counts(pfk_generation *run)
{
    pfk_aggregation *all = &run->aggregation;
    return all->report.has_branches
               ? pfk_add_counter(&all->counts, all->counters, run->state, &run->options)
               : pfk_add_hits(&all->counts, &all->counters->hits, &run->map, all->threads);
}

static void note_measurement(pfk_generation *run)
{
    const pfk_generate_report *report = &run->aggregation.report;
    pfk_measurement *measurement = &run->aggregation.measurement;
    measurement->timer_samples = report->has_branches ? 0 : report->attributed;
    if (!report->has_branches || pfk_class_of_event(measurement->events) == PFK_COUNTS_INCIDENTS)
        run->profile->measurement = *measurement;
    if (!report->has_branches && report->attributed < PFK_ENOUGH_TIMER_SAMPLES)
        pfk_warn(
            &run->options.plan.warnings, PFK_E_EMPTY, NULL, 0,
            "%" PRIu64
            " timer sample%s too few to gain much from%s; record at least %d, and better 50000",
            report->attributed, report->attributed == 1 ? " is" : "s are",
            run->map.by_probe ? ", so functions with hardly any were left out" : "",
            PFK_ENOUGH_TIMER_SAMPLES);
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
