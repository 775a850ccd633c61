/*
 * A program's graph has a node for each call. The compiler has one for each basic block, weighing
 * as much as the largest of its probes, so calls are folded into the block that they belong to.
 */
#include "infer/sample/sites.h"

#define NO_BLOCK UINT32_MAX

typedef struct pfk_site_links {
    uint32_t predecessors, successors; /* how many */
    uint32_t predecessor, successor;   /* one of them */
    uint32_t block;
} site_links;

bool pfk_has_graph(const pfk_body *body)
{
    for (uint32_t site = 0; site < body->site_count; site++)
        if (body->sites[site].is_entry)
            return true;
    return false;
}

static void link_sites(site_links *links, const pfk_body *body)
{
    for (uint32_t site = 0; site < body->site_count; site++)
        links[site] = (site_links){.block = NO_BLOCK};
    for (uint32_t e = 0; e < body->edge_count; e++) {
        pfk_edge edge = body->edges[e];
        links[edge.from].successors++;
        links[edge.from].successor = edge.to;
        links[edge.to].predecessors++;
        links[edge.to].predecessor = edge.from;
    }
}

static bool continues_block(const site_links *links, const pfk_body *body, uint32_t site)
{
    uint32_t before = links[site].predecessor;
    return body->sites[site].kind != PFK_SITE_BLOCK && !body->sites[site].is_entry &&
           links[site].predecessors == 1 && links[before].successors == 1 &&
           !body->sites[before].is_exit;
}

/* Make the block that starts at `site`. `returns` says whether the body marks any exit. */
static void add_block(pfk_site_solver *solver, const pfk_body *body, const pfk_site_count *counts,
                      uint32_t site, bool returns)
{
    site_links *links = solver->links.items;
    pfk_flow_block block = {.is_entry = body->sites[site].is_entry};
    pfk_site_count best = {0};
    for (;; site = links[site].successor) {
        links[site].block = (uint32_t)solver->blocks.count;
        if (counts[site].evidence > best.evidence ||
            (counts[site].evidence == best.evidence && counts[site].count > best.count))
            best = counts[site];
        if (!links[site].successors || !continues_block(links, body, links[site].successor))
            break;
    }
    /* A dead end aborts or throws. It keeps its samples, but without any it is taken as cold. */
    bool aborts = returns && !links[site].successors && !body->sites[site].is_exit;
    block.count = (pfk_flow_count){best.count, best.evidence != PFK_UNKNOWN || aborts};
    block.is_exit = body->sites[site].is_exit || !links[site].successors;
    solver->blocks.items[solver->blocks.count++] = block;
}

static void build_graph(pfk_site_solver *solver, const pfk_body *body, const pfk_site_count *counts)
{
    site_links *links = solver->links.items;
    link_sites(links, body);
    bool returns = false;
    for (uint32_t site = 0; site < body->site_count; site++)
        returns |= body->sites[site].is_exit;
    for (uint32_t site = 0; site < body->site_count; site++)
        if (!continues_block(links, body, site))
            add_block(solver, body, counts, site, returns);
    for (uint32_t e = 0; e < body->edge_count; e++) {
        pfk_edge edge = body->edges[e];
        if (!continues_block(links, body, edge.to))
            solver->edges.items[solver->edges.count++] =
                (pfk_flow_edge){.from = links[edge.from].block, .to = links[edge.to].block};
    }
}

static int compare_edges(const void *a, const void *b)
{
    const pfk_flow_edge *first = a, *second = b;
    uint64_t left = (uint64_t)first->from << 32 | first->to;
    uint64_t right = (uint64_t)second->from << 32 | second->to;
    return (left > right) - (left < right);
}

/* Keep the edges within regions, in the order of the regions. */
static void cut_into_regions(pfk_flow_graph *graph, uint32_t size)
{
    size_t kept = 0;
    for (size_t e = 0; e < graph->edge_count; e++) {
        pfk_flow_edge edge = graph->edges[e];
        if (edge.from / size == edge.to / size)
            graph->edges[kept++] = edge;
        else
            graph->blocks[edge.from].is_exit = graph->blocks[edge.to].is_entry = true;
    }
    graph->edge_count = kept;
    if (kept)
        qsort(graph->edges, kept, sizeof *graph->edges, compare_edges);
}

/*
 * Samples on no path, as in an endless loop, show that the graph lacks a way in or out. Open both,
 * so that the flow which leads there is not cut away. False if there are none.
 */
static bool open_stray_blocks(pfk_flow_graph *graph)
{
    bool any = false;
    for (size_t b = 0; b < graph->block_count; b++) {
        pfk_flow_block *block = &graph->blocks[b];
        if (block->count.weight && !block->count.on_path)
            any = block->is_entry = block->is_exit = true;
    }
    return any;
}

/* `was_on_path` gets the blocks that lay on a path before any were opened. */
static bool solve(pfk_site_solver *solver, pfk_flow_graph *graph, bool *was_on_path)
{
    if (!pfk_infer_flow(graph, &pfk_compiler_flow, &solver->scratch))
        return false;
    for (size_t b = 0; b < graph->block_count; b++)
        was_on_path[b] = graph->blocks[b].count.on_path;
    if (open_stray_blocks(graph) && !pfk_infer_flow(graph, &pfk_compiler_flow, &solver->scratch))
        return false;
    solver->saturated |= graph->saturated;
    return true;
}

bool pfk_infer_sites(pfk_site_solver *solver, const pfk_body *body, pfk_site_count *counts)
{
    solver->blocks.count = solver->edges.count = 0;
    if (!pfk_vec_reserve(&solver->links, body->site_count) ||
        !pfk_vec_reserve(&solver->blocks, body->site_count) ||
        !pfk_vec_reserve(&solver->was_on_path, body->site_count) ||
        !pfk_vec_reserve(&solver->edges, body->edge_count + (size_t)1))
        return false;
    build_graph(solver, body, counts);
    pfk_flow_graph graph = {solver->blocks.items, solver->edges.items, solver->blocks.count,
                            solver->edges.count};
    size_t size = solver->region_size ? solver->region_size : graph.block_count;
    if (graph.block_count > size)
        cut_into_regions(&graph, solver->region_size);
    for (size_t first = 0, edge = 0; first < graph.block_count; first += size) {
        pfk_flow_graph region = {graph.blocks + first, graph.edges + edge,
                                 PFK_MIN(size, graph.block_count - first)};
        for (; edge < graph.edge_count && graph.edges[edge].from < first + size; edge++) {
            graph.edges[edge].from -= (uint32_t)first;
            graph.edges[edge].to -= (uint32_t)first;
            region.edge_count++;
        }
        if (!solve(solver, &region, solver->was_on_path.items + first))
            return false;
    }
    const site_links *links = solver->links.items;
    for (uint32_t site = 0; site < body->site_count; site++) {
        uint32_t block = links[site].block;
        counts[site].inferred = block != NO_BLOCK && solver->was_on_path.items[block];
        if (counts[site].inferred)
            counts[site].count = graph.blocks[block].count.flow;
    }
    return true;
}

void pfk_site_solver_free(pfk_site_solver *solver)
{
    free(solver->links.items);
    free(solver->blocks.items);
    free(solver->edges.items);
    free(solver->was_on_path.items);
    pfk_arena_free(&solver->scratch);
}
