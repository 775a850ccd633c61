/*
 * The compiler counts only the edges outside a spanning tree. The others follow from conservation
 * of flow, from the leaves inwards (Knuth; Ball and Larus). Loops are natural loops, found from the
 * innermost outwards with union-find (Tarjan).
 */
#include "remap/instr/graph.h"

/* The edges into each block, as linked lists of one more than their indices. */
typedef struct predecessors {
    uint32_t *first;       /* by block */
    uint32_t *next, *from; /* by edge */
} predecessors;

static bool list_predecessors(predecessors *list, const pfk_instr_cfg *cfg, pfk_arena *scratch)
{
    list->first =
        pfk_arena_zeros(scratch, cfg->block_count + 2 * (size_t)cfg->edge_count, sizeof(uint32_t));
    if (!list->first)
        return false;
    list->next = list->first + cfg->block_count;
    list->from = list->next + cfg->edge_count;
    for (uint32_t b = 0, edge = 0; b < cfg->block_count; b++) {
        for (size_t i = 0; i < cfg->blocks[b].edge_count; i++) {
            list->from[edge] = b;
            list->next[edge] = list->first[cfg->edges[edge].to];
            list->first[cfg->edges[edge].to] = edge + 1;
            edge++;
        }
    }
    return true;
}

/* The edges on one side of a block: 2b is what enters block b, and 2b+1 what leaves it. */
typedef struct balance {
    double known_sum;
    uint32_t unknown_count;
    uint32_t unknown_edges; /* their indices, XORed */
} balance;

typedef struct recovery {
    const pfk_instr_cfg *cfg;
    predecessors into;
    double *blocks, *edges; /* negative while unknown */
    balance *sides;
    uint32_t *pending; /* blocks to look at again */
    size_t pending_count;
} recovery;

static void set_edge(recovery *r, uint32_t edge, double count)
{
    const uint32_t sides[] = {2 * r->cfg->edges[edge].to, 2 * r->into.from[edge] + 1};
    r->edges[edge] = count;
    for (size_t i = 0; i < PFK_COUNT_OF(sides); i++) {
        r->sides[sides[i]].known_sum += count;
        r->sides[sides[i]].unknown_count--;
        r->sides[sides[i]].unknown_edges ^= edge;
        r->pending[r->pending_count++] = sides[i] / 2;
    }
}

static void propagate(recovery *r)
{
    while (r->pending_count) {
        uint32_t b = r->pending[--r->pending_count];
        const balance *in = &r->sides[2 * (size_t)b];
        const balance *out = in + 1;
        if (r->blocks[b] < 0 && r->cfg->blocks[b].edge_count && !out->unknown_count)
            r->blocks[b] = out->known_sum;
        if (r->blocks[b] < 0 && b && !in->unknown_count)
            r->blocks[b] = in->known_sum;
        /* Races between threads and calls that never return can make a difference negative. */
        for (const balance *side = in; r->blocks[b] >= 0 && side <= out; side++)
            if (side->unknown_count == 1)
                set_edge(r, side->unknown_edges, PFK_MAX(r->blocks[b] - side->known_sum, 0));
    }
}

bool pfk_recover_counts(pfk_counted_function *function, const uint64_t *counters, pfk_arena *arena,
                        pfk_arena *scratch)
{
    const pfk_instr_cfg *cfg = function->cfg;
    size_t blocks = cfg->block_count;
    pfk_arena_recycle(scratch);
    recovery r = {cfg, .blocks = pfk_arena_zeros(arena, blocks + cfg->edge_count, sizeof(double)),
                  .sides = pfk_arena_zeros(scratch, 2 * blocks, sizeof(balance)),
                  pfk_arena_zeros(scratch, blocks + 2 * (size_t)cfg->edge_count, sizeof(uint32_t))};
    if (!r.blocks || !r.sides || !r.pending || !list_predecessors(&r.into, cfg, scratch))
        return false;
    r.edges = r.blocks + blocks;
    for (uint32_t edge = 0; edge < cfg->edge_count; edge++) {
        const uint32_t sides[] = {2 * cfg->edges[edge].to, 2 * r.into.from[edge] + 1};
        r.edges[edge] = -1;
        for (size_t i = 0; i < PFK_COUNT_OF(sides); i++) {
            r.sides[sides[i]].unknown_count++;
            r.sides[sides[i]].unknown_edges ^= edge;
        }
    }
    for (uint32_t b = 0; b < blocks; b++) {
        uint32_t counter = cfg->blocks[b].counter;
        r.blocks[b] = counter == PFK_NO_INDEX ? -1 : (double)counters[counter];
        r.pending[r.pending_count++] = b;
    }
    propagate(&r);
    /* An edge that cannot be split has no counter. Those that unwind are the likeliest zeros. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t edge = cfg->edge_count; edge--;) {
            uint32_t from = r.into.from[edge];
            if (r.edges[edge] < 0 &&
                (pass || (pfk_terminator_of(cfg, from)->kind == PFK_OP_INVOKE &&
                          edge > cfg->blocks[from].first_edge))) {
                set_edge(&r, edge, 0);
                propagate(&r);
            }
        }
    }
    r.blocks[0] = PFK_MAX(r.blocks[0], 0);
    function->block_counts = r.blocks;
    function->edge_counts = r.edges;
    return true;
}

/* Depth first. `stack` and `visited` have a zeroed item for each block. */
static void order_blocks(const pfk_instr_cfg *cfg, pfk_cfg_loops *loops, uint32_t *stack,
                         uint32_t *visited)
{
    uint32_t free_end = cfg->block_count;
    visited[0] = 1; /* one more than how many of its edges were followed */
    for (size_t height = 1; height;) {
        uint32_t b = stack[height - 1];
        if (visited[b] > cfg->blocks[b].edge_count) {
            loops->order[--free_end] = stack[--height];
            continue;
        }
        uint32_t to = cfg->edges[cfg->blocks[b].first_edge + visited[b]++ - 1].to;
        if (!visited[to]) {
            visited[to] = 1;
            stack[height++] = to;
        }
    }
    loops->order += free_end;
    loops->reached = cfg->block_count - free_end;
    for (uint32_t i = 0; i < loops->reached; i++)
        loops->position[loops->order[i]] = i;
}

/* The header of the outermost loop found so far that has the block, or else the block. */
static uint32_t outermost(uint32_t *merged_into, uint32_t block)
{
    for (; merged_into[block] != block; block = merged_into[block])
        merged_into[block] = merged_into[merged_into[block]];
    return block;
}

/* Walk back from the edges that return to `header`. `outer` gets the loop around each loop. */
static void collect_loop(pfk_cfg_loops *loops, const predecessors *into, uint32_t header,
                         uint32_t *stack, uint32_t *merged_into, uint32_t *outer)
{
    stack[0] = header;
    for (size_t height = 1; height;) {
        uint32_t b = stack[--height];
        for (uint32_t edge = into->first[b]; edge; edge = into->next[edge - 1]) {
            uint32_t from = outermost(merged_into, into->from[edge - 1]);
            if (loops->position[from] == PFK_NO_INDEX ||
                loops->position[from] < loops->position[header])
                continue;
            loops->header[header] = header;
            if (from == header)
                continue;
            merged_into[from] = outer[from] = header;
            stack[height++] = from;
        }
    }
}

/* Mark the blocks from which a marked one can be reached. */
static void mark_backwards(const pfk_instr_cfg *cfg, const predecessors *into, bool *marks,
                           uint32_t *stack)
{
    size_t height = 0;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (marks[b])
            stack[height++] = b;
    while (height) {
        for (uint32_t edge = into->first[stack[--height]]; edge; edge = into->next[edge - 1]) {
            uint32_t from = into->from[edge - 1];
            if (!marks[from])
                stack[height++] = from;
            marks[from] = true;
        }
    }
}

static void mark_fates(const pfk_instr_cfg *cfg, pfk_cfg_loops *loops, const predecessors *into,
                       uint32_t *stack)
{
    bool *goes_on = loops->aborts;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        loops->ends[b] = !cfg->blocks[b].edge_count;
    mark_backwards(cfg, into, loops->ends, stack);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        goes_on[b] = pfk_terminator_of(cfg, b)->kind == PFK_OP_RETURN || loops->depth[b];
    mark_backwards(cfg, into, goes_on, stack);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        loops->aborts[b] = !goes_on[b];
}

bool pfk_find_loops(pfk_counted_function *function, pfk_arena *arena, pfk_arena *scratch)
{
    if (function->loops)
        return true;
    const pfk_instr_cfg *cfg = function->cfg;
    size_t count = cfg->block_count;
    pfk_arena_recycle(scratch);
    pfk_cfg_loops *loops = pfk_arena_allocate(arena, sizeof *loops);
    uint32_t *numbers = pfk_arena_zeros(arena, 4 * count, sizeof *numbers);
    bool *marks = pfk_arena_zeros(arena, 2 * count, sizeof *marks);
    uint32_t *stack = pfk_arena_zeros(scratch, 3 * count, sizeof *stack);
    predecessors into;
    if (!loops || !numbers || !marks || !stack || !list_predecessors(&into, cfg, scratch))
        return false;
    *loops = (pfk_cfg_loops){
        numbers,      0, numbers + count, numbers + 2 * count, numbers + 3 * count, marks,
        marks + count};
    memset(loops->position, 0xff, 2 * count * sizeof *numbers); /* and the headers */
    uint32_t *merged_into = stack + count;
    uint32_t *outer = merged_into + count;
    order_blocks(cfg, loops, stack, merged_into);
    for (uint32_t b = 0; b < count; b++) {
        merged_into[b] = b;
        outer[b] = PFK_NO_INDEX;
    }
    for (uint32_t i = loops->reached; i--;)
        collect_loop(loops, &into, loops->order[i], stack, merged_into, outer);
    for (uint32_t i = 0; i < loops->reached; i++) {
        uint32_t b = loops->order[i];
        bool is_header = loops->header[b] == b;
        loops->depth[b] = (outer[b] == PFK_NO_INDEX ? 0 : loops->depth[outer[b]]) + is_header;
        loops->header[b] = is_header ? b : outer[b];
    }
    mark_fates(cfg, loops, &into, stack);
    function->loops = loops;
    return true;
}
