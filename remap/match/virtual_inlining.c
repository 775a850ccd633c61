/*
 * Each round inlines the unmatched calls of both sides and aligns them again. A callee is taken out
 * again if its call then finds a match, or if its anchors match no better than by chance.
 */
#include "remap/match/virtual_inlining.h"

#include "remap/match/tuning.h"

typedef struct side {
    pfk_virtual_inlining *inlining;
    pfk_sequence *sequence;
    const pfk_sequence *others;
    bool is_old;
} side;

static bool append_ids(pfk_ids *ids, size_t count, uint32_t value)
{
    if (!pfk_vec_reserve(ids, count))
        return false;
    while (count--)
        ids->items[ids->count++] = value;
    return true;
}

static bool add_frame(pfk_virtual_inlining *inlining, pfk_virtual_frame frame)
{
    frame.first_anchor = (uint32_t)inlining->item_of_anchor.count;
    frame.first_call = (uint32_t)inlining->frame_of_call.count;
    return pfk_vec_push(&inlining->frames, frame) && pfk_vec_push(&inlining->support, 0) &&
           append_ids(&inlining->item_of_anchor, frame.variant->anchor_count, PFK_NONE) &&
           append_ids(&inlining->frame_of_call, frame.variant->call_count, 0);
}

static bool start(pfk_virtual_inlining *inlining, const pfk_variant *variant)
{
    inlining->frames.count = inlining->support.count = 0;
    inlining->frame_of_call.count = inlining->item_of_anchor.count = 0;
    return add_frame(inlining, (pfk_virtual_frame){.variant = variant});
}

/* A callee's anchors come right after the call. Recurses at most PFK_MAX_VIRTUAL_DEPTH deep. */
static void lay_out_frame(const side *own, uint32_t index)
{
    const pfk_virtual_frame *frame = &own->inlining->frames.items[index];
    for (size_t i = 0; i < frame->variant->anchor_count; i++) {
        const pfk_anchor *anchor = &frame->variant->anchors[i];
        own->inlining->item_of_anchor.items[frame->first_anchor + i] =
            (uint32_t)own->sequence->count;
        own->sequence->items[own->sequence->count++] =
            (pfk_sequence_item){frame->variant, anchor, index, PFK_NONE};
        for (size_t k = 0; k < anchor->call_count; k++) {
            uint32_t inner =
                pfk_frame_inlined_at(own->inlining, frame->first_call + anchor->first_call + k);
            if (inner)
                lay_out_frame(own, inner);
        }
    }
}

static bool lay_out(const side *own)
{
    pfk_ids *item_of_anchor = &own->inlining->item_of_anchor;
    own->sequence->count = 0;
    if (!pfk_vec_reserve(own->sequence, item_of_anchor->count))
        return false;
    memset(item_of_anchor->items, 0xff, item_of_anchor->count * sizeof *item_of_anchor->items);
    lay_out_frame(own, 0);
    return true;
}

static bool is_matched(const side *own, const pfk_sequence_item *item, const pfk_call *call)
{
    if (item->matched == PFK_NONE)
        return false;
    const pfk_sequence_item *matched = &own->others->items[item->matched];
    if (own->is_old)
        return matched->anchor->kind == PFK_SITE_INDIRECT_CALL ||
               pfk_best_call(call->callee, matched, NULL);
    if (pfk_call_to(matched->variant, matched->anchor, call->callee->match))
        return true;
    return matched->anchor->call_count == 1 &&
           pfk_best_call(pfk_calls_of(matched)->callee, item, NULL) == call;
}

bool pfk_may_inline(const pfk_virtual_frames *frames, uint32_t caller, const pfk_variant *callee)
{
    const pfk_virtual_frame *above = &frames->items[caller];
    if (above->depth == PFK_MAX_VIRTUAL_DEPTH)
        return false;
    while (above->depth && above->variant != callee)
        above = &frames->items[above->parent];
    return above->variant != callee;
}

static bool can_inline(const pfk_virtual_inlining *inlining, const pfk_sequence_item *item,
                       const pfk_call *call, size_t most_anchors)
{
    const pfk_virtual_frame *frames = inlining->frames.items;
    const pfk_variant *callee = call->callee->variant;
    size_t inlined = inlining->item_of_anchor.count - frames->variant->anchor_count;
    return callee->anchor_count && !callee->next &&
           inlined + callee->anchor_count <= most_anchors &&
           item->anchor->kind != PFK_SITE_INDIRECT_CALL &&
           pfk_may_inline(&inlining->frames, item->frame, callee);
}

static bool inline_callee(pfk_virtual_inlining *inlining, const pfk_sequence_item *item,
                          const pfk_call *call)
{
    const pfk_virtual_frame *frames = inlining->frames.items;
    inlining->frame_of_call.items[pfk_call_number(frames, item, call)] =
        (uint32_t)inlining->frames.count;
    return add_frame(inlining, pfk_callee_frame(&inlining->frames, item->frame,
                                                call->callee->variant, item->anchor));
}

bool pfk_inline_after_alignment(pfk_virtual_inlining *inlining, pfk_sequence *sequence,
                                pfk_sequence_item item, const pfk_call *call)
{
    if (!can_inline(inlining, &item, call, 2 * (size_t)MAX_INLINED_ANCHORS))
        return true;
    if (!inline_callee(inlining, &item, call) ||
        !pfk_vec_reserve(sequence, call->callee->variant->anchor_count))
        return false;
    lay_out_frame(&(side){inlining, sequence}, (uint32_t)inlining->frames.count - 1);
    return true;
}

static bool inline_unmatched_calls(const side *own, bool *changed)
{
    pfk_virtual_inlining *inlining = own->inlining;
    for (size_t i = 0; i < own->sequence->count; i++) {
        const pfk_sequence_item *item = &own->sequence->items[i];
        for (size_t k = 0; k < item->anchor->call_count; k++) {
            const pfk_call *call = pfk_calls_of(item) + k;
            if (inlining->frame_of_call
                    .items[pfk_call_number(inlining->frames.items, item, call)] ||
                !can_inline(inlining, item, call, MAX_INLINED_ANCHORS) ||
                is_matched(own, item, call))
                continue;
            *changed = true;
            if (!inline_callee(inlining, item, call))
                return false;
        }
    }
    return true;
}

/* Two callees that both versions have are different functions, however alike they look. */
static float support_from(const pfk_sequence_item *item, const pfk_sequence_item *matched)
{
    const pfk_version_symbol *one = item->variant->symbol;
    const pfk_version_symbol *other = matched->variant->symbol;
    if (matched->frame && one->same_name && other->same_name && one->same_name != other)
        return 0;
    return PFK_MAX(item->score - CHANCE_SCORE, 0);
}

static void add_up_support(const side *own)
{
    float *support = own->inlining->support.items;
    const pfk_virtual_frame *frames = own->inlining->frames.items;
    memset(support, 0, own->inlining->frames.count * sizeof *support);
    for (const pfk_sequence_item *item = own->sequence->items;
         item < own->sequence->items + own->sequence->count; item++)
        if (item->matched != PFK_NONE)
            support[item->frame] += support_from(item, &own->others->items[item->matched]);
    for (size_t i = own->inlining->frames.count - 1; i; i--)
        support[frames[i].parent] += support[i];
}

/* Take out the frames whose call has found a match after all, or that have too little support. */
static void give_up_frames(const side *own, float needed, bool *changed)
{
    pfk_virtual_inlining *inlining = own->inlining;
    add_up_support(own);
    for (size_t i = 0; i < own->sequence->count; i++) {
        const pfk_sequence_item *item = &own->sequence->items[i];
        for (size_t k = 0; k < item->anchor->call_count; k++) {
            const pfk_call *call = pfk_calls_of(item) + k;
            uint32_t number = pfk_call_number(inlining->frames.items, item, call);
            uint32_t frame = pfk_frame_inlined_at(inlining, number);
            if (frame && (inlining->support.items[frame] < needed || is_matched(own, item, call))) {
                inlining->frame_of_call.items[number] = PFK_NONE;
                *changed = true;
            }
        }
    }
}

static bool realign(pfk_aligner *aligner, const side *old, const side *new)
{
    return lay_out(old) && lay_out(new) && pfk_align(aligner);
}

static bool prune_frames(pfk_aligner *aligner, const side *old, const side *new, float needed)
{
    for (;;) {
        bool changed = false;
        give_up_frames(old, needed, &changed);
        give_up_frames(new, needed, &changed);
        if (!changed)
            return true;
        if (!realign(aligner, old, new))
            return false;
    }
}

static bool is_sampled(const pfk_sequence_item *item)
{
    bool sampled = item->anchor->samples;
    for (size_t i = 0; i < item->anchor->call_count; i++)
        sampled |= pfk_calls_of(item)[i].sampled;
    return sampled;
}

/* Whether there is anything to gain: samples without a good match. */
static bool has_unmatched_samples(const side *old)
{
    for (size_t i = 0; i < old->sequence->count; i++) {
        const pfk_sequence_item *item = &old->sequence->items[i];
        if (is_sampled(item) && item->score < STRONG_SCORE &&
            (item->matched == PFK_NONE || item->anchor->call_count || item->anchor->site))
            return true;
    }
    return false;
}

bool pfk_align_across_calls(pfk_aligner *aligner, pfk_virtual_inlining *old_frames,
                            pfk_virtual_inlining *new_frames, const pfk_variant *old_variant,
                            const pfk_variant *new_variant, bool across_calls)
{
    side old = {old_frames, &aligner->old, &aligner->new, true};
    side new = {new_frames, &aligner->new, &aligner->old, false};
    if (!start(old_frames, old_variant) || !start(new_frames, new_variant) ||
        !realign(aligner, &old, &new))
        return false;
    for (int round = 0; across_calls && round < PFK_MAX_VIRTUAL_DEPTH; round++) {
        bool changed = false;
        if (has_unmatched_samples(&old) &&
            (!inline_unmatched_calls(&old, &changed) || !inline_unmatched_calls(&new, &changed)))
            return false;
        if (!changed)
            break;
        if (!realign(aligner, &old, &new) || !prune_frames(aligner, &old, &new, 0))
            return false;
    }
    return prune_frames(aligner, &old, &new, MIN_SUPPORT);
}

void pfk_virtual_inlining_free(pfk_virtual_inlining *inlining)
{
    free(inlining->frames.items);
    free(inlining->frame_of_call.items);
    free(inlining->item_of_anchor.items);
    free(inlining->support.items);
}
