/*
 * The score is a sum of three terms: for the anchors' kinds and callees, for their machine code,
 * and for the functions that they are in.
 */
#include "remap/match/evidence.h"

#include "remap/match/features.h"
#include "remap/match/tuning.h"

float pfk_callee_similarity(const pfk_version_symbol *old, const pfk_version_symbol *new)
{
    if (old->match == new)
        return 1;
    if (!old->features || old->features->name.base != new->features->name.base ||
        !old->features->name.base || (old->same_name && new->same_name))
        return 0;
    float score = pfk_function_score(old->features, new->features);
    return score < MIN_SUBSTITUTE_SCORE
               ? 0
               : MAX_SUBSTITUTE_SIMILARITY * score / (SUBSTITUTE_SMOOTHING + score);
}

uint64_t pfk_callee_key(const pfk_version_symbol *callee, bool is_old)
{
    const pfk_version_symbol *known = is_old && callee->match ? callee->match : callee;
    if (known->features && known->features->name.base)
        return known->features->name.base;
    return pfk_mix(known->variant->index, is_old && !callee->match);
}

const pfk_call *pfk_best_call(const pfk_version_symbol *callee, const pfk_sequence_item *new,
                              float *similarity)
{
    const pfk_call *best = pfk_call_to(new->variant, new->anchor, callee->match);
    float best_similarity = best ? 1 : 0;
    size_t count = best ? 0 : PFK_MIN(new->anchor->call_count, MAX_CALLEES_COMPARED);
    for (size_t i = 0; i < count; i++) {
        const pfk_call *call = &new->variant->calls[new->anchor->first_call + i];
        float found = pfk_callee_similarity(callee, call->callee);
        if (found > best_similarity) {
            best = call;
            best_similarity = found;
        }
    }
    if (similarity)
        *similarity = best_similarity;
    return best;
}

bool pfk_calls_anything(const pfk_anchor *anchor)
{
    return !anchor->site || anchor->kind == PFK_SITE_INDIRECT_CALL ||
           (anchor->kind == PFK_SITE_CALL && !anchor->call_count);
}

static float best_callee_similarity(const pfk_sequence_item *old, const pfk_sequence_item *new)
{
    float best = 0;
    for (size_t i = 0; best < 1 && i < old->anchor->call_count; i++) {
        float similarity;
        pfk_best_call(old->variant->calls[old->anchor->first_call + i].callee, new, &similarity);
        best = PFK_MAX(best, similarity);
    }
    return best;
}

/* A profile has no target for a call that never ran, or that leaves the binary. */
static bool may_leave_no_target(const pfk_sequence_item *old, const pfk_sequence_item *new)
{
    const pfk_call *calls = new->variant->calls + new->anchor->first_call;
    return !old->anchor->samples || !new->anchor->call_count || !calls->callee->function;
}

static float kind_score(pfk_scheme scheme, const pfk_sequence_item *old,
                        const pfk_sequence_item *new)
{
    const pfk_anchor *a = old->anchor;
    const pfk_anchor *b = new->anchor;
    if (a->kind == PFK_SITE_BLOCK && b->kind == PFK_SITE_BLOCK)
        return BOTH_BLOCKS_SCORE;
    if (a->kind == PFK_SITE_BLOCK || b->kind == PFK_SITE_BLOCK) {
        const pfk_anchor *block = a->kind == PFK_SITE_BLOCK ? a : b;
        if (scheme == PFK_BY_PROBE && block->site)
            return IMPOSSIBLE_SCORE;
        return block == a && !a->site && may_leave_no_target(old, new) ? UNSEEN_CALL_SCORE
                                                                       : BLOCK_AND_CALL_SCORE;
    }
    float similarity = best_callee_similarity(old, new);
    if (similarity > 0)
        return SAME_CALLEE_SCORE * similarity;
    if (b->kind == PFK_SITE_INDIRECT_CALL && (a->kind == b->kind || !a->site))
        return a->kind == b->kind ? BOTH_INDIRECT_SCORE : INDIRECT_AND_TARGET_SCORE;
    return OTHER_CALLEE_SCORE;
}

float pfk_jaccard_similarity(uint64_t a, uint64_t b)
{
    return a == b ? 1 : (float)__builtin_popcountll(a & b) / (float)__builtin_popcountll(a | b);
}

static float code_score(const pfk_fingerprint *old, const pfk_fingerprint *new)
{
    float score = old->hash && old->hash == new->hash ? SAME_CODE_SCORE : 0;
    if (old->code && new->code)
        score += pfk_jaccard_similarity(old->code, new->code) - USUAL_CODE_SIMILARITY;
    if (old->columns && new->columns)
        score += pfk_jaccard_similarity(old->columns, new->columns) - USUAL_COLUMNS_SIMILARITY;
    return score;
}

static bool is_entry_probe(pfk_scheme scheme, const pfk_sequence_item *item)
{
    return scheme == PFK_BY_PROBE && !item->frame &&
           item->anchor->location == pfk_location_at(1, 0);
}

static float function_score(const pfk_sequence_item *old, const pfk_sequence_item *new)
{
    bool same_probe = pfk_have_same_checksum(old->variant, new->variant) &&
                      old->anchor->location == new->anchor->location;
    if (!old->frame && !new->frame)
        return same_probe ? SAME_PROBE_SCORE : 0;
    return OTHER_FUNCTION_SCORE + (same_probe && pfk_is_distinctive(old->variant->checksum)
                                       ? SAME_PROBE_IN_CALLEE_SCORE
                                       : 0);
}

float pfk_anchor_score(pfk_scheme scheme, const pfk_sequence_item *old,
                       const pfk_sequence_item *new)
{
    if (is_entry_probe(scheme, old) && is_entry_probe(scheme, new))
        return BOTH_ENTRIES_SCORE;
    if (scheme == PFK_BY_LINE &&
        pfk_is_above_start(old->anchor) != pfk_is_above_start(new->anchor) &&
        !old->anchor->call_count)
        return IMPOSSIBLE_SCORE;
    float score = kind_score(scheme, old, new) + function_score(old, new);
    if (old->anchor->site && new->anchor->site)
        score += code_score(&old->anchor->site->fingerprint, &new->anchor->site->fingerprint);
    return score;
}
