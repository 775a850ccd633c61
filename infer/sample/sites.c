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

bool pfk_infer_sites(pfk_site_solver *solver, const pfk_body *body, pfk_site_count *counts)
{
    solver->blocks.count = solver->edges.count = 0;
    if (!pfk_vec_reserve(&solver->links, body->site_count) ||
        !pfk_vec_reserve(&solver->blocks, body->site_count) ||
        !pfk_vec_reserve(&solver->edges, body->edge_count))
        return false;
    build_graph(solver, body, counts);
    pfk_flow_graph graph = {solver->blocks.items, solver->edges.items, solver->blocks.count,
                            solver->edges.count};
    const site_links *links = solver->links.items;
    if (!pfk_infer_flow(&graph, &pfk_compiler_flow, &solver->scratch))
        return false;
    for (uint32_t site = 0; site < body->site_count; site++)
        counts[site].inferred =
            links[site].block != NO_BLOCK && graph.blocks[links[site].block].count.on_path;
    if (open_stray_blocks(&graph) && !pfk_infer_flow(&graph, &pfk_compiler_flow, &solver->scratch))
        return false;
    for (uint32_t site = 0; site < body->site_count; site++)
        if (counts[site].inferred)
            counts[site].count = graph.blocks[links[site].block].count.flow;
    solver->saturated |= graph.saturated;
    return true;
}

void pfk_site_solver_free(pfk_site_solver *solver)
{
    free(solver->links.items);
    free(solver->blocks.items);
    free(solver->edges.items);
    pfk_arena_free(&solver->scratch);
}
