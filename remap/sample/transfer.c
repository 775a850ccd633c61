/*
 * Rewrites a sample profile by the plans, in one pre-order pass over each inline tree.
 *
 * Each instance that is being read (a top-level function or an inlinee) has a scope on a stack,
 * with the plan for its function. Each record is written where that plan sends it. If the code has
 * moved into a callee, the record goes under an inlinee or context that is made for that callee. An
 * inlinee whose call no longer exists is added to its function's top-level profile.
 */
#include "remap/sample/transfer.h"

#include "base/error.h"
#include "model/sample/attributes.h"
#include "model/sample/rewriting/estimate.h"
#include "model/sample/variants.h"
#include "remap/sample/callers.h"
#include "remap/sample/writer.h"

#include <inttypes.h>

/* An instance in the old profile that is being read. */
typedef struct scope {
    const pfk_plan *plan; /* NULL if the function is gone */
    uint32_t frame;       /* which of the plan's old frames holds its code */
    uint32_t attributes;
    size_t open_before; /* how many of the writer's nodes were open */
    pfk_total_parts parts;
    uint64_t total_left; /* the part of `parts.own` that no line has taken yet */
    pfk_remapped_samples *statistics;
    bool moved, renamed;
    bool is_in_base;  /* its base has the same samples */
    bool is_left_out; /* its call is gone, and a base has its samples, or they no longer arise */
} scope;

typedef struct transfer {
    pfk_remapping *remapping;
    pfk_profile *profile;
    pfk_tree_writer writer;
    scope *scopes; /* by depth */
    size_t depth;  /* how many are in use */
    PFK_VEC(pfk_frame) frames;
    pfk_estimator estimator;
    const uint64_t *entries; /* of the current function's nodes */
    pfk_totals totals;
    pfk_bases bases;
    pfk_callers callers;
    pfk_remapped_samples duplicates; /* samples that their base has too are not counted twice */
} transfer;

/* The profile's id for a symbol of either version; 0 for lack of memory. */
static uint32_t name_of(transfer *job, pfk_version_symbol *symbol)
{
    pfk_profile *profile = job->profile;
    if (symbol->profile_name)
        return symbol->profile_name;
    if (pfk_name_is_guid(symbol->pool, symbol->name))
        profile->flags |= PFK_MD5;
    uint32_t name = profile->flags & PFK_MD5
                        ? pfk_intern_guid(profile->pool, pfk_name_guid(symbol->pool, symbol->name))
                        : pfk_import_name(profile->pool, symbol->pool, symbol->name);
    /* The new version outlives this profile, and only its matched symbols are reset. */
    if (symbol->match)
        symbol->profile_name = name;
    return name;
}

static pfk_meta meta_for(const pfk_variant *new, pfk_meta meta)
{
    if (!new)
        return meta;
    if (new->checksum)
        meta.checksum = new->checksum;
    if (new->attributes)
        meta.attributes = pfk_with_function_attributes(meta.attributes, new->attributes);
    return meta;
}

/* The checksum and attributes of a callee that old code has moved into. */
static pfk_meta meta_of_frame(const pfk_virtual_frame *frame, uint32_t attributes)
{
    return meta_for(frame->variant,
                    (pfk_meta){0, attributes & (PFK_WAS_INLINED | PFK_SHOULD_INLINE)});
}

/* Extend `job->frames` by a call. */
static bool push_frame(transfer *job, pfk_location location, pfk_version_symbol *callee)
{
    if (job->frames.count) {
        job->frames.items[job->frames.count - 1].line = pfk_line_of(location);
        job->frames.items[job->frames.count - 1].discriminator = pfk_discriminator_of(location);
    }
    uint32_t name = name_of(job, callee);
    return name && pfk_vec_push(&job->frames, (pfk_frame){.name = name});
}

/* Extend it by the calls that lead to one of the plan's new frames. */
static bool push_frames(transfer *job, const pfk_plan *plan, uint32_t index)
{
    const pfk_virtual_frame *frame = &plan->new_frames[index];
    return !index || (push_frames(job, plan, frame->parent) &&
                      push_frame(job, frame->called_at->location, frame->variant->symbol));
}

static uint32_t pushed_context(transfer *job)
{
    return pfk_intern_context(job->profile->pool, job->frames.items, job->frames.count);
}

static bool open_context_of_frame(transfer *job, const pfk_plan *plan, uint32_t index,
                                  uint32_t attributes)
{
    pfk_frames base = pfk_context_frames(job->profile->pool, pfk_innermost(&job->writer)->context);
    job->frames.count = 0;
    if (!pfk_vec_reserve(&job->frames, base.count))
        return false;
    memcpy(job->frames.items, base.items, base.count * sizeof *base.items);
    job->frames.count = base.count;
    return push_frames(job, plan, index) &&
           pfk_open_function(&job->writer, pushed_context(job),
                             meta_of_frame(&plan->new_frames[index], attributes), 0);
}

/* Open the inlinees, or the context, that lead from the function to one of the plan's new frames.
 */
static bool open_frame(transfer *job, const pfk_plan *plan, uint32_t index, uint32_t attributes)
{
    if (!index)
        return true;
    if (job->profile->flags & PFK_CONTEXTS && !pfk_innermost(&job->writer)->depth)
        return open_context_of_frame(job, plan, index, attributes);
    const pfk_virtual_frame *frame = &plan->new_frames[index];
    return open_frame(job, plan, frame->parent, attributes) &&
           pfk_open_inlinee(&job->writer, frame->called_at->location,
                            name_of(job, frame->variant->symbol), meta_of_frame(frame, attributes));
}

/* Whether the destination exists, and is not too deep for `more` further levels. */
static bool can_reach(const transfer *job, const pfk_plan *plan, pfk_destination to, size_t more)
{
    if (to.frame == PFK_NONE)
        return false;
    const pfk_open_node *open = pfk_innermost(&job->writer);
    size_t above = open->depth;
    if (to.frame && !above)
        above = pfk_context_frames(job->profile->pool, open->context).count;
    return above + plan->new_frames[to.frame].depth + more <= PFK_MAX_DEPTH;
}

/* Matching ignores some bits of a discriminator. Those are carried over unchanged. */
static pfk_location location_at(pfk_destination to, pfk_location old, const pfk_anchor *anchor)
{
    return to.location + (old - anchor->location);
}

static bool write_at(transfer *job, const scope *in, pfk_destination to, pfk_record record,
                     uint64_t total)
{
    size_t open = job->writer.open.count;
    if (!open_frame(job, in->plan, to.frame, in->attributes))
        return false;
    pfk_adjust_total(&job->writer, total, 0);
    return pfk_write_record(&job->writer, pfk_kind_of(&record), to.location, record.name,
                            record.count) &&
           pfk_close_nodes(&job->writer, open);
}

/* Write a count for a line that the old profile did not have. */
static bool infer_line(transfer *job, const scope *in, pfk_destination to, uint64_t count)
{
    if (!can_reach(job, in->plan, to, 0))
        return true;
    pfk_add_to(&job->remapping->inferred, count);
    return write_at(job, in, to, (pfk_record){pfk_key(0, PFK_LINE, 0), count}, count);
}

/* Copy a count to the new code that runs as often. A count of 0 does not make a new inlinee. */
static bool propagate(transfer *job, const scope *in, const pfk_anchor *anchor, uint64_t count)
{
    const pfk_anchor_move *move = pfk_move_of_anchor(in->plan, in->frame, anchor);
    for (size_t i = 0; i < move->propagated_count; i++) {
        pfk_destination to = in->plan->propagated[move->first_propagated + i];
        if ((count || !to.frame) && !infer_line(job, in, to, count))
            return false;
    }
    return true;
}

/* The part of its node's total that a line stands for. */
static uint64_t take_total(scope *in, uint64_t count)
{
    uint64_t share = count ? (uint64_t)((pfk_u128)in->parts.own * count / in->parts.lines) : 0;
    share = PFK_MIN(share, in->total_left);
    in->total_left -= share;
    return share;
}

static bool transfer_line(transfer *job, scope *in, const pfk_anchor *anchor,
                          const pfk_record *line)
{
    pfk_destination to = pfk_move_of_anchor(in->plan, in->frame, anchor)->to;
    if (!can_reach(job, in->plan, to, 0)) {
        take_total(in, line->count);
        pfk_add_to(&in->statistics->dropped, line->count);
        return true;
    }
    bool moved = in->moved || to.frame || to.location != anchor->location;
    pfk_add_to(in->renamed ? &in->statistics->renamed
               : moved     ? &in->statistics->moved
                           : &in->statistics->unchanged,
               line->count);
    to.location = location_at(to, pfk_location_of(line), anchor);
    return write_at(job, in, to, *line, to.frame ? take_total(in, line->count) : 0) &&
           propagate(job, in, anchor, line->count);
}

static const pfk_call_move *move_of(const scope *in, const pfk_anchor *anchor,
                                    const pfk_version_symbol *callee)
{
    static const pfk_call_move gone = {.to.frame = PFK_NONE};
    const pfk_call *call =
        anchor ? pfk_call_to(in->plan->old_frames[in->frame].variant, anchor, callee) : NULL;
    return call ? pfk_move_of_call(in->plan, in->frame, call) : &gone;
}

static bool transfer_target(transfer *job, const scope *in, const pfk_anchor *anchor,
                            pfk_record target)
{
    pfk_version_symbol *callee = job->remapping->old.by_profile_name[target.name];
    const pfk_call_move *move = move_of(in, anchor, callee);
    pfk_destination to = move->to;
    if (!can_reach(job, in->plan, to, 0))
        return true;
    to.location = location_at(to, pfk_location_of(&target), anchor);
    target.name = name_of(job, move->callee ? move->callee : callee);
    pfk_destination line = pfk_move_of_anchor(in->plan, in->frame, anchor)->to;
    bool has_left_line = line.frame != move->to.frame || line.location != move->to.location;
    return target.name &&
           (!has_left_line || infer_line(job, in, to, move->needs_line ? target.count : 0)) &&
           write_at(job, in, to, target, 0);
}

static const pfk_anchor *anchor_in(const transfer *job, const scope *in, pfk_location location)
{
    return pfk_anchor_at(in->plan->old_frames[in->frame].variant,
                         location & job->remapping->old.mask);
}

static bool transfer_record(transfer *job, scope *in, const pfk_record *record)
{
    if (!in->plan) {
        pfk_add_to(&in->statistics->dropped, pfk_is_line(record) ? record->count : 0);
        return true;
    }
    const pfk_anchor *anchor = anchor_in(job, in, pfk_location_of(record));
    if (pfk_is_line(record))
        return transfer_line(job, in, anchor, record);
    if (pfk_is_target(record))
        return transfer_target(job, in, anchor, *record);
    pfk_destination to = pfk_move_of_anchor(in->plan, in->frame, anchor)->to;
    if (!can_reach(job, in->plan, to, 0))
        return true;
    to.location = location_at(to, pfk_location_of(record), anchor);
    return write_at(job, in, to, *record, 0);
}

/* Give `in` the plan from an old function to a new one. False for lack of memory. */
static bool choose_plan(transfer *job, scope *in, const pfk_variant *old,
                        const pfk_version_symbol *new)
{
    in->plan = pfk_plan_to(job->remapping, old, new);
    in->frame = 0;
    in->renamed = new && new != old->symbol->same_name;
    return in->plan;
}

static bool is_gone(const transfer *job, const pfk_version_symbol *old)
{
    return job->remapping->planner.given.compiled && !old->match && !old->is_hidden;
}

/* Start `job->frames` at a function that has no caller. `in` gets no plan if it is gone. */
static bool start_context(transfer *job, scope *in, const pfk_variant *old,
                          pfk_version_symbol *recipient)
{
    pfk_version_symbol *new = recipient ? recipient : old->symbol->match;
    job->frames.count = 0;
    in->plan = NULL;
    return (is_gone(job, old->symbol) && !new && !job->remapping->keeps_missing) ||
           (choose_plan(job, in, old, new) && push_frame(job, 0, new ? new : old->symbol));
}

/*
 * Whether the callee has to leave a caller that is kept although the program lacks it. The compiler
 * would never look for it there.
 */
static bool leaves_missing_caller(const transfer *job, const scope *caller,
                                  const pfk_version_symbol *callee)
{
    return caller->plan && !caller->plan->new && callee->match &&
           is_gone(job, caller->plan->old_frames->variant->symbol);
}

/* Open the function of `job->frames` for the node of `in`. */
static bool open_context(transfer *job, const scope *in, pfk_meta meta, uint64_t head)
{
    if (in->frame)
        return pfk_open_function(&job->writer, pushed_context(job),
                                 meta_for(in->plan->new, (pfk_meta){0}), 0);
    return pfk_open_function(&job->writer, pushed_context(job), meta_for(in->plan->new, meta),
                             head);
}

/* An instance whose call is gone is added to its function's own profile. */
static bool enter_orphan(transfer *job, scope *in, const pfk_variant *old, pfk_meta meta,
                         uint64_t head)
{
    in->moved = true;
    in->is_left_out = in->is_in_base || old->symbol->has_only_old_callers;
    if (in->is_left_out)
        return true;
    meta.attributes &= ~(uint32_t)PFK_CONTEXT_ATTRIBUTES;
    return start_context(job, in, old, NULL) && (!in->plan || open_context(job, in, meta, head));
}

static scope *push_scope(transfer *job, const pfk_function *function, const pfk_record *node)
{
    const pfk_code_version *old = &job->remapping->old;
    pfk_total_parts parts = job->totals.by_record.items[node - function->records];
    job->scopes[job->depth] = (scope){
        .attributes = pfk_meta_of(job->profile->pool, node).attributes,
        .open_before = job->writer.open.count,
        .parts = parts,
        .total_left = parts.own,
        .statistics = &job->remapping->statistics[old->by_profile_name[node->name] - old->symbols],
        .is_in_base = pfk_base_counts(&job->bases, node),
    };
    scope *in = &job->scopes[job->depth++];
    if (in > job->scopes && (in->is_in_base || in[-1].statistics == &job->duplicates))
        in->statistics = &job->duplicates;
    return in;
}

static bool pop_scopes(transfer *job, size_t depth)
{
    while (job->depth > depth) {
        const scope *in = &job->scopes[--job->depth];
        if (in->plan)
            pfk_adjust_total(&job->writer, in->total_left, in->parts.deficit);
        if (!pfk_close_nodes(&job->writer, in->open_before))
            return false;
    }
    return true;
}

static bool enter_inlinee(transfer *job, const pfk_function *function, const pfk_record *node)
{
    const scope *parent = &job->scopes[job->depth - 1];
    scope *in = push_scope(job, function, node);
    if ((in->is_left_out = parent->is_left_out))
        return true;
    pfk_meta meta = pfk_meta_of(job->profile->pool, node);
    pfk_version_symbol *callee = job->remapping->old.by_profile_name[node->name];
    const pfk_variant *old = pfk_variant_with(callee, meta.checksum);
    uint64_t entries = job->entries[node - function->records];
    const pfk_anchor *anchor = parent->plan ? anchor_in(job, parent, pfk_location_of(node)) : NULL;
    if (anchor && !anchor->has_line && !propagate(job, parent, anchor, entries))
        return false;
    const pfk_call_move *move = move_of(parent, anchor, callee);
    if (move->inlined_frame) {
        in->plan = parent->plan;
        in->frame = move->inlined_frame;
        in->moved = true;
        return true;
    }
    if (!can_reach(job, parent->plan, move->to, 1) || leaves_missing_caller(job, parent, callee))
        return enter_orphan(job, in, old, meta, entries);
    in->moved =
        parent->moved || parent->renamed || move->to.frame || move->to.location != anchor->location;
    return choose_plan(job, in, old, move->callee) &&
           open_frame(job, parent->plan, move->to.frame, meta.attributes) &&
           pfk_open_inlinee(&job->writer, location_at(move->to, pfk_location_of(node), anchor),
                            name_of(job, move->callee ? move->callee : callee),
                            meta_for(in->plan->new, meta));
}

/* Follow one call of a context. `*is_cut` is set if it is gone, and the context starts anew. */
static bool follow_call(transfer *job, scope *in, pfk_location location, const pfk_variant *callee,
                        bool *is_cut)
{
    const pfk_anchor *anchor = in->plan ? anchor_in(job, in, location) : NULL;
    const pfk_call_move *move = move_of(in, anchor, callee->symbol);
    if (move->inlined_frame) {
        in->frame = move->inlined_frame;
        in->moved = true;
        return true;
    }
    if (move->to.frame == PFK_NONE || leaves_missing_caller(job, in, callee->symbol) ||
        job->frames.count + in->plan->new_frames[move->to.frame].depth >= PFK_MAX_DEPTH) {
        in->moved = *is_cut = true;
        in->is_left_out |= callee->symbol->has_only_old_callers;
        return start_context(job, in, callee, NULL);
    }
    in->moved |= in->renamed || move->to.frame || move->to.location != anchor->location;
    return push_frames(job, in->plan, move->to.frame) &&
           push_frame(job, location_at(move->to, location, anchor),
                      move->callee ? move->callee : callee->symbol) &&
           choose_plan(job, in, callee, move->callee);
}

static const pfk_variant *variant_of_frame(const transfer *job, pfk_frames frames, size_t index,
                                           uint64_t leaf_checksum)
{
    const pfk_code_version *old = &job->remapping->old;
    const pfk_frame *frame = &frames.items[index];
    const pfk_version_symbol *symbol = old->by_profile_name[frame->name];
    if (index + 1 == frames.count)
        return pfk_variant_with(symbol, leaf_checksum);
    return pfk_variant_calling(&job->callers, symbol, pfk_frame_location(frame) & old->mask,
                               old->by_profile_name[frame[1].name]);
}

static bool enter_root(transfer *job, const pfk_function *function, pfk_version_symbol *recipient)
{
    scope *in = push_scope(job, function, pfk_root(function));
    pfk_meta meta = pfk_meta_of(job->profile->pool, pfk_root(function));
    pfk_frames frames = pfk_context_frames(job->profile->pool, function->context);
    bool is_cut = false;
    if (!start_context(job, in, variant_of_frame(job, frames, 0, meta.checksum), recipient))
        return false;
    for (size_t i = 1; i < frames.count; i++)
        if (!follow_call(job, in, pfk_frame_location(&frames.items[i - 1]),
                         variant_of_frame(job, frames, i, meta.checksum), &is_cut))
            return false;
    if (is_cut && job->frames.count == 1) {
        in->is_left_out |= pfk_base_counts_context(&job->bases, function);
        meta.attributes &= ~(uint32_t)PFK_CONTEXT_ATTRIBUTES;
    }
    in->plan = in->is_left_out ? NULL : in->plan;
    return !in->plan || open_context(job, in, meta, pfk_head(function)->count);
}

/* `recipient` is NULL for the function's match. */
static bool transfer_function(transfer *job, const pfk_function *function,
                              pfk_version_symbol *recipient)
{
    job->writer.raises_totals =
        job->remapping->old.by_profile_name[pfk_root(function)->name]->is_shared ||
        pfk_totals_cover_parts(&job->writer, function);
    job->entries = pfk_entry_estimates(&job->estimator, function->records, function->count);
    if (!job->entries || !pfk_split_totals(&job->totals, function) ||
        !enter_root(job, function, recipient))
        return false;
    for (const pfk_record *record = pfk_head(function) + 1; record < pfk_end(function); record++) {
        if (!pop_scopes(job, pfk_depth_of(record)))
            return false;
        if (!(pfk_is_node(record) ? enter_inlinee(job, function, record)
                                  : transfer_record(job, &job->scopes[job->depth - 1], record)))
            return false;
    }
    return pop_scopes(job, 0);
}

bool pfk_check_version_limit(const pfk_remapping *remapping, pfk_error *err)
{
    for (size_t i = 0; i < remapping->old.symbol_count; i++) {
        const pfk_version_symbol *old = &remapping->old.symbols[i];
        if (old->checksum_count <= PFK_MAX_VERSIONS_OF_ANY_SIZE || !old->match)
            continue;
        uint64_t size =
            (uint64_t)old->match->variant->anchor_count + old->match->variant->call_count;
        if (old->checksum_count * size > PFK_MAX_VERSION_WORK)
            return pfk_fail(err, PFK_E_LIMIT,
                            "'%s' has %" PRIu32 " checksums, too many to remap onto its %" PRIu64
                            " locations and calls",
                            pfk_name_excerpt(old->pool, old->name).text, old->checksum_count, size);
    }
    return true;
}

bool pfk_transfer(pfk_remapping *remapping, pfk_profile *profile, unsigned threads)
{
    transfer job = {remapping, profile, .scopes = pfk_allocate(PFK_DEPTHS, sizeof *job.scopes),
                    .callers = {&remapping->old}};
    remapping->statistics =
        pfk_allocate_zeroed(remapping->old.symbol_count, sizeof *remapping->statistics);
    bool ok = pfk_tree_writer_init(&job.writer, profile) && job.scopes && remapping->statistics &&
              pfk_find_bases(profile, &job.bases) &&
              (!(profile->flags & PFK_CONTEXTS) || pfk_index_callers(&job.callers));
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = transfer_function(&job, &profile->sample->functions.items[i], NULL);
    for (size_t i = 0; ok && i < remapping->shares.count; i++)
        ok = transfer_function(&job, &remapping->shares.items[i].function,
                               remapping->shares.items[i].recipient);
    ok = ok && pfk_tree_writer_finish(&job.writer, profile) &&
         pfk_adopt_checksums(profile, threads) && pfk_join_duplicated(profile, threads) &&
         pfk_spread_attributes(profile, threads);
    pfk_tree_writer_free(&job.writer);
    pfk_estimator_free(&job.estimator);
    pfk_bases_free(&job.bases);
    free(job.callers.checksums.entries);
    free(job.scopes);
    free(job.frames.items);
    free(job.totals.by_record.items);
    free(job.totals.above.items);
    return ok;
}
