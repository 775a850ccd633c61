/* The context trie of the pre-inliner, and the promotion of a context that is not inlined. */
#include "convert/sample/preinline/context_tree.h"

#include "convert/sample/preinline/sizes.h"
#include "model/sample/attributes.h"

void pfk_context_tree_free(pfk_context_tree *tree)
{
    for (size_t i = 0; i < tree->context_count; i++)
        if (tree->contexts[i].sum.capacity)
            pfk_sum_free(&tree->contexts[i].sum);
    pfk_trie_free(&tree->trie);
    free(tree->links);
    free(tree->contexts);
    free(tree->guids);
    pfk_workspace_free(&tree->work);
    pfk_estimator_free(&tree->estimator);
    free(tree->child_order.items);
    free(tree->moves.items);
}

static void link_node(pfk_context_tree *tree, uint32_t node)
{
    pfk_context_links *links = tree->links;
    uint32_t *first = &links[tree->trie.nodes.items[node].parent].first_child;
    links[node].previous = 0;
    links[node].next = *first;
    links[*first].previous = node;
    *first = node;
}

static void unlink_node(pfk_context_tree *tree, uint32_t node)
{
    pfk_context_links *links = tree->links;
    const pfk_context_links *self = &links[node];
    *(self->previous ? &links[self->previous].next
                     : &links[tree->trie.nodes.items[node].parent].first_child) = self->next;
    links[self->next].previous = self->previous;
    pfk_trie_detach(&tree->trie, node);
}

static bool load_context(pfk_context_tree *tree, const pfk_bases *bases, pfk_function *function,
                         uint32_t node)
{
    pfk_frames frames = pfk_context_frames(bases->pool, function->context);
    pfk_context *context = &tree->contexts[tree->context_count++];
    *context =
        (pfk_context){{*function, function->count},
                      pfk_meta_of(bases->pool, pfk_root(function)),
                      node ? node : pfk_trie_descend(&tree->trie, frames.items, frames.count),
                      .in_base = pfk_base_counts_context(bases, function)};
    pfk_root(function)->meta = 0;
    return context->node;
}

bool pfk_load_contexts(pfk_context_tree *tree, pfk_profile *profile, pfk_loose_contexts *loose)
{
    *tree = (pfk_context_tree){
        profile, .contexts = pfk_allocate(profile->sample->functions.count, sizeof(pfk_context)),
        .guids = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(uint64_t)),
        .work.pool = profile->pool};
    if (loose) {
        tree->trie = loose->trie;
        loose->trie = (pfk_trie){0};
    }
    pfk_bases bases;
    bool ok = pfk_find_bases(profile, &bases) && tree->contexts && tree->guids;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = load_context(tree, &bases, &profile->sample->functions.items[i],
                          loose ? loose->nodes.items[i] : 0);
    pfk_bases_free(&bases);
    if (!ok || !(tree->links = pfk_allocate_zeroed(pfk_trie_end(&tree->trie), sizeof *tree->links)))
        return false;
    for (uint32_t node = 1; node < tree->trie.nodes.count; node++)
        link_node(tree, node);
    for (size_t i = 0; i < tree->context_count; i++)
        tree->links[tree->contexts[i].node].context = &tree->contexts[i];
    return true;
}

bool pfk_finish_context(pfk_context_tree *tree, pfk_context *context)
{
    return context->sum.sorted == context->sum.function.count ||
           pfk_sum_finish(&tree->work, &context->sum);
}

static bool store_context(pfk_context_tree *tree, pfk_context *context, pfk_frame_list *frames)
{
    pfk_profile *profile = tree->profile;
    pfk_function *function = &context->sum.function;
    return pfk_finish_context(tree, context) &&
           (function->context =
                pfk_trie_context(&tree->trie, context->node, profile->pool, frames)) &&
           pfk_set_meta(profile->pool, pfk_root(function), context->meta) &&
           (context->sum.capacity ? pfk_profile_add(profile, function)
                                  : pfk_vec_push(&profile->sample->functions, *function));
}

bool pfk_store_contexts(pfk_context_tree *tree)
{
    pfk_frame_list frames = {0};
    bool ok = true;
    tree->profile->sample->functions.count = 0;
    for (size_t i = 0; ok && i < tree->context_count; i++)
        ok = !tree->contexts[i].node || store_context(tree, &tree->contexts[i], &frames);
    tree->profile->saturated |= tree->work.saturated;
    free(frames.items);
    return ok;
}

bool pfk_list_children(pfk_context_tree *tree, uint32_t node, pfk_ids *children)
{
    tree->child_order.count = 0;
    for (uint32_t child = tree->links[node].first_child; child; child = tree->links[child].next) {
        const pfk_trie_node *call = &tree->trie.nodes.items[child];
        uint64_t guid = pfk_cached_guid(tree->profile->pool, tree->guids, call->name);
        if (!pfk_vec_push(&tree->child_order,
                          (pfk_sort_item){pfk_llvm_child_order(guid, call->site), child}))
            return false;
    }
    if (!pfk_sort(tree->child_order.items, tree->child_order.count) ||
        !pfk_vec_reserve(children, tree->child_order.count))
        return false;
    for (size_t i = 0; i < tree->child_order.count; i++)
        children->items[children->count++] = (uint32_t)tree->child_order.items[i].value;
    return true;
}

bool pfk_call_weight(pfk_context_tree *tree, uint32_t node, uint64_t *weight)
{
    const pfk_trie_node *call = &tree->trie.nodes.items[node];
    pfk_context *callee = tree->links[node].context;
    pfk_context *caller = tree->links[call->parent].context;
    *weight = 0;
    if (!callee || !caller)
        return true;
    if (!pfk_finish_context(tree, callee) || !pfk_finish_context(tree, caller))
        return false;
    const pfk_function *function = &callee->sum.function;
    const uint64_t *entries = &pfk_head(function)->count;
    if (!*entries &&
        !(entries = pfk_entry_estimates(&tree->estimator, function->records, function->count)))
        return false;
    *weight = *entries;
    uint64_t key = pfk_key(1, PFK_LINE, call->site);
    function = &caller->sum.function;
    for (const pfk_record *target =
             pfk_first_line_from(pfk_head(function) + 1, pfk_end(function), key);
         target < pfk_end(function) && target->key == key; target++)
        if (target->name == call->name)
            *weight = PFK_MAX(*weight, target->count);
    return true;
}

static bool add_samples(pfk_context_tree *tree, pfk_context *sum, const pfk_function *function)
{
    if (!sum->sum.capacity) {
        pfk_function borrowed = sum->sum.function;
        sum->sum = (pfk_sum){0};
        if (!pfk_sum_add(&tree->work, &sum->sum, &borrowed))
            return false;
    }
    return pfk_sum_add(&tree->work, &sum->sum, function);
}

/* Of the attributes, only the decision to inline carries over. */
static bool add_context(pfk_context_tree *tree, pfk_context *context, uint32_t node)
{
    pfk_context *sum = tree->links[node].context;
    context->node = sum ? 0 : node;
    if (!sum) {
        tree->links[node].context = context;
        return true;
    }
    sum->meta.attributes |= context->meta.attributes & PFK_SHOULD_INLINE;
    sum->meta.checksum = sum->meta.checksum ? sum->meta.checksum : context->meta.checksum;
    if (context->in_base && (!tree->trie.nodes.items[node].parent || !sum->in_base))
        return true;
    if (!pfk_finish_context(tree, context) || !add_samples(tree, sum, &context->sum.function))
        return false;
    if (context->sum.capacity)
        pfk_sum_free(&context->sum);
    return true;
}

/* The subtree is cut off first. LLVM does that last, and loses direct recursion's counts. */
bool pfk_promote(pfk_context_tree *tree, uint32_t node)
{
    unlink_node(tree, node);
    tree->moves.count = 0;
    if (!pfk_vec_push(&tree->moves, (pfk_context_move){node, 0}))
        return false;
    while (tree->moves.count) {
        pfk_context_move move = tree->moves.items[--tree->moves.count];
        uint32_t source = move.node, parent = move.new_parent;
        pfk_location site = parent ? tree->trie.nodes.items[source].site : 0;
        uint32_t existing =
            pfk_trie_find(&tree->trie, parent, site, tree->trie.nodes.items[source].name);
        if (!existing) {
            if (!pfk_trie_attach(&tree->trie, source, parent, site))
                return false;
            link_node(tree, source);
            continue;
        }
        if (tree->links[source].context &&
            !add_context(tree, tree->links[source].context, existing))
            return false;
        for (uint32_t child = tree->links[source].first_child; child;
             child = tree->links[child].next)
            if (!pfk_vec_push(&tree->moves, (pfk_context_move){child, existing}))
                return false;
    }
    return true;
}
