/*
 * Reads the plans again after the transfer, and compares where each sampled call went with where it
 * was.
 */
#include "remap/sample/statistics.h"

#include "remap/report.h"

/* As LLVM sees it before any matching: the same callee, by name, at the same location. */
static bool was_matched(const pfk_variant *new, const pfk_anchor *anchor, const pfk_call *call)
{
    const pfk_anchor *same = new ? pfk_anchor_at(new, anchor->location) : NULL;
    return call->callee->match == call->callee->same_name &&
           (!same || pfk_calls_anything(same) || pfk_call_to(new, same, call->callee->same_name));
}

/* A profile's version keeps a call that it has not seen, even beside others in changed code. */
static bool is_merely_kept(const pfk_plan *plan, const pfk_call_move *move)
{
    if (!plan->changes || move->callee)
        return false;
    const pfk_anchor *there =
        pfk_anchor_at(plan->new_frames[move->to.frame].variant, move->to.location);
    return there && !there->site && there->call_count;
}

static void count_call_site(const pfk_plan *plan, const pfk_anchor *anchor,
                            pfk_remap_report *report)
{
    const pfk_call *calls = plan->old_frames->variant->calls + anchor->first_call;
    bool sampled = false;
    bool matched = false;
    bool at_first = false;
    for (const pfk_call *call = calls; call < calls + anchor->call_count; call++) {
        const pfk_call_move *move = pfk_move_of_call(plan, 0, call);
        sampled |= call->sampled;
        matched |= call->sampled && (move->inlined_frame ||
                                     (move->to.frame != PFK_NONE && !is_merely_kept(plan, move)));
        at_first |= call->sampled && !move->to.frame && move->to.location == anchor->location &&
                    was_matched(plan->new, anchor, call);
    }
    report->call_sites.total += sampled;
    if (sampled && !matched) {
        report->call_sites.mismatched++;
        pfk_add_to(&report->call_sites.mismatched_samples, anchor->samples);
    } else if (sampled && !at_first) {
        report->call_sites.recovered++;
        pfk_add_to(&report->call_sites.recovered_samples, anchor->samples);
    }
}

static pfk_source_place place_of(pfk_location location)
{
    return (pfk_source_place){pfk_line_of(location), pfk_discriminator_of(location)};
}

/* A call that went into another function, or whose callee was inlined by hand, counts as gone. */
static bool list_moved_calls(const pfk_plan *plan, const pfk_anchor *anchor, const pfk_pool *pool,
                             pfk_remap_report *report)
{
    const pfk_variant *old = plan->old_frames->variant;
    for (size_t i = anchor->first_call; i < anchor->first_call + anchor->call_count; i++) {
        const pfk_call *call = &old->calls[i];
        const pfk_call_move *move = pfk_move_of_call(plan, 0, call);
        bool is_gone = move->inlined_frame || move->to.frame;
        uint32_t new_callee = !is_gone && move->callee && move->callee != call->callee->same_name
                                  ? move->callee->profile_name
                                  : 0;
        if (!call->sampled || (!is_gone && !new_callee && move->to.location == anchor->location))
            continue;
        pfk_remapped_call moved = {
            pfk_public_name(pool, old->symbol->profile_name),
            pfk_public_name(pool, call->callee->profile_name),
            new_callee ? pfk_public_name(pool, new_callee) : (pfk_name){0},
            {place_of(anchor->location), place_of(is_gone ? 0 : move->to.location), is_gone}};
        if (!pfk_report_call(report, &moved))
            return false;
    }
    return true;
}

static bool count_variants(pfk_remapping *remapping, const pfk_pool *pool,
                           const pfk_version_symbol *symbol, pfk_remap_report *report,
                           double *confidence)
{
    bool is_stale = false;
    *confidence = 1;
    for (const pfk_variant *old = symbol->variant; old; old = old->next) {
        if (old->next && !old->total)
            continue;
        const pfk_plan *plan = pfk_plan_to(remapping, old, symbol->match);
        if (!plan)
            return false;
        is_stale |= plan->changes;
        *confidence = PFK_MIN(*confidence, plan->confidence);
        for (size_t i = 0; i < old->anchor_count; i++) {
            count_call_site(plan, &old->anchors[i], report);
            if (report->changes && !list_moved_calls(plan, &old->anchors[i], pool, report))
                return false;
        }
    }
    report->functions.stale += is_stale && symbol->same_name;
    report->functions.renamed += !symbol->same_name;
    return true;
}

/* The profile has the name only if some samples went there. False for lack of memory. */
static bool find_new_name(const pfk_profile *profile, const pfk_version_symbol *new, pfk_name *name)
{
    if (!new->profile_name &&
        (profile->flags & PFK_MD5 || pfk_name_is_guid(new->pool, new->name))) {
        *name = (pfk_name){.guid = pfk_name_guid(new->pool, new->name)};
        return true;
    }
    uint32_t id = new->profile_name ? new->profile_name
                                    : pfk_import_name(profile->pool, new->pool, new->name);
    if (id)
        *name = pfk_public_name(profile->pool, id);
    return id;
}

static bool count_function(pfk_remapping *remapping, const pfk_profile *profile,
                           const pfk_version_symbol *symbol, pfk_remap_report *report)
{
    pfk_remapped_function function = {
        .name = pfk_public_name(profile->pool, symbol->profile_name),
        .samples = remapping->statistics[symbol - remapping->old.symbols],
    };
    if (symbol->match &&
        !count_variants(remapping, profile->pool, symbol, report, &function.confidence))
        return false;
    if (symbol->match && !symbol->same_name &&
        !find_new_name(profile, symbol->match, &function.new_name))
        return false;
    report->functions.total++;
    report->functions.missing += !symbol->match && !symbol->is_hidden;
    return pfk_report_function(report, &function);
}

bool pfk_make_report(pfk_remapping *remapping, const pfk_profile *profile, pfk_remap_report *report)
{
    if (!report)
        return true;
    *report =
        (pfk_remap_report){.inferred_samples = remapping->inferred, .changes = remapping->changes};
    for (size_t i = 0; i < remapping->old.symbol_count; i++)
        if (remapping->old.symbols[i].profiled &&
            !count_function(remapping, profile, &remapping->old.symbols[i], report))
            return false;
    return true;
}
