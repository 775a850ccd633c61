/*
 * What callers and callees tell each other between passes. A function is entered as often as it is
 * called, so both sides are drawn to the geometric mean of the two. And stacks say how its entries
 * are shared among its callers, which is free of the errors in their own speeds.
 */
#include "generate/timer/call_graph.h"

#include <math.h>

/* How many samples the agreement of a function's calls and entries is worth. */
static const double agreement_samples = 30;
/*
 * Without stacks, entries beyond the direct calls may come from elsewhere. The agreement is worth
 * half where the logarithm of their ratio is this.
 */
static const double unseen_callers = 1.2;
/* The relative variance of a callee's time from caller to caller. */
static const double caller_variance = 0.6;
/* A callee without samples says what this much code without samples would, with this variance. */
static const double unsampled_callee_length = 4, unsampled_variance = 0.1;
/* An indirect site's targets are scaled to its flow, but up by at most this: some may be unseen. */
static const double most_raise = 2;

static double flow_of_site(const pfk_timed_call *call)
{
    const pfk_timed_block *block = &call->caller->blocks[call->site->block];
    bool may_go_on = call->site->is_jump && call->site->to;
    return call->caller->graph
        .arcs[may_go_on ? block->first_choice + block->choice_count - 1 : call->site->block]
        .flow;
}

/* The entries that the callee owes to a call, by its stacks. */
static double inflow_of(const pfk_timed_call *call)
{
    return call->seen > 0 ? pfk_entries_of(call->callee->timed) * call->seen / call->callee->seen
                          : 0;
}

double pfk_flow_of_call(const pfk_call_graph *graph, const pfk_timed_call *call)
{
    double flow = flow_of_site(call);
    if (call->site->to)
        return flow;
    return call->seen > 0 ? inflow_of(call) *
                                fmin(flow / graph->calls.items[call->site_call].inflow, most_raise)
                          : 0;
}

/* Samples in a loop count for less, since callers differ in how long they make it run. */
static void sum_sightings(pfk_call_graph *graph)
{
    for (size_t i = 0; i < graph->sightings.count; i++) {
        const pfk_sighting *sighting = &graph->sightings.items[i];
        pfk_timed_callee *callee = sighting->callee;
        double runs = callee->timed->graph.arcs[sighting->samples->block].flow /
                      pfk_entries_of(callee->timed);
        double samples = sighting->samples->samples / fmax(runs, 1);
        pfk_timed_call *call =
            sighting->call < PFK_BY_TAIL_CALL ? &graph->calls.items[sighting->call] : NULL;
        callee->seen += samples;
        if (call)
            call->seen += samples;
        if (call ? !call->site->to : sighting->call == PFK_UNKNOWN_CALLER)
            callee->seen_apart += samples;
    }
}

static void sum_calls(pfk_call_graph *graph)
{
    pfk_timed_call *calls = graph->calls.items;
    for (size_t i = 0; i < graph->function_count; i++)
        graph->callees[i].called = graph->callees[i].seen = graph->callees[i].seen_apart = 0;
    for (size_t i = 0; i < graph->calls.count; i++)
        calls[i].seen = calls[i].inflow = 0;
    sum_sightings(graph);
    for (size_t i = 0; i < graph->calls.count; i++) {
        if (!calls[i].site->to)
            calls[calls[i].site_call].inflow += inflow_of(&calls[i]);
        else if (calls[i].callee)
            calls[i].callee->called += flow_of_site(&calls[i]);
    }
}

/* By what factor a function's direct calls should rise and its entries fall, and how surely. */
typedef struct agreement {
    double factor, samples;
} agreement;

static agreement agreement_of(const pfk_timed_callee *callee)
{
    if (callee->called <= 0)
        return (agreement){1, 0};
    double direct = 1 - callee->seen_apart / (callee->seen + 1);
    double ratio = direct * pfk_entries_of(callee->timed) / callee->called;
    double doubt = fmax(log(ratio), 0) / unseen_callers;
    return (agreement){sqrt(ratio), direct * agreement_samples / (1 + doubt * doubt)};
}

/* As for a block, an observation that varies more than a Poisson count is weighted down. */
static void add_weighted(pfk_observation *hint, pfk_observation own, double flow, double variance)
{
    double weight = 1 / (1 + flow * own.length * variance);
    pfk_add_evidence(hint, weight * own.samples, weight * own.length);
}

static void hint_at_site(const pfk_timed_call *call)
{
    const pfk_timed_callee *callee = call->callee;
    pfk_observation *hint = &call->caller->blocks[call->site->block].hint;
    double flow = flow_of_site(call);
    double block_flow = call->caller->graph.arcs[call->site->block].flow;
    if (!call->site->to) { /* it ran at least as often as its known targets say */
        if (call->inflow > flow)
            pfk_add_evidence(hint, call->inflow / flow, 1 / flow);
        return;
    }
    if (!callee) {
        add_weighted(hint, (pfk_observation){0, unsampled_callee_length * flow / block_flow},
                     block_flow, unsampled_variance);
        return;
    }
    agreement agreed = agreement_of(callee);
    double samples = agreed.samples * flow / callee->called;
    pfk_add_evidence(hint, samples * agreed.factor, samples / block_flow);
    if (!call->site->is_jump)
        add_weighted(hint,
                     (pfk_observation){call->seen, callee->seen / pfk_entries_of(callee->timed)},
                     flow, caller_variance);
}

void pfk_exchange_hints(pfk_call_graph *graph)
{
    sum_calls(graph);
    for (size_t i = 0; i < graph->calls.count; i++)
        hint_at_site(&graph->calls.items[i]);
    for (size_t i = 0; i < graph->function_count; i++) {
        pfk_timed_function *timed = graph->callees[i].timed;
        agreement agreed = agreement_of(&graph->callees[i]);
        timed->hint = (pfk_observation){agreed.samples,
                                        agreed.samples * agreed.factor / pfk_entries_of(timed)};
    }
}
