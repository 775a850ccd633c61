/*
 * Joining what two profiles by blocks say of one function's code. Each lists only the blocks that
 * ran, so the result lists those of either. Where they disagree, as in the hash of a block whose
 * data moved, the lesser description wins, so that their order does not matter.
 */
#ifndef PFK_MODEL_BOLT_CODE_H
#define PFK_MODEL_BOLT_CODE_H

#include "model/bolt/body.h"

/* Whether the blocks and the probes are in their canonical order. */
bool pfk_is_code_canonical(const pfk_bolt_body *body);

/*
 * Add the id, blocks, inline tree and probes of `source`, in any order, to `sum`, which owns its
 * lists and whose code is canonical or empty. False for lack of memory.
 */
PFK_NODISCARD bool pfk_join_code(pfk_bolt_body *sum, const pfk_bolt_body *source);

/*
 * The order that picks the lesser: that of the numbers' ULEB128 bytes. Any fixed order would do,
 * but another would change the merges that users have stored.
 */
static inline int pfk_compare_as_uleb(uint64_t a, uint64_t b)
{
    for (; a != b; a >>= 7, b >>= 7) {
        uint64_t first = (a & 0x7f) | (a > 0x7f ? 0x80 : 0);
        uint64_t second = (b & 0x7f) | (b > 0x7f ? 0x80 : 0);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return 0;
}

#endif
