/*
 * Gaussian elimination as star-mesh transforms: a node is replaced by links between all its
 * neighbours. That never subtracts conductances, so it stays accurate however much they differ.
 * Nodes of low degree go first, which takes linear time on the control flow of structured code.
 *
 * The steps of a node with d neighbours are: d; a neighbour and its link, d times; the link between
 * each pair of neighbours; then d again and the node, so that the steps can be read backwards.
 */
#include "generate/timer/laplacian.h"

enum {
    STEPS_PER_LINK = 64, /* the budget for a graph, with FREE_STEPS */
    FREE_STEPS = 1 << 20,
};

#define NO_LINK UINT32_MAX

typedef struct pfk_planned_node {
    uint32_t newest_link, degree;
    bool is_eliminated;
} planned_node;

typedef struct pfk_planned_link {
    uint32_t ends[2], older[2]; /* the next in the list of each end */
} planned_link;

void pfk_begin_elimination(pfk_elimination_planner *planner, uint32_t node_count)
{
    free(planner->by_ends.entries);
    planner->by_ends = (pfk_table){0};
    planner->nodes.count = planner->links.count = planner->steps.count = 0;
    for (uint32_t i = 0; i < node_count; i++)
        planner->failed |= !pfk_vec_push(&planner->nodes, (planned_node){NO_LINK});
}

void pfk_elimination_planner_free(pfk_elimination_planner *planner)
{
    free(planner->nodes.items);
    free(planner->links.items);
    free(planner->by_ends.entries);
    free(planner->steps.items);
}

uint32_t pfk_link_between(pfk_elimination_planner *planner, uint32_t one, uint32_t other)
{
    uint64_t *known = pfk_table_at(&planner->by_ends, PFK_MAX(one, other), PFK_MIN(one, other));
    planner->failed |= !known || !pfk_vec_reserve(&planner->links, 1);
    if (planner->failed)
        return 0;
    if (!*known) {
        planned_node *nodes = planner->nodes.items;
        planner->links.items[planner->links.count] =
            (planned_link){{one, other}, {nodes[one].newest_link, nodes[other].newest_link}};
        nodes[one].newest_link = nodes[other].newest_link = (uint32_t)planner->links.count++;
        nodes[one].degree++;
        nodes[other].degree++;
        *known = planner->links.count;
    }
    return (uint32_t)(*known - 1);
}

static size_t steps_for(size_t degree)
{
    return 3 + degree * (degree + 3) / 2;
}

/* There is room for its steps. */
static void plan_node(pfk_elimination_planner *planner, uint32_t node)
{
    planned_node *nodes = planner->nodes.items;
    uint32_t degree = nodes[node].degree;
    uint32_t *next = planner->steps.items + planner->steps.count;
    planner->steps.count += steps_for(degree);
    *next++ = degree;
    const uint32_t *star = next;
    for (uint32_t index = nodes[node].newest_link; index != NO_LINK;) {
        const planned_link *link = &planner->links.items[index];
        unsigned own = link->ends[1] == node;
        uint32_t neighbour = link->ends[!own];
        if (!nodes[neighbour].is_eliminated) {
            nodes[neighbour].degree--;
            *next++ = neighbour;
            *next++ = index;
        }
        index = link->older[own];
    }
    for (size_t i = 0; i < degree; i++)
        for (size_t j = 0; j < i; j++)
            *next++ = pfk_link_between(planner, star[2 * i], star[2 * j]);
    *next++ = degree;
    *next = node;
    nodes[node].is_eliminated = true;
}

/* Each sweep takes the nodes up to some degree. That rises when a sweep finds few. */
bool pfk_plan_elimination(pfk_elimination_planner *planner, pfk_arena *arena, pfk_elimination *plan)
{
    size_t budget = FREE_STEPS + STEPS_PER_LINK * planner->links.count;
    size_t left = planner->nodes.count - 1;
    *plan = (pfk_elimination){0};
    for (size_t highest = 2; left && !planner->failed;) {
        size_t before = left;
        for (uint32_t node = 1; node < planner->nodes.count; node++) {
            planned_node candidate = planner->nodes.items[node];
            if (candidate.is_eliminated || candidate.degree > highest)
                continue;
            if (planner->steps.count + steps_for(candidate.degree) > budget)
                return !planner->failed;
            if (!pfk_vec_reserve(&planner->steps, steps_for(candidate.degree)))
                return false;
            plan_node(planner, node);
            left--;
        }
        highest += 8 * (before - left) < before ? 1 + highest / 4 : 0;
    }
    if (!planner->failed)
        *plan = (pfk_elimination){
            pfk_arena_copy(arena, planner->steps.items, planner->steps.count * sizeof(uint32_t)),
            planner->steps.count, (uint32_t)planner->nodes.count, (uint32_t)planner->links.count};
    return plan->steps;
}

/* Leaves each of the node's links, and its current, divided by its total conductance. */
static void eliminate(const uint32_t *steps, double *conductances, double *currents)
{
    size_t degree = steps[0];
    const uint32_t *star = steps + 1;
    const uint32_t *mesh = star + 2 * degree;
    uint32_t node = steps[steps_for(degree) - 1];
    double total = 0;
    for (size_t i = 0; i < degree; i++)
        total += conductances[star[2 * i + 1]];
    double resistance = total > 0 ? 1 / total : 0;
    currents[node] *= resistance;
    for (size_t i = 0; i < degree; i++) {
        double own = conductances[star[2 * i + 1]];
        currents[star[2 * i]] += own * currents[node];
        for (size_t j = 0; j < i; j++)
            conductances[*mesh++] += own * conductances[star[2 * j + 1]];
        conductances[star[2 * i + 1]] = own * resistance;
    }
}

void pfk_find_potentials(const pfk_elimination *plan, double *conductances, double *currents)
{
    const uint32_t *steps = plan->steps;
    for (; steps < plan->steps + plan->step_count; steps += steps_for(*steps))
        eliminate(steps, conductances, currents);
    currents[0] = 0;
    while (steps > plan->steps) {
        uint32_t node = steps[-1];
        size_t degree = steps[-2];
        steps -= steps_for(degree);
        for (size_t i = 0; i < degree; i++)
            currents[node] += conductances[steps[2 * i + 2]] * currents[steps[2 * i + 1]];
    }
}
