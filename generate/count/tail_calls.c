/* Missing-frame inference: a breadth-first search for the one path of sampled tail calls. */
#include "generate/count/tail_calls.h"

/* Of a breadth-first search. */
typedef struct pfk_search_step {
    const pfk_sort_item *edge;
    size_t previous, jumps;
} search_step;

void pfk_tail_calls_free(pfk_tail_calls *graph)
{
    free(graph->calls.items);
    free(graph->jumps.items);
    free(graph->answers.entries);
    free(graph->paths.items);
    free(graph->steps.items);
    free(graph->path.items);
    free(graph->visits);
}

static bool add_edge(pfk_tail_calls *graph, pfk_code_map *map, pfk_table *seen,
                     const pfk_table_entry *branch)
{
    pfk_pc from = pfk_first_pc(branch);
    pfk_mark_kind kind = pfk_kind_at(map, from);
    if (kind <= PFK_PLAIN || kind == PFK_RETURN || pfk_table_find(seen, branch->major, 0))
        return true;
    if (!pfk_table_at(seen, branch->major, 0))
        return false;
    const pfk_sort_item *source = pfk_function_range_at(map, from);
    const pfk_sort_item *target = pfk_function_range_at(map, pfk_second_pc(branch));
    if (!source || !target)
        return true;
    uint32_t caller = pfk_binary_function_of(map, source)->name;
    uint32_t callee = pfk_binary_function_of(map, target)->name;
    pfk_sort_item edge = {kind == PFK_CALL ? from : caller, pfk_pair(from, callee)};
    if ((kind != PFK_CALL && caller == callee) || pfk_table_find(seen, edge.value, 1))
        return true;
    return pfk_table_at(seen, edge.value, 1) &&
           (kind == PFK_CALL ? pfk_vec_push(&graph->calls, edge)
                             : pfk_vec_push(&graph->jumps, edge));
}

bool pfk_find_tail_calls(pfk_tail_calls *graph, pfk_code_map *map, const pfk_table *branches,
                         struct pfk_context_limit max_length)
{
    pfk_table seen = {0};
    graph->max_length = max_length.given ? max_length.value : SIZE_MAX;
    bool ok =
        (graph->visits = pfk_allocate_zeroed(map->symbol_index->name_end, sizeof *graph->visits));
    for (size_t i = 0; ok && i < branches->count; i++)
        ok = add_edge(graph, map, &seen, &branches->entries[i]);
    free(seen.entries);
    return ok && pfk_sort(graph->calls.items, graph->calls.count) &&
           pfk_sort(graph->jumps.items, graph->jumps.count);
}

/* There is room for a step to each function. */
static void follow(pfk_tail_calls *graph, const pfk_sort_item *edges, size_t count, uint64_t key,
                   const pfk_sort_item *avoided, search_step step)
{
    for (size_t i = pfk_count_below(edges, count, key); i < count && edges[i].key == key; i++) {
        uint32_t *visit = &graph->visits[(uint32_t)edges[i].value];
        if (&edges[i] == avoided || *visit == graph->search)
            continue;
        *visit = graph->search;
        step.edge = &edges[i];
        graph->steps.items[graph->steps.count++] = step;
    }
}

/* The last step of a shortest path that does without one edge; or NULL. */
static const search_step *search(pfk_tail_calls *graph, pfk_pc call, uint32_t function,
                                 const pfk_sort_item *avoided)
{
    graph->search++;
    graph->steps.count = 0;
    follow(graph, graph->calls.items, graph->calls.count, call, avoided, (search_step){0});
    for (size_t i = 0; i < graph->steps.count; i++) {
        const search_step *step = &graph->steps.items[i];
        if ((uint32_t)step->edge->value == function)
            return step;
        if (step->jumps < graph->max_length)
            follow(graph, graph->jumps.items, graph->jumps.count, (uint32_t)step->edge->value,
                   avoided, (search_step){NULL, i, step->jumps + 1});
    }
    return NULL;
}

/* Any other path would lack one of this path's edges. */
static bool add_path(pfk_tail_calls *graph, pfk_pc call, uint32_t function)
{
    graph->steps.count = 0;
    if (!pfk_vec_reserve(&graph->steps, graph->calls.count + graph->jumps.count))
        return false;
    const search_step *step = search(graph, call, function, NULL);
    size_t jumps = step ? step->jumps : 0;
    if (!pfk_vec_reserve(&graph->path, jumps + 1) || !pfk_vec_reserve(&graph->paths, jumps + 1))
        return false;
    for (size_t i = jumps + 1; jumps && i--; step = &graph->steps.items[step->previous])
        graph->path.items[i] = step->edge;
    for (size_t i = 0; jumps && i <= jumps; i++)
        if (search(graph, call, function, graph->path.items[i]))
            jumps = 0;
    for (size_t i = 1; i <= jumps; i++)
        graph->paths.items[graph->paths.count++] = (uint32_t)(graph->path.items[i]->value >> 32);
    graph->paths.items[graph->paths.count++] = 0;
    return true;
}

bool pfk_append_tail_calls(pfk_tail_calls *graph, pfk_pc call, uint32_t function, pfk_ids *pcs)
{
    if (!graph->jumps.count || !function)
        return true;
    uint64_t *answer = pfk_table_at(&graph->answers, function, call);
    size_t next = graph->paths.count + 1;
    if (!answer || (!*answer && !add_path(graph, call, function)))
        return false;
    *answer = *answer ? *answer : next;
    for (const uint32_t *jump = &graph->paths.items[*answer - 1]; *jump; jump++)
        if (!pfk_vec_push(pcs, *jump))
            return false;
    return true;
}
