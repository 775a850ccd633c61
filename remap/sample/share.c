#include "remap/sample/share.h"

#include "model/sample/attributes.h"
#include "model/sample/sum.h"

/* Each share is a copy of the function and of the path to the call, so these bound the growth. */
enum {
    MOST_SHARES = 64,
    DEEPEST_CALL = 256,
};

typedef struct claim {
    pfk_symbol *callee;
    pfk_symbol *heir; /* NULL if the caller has the code */
    uint64_t calls;
    uint32_t context;
    uint32_t first_node, node_count; /* in `paths`: from the root to the caller */
    pfk_location location;
} claim;

typedef struct estate {
    const pfk_function *function; /* NULL if it has no own profile, or one of several versions */
    pfk_record *whole;            /* a copy of its records from before any share was taken */
    size_t claims;
    pfk_u128 calls; /* of all the claims */
} estate;

typedef struct sharing {
    pfk_match *match;
    pfk_profile *profile;
    PFK_VEC(claim) claims;
    const pfk_record *path[DEEPEST_CALL]; /* the nodes above the current record */
    pfk_records paths;
    estate *estates; /* by symbol */
    pfk_functions inlined;
} sharing;

/* Where plans disagree on a call, the first one counts. */
static bool mark_calls(const pfk_plan *plan)
{
    bool any = false;
    for (uint32_t frame = 0; frame < plan->old_frame_count; frame++) {
        const pfk_outline *outline = plan->old_frames[frame].outline;
        for (pfk_call *call = outline->calls; call < outline->calls + outline->call_count; call++) {
            const pfk_call_move *move = pfk_move_of_call(plan, frame, call);
            bool strays = move->to.frame != PFK_NONE && move->callee != call->callee->partner;
            if (call->count && !call->is_claim && (move->splice || strays)) {
                call->is_claim = any = true;
                call->heir = move->callee;
            }
        }
    }
    return any;
}

static bool mark_all_calls(pfk_match *match, bool *any)
{
    for (size_t i = 0; i < match->old.symbol_count; i++) {
        const pfk_symbol *symbol = &match->old.symbols[i];
        if (!symbol->profiled || !symbol->partner)
            continue;
        const pfk_plan *plan = pfk_plan_to(match, symbol->outline, symbol->partner);
        if (!plan)
            return false;
        *any |= mark_calls(plan);
    }
    return true;
}

static estate *estate_of(const sharing *job, const pfk_symbol *symbol)
{
    return &job->estates[symbol - job->match->old.symbols];
}

static bool note_claim(sharing *job, const pfk_function *function, const pfk_record *target)
{
    const pfk_version *old = &job->match->old;
    size_t depth = pfk_depth_of(target);
    const pfk_record *node = job->path[depth - 1];
    const pfk_outline *outline = pfk_outline_with(old->by_profile_name[node->name],
                                                  pfk_meta_of(job->profile->pool, node).checksum);
    const pfk_call *call =
        pfk_call_to(outline, pfk_spot_at(outline, pfk_location_of(target) & old->mask),
                    old->by_profile_name[target->name]);
    if (!call->is_claim || !target->count)
        return true;
    estate_of(job, call->callee)->claims++;
    estate_of(job, call->callee)->calls += target->count;
    claim noted = {call->callee,
                   call->heir,
                   target->count,
                   function->context,
                   (uint32_t)job->paths.count,
                   (uint32_t)depth,
                   pfk_location_of(target)};
    for (size_t i = 0; i < depth; i++)
        if (!pfk_vec_push(&job->paths, *job->path[i]))
            return false;
    return pfk_vec_push(&job->claims, noted);
}

static bool note_claims(sharing *job, const pfk_function *function)
{
    const pfk_record **path = job->path;
    const pfk_record *end = pfk_end(function);
    const pfk_symbol *symbol = job->match->old.by_profile_name[pfk_root(function)->name];
    /* Once inlined, a share with this mark would pass for a duplicate. */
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
                   !note_claim(job, function, record)) {
            return false;
        }
    }
    estate *own = estate_of(job, symbol);
    bool is_alone = function == job->profile->sample->functions.items ||
                    function[-1].context != function->context;
    own->function = is_divisible && is_alone ? function : NULL;
    return true;
}

/* Move the claim's part of each count to `share`, which has room for all the records. */
static void take_share(const estate *from, const claim *by, pfk_record *share)
{
    pfk_u128 calls = PFK_MAX(from->calls, from->whole[1].count);
    for (size_t i = 0; i < from->function->count; i++) {
        share[i] = from->whole[i];
        share[i].count = (uint64_t)((pfk_u128)share[i].count * by->calls / calls);
        from->function->records[i].count -= share[i].count;
    }
}

/* Turn `records`, which hold a share after room for the path, into the caller with an inlinee. */
static bool inline_share(sharing *job, const claim *by, pfk_record *records, uint32_t size)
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

static bool settle_claim(sharing *job, const claim *by)
{
    estate *from = estate_of(job, by->callee);
    if (!from->function || from->claims > MOST_SHARES)
        return true;
    pfk_arena *arena = &job->profile->arena;
    pfk_function share = *from->function;
    if (!from->whole)
        from->whole = pfk_arena_copy(arena, share.records, share.count * sizeof *share.records);
    size_t path = by->heir ? 0 : by->node_count;
    share.records = pfk_arena_allocate(arena, (path + share.count) * sizeof *share.records);
    if (!from->whole || !share.records)
        return false;
    by->callee->is_shared = true;
    take_share(from, by, share.records + path);
    return by->heir ? pfk_vec_push(&job->match->shares, (pfk_share){share, by->heir})
                    : inline_share(job, by, share.records, share.count);
}

static bool share_out(sharing *job)
{
    pfk_profile *profile = job->profile;
    job->estates = pfk_allocate_zeroed(job->match->old.symbol_count, sizeof *job->estates);
    bool ok = job->estates;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = note_claims(job, &profile->sample->functions.items[i]);
    for (size_t i = 0; ok && i < job->claims.count; i++)
        ok = settle_claim(job, &job->claims.items[i]);
    for (size_t i = 0; ok && i < job->inlined.count; i++)
        ok = pfk_vec_push(&profile->sample->functions, job->inlined.items[i]);
    return ok && pfk_fold_repeats(profile);
}

bool pfk_share_out(pfk_match *match, pfk_profile *profile)
{
    if (profile->flags & PFK_CONTEXTS)
        return true;
    sharing job = {match, profile};
    bool any = false;
    bool ok = mark_all_calls(match, &any) && (!any || share_out(&job));
    free(job.claims.items);
    free(job.paths.items);
    free(job.estates);
    free(job.inlined.items);
    return ok;
}
