/*
 * Instances are found by their parent, callee and call site, in a hash table of their indices.
 * An instruction's scope is found by
 * a sweep over the scopes' address ranges, with a stack of those that are open.
 */
#include "program/locations/inline_tree.h"

typedef struct pfk_node_instance {
    uint32_t function; /* in whose tree the node was last met */
    uint32_t instance;
} node_instance;

void pfk_tree_free(pfk_inline_tree *tree)
{
    free(tree->instances.items);
    free(tree->origins.items);
    free(tree->scope_instances.items);
    free(tree->calls.items);
    free(tree->node_instances);
    free(tree->runs.items);
    free(tree->run_order.items);
    free(tree->span_order.items);
    free(tree->stack.items);
}

pfk_location pfk_line_location(const pfk_unit *unit, const pfk_scope *scope, uint32_t line,
                               uint32_t discriminator)
{
    return pfk_location_at((line - scope->function.line) & PFK_MAX_LINE,
                           pfk_decode_discriminator(unit->encoding, discriminator).base);
}

bool pfk_tree_begin(pfk_inline_tree *tree, const pfk_symbol_index *symbol_index, uint32_t name)
{
    tree->symbol_index = symbol_index;
    tree->instances.count = tree->runs.count = tree->run_order.count = 0;
    tree->calls.count = 0;
    if (!tree->node_instances)
        tree->node_instances = calloc(symbol_index->probes.nodes.count + 1, sizeof(node_instance));
    return tree->node_instances && pfk_vec_push(&tree->instances, (pfk_instance){.name = name});
}

/* A call is known by its probe if it has one, else by its line. */
static uint64_t site_key(const pfk_instance *call)
{
    pfk_scheme scheme = call->called_at[PFK_BY_PROBE] ? PFK_BY_PROBE : PFK_BY_LINE;
    return call->called_at[scheme] * PFK_SCHEMES + scheme;
}

/* The slot that has the index of this call, or the free one where it belongs. */
static uint32_t *slot_of(const pfk_inline_tree *tree, const pfk_instance *call)
{
    for (uint64_t i = pfk_mix(pfk_pair(call->parent, call->name), site_key(call));; i++) {
        uint32_t *slot = &tree->calls.items[i & (tree->calls.count - 1)];
        const pfk_instance *known = &tree->instances.items[*slot];
        if (!*slot || (known->name == call->name && known->parent == call->parent &&
                       site_key(known) == site_key(call)))
            return slot;
    }
}

static bool grow_calls(pfk_inline_tree *tree)
{
    size_t size = PFK_MAX(4 * tree->calls.count, 64);
    tree->calls.count = 0;
    if (!pfk_vec_reserve(&tree->calls, size))
        return false;
    memset(tree->calls.items, 0, size * sizeof(uint32_t));
    tree->calls.count = size;
    for (uint32_t i = 1; i < tree->instances.count; i++)
        *slot_of(tree, &tree->instances.items[i]) = i;
    return true;
}

static bool find_instance(pfk_inline_tree *tree, pfk_instance call, uint32_t *index)
{
    if (2 * tree->instances.count > tree->calls.count && !grow_calls(tree))
        return false;
    uint32_t *slot = slot_of(tree, &call);
    if (!*slot && pfk_vec_push(&tree->instances, call))
        *slot = (uint32_t)tree->instances.count - 1;
    return (*index = *slot);
}

bool pfk_instance_of_node(pfk_inline_tree *tree, uint32_t node, uint32_t *instance)
{
    const pfk_probe_node *nodes = tree->symbol_index->probes.nodes.items;
    uint32_t function = tree->instances.items[0].name;
    for (; node != PFK_NO_PARENT && tree->node_instances[node].function != function;
         node = nodes[node].parent)
        if (!pfk_vec_push(&tree->stack, node))
            return false;
    *instance = node == PFK_NO_PARENT ? 0 : tree->node_instances[node].instance;
    while (tree->stack.count) {
        node = tree->stack.items[--tree->stack.count];
        pfk_instance call = {nodes[node].name, *instance,
                             .called_at[PFK_BY_PROBE] = pfk_location_at(nodes[node].site, 0)};
        bool is_root = nodes[node].parent == PFK_NO_PARENT && call.name == function;
        if (!is_root && !find_instance(tree, call, instance))
            return false;
        tree->node_instances[node] = (node_instance){function, *instance};
    }
    return true;
}

static bool add_scopes(pfk_inline_tree *tree, const pfk_binary_function *binary_function)
{
    const pfk_scope *scopes = pfk_scopes_of(binary_function);
    size_t count = pfk_inlining_of(binary_function)->scope_count;
    if (!pfk_vec_reserve(&tree->scope_instances, count))
        return false;
    uint32_t *instances = tree->scope_instances.items;
    instances[0] = 0;
    for (size_t i = 1; i < count; i++) {
        const pfk_scope *scope = &scopes[i];
        pfk_instance call = {scope->function.name, instances[scope->parent]};
        call.called_at[PFK_BY_LINE] =
            pfk_line_location(binary_function->unit, &scopes[scope->parent], scope->call_line,
                              scope->call_discriminator);
        if (tree->symbol_index->probes.probes.count && !binary_function->unit->gcc_version)
            call.called_at[PFK_BY_PROBE] =
                pfk_location_at(pfk_probe_in(scope->call_discriminator), 0);
        if (!find_instance(tree, call, &instances[i]))
            return false;
    }
    return true;
}

/* The stack holds the spans that have begun, the innermost on top. */
static bool open_span(pfk_ids *stack, uint32_t span)
{
    if (!pfk_vec_push(stack, span))
        return false;
    for (size_t i = stack->count - 1; i && stack->items[i - 1] > span; i--) {
        stack->items[i] = stack->items[i - 1];
        stack->items[i - 1] = span;
    }
    return true;
}

static void close_spans(pfk_ids *stack, const pfk_scope_range *spans, uint64_t address)
{
    while (stack->count && spans[stack->items[stack->count - 1]].range.end <= address)
        stack->count--;
}

static bool find_origins(pfk_inline_tree *tree, const pfk_binary_function *binary_function,
                         const pfk_instructions *code)
{
    const pfk_scope_range *spans = pfk_inlining_of(binary_function)->spans;
    size_t count = pfk_inlining_of(binary_function)->span_count;
    if (!pfk_vec_reserve(&tree->span_order, count))
        return false;
    pfk_sort_item *order = tree->span_order.items;
    for (size_t i = 0; i < count; i++)
        order[i] = (pfk_sort_item){spans[i].range.start, i};
    if (!pfk_sort(order, count))
        return false;
    pfk_ids *stack = &tree->stack;
    const pfk_line_row *row = NULL;
    for (size_t i = 0, next = 0; i < code->count; i++) {
        uint64_t address = code->items[i].address;
        close_spans(stack, spans, address);
        for (; next < count && order[next].key <= address; next++)
            if (spans[order[next].value].range.end > address &&
                !open_span(stack, (uint32_t)order[next].value))
                return false;
        uint32_t scope = stack->count ? spans[stack->items[stack->count - 1]].scope : 0;
        row = pfk_row_at(pfk_lines_of(binary_function->unit), address, row);
        tree->origins.items[i] = (pfk_origin){scope, tree->scope_instances.items[scope], row};
    }
    stack->count = 0;
    return true;
}

static bool add_runs(pfk_inline_tree *tree, const pfk_instructions *code)
{
    const pfk_origin *origins = tree->origins.items;
    for (size_t i = 0; i < code->count;) {
        uint32_t instance = origins[i].instance;
        pfk_range run = {code->items[i].address, code->items[i].address};
        for (; i < code->count && origins[i].instance == instance &&
               code->items[i].address == run.end;
             i++)
            run.end += code->items[i].size;
        if (!pfk_vec_push(&tree->run_order, (pfk_sort_item){run.start, (uint64_t)instance << 32 |
                                                                           tree->runs.count}) ||
            !pfk_vec_push(&tree->runs, run))
            return false;
    }
    return true;
}

bool pfk_tree_add(pfk_inline_tree *tree, const pfk_binary_function *binary_function,
                  const pfk_instructions *code)
{
    if (!pfk_vec_reserve(&tree->origins, code->count))
        return false;
    if (!binary_function->unit)
        memset(tree->origins.items, 0, code->count * sizeof(pfk_origin));
    else if (!add_scopes(tree, binary_function) || !find_origins(tree, binary_function, code))
        return false;
    return add_runs(tree, code);
}

bool pfk_tree_finish(pfk_inline_tree *tree, pfk_arena *arena, pfk_program_function *function)
{
    pfk_sort_item *order = tree->run_order.items;
    size_t count = tree->runs.count;
    pfk_range *ranges = pfk_arena_allocate(arena, count * sizeof *ranges);
    if (!ranges || !pfk_sort(order, count))
        return false;
    for (size_t i = 0; i < count; i++)
        order[i].key = order[i].value >> 32;
    if (!pfk_sort(order, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        pfk_instance *instance = &tree->instances.items[order[i].key];
        ranges[i] = tree->runs.items[(uint32_t)order[i].value];
        instance->size += ranges[i].end - ranges[i].start;
        if (!instance->range_count++)
            instance->ranges = &ranges[i];
    }
    return pfk_set_instances(function, tree->symbol_index->pool, arena, tree->instances.items,
                             tree->instances.count);
}
