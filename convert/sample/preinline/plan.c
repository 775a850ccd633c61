/*
 * The pre-inliner's decisions, made greedily as in llvm-profgen. Each function, callers first,
 * takes its hottest call from a priority queue and inlines it, until its size budget is spent.
 */
#include "convert/sample/preinline/call_order.h"
#include "convert/sample/preinline/context_tree.h"
#include "convert/sample/preinline/preinline.h"
#include "model/sample/attributes.h"
#include "model/sample/listing.h"

typedef struct candidate {
    uint64_t weight, size, guid;
    uint32_t node;
} candidate;

typedef struct planner {
    pfk_context_tree tree;
    const pfk_sizes *sizes;
    pfk_call_scale scale;
    const pfk_preinline_options *options;
    pfk_inline_budget budget;
    pfk_ids names;                   /* in name order */
    uint32_t *ranks;                 /* by name id */
    PFK_VEC(pfk_sort_item) contexts; /* under their function's rank, breadth first */
    PFK_VEC(pfk_sort_item) calls;
    PFK_VEC(candidate) heap;
    pfk_ids nodes;
} planner;

static bool is_worse(const candidate *a, const candidate *b)
{
    if (!a->size != !b->size)
        return !b->size;
    if (a->weight != b->weight)
        return a->weight < b->weight;
    return a->size != b->size ? a->size > b->size : a->guid < b->guid;
}

static void sift_up(candidate *heap, size_t hole, candidate item)
{
    for (; hole && is_worse(&heap[(hole - 1) / 2], &item); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = item;
}

/* The hole sinks to the bottom first, as in LLVM's heap: that decides between equal candidates. */
static candidate take_best(planner *job)
{
    candidate *heap = job->heap.items;
    candidate best = heap[0];
    size_t count = --job->heap.count;
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && !is_worse(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
    }
    sift_up(heap, hole, heap[count]);
    return best;
}

static bool size_of(planner *job, uint32_t node, uint64_t *size)
{
    pfk_context *context = job->tree.links[node].context;
    if (!pfk_finish_context(&job->tree, context))
        return false;
    *size = job->sizes ? pfk_size_in_context(job->sizes, &job->tree.trie, node)
                       : pfk_count_locations(&context->sum.function);
    return true;
}

static bool queue_callees(planner *job, uint32_t node)
{
    pfk_context_tree *tree = &job->tree;
    job->nodes.count = 0;
    if (!pfk_list_children(tree, node, &job->nodes) ||
        !pfk_vec_reserve(&job->heap, job->nodes.count))
        return false;
    for (size_t i = 0; i < job->nodes.count; i++) {
        uint32_t child = job->nodes.items[i];
        candidate call = {.guid = tree->guids[tree->trie.nodes.items[child].name], .node = child};
        if (!tree->links[child].context)
            continue;
        if (!pfk_call_weight(tree, child, &call.weight) || !size_of(job, child, &call.size))
            return false;
        sift_up(job->heap.items, job->heap.count++, call);
    }
    return true;
}

static uint64_t threshold_for(const planner *job, uint64_t weight, uint32_t attributes)
{
    const pfk_inline_budget *budget = &job->budget;
    if (weight <= job->scale.cold)
        return budget->cold_threshold;
    uint64_t above = weight - job->scale.cold;
    uint64_t span = job->scale.hottest - job->scale.cold;
    double hotness = above < span ? (double)above / (double)span : 1;
    uint64_t threshold =
        (uint64_t)(budget->hot_threshold * hotness * 100 + budget->cold_threshold + 1);
    return pfk_saturating_multiply(threshold,
                                   attributes & PFK_WAS_INLINED ? budget->previous_multiplier : 1);
}

static bool should_inline(const planner *job, const candidate *call, uint32_t attributes,
                          bool has_room)
{
    if (attributes & PFK_FUNCTION_ATTRIBUTES)
        return !(attributes & PFK_NOINLINE) &&
               (!job->options->replay || attributes & PFK_WAS_INLINED);
    if (job->options->replay)
        return has_room && attributes & PFK_WAS_INLINED;
    return has_room && call->size < threshold_for(job, call->weight, attributes);
}

/* The queue is emptied even past the budget, since an always_inline call may be anywhere. */
static bool inline_into(planner *job, uint32_t top)
{
    uint64_t used;
    if (!size_of(job, top, &used) || !queue_callees(job, top))
        return false;
    uint64_t limit =
        PFK_MIN(pfk_saturating_multiply(used, job->budget.growth), job->budget.max_size);
    limit = PFK_MAX(limit, job->budget.min_size);
    while (job->heap.count) {
        candidate call = take_best(job);
        pfk_context *context = job->tree.links[call.node].context;
        if (!should_inline(job, &call, context->meta.attributes, used < limit))
            continue;
        context->is_inlined = true;
        context->meta.attributes |= PFK_SHOULD_INLINE;
        if (!(context->meta.attributes & PFK_ALWAYS_INLINE) || job->options->charge_always_inline)
            pfk_add_to(&used, call.size);
        if (!queue_callees(job, call.node))
            return false;
    }
    return true;
}

static bool plan_function(planner *job, uint32_t rank)
{
    pfk_context_tree *tree = &job->tree;
    const pfk_sort_item *listed = job->contexts.items;
    for (size_t i = pfk_count_below(listed, job->contexts.count, rank);
         i < job->contexts.count && listed[i].key == rank; i++) {
        const pfk_context *context = &tree->contexts[listed[i].value];
        if (context->node && !context->is_inlined && tree->trie.nodes.items[context->node].parent &&
            !pfk_promote(tree, context->node))
            return false;
    }
    uint32_t top = pfk_trie_find(&tree->trie, 0, 0, job->names.items[rank]);
    return !tree->links[top].context || inline_into(job, top);
}

static bool rank_names(planner *job)
{
    const pfk_pool *pool = job->tree.profile->pool;
    if (!(job->ranks = pfk_allocate_zeroed(pfk_interner_end(&pool->names), sizeof *job->ranks)))
        return false;
    for (size_t i = 1; i < job->tree.trie.nodes.count; i++) {
        uint32_t name = job->tree.trie.nodes.items[i].name;
        if (!job->ranks[name]++ && !pfk_vec_push(&job->names, name))
            return false;
    }
    if (!pfk_sort_names(pool, &job->names))
        return false;
    for (uint32_t i = 0; i < job->names.count; i++)
        job->ranks[job->names.items[i]] = i;
    return true;
}

/* `weights` is by one more than the caller's rank, and the callee's. */
static bool weigh_call_graph(planner *job, pfk_table *weights)
{
    pfk_context_tree *tree = &job->tree;
    const pfk_trie_node *nodes = tree->trie.nodes.items;
    bool ok = pfk_list_children(tree, 0, &job->nodes);
    for (size_t i = 0; ok && i < job->nodes.count; i++) {
        uint32_t node = job->nodes.items[i];
        uint32_t rank = job->ranks[nodes[node].name];
        pfk_context *context = tree->links[node].context;
        uint64_t weight;
        if (context)
            context->meta.attributes &= ~(uint32_t)PFK_SHOULD_INLINE;
        ok =
            (!context || pfk_vec_push(&job->contexts,
                                      (pfk_sort_item){rank, (size_t)(context - tree->contexts)})) &&
            pfk_list_children(tree, node, &job->nodes) && pfk_call_weight(tree, node, &weight) &&
            (!nodes[node].parent ||
             pfk_table_add(weights, job->ranks[nodes[nodes[node].parent].name] + 1ULL, rank,
                           weight));
    }
    return ok && pfk_sort(job->contexts.items, job->contexts.count);
}

static bool list_calls(planner *job)
{
    pfk_table weights = {0};
    bool ok = weigh_call_graph(job, &weights);
    pfk_table_pack(&weights);
    for (size_t i = 0; ok && i < weights.count; i++) {
        const pfk_table_entry *call = &weights.entries[i];
        ok = (job->scale.cold && call->value <= job->scale.cold) ||
             pfk_vec_push(&job->calls,
                          (pfk_sort_item){(call->major - 1) << 32 | call->minor, call->value});
    }
    free(weights.entries);
    return ok && pfk_sort(job->calls.items, job->calls.count);
}

static bool plan_functions(planner *job)
{
    uint32_t count = (uint32_t)job->names.count;
    uint32_t *order = pfk_allocate(count, sizeof *order);
    bool ok = order && pfk_order_calls(job->calls.items, job->calls.count, count, order);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = plan_function(job, order[i]);
    free(order);
    return ok;
}

bool pfk_plan_inlining(pfk_profile *profile, pfk_loose_contexts *loose, pfk_sizes *sizes,
                       pfk_call_scale scale, const pfk_preinline_options *options)
{
    planner job = {.sizes = sizes,
                   .scale = scale,
                   .options = options,
                   .budget = options->budget ? *options->budget
                                             : (pfk_inline_budget)PFK_DEFAULT_INLINE_BUDGET};
    bool ok = pfk_load_contexts(&job.tree, profile, loose);
    if (ok && sizes)
        pfk_finish_sizes(sizes, profile->pool, job.tree.guids);
    ok = ok && rank_names(&job) && list_calls(&job) && plan_functions(&job) &&
         pfk_store_contexts(&job.tree);
    profile->flags |= PFK_PREINLINED;
    pfk_context_tree_free(&job.tree);
    free(job.names.items);
    free(job.ranks);
    free(job.contexts.items);
    free(job.calls.items);
    free(job.heap.items);
    free(job.nodes.items);
    return ok;
}
