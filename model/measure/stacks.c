/* Visits the stacks of a profile of any family, and joins them into a tree. */
#include "base/memory/sort.h"
#include "model/measure/measures.h"
#include "model/trie.h"

bool pfk_visit_stacks(const pfk_profile *profile, const pfk_stack_walk *walk)
{
    return profile->family->measures->visit_stacks(profile, walk);
}

bool pfk_stack_names(const pfk_profile *profile, bool with_callees, pfk_ids *names)
{
    return profile->family->measures->list_names(profile, with_callees, names) &&
           pfk_sort_names(profile->pool, names);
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
        ok = pfk_visit_stacks(sides[job.side].profile, &(pfk_stack_walk){add_stack, &job});
    }
    ok = ok && lay_out(&job, tree);
    pfk_trie_free(&job.trie);
    free(job.counts.items);
    free(job.path.items);
    return ok;
}
