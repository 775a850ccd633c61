/*
 * Marks the calls that now lead elsewhere, and lists each sampled instance of those as a request. A
 * request gets the callee's counts times its share of the callee's entries, rounded down; the
 * callee keeps the rest.
 */
#include "remap/sample/share.h"

#include "model/sample/attributes.h"
#include "model/sample/sum.h"
#include "remap/match/pro_rata.h"

/* Each share has a copy of the path to its call, so this bounds the growth. */
enum {
    DEEPEST_CALL = 256,
};

typedef struct share_request {
    pfk_version_symbol *callee;
    pfk_version_symbol *recipient; /* NULL if the caller has the code */
    uint64_t calls;
    uint32_t context;
    uint32_t first_node, node_count; /* in `paths`: from the root to the caller */
    pfk_location location;
} share_request;

typedef struct shared_profile {
    const pfk_function *function; /* NULL if it has no own profile, or one of several versions */
    pfk_record *whole;            /* a copy of its records from before any share was taken */
    size_t requests;
    pfk_u128 calls; /* of all the requests */
} shared_profile;

typedef struct sharing {
    pfk_remapping *remapping;
    pfk_profile *profile;
    PFK_VEC(share_request) requests;
    const pfk_record *path[DEEPEST_CALL]; /* the nodes above the current record */
    pfk_records paths;
    shared_profile *shared_profiles; /* by symbol */
    pfk_functions inlined;
} sharing;

/* Where plans disagree on a call, the first one counts. */
static bool mark_calls(const pfk_plan *plan)
{
    bool any = false;
    for (uint32_t frame = 0; frame < plan->old_frame_count; frame++) {
        const pfk_variant *variant = plan->old_frames[frame].variant;
        for (pfk_call *call = variant->calls; call < variant->calls + variant->call_count; call++) {
            const pfk_call_move *move = pfk_move_of_call(plan, frame, call);
            bool is_redirected = move->to.frame != PFK_NONE && move->callee != call->callee->match;
            if (call->count && !call->takes_share && (move->inlined_frame || is_redirected)) {
                call->takes_share = any = true;
                call->recipient = move->callee;
            }
        }
    }
    return any;
}

static bool mark_all_calls(pfk_remapping *remapping, bool *any)
{
    for (size_t i = 0; i < remapping->old.symbol_count; i++) {
        const pfk_version_symbol *symbol = &remapping->old.symbols[i];
        if (!symbol->profiled || !symbol->match)
            continue;
        const pfk_plan *plan = pfk_plan_to(remapping, symbol->variant, symbol->match);
        if (!plan)
            return false;
        *any |= mark_calls(plan);
    }
    return true;
}

static shared_profile *shared_profile_of(const sharing *job, const pfk_version_symbol *symbol)
{
    return &job->shared_profiles[symbol - job->remapping->old.symbols];
}

static bool note_request(sharing *job, const pfk_function *function, const pfk_record *target)
{
    const pfk_code_version *old = &job->remapping->old;
    size_t depth = pfk_depth_of(target);
    const pfk_record *node = job->path[depth - 1];
    const pfk_variant *variant = pfk_variant_with(old->by_profile_name[node->name],
                                                  pfk_meta_of(job->profile->pool, node).checksum);
    const pfk_call *call =
        pfk_call_to(variant, pfk_anchor_at(variant, pfk_location_of(target) & old->mask),
                    old->by_profile_name[target->name]);
    if (!call->takes_share || !target->count)
        return true;
    shared_profile_of(job, call->callee)->requests++;
    shared_profile_of(job, call->callee)->calls += target->count;
    share_request noted = {call->callee,
                           call->recipient,
                           target->count,
                           function->context,
                           (uint32_t)job->paths.count,
                           (uint32_t)depth,
                           pfk_location_of(target)};
    for (size_t i = 0; i < depth; i++)
        if (!pfk_vec_push(&job->paths, *job->path[i]))
            return false;
    return pfk_vec_push(&job->requests, noted);
}

static bool note_requests(sharing *job, const pfk_function *function)
{
    const pfk_record **path = job->path;
    const pfk_record *end = pfk_end(function);
    const pfk_version_symbol *symbol =
        job->remapping->old.by_profile_name[pfk_root(function)->name];
    /* Once inlined, a share with this attribute would be taken for a duplicate of its base. */
    bool is_divisible =
        !(pfk_meta_of(job->profile->pool, pfk_root(function)).attributes & PFK_COUNTED_IN_BASE);
    path[0] = pfk_root(function);
    for (const pfk_record *record = pfk_head(function); record < end; record++) {
        size_t depth = pfk_depth_of(record);
        is_divisible &= depth < PFK_MAX_DEPTH - DEEPEST_CALL;
        if (pfk_skip_duplicated(job->profile->pool, record, end) != record) {
            record += pfk_subtree_size(record, end) - 1;
            is_divisible = false;
        } else if (depth < DEEPEST_CALL && pfk_is_node(record)) {
            path[depth] = record;
        } else if (depth < DEEPEST_CALL && pfk_is_target(record) &&
                   !note_request(job, function, record)) {
            return false;
        }
    }
    shared_profile *own = shared_profile_of(job, symbol);
    bool is_alone = function == job->profile->sample->functions.items ||
                    function[-1].context != function->context;
    own->function = is_divisible && is_alone ? function : NULL;
    return true;
}

/* Move the requested part of each count to `share`, which has room for all the records. */
static void take_share(const shared_profile *from, const share_request *by, pfk_record *share)
{
    for (size_t i = 0; i < from->function->count; i++) {
        share[i] = from->whole[i];
        share[i].count = (uint64_t)pfk_pro_rata((pfk_u128)share[i].count, by->calls, from->calls,
                                                from->whole[1].count);
        from->function->records[i].count -= share[i].count;
    }
}

/* Turn `records`, which hold a share after room for the path, into the caller with an inlinee. */
static bool inline_share(sharing *job, const share_request *by, pfk_record *records, uint32_t size)
{
    pfk_record *share = records + by->node_count;
    pfk_record node = share[0];
    node.key = pfk_key(by->node_count, PFK_NODE, by->location);
    for (size_t i = 2; i < size; i++)
        share[i].key -= by->node_count * PFK_DEPTH_STEP;
    share[1] = node;
    for (size_t i = 0; i < by->node_count; i++) {
        records[i + (i > 0)] = job->paths.items[by->first_node + i];
        records[i + (i > 0)].count = node.count;
    }
    records[1] = (pfk_record){.key = pfk_key(1, PFK_HEAD, 0)};
    return pfk_vec_push(&job->inlined,
                        (pfk_function){records, NULL, by->node_count + size, by->context});
}

static bool grant_share(sharing *job, const share_request *by)
{
    shared_profile *from = shared_profile_of(job, by->callee);
    if (!from->function || from->requests > PFK_MAX_SHARES)
        return true;
    pfk_arena *arena = &job->profile->arena;
    pfk_function share = *from->function;
    if (!from->whole)
        from->whole = pfk_arena_copy(arena, share.records, share.count * sizeof *share.records);
    size_t path = by->recipient ? 0 : by->node_count;
    share.records = pfk_arena_allocate(arena, (path + share.count) * sizeof *share.records);
    if (!from->whole || !share.records)
        return false;
    by->callee->is_shared = true;
    take_share(from, by, share.records + path);
    return by->recipient ? pfk_vec_push(&job->remapping->shares, (pfk_share){share, by->recipient})
                         : inline_share(job, by, share.records, share.count);
}

static bool share_out(sharing *job)
{
    pfk_profile *profile = job->profile;
    job->shared_profiles =
        pfk_allocate_zeroed(job->remapping->old.symbol_count, sizeof *job->shared_profiles);
    bool ok = job->shared_profiles;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = note_requests(job, &profile->sample->functions.items[i]);
    for (size_t i = 0; ok && i < job->requests.count; i++)
        ok = grant_share(job, &job->requests.items[i]);
    for (size_t i = 0; ok && i < job->inlined.count; i++)
        ok = pfk_vec_push(&profile->sample->functions, job->inlined.items[i]);
    return ok && pfk_fold_repeats(profile);
}

bool pfk_share_among_callers(pfk_remapping *remapping, pfk_profile *profile)
{
    if (profile->flags & PFK_CONTEXTS)
        return true;
    sharing job = {remapping, profile};
    bool any = false;
    bool ok = mark_all_calls(remapping, &any) && (!any || share_out(&job));
    free(job.requests.items);
    free(job.paths.items);
    free(job.shared_profiles);
    free(job.inlined.items);
    return ok;
}
