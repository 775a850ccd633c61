#include "remap/match/align.h"

enum {
    ALL_PAIRS_LIMIT = 1 << 14, /* above this, only slots near the anchors' line are compared */
    ANCHOR_REACH = 4,          /* how many repeats of a callee may have come or gone */
    MANY_REPEATS = 1 << 16,    /* above this, none: the band finds those that did */
    BAND_REACH = 12,
    WINDOW_LINKS =
        1 << 20, /* so many links are cut down to their best chain before more are made */
};

/* In the units of pfk_slot_score(). */
#define JUMP_COST 0.5F         /* for each change in how far the locations have moved */
#define DISPLACING_MARGIN 1.5F /* by which a match out of order has to beat those in its way */
#define STEADY_NEIGHBOUR 0.6F
#define LEAST_TO_GROW 0.45F /* for a match that is only next to another */

bool pfk_list_slots(pfk_slots *slots, const pfk_outline *outline)
{
    slots->count = 0;
    if (!pfk_vec_reserve(slots, outline->spot_count))
        return false;
    for (size_t i = 0; i < outline->spot_count; i++)
        slots->items[slots->count++] = (pfk_slot){outline, &outline->spots[i], 0, PFK_NONE};
    return true;
}

static uint64_t shift_between(const pfk_slot *old, const pfk_slot *new)
{
    uint64_t frames = old->frame || new->frame ? pfk_mix(old->frame, new->frame) : 0;
    return frames + new->spot->location - old->spot->location;
}

static pfk_link link_between(const pfk_aligner *aligner, size_t old_index, size_t new_index)
{
    const pfk_slot *old = &aligner->old.items[old_index];
    const pfk_slot *new = &aligner->new.items[new_index];
    return (pfk_link){(uint32_t)old_index, (uint32_t)new_index,
                      pfk_slot_score(aligner->scheme, old, new), shift_between(old, new)};
}

/* Link an old slot with the new ones in [first, end). */
static bool link_range(pfk_aligner *aligner, size_t old, size_t first, size_t end)
{
    for (size_t new = first; new < PFK_MIN(end, aligner->new.count); new++) {
        pfk_link link = link_between(aligner, old, new);
        if (link.score > 0 && !pfk_vec_push(&aligner->links, link))
            return false;
    }
    return true;
}

/* What makes each slot an anchor, sorted, with the slot's index as the value. */
static bool list_keys(const pfk_slots *slots, bool is_old, pfk_bag_builder *keys)
{
    keys->count = 0;
    for (size_t i = 0; i < slots->count; i++) {
        const pfk_slot *slot = &slots->items[i];
        const pfk_spot *spot = slot->spot;
        for (size_t k = 0; k < spot->call_count; k++) {
            uint64_t key =
                pfk_callee_key(slot->outline->calls[spot->first_call + k].callee, is_old);
            if (!pfk_vec_push(keys, (pfk_sort_item){key, i}))
                return false;
        }
        uint64_t code = spot->site && !spot->call_count ? spot->site->fingerprint.hash : 0;
        uint64_t key = spot->kind == PFK_SITE_INDIRECT_CALL ? 1 : code;
        if (key && !pfk_vec_push(keys, (pfk_sort_item){key, i}))
            return false;
    }
    return pfk_sort(keys->items, keys->count);
}

static size_t run_of(const pfk_bag_builder *keys, size_t first, uint64_t key)
{
    size_t end = first;
    while (end < keys->count && keys->items[end].key == key)
        end++;
    return end - first;
}

/* The nth old use of a key may match the new ones that are about nth, from either end. */
static bool link_repeats(pfk_aligner *aligner, const pfk_sort_item *old, size_t old_count,
                         const pfk_sort_item *new, size_t new_count)
{
    ptrdiff_t reach = old_count > MANY_REPEATS ? 0 : ANCHOR_REACH;
    for (size_t i = 0; i < old_count; i++) {
        ptrdiff_t from_end = (ptrdiff_t)(new_count + i) - (ptrdiff_t)old_count;
        ptrdiff_t centres[] = {PFK_MIN((ptrdiff_t)i, from_end), PFK_MAX((ptrdiff_t)i, from_end)};
        ptrdiff_t k = 0;
        for (size_t c = 0; c < PFK_COUNT_OF(centres); c++) {
            for (k = PFK_MAX(k, centres[c] - reach);
                 k <= centres[c] + reach && k < (ptrdiff_t)new_count; k++) {
                pfk_link link = link_between(aligner, old[i].value, new[k].value);
                if (link.score > 1 && !pfk_vec_push(&aligner->anchors, link))
                    return false;
            }
        }
    }
    return true;
}

static int compare_places(const void *a, const void *b)
{
    const pfk_link *first = a;
    const pfk_link *second = b;
    if (first->old != second->old)
        return first->old < second->old ? -1 : 1;
    return (first->new > second->new) - (first->new < second->new);
}

static bool link_anchors(pfk_aligner *aligner)
{
    pfk_bag_builder *old = &aligner->old_keys;
    pfk_bag_builder *new = &aligner->new_keys;
    if (!list_keys(&aligner->old, true, old) || !list_keys(&aligner->new, false, new))
        return false;
    for (size_t i = 0, count; i < old->count; i += count) {
        uint64_t key = old->items[i].key;
        size_t first = pfk_count_below(new->items, new->count, key);
        count = run_of(old, i, key);
        if (!link_repeats(aligner, old->items + i, count, new->items + first,
                          run_of(new, first, key)))
            return false;
    }
    if (aligner->anchors.count)
        qsort(aligner->anchors.items, aligner->anchors.count, sizeof(pfk_link), compare_places);
    return true;
}

static size_t less(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

/* Link an old slot with the new ones near any of three. */
static bool link_around(pfk_aligner *aligner, size_t old, size_t a, size_t b, size_t c)
{
    size_t low = PFK_MIN(a, PFK_MIN(b, c));
    size_t high = PFK_MAX(a, PFK_MAX(b, c));
    size_t centres[] = {low, a + b + c - low - high, high};
    for (size_t i = 0, done = 0; i < PFK_COUNT_OF(centres); done = centres[i++] + BAND_REACH)
        if (!link_range(aligner, old, PFK_MAX(less(centres[i], BAND_REACH), done),
                        centres[i] + BAND_REACH))
            return false;
    return true;
}

/* From `new` on, the first slot that is not too early for `old` to have moved as `before` did. */
static size_t keep_pace(const pfk_aligner *aligner, size_t old, size_t new, pfk_link before,
                        pfk_link after)
{
    const pfk_slot *slot = &aligner->old.items[old];
    const pfk_slot *news = aligner->new.items;
    while (new < after.new && !slot->frame &&
           (news[new].frame || (int64_t)(shift_between(slot, &news[new]) - before.shift) < 0))
        new++;
    return new;
}

/* Keep only the best chain of the links from `first` on. */
static bool prune_links(pfk_aligner *aligner, size_t first)
{
    const pfk_ids *chain = &aligner->chainer.chain;
    pfk_link *links = aligner->links.items + first;
    if (!pfk_best_chain(&aligner->chainer, links, aligner->links.count - first, aligner->new.count,
                        JUMP_COST))
        return false;
    for (size_t i = 0; i < chain->count; i++)
        links[i] = links[chain->items[i]];
    aligner->links.count = first + chain->count;
    return true;
}

/*
 * Link each old slot with those near where the anchors would put it: as many slots after the one
 * before, as many before the one after, or moved as far as the one before.
 */
static bool link_near_anchors(pfk_aligner *aligner)
{
    pfk_ids *guide = &aligner->guide;
    if (!link_anchors(aligner) ||
        !pfk_best_chain(&aligner->chainer, aligner->anchors.items, aligner->anchors.count,
                        aligner->new.count, JUMP_COST))
        return false;
    pfk_ids spare = *guide;
    *guide = aligner->chainer.chain;
    aligner->chainer.chain = spare;
    size_t window = 0; /* it starts with the last link that was kept, whose shift it may continue */
    pfk_link before = {0};
    pfk_link end = {(uint32_t)aligner->old.count, (uint32_t)aligner->new.count};
    for (size_t old = 0, next = 0, in_pace = 0; old < aligner->old.count; old++) {
        pfk_link after = next < guide->count ? aligner->anchors.items[guide->items[next]] : end;
        in_pace = keep_pace(aligner, old, in_pace, before, after);
        if (!link_around(aligner, old, before.new + (old - before.old),
                         less(after.new, after.old - old), in_pace))
            return false;
        if (aligner->links.count - window > WINDOW_LINKS) {
            if (!prune_links(aligner, window))
                return false;
            window = less(aligner->links.count, 1);
        }
        if (old == after.old) {
            before = after;
            in_pace = after.new;
            next++;
        }
    }
    return true;
}

static bool link_slots(pfk_aligner *aligner)
{
    aligner->links.count = aligner->anchors.count = 0;
    if (aligner->old.count * aligner->new.count > ALL_PAIRS_LIMIT)
        return link_near_anchors(aligner);
    for (size_t old = 0; old < aligner->old.count; old++)
        if (!link_range(aligner, old, 0, aligner->new.count))
            return false;
    return true;
}

static bool is_free(const pfk_aligner *aligner, size_t old, size_t new)
{
    return old < aligner->old.count && new < aligner->new.count &&
           aligner->old.items[old].mate == PFK_NONE && aligner->new.items[new].mate == PFK_NONE;
}

static void part(pfk_slot *slot)
{
    slot->mate = PFK_NONE;
    slot->score = 0;
}

static void mate(pfk_aligner *aligner, pfk_link link)
{
    pfk_slot *old = &aligner->old.items[link.old];
    pfk_slot *new = &aligner->new.items[link.new];
    if (old->mate != PFK_NONE)
        part(&aligner->new.items[old->mate]);
    if (new->mate != PFK_NONE)
        part(&aligner->old.items[new->mate]);
    old->mate = link.new;
    new->mate = link.old;
    old->score = new->score = link.score;
}

/* Match the free neighbours of a match in one direction, which is 1 or SIZE_MAX. */
static void grow(pfk_aligner *aligner, size_t old, size_t new, size_t step)
{
    for (; is_free(aligner, old + step, new + step); old += step, new += step) {
        pfk_link link = link_between(aligner, old + step, new + step);
        if (link.score < LEAST_TO_GROW)
            return;
        mate(aligner, link);
    }
}

static int compare_scores(const void *a, const void *b)
{
    const pfk_link *first = a;
    const pfk_link *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return compare_places(a, b);
}

static bool can_displace(const pfk_aligner *aligner, pfk_link link)
{
    float held = PFK_MAX(aligner->old.items[link.old].score, aligner->new.items[link.new].score);
    return link.score >= PFK_STRONG && held + DISPLACING_MARGIN <= link.score;
}

/* A block's probe comes right before those of its calls. */
static void bring_block_along(pfk_aligner *aligner, pfk_link call)
{
    if (aligner->scheme != PFK_BY_PROBE || !call.old || !call.new)
        return;
    const pfk_slot *old = &aligner->old.items[call.old - 1];
    const pfk_slot *new = &aligner->new.items[call.new - 1];
    if (old[1].spot->kind != PFK_SITE_BLOCK && old->spot->kind == PFK_SITE_BLOCK &&
        new->spot->kind == PFK_SITE_BLOCK && PFK_MAX(old->score, new->score) < PFK_STRONG)
        mate(aligner, link_between(aligner, call.old - 1, call.new - 1));
}

/* Code that has moved: strong matches out of order, each with its neighbours. */
static bool match_moved(pfk_aligner *aligner)
{
    for (size_t i = 0; i < aligner->links.count; i++)
        if (can_displace(aligner, aligner->links.items[i]) &&
            !pfk_vec_push(&aligner->anchors, aligner->links.items[i]))
            return false;
    pfk_link *links = aligner->anchors.items;
    size_t count = 0;
    if (aligner->anchors.count)
        qsort(links, aligner->anchors.count, sizeof *links, compare_scores);
    for (size_t i = 0; i < aligner->anchors.count; i++) {
        if (can_displace(aligner, links[i])) {
            mate(aligner, links[i]);
            links[count++] = links[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        bring_block_along(aligner, links[i]);
    for (size_t i = 0; i < count; i++) {
        grow(aligner, links[i].old, links[i].new, SIZE_MAX);
        grow(aligner, links[i].old, links[i].new, 1);
    }
    return true;
}

bool pfk_align(pfk_aligner *aligner)
{
    const pfk_ids *chain = &aligner->chainer.chain;
    if (!link_slots(aligner) ||
        !pfk_best_chain(&aligner->chainer, aligner->links.items, aligner->links.count,
                        aligner->new.count, JUMP_COST))
        return false;
    for (size_t i = 0; i < chain->count; i++)
        mate(aligner, aligner->links.items[chain->items[i]]);
    if (!match_moved(aligner))
        return false;
    for (size_t i = 0; i < chain->count; i++) {
        pfk_link link = aligner->links.items[chain->items[i]];
        if (aligner->old.items[link.old].mate != link.new)
            continue;
        grow(aligner, link.old, link.new, 1);
        grow(aligner, link.old, link.new, SIZE_MAX);
    }
    grow(aligner, SIZE_MAX, SIZE_MAX, 1);
    grow(aligner, aligner->old.count, aligner->new.count, SIZE_MAX);
    return true;
}

/* A match is borne out by neighbours that have moved just as far. */
static float strength_of(const pfk_aligner *aligner, size_t index)
{
    const pfk_slot *slots = aligner->old.items;
    if (slots[index].mate == PFK_NONE)
        return 0;
    float strength = slots[index].score;
    uint64_t shift = shift_between(&slots[index], &aligner->new.items[slots[index].mate]);
    for (size_t other = index - 1; other != index + 3; other += 2)
        if (other < aligner->old.count && slots[other].mate != PFK_NONE &&
            shift_between(&slots[other], &aligner->new.items[slots[other].mate]) == shift)
            strength += STEADY_NEIGHBOUR;
    return strength;
}

float pfk_confidence(const pfk_aligner *aligner)
{
    float sum = 0;
    for (size_t i = 0; i < aligner->old.count; i++)
        if (aligner->old.items[i].mate != PFK_NONE)
            sum += 1 + PFK_MIN(strength_of(aligner, i) / PFK_STRONG, 1);
    return sum > 0 ? sum / (float)(aligner->old.count + aligner->new.count) : 0;
}

float pfk_gain_over_staying(const pfk_aligner *aligner, const pfk_outline *new)
{
    float gain = 0;
    for (size_t i = 0; i < aligner->old.count; i++) {
        const pfk_slot *slot = &aligner->old.items[i];
        pfk_slot same = {new, slot->frame ? NULL : pfk_spot_at(new, slot->spot->location)};
        if (slot->mate != PFK_NONE) {
            const pfk_spot *mate = aligner->new.items[slot->mate].spot;
            /* Discriminators count up on every line, so any two runs of them look steady. */
            bool is_steady =
                strength_of(aligner, i) > slot->score &&
                pfk_discriminator_of(mate->location) == pfk_discriminator_of(slot->spot->location);
            if (mate == same.spot)
                continue;
            gain += is_steady ? slot->score : 0;
        }
        if (same.spot)
            gain -= pfk_slot_score(aligner->scheme, slot, &same);
    }
    return gain;
}

void pfk_part_weak_mates(pfk_aligner *aligner)
{
    for (size_t i = 1; i < aligner->old.count; i++) {
        pfk_slot *slot = &aligner->old.items[i];
        if (slot->mate != PFK_NONE && strength_of(aligner, i) < PFK_WEAK) {
            part(&aligner->new.items[slot->mate]);
            part(slot);
        }
    }
}

void pfk_aligner_free(pfk_aligner *aligner)
{
    free(aligner->old.items);
    free(aligner->new.items);
    free(aligner->links.items);
    free(aligner->anchors.items);
    free(aligner->guide.items);
    free(aligner->old_keys.items);
    free(aligner->new_keys.items);
    pfk_chainer_free(&aligner->chainer);
}
