/* Scratch memory for the steps of the solver. */
#include "infer/solver/network.h"

#include <string.h>

void *pfk_network_scratch(const pfk_network *net, size_t size)
{
    void *items = pfk_arena_allocate(net->scratch, size);
    return items ? memset(items, 0, size) : NULL;
}

static bool is_before(pfk_sort_item a, pfk_sort_item b)
{
    return a.key != b.key ? a.key < b.key : a.value < b.value;
}

void pfk_heap_push(pfk_heap *heap, pfk_sort_item item)
{
    size_t at = heap->count++;
    for (; at && is_before(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

pfk_sort_item pfk_heap_pop(pfk_heap *heap)
{
    pfk_sort_item *items = heap->items;
    pfk_sort_item least = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && is_before(items[child + 1], items[child]);
        if (!is_before(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return least;
}
