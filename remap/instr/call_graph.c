/* One node for each name, and their order by depth-first search. */
#include "remap/instr/call_graph.h"

uint32_t *pfk_callees_first(const pfk_code_version *code)
{
    size_t count = code->symbol_count;
    uint32_t *order = pfk_allocate_zeroed(count, 3 * sizeof *order);
    if (!order)
        return NULL;
    uint32_t *stack = order + count;
    uint32_t *visited = stack + count; /* one more than how many of its calls were followed */
    size_t done = 0;
    /* Recursion is best entered from outside, so those that nothing calls are the first roots. */
    bool *is_called = pfk_allocate_zeroed(count, sizeof *is_called);
    for (size_t i = 0; is_called && i < count; i++)
        for (size_t k = 0; k < code->symbols[i].variant->call_count; k++)
            is_called[code->symbols[i].variant->calls[k].callee - code->symbols] = true;
    for (size_t turn = 0; is_called && turn < 2 * count; turn++) {
        uint32_t root = (uint32_t)(turn % count);
        if (visited[root] || (turn < count && is_called[root]))
            continue;
        stack[0] = root;
        visited[root] = 1;
        for (size_t height = 1; height;) {
            uint32_t caller = stack[height - 1];
            const pfk_variant *variant = code->symbols[caller].variant;
            if (visited[caller] > variant->call_count) {
                order[done++] = stack[--height];
                continue;
            }
            size_t callee = (size_t)(variant->calls[visited[caller]++ - 1].callee - code->symbols);
            if (!visited[callee]) {
                visited[callee] = 1;
                stack[height++] = (uint32_t)callee;
            }
        }
    }
    free(is_called);
    if (done == count)
        return order;
    free(order);
    return NULL;
}

static uint32_t size_difference(const pfk_variant *a, const pfk_variant *b)
{
    return PFK_MAX(a->anchor_count, b->anchor_count) - PFK_MIN(a->anchor_count, b->anchor_count);
}

void pfk_choose_primaries(const pfk_instr_version *new)
{
    for (size_t i = 0; i < new->code.symbol_count; i++) {
        pfk_version_symbol *symbol = &new->code.symbols[i];
        const pfk_instr_symbol *own = &new->symbols[i];
        const pfk_variant *old = symbol->match ? symbol->match->variant : NULL;
        if (!old || !pfk_function_of(old)->key)
            continue;
        for (size_t k = 0; k < own->function_count; k++)
            if (size_difference(old, &own->functions[k].variant) <
                size_difference(old, symbol->variant))
                symbol->variant = &own->functions[k].variant;
        pfk_counted_function *same = pfk_function_with_key(new, symbol, pfk_function_of(old)->key);
        if (same)
            symbol->variant = &same->variant;
    }
}
