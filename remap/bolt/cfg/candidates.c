/* Chooses the new nodes that each old node may correspond to; see candidates.h. */
#include "remap/bolt/cfg/candidates.h"

#include "remap/bolt/constants.h"

_Static_assert(2 * MAX_CANDIDATES <= PFK_ROW_INDEX_SIZE, "a row's index is at most half full");

/* The predecessors and successors of each node, and a queue for searching them. */
typedef struct neighbourhood {
    struct neighbours {
        uint32_t nodes[2 * MAX_NEIGHBOURS];
        uint8_t before, count;
        uint32_t seen; /* one more than the row for which it was last listed */
    } *of;
    uint32_t queue[MAX_CANDIDATES];
    size_t count;
} neighbourhood;

typedef struct seeds {
    uint32_t nodes[SEEDS];
    float costs[SEEDS];
    uint32_t count;
} seeds;

typedef struct row_job {
    pfk_row_maker *maker;
    const pfk_anchor_graph *old, *new;
    uint8_t *reach; /* by old node: above 0 if it gets a row */
    /* For a new graph that is too large for a row. */
    uint32_t *rank; /* by new node, in post-order */
    pfk_sort_item *keys;
    size_t key_count;
    seeds *seeds; /* by old node */
    neighbourhood near_old, near_new;
} row_job;

void pfk_row_maker_free(pfk_row_maker *maker)
{
    pfk_aligner_free(&maker->aligner);
    free(maker->new_order.items);
    pfk_arena_free(&maker->arena);
}

static void *zeroed(row_job *job, size_t count, size_t size)
{
    void *items = pfk_arena_allocate(&job->maker->arena, (count + 1) * size);
    return items ? memset(items, 0, count * size) : NULL;
}

static bool list_sequence(pfk_sequence *sequence, const pfk_anchor_graph *graph)
{
    sequence->count = 0;
    for (uint32_t i = 0; i < graph->frames.count; i++) {
        const pfk_variant *variant = graph->frames.items[i].variant;
        for (size_t k = 0; k < variant->anchor_count; k++)
            if (!pfk_vec_push(sequence,
                              (pfk_sequence_item){variant, &variant->anchors[k], i, PFK_NONE}))
                return false;
    }
    return true;
}

static void mark_relevant(row_job *job)
{
    const pfk_graph_node *nodes = job->old->nodes.items;
    size_t count = job->old->nodes.count;
    for (size_t i = 0; i < count; i++)
        job->reach[i] = nodes[i].count > 0 ? COLD_REACH + 1 : 0;
    for (uint8_t reach = COLD_REACH + 1; reach > 1; reach--) {
        for (size_t i = 0; i < count; i++) {
            const pfk_graph_edge *edges = pfk_edges_of(job->old, &nodes[i]);
            for (size_t k = 0; job->reach[i] == reach && k < nodes[i].edge_count; k++)
                if (!job->reach[edges[k].to] && nodes[edges[k].to].shape != PFK_SHAPE_UNKNOWN)
                    job->reach[edges[k].to] = reach - 1;
        }
    }
}

static float cost_of(const row_job *job, uint32_t old, uint32_t new)
{
    return pfk_match_cost(job->old->builds, &job->old->nodes.items[old],
                          &job->new->nodes.items[new]) +
           (job->maker->aligner.old.items[old].matched == new ? 0 : OUT_OF_ORDER_COST);
}

static void join(neighbourhood *near, uint32_t from, uint32_t to)
{
    struct neighbours *source = &near->of[from];
    struct neighbours *target = &near->of[to];
    if (source->count - source->before < MAX_NEIGHBOURS)
        source->nodes[source->count++] = to;
    if (target->before < MAX_NEIGHBOURS) {
        target->nodes[target->count++] = from;
        target->before++;
    }
}

static bool find_neighbours(row_job *job, const pfk_anchor_graph *graph, neighbourhood *near)
{
    near->of = zeroed(job, graph->nodes.count, sizeof *near->of);
    for (uint32_t i = 0; near->of && i < graph->nodes.count; i++) {
        const pfk_graph_node *node = &graph->nodes.items[i];
        for (size_t k = 0; k < (node->edge_owner ? MAX_NEIGHBOURS : node->edge_count); k++)
            join(near, i, pfk_edges_of(graph, node)[k].to);
        if (node->callee_frame)
            join(near, i, pfk_callee_entry(graph, node));
    }
    return near->of;
}

static bool index_keys(row_job *job)
{
    job->keys = zeroed(job, PFK_NODE_KEYS * job->new->nodes.count, sizeof *job->keys);
    for (size_t i = 0; job->keys && i < job->new->nodes.count; i++) {
        uint64_t keys[PFK_NODE_KEYS];
        pfk_node_keys(job->new->builds, &job->new->nodes.items[i], false, keys);
        for (size_t k = 0; k < PFK_NODE_KEYS; k++)
            if (keys[k])
                job->keys[job->key_count++] = (pfk_sort_item){keys[k] << 32 | i, i};
    }
    return job->keys && pfk_sort(job->keys, job->key_count);
}

static void offer_seed(row_job *job, uint32_t old, uint32_t new)
{
    seeds *best = &job->seeds[old];
    for (size_t i = 0; i < best->count; i++)
        if (best->nodes[i] == new)
            return;
    uint32_t case_key = job->old->nodes.items[old].case_key;
    bool is_same_case = case_key && case_key == job->new->nodes.items[new].case_key;
    float cost = is_same_case ? -1 : cost_of(job, old, new);
    uint32_t place = best->count;
    for (; place && cost < best->costs[place - 1]; place--) {
        if (place < SEEDS) {
            best->nodes[place] = best->nodes[place - 1];
            best->costs[place] = best->costs[place - 1];
        }
    }
    if (place == SEEDS)
        return;
    best->nodes[place] = new;
    best->costs[place] = cost;
    best->count += best->count < SEEDS;
}

/* Of equal seeds the first stays, so they are offered from the expected node outwards. */
static void find_seeds(row_job *job, uint32_t old, uint32_t expected)
{
    uint64_t keys[PFK_NODE_KEYS];
    pfk_node_keys(job->old->builds, &job->old->nodes.items[old], true, keys);
    offer_seed(job, old, expected);
    for (size_t k = 0; k < PFK_NODE_KEYS; k++) {
        size_t middle = pfk_count_below(job->keys, job->key_count, keys[k] << 32 | expected);
        for (size_t i = 0; keys[k] && i < (size_t)2 * KEY_REACH; i++) {
            size_t at = i % 2 ? middle - 1 - i / 2 : middle + i / 2;
            if (at < job->key_count && job->keys[at].key >> 32 == (uint32_t)keys[k])
                offer_seed(job, old, (uint32_t)job->keys[at].value);
        }
    }
}

static bool prepare_search(row_job *job)
{
    job->rank = zeroed(job, job->new->nodes.count, sizeof *job->rank);
    job->seeds = zeroed(job, job->old->nodes.count, sizeof *job->seeds);
    if (!job->rank || !job->seeds || !find_neighbours(job, job->old, &job->near_old) ||
        !find_neighbours(job, job->new, &job->near_new) || !index_keys(job))
        return false;
    for (uint32_t i = 0; i < job->new->nodes.count; i++)
        job->rank[job->maker->new_order.items[i]] = i;
    for (uint32_t old = 0, expected = 0; old < job->old->nodes.count; old++) {
        uint32_t matched = job->maker->aligner.old.items[old].matched;
        expected = matched != PFK_NONE ? matched : expected;
        if (job->reach[old])
            find_seeds(job, old, expected);
    }
    return true;
}

static void enqueue(neighbourhood *near, uint32_t node, uint32_t row)
{
    if (near->of[node].seen == row + 1 || near->count == MAX_CANDIDATES)
        return;
    near->of[node].seen = row + 1;
    near->queue[near->count++] = node;
}

static void enqueue_neighbours(neighbourhood *near, uint32_t node, uint32_t row)
{
    for (size_t i = 0; i < near->of[node].count; i++)
        enqueue(near, near->of[node].nodes[i], row);
}

static int compare_ranks(const void *a, const void *b, void *rank)
{
    const uint32_t *ranks = rank;
    return ranks[*(const uint32_t *)a] < ranks[*(const uint32_t *)b] ? -1 : 1;
}

/* The seeds of the nearest old nodes, and the new nodes that are nearest to those. */
static void search(row_job *job, uint32_t old)
{
    neighbourhood *near = &job->near_old;
    neighbourhood *found = &job->near_new;
    near->count = found->count = 0;
    enqueue(near, old, old);
    if (!old)
        enqueue(found, 0, old);
    for (size_t i = 0; i < near->count && found->count < MAX_SEEDS; i++) {
        const seeds *its = &job->seeds[near->queue[i]];
        for (size_t k = 0; k < its->count; k++)
            enqueue(found, its->nodes[k], old);
        enqueue_neighbours(near, near->queue[i], old);
    }
    for (size_t i = 0; i < found->count && found->count < MAX_CANDIDATES; i++)
        enqueue_neighbours(found, found->queue[i], old);
    qsort_r(found->queue, found->count, sizeof *found->queue, compare_ranks, job->rank);
}

static bool fill_row(row_job *job, uint32_t old, const uint32_t *nodes, size_t count,
                     pfk_candidate_row *row)
{
    *row =
        (pfk_candidate_row){pfk_arena_allocate(&job->maker->arena, count * sizeof(pfk_pair_state)),
                            zeroed(job, PFK_ROW_INDEX_SIZE, 1), (uint32_t)count};
    for (size_t i = 0; row->states && row->index && i < count; i++) {
        row->states[i] = (pfk_pair_state){nodes[i], cost_of(job, old, nodes[i])};
        uint32_t slot = nodes[i];
        while (row->index[slot % PFK_ROW_INDEX_SIZE])
            slot++;
        row->index[slot % PFK_ROW_INDEX_SIZE] = (uint8_t)(i + 1);
    }
    return row->states && row->index;
}

pfk_candidate_row *pfk_make_rows(pfk_row_maker *maker, const pfk_anchor_graph *old,
                                 const pfk_anchor_graph *new)
{
    pfk_arena_recycle(&maker->arena);
    row_job job = {maker, old, new};
    pfk_candidate_row *rows = zeroed(&job, old->nodes.count, sizeof *rows);
    job.reach = zeroed(&job, old->nodes.count, sizeof *job.reach);
    if (!rows || !job.reach || !list_sequence(&maker->aligner.old, old) ||
        !list_sequence(&maker->aligner.new, new) || !pfk_align(&maker->aligner))
        return NULL;
    mark_relevant(&job);
    bool is_small = new->nodes.count <= MAX_CANDIDATES;
    bool ok = is_small || prepare_search(&job);
    for (uint32_t i = 0; ok && i < old->nodes.count; i++) {
        if (job.reach[i] && !is_small)
            search(&job, i);
        ok = !job.reach[i] ||
             fill_row(&job, i, is_small ? maker->new_order.items : job.near_new.queue,
                      is_small ? new->nodes.count : job.near_new.count, &rows[i]);
    }
    return ok ? rows : NULL;
}
