/*
 * A top-down order of the call graph. Tarjan's algorithm finds its strongly connected components,
 * and each is ordered along its maximum spanning tree (Kruskal's algorithm). Ties fall as in LLVM.
 */
#include "convert/sample/preinline/call_order.h"

typedef struct vertex {
    size_t first_call, next_call;
    uint32_t number, lowest; /* of the search; 0 until it is met */
    uint32_t caller;         /* from which it was met */
    uint32_t component;      /* 0 until it is complete */
    uint32_t group;          /* for Kruskal's algorithm */
    uint32_t waiting;        /* for this many callers in the tree */
    bool is_queued;
} vertex;

typedef struct ordering {
    const pfk_sort_item *calls;
    vertex *vertices; /* and one more, where the last one's calls end */
    uint32_t *stack, *order;
    uint32_t height, met;
    uint32_t unplaced; /* `order` is filled from its end */
    bool *in_tree;     /* by call */
    PFK_VEC(pfk_sort_item) inner;
} ordering;

static uint32_t caller_of(const ordering *job, size_t call)
{
    return (uint32_t)(job->calls[call].key >> 32);
}

static uint32_t callee_of(const ordering *job, size_t call)
{
    return (uint32_t)job->calls[call].key;
}

static uint32_t group_of(vertex *vertices, uint32_t index)
{
    while (vertices[index].group != index)
        index = vertices[index].group = vertices[vertices[index].group].group;
    return index;
}

/* The members are on the stack, from `first` up. */
static bool span(ordering *job, uint32_t first)
{
    vertex *vertices = job->vertices;
    job->inner.count = 0;
    for (uint32_t i = job->height; i-- > first;) {
        const vertex *member = &vertices[job->stack[i]];
        for (size_t call = member->first_call; call < member[1].first_call; call++)
            if (vertices[callee_of(job, call)].component == member->component &&
                !pfk_vec_push(&job->inner, (pfk_sort_item){~job->calls[call].value, call}))
                return false;
    }
    if (!pfk_sort(job->inner.items, job->inner.count))
        return false;
    for (size_t i = 0; i < job->inner.count; i++) {
        size_t call = job->inner.items[i].value;
        uint32_t from = group_of(vertices, caller_of(job, call));
        uint32_t to = group_of(vertices, callee_of(job, call));
        vertices[from].group = to;
        job->in_tree[call] = from != to;
        vertices[callee_of(job, call)].waiting += from != to;
    }
    return true;
}

static void queue_members(ordering *job, uint32_t *queue)
{
    size_t count = 0;
    for (size_t i = 0; i < job->inner.count; i++) {
        uint32_t caller = caller_of(job, job->inner.items[i].value);
        if (!job->vertices[caller].waiting && !job->vertices[caller].is_queued) {
            job->vertices[caller].is_queued = true;
            queue[count++] = caller;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const vertex *member = &job->vertices[queue[i]];
        for (size_t call = member->first_call; call < member[1].first_call; call++)
            if (job->in_tree[call] && !--job->vertices[callee_of(job, call)].waiting)
                queue[count++] = callee_of(job, call);
    }
}

static bool complete(ordering *job, uint32_t root)
{
    uint32_t first = job->height;
    do
        job->vertices[job->stack[--first]].component = root + 1;
    while (job->stack[first] != root);
    job->unplaced -= job->height - first;
    job->order[job->unplaced] = root;
    if (job->height - first > 1) {
        if (!span(job, first))
            return false;
        queue_members(job, job->order + job->unplaced);
    }
    job->height = first;
    return true;
}

static uint32_t meet(ordering *job, uint32_t index, uint32_t caller)
{
    vertex *met = &job->vertices[index];
    met->number = met->lowest = ++job->met;
    met->caller = caller;
    met->group = index;
    met->next_call = met->first_call;
    return job->stack[job->height++] = index;
}

static bool search(ordering *job, uint32_t start)
{
    vertex *vertices = job->vertices;
    for (uint32_t index = meet(job, start, start); !vertices[start].component;) {
        vertex *current = &vertices[index];
        if (current->next_call == current[1].first_call) {
            if (current->lowest == current->number && !complete(job, index))
                return false;
            index = current->caller;
            vertices[index].lowest = PFK_MIN(vertices[index].lowest, current->lowest);
            continue;
        }
        uint32_t callee = callee_of(job, current->next_call++);
        if (!vertices[callee].number)
            index = meet(job, callee, index);
        else if (!vertices[callee].component)
            current->lowest = PFK_MIN(current->lowest, vertices[callee].number);
    }
    return true;
}

bool pfk_order_calls(const pfk_sort_item *calls, size_t call_count, uint32_t function_count,
                     uint32_t *order)
{
    ordering job = {calls,
                    pfk_allocate_zeroed((size_t)function_count + 1, sizeof(vertex)),
                    pfk_allocate(function_count, sizeof(uint32_t)),
                    order,
                    .unplaced = function_count,
                    .in_tree = pfk_allocate_zeroed(call_count, sizeof(bool))};
    bool ok = job.vertices && job.stack && job.in_tree;
    for (uint64_t i = 0; ok && i <= function_count; i++)
        job.vertices[i].first_call = pfk_count_below(calls, call_count, i << 32);
    for (uint32_t i = 0; ok && i < function_count; i++)
        ok = job.vertices[i].number || search(&job, i);
    free(job.vertices);
    free(job.stack);
    free(job.in_tree);
    free(job.inner.items);
    return ok;
}
