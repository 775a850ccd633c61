/* The steps from recordings to a BOLT profile. */
#include "generate/bolt/fill.h"
#include "generate/families.h"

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
    pfk_counter *total = run->aggregation.counters;
    counts->traces = total->traces;
    counts->hits = total->hits;
    counts->events = total->events;
    total->traces = total->hits = total->events = (pfk_table){0};
    return true;
}

static bool fill_profile(pfk_generation *run, pfk_error *err)
{
    bolt_state *state = run->state;
    return pfk_fill_bolt_profile(&run->aggregation, &state->discovery, &state->bat, run->profile,
                                 err) ||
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
