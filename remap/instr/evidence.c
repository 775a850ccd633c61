/*
 * The shared aligner matches the operations of two functions, with callees inlined virtually where
 * the compiler's early inlining, or an edit, moved code. Then the edges of matched branches are
 * paired, by their conditions and by where they lead.
 */
#include "remap/instr/evidence.h"

#include "remap/instr/graph.h"
#include "remap/instr/tuning.h"

/* One side of a match. */
typedef struct matched {
    const pfk_sequence_item *item;
    pfk_counted_function *function;
    uint32_t index, block; /* of the operation */
    const pfk_operation *operation;
} matched;

static matched matched_at(const pfk_sequence_item *item)
{
    pfk_counted_function *function = pfk_function_of(item->variant);
    uint32_t index = function->operation_of[item->anchor - item->variant->anchors];
    return (matched){item, function, index, function->block_of[index],
                     &function->cfg->operations[index]};
}

pfk_count_evidence *pfk_evidence_of(pfk_counted_function *function, pfk_arena *arena)
{
    if (function->evidence)
        return function->evidence;
    const pfk_instr_cfg *cfg = function->cfg;
    pfk_count_evidence made = {
        pfk_arena_zeros(arena, cfg->operation_count, sizeof *made.operations),
        pfk_arena_zeros(arena, cfg->edge_count, sizeof *made.cases)};
    if (!made.operations || !made.cases)
        return NULL;
    for (size_t i = 0; i < cfg->edge_count; i++)
        made.cases[i] = -1;
    return function->evidence = pfk_arena_copy(arena, &made, sizeof made);
}

bool pfk_ways_of(const pfk_counted_function *old, const pfk_instr_profile *body, uint32_t operation,
                 double ways[2])
{
    const pfk_operation *found = &old->cfg->operations[operation];
    uint32_t block = old->block_of[operation];
    if (found->kind == PFK_OP_BRANCH)
        memcpy(ways, &old->edge_counts[old->cfg->blocks[block].first_edge], 2 * sizeof *ways);
    if (!pfk_is_select(found))
        return found->kind == PFK_OP_BRANCH;
    bool is_negated = found->kind == PFK_OP_NEGATED_SELECT;
    ways[is_negated] = (double)pfk_instr_counters(body, old->record)[found->operand];
    ways[!is_negated] = PFK_MAX(old->block_counts[block] - ways[is_negated], 0);
    return true;
}

/* Where an edge of the operation's block leads, past empty blocks. */
static uint32_t target_of(const matched *branch, size_t edge)
{
    const pfk_instr_cfg *cfg = branch->function->cfg;
    uint32_t to = cfg->edges[cfg->blocks[branch->block].first_edge + edge].to;
    for (int left = MAX_TARGET_OPERATIONS; left && cfg->blocks[to].edge_count; left--) {
        const pfk_operation *end = pfk_terminator_of(cfg, to);
        if (end->kind != PFK_OP_JUMP || end->fingerprint.code)
            break;
        to = cfg->edges[cfg->blocks[to].first_edge].to;
    }
    return to;
}

/* The block of the new operation's frame that an old block became, or PFK_NO_INDEX. */
static uint32_t block_matched_with(const pfk_evidence_collector *self, const matched *old,
                                   uint32_t old_block, const matched *new)
{
    const pfk_counted_block *block = &old->function->cfg->blocks[old_block];
    const pfk_virtual_frame *frame = &self->old_frames.frames.items[old->item->frame];
    for (size_t i = 0; i < PFK_MIN(block->operation_count, MAX_TARGET_OPERATIONS); i++) {
        uint32_t anchor = old->function->anchor_of[block->first_operation + i];
        uint32_t index = anchor == PFK_NO_INDEX
                             ? PFK_NONE
                             : self->old_frames.item_of_anchor.items[frame->first_anchor + anchor];
        if (index == PFK_NONE)
            continue;
        const pfk_sequence_item *item = &self->aligner.old.items[index];
        if (item->matched != PFK_NONE && item->score >= MIN_SCORE_FOR_COUNT &&
            self->aligner.new.items[item->matched].frame == new->item->frame)
            return matched_at(&self->aligner.new.items[item->matched]).block;
    }
    return PFK_NO_INDEX;
}

static double edge_score(const pfk_evidence_collector *self, const matched *old, size_t old_edge,
                         const matched *new, size_t new_edge)
{
    uint32_t from = target_of(old, old_edge);
    uint32_t to = target_of(new, new_edge);
    const pfk_cfg_loops *old_loops = old->function->loops;
    const pfk_cfg_loops *new_loops = new->function->loops;
    bool same_role = pfk_leaves_loop(old_loops, old->block, from) ==
                         pfk_leaves_loop(new_loops, new->block, to) &&
                     old_loops->aborts[from] == new_loops->aborts[to];
    return (block_matched_with(self, old, from, new) == to ? MATCHED_TARGET_SCORE : 0) +
           (same_role ? SAME_LOOP_ROLE_SCORE : 0) +
           pfk_jaccard_similarity(pfk_terminator_of(old->function->cfg, from)->fingerprint.code,
                                  pfk_terminator_of(new->function->cfg, to)->fingerprint.code);
}

/* Whether the new condition holds where the old one did not. */
static bool is_reversed(const pfk_evidence_collector *self, const matched *old, const matched *new)
{
    if (old->operation->kind != PFK_OP_BRANCH || new->operation->kind != PFK_OP_BRANCH)
        return false;
    bool is_same = old->operation->fingerprint.hash == new->operation->fingerprint.hash;
    double score = 2 * (is_same ? SAME_CONDITION_SCORE : SIMILAR_CONDITION_SCORE);
    for (size_t edge = 0; edge < 2; edge++)
        score += edge_score(self, old, edge, new, edge) - edge_score(self, old, edge, new, !edge);
    return score < 0;
}

/* Cases pair up by value, unless their code says that the values were renumbered. */
static bool carry_cases(pfk_evidence_collector *self, const matched *old, const matched *new,
                        double factor)
{
    const pfk_counted_block *from = &old->function->cfg->blocks[old->block];
    const pfk_counted_block *to = &new->function->cfg->blocks[new->block];
    pfk_table by_label = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < to->edge_count; i++) {
        uint32_t label = new->function->cfg->edges[to->first_edge + i].label;
        uint64_t *known = pfk_table_at(&by_label, 1, label);
        ok = known;
        if (ok)
            *known = *known ? *known : i + 1;
    }
    /* The first pass weighs the cases that agree against those that do not. */
    ptrdiff_t agreeing = 0;
    for (int pass = 0; ok && pass < 2; pass++) {
        for (size_t i = 0; i < from->edge_count; i++) {
            uint32_t label = old->function->cfg->edges[from->first_edge + i].label;
            const uint64_t *same = label || !i ? pfk_table_find(&by_label, 1, label) : NULL;
            uint32_t became = block_matched_with(self, old, target_of(old, i), new);
            bool agrees = same && became == target_of(new, *same - 1);
            if (!pass) {
                agreeing += became == PFK_NO_INDEX ? 0 : agrees ? 1 : -2;
            } else if (agrees || (same && became == PFK_NO_INDEX && agreeing >= 0)) {
                double *count = &new->function->evidence->cases[to->first_edge + *same - 1];
                *count =
                    PFK_MAX(*count, 0) + factor * old->function->edge_counts[from->first_edge + i];
            }
        }
    }
    free(by_label.entries);
    return ok;
}

static bool carry(pfk_evidence_collector *self, const matched *old, const matched *new)
{
    const pfk_counted_function *source = old->function;
    /* A return is reached as often as its function, which inlining changes. */
    if (!source->block_counts || old->operation->kind == PFK_OP_RETURN ||
        new->operation->kind == PFK_OP_RETURN)
        return true;
    if (!pfk_evidence_of(new->function, self->arena) ||
        !pfk_find_loops(old->function, self->arena, &self->scratch) ||
        !pfk_find_loops(new->function, self->arena, &self->scratch))
        return false;
    pfk_operation_evidence *evidence = &new->function->evidence->operations[new->index];
    double factor = self->factors.items[old->item->frame];
    double runs = source->block_counts[old->block];
    bool is_heaviest = factor * runs >= evidence->count;
    evidence->count += factor * runs;
    evidence->score = PFK_MAX(evidence->score, PFK_MIN(new->item->score, self->max_score));
    double ways[2];
    if (pfk_ways_of(source, self->body, old->index, ways)) {
        bool reverse = is_reversed(self, old, new);
        for (size_t i = 0; i < 2; i++)
            evidence->ways[i ^ reverse] += factor * ways[i];
    }
    if (old->operation->kind != new->operation->kind)
        return true;
    unsigned kind = pfk_value_kind_of(old->operation);
    if (is_heaviest && kind < PFK_VALUE_KINDS &&
        old->operation->operand < source->record->key.site_counts[kind]) {
        evidence->site_record = source->record;
        evidence->site = old->operation->operand;
        evidence->site_runs = runs;
    }
    if (is_heaviest && old->operation->kind == PFK_OP_CALL)
        evidence->old_callee = pfk_calls_of(old->item)->callee;
    return old->operation->kind != PFK_OP_SWITCH || carry_cases(self, old, new, factor);
}

/* A callee's counts are shared out among its calls in proportion. */
static bool weigh_frames(pfk_evidence_collector *self, double factor)
{
    const pfk_virtual_frames *frames = &self->old_frames.frames;
    self->factors.count = 0;
    if (!pfk_vec_reserve(&self->factors, frames->count))
        return false;
    self->factors.items[0] = factor;
    for (size_t i = 1; i < frames->count; i++) {
        const pfk_virtual_frame *frame = &frames->items[i];
        const double *counts = pfk_function_of(frame->variant)->block_counts;
        matched call = matched_at(
            &(pfk_sequence_item){frames->items[frame->parent].variant, frame->called_at});
        double calls = call.function->block_counts ? call.function->block_counts[call.block] : 0;
        self->factors.items[i] = counts && calls > 0 ? self->factors.items[frame->parent] * calls /
                                                           PFK_MAX(counts[0], calls)
                                                     : 0;
    }
    return true;
}

static bool note_inlined_call(pfk_evidence_collector *self, const matched *call)
{
    const pfk_virtual_inlining *frames = &self->new_frames;
    if (call->operation->kind != PFK_OP_CALL ||
        !pfk_frame_inlined_at(
            frames, pfk_call_number(frames->frames.items, call->item, pfk_calls_of(call->item))))
        return true;
    pfk_count_evidence *evidence = pfk_evidence_of(call->function, self->arena);
    if (evidence)
        evidence->operations[call->index].is_inlined = true;
    return evidence;
}

/* Whether an edge of both branches leads to the same call, or to the same straight code. */
static bool guard_same_code(const matched *old, const matched *new)
{
    for (size_t edge = 0; edge < 2; edge++) {
        const pfk_counted_function *from = old->function;
        const pfk_counted_function *to = new->function;
        uint32_t i = from->cfg->blocks[target_of(old, edge)].first_operation;
        uint32_t k = to->cfg->blocks[target_of(new, edge)].first_operation;
        const pfk_operation *a = &from->cfg->operations[i];
        const pfk_operation *b = &to->cfg->operations[k];
        if (a->kind != b->kind)
            continue;
        if (a->kind == PFK_OP_JUMP && a->fingerprint.hash == b->fingerprint.hash)
            return true;
        if (a->kind == PFK_OP_CALL && pfk_callee_of_anchor(from, from->anchor_of[i])->match ==
                                          pfk_callee_of_anchor(to, to->anchor_of[k]))
            return true;
    }
    return false;
}

/* Whether it is a branch whose match looks like it, but guards other code. */
static bool is_lookalike(const pfk_aligner *aligner, size_t index, matched *old, matched *new)
{
    const pfk_sequence_item *item = &aligner->old.items[index];
    if (item->matched == PFK_NONE)
        return false;
    *old = matched_at(item);
    *new = matched_at(&aligner->new.items[item->matched]);
    return old->operation->kind == PFK_OP_BRANCH && new->operation->kind == PFK_OP_BRANCH &&
           old->operation->fingerprint.hash == new->operation->fingerprint.hash &&
           !guard_same_code(old, new);
}

static int have_same_parts(const matched *old, const matched *new)
{
    return old->operation->fingerprint.columns == new->operation->fingerprint.columns;
}

/*
 * Tests of two flags look alike, so the aligner leaves them in order when their statements were
 * swapped. The code that they guard tells which is which.
 */
static void uncross_branches(pfk_aligner *aligner)
{
    for (uint32_t i = 0; i < aligner->old.count; i++) {
        matched old, new, other_old, other_new;
        if (!is_lookalike(aligner, i, &old, &new))
            continue;
        for (uint32_t k = i + 1; k < PFK_MIN(aligner->old.count, i + MAX_SWAP_DISTANCE); k++) {
            if (!is_lookalike(aligner, k, &other_old, &other_new) ||
                old.operation->fingerprint.hash != other_old.operation->fingerprint.hash ||
                !guard_same_code(&old, &other_new) || !guard_same_code(&other_old, &new) ||
                have_same_parts(&old, &other_new) + have_same_parts(&other_old, &new) <
                    have_same_parts(&old, &new) + have_same_parts(&other_old, &other_new))
                continue;
            pfk_sequence_item *items = aligner->old.items;
            uint32_t first = items[i].matched;
            items[i].matched = items[k].matched;
            items[k].matched = first;
            aligner->new.items[items[i].matched].matched = i;
            aligner->new.items[first].matched = k;
            break;
        }
    }
}

static bool carry_matches(pfk_evidence_collector *self, double factor, double max_score)
{
    pfk_aligner *aligner = &self->aligner;
    if (!weigh_frames(self, factor))
        return false;
    self->max_score = (float)max_score;
    pfk_drop_weak_matches(aligner);
    uncross_branches(aligner);
    for (size_t i = 0; i < aligner->new.count; i++) {
        matched to = matched_at(&aligner->new.items[i]);
        if (!note_inlined_call(self, &to))
            return false;
        if (to.item->matched == PFK_NONE)
            continue;
        matched from = matched_at(&aligner->old.items[to.item->matched]);
        if (!carry(self, &from, &to))
            return false;
    }
    return true;
}

bool pfk_collect_evidence(pfk_evidence_collector *collector, const pfk_counted_function *old,
                          pfk_counted_function *new, double factor)
{
    return pfk_align_across_calls(&collector->aligner, &collector->old_frames,
                                  &collector->new_frames, &old->variant, &new->variant, true) &&
           carry_matches(collector, factor, SURE_SCORE);
}

bool pfk_fill_in_evidence(pfk_evidence_collector *collector, const pfk_counted_function *old,
                          pfk_counted_function *new)
{
    pfk_aligner *aligner = &collector->aligner;
    /* Aligning with nothing lays out the old side and its frame. */
    pfk_variant nothing = new->variant;
    nothing.anchor_count = 0;
    if (!pfk_align_across_calls(aligner, &collector->old_frames, &collector->new_frames,
                                &old->variant, &nothing, false) ||
        !pfk_list_anchors(&aligner->new, &new->variant))
        return false;
    /* Code that did not run in another function says nothing about this one. */
    size_t kept = 0;
    for (size_t i = 0; i < aligner->old.count; i++) {
        bool ran = aligner->old.items[i].anchor->samples;
        collector->old_frames.item_of_anchor.items[i] = ran ? (uint32_t)kept : PFK_NONE;
        if (ran)
            aligner->old.items[kept++] = aligner->old.items[i];
    }
    aligner->old.count = kept;
    kept = 0;
    for (size_t i = 0; i < aligner->new.count; i++)
        if (new->evidence->operations[new->operation_of[i]].score <= 0)
            aligner->new.items[kept++] = aligner->new.items[i];
    aligner->new.count = kept;
    if (!pfk_align(aligner))
        return false;
    for (size_t i = 0; i < kept; i++) {
        pfk_sequence_item *item = &aligner->new.items[i];
        if (item->matched != PFK_NONE && item->score < MIN_SCORE_ELSEWHERE) {
            aligner->old.items[item->matched].matched = PFK_NONE;
            item->matched = PFK_NONE;
        }
    }
    return carry_matches(collector, 1, MIN_SCORE_FOR_COUNT / 2);
}

void pfk_evidence_collector_free(pfk_evidence_collector *collector)
{
    pfk_aligner_free(&collector->aligner);
    pfk_virtual_inlining_free(&collector->old_frames);
    pfk_virtual_inlining_free(&collector->new_frames);
    free(collector->factors.items);
    pfk_arena_free(&collector->scratch);
}
