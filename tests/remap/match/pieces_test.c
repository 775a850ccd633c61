/* The algorithms that matching is built from, against slow and plain versions of them. */
#include "tests/support/test.h"

#include "remap/match/chain.h"
#include "remap/match/name.h"
#include "remap/sample/planning/cycle_equivalence.h"

enum {
    SIDE = 7,
    MOST_LINKS = SIDE * SIDE
};

#define JUMP_COST 1.5F

static float step_score(const pfk_candidate *before, const pfk_candidate *candidate)
{
    return candidate->score - ((before ? before->shift : 0) == candidate->shift ? 0 : JUMP_COST);
}

static float best_score(const pfk_candidate *candidates, size_t count)
{
    float ending_in[MOST_LINKS];
    float best = 0;
    for (size_t i = 0; i < count; i++) {
        ending_in[i] = step_score(NULL, &candidates[i]);
        for (size_t k = 0; k < i; k++)
            if (candidates[k].old < candidates[i].old && candidates[k].new < candidates[i].new)
                ending_in[i] = PFK_MAX(ending_in[i],
                                       ending_in[k] + step_score(&candidates[k], &candidates[i]));
        best = PFK_MAX(best, ending_in[i]);
    }
    return best;
}

TEST(the_chain_is_the_best_one)
{
    uint64_t seed = 1;
    pfk_chainer chainer = {0};
    for (int round = 0; round < 500; round++) {
        pfk_candidate candidates[MOST_LINKS];
        size_t count = 0;
        for (uint32_t i = 0; i < MOST_LINKS; i++)
            if (!random_below(&seed, 3))
                candidates[count++] =
                    (pfk_candidate){i / SIDE, i % SIDE, (float)(1 + random_below(&seed, 4)),
                                    (uint64_t)(i % SIDE) - i / SIDE};
        ck_assert(pfk_best_chain(&chainer, candidates, count, SIDE, JUMP_COST));
        float score = 0;
        const pfk_candidate *before = NULL;
        for (size_t i = 0; i < chainer.chain.count; i++) {
            const pfk_candidate *candidate = &candidates[chainer.chain.items[i]];
            ck_assert(!before || (before->old < candidate->old && before->new < candidate->new));
            score += step_score(before, candidate);
            before = candidate;
        }
        ck_assert_float_eq(score, best_score(candidates, count));
    }
    pfk_chainer_free(&chainer);
} END_TEST

TEST(sites_on_the_same_paths_run_in_lockstep)
{
    /* 0; if (...) 1; else 2; 3; while (4) { 5; 6; } 7 */
    const pfk_site sites[8] = {[0].is_entry = true};
    const pfk_edge edges[] = {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 4},
                              {4, 5}, {4, 7}, {5, 6}, {6, 4}};
    const char classes[] = "abcadeeaa";
    uint64_t *labels =
        kept(pfk_cycle_equivalence_labels(&(pfk_body){sites, edges, 8, PFK_COUNT_OF(edges)}));
    for (size_t i = 0; classes[i]; i++)
        for (size_t k = 0; k < i; k++)
            ck_assert_int_eq(labels[i] && labels[i] == labels[k], classes[i] == classes[k]);
} END_TEST

static float similarity(const char *a, const char *b)
{
    pfk_name_parser parser = {0};
    pfk_arena arena = {0};
    pfk_name_parts first;
    pfk_name_parts second;
    ck_assert(pfk_parse_name(&parser, a, strlen(a), &arena, &first));
    ck_assert(pfk_parse_name(&parser, b, strlen(b), &arena, &second));
    float found = pfk_name_similarity(&first, &second);
    pfk_name_parser_free(&parser);
    pfk_arena_free(&arena);
    return found;
}

TEST(names_rank_by_how_much_of_them_is_left)
{
    const char *name = "_ZN3lib5tableIiE8find_keyEc"; /* lib::table<int>::find_key(char) */
    const char *others[] = {
        "_ZN3lib5tableIiE8find_keyEc.llvm.7", "_ZN3lib5tableIiE8find_keyEl",
        "_ZN3lib4listIiE8find_keyEl",         "_ZN3lib5tableIiE7findKeyEc",
        "_ZN3lib5tableIiE5clearEv",           "main",
    };
    for (size_t i = 1; i < PFK_COUNT_OF(others); i++)
        ck_assert_float_gt(similarity(name, others[i - 1]), similarity(name, others[i]));
} END_TEST

TEST(operators_and_destructors_have_bases_of_their_own)
{
    const char *names[] = {"_ZN1AltEi", "_ZN1AlsEi", "_ZN1AgtEi", "_ZN1AptEv",
                           "_ZN1AclEi", "_ZN1AixEi", "_ZN1AC2Ev", "_ZN1AD2Ev"};
    for (size_t i = 0; i < PFK_COUNT_OF(names); i++)
        for (size_t k = 0; k < i; k++)
            ck_assert_float_lt(similarity(names[i], names[k]), 0.4F);
    ck_assert_float_ge(similarity("_ZN1AltEi", "_ZN1AltIlEEbT_"), 0.4F);
    ck_assert_float_ge(similarity("_ZN1AlsEi", "_ZN1AlsIlEEbT_"), 0.4F);
} END_TEST
