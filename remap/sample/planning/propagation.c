/*
 * Count propagation. The new anchors are grouped by cycle equivalence, and the unmatched ones of
 * each class take the count of its best matched one.
 */
#include "remap/sample/planning/propagation.h"

#include "remap/sample/planning/cycle_equivalence.h"

typedef struct propagation {
    const pfk_planner *planner;
    uint64_t *classes;      /* by new item; those of one class run equally often */
    pfk_feature_list order; /* a class, and an item in it */
    pfk_feature_list
        propagated;     /* the number of an old anchor, and a new item that takes its count */
    bool same_checksum; /* if so, what the old function lacks was just not sampled */
} propagation;

/* A inlined callee is entered as often as its call runs. */
static bool classify_frame(propagation *job, uint32_t index)
{
    const pfk_virtual_inlining *inlining = &job->planner->new_frames;
    const pfk_virtual_frame *frame = &inlining->frames.items[index];
    const pfk_virtual_frame *parent = &inlining->frames.items[frame->parent];
    const uint32_t *sequence = inlining->item_of_anchor.items;
    const pfk_body *body = frame->variant->body;
    if (sequence[frame->first_anchor] == PFK_NONE)
        return true;
    uint64_t *labels = body ? pfk_cycle_equivalence_labels(body) : NULL;
    if (body && !labels)
        return false;
    for (size_t i = 0; i < frame->variant->anchor_count; i++) {
        uint32_t item = sequence[frame->first_anchor + i];
        uint64_t label = labels ? labels[frame->variant->anchors[i].site - body->sites] : 0;
        if (index && label && label == labels[body->site_count])
            job->classes[item] =
                job->classes[sequence[parent->first_anchor +
                                      (frame->called_at - parent->variant->anchors)]];
        else
            job->classes[item] = label ? pfk_mix(index, label) : item;
    }
    free(labels);
    return true;
}

/* How good a source of counts the match of a new item is; 0 if it is none. */
static float source_quality(const pfk_aligner *aligner, const pfk_sequence_item *item)
{
    if (item->matched == PFK_NONE)
        return 0;
    const pfk_anchor *old = aligner->old.items[item->matched].anchor;
    if (!old->has_line)
        return old->samples ? 1 : 0;
    /* A call's probe is not always counted. */
    return aligner->scheme == PFK_BY_PROBE && old->kind != PFK_SITE_BLOCK ? 2 : 3 + item->score;
}

/* Whether a new call has counts already: its inlinee's, or those of an old call. */
static bool is_taken(const pfk_planner *planner, uint32_t call)
{
    return pfk_frame_inlined_at(&planner->new_frames, call) ||
           (call < planner->claimed.count && planner->claimed.items[call]);
}

static bool needs_count(const propagation *job, const pfk_sequence_item *item)
{
    if (item->matched != PFK_NONE || (job->same_checksum && !item->frame))
        return false;
    const pfk_virtual_inlining *inlining = &job->planner->new_frames;
    for (size_t i = 0; i < item->anchor->call_count; i++) {
        uint32_t number = pfk_call_number(inlining->frames.items, item, pfk_calls_of(item) + i);
        if (is_taken(job->planner, number))
            return false;
    }
    return true;
}

static bool propagate_in_class(propagation *job, const pfk_sort_item *members, size_t count)
{
    const pfk_aligner *aligner = &job->planner->aligner;
    const pfk_sequence_item *sequence = aligner->new.items;
    const pfk_sequence_item *best = &sequence[members->value];
    for (size_t i = 1; i < count; i++)
        if (source_quality(aligner, &sequence[members[i].value]) > source_quality(aligner, best))
            best = &sequence[members[i].value];
    if (source_quality(aligner, best) == 0)
        return true;
    uint32_t source = pfk_anchor_number(job->planner->old_frames.frames.items,
                                        &aligner->old.items[best->matched]);
    for (size_t i = 0; i < count; i++)
        if (needs_count(job, &sequence[members[i].value]) &&
            !pfk_vec_push(&job->propagated, (pfk_sort_item){source, members[i].value}))
            return false;
    return true;
}

static bool find_propagated(propagation *job)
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
        if (!propagate_in_class(job, order + first, end - first))
            return false;
    }
    return pfk_sort(job->propagated.items, job->propagated.count);
}

static bool store_propagated(const propagation *job, pfk_arena *arena, pfk_plan *plan)
{
    pfk_destination *destinations =
        pfk_arena_allocate(arena, (job->propagated.count + 1) * sizeof *destinations);
    for (uint32_t i = (uint32_t)job->propagated.count; destinations && i--;) {
        const pfk_sequence_item *item =
            &job->planner->aligner.new.items[job->propagated.items[i].value];
        pfk_anchor_move *source = &plan->anchors[job->propagated.items[i].key];
        destinations[i] = (pfk_destination){item->anchor->location, item->frame};
        source->first_propagated = i;
        source->propagated_count++;
    }
    plan->propagated = destinations;
    return destinations;
}

static bool loses_a_call(const pfk_plan *plan)
{
    const pfk_variant *old = plan->old_frames->variant;
    for (size_t i = 0; i < old->call_count; i++)
        if (old->calls[i].sampled && !plan->calls[i].inlined_frame &&
            plan->calls[i].to.frame == PFK_NONE)
            return true;
    return false;
}

/* One that is small enough to be inlined everywhere, and that no old function becomes. */
static bool is_new_helper(const pfk_version_symbol *callee)
{
    return !callee->match && callee->variant->body && !callee->function->instance_count;
}

/* A new helper is entered as often as it is called, which is all that is known of it. */
static bool inline_new_helpers(pfk_planner *planner, pfk_plan *plan)
{
    pfk_virtual_inlining *inlining = &planner->new_frames;
    pfk_sequence *sequence = &planner->aligner.new;
    for (size_t i = 0; i < sequence->count; i++) {
        pfk_sequence_item item = sequence->items[i];
        for (size_t k = 0; k < item.anchor->call_count; k++) {
            const pfk_call *call = pfk_calls_of(&item) + k;
            uint32_t number = pfk_call_number(inlining->frames.items, &item, call);
            if (!is_taken(planner, number) && is_new_helper(call->callee) &&
                !pfk_inline_after_alignment(inlining, sequence, item, call))
                return false;
        }
    }
    plan->new_frames = pfk_arena_copy(&planner->arena, inlining->frames.items,
                                      inlining->frames.count * sizeof(pfk_virtual_frame));
    return plan->new_frames;
}

bool pfk_plan_propagation(pfk_planner *planner, pfk_plan *plan)
{
    /*
     * If a sampled call was lost, a new helper may have replaced it, and must not seem to inherit
     * its profile.
     */
    if (!loses_a_call(plan) && !inline_new_helpers(planner, plan))
        return false;
    propagation job = {
        .planner = planner,
        .classes = pfk_allocate_zeroed(planner->aligner.new.count, sizeof *job.classes),
        .same_checksum = pfk_have_same_checksum(plan->old_frames->variant, plan->new),
    };
    bool ok = job.classes && find_propagated(&job) && store_propagated(&job, &planner->arena, plan);
    free(job.classes);
    free(job.order.items);
    free(job.propagated.items);
    return ok;
}
