#include "remap/match/virtual_inlining.h"

enum {
    MOST_SPLICED_SPOTS = 400
};

/* A frame stays if its matches together score this much more than chance would give them. */
#define CHANCE_SCORE 1.2F
#define LEAST_SUPPORT 2.0F

typedef struct side {
    pfk_splices *splices;
    pfk_slots *slots;
    const pfk_slots *others;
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

static bool add_frame(pfk_splices *splices, pfk_splice frame)
{
    frame.first_spot = (uint32_t)splices->slot_of_spot.count;
    frame.first_call = (uint32_t)splices->frame_of_call.count;
    return pfk_vec_push(&splices->frames, frame) && pfk_vec_push(&splices->support, 0) &&
           append_ids(&splices->slot_of_spot, frame.outline->spot_count, PFK_NONE) &&
           append_ids(&splices->frame_of_call, frame.outline->call_count, 0);
}

static bool start(pfk_splices *splices, const pfk_outline *outline)
{
    splices->frames.count = splices->support.count = 0;
    splices->frame_of_call.count = splices->slot_of_spot.count = 0;
    return add_frame(splices, (pfk_splice){.outline = outline});
}

/* A callee's spots come right after the call. Recurses at most PFK_MAX_SPLICE_DEPTH deep. */
static void lay_out_frame(const side *own, uint32_t index)
{
    const pfk_splice *frame = &own->splices->frames.items[index];
    for (size_t i = 0; i < frame->outline->spot_count; i++) {
        const pfk_spot *spot = &frame->outline->spots[i];
        own->splices->slot_of_spot.items[frame->first_spot + i] = (uint32_t)own->slots->count;
        own->slots->items[own->slots->count++] = (pfk_slot){frame->outline, spot, index, PFK_NONE};
        for (size_t k = 0; k < spot->call_count; k++) {
            uint32_t inner = pfk_spliced_at(own->splices, frame->first_call + spot->first_call + k);
            if (inner)
                lay_out_frame(own, inner);
        }
    }
}

static bool lay_out(const side *own)
{
    pfk_ids *slot_of_spot = &own->splices->slot_of_spot;
    own->slots->count = 0;
    if (!pfk_vec_reserve(own->slots, slot_of_spot->count))
        return false;
    memset(slot_of_spot->items, 0xff, slot_of_spot->count * sizeof *slot_of_spot->items);
    lay_out_frame(own, 0);
    return true;
}

static bool is_matched(const side *own, const pfk_slot *slot, const pfk_call *call)
{
    if (slot->mate == PFK_NONE)
        return false;
    const pfk_slot *mate = &own->others->items[slot->mate];
    if (own->is_old)
        return mate->spot->kind == PFK_SITE_INDIRECT_CALL ||
               pfk_best_call(call->callee, mate, NULL);
    if (pfk_call_to(mate->outline, mate->spot, call->callee->partner))
        return true;
    return mate->spot->call_count == 1 &&
           pfk_best_call(pfk_calls_of(mate)->callee, slot, NULL) == call;
}

static bool can_splice(const pfk_splices *splices, const pfk_slot *slot, const pfk_call *call,
                       size_t most_spots)
{
    const pfk_splice *frames = splices->frames.items;
    const pfk_outline *callee = call->callee->outline;
    size_t spliced = splices->slot_of_spot.count - frames->outline->spot_count;
    if (!callee->spot_count || callee->next || spliced + callee->spot_count > most_spots ||
        frames[slot->frame].depth == PFK_MAX_SPLICE_DEPTH ||
        slot->spot->kind == PFK_SITE_INDIRECT_CALL)
        return false;
    uint32_t above = slot->frame;
    while (above && frames[above].outline != callee)
        above = frames[above].parent;
    return frames[above].outline != callee;
}

static bool splice(pfk_splices *splices, const pfk_slot *slot, const pfk_call *call)
{
    const pfk_splice *frames = splices->frames.items;
    splices->frame_of_call.items[pfk_call_number(frames, slot, call)] =
        (uint32_t)splices->frames.count;
    return add_frame(splices, (pfk_splice){call->callee->outline, slot->spot, slot->frame,
                                           frames[slot->frame].depth + 1});
}

bool pfk_splice_afterwards(pfk_splices *splices, pfk_slots *slots, pfk_slot slot,
                           const pfk_call *call)
{
    if (!can_splice(splices, &slot, call, 2 * (size_t)MOST_SPLICED_SPOTS))
        return true;
    if (!splice(splices, &slot, call) || !pfk_vec_reserve(slots, call->callee->outline->spot_count))
        return false;
    lay_out_frame(&(side){splices, slots}, (uint32_t)splices->frames.count - 1);
    return true;
}

static bool splice_unmatched_calls(const side *own, bool *changed)
{
    pfk_splices *splices = own->splices;
    for (size_t i = 0; i < own->slots->count; i++) {
        const pfk_slot *slot = &own->slots->items[i];
        for (size_t k = 0; k < slot->spot->call_count; k++) {
            const pfk_call *call = pfk_calls_of(slot) + k;
            if (splices->frame_of_call.items[pfk_call_number(splices->frames.items, slot, call)] ||
                !can_splice(splices, slot, call, MOST_SPLICED_SPOTS) || is_matched(own, slot, call))
                continue;
            *changed = true;
            if (!splice(splices, slot, call))
                return false;
        }
    }
    return true;
}

/* Two callees that both versions have are different functions, however alike they look. */
static float support_from(const pfk_slot *slot, const pfk_slot *mate)
{
    const pfk_symbol *one = slot->outline->symbol;
    const pfk_symbol *other = mate->outline->symbol;
    if (mate->frame && one->twin && other->twin && one->twin != other)
        return 0;
    return PFK_MAX(slot->score - CHANCE_SCORE, 0);
}

static void add_up_support(const side *own)
{
    float *support = own->splices->support.items;
    const pfk_splice *frames = own->splices->frames.items;
    memset(support, 0, own->splices->frames.count * sizeof *support);
    for (const pfk_slot *slot = own->slots->items; slot < own->slots->items + own->slots->count;
         slot++)
        if (slot->mate != PFK_NONE)
            support[slot->frame] += support_from(slot, &own->others->items[slot->mate]);
    for (size_t i = own->splices->frames.count - 1; i; i--)
        support[frames[i].parent] += support[i];
}

/* Give up the frames whose call has found a match after all, or that have too little support. */
static void give_up_frames(const side *own, float needed, bool *changed)
{
    pfk_splices *splices = own->splices;
    add_up_support(own);
    for (size_t i = 0; i < own->slots->count; i++) {
        const pfk_slot *slot = &own->slots->items[i];
        for (size_t k = 0; k < slot->spot->call_count; k++) {
            const pfk_call *call = pfk_calls_of(slot) + k;
            uint32_t number = pfk_call_number(splices->frames.items, slot, call);
            uint32_t frame = pfk_spliced_at(splices, number);
            if (frame && (splices->support.items[frame] < needed || is_matched(own, slot, call))) {
                splices->frame_of_call.items[number] = PFK_NONE;
                *changed = true;
            }
        }
    }
}

static bool realign(pfk_aligner *aligner, const side *old, const side *new)
{
    return lay_out(old) && lay_out(new) && pfk_align(aligner);
}

static bool settle(pfk_aligner *aligner, const side *old, const side *new, float needed)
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

static bool is_sampled(const pfk_slot *slot)
{
    bool sampled = slot->spot->samples;
    for (size_t i = 0; i < slot->spot->call_count; i++)
        sampled |= pfk_calls_of(slot)[i].sampled;
    return sampled;
}

/* Whether there is anything to gain: samples without a good match. */
static bool has_loose_ends(const side *old)
{
    for (size_t i = 0; i < old->slots->count; i++) {
        const pfk_slot *slot = &old->slots->items[i];
        if (is_sampled(slot) && slot->score < PFK_STRONG &&
            (slot->mate == PFK_NONE || slot->spot->call_count || slot->spot->site))
            return true;
    }
    return false;
}

bool pfk_align_spliced(pfk_aligner *aligner, pfk_splices *old_frames, pfk_splices *new_frames,
                       const pfk_outline *old_outline, const pfk_outline *new_outline,
                       bool across_calls)
{
    side old = {old_frames, &aligner->old, &aligner->new, true};
    side new = {new_frames, &aligner->new, &aligner->old, false};
    if (!start(old_frames, old_outline) || !start(new_frames, new_outline) ||
        !realign(aligner, &old, &new))
        return false;
    for (int round = 0; across_calls && round < PFK_MAX_SPLICE_DEPTH; round++) {
        bool changed = false;
        if (has_loose_ends(&old) &&
            (!splice_unmatched_calls(&old, &changed) || !splice_unmatched_calls(&new, &changed)))
            return false;
        if (!changed)
            break;
        if (!realign(aligner, &old, &new) || !settle(aligner, &old, &new, 0))
            return false;
    }
    return settle(aligner, &old, &new, LEAST_SUPPORT);
}

void pfk_splices_free(pfk_splices *splices)
{
    free(splices->frames.items);
    free(splices->frame_of_call.items);
    free(splices->slot_of_spot.items);
    free(splices->support.items);
}
