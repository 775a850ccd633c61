#include "remap/bolt/costs.h"

#include "remap/match/features.h"

/* The most that a match costs, by shape. */
#define MOST_FOR_FORK 1.6F
#define MOST_FOR_STRAIGHT 0.4F
#define MOST_FOR_CALL 0.4F
#define OTHER_SHAPE 0.8F
#define INTO_THE_UNKNOWN 1.5F

/* For the callees of two calls. */
#define OTHER_CALLEE 1.7F
#define INDIRECT_AND_DIRECT 0.8F

/* For taking a fork the other way round than its condition or its layout suggests. */
#define AGAINST_SAME_TEST 0.8F
#define AGAINST_CONDITION 0.3F
#define AGAINST_LAYOUT 0.05F
#define AGAINST_SAME_HASH 0.2F
#define AGAINST_BLOCK_LAYOUT 0.1F

#define SKIPPED_CALL 1.6F
#define SKIPPED_EXIT 2.5F
#define SKIPPED_JUMP 0.12F
#define SKIPPED_OPERATION 0.06F
#define MOST_FOR_OPERATIONS 0.5F

/* The parts of a difference, from 0 to 1. */
#define TEST_PART 0.55F
#define CONDITION_PART 0.2F
#define SAME_SOURCE_PART 0.8F   /* where the source says that they are more alike */
#define OTHER_SOURCE_PART 0.55F /* where it says that they are less so, as after any edit */
#define CALLER_PART 0.3F
#define SIZE_PART 0.35F

/* Differences of code. */
#define SAME_OPERATIONS 0.9F
#define OTHER_CONSTANT 0.6F
#define OTHER_NESTING 0.1F
#define SIZE_SLOPE 1.5F
#define OTHER_SIZE 0.15F
#define SIZE_ALONE 0.8F
#define OTHER_NEIGHBOURS 0.05F
#define OTHER_MNEMONICS 0.5F
#define OTHER_OPERANDS 0.15F

/* Differences of places in the source. */
#define OTHER_FUNCTION_SAME_PLACE 0.4F
#define ONLY_SAME_COLUMN 0.8F
#define OTHER_LINE 0.2F
#define OTHER_COLUMN 0.4F
#define ONLY_SAME_FUNCTION 0.75F

static float relative_difference(uint32_t a, uint32_t b)
{
    return a == b ? 0 : (float)(a > b ? a - b : b - a) / (float)PFK_MAX(a, b);
}

static bool have_same_condition(const pfk_machine_mark *old, const pfk_machine_mark *new)
{
    return (old->condition | 1) == (new->condition | 1);
}

static float place_difference(const pfk_node *old, const pfk_node *new, size_t level)
{
    const pfk_source_place *a = &old->mark->source[level];
    const pfk_source_place *b = &new->mark->source[level];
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
static float source_difference(const pfk_node *old, const pfk_node *new)
{
    float own = place_difference(old, new, 0);
    if (!old->functions[1] || !new->functions[1])
        return own;
    return (1 - CALLER_PART) * own + CALLER_PART * place_difference(old, new, 1);
}

static float mark_difference(const pfk_node *old, const pfk_node *new)
{
    const pfk_machine_mark *a = old->mark;
    const pfk_machine_mark *b = new->mark;
    float difference =
        a->hash == b->hash ? 0 : 1 - SAME_OPERATIONS * pfk_jaccard_similarity(a->code, b->code);
    if (a->condition && b->condition)
        difference = (1 - TEST_PART - CONDITION_PART) * difference +
                     (a->test == b->test               ? 0
                      : a->test >> 16 == b->test >> 16 ? OTHER_CONSTANT * TEST_PART
                                                       : TEST_PART) +
                     (have_same_condition(a, b) ? 0 : CONDITION_PART);
    if (!old->functions[0] || !new->functions[0])
        return difference;
    float source = source_difference(old, new);
    return difference +
           (source < difference ? SAME_SOURCE_PART : OTHER_SOURCE_PART) * (source - difference);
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
           SIZE_PART * size_difference(old, new);
}

static float code_difference(const pfk_builds *builds, const pfk_node *old, const pfk_node *new)
{
    if (old->mark && new->mark)
        return mark_difference(old, new);
    if (builds->shares_hashes && old->block->hash && new->block->hash)
        return hash_difference(old->block, new->block);
    return SIZE_ALONE * size_difference(old->block, new->block);
}

/* A profile takes an indirect call with one target for direct. */
static float callee_cost(const pfk_node *old, const pfk_node *new)
{
    if (!old->callee || !new->callee)
        return old->callee || new->callee ? INDIRECT_AND_DIRECT : 0;
    return OTHER_CALLEE * (1 - pfk_callee_similarity(old->callee, new->callee));
}

static bool branches(const pfk_node *node)
{
    return node->shape == PFK_SHAPE_FORK || node->shape == PFK_SHAPE_SWITCH;
}

float pfk_match_cost(const pfk_builds *builds, const pfk_node *old, const pfk_node *new)
{
    if (new->shape == PFK_SHAPE_UNKNOWN)
        return old->count > 0 ? INTO_THE_UNKNOWN : 0;
    if (old->shape != new->shape && !(branches(old) && branches(new)))
        return PFK_NO_MATCH;
    float difference = code_difference(builds, old, new) +
                       (old->is_in_loop == new->is_in_loop ? 0 : OTHER_NESTING);
    if (old->shape == PFK_SHAPE_CALL)
        return MOST_FOR_CALL * difference + callee_cost(old, new);
    if (!branches(old))
        return MOST_FOR_STRAIGHT * difference;
    return MOST_FOR_FORK * difference + (old->shape == new->shape ? 0 : OTHER_SHAPE);
}

float pfk_turn_cost(const pfk_builds *builds, const pfk_node *old, const pfk_node *new,
                    bool crossed)
{
    const pfk_machine_mark *a = old->mark;
    const pfk_machine_mark *b = new->mark;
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

bool pfk_is_unlisted_call(const pfk_builds *builds, const pfk_node *old, const pfk_node *new)
{
    return old->shape == PFK_SHAPE_CALL && builds->shares_hashes && old->block->hash &&
           old->block->instructions == new->block->instructions &&
           !(uint32_t)((old->block->hash ^ new->block->hash) >> 16);
}

float pfk_skip_cost(const pfk_node *node)
{
    uint32_t operations = node->mark ? node->mark->operations : node->block->instructions / 2;
    switch (node->shape) {
    case PFK_SHAPE_CALL:
        return SKIPPED_CALL;
    case PFK_SHAPE_STRAIGHT:
        return SKIPPED_JUMP + PFK_MIN(SKIPPED_OPERATION * (float)operations, MOST_FOR_OPERATIONS);
    case PFK_SHAPE_EXIT:
        return SKIPPED_EXIT;
    default:
        return 1;
    }
}

void pfk_node_keys(const pfk_builds *builds, const pfk_node *node, bool is_old,
                   uint64_t keys[PFK_NODE_KEYS])
{
    const pfk_machine_mark *mark = builds->shares_marks ? node->mark : NULL;
    const pfk_machine_block *block = node->block;
    uint64_t code = mark                    ? mark->hash
                    : builds->shares_hashes ? (uint32_t)(block->hash >> 16)
                                            : block->instructions;
    uint64_t gist = mark                    ? pfk_pair(mark->test, mark->condition | 1U)
                    : builds->shares_hashes ? pfk_opcode_digest(block->hash)
                                            : 0;
    keys[0] = pfk_mix(node->shape, code);
    keys[1] = node->callee ? pfk_callee_key(node->callee, is_old) : pfk_mix(~node->shape, gist);
    keys[2] = mark && node->functions[0]
                  ? pfk_mix(node->shape, pfk_pair(node->functions[0], mark->source[0].column))
                  : 0;
}
