/* The input is two bytes of length, .pseudo_probe_desc of that length, and .pseudo_probe. */
#include "fuzz/support.h"
#include "program/probes/probes.h"

enum {
    SMALLEST_DESCRIPTOR = 17
};

static void require_a_tree(const pfk_probes *probes)
{
    for (size_t i = 0; i < probes->nodes.count; i++) {
        const pfk_probe_node *node = &probes->nodes.items[i];
        fuzz_require(node->name && (node->parent < i || node->parent == PFK_NO_PARENT),
                     "a node has a name, and follows its parent");
    }
    for (size_t i = 0; i < probes->probes.count; i++)
        fuzz_require(probes->probes.items[i].node < probes->nodes.count, "a probe has a node");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_pool *pool = size >= 2 ? pfk_pool_new() : NULL;
    if (!pool)
        return 0;
    size_t split = PFK_MIN(2U + data[0] + 256U * data[1], size);
    pfk_probes probes = {0};
    pfk_error err;
    /* Each descriptor's GUID stands for a symbol, whose address is its index. */
    static pfk_symbol symbols[(2 + UINT16_MAX) / SMALLEST_DESCRIPTOR + 1];
    for (size_t i = 0; i <= split / SMALLEST_DESCRIPTOR; i++)
        symbols[i] = (pfk_symbol){"f.1", i};
    if (pfk_read_descriptors(&probes, pool, pfk_cursor_over(data + 2, split - 2, 2, NULL, &err)) &&
        pfk_read_probes(&probes, pool,
                        pfk_cursor_over(data + split, size - split, split, NULL, &err),
                        (pfk_probe_symbols){symbols, probes.by_guid.items, probes.by_guid.count}))
        require_a_tree(&probes);
    else
        fuzz_require(err.offset <= size, "a failure is located");
    pfk_probes_free(&probes);
    pfk_pool_release(pool);
    return 0;
}
