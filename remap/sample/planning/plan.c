/*
 * Turns an alignment into a plan. A matched anchor goes to its match. An unmatched one is
 * interpolated from its matched neighbours, or dropped. Calls go with their anchor, or else to the
 * most similar call that is still free. Plans are memoised by the pair of variants.
 */
#include "remap/sample/planning/plan.h"

#include "remap/match/tuning.h"
#include "remap/sample/planning/edits.h"
#include "remap/sample/planning/propagation.h"

#define NOWHERE ((pfk_destination){.frame = PFK_NONE})

void pfk_planner_init(pfk_planner *planner, pfk_scheme scheme, pfk_plan_assumptions given)
{
    *planner = (pfk_planner){given, {.scheme = scheme}};
    pfk_interner_init(&planner->pairs);
}

void pfk_planner_free(pfk_planner *planner)
{
    pfk_aligner_free(&planner->aligner);
    pfk_virtual_inlining_free(&planner->old_frames);
    pfk_virtual_inlining_free(&planner->new_frames);
    pfk_interner_free(&planner->pairs);
    free(planner->claimed.items);
    free(planner->plans.items);
    pfk_arena_free(&planner->arena);
}

void pfk_forget_plans(pfk_planner *planner)
{
    pfk_interner_free(&planner->pairs);
    pfk_interner_init(&planner->pairs);
    planner->plans.count = 0;
}

static pfk_destination destination_of(const pfk_sequence_item *item)
{
    return (pfk_destination){item->anchor->location, item->frame};
}

/* A plan that sends everything nowhere; or NULL. */
static pfk_plan *new_plan(pfk_arena *arena, const pfk_virtual_frame *old_frames, size_t old_count,
                          const pfk_virtual_frame *new_frames, size_t new_count)
{
    const pfk_virtual_frame *last = &old_frames[old_count - 1];
    size_t anchors = (size_t)last->first_anchor + last->variant->anchor_count;
    size_t calls = (size_t)last->first_call + last->variant->call_count;
    pfk_plan *plan = pfk_arena_allocate(arena, sizeof *plan + anchors * sizeof *plan->anchors +
                                                   calls * sizeof *plan->calls);
    if (!plan)
        return NULL;
    *plan = (pfk_plan){
        .new = new_frames->variant,
        .old_frames = pfk_arena_copy(arena, old_frames, old_count * sizeof *old_frames),
        .new_frames = pfk_arena_copy(arena, new_frames, new_count * sizeof *new_frames),
        .old_frame_count = old_count,
        .anchors = (void *)(plan + 1),
    };
    plan->calls = (void *)(plan->anchors + anchors);
    for (size_t i = 0; i < anchors; i++)
        plan->anchors[i] = (pfk_anchor_move){NOWHERE};
    for (size_t i = 0; i < calls; i++)
        plan->calls[i] = (pfk_call_move){NOWHERE};
    return plan->old_frames && plan->new_frames ? plan : NULL;
}

/*
 * A call keeps its callee unless the program contradicts that. A callee that the program lacks can
 * only be the target of an indirect call into another binary.
 */
static pfk_call_move keep_callee(const pfk_plan *plan, const pfk_call *call, pfk_destination to)
{
    const pfk_variant *new = to.frame == PFK_NONE ? NULL : plan->new_frames[to.frame].variant;
    if (new && new->body && !call->callee->match && !call->callee->is_hidden) {
        const pfk_anchor *there = pfk_anchor_at(new, to.location);
        if (!there || !pfk_calls_anything(there))
            to = NOWHERE;
    }
    return (pfk_call_move){to, call->callee->match};
}

static pfk_plan *new_plain_plan(pfk_planner *planner, const pfk_variant *old,
                                const pfk_variant *new)
{
    return new_plan(&planner->arena, &(pfk_virtual_frame){.variant = old}, 1,
                    &(pfk_virtual_frame){.variant = new}, 1);
}

/*
 * The offset of code without a line is minus the function's first line, and so changes with every
 * line that is added above. Without the old program, it is taken to be the lowest that wraps round.
 */
static uint32_t offset_of_line_zero(const pfk_variant *old, const pfk_variant *new, uint32_t in_new)
{
    if (old->symbol->function && old->symbol->function->line)
        return -old->symbol->function->line & PFK_MAX_LINE;
    const pfk_anchor *lowest = NULL;
    for (size_t i = old->anchor_count; i-- && pfk_is_above_start(&old->anchors[i]);)
        lowest = &old->anchors[i];
    return lowest && !pfk_anchor_at(new, lowest->location) &&
                   !pfk_anchor_at(old, pfk_location_at(in_new, 0))
               ? pfk_line_of(lowest->location)
               : in_new;
}

static void move_line_zero(const pfk_planner *planner, pfk_plan *plan)
{
    const pfk_variant *old = plan->old_frames->variant;
    const pfk_program_function *code =
        plan->new && plan->new->body ? plan->new->symbol->function : NULL;
    if (planner->aligner.scheme != PFK_BY_LINE || !code || !code->line)
        return;
    uint32_t new_offset = -code->line & PFK_MAX_LINE;
    uint32_t old_offset = offset_of_line_zero(old, plan->new, new_offset);
    for (size_t i = old->anchor_count; i-- && pfk_is_above_start(&old->anchors[i]);) {
        pfk_location from = old->anchors[i].location;
        if (pfk_line_of(from) == old_offset)
            plan->anchors[i].to =
                (pfk_destination){pfk_location_at(new_offset, pfk_discriminator_of(from))};
    }
}

static const pfk_plan *plan_to_stay(pfk_planner *planner, const pfk_variant *old,
                                    const pfk_variant *new)
{
    pfk_plan *plan = new_plain_plan(planner, old, new);
    if (!plan)
        return NULL;
    plan->confidence = 1;
    plan->is_unedited = true;
    for (size_t i = 0; i < old->anchor_count; i++)
        plan->anchors[i].to = (pfk_destination){old->anchors[i].location};
    move_line_zero(planner, plan);
    for (size_t i = 0; i < old->anchor_count; i++) {
        const pfk_anchor *anchor = &old->anchors[i];
        pfk_destination to = plan->anchors[i].to;
        for (size_t k = anchor->first_call; k < anchor->first_call + anchor->call_count; k++)
            plan->calls[k] = keep_callee(plan, &old->calls[k], to);
    }
    return plan;
}

static bool differ_in_checksum(const pfk_variant *old, const pfk_variant *new)
{
    return old->checksum && new->checksum && old->checksum != new->checksum;
}

static bool anchor_fits(const pfk_planner *planner, const pfk_variant *old,
                        const pfk_anchor *anchor, const pfk_variant *new)
{
    const pfk_anchor *same = pfk_anchor_at(new, anchor->location);
    if (!same)
        return pfk_have_same_checksum(old, new);
    if (anchor->site && same->site &&
        anchor->site->fingerprint.hash != same->site->fingerprint.hash)
        return false;
    size_t found = 0;
    for (size_t i = anchor->first_call; i < anchor->first_call + anchor->call_count; i++)
        found += pfk_call_to(new, same, old->calls[i].callee->match) != NULL;
    return found == anchor->call_count || (found && planner->given.has_unwind_errors) ||
           (same->site && pfk_calls_anything(same));
}

/* Whether nothing speaks against leaving every location where it is. */
static bool fits(const pfk_planner *planner, const pfk_variant *old, const pfk_variant *new)
{
    if (differ_in_checksum(old, new))
        return false;
    for (size_t i = 0; i < old->anchor_count; i++)
        if (!anchor_fits(planner, old, &old->anchors[i], new))
            return false;
    return true;
}

/* Where `item` goes if it moves as far as `guide`, which is matched; or NOWHERE. */
static pfk_destination destination_like(const pfk_aligner *aligner, const pfk_sequence_item *item,
                                        const pfk_sequence_item *guide)
{
    if (!guide)
        return item->frame ? NOWHERE : destination_of(item);
    if (guide->frame != item->frame)
        return NOWHERE;
    const pfk_sequence_item *matched = &aligner->new.items[guide->matched];
    uint32_t line = pfk_line_of(item->anchor->location) + pfk_line_of(matched->anchor->location) -
                    pfk_line_of(guide->anchor->location);
    return (pfk_destination){
        pfk_location_at(line & PFK_MAX_LINE, pfk_discriminator_of(item->anchor->location)),
        matched->frame};
}

static bool is_same_destination(pfk_destination a, pfk_destination b)
{
    return a.frame == b.frame && a.location == b.location;
}

/* Between two matches, a line moves as far as the nearer one, if that keeps it between them. */
static pfk_destination destination_by_nearer(const pfk_aligner *aligner,
                                             const pfk_sequence_item *item,
                                             const pfk_sequence_item *before,
                                             const pfk_sequence_item *after)
{
    const pfk_sequence_item *first = &aligner->new.items[before->matched];
    const pfk_sequence_item *last = &aligner->new.items[after->matched];
    pfk_destination like_before = destination_like(aligner, item, before);
    pfk_destination like_after = destination_like(aligner, item, after);
    if (is_same_destination(like_before, like_after))
        return like_before;
    if (before->frame != item->frame || after->frame != item->frame || first->frame != last->frame)
        return NOWHERE;
    uint32_t line = pfk_line_of(item->anchor->location);
    bool is_nearer_before =
        line - pfk_line_of(before->anchor->location) <= pfk_line_of(after->anchor->location) - line;
    pfk_destination to = is_nearer_before ? like_before : like_after;
    return to.location > first->anchor->location && to.location < last->anchor->location ? to
                                                                                         : NOWHERE;
}

/*
 * An unmatched anchor may still exist, since sampling misses locations and the optimiser hides
 * lines and probes. Interpolate it from its neighbours, unless that location is known to be
 * something else. A line past the last match is kept too: beyond the function's end it does no
 * harm.
 */
static pfk_destination destination_between(const pfk_planner *planner,
                                           const pfk_sequence_item *item,
                                           const pfk_sequence_item *before,
                                           const pfk_sequence_item *after)
{
    const pfk_aligner *aligner = &planner->aligner;
    const pfk_virtual_frame *frames = planner->new_frames.frames.items;
    pfk_destination to = destination_like(aligner, item, before);
    if (!item->frame && pfk_have_same_checksum(item->variant, frames->variant))
        to = destination_of(item);
    else if (aligner->scheme == PFK_BY_LINE && planner->given.compiled && before && after)
        to = destination_by_nearer(aligner, item, before, after);
    else if (planner->given.compiled &&
             (after ? !is_same_destination(to, destination_like(aligner, item, after))
                    : aligner->scheme != PFK_BY_LINE))
        return NOWHERE;
    if (to.frame == PFK_NONE)
        return NOWHERE;
    const pfk_virtual_frame *frame = &frames[to.frame];
    const pfk_anchor *there = pfk_anchor_at(frame->variant, to.location);
    if (!there)
        return to;
    const uint32_t *sequence = planner->new_frames.item_of_anchor.items + frame->first_anchor;
    bool is_taken =
        aligner->new.items[sequence[there - frame->variant->anchors]].matched != PFK_NONE;
    return is_taken || planner->given.compiled ? NOWHERE : to;
}

static void place_anchors(const pfk_planner *planner, pfk_plan *plan)
{
    const pfk_sequence_item *sequence = planner->aligner.old.items;
    const pfk_sequence_item *end = sequence + planner->aligner.old.count;
    const pfk_sequence_item *before = NULL;
    for (const pfk_sequence_item *item = sequence, *after = sequence; item < end; item++) {
        while (after < end && (after < item || after->matched == PFK_NONE))
            after++;
        pfk_destination *to = &plan->anchors[pfk_anchor_number(plan->old_frames, item)].to;
        if (item == after) {
            *to = destination_of(&planner->aligner.new.items[item->matched]);
            before = item;
        } else {
            *to = destination_between(planner, item, before, after < end ? after : NULL);
        }
    }
}

static pfk_call_move move_with_anchor(const pfk_planner *planner, const pfk_plan *plan,
                                      const pfk_sequence_item *item, const pfk_call *call,
                                      bool *claimed)
{
    pfk_destination to = plan->anchors[pfk_anchor_number(plan->old_frames, item)].to;
    if (item->matched == PFK_NONE)
        return keep_callee(plan, call, to);
    const pfk_sequence_item *matched = &planner->aligner.new.items[item->matched];
    const pfk_call *best = pfk_best_call(call->callee, matched, NULL);
    if (!best)
        return keep_callee(plan, call, pfk_calls_anything(matched->anchor) ? to : NOWHERE);
    claimed[pfk_call_number(plan->new_frames, matched, best)] = true;
    return (pfk_call_move){to, best->callee};
}

/* One line can make several calls, which need not stay together. Find one a free call elsewhere. */
static pfk_call_move move_alone(const pfk_planner *planner, const pfk_plan *plan,
                                const pfk_call *call, bool *claimed)
{
    const pfk_sequence *sequence = &planner->aligner.new;
    pfk_call_move move = {NOWHERE};
    bool *claim = NULL;
    float best = 0;
    for (size_t i = 0; i < PFK_MIN(sequence->count, MAX_ANCHORS_SEARCHED); i++) {
        const pfk_sequence_item *item = &sequence->items[i];
        float similarity;
        const pfk_call *found = pfk_best_call(call->callee, item, &similarity);
        if (similarity <= best || claimed[pfk_call_number(plan->new_frames, item, found)])
            continue;
        best = similarity;
        claim = &claimed[pfk_call_number(plan->new_frames, item, found)];
        move = (pfk_call_move){destination_of(item), found->callee,
                               .needs_line = item->matched == PFK_NONE};
    }
    if (claim)
        *claim = true;
    return move;
}

static void place_calls_of(const pfk_planner *planner, pfk_plan *plan,
                           const pfk_sequence_item *item, bool alone, bool *claimed)
{
    for (size_t k = 0; k < item->anchor->call_count; k++) {
        const pfk_call *call = pfk_calls_of(item) + k;
        uint32_t number = pfk_call_number(plan->old_frames, item, call);
        pfk_call_move *move = &plan->calls[number];
        move->inlined_frame = pfk_frame_inlined_at(&planner->old_frames, number);
        if (!move->inlined_frame && move->to.frame == PFK_NONE)
            *move = alone ? move_alone(planner, plan, call, claimed)
                          : move_with_anchor(planner, plan, item, call, claimed);
    }
}

static bool place_all(pfk_planner *planner, pfk_plan *plan)
{
    const pfk_variant *old = plan->old_frames->variant;
    const pfk_sequence *sequence = &planner->aligner.old;
    size_t calls = planner->new_frames.frame_of_call.count;
    planner->claimed.count = 0;
    if (!pfk_vec_reserve(&planner->claimed, calls + 1))
        return false;
    memset(planner->claimed.items, 0, calls * sizeof *planner->claimed.items);
    planner->claimed.count = calls;
    place_anchors(planner, plan);
    move_line_zero(planner, plan);
    for (int alone = false; alone <= true; alone++)
        for (size_t i = 0; i < sequence->count; i++)
            place_calls_of(planner, plan, &sequence->items[i], alone, planner->claimed.items);
    plan->changes = differ_in_checksum(old, plan->new);
    for (size_t i = 0; i < old->anchor_count; i++)
        plan->changes |=
            !is_same_destination(plan->anchors[i].to, (pfk_destination){old->anchors[i].location});
    return true;
}

/*
 * Whether the alignment may differ from the identity only because of what the two profiles sampled.
 */
static bool is_sampling_noise(const pfk_planner *planner, const pfk_variant *old,
                              const pfk_variant *new)
{
    if (!planner->given.expects_noise || old->symbol->same_name != new->symbol ||
        differ_in_checksum(old, new))
        return false;
    return planner->aligner.scheme == PFK_BY_PROBE ||
           pfk_gain_over_staying(&planner->aligner, new) < CONVINCING_GAIN;
}

/* The same for what the two builds optimised away. */
static bool is_optimisation_noise(const pfk_planner *planner, const pfk_variant *old,
                                  const pfk_variant *new)
{
    return new->body && !differ_in_checksum(old, new) && !pfk_shows_edit(&planner->aligner, new);
}

static const pfk_plan *make_plan(pfk_planner *planner, const pfk_variant *old,
                                 const pfk_variant *new)
{
    bool is_undescribed = new && !new->anchor_count && (!new->checksum || !planner->given.compiled);
    if (!new || new == old || is_undescribed || planner->given.fresh || fits(planner, old, new))
        return plan_to_stay(planner, old, new);
    const pfk_virtual_inlining *old_frames = &planner->old_frames;
    const pfk_virtual_inlining *new_frames = &planner->new_frames;
    if (!pfk_align_across_calls(&planner->aligner, &planner->old_frames, &planner->new_frames, old,
                                new, planner->given.across_calls))
        return NULL;
    if (is_sampling_noise(planner, old, new) || is_optimisation_noise(planner, old, new))
        return plan_to_stay(planner, old, new);
    pfk_plan *plan = new_plan(&planner->arena, old_frames->frames.items, old_frames->frames.count,
                              new_frames->frames.items, new_frames->frames.count);
    if (!plan)
        return NULL;
    plan->confidence = pfk_confidence(&planner->aligner);
    if (plan->confidence < LOW_CONFIDENCE && new->body && !pfk_have_same_checksum(old, new))
        pfk_drop_weak_matches(&planner->aligner);
    if (new->body && planner->aligner.scheme == PFK_BY_LINE)
        pfk_drop_stray_matches(&planner->aligner);
    return place_all(planner, plan) && (!new->body || pfk_plan_propagation(planner, plan)) ? plan
                                                                                           : NULL;
}

static uint32_t id_of_pair(pfk_planner *planner, const pfk_variant *old, const pfk_variant *new)
{
    const pfk_variant *pair[] = {old, new};
    return pfk_intern(&planner->pairs, 0, pair, sizeof pair);
}

pfk_plan *pfk_add_plan(pfk_planner *planner, const pfk_variant *old, const pfk_variant *new)
{
    pfk_plan *plan = new_plain_plan(planner, old, new);
    return plan && id_of_pair(planner, old, new) && pfk_vec_push(&planner->plans, plan) ? plan
                                                                                        : NULL;
}

const pfk_plan *pfk_plan_for(pfk_planner *planner, const pfk_variant *old, const pfk_variant *new)
{
    uint32_t id = id_of_pair(planner, old, new);
    if (!id)
        return NULL;
    if (id > planner->plans.count) {
        const pfk_plan *plan = make_plan(planner, old, new);
        if (!plan || !pfk_vec_push(&planner->plans, plan))
            return NULL;
    }
    return planner->plans.items[id - 1];
}

typedef struct plan_worker {
    _Alignas(PFK_CACHE_LINE) pfk_planner planner;
} plan_worker;

typedef struct planning_job {
    const pfk_code_version *old;
    plan_worker *workers;
    const pfk_plan **plans; /* by old symbol */
} planning_job;

static bool plan_match(void *context, unsigned worker, size_t index)
{
    const planning_job *job = context;
    const pfk_version_symbol *old = &job->old->symbols[index];
    return !old->profile_name || !old->match ||
           (job->plans[index] =
                make_plan(&job->workers[worker].planner, old->variant, old->match->variant));
}

bool pfk_plan_matches(pfk_planner *planner, const pfk_code_version *old, unsigned threads)
{
    enum {
        BATCH = 64
    };
    if (threads < 2 || old->symbol_count <= BATCH)
        return true;
    planning_job job = {old, pfk_allocate_per_thread(threads, sizeof(plan_worker)),
                        pfk_allocate_zeroed(old->symbol_count, sizeof(pfk_plan *))};
    for (unsigned i = 0; job.workers && i < threads; i++)
        pfk_planner_init(&job.workers[i].planner, planner->aligner.scheme, planner->given);
    bool ok = job.workers && job.plans &&
              pfk_for_each_item(old->symbol_count, BATCH, threads, plan_match, &job);
    for (unsigned i = 0; job.workers && i < threads; i++) {
        ok = ok && pfk_arena_absorb(&planner->arena, &job.workers[i].planner.arena);
        pfk_planner_free(&job.workers[i].planner);
    }
    for (size_t i = 0; ok && i < old->symbol_count; i++) {
        if (!job.plans[i])
            continue;
        uint32_t id = id_of_pair(planner, old->symbols[i].variant, old->symbols[i].match->variant);
        ok = id && (id <= planner->plans.count || pfk_vec_push(&planner->plans, job.plans[i]));
    }
    free(job.workers);
    free((void *)job.plans);
    return ok;
}
