/*
 * Minimises the sum over the arcs of length * flow - samples * log(flow), subject to conservation,
 * by primal-dual Newton steps as in an interior-point method. At the optimum each node has a
 * potential, and each arc's samples over its flow equal its length plus the drop in potential along
 * it. Linearising that gives a Laplacian system. The logarithm keeps every flow above 0.
 */
#include "generate/timer/circulation.h"

/* A step leaves at least this share of a flow or a slope. The next one mends conservation. */
static const double least_share = 0.3;

bool pfk_plan_circulation(pfk_circulation *graph, uint32_t node_count,
                          pfk_elimination_planner *planner, pfk_arena *arena)
{
    pfk_begin_elimination(planner, node_count);
    for (pfk_timed_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_count; arc++)
        arc->link = pfk_link_between(planner, arc->from, arc->to);
    return pfk_plan_elimination(planner, arena, &graph->plan);
}

static double flow_at(const pfk_timed_arc *arc, pfk_observation observed, double slope)
{
    return arc->flow + (observed.samples - arc->flow * slope) / arc->slope;
}

/* Without a plan, each arc goes by its own observation. */
void pfk_improve_circulation(pfk_circulation *graph, const pfk_observation *observed,
                             double *scratch)
{
    pfk_timed_arc *arcs = graph->arcs;
    if (!graph->plan.steps) {
        for (uint32_t i = 0; i < graph->arc_count; i++)
            arcs[i].flow = observed[i].samples / observed[i].length;
        return;
    }
    double *potentials = scratch;
    double *conductances = scratch + graph->plan.node_count;
    memset(scratch, 0, ((size_t)graph->plan.node_count + graph->plan.link_count) * sizeof *scratch);
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        pfk_timed_arc *arc = &arcs[i];
        arc->slope = arc->slope > 0 ? arc->slope : observed[i].samples / arc->flow;
        double unbalanced = flow_at(arc, observed[i], observed[i].length);
        conductances[arc->link] += arc->flow / arc->slope;
        potentials[arc->from] += unbalanced;
        potentials[arc->to] -= unbalanced;
    }
    pfk_find_potentials(&graph->plan, conductances, potentials);
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        pfk_timed_arc *arc = &arcs[i];
        double slope = observed[i].length + potentials[arc->from] - potentials[arc->to];
        arc->flow = PFK_MAX(flow_at(arc, observed[i], slope), least_share * arc->flow);
        arc->slope = PFK_MAX(slope, least_share * arc->slope);
    }
}
