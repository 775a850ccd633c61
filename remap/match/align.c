/*
 * Sequence alignment by seeding, chaining and extending.
 *
 * Short sequences score all pairs. Long ones are first seeded with the anchors that share a callee
 * or a code hash, and only bands along the best chain of seeds are scored. The best chain of the
 * candidates gives the matches in order. Strong matches out of order follow, for code that has
 * moved. Last, each match is extended over its unmatched neighbours.
 */
#include "remap/match/align.h"

#include "remap/match/tuning.h"

bool pfk_list_anchors(pfk_sequence *sequence, const pfk_variant *variant)
{
    sequence->count = 0;
    if (!pfk_vec_reserve(sequence, variant->anchor_count))
        return false;
    for (size_t i = 0; i < variant->anchor_count; i++)
        sequence->items[sequence->count++] =
            (pfk_sequence_item){variant, &variant->anchors[i], 0, PFK_NONE};
    return true;
}

static uint64_t shift_between(const pfk_sequence_item *old, const pfk_sequence_item *new)
{
    uint64_t frames = old->frame || new->frame ? pfk_mix(old->frame, new->frame) : 0;
    return frames + new->anchor->location - old->anchor->location;
}

static pfk_candidate candidate_between(const pfk_aligner *aligner, size_t old_index,
                                       size_t new_index)
{
    const pfk_sequence_item *old = &aligner->old.items[old_index];
    const pfk_sequence_item *new = &aligner->new.items[new_index];
    return (pfk_candidate){(uint32_t)old_index, (uint32_t)new_index,
                           pfk_anchor_score(aligner->scheme, old, new), shift_between(old, new)};
}

/* Add the candidates of an old item with the new ones in [first, end). */
static bool add_candidates(pfk_aligner *aligner, size_t old, size_t first, size_t end)
{
    for (size_t new = first; new < PFK_MIN(end, aligner->new.count); new++) {
        pfk_candidate candidate = candidate_between(aligner, old, new);
        if (candidate.score > 0 && !pfk_vec_push(&aligner->candidates, candidate))
            return false;
    }
    return true;
}

/*
 * The keys by which items are seeded, sorted: callees, or else the code hash. Values are the items'
 * indices.
 */
static bool list_keys(const pfk_sequence *sequence, bool is_old, pfk_feature_list *keys)
{
    keys->count = 0;
    for (size_t i = 0; i < sequence->count; i++) {
        const pfk_sequence_item *item = &sequence->items[i];
        const pfk_anchor *anchor = item->anchor;
        for (size_t k = 0; k < anchor->call_count; k++) {
            uint64_t key =
                pfk_callee_key(item->variant->calls[anchor->first_call + k].callee, is_old);
            if (!pfk_vec_push(keys, (pfk_sort_item){key, i}))
                return false;
        }
        uint64_t code = anchor->site && !anchor->call_count ? anchor->site->fingerprint.hash : 0;
        uint64_t key = anchor->kind == PFK_SITE_INDIRECT_CALL ? 1 : code;
        if (key && !pfk_vec_push(keys, (pfk_sort_item){key, i}))
            return false;
    }
    return pfk_sort(keys->items, keys->count);
}

static size_t run_of(const pfk_feature_list *keys, size_t first, uint64_t key)
{
    size_t end = first;
    while (end < keys->count && keys->items[end].key == key)
        end++;
    return end - first;
}

/*
 * The nth old use of a key is seeded with the new uses that are about nth, counted from either end.
 */
static bool seed_repeats(pfk_aligner *aligner, const pfk_sort_item *old, size_t old_count,
                         const pfk_sort_item *new, size_t new_count)
{
    ptrdiff_t reach = old_count > MANY_REPEATS ? 0 : SEED_REACH;
    for (size_t i = 0; i < old_count; i++) {
        ptrdiff_t from_end = (ptrdiff_t)(new_count + i) - (ptrdiff_t)old_count;
        ptrdiff_t centres[] = {PFK_MIN((ptrdiff_t)i, from_end), PFK_MAX((ptrdiff_t)i, from_end)};
        ptrdiff_t k = 0;
        for (size_t c = 0; c < PFK_COUNT_OF(centres); c++) {
            for (k = PFK_MAX(k, centres[c] - reach);
                 k <= centres[c] + reach && k < (ptrdiff_t)new_count; k++) {
                pfk_candidate candidate = candidate_between(aligner, old[i].value, new[k].value);
                if (candidate.score > 1 && !pfk_vec_push(&aligner->seeds, candidate))
                    return false;
            }
        }
    }
    return true;
}

static int compare_indices(const void *a, const void *b)
{
    const pfk_candidate *first = a;
    const pfk_candidate *second = b;
    if (first->old != second->old)
        return first->old < second->old ? -1 : 1;
    return (first->new > second->new) - (first->new < second->new);
}

static bool find_seeds(pfk_aligner *aligner)
{
    pfk_feature_list *old = &aligner->old_keys;
    pfk_feature_list *new = &aligner->new_keys;
    if (!list_keys(&aligner->old, true, old) || !list_keys(&aligner->new, false, new))
        return false;
    for (size_t i = 0, count; i < old->count; i += count) {
        uint64_t key = old->items[i].key;
        size_t first = pfk_count_below(new->items, new->count, key);
        count = run_of(old, i, key);
        if (!seed_repeats(aligner, old->items + i, count, new->items + first,
                          run_of(new, first, key)))
            return false;
    }
    if (aligner->seeds.count)
        qsort(aligner->seeds.items, aligner->seeds.count, sizeof(pfk_candidate), compare_indices);
    return true;
}

static size_t less(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

/* Add the candidates of an old item with the new ones near any of three indices. */
static bool add_band(pfk_aligner *aligner, size_t old, size_t a, size_t b, size_t c)
{
    size_t low = PFK_MIN(a, PFK_MIN(b, c));
    size_t high = PFK_MAX(a, PFK_MAX(b, c));
    size_t centres[] = {low, a + b + c - low - high, high};
    for (size_t i = 0, done = 0; i < PFK_COUNT_OF(centres); done = centres[i++] + BAND_REACH)
        if (!add_candidates(aligner, old, PFK_MAX(less(centres[i], BAND_REACH), done),
                            centres[i] + BAND_REACH))
            return false;
    return true;
}

/* From `new` on, the first item that gives `old` at least the shift of the seed `before`. */
static size_t skip_to_same_shift(const pfk_aligner *aligner, size_t old, size_t new,
                                 pfk_candidate before, pfk_candidate after)
{
    const pfk_sequence_item *item = &aligner->old.items[old];
    const pfk_sequence_item *news = aligner->new.items;
    while (new < after.new && !item->frame &&
           (news[new].frame || (int64_t)(shift_between(item, &news[new]) - before.shift) < 0))
        new++;
    return new;
}

/* Keep only the best chain of the candidates from `first` on. */
static bool prune_candidates(pfk_aligner *aligner, size_t first)
{
    const pfk_ids *chain = &aligner->chainer.chain;
    pfk_candidate *candidates = aligner->candidates.items + first;
    if (!pfk_best_chain(&aligner->chainer, candidates, aligner->candidates.count - first,
                        aligner->new.count, JUMP_COST))
        return false;
    for (size_t i = 0; i < chain->count; i++)
        candidates[i] = candidates[chain->items[i]];
    aligner->candidates.count = first + chain->count;
    return true;
}

/*
 * Give each old item a band around the three indices that the seeds predict: at the same distance
 * from the seed before it, at the same distance from the seed after it, and with the same shift of
 * location as the seed before it.
 */
static bool add_bands_along_seeds(pfk_aligner *aligner)
{
    pfk_ids *guide = &aligner->guide;
    if (!find_seeds(aligner) ||
        !pfk_best_chain(&aligner->chainer, aligner->seeds.items, aligner->seeds.count,
                        aligner->new.count, JUMP_COST))
        return false;
    pfk_ids spare = *guide;
    *guide = aligner->chainer.chain;
    aligner->chainer.chain = spare;
    size_t window = 0; /* starts at the last candidate kept, whose shift it may continue */
    pfk_candidate before = {0};
    pfk_candidate end = {(uint32_t)aligner->old.count, (uint32_t)aligner->new.count};
    for (size_t old = 0, next = 0, in_pace = 0; old < aligner->old.count; old++) {
        pfk_candidate after = next < guide->count ? aligner->seeds.items[guide->items[next]] : end;
        in_pace = skip_to_same_shift(aligner, old, in_pace, before, after);
        if (!add_band(aligner, old, before.new + (old - before.old),
                      less(after.new, after.old - old), in_pace))
            return false;
        if (aligner->candidates.count - window > WINDOW_CANDIDATES) {
            if (!prune_candidates(aligner, window))
                return false;
            window = less(aligner->candidates.count, 1);
        }
        if (old == after.old) {
            before = after;
            in_pace = after.new;
            next++;
        }
    }
    return true;
}

static bool list_candidates(pfk_aligner *aligner)
{
    aligner->candidates.count = aligner->seeds.count = 0;
    if (aligner->old.count * aligner->new.count > MAX_ALL_PAIRS)
        return add_bands_along_seeds(aligner);
    for (size_t old = 0; old < aligner->old.count; old++)
        if (!add_candidates(aligner, old, 0, aligner->new.count))
            return false;
    return true;
}

static bool is_free(const pfk_aligner *aligner, size_t old, size_t new)
{
    return old < aligner->old.count && new < aligner->new.count &&
           aligner->old.items[old].matched == PFK_NONE &&
           aligner->new.items[new].matched == PFK_NONE;
}

static void unmatch(pfk_sequence_item *item)
{
    item->matched = PFK_NONE;
    item->score = 0;
}

void pfk_unmatch(pfk_aligner *aligner, pfk_sequence_item *old)
{
    unmatch(&aligner->new.items[old->matched]);
    unmatch(old);
}

static void accept_match(pfk_aligner *aligner, pfk_candidate candidate)
{
    pfk_sequence_item *old = &aligner->old.items[candidate.old];
    pfk_sequence_item *new = &aligner->new.items[candidate.new];
    if (old->matched != PFK_NONE)
        unmatch(&aligner->new.items[old->matched]);
    if (new->matched != PFK_NONE)
        unmatch(&aligner->old.items[new->matched]);
    old->matched = candidate.new;
    new->matched = candidate.old;
    old->score = new->score = candidate.score;
}

/* Match the free neighbours of a match in one direction, which is 1 or SIZE_MAX. */
static void grow(pfk_aligner *aligner, size_t old, size_t new, size_t step)
{
    for (; is_free(aligner, old + step, new + step); old += step, new += step) {
        pfk_candidate candidate = candidate_between(aligner, old + step, new + step);
        if (candidate.score < MIN_SCORE_TO_EXTEND)
            return;
        accept_match(aligner, candidate);
    }
}

static int compare_scores(const void *a, const void *b)
{
    const pfk_candidate *first = a;
    const pfk_candidate *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return compare_indices(a, b);
}

static bool can_displace(const pfk_aligner *aligner, pfk_candidate candidate)
{
    float held =
        PFK_MAX(aligner->old.items[candidate.old].score, aligner->new.items[candidate.new].score);
    return candidate.score >= STRONG_SCORE && held + DISPLACING_MARGIN <= candidate.score;
}

/* A block's probe comes right before those of its calls. */
static void bring_block_along(pfk_aligner *aligner, pfk_candidate call)
{
    if (aligner->scheme != PFK_BY_PROBE || !call.old || !call.new)
        return;
    const pfk_sequence_item *old = &aligner->old.items[call.old - 1];
    const pfk_sequence_item *new = &aligner->new.items[call.new - 1];
    if (old[1].anchor->kind != PFK_SITE_BLOCK && old->anchor->kind == PFK_SITE_BLOCK &&
        new->anchor->kind == PFK_SITE_BLOCK && PFK_MAX(old->score, new->score) < STRONG_SCORE)
        accept_match(aligner, candidate_between(aligner, call.old - 1, call.new - 1));
}

/*
 * Match code that has moved: accept strong candidates out of order, and extend each over its
 * neighbours.
 */
static bool match_moved(pfk_aligner *aligner)
{
    for (size_t i = 0; i < aligner->candidates.count; i++)
        if (can_displace(aligner, aligner->candidates.items[i]) &&
            !pfk_vec_push(&aligner->seeds, aligner->candidates.items[i]))
            return false;
    pfk_candidate *candidates = aligner->seeds.items;
    size_t count = 0;
    if (aligner->seeds.count)
        qsort(candidates, aligner->seeds.count, sizeof *candidates, compare_scores);
    for (size_t i = 0; i < aligner->seeds.count; i++) {
        if (can_displace(aligner, candidates[i])) {
            accept_match(aligner, candidates[i]);
            candidates[count++] = candidates[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        bring_block_along(aligner, candidates[i]);
    for (size_t i = 0; i < count; i++) {
        grow(aligner, candidates[i].old, candidates[i].new, SIZE_MAX);
        grow(aligner, candidates[i].old, candidates[i].new, 1);
    }
    return true;
}

bool pfk_align(pfk_aligner *aligner)
{
    const pfk_ids *chain = &aligner->chainer.chain;
    if (!list_candidates(aligner) ||
        !pfk_best_chain(&aligner->chainer, aligner->candidates.items, aligner->candidates.count,
                        aligner->new.count, JUMP_COST))
        return false;
    for (size_t i = 0; i < chain->count; i++)
        accept_match(aligner, aligner->candidates.items[chain->items[i]]);
    if (!match_moved(aligner))
        return false;
    for (size_t i = 0; i < chain->count; i++) {
        pfk_candidate candidate = aligner->candidates.items[chain->items[i]];
        if (aligner->old.items[candidate.old].matched != candidate.new)
            continue;
        grow(aligner, candidate.old, candidate.new, 1);
        grow(aligner, candidate.old, candidate.new, SIZE_MAX);
    }
    grow(aligner, SIZE_MAX, SIZE_MAX, 1);
    grow(aligner, aligner->old.count, aligner->new.count, SIZE_MAX);
    return true;
}

/* A match's score, plus a bonus for each neighbour that has moved just as far. */
static float strength_of(const pfk_aligner *aligner, size_t index)
{
    const pfk_sequence_item *sequence = aligner->old.items;
    if (sequence[index].matched == PFK_NONE)
        return 0;
    float strength = sequence[index].score;
    uint64_t shift = shift_between(&sequence[index], &aligner->new.items[sequence[index].matched]);
    for (size_t other = index - 1; other != index + 3; other += 2)
        if (other < aligner->old.count && sequence[other].matched != PFK_NONE &&
            shift_between(&sequence[other], &aligner->new.items[sequence[other].matched]) == shift)
            strength += STEADY_NEIGHBOUR_BONUS;
    return strength;
}

float pfk_confidence(const pfk_aligner *aligner)
{
    float sum = 0;
    for (size_t i = 0; i < aligner->old.count; i++)
        if (aligner->old.items[i].matched != PFK_NONE)
            sum += 1 + PFK_MIN(strength_of(aligner, i) / STRONG_SCORE, 1);
    return sum > 0 ? sum / (float)(aligner->old.count + aligner->new.count) : 0;
}

float pfk_gain_over_staying(const pfk_aligner *aligner, const pfk_variant *new)
{
    float gain = 0;
    for (size_t i = 0; i < aligner->old.count; i++) {
        const pfk_sequence_item *item = &aligner->old.items[i];
        pfk_sequence_item same = {new,
                                  item->frame ? NULL : pfk_anchor_at(new, item->anchor->location)};
        if (item->matched != PFK_NONE) {
            const pfk_anchor *matched = aligner->new.items[item->matched].anchor;
            /* Discriminators count up on every line, so any two runs of them look steady. */
            bool is_steady = strength_of(aligner, i) > item->score &&
                             pfk_discriminator_of(matched->location) ==
                                 pfk_discriminator_of(item->anchor->location);
            if (matched == same.anchor)
                continue;
            gain += is_steady ? item->score : 0;
        }
        if (same.anchor)
            gain -= pfk_anchor_score(aligner->scheme, item, &same);
    }
    return gain;
}

void pfk_drop_weak_matches(pfk_aligner *aligner)
{
    for (size_t i = 1; i < aligner->old.count; i++) {
        pfk_sequence_item *item = &aligner->old.items[i];
        if (item->matched != PFK_NONE && strength_of(aligner, i) < WEAK_SCORE)
            pfk_unmatch(aligner, item);
    }
}

void pfk_aligner_free(pfk_aligner *aligner)
{
    free(aligner->old.items);
    free(aligner->new.items);
    free(aligner->candidates.items);
    free(aligner->seeds.items);
    free(aligner->guide.items);
    free(aligner->old_keys.items);
    free(aligner->new_keys.items);
    pfk_chainer_free(&aligner->chainer);
}
