/*
 * Contracts the CFG to the locations of one inlined instance at a time: a depth-first search from
 * each occurrence finds the next ones, passing over the blocks in which the instance has none.
 */
#include "program/locations/site_graph.h"

/* Searching is quadratic at worst. Past this many steps, functions go without a graph. */
enum {
    STEPS_PER_FUNCTION = 1 << 16,
    STEPS_PER_INSTRUCTION = 256,
};

typedef struct pfk_block_marks {
    uint32_t first_occurrence, occurrence_count;
    uint32_t instance; /* one more than the last that was found to have occurrences here */
    uint32_t site;     /* the first of those */
    bool is_reached;   /* from another of that instance's */
    size_t search;     /* the last that came by */
} block_marks;

/* An instance and those below it are numbered from `first` on. */
typedef struct pfk_subtree {
    uint32_t first, size, numbered;
} subtree;

typedef struct connector {
    pfk_site_graph *graph;
    pfk_site_table *table;
    const pfk_cfg *cfg;
    uint32_t instance;
    size_t search, steps, step_limit;
    bool has_undecoded; /* the binary function has bytes that could not be decoded, and may hide
                           branches */
} connector;

void pfk_site_graph_free(pfk_site_graph *graph)
{
    free(graph->occurrences.items);
    free(graph->by_instance.items);
    free(graph->marks.items);
    free(graph->subtrees.items);
    free(graph->stack.items);
}

static bool number_subtrees(pfk_site_graph *graph, const pfk_instance *instances, size_t count)
{
    if (!pfk_vec_reserve(&graph->subtrees, count))
        return false;
    subtree *subtrees = graph->subtrees.items;
    for (size_t i = 0; i < count; i++)
        subtrees[i] = (subtree){.size = 1, .numbered = 1};
    for (size_t i = count - 1; i; i--)
        subtrees[instances[i].parent].size += subtrees[i].size;
    for (size_t i = 1; i < count; i++) {
        subtree *parent = &subtrees[instances[i].parent];
        subtrees[i].first = parent->first + parent->numbered;
        parent->numbered += subtrees[i].size;
    }
    return true;
}

static bool index_occurrences(pfk_site_graph *graph, const pfk_cfg *cfg)
{
    size_t count = graph->occurrences.count;
    if (!pfk_vec_reserve(&graph->marks, cfg->blocks.count) ||
        !pfk_vec_reserve(&graph->by_instance, count))
        return false;
    memset(graph->marks.items, 0, cfg->blocks.count * sizeof(block_marks));
    for (uint32_t i = 0; i < count; i++) {
        const pfk_occurrence *occurrence = &graph->occurrences.items[i];
        block_marks *marks = &graph->marks.items[cfg->roles.items[occurrence->instruction].block];
        if (!marks->occurrence_count++)
            marks->first_occurrence = i;
        graph->by_instance.items[i] = (pfk_sort_item){occurrence->instance, i};
    }
    return pfk_sort(graph->by_instance.items, count);
}

/* Control has left an inlined copy when all that a block shows is outside it. */
static bool is_outside(connector *job, const block_marks *marks)
{
    const subtree *subtrees = job->graph->subtrees.items;
    const subtree *own = &subtrees[job->instance];
    const pfk_occurrence *occurrences = job->graph->occurrences.items + marks->first_occurrence;
    for (size_t i = 0; i < marks->occurrence_count; i++, job->steps++)
        if (subtrees[occurrences[i].instance].first - own->first < own->size)
            return false;
    return marks->occurrence_count;
}

/* Nothing leads back to probe 1, so reaching it again means that the function was left first. */
static bool add_edge(connector *job, uint32_t from, uint32_t to)
{
    pfk_found_site *sites = job->table->sites.items;
    bool restarts =
        sites[to].scheme == PFK_BY_PROBE && pfk_line_of(sites[to].site.location) == PFK_ENTRY_PROBE;
    if (from && !restarts)
        return pfk_note_edge(job->table, from, to);
    sites[to].site.is_entry = true;
    sites[from].site.is_exit = true;
    return true;
}

static bool visit(connector *job, uint32_t from, uint32_t block)
{
    block_marks *marks = &job->graph->marks.items[block];
    job->steps++;
    if (marks->search == job->search)
        return true;
    marks->search = job->search;
    if (marks->instance == job->instance + 1) {
        marks->is_reached = true;
        return add_edge(job, from, marks->site);
    }
    if (!is_outside(job, marks))
        return pfk_vec_push(&job->graph->stack, block);
    job->table->sites.items[from].site.is_exit = true;
    return true;
}

/* Connect the site `from` (0: the caller) to the next ones after the blocks on the stack. */
static bool search(connector *job, uint32_t from)
{
    pfk_ids *stack = &job->graph->stack;
    pfk_found_site *source = &job->table->sites.items[from];
    while (stack->count && job->steps < job->step_limit) {
        const pfk_cfg_block *block = &job->cfg->blocks.items[stack->items[--stack->count]];
        source->site.is_exit |= block->leaves;
        for (size_t i = 0; i < block->successor_count; i++)
            if (!visit(job, from, job->cfg->successors.items[block->first_successor + i]))
                return false;
    }
    source->lacks_edges |= stack->count > 0;
    stack->count = 0;
    job->search++;
    return true;
}

static uint32_t block_of(const connector *job, const pfk_sort_item *item)
{
    return job->cfg->roles.items[job->graph->occurrences.items[item->value].instruction].block;
}

static uint32_t site_of(const connector *job, const pfk_sort_item *item)
{
    return job->graph->occurrences.items[item->value].site;
}

/* An inlined copy starts at probe 1, or else at its first occurrence and where nothing leads. */
static void mark_entries(const connector *job, const pfk_sort_item *own, size_t count)
{
    pfk_found_site *sites = job->table->sites.items;
    bool has_probe_1 = false;
    for (size_t i = 0; i < count; i++) {
        pfk_found_site *found = &sites[site_of(job, &own[i])];
        if (found->scheme == PFK_BY_PROBE && pfk_line_of(found->site.location) == PFK_ENTRY_PROBE)
            has_probe_1 = found->site.is_entry = true;
    }
    for (size_t i = 0; i < count && job->instance && !has_probe_1; i++) {
        const block_marks *marks = &job->graph->marks.items[block_of(job, &own[i])];
        sites[marks->site].site.is_entry |= !i || !marks->is_reached;
    }
}

static bool connect_instance(connector *job, const pfk_sort_item *own, size_t count)
{
    for (size_t i = count; i--;) {
        block_marks *marks = &job->graph->marks.items[block_of(job, &own[i])];
        marks->instance = job->instance + 1;
        marks->site = site_of(job, &own[i]);
        marks->is_reached = false;
    }
    if (!job->instance && !(visit(job, 0, job->cfg->entry) && search(job, 0)))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t site = site_of(job, &own[i]);
        uint32_t block = block_of(job, &own[i]);
        if (i + 1 < count && block_of(job, &own[i + 1]) == block
                ? !add_edge(job, site, site_of(job, &own[i + 1]))
                : !pfk_vec_push(&job->graph->stack, block) || !search(job, site))
            return false;
    }
    mark_entries(job, own, count);
    job->table->sites.items[site_of(job, own)].lacks_edges |= job->has_undecoded;
    return true;
}

bool pfk_connect_sites(pfk_site_graph *graph, pfk_site_table *table, const pfk_cfg *cfg,
                       const pfk_instance *instances, size_t instance_count)
{
    size_t count = graph->occurrences.count;
    connector job = {graph, table, cfg, .search = 1,
                     .step_limit = STEPS_PER_FUNCTION + STEPS_PER_INSTRUCTION * cfg->code.count};
    for (size_t i = 0; i < cfg->code.count; i++)
        job.has_undecoded |= cfg->code.items[i].effect == PFK_UNDECODED;
    bool ok = !count ||
              (number_subtrees(graph, instances, instance_count) && index_occurrences(graph, cfg));
    const pfk_sort_item *items = graph->by_instance.items;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        job.instance = (uint32_t)items[start].key;
        while (end < count && items[end].key == job.instance)
            end++;
        ok = connect_instance(&job, items + start, end - start);
    }
    graph->occurrences.count = 0;
    return ok;
}
