/* The steps from recordings to a BOLT profile. */
#include "generate/bolt/fill.h"
#include "generate/count/sums.h"
#include "generate/families.h"
#include "infer/bolt/infer.h"
#include "program/bolt/graphs.h"

typedef struct bolt_state {
    pfk_discovery discovery;
    pfk_bat bat;
} bolt_state;

static bool prepare(pfk_generation *run, pfk_error *err)
{
    bolt_state *state = run->state;
    if (!pfk_read_bat(&state->bat, &run->binary.file, err))
        return false;
    run->target.is_rewritten = state->bat.is_present;
    return pfk_discover_functions(&state->discovery, &run->binary, run->program, err);
}

static bool take_counts(pfk_generation *run)
{
    pfk_counts *counts = &run->aggregation.counts;
    pfk_counter *total = run->aggregation.total;
    counts->traces = total->traces;
    counts->hits = total->hits;
    counts->events = total->events;
    total->traces = total->hits = total->events = (pfk_table){0};
    return pfk_add_table(&counts->ranges, &total->ranges, NULL) &&
           pfk_add_table(&counts->branches, &total->branches, NULL);
}

/*
 * BOLT gains far more from inferred edge counts than from the samples themselves. The samples stay
 * if that was asked for, or if they are of misses and their like. They also have to in code that
 * BOLT rewrote, since they count the blocks of the original binary.
 */
static bool wants_edges(const pfk_generation *run)
{
    const bolt_state *state = run->state;
    return !run->aggregation.report.has_branches && !run->options.keep_samples &&
           !state->bat.is_present &&
           pfk_class_of_event(run->aggregation.measurement.events) != PFK_COUNTS_INCIDENTS;
}

/* Inference passes calls on to functions without samples, so it needs every graph. */
static bool infer_edges(pfk_generation *run, pfk_error *err)
{
    bolt_state *state = run->state;
    unsigned threads = pfk_thread_count(run->options.plan.threads);
    pfk_infer_report report = {0};
    return pfk_make_machine_graphs(&state->discovery, NULL, threads, err) &&
           pfk_infer_bolt_profile(run->profile, run->program, threads, run->options.allow_loss,
                                  &report, err) &&
           (pfk_profile_function_count(run->profile) ||
            pfk_fail(err, PFK_E_EMPTY,
                     "no edge counts can be inferred: the samples are in too few places, or only "
                     "in code that BOLT cannot optimise; record for longer"));
}

static bool fill_profile(pfk_generation *run, pfk_error *err)
{
    bolt_state *state = run->state;
    bool infers = wants_edges(run);
    return (pfk_fill_bolt_profile(&run->aggregation, &state->discovery, &state->bat, infers,
                                  run->profile, err) &&
            (!infers || infer_edges(run, err))) ||
           pfk_fail_in(err, run->target.path);
}

static void release(void *context)
{
    bolt_state *state = context;
    pfk_bat_free(&state->bat);
    pfk_discovery_free(&state->discovery);
}

const pfk_family_generator pfk_bolt_generator = {
    &pfk_bolt_family, PFK_MACHINE_CODE_ONLY, .counts_traces = true, sizeof(bolt_state),
    prepare,          take_counts,           fill_profile,          release,
};
