#include "remap/bolt/walk.h"

#include "remap/bolt/constants.h"

/* The chance of a leap past a spliced call, which counts if no way out of the callee is known. */
#define LAST_RESORT 1e-30

void pfk_walk_init(pfk_walk *walk, const pfk_builds *builds)
{
    *walk = (pfk_walk){{builds, &builds->old},
                       {builds, &builds->new},
                       .maker.aligner.scheme = PFK_BY_MACHINE_BLOCK};
}

void pfk_walk_free(pfk_walk *walk)
{
    pfk_graph_free(&walk->old);
    pfk_graph_free(&walk->new);
    free(walk->visits.items);
    free(walk->onwards.items);
    free(walk->shares.items);
    pfk_row_maker_free(&walk->maker);
    free(walk->course.old_order.items);
    free(walk->seen.entries);
    free(walk->order.items);
}

/* The visit of two nodes, added if new. From outside the row, or from nowhere, the walk leaps. */
static bool find_visit(pfk_walk *walk, uint32_t old, uint32_t new, uint32_t *visit)
{
    const pfk_state *state = pfk_state_in(&walk->course.rows[old], new);
    new = state ? new : PFK_NONE;
    uint64_t *known = pfk_table_at(&walk->seen, (uint64_t)old + 1, new);
    if (!known)
        return false;
    if (!*known) {
        pfk_visit added = {old, state ? *state : (pfk_state){new, .move = PFK_LEAP}};
        if (!pfk_vec_push(&walk->visits, added))
            return false;
        *known = walk->visits.count;
    }
    *visit = (uint32_t)*known - 1;
    return true;
}

static bool go_on(pfk_walk *walk, uint32_t old, uint32_t new, pfk_onward onward)
{
    return onward.chance <= 0 || !walk->course.rows[old].count ||
           (find_visit(walk, old, new, &onward.visit) && pfk_vec_push(&walk->onwards, onward));
}

static bool leave_old_node(pfk_walk *walk, uint32_t old, const pfk_state *state)
{
    const pfk_node *node = &walk->old.nodes.items[old];
    for (uint32_t i = 0; i < node->way_count; i++) {
        const pfk_way *way = &pfk_ways_of(&walk->old, node)[i];
        pfk_onward onward = {0, node->first_way + i, PFK_NONE, way->chance};
        uint32_t new = state->new;
        if (pfk_is_match(state->move) && way->chance > 0) {
            uint32_t taken = pfk_matching_way(&walk->course, old, state, i);
            if (taken != PFK_NONE)
                onward.new_way = walk->new.nodes.items[new].first_way + taken;
            new = taken == PFK_NONE ? PFK_NONE : walk->new.ways.items[onward.new_way].to;
        }
        if (!go_on(walk, way->to, new, onward))
            return false;
    }
    return true;
}

static bool move_on(pfk_walk *walk, uint32_t old, pfk_state state)
{
    const pfk_row *row = &walk->course.rows[old];
    pfk_onward always = {0, PFK_NONE, PFK_NONE, 1};
    switch (state.move) {
    case PFK_LEAP:
        return go_on(walk, old, row->states[row->best].new, always);
    case PFK_ENTER_OLD:
        return go_on(walk, pfk_inside(&walk->old, &walk->old.nodes.items[old]), state.new,
                     always) &&
               go_on(walk, old + 1, PFK_NONE, (pfk_onward){0, PFK_NONE, PFK_NONE, LAST_RESORT});
    case PFK_ENTER_NEW:
        return go_on(walk, old, pfk_inside(&walk->new, &walk->new.nodes.items[state.new]), always);
    case PFK_SKIP_NEW:
        always.new_way = walk->new.nodes.items[state.new].first_way + state.way;
        return go_on(walk, old, walk->new.ways.items[always.new_way].to, always);
    default:
        return leave_old_node(walk, old, &state);
    }
}

/* Where control comes in by another way than the start, as at a landing pad, the walk leaps. */
static bool list_visits(pfk_walk *walk)
{
    free(walk->seen.entries);
    walk->seen = (pfk_table){0};
    walk->visits.count = walk->onwards.count = 0;
    const pfk_node *nodes = walk->old.nodes.items;
    for (uint32_t i = 0, visit; i < walk->old.nodes.count && !nodes[i].frame; i++) {
        if (nodes[i].entering < 1 || !walk->course.rows[i].count)
            continue;
        if (!find_visit(walk, i, i ? PFK_NONE : 0, &visit))
            return false;
        walk->visits.items[visit].entering = nodes[i].entering;
    }
    for (size_t i = 0; i < walk->visits.count; i++) {
        uint32_t first = (uint32_t)walk->onwards.count;
        if (!move_on(walk, walk->visits.items[i].old, walk->visits.items[i].state))
            return false;
        walk->visits.items[i].first_onward = first;
        walk->visits.items[i].onward_count = (uint32_t)walk->onwards.count - first;
    }
    return true;
}

static int compare_visits(const void *a, const void *b, void *visits)
{
    const pfk_sort_item *first = a;
    const pfk_sort_item *second = b;
    const pfk_state *one = &((const pfk_visit *)visits)[first->value].state;
    const pfk_state *other = &((const pfk_visit *)visits)[second->value].state;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    if ((one->new == PFK_NONE) != (other->new == PFK_NONE))
        return one->new == PFK_NONE ? -1 : 1;
    if (one->cost != other->cost)
        return one->cost > other->cost ? -1 : 1;
    return first->value < second->value ? -1 : 1;
}

/* By old node along the flow. At one old node each move lowers the cost, so that falls. */
static bool order_visits(pfk_walk *walk)
{
    const pfk_ids *post_order = &walk->course.old_order;
    uint32_t *rank = pfk_allocate(post_order->count, sizeof *rank);
    walk->order.count = 0;
    bool ok = rank && pfk_vec_reserve(&walk->order, walk->visits.count);
    for (size_t i = 0; ok && i < post_order->count; i++)
        rank[post_order->items[i]] = (uint32_t)(post_order->count - i);
    for (size_t i = 0; ok && i < walk->visits.count; i++)
        walk->order.items[walk->order.count++] =
            (pfk_sort_item){rank[walk->visits.items[i].old], i};
    if (ok)
        qsort_r(walk->order.items, walk->order.count, sizeof(pfk_sort_item), compare_visits,
                walk->visits.items);
    free(rank);
    return ok;
}

/*
 * The old node's count is known, so only its shares are sought, and a loop that runs a million
 * times takes no more rounds than any other.
 */
static void share_count(pfk_walk *walk, const pfk_sort_item *first, const pfk_sort_item *end)
{
    pfk_visit *visits = walk->visits.items;
    uint32_t old = visits[first->value].old;
    const pfk_node *node = &walk->old.nodes.items[old];
    double inflow = 0;
    for (const pfk_sort_item *item = first; item < end; item++) {
        pfk_visit *visit = &visits[item->value];
        visit->count = visit->inflow + visit->entering;
        inflow += visit->count;
    }
    double scale = inflow > 0 ? node->count * walk->shares.items[node->frame] / inflow : 0;
    for (const pfk_sort_item *item = first; item < end; item++) {
        visits[item->value].count *= scale;
        visits[item->value].inflow = 0;
    }
    if (node->splice)
        walk->shares.items[node->splice] = 0;
    for (const pfk_sort_item *item = first; item < end; item++) {
        const pfk_visit *visit = &visits[item->value];
        const pfk_onward *onwards = walk->onwards.items + visit->first_onward;
        for (size_t i = 0; i < visit->onward_count; i++) {
            pfk_visit *next = &visits[onwards[i].visit];
            *(pfk_leaves_old_node(visit->state.move) ? &next->inflow : &next->count) +=
                visit->count * onwards[i].chance;
        }
        if (visit->state.move == PFK_ENTER_OLD)
            walk->shares.items[node->splice] +=
                visit->count / PFK_MAX(walk->old.frames.items[node->splice].entries, node->count);
    }
}

/* What comes round a loop is averaged over two rounds, or the copies of a body would take turns. */
static void count_visits(pfk_walk *walk)
{
    const pfk_sort_item *end = walk->order.items + walk->order.count;
    for (int round = 0; round < CHAIN_ROUNDS; round++) {
        for (const pfk_sort_item *first = walk->order.items, *next = first; first < end;
             first = next) {
            while (next < end && next->key == first->key)
                next++;
            share_count(walk, first, next);
        }
        for (size_t i = 0; i < walk->visits.count; i++) {
            pfk_visit *visit = &walk->visits.items[i];
            visit->returning = visit->inflow = (visit->inflow + visit->returning) / 2;
        }
    }
}

bool pfk_take_walk(pfk_walk *walk)
{
    pfk_course *course = &walk->course;
    course->old = &walk->old;
    course->new = &walk->new;
    if (!pfk_order_graph(&walk->old, &course->old_order) ||
        !pfk_order_graph(&walk->new, &walk->maker.new_order))
        return false;
    course->rows = pfk_make_rows(&walk->maker, &walk->old, &walk->new);
    if (!course->rows)
        return false;
    pfk_steer(course);
    walk->shares.count = 0;
    for (size_t i = 0; i < walk->old.frames.count; i++)
        if (!pfk_vec_push(&walk->shares, !i))
            return false;
    if (!list_visits(walk) || !order_visits(walk))
        return false;
    count_visits(walk);
    return true;
}
