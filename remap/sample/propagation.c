#include "remap/sample/propagation.h"

#include "remap/sample/cycle_equivalence.h"

typedef struct echoing {
    const pfk_planner *planner;
    uint64_t *classes;      /* by new slot; those of one class run equally often */
    pfk_bag_builder order;  /* a class, and a slot in it */
    pfk_bag_builder echoes; /* the number of an old spot, and the new slot that echoes it */
    bool same_shape;        /* then what the old function lacks was merely not sampled */
} echoing;

/* A spliced callee is entered as often as its call runs. */
static bool classify_frame(echoing *job, uint32_t index)
{
    const pfk_splices *splices = &job->planner->new_frames;
    const pfk_splice *frame = &splices->frames.items[index];
    const pfk_splice *parent = &splices->frames.items[frame->parent];
    const uint32_t *slots = splices->slot_of_spot.items;
    const pfk_body *body = frame->outline->body;
    if (slots[frame->first_spot] == PFK_NONE)
        return true;
    uint64_t *labels = body ? pfk_lockstep_labels(body) : NULL;
    if (body && !labels)
        return false;
    for (size_t i = 0; i < frame->outline->spot_count; i++) {
        uint32_t slot = slots[frame->first_spot + i];
        uint64_t label = labels ? labels[frame->outline->spots[i].site - body->sites] : 0;
        if (index && label && label == labels[body->site_count])
            job->classes[slot] = job->classes[slots[parent->first_spot +
                                                    (frame->called_at - parent->outline->spots)]];
        else
            job->classes[slot] = label ? pfk_mix(index, label) : slot;
    }
    free(labels);
    return true;
}

/* How well a new slot's mate serves as the source of a count; 0 for not at all. */
static float worth_of(const pfk_aligner *aligner, const pfk_slot *slot)
{
    if (slot->mate == PFK_NONE)
        return 0;
    const pfk_spot *old = aligner->old.items[slot->mate].spot;
    if (!old->has_line)
        return old->samples ? 1 : 0;
    /* A call's probe is not always counted. */
    return aligner->scheme == PFK_BY_PROBE && old->kind != PFK_SITE_BLOCK ? 2 : 3 + slot->score;
}

/* Whether a new call has counts already: its inlinee's, or those of an old call. */
static bool is_taken(const pfk_planner *planner, uint32_t call)
{
    return pfk_spliced_at(&planner->new_frames, call) ||
           (call < planner->claimed.count && planner->claimed.items[call]);
}

static bool needs_count(const echoing *job, const pfk_slot *slot)
{
    if (slot->mate != PFK_NONE || (job->same_shape && !slot->frame))
        return false;
    const pfk_splices *splices = &job->planner->new_frames;
    for (size_t i = 0; i < slot->spot->call_count; i++) {
        uint32_t number = pfk_call_number(splices->frames.items, slot, pfk_calls_of(slot) + i);
        if (is_taken(job->planner, number))
            return false;
    }
    return true;
}

static bool echo_class(echoing *job, const pfk_sort_item *members, size_t count)
{
    const pfk_aligner *aligner = &job->planner->aligner;
    const pfk_slot *slots = aligner->new.items;
    const pfk_slot *best = &slots[members->value];
    for (size_t i = 1; i < count; i++)
        if (worth_of(aligner, &slots[members[i].value]) > worth_of(aligner, best))
            best = &slots[members[i].value];
    if (worth_of(aligner, best) == 0)
        return true;
    uint32_t source =
        pfk_spot_number(job->planner->old_frames.frames.items, &aligner->old.items[best->mate]);
    for (size_t i = 0; i < count; i++)
        if (needs_count(job, &slots[members[i].value]) &&
            !pfk_vec_push(&job->echoes, (pfk_sort_item){source, members[i].value}))
            return false;
    return true;
}

static bool find_echoes(echoing *job)
{
    for (uint32_t i = 0; i < job->planner->new_frames.frames.count; i++)
        if (!classify_frame(job, i))
            return false;
    size_t count = job->planner->aligner.new.count;
    for (size_t i = 0; i < count; i++)
        if (!pfk_vec_push(&job->order, (pfk_sort_item){job->classes[i], i}))
            return false;
    const pfk_sort_item *order = job->order.items;
    if (!pfk_sort(job->order.items, count))
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        if (!echo_class(job, order + first, end - first))
            return false;
    }
    return pfk_sort(job->echoes.items, job->echoes.count);
}

static bool store_echoes(const echoing *job, pfk_arena *arena, pfk_plan *plan)
{
    pfk_place *places = pfk_arena_allocate(arena, (job->echoes.count + 1) * sizeof *places);
    for (uint32_t i = (uint32_t)job->echoes.count; places && i--;) {
        const pfk_slot *slot = &job->planner->aligner.new.items[job->echoes.items[i].value];
        pfk_spot_move *source = &plan->spots[job->echoes.items[i].key];
        places[i] = (pfk_place){slot->spot->location, slot->frame};
        source->first_echo = i;
        source->echo_count++;
    }
    plan->echoes = places;
    return places;
}

static bool loses_a_call(const pfk_plan *plan)
{
    const pfk_outline *old = plan->old_frames->outline;
    for (size_t i = 0; i < old->call_count; i++)
        if (old->calls[i].sampled && !plan->calls[i].splice && plan->calls[i].to.frame == PFK_NONE)
            return true;
    return false;
}

/* One that is small enough to be inlined everywhere, and that no old function becomes. */
static bool is_new_helper(const pfk_symbol *callee)
{
    return !callee->partner && callee->outline->body && !callee->function->instance_count;
}

/* A new helper is entered as often as it is called, which is all that is known of it. */
static bool splice_new_helpers(pfk_planner *planner, pfk_plan *plan)
{
    pfk_splices *splices = &planner->new_frames;
    pfk_slots *slots = &planner->aligner.new;
    for (size_t i = 0; i < slots->count; i++) {
        pfk_slot slot = slots->items[i];
        for (size_t k = 0; k < slot.spot->call_count; k++) {
            const pfk_call *call = pfk_calls_of(&slot) + k;
            uint32_t number = pfk_call_number(splices->frames.items, &slot, call);
            if (!is_taken(planner, number) && is_new_helper(call->callee) &&
                !pfk_splice_afterwards(splices, slots, slot, call))
                return false;
        }
    }
    plan->new_frames = pfk_arena_copy(&planner->arena, splices->frames.items,
                                      splices->frames.count * sizeof(pfk_splice));
    return plan->new_frames;
}

bool pfk_plan_echoes(pfk_planner *planner, pfk_plan *plan)
{
    /* A callee that takes another's place must not seem to have taken its profile. */
    if (!loses_a_call(plan) && !splice_new_helpers(planner, plan))
        return false;
    echoing job = {
        .planner = planner,
        .classes = pfk_allocate_zeroed(planner->aligner.new.count, sizeof *job.classes),
        .same_shape = pfk_have_same_shape(plan->old_frames->outline, plan->new),
    };
    bool ok = job.classes && find_echoes(&job) && store_echoes(&job, &planner->arena, plan);
    free(job.classes);
    free(job.order.items);
    free(job.echoes.items);
    return ok;
}
