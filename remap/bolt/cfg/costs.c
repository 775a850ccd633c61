/* The costs of matching and skipping anchors. */
#include "remap/bolt/cfg/costs.h"

#include "remap/bolt/constants.h"
#include "remap/match/features.h"

static float relative_difference(uint32_t a, uint32_t b)
{
    return a == b ? 0 : (float)(a > b ? a - b : b - a) / (float)PFK_MAX(a, b);
}

static bool have_same_condition(const pfk_machine_fingerprint *old,
                                const pfk_machine_fingerprint *new)
{
    return (old->condition | 1) == (new->condition | 1);
}

static float place_difference(const pfk_graph_node *old, const pfk_graph_node *new, size_t level)
{
    const pfk_fingerprint_source *a = &old->fingerprint->source[level];
    const pfk_fingerprint_source *b = &new->fingerprint->source[level];
    bool same_function = old->functions[level] == new->functions[level];
    if (a->column == b->column && a->line == b->line)
        return same_function ? 0 : OTHER_FUNCTION_SAME_PLACE;
    if (!same_function)
        return a->column == b->column ? ONLY_SAME_COLUMN : 1;
    return a->column == b->column ? OTHER_LINE
           : a->line == b->line   ? OTHER_COLUMN
                                  : ONLY_SAME_FUNCTION;
}

/* Where it was inlined tells the copies of a small function apart. */
static float source_difference(const pfk_graph_node *old, const pfk_graph_node *new)
{
    float own = place_difference(old, new, 0);
    if (!old->functions[1] || !new->functions[1])
        return own;
    return (1 - CALLER_WEIGHT) * own + CALLER_WEIGHT * place_difference(old, new, 1);
}

static float fingerprint_difference(const pfk_graph_node *old, const pfk_graph_node *new)
{
    const pfk_machine_fingerprint *a = old->fingerprint;
    const pfk_machine_fingerprint *b = new->fingerprint;
    float difference =
        a->hash == b->hash ? 0 : 1 - SAME_OPERATIONS * pfk_jaccard_similarity(a->code, b->code);
    if (a->condition && b->condition)
        difference = (1 - TEST_WEIGHT - CONDITION_WEIGHT) * difference +
                     (a->test == b->test               ? 0
                      : a->test >> 16 == b->test >> 16 ? OTHER_CONSTANT * TEST_WEIGHT
                                                       : TEST_WEIGHT) +
                     (have_same_condition(a, b) ? 0 : CONDITION_WEIGHT);
    if (!old->functions[0] || !new->functions[0])
        return difference;
    float source = source_difference(old, new);
    return difference +
           (source < difference ? SAME_SOURCE_WEIGHT : OTHER_SOURCE_WEIGHT) * (source - difference);
}

static float size_difference(const pfk_machine_block *old, const pfk_machine_block *new)
{
    float difference = relative_difference(old->instructions, new->instructions);
    if (old->size && new->size)
        difference = (difference + relative_difference(old->size, new->size)) / 2;
    return PFK_MIN(difference * SIZE_SLOPE + (difference > 0 ? OTHER_SIZE : 0), 1);
}

/* BOLT's hash has digests of a block's mnemonics, of its whole instructions and of its neighbours.
 */
static float hash_difference(const pfk_machine_block *old, const pfk_machine_block *new)
{
    uint64_t differing = old->hash ^ new->hash;
    float neighbours =
        (float)(!!(differing >> 56) + !!(uint8_t)(differing >> 48)) * OTHER_NEIGHBOURS;
    if (!(uint32_t)(differing >> 16))
        return neighbours;
    return neighbours + (pfk_opcode_digest(differing) ? OTHER_MNEMONICS : OTHER_OPERANDS) +
           SIZE_WEIGHT * size_difference(old, new);
}

static float code_difference(const pfk_build_pair *builds, const pfk_graph_node *old,
                             const pfk_graph_node *new)
{
    if (old->fingerprint && new->fingerprint)
        return fingerprint_difference(old, new);
    if (builds->shares_hashes && old->block->hash && new->block->hash)
        return hash_difference(old->block, new->block);
    return SIZE_ALONE_WEIGHT * size_difference(old->block, new->block);
}

/* A profile takes an indirect call with one target for direct. */
static float callee_cost(const pfk_graph_node *old, const pfk_graph_node *new)
{
    if (!old->callee || !new->callee)
        return old->callee || new->callee ? DIRECT_AS_INDIRECT_COST : 0;
    return OTHER_CALLEE_COST * (1 - pfk_callee_similarity(old->callee, new->callee));
}

static bool branches(const pfk_graph_node *node)
{
    return node->shape == PFK_SHAPE_BRANCH || node->shape == PFK_SHAPE_SWITCH;
}

float pfk_match_cost(const pfk_build_pair *builds, const pfk_graph_node *old,
                     const pfk_graph_node *new)
{
    if (new->shape == PFK_SHAPE_UNKNOWN)
        return old->count > 0 ? UNLISTED_BLOCK_COST : 0;
    if (old->shape != new->shape && !(branches(old) && branches(new)))
        return PFK_NO_MATCH;
    float difference = code_difference(builds, old, new) +
                       (old->is_in_loop == new->is_in_loop ? 0 : OTHER_NESTING);
    if (old->shape == PFK_SHAPE_CALL)
        return CALL_MISMATCH_COST * difference + callee_cost(old, new);
    if (!branches(old))
        return STRAIGHT_MISMATCH_COST * difference;
    return BRANCH_MISMATCH_COST * difference +
           (old->shape == new->shape ? 0 : BRANCH_AS_SWITCH_COST);
}

float pfk_orientation_cost(const pfk_build_pair *builds, const pfk_graph_node *old,
                           const pfk_graph_node *new, bool crossed)
{
    const pfk_machine_fingerprint *a = old->fingerprint;
    const pfk_machine_fingerprint *b = new->fingerprint;
    if (!crossed && !(a && b))
        return 0;
    if (!a || !b)
        return builds->shares_hashes && !(uint32_t)((old->block->hash ^ new->block->hash) >> 16)
                   ? AGAINST_SAME_HASH
                   : AGAINST_BLOCK_LAYOUT;
    if (!a->condition || !have_same_condition(a, b))
        return crossed ? AGAINST_LAYOUT : 0;
    if (crossed == (a->condition != b->condition))
        return 0;
    return a->test == b->test ? AGAINST_SAME_TEST : AGAINST_CONDITION;
}

bool pfk_is_unlisted_call(const pfk_build_pair *builds, const pfk_graph_node *old,
                          const pfk_graph_node *new)
{
    return old->shape == PFK_SHAPE_CALL && builds->shares_hashes && old->block->hash &&
           old->block->instructions == new->block->instructions &&
           !(uint32_t)((old->block->hash ^ new->block->hash) >> 16);
}

float pfk_skip_cost(const pfk_graph_node *node)
{
    uint32_t operations =
        node->fingerprint ? node->fingerprint->operations : node->block->instructions / 2;
    switch (node->shape) {
    case PFK_SHAPE_CALL:
        return SKIPPED_CALL;
    case PFK_SHAPE_STRAIGHT:
        return SKIPPED_JUMP +
               PFK_MIN(SKIPPED_OPERATION * (float)operations, SKIPPED_OPERATIONS_CAP);
    case PFK_SHAPE_EXIT:
        return SKIPPED_EXIT;
    default:
        return 1;
    }
}

void pfk_node_keys(const pfk_build_pair *builds, const pfk_graph_node *node, bool is_old,
                   uint64_t keys[PFK_NODE_KEYS])
{
    const pfk_machine_fingerprint *fingerprint =
        builds->shares_fingerprints ? node->fingerprint : NULL;
    const pfk_machine_block *block = node->block;
    uint64_t code = fingerprint             ? fingerprint->hash
                    : builds->shares_hashes ? (uint32_t)(block->hash >> 16)
                                            : block->instructions;
    uint64_t summary = fingerprint ? pfk_pair(fingerprint->test, fingerprint->condition | 1U)
                       : builds->shares_hashes ? pfk_opcode_digest(block->hash)
                                               : 0;
    keys[0] = pfk_mix(node->shape, code);
    keys[1] = node->callee ? pfk_callee_key(node->callee, is_old) : pfk_mix(~node->shape, summary);
    keys[2] =
        fingerprint && node->functions[0]
            ? pfk_mix(node->shape, pfk_pair(node->functions[0], fingerprint->source[0].column))
            : 0;
    keys[3] = node->case_key;
}
