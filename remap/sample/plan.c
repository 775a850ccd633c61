#include "remap/sample/plan.h"

#include "remap/sample/propagation.h"

enum {
    MOST_SLOTS_SEARCHED = 256
};

/* Below this, only the matches that have evidence of their own are kept. */
#define LOW_CONFIDENCE 0.5F

/* In the units of pfk_slot_score(); see is_chance(). */
#define CONVINCING_GAIN 6.0F

#define NOWHERE ((pfk_place){.frame = PFK_NONE})

void pfk_planner_init(pfk_planner *planner, pfk_scheme scheme, pfk_premises given)
{
    *planner = (pfk_planner){given, {.scheme = scheme}};
    pfk_interner_init(&planner->pairs);
}

void pfk_planner_free(pfk_planner *planner)
{
    pfk_aligner_free(&planner->aligner);
    pfk_splices_free(&planner->old_frames);
    pfk_splices_free(&planner->new_frames);
    pfk_interner_free(&planner->pairs);
    free(planner->claimed.items);
    free(planner->plans.items);
    pfk_arena_free(&planner->arena);
}

static pfk_place place_of(const pfk_slot *slot)
{
    return (pfk_place){slot->spot->location, slot->frame};
}

/* A plan that sends everything nowhere; or NULL. */
static pfk_plan *new_plan(pfk_arena *arena, const pfk_splice *old_frames, size_t old_count,
                          const pfk_splice *new_frames, size_t new_count)
{
    const pfk_splice *last = &old_frames[old_count - 1];
    size_t spots = (size_t)last->first_spot + last->outline->spot_count;
    size_t calls = (size_t)last->first_call + last->outline->call_count;
    pfk_plan *plan = pfk_arena_allocate(arena, sizeof *plan + spots * sizeof *plan->spots +
                                                   calls * sizeof *plan->calls);
    if (!plan)
        return NULL;
    *plan = (pfk_plan){
        .new = new_frames->outline,
        .old_frames = pfk_arena_copy(arena, old_frames, old_count * sizeof *old_frames),
        .new_frames = pfk_arena_copy(arena, new_frames, new_count * sizeof *new_frames),
        .old_frame_count = old_count,
        .spots = (void *)(plan + 1),
    };
    plan->calls = (void *)(plan->spots + spots);
    for (size_t i = 0; i < spots; i++)
        plan->spots[i] = (pfk_spot_move){NOWHERE};
    for (size_t i = 0; i < calls; i++)
        plan->calls[i] = (pfk_call_move){NOWHERE};
    return plan->old_frames && plan->new_frames ? plan : NULL;
}

/*
 * A call keeps its callee where the program does not say otherwise. One that the program has never
 * heard of can only be the target of an indirect call, in another binary.
 */
static pfk_call_move keep_callee(const pfk_plan *plan, const pfk_call *call, pfk_place to)
{
    const pfk_outline *new = to.frame == PFK_NONE ? NULL : plan->new_frames[to.frame].outline;
    if (new && new->body && !call->callee->partner) {
        const pfk_spot *there = pfk_spot_at(new, to.location);
        if (!there || !pfk_calls_anything(there))
            to = NOWHERE;
    }
    return (pfk_call_move){to, call->callee->partner};
}

static const pfk_plan *plan_to_stay(pfk_planner *planner, const pfk_outline *old,
                                    const pfk_outline *new)
{
    pfk_plan *plan = new_plan(&planner->arena, &(pfk_splice){.outline = old}, 1,
                              &(pfk_splice){.outline = new}, 1);
    if (!plan)
        return NULL;
    plan->confidence = 1;
    for (size_t i = 0; i < old->spot_count; i++) {
        const pfk_spot *spot = &old->spots[i];
        pfk_place place = plan->spots[i].to = (pfk_place){spot->location};
        for (size_t k = spot->first_call; k < spot->first_call + spot->call_count; k++)
            plan->calls[k] = keep_callee(plan, &old->calls[k], place);
    }
    return plan;
}

static bool differ_in_shape(const pfk_outline *old, const pfk_outline *new)
{
    return old->checksum && new->checksum && old->checksum != new->checksum;
}

static bool spot_fits(const pfk_planner *planner, const pfk_outline *old, const pfk_spot *spot,
                      const pfk_outline *new)
{
    const pfk_spot *same = pfk_spot_at(new, spot->location);
    if (!same)
        return pfk_have_same_shape(old, new);
    if (spot->site && same->site && spot->site->fingerprint.hash != same->site->fingerprint.hash)
        return false;
    size_t found = 0;
    for (size_t i = spot->first_call; i < spot->first_call + spot->call_count; i++)
        found += pfk_call_to(new, same, old->calls[i].callee->partner) != NULL;
    return found == spot->call_count || (found && planner->given.has_strays) ||
           (same->site && pfk_calls_anything(same));
}

/* Whether nothing speaks against leaving every location where it is. */
static bool fits(const pfk_planner *planner, const pfk_outline *old, const pfk_outline *new)
{
    if (differ_in_shape(old, new))
        return false;
    for (size_t i = 0; i < old->spot_count; i++)
        if (!spot_fits(planner, old, &old->spots[i], new))
            return false;
    return true;
}

/* The location that `slot` has if it moves like `guide`, which has a mate; or NOWHERE. */
static pfk_place place_like(const pfk_aligner *aligner, const pfk_slot *slot, const pfk_slot *guide)
{
    if (!guide)
        return slot->frame ? NOWHERE : place_of(slot);
    if (guide->frame != slot->frame)
        return NOWHERE;
    const pfk_slot *mate = &aligner->new.items[guide->mate];
    uint32_t line = pfk_line_of(slot->spot->location) + pfk_line_of(mate->spot->location) -
                    pfk_line_of(guide->spot->location);
    return (pfk_place){
        pfk_location_at(line & PFK_MAX_LINE, pfk_discriminator_of(slot->spot->location)),
        mate->frame};
}

static bool is_same_place(pfk_place a, pfk_place b)
{
    return a.frame == b.frame && a.location == b.location;
}

/*
 * A spot without a mate may still be there: samples miss locations, and the optimiser removes
 * probes. It then goes where its neighbours say, unless that is known to be something else.
 */
static pfk_place place_between(const pfk_planner *planner, const pfk_slot *slot,
                               const pfk_slot *before, const pfk_slot *after)
{
    const pfk_aligner *aligner = &planner->aligner;
    const pfk_splice *frames = planner->new_frames.frames.items;
    pfk_place place = place_like(aligner, slot, before);
    if (!slot->frame && pfk_have_same_shape(slot->outline, frames->outline))
        place = place_of(slot);
    else if (planner->given.compiled && (aligner->scheme == PFK_BY_LINE || !after ||
                                         !is_same_place(place, place_like(aligner, slot, after))))
        return NOWHERE;
    if (place.frame == PFK_NONE)
        return NOWHERE;
    const pfk_splice *frame = &frames[place.frame];
    const pfk_spot *there = pfk_spot_at(frame->outline, place.location);
    if (!there)
        return place;
    const uint32_t *slots = planner->new_frames.slot_of_spot.items + frame->first_spot;
    bool is_taken = aligner->new.items[slots[there - frame->outline->spots]].mate != PFK_NONE;
    return is_taken || planner->given.compiled ? NOWHERE : place;
}

static void place_spots(const pfk_planner *planner, pfk_plan *plan)
{
    const pfk_slot *slots = planner->aligner.old.items;
    const pfk_slot *end = slots + planner->aligner.old.count;
    const pfk_slot *before = NULL;
    for (const pfk_slot *slot = slots, *after = slots; slot < end; slot++) {
        while (after < end && (after < slot || after->mate == PFK_NONE))
            after++;
        pfk_place *to = &plan->spots[pfk_spot_number(plan->old_frames, slot)].to;
        if (slot == after) {
            *to = place_of(&planner->aligner.new.items[slot->mate]);
            before = slot;
        } else {
            *to = place_between(planner, slot, before, after < end ? after : NULL);
        }
    }
}

static pfk_call_move move_with_spot(const pfk_planner *planner, const pfk_plan *plan,
                                    const pfk_slot *slot, const pfk_call *call, bool *claimed)
{
    pfk_place to = plan->spots[pfk_spot_number(plan->old_frames, slot)].to;
    if (slot->mate == PFK_NONE)
        return keep_callee(plan, call, to);
    const pfk_slot *mate = &planner->aligner.new.items[slot->mate];
    const pfk_call *best = pfk_best_call(call->callee, mate, NULL);
    if (!best)
        return keep_callee(plan, call, pfk_calls_anything(mate->spot) ? to : NOWHERE);
    claimed[pfk_call_number(plan->new_frames, mate, best)] = true;
    return (pfk_call_move){to, best->callee};
}

/* One line can make several calls, and they need not stay together. */
static pfk_call_move move_alone(const pfk_planner *planner, const pfk_plan *plan,
                                const pfk_call *call, bool *claimed)
{
    const pfk_slots *slots = &planner->aligner.new;
    pfk_call_move move = {NOWHERE};
    bool *claim = NULL;
    float best = 0;
    for (size_t i = 0; i < PFK_MIN(slots->count, MOST_SLOTS_SEARCHED); i++) {
        const pfk_slot *slot = &slots->items[i];
        float likeness;
        const pfk_call *found = pfk_best_call(call->callee, slot, &likeness);
        if (likeness <= best || claimed[pfk_call_number(plan->new_frames, slot, found)])
            continue;
        best = likeness;
        claim = &claimed[pfk_call_number(plan->new_frames, slot, found)];
        move = (pfk_call_move){place_of(slot), found->callee, .needs_line = slot->mate == PFK_NONE};
    }
    if (claim)
        *claim = true;
    return move;
}

static void place_calls_of(const pfk_planner *planner, pfk_plan *plan, const pfk_slot *slot,
                           bool alone, bool *claimed)
{
    for (size_t k = 0; k < slot->spot->call_count; k++) {
        const pfk_call *call = pfk_calls_of(slot) + k;
        uint32_t number = pfk_call_number(plan->old_frames, slot, call);
        pfk_call_move *move = &plan->calls[number];
        move->splice = pfk_spliced_at(&planner->old_frames, number);
        if (!move->splice && move->to.frame == PFK_NONE)
            *move = alone ? move_alone(planner, plan, call, claimed)
                          : move_with_spot(planner, plan, slot, call, claimed);
    }
}

static bool place_all(pfk_planner *planner, pfk_plan *plan)
{
    const pfk_outline *old = plan->old_frames->outline;
    const pfk_slots *slots = &planner->aligner.old;
    size_t calls = planner->new_frames.frame_of_call.count;
    planner->claimed.count = 0;
    if (!pfk_vec_reserve(&planner->claimed, calls + 1))
        return false;
    memset(planner->claimed.items, 0, calls * sizeof *planner->claimed.items);
    planner->claimed.count = calls;
    place_spots(planner, plan);
    for (int alone = false; alone <= true; alone++)
        for (size_t i = 0; i < slots->count; i++)
            place_calls_of(planner, plan, &slots->items[i], alone, planner->claimed.items);
    plan->changes = differ_in_shape(old, plan->new);
    for (size_t i = 0; i < old->spot_count; i++)
        plan->changes |= !is_same_place(plan->spots[i].to, (pfk_place){old->spots[i].location});
    return true;
}

/* Whether the alignment may differ from staying only by what the two profiles happened to sample.
 */
static bool is_chance(const pfk_planner *planner, const pfk_outline *old, const pfk_outline *new)
{
    if (!planner->given.wary || old->symbol->twin != new->symbol || differ_in_shape(old, new))
        return false;
    return planner->aligner.scheme == PFK_BY_PROBE ||
           pfk_gain_over_staying(&planner->aligner, new) < CONVINCING_GAIN;
}

static const pfk_plan *make_plan(pfk_planner *planner, const pfk_outline *old,
                                 const pfk_outline *new)
{
    bool is_undescribed = new && !new->spot_count && (!new->checksum || !planner->given.compiled);
    if (!new || new == old || is_undescribed || planner->given.fresh || fits(planner, old, new))
        return plan_to_stay(planner, old, new);
    const pfk_splices *old_frames = &planner->old_frames;
    const pfk_splices *new_frames = &planner->new_frames;
    if (!pfk_align_spliced(&planner->aligner, &planner->old_frames, &planner->new_frames, old, new,
                           planner->given.across_calls))
        return NULL;
    if (is_chance(planner, old, new))
        return plan_to_stay(planner, old, new);
    pfk_plan *plan = new_plan(&planner->arena, old_frames->frames.items, old_frames->frames.count,
                              new_frames->frames.items, new_frames->frames.count);
    if (!plan)
        return NULL;
    plan->confidence = pfk_confidence(&planner->aligner);
    if (plan->confidence < LOW_CONFIDENCE && new->body && !pfk_have_same_shape(old, new))
        pfk_part_weak_mates(&planner->aligner);
    return place_all(planner, plan) && (!new->body || pfk_plan_echoes(planner, plan)) ? plan : NULL;
}

const pfk_plan *pfk_plan_for(pfk_planner *planner, const pfk_outline *old, const pfk_outline *new)
{
    const pfk_outline *pair[] = {old, new};
    uint32_t id = pfk_intern(&planner->pairs, 0, pair, sizeof pair);
    if (!id)
        return NULL;
    if (id > planner->plans.count) {
        const pfk_plan *plan = make_plan(planner, old, new);
        if (!plan || !pfk_vec_push(&planner->plans, plan))
            return NULL;
    }
    return planner->plans.items[id - 1];
}
