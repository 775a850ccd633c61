/*
 * An inverted index from callees and the hashes of conditions and blocks to the old functions that
 * ran them. Each feature has one vote, which its functions share, so rare ones decide.
 */
#include "remap/instr/origins.h"

#include "remap/instr/tuning.h"

#define WHOLE_VOTE 720720 /* a multiple of 1 to 16 */

/* 0 if it has none. */
static uint64_t feature_of(const pfk_counted_function *function, size_t anchor, bool is_old)
{
    const pfk_anchor *at = &function->variant.anchors[anchor];
    if (!at->call_count)
        return at->site->fingerprint.hash;
    const pfk_version_symbol *callee = function->variant.calls[at->first_call].callee;
    callee = is_old ? callee : callee->match;
    return callee ? pfk_pair(1, callee->variant->index) : 0;
}

bool pfk_index_origins(pfk_origin_index *index, const pfk_instr_version *old)
{
    index->old = old;
    pfk_feature_list *own = &index->wanted;
    for (size_t i = 0; i < old->functions.count; i++) {
        const pfk_counted_function *function = &old->functions.items[i];
        own->count = 0;
        for (size_t k = 0; function->block_counts && k < function->variant.anchor_count; k++)
            if (function->variant.anchors[k].samples &&
                !pfk_vec_push(own, (pfk_sort_item){feature_of(function, k, true), i}))
                return false;
        if (!pfk_sort_distinct(own->items, &own->count) ||
            !pfk_vec_append(&index->uses, own->items, own->count))
            return false;
    }
    return pfk_sort(index->uses.items, index->uses.count);
}

static bool cast_votes(pfk_origin_index *index, const pfk_counted_function *new)
{
    const pfk_feature_list *uses = &index->uses;
    pfk_feature_list *wanted = &index->wanted;
    wanted->count = index->votes.count = 0;
    for (size_t i = 0; i < new->variant.anchor_count; i++) {
        uint64_t feature = feature_of(new, i, false);
        if (feature && new->evidence->operations[new->operation_of[i]].score <= 0 &&
            !pfk_vec_push(wanted, (pfk_sort_item){feature}))
            return false;
    }
    if (!pfk_sort_distinct(wanted->items, &wanted->count))
        return false;
    for (size_t i = 0; uses->count && i < wanted->count; i++) {
        size_t first = pfk_count_below(uses->items, uses->count, wanted->items[i].key);
        size_t count = pfk_count_below(uses->items, uses->count, wanted->items[i].key + 1) - first;
        for (size_t k = 0; count <= MAX_FUNCTIONS_OF_FEATURE && k < count; k++)
            if (!pfk_vec_push(&index->votes,
                              (pfk_sort_item){uses->items[first + k].value, WHOLE_VOTE / count}))
                return false;
    }
    return pfk_sort(index->votes.items, index->votes.count);
}

bool pfk_find_origin(pfk_origin_index *index, const pfk_counted_function *new,
                     const pfk_counted_function *const *tried, size_t count,
                     const pfk_counted_function **origin)
{
    *origin = NULL;
    if (!cast_votes(index, new))
        return false;
    const pfk_sort_item *votes = index->votes.items;
    double best = MIN_ORIGIN_VOTES * WHOLE_VOTE;
    for (size_t i = 0; i < index->votes.count;) {
        const pfk_counted_function *candidate = &index->old->functions.items[votes[i].key];
        double sum = 0;
        for (uint64_t key = votes[i].key; i < index->votes.count && votes[i].key == key; i++)
            sum += (double)votes[i].value;
        for (size_t k = 0; k < count; k++)
            sum = tried[k] == candidate ? 0 : sum;
        if (sum > best) {
            best = sum;
            *origin = candidate;
        }
    }
    return true;
}

void pfk_origin_index_free(pfk_origin_index *index)
{
    free(index->uses.items);
    free(index->wanted.items);
    free(index->votes.items);
}
