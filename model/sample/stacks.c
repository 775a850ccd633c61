#include "model/sample/stacks.h"

#include "base/memory/sort.h"
#include "model/sample/attributes.h"
#include "model/sample/trie.h"

typedef struct walk {
    pfk_bases bases;
    pfk_frame_list frames;
    pfk_stack_visitor *visit;
    void *context;
} walk;

/* Set the stack's `end` and `self`. */
static void take_lines(pfk_stack *stack, const pfk_record *end)
{
    pfk_u128 samples = 0;
    const pfk_record *record = stack->node + 1;
    for (; record < end && !pfk_is_node(record); record++)
        samples += record->count & -(uint64_t)pfk_is_line(record);
    stack->end = record;
    stack->self = (uint64_t)PFK_MIN(samples, UINT64_MAX);
}

static bool visit_function(walk *job, const pfk_pool *pool, const pfk_function *function)
{
    pfk_frames context = pfk_context_frames(pool, function->context);
    if (!pfk_vec_reserve(&job->frames, context.count + PFK_MAX_DEPTH))
        return false;
    pfk_frame *frames = memcpy(job->frames.items, context.items, context.count * sizeof *frames);
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *node = pfk_root(function); node < end;) {
        size_t depth = pfk_depth_of(node);
        size_t last = context.count - 1 + depth;
        if (depth && pfk_base_counts(&job->bases, node)) {
            node += pfk_subtree_size(node, end);
            continue;
        }
        if (depth) {
            frames[last - 1].line = pfk_line_of(pfk_location_of(node));
            frames[last - 1].discriminator = pfk_discriminator_of(pfk_location_of(node));
            frames[last] = (pfk_frame){node->name};
        }
        pfk_stack stack = {{frames, last + 1}, depth ? last : 0, function, node};
        take_lines(&stack, end);
        if (!job->visit(job->context, &stack))
            return false;
        node = stack.end;
    }
    return true;
}

bool pfk_visit_stacks(const pfk_profile *profile, const uint32_t *order, pfk_stack_visitor *visit,
                      void *context)
{
    walk job = {.visit = visit, .context = context};
    bool ok = pfk_find_bases(profile, &job.bases);
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[order ? order[i] : i];
        ok = pfk_base_counts_context(&job.bases, function) ||
             visit_function(&job, profile->pool, function);
    }
    pfk_bases_free(&job.bases);
    free(job.frames.items);
    return ok;
}

typedef struct growth {
    pfk_trie trie;         /* its names are numbers plus 1 */
    pfk_stack_tree counts; /* by node of the trie */
    pfk_ids path;          /* the nodes of the stack's outer frames, as far as they were needed */
    const uint32_t *numbers;
    size_t side;
} growth;

static bool add_stack(void *context, const pfk_stack *stack)
{
    growth *job = context;
    job->path.count = PFK_MIN(job->path.count, stack->first_new);
    if (!stack->self)
        return true;
    uint32_t node = job->path.count ? job->path.items[job->path.count - 1] : 0;
    for (size_t depth = job->path.count; depth < stack->frames.count; depth++) {
        pfk_stack_node fresh = {job->numbers[stack->frames.items[depth].name], (uint32_t)depth};
        node = pfk_trie_child(&job->trie, node, 0, fresh.number + 1);
        if (!node || !pfk_vec_push(&job->path, node) ||
            (node == job->counts.count && !pfk_vec_push(&job->counts, fresh)))
            return false;
    }
    uint64_t *self = &job->counts.items[node].self[job->side];
    pfk_add_to(self, stack->self);
    return true;
}

typedef struct placing {
    uint32_t below; /* the number of nodes under it */
    uint32_t given; /* how many of their places are given out */
    uint32_t place; /* in pre-order: first among those under its parent, then among all, from 1 */
} placing;

/* Each node of the trie comes after its parent. */
static void sum_up(growth *job, placing *places)
{
    for (size_t node = job->counts.count - 1; node; node--) {
        uint32_t parent = job->trie.nodes.items[node].parent;
        pfk_stack_node *counts = &job->counts.items[node];
        for (size_t side = 0; side < PFK_TREE_SIDES; side++) {
            uint64_t *above = &job->counts.items[parent].total[side];
            pfk_add_to(&counts->total[side], counts->self[side]);
            pfk_add_to(above, counts->total[side]);
        }
        places[parent].below += places[node].below + 1;
    }
}

static bool order_siblings(const growth *job, placing *places)
{
    size_t count = job->counts.count - 1;
    pfk_sort_item *items = pfk_allocate(count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = (pfk_sort_item){job->counts.items[i + 1].number, i + 1};
    bool ok = items && pfk_sort(items, count);
    for (size_t i = 0; ok && i < count; i++) {
        placing *node = &places[items[i].value];
        placing *parent = &places[job->trie.nodes.items[items[i].value].parent];
        node->place = parent->given + 1;
        parent->given += node->below + 1;
    }
    free(items);
    return ok;
}

static bool lay_out(growth *job, pfk_stack_tree *tree)
{
    placing *places = pfk_allocate_zeroed(job->counts.count, sizeof *places);
    if (!places)
        return false;
    sum_up(job, places);
    bool ok = order_siblings(job, places) && pfk_vec_reserve(tree, job->counts.count);
    for (size_t node = 1; ok && node < job->counts.count; node++) {
        places[node].place += places[job->trie.nodes.items[node].parent].place;
        tree->items[places[node].place - 1] = job->counts.items[node];
        tree->count++;
    }
    free(places);
    return ok;
}

bool pfk_stack_tree_of(const pfk_numbered_profile *sides, size_t side_count, pfk_stack_tree *tree)
{
    growth job = {0};
    bool ok = pfk_vec_push(&job.counts, (pfk_stack_node){0});
    for (; ok && job.side < side_count; job.side++) {
        job.numbers = sides[job.side].numbers;
        ok = pfk_visit_stacks(sides[job.side].profile, NULL, add_stack, &job);
    }
    ok = ok && lay_out(&job, tree);
    pfk_trie_free(&job.trie);
    free(job.counts.items);
    free(job.path.items);
    return ok;
}
