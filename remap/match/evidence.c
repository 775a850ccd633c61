#include "remap/match/evidence.h"

#include "remap/match/features.h"

enum {
    MOST_CALLEES_COMPARED = 16
};

#define LEAST_STAND_IN_AFFINITY 0.55F

/* Scores for the kinds of two spots. */
#define BOTH_ENTRIES 8.0F
#define SAME_CALLEE 4.0F
#define BOTH_INDIRECT 2.4F
#define INDIRECT_AND_TARGET 1.5F
#define BOTH_BLOCKS 0.5F
#define UNSEEN_CALL 0.5F
#define OTHER_CALLEE 0.3F
#define BLOCK_AND_CALL 0.2F
#define IMPOSSIBLE (-100.0F)

/* What is added for their code. Unrelated code has some operations and columns in common. */
#define SAME_CODE 1.0F
#define USUAL_CODE_LIKENESS 0.25F
#define USUAL_COLUMNS_LIKENESS 0.1F

/* And for their functions. */
#define SAME_PROBE 0.6F
#define SAME_PROBE_IN_CALLEE 3.0F /* the whole body has moved, as when a wrapper is added */
#define OTHER_FUNCTION (-0.1F)

float pfk_callee_likeness(const pfk_symbol *old, const pfk_symbol *new)
{
    if (old->partner == new)
        return 1;
    if (!old->traits || old->traits->name.base != new->traits->name.base ||
        !old->traits->name.base || (old->twin && new->twin))
        return 0;
    float affinity = pfk_affinity(old->traits, new->traits);
    return affinity < LEAST_STAND_IN_AFFINITY ? 0 : 0.9F * affinity / (0.3F + affinity);
}

uint64_t pfk_callee_key(const pfk_symbol *callee, bool is_old)
{
    const pfk_symbol *known = is_old && callee->partner ? callee->partner : callee;
    if (known->traits && known->traits->name.base)
        return known->traits->name.base;
    return pfk_mix(known->outline->index, is_old && !callee->partner);
}

const pfk_call *pfk_best_call(const pfk_symbol *callee, const pfk_slot *new, float *likeness)
{
    const pfk_call *best = pfk_call_to(new->outline, new->spot, callee->partner);
    float best_likeness = best ? 1 : 0;
    size_t count = best ? 0 : PFK_MIN(new->spot->call_count, MOST_CALLEES_COMPARED);
    for (size_t i = 0; i < count; i++) {
        const pfk_call *call = &new->outline->calls[new->spot->first_call + i];
        float found = pfk_callee_likeness(callee, call->callee);
        if (found > best_likeness) {
            best = call;
            best_likeness = found;
        }
    }
    if (likeness)
        *likeness = best_likeness;
    return best;
}

bool pfk_calls_anything(const pfk_spot *spot)
{
    return !spot->site || spot->kind == PFK_SITE_INDIRECT_CALL ||
           (spot->kind == PFK_SITE_CALL && !spot->call_count);
}

static float best_callee_likeness(const pfk_slot *old, const pfk_slot *new)
{
    float best = 0;
    for (size_t i = 0; best < 1 && i < old->spot->call_count; i++) {
        float likeness;
        pfk_best_call(old->outline->calls[old->spot->first_call + i].callee, new, &likeness);
        best = PFK_MAX(best, likeness);
    }
    return best;
}

/* A profile has no target for a call that never ran, or that leaves the binary. */
static bool may_leave_no_target(const pfk_slot *old, const pfk_slot *new)
{
    const pfk_call *calls = new->outline->calls + new->spot->first_call;
    return !old->spot->samples || !new->spot->call_count || !calls->callee->function;
}

static float kind_score(pfk_scheme scheme, const pfk_slot *old, const pfk_slot *new)
{
    const pfk_spot *a = old->spot;
    const pfk_spot *b = new->spot;
    if (a->kind == PFK_SITE_BLOCK && b->kind == PFK_SITE_BLOCK)
        return BOTH_BLOCKS;
    if (a->kind == PFK_SITE_BLOCK || b->kind == PFK_SITE_BLOCK) {
        const pfk_spot *block = a->kind == PFK_SITE_BLOCK ? a : b;
        if (scheme == PFK_BY_PROBE && block->site)
            return IMPOSSIBLE;
        return block == a && !a->site && may_leave_no_target(old, new) ? UNSEEN_CALL
                                                                       : BLOCK_AND_CALL;
    }
    float likeness = best_callee_likeness(old, new);
    if (likeness > 0)
        return SAME_CALLEE * likeness;
    if (b->kind == PFK_SITE_INDIRECT_CALL && (a->kind == b->kind || !a->site))
        return a->kind == b->kind ? BOTH_INDIRECT : INDIRECT_AND_TARGET;
    return OTHER_CALLEE;
}

float pfk_set_likeness(uint64_t a, uint64_t b)
{
    return a == b ? 1 : (float)__builtin_popcountll(a & b) / (float)__builtin_popcountll(a | b);
}

static float code_score(const pfk_fingerprint *old, const pfk_fingerprint *new)
{
    float score = old->hash && old->hash == new->hash ? SAME_CODE : 0;
    if (old->code && new->code)
        score += pfk_set_likeness(old->code, new->code) - USUAL_CODE_LIKENESS;
    if (old->columns && new->columns)
        score += pfk_set_likeness(old->columns, new->columns) - USUAL_COLUMNS_LIKENESS;
    return score;
}

static bool is_entry_probe(pfk_scheme scheme, const pfk_slot *slot)
{
    return scheme == PFK_BY_PROBE && !slot->frame && slot->spot->location == pfk_location_at(1, 0);
}

/* Offsets wrap round for code without a line, and for macros and the like from further up. */
static bool is_above_start(const pfk_slot *slot)
{
    return pfk_line_of(slot->spot->location) > PFK_MAX_LINE / 2;
}

static float function_score(const pfk_slot *old, const pfk_slot *new)
{
    bool same_probe = pfk_have_same_shape(old->outline, new->outline) &&
                      old->spot->location == new->spot->location;
    if (!old->frame && !new->frame)
        return same_probe ? SAME_PROBE : 0;
    return OTHER_FUNCTION +
           (same_probe && pfk_is_telling(old->outline->checksum) ? SAME_PROBE_IN_CALLEE : 0);
}

float pfk_slot_score(pfk_scheme scheme, const pfk_slot *old, const pfk_slot *new)
{
    if (is_entry_probe(scheme, old) && is_entry_probe(scheme, new))
        return BOTH_ENTRIES;
    if (scheme == PFK_BY_LINE && is_above_start(old) != is_above_start(new) &&
        !old->spot->call_count)
        return IMPOSSIBLE;
    float score = kind_score(scheme, old, new) + function_score(old, new);
    if (old->spot->site && new->spot->site)
        score += code_score(&old->spot->site->fingerprint, &new->spot->site->fingerprint);
    return score;
}
