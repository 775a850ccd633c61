/*
 * Sparse dynamic programming, as for a heaviest increasing subsequence. The best chain that ends in
 * a candidate extends either the best chain before it, which a Fenwick tree of prefix maxima gives,
 * or the best one with the same shift, which a hash table gives.
 */
#include "remap/match/chain.h"

#include "remap/match/feature_set.h"

/* The best chain that ends in a candidate. Ends are numbered from 1; end 0 is the empty chain. */
struct pfk_chain_end {
    double score;
    uint32_t previous;
};

static bool clear(pfk_ids *ids, size_t count)
{
    ids->count = 0;
    if (!pfk_vec_reserve(ids, count))
        return false;
    memset(ids->items, 0, count * sizeof *ids->items);
    ids->count = count;
    return true;
}

static uint32_t better(const pfk_chainer *chainer, uint32_t a, uint32_t b)
{
    double first = chainer->ends.items[a].score;
    double second = chainer->ends.items[b].score;
    return first > second || (first == second && a < b) ? a : b;
}

/* `best_before` is a Fenwick tree over the new sequence. */
static uint32_t best_before(const pfk_chainer *chainer, size_t new)
{
    uint32_t best = 0;
    for (; new; new &= new - 1)
        best = better(chainer, best, chainer->best_before.items[new]);
    return best;
}

/* `best_by_shift` is a hash table. */
static uint32_t *best_with_shift(pfk_chainer *chainer, const pfk_candidate *candidates,
                                 uint64_t shift)
{
    size_t mask = chainer->best_by_shift.count - 1;
    for (size_t i = pfk_mix(0, shift);; i++) {
        uint32_t *end = &chainer->best_by_shift.items[i & mask];
        if (!*end || candidates[*end - 1].shift == shift)
            return end;
    }
}

static void extend(pfk_chainer *chainer, const pfk_candidate *candidates, size_t index,
                   float jump_cost)
{
    struct pfk_chain_end *ends = chainer->ends.items;
    const pfk_candidate *candidate = &candidates[index];
    uint32_t any = best_before(chainer, candidate->new);
    struct pfk_chain_end best = {ends[any].score - jump_cost, any};
    if (!candidate->shift && best.score <= 0)
        best = (struct pfk_chain_end){0};
    uint32_t steady = *best_with_shift(chainer, candidates, candidate->shift);
    if (steady && ends[steady].score >= best.score)
        best = (struct pfk_chain_end){ends[steady].score, steady};
    best.score += candidate->score;
    ends[index + 1] = best;
}

static void offer(pfk_chainer *chainer, const pfk_candidate *candidates, uint32_t end)
{
    uint32_t *tree = chainer->best_before.items;
    for (size_t i = candidates[end - 1].new + 1; i < chainer->best_before.count; i += i & -i) {
        if (better(chainer, tree[i], end) != end)
            break;
        tree[i] = end;
    }
    uint32_t *steady = best_with_shift(chainer, candidates, candidates[end - 1].shift);
    *steady = *steady ? better(chainer, *steady, end) : end;
}

static bool trace_back(pfk_chainer *chainer, uint32_t last)
{
    const struct pfk_chain_end *ends = chainer->ends.items;
    size_t length = 0;
    for (uint32_t end = last; end; end = ends[end].previous)
        length++;
    if (!clear(&chainer->chain, length))
        return false;
    for (uint32_t end = last; end; end = ends[end].previous)
        chainer->chain.items[--length] = end - 1;
    return true;
}

bool pfk_best_chain(pfk_chainer *chainer, const pfk_candidate *candidates, size_t count,
                    size_t new_count, float jump_cost)
{
    size_t table_size = 4;
    while (table_size < 2 * count)
        table_size *= 2;
    if (count >= UINT32_MAX || !pfk_vec_reserve(&chainer->ends, count + 1) ||
        !clear(&chainer->best_before, new_count + 1) || !clear(&chainer->best_by_shift, table_size))
        return false;
    chainer->ends.items[0] = (struct pfk_chain_end){0};
    /* Candidates of one old item cannot follow each other, so they are offered together. */
    for (size_t first = 0, next = 0; first < count; first = next) {
        for (; next < count && candidates[next].old == candidates[first].old; next++)
            extend(chainer, candidates, next, jump_cost);
        for (size_t i = first; i < next; i++)
            offer(chainer, candidates, (uint32_t)i + 1);
    }
    return trace_back(chainer, best_before(chainer, new_count));
}

void pfk_chainer_free(pfk_chainer *chainer)
{
    free(chainer->ends.items);
    free(chainer->best_before.items);
    free(chainer->best_by_shift.items);
    free(chainer->chain.items);
}
