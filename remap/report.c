#include "remap/report.h"

#include "base/files/output.h"
#include "base/text/json.h"

#include <inttypes.h>

enum {
    REPORT_VERSION = 1
};

/* As LLVM sees it before any matching: the same callee, by name, at the same location. */
static bool was_matched(const pfk_outline *new, const pfk_spot *spot, const pfk_call *call)
{
    const pfk_spot *same = new ? pfk_spot_at(new, spot->location) : NULL;
    return call->callee->partner == call->callee->twin &&
           (!same || pfk_calls_anything(same) || pfk_call_to(new, same, call->callee->twin));
}

/* A profile's version keeps a call that it has not seen, even beside others in changed code. */
static bool is_merely_kept(const pfk_plan *plan, const pfk_call_move *move)
{
    if (!plan->changes || move->callee)
        return false;
    const pfk_spot *there =
        pfk_spot_at(plan->new_frames[move->to.frame].outline, move->to.location);
    return there && !there->site && there->call_count;
}

static void count_call_site(const pfk_plan *plan, const pfk_spot *spot, pfk_remap_report *report)
{
    const pfk_call *calls = plan->old_frames->outline->calls + spot->first_call;
    bool sampled = false;
    bool matched = false;
    bool at_first = false;
    for (const pfk_call *call = calls; call < calls + spot->call_count; call++) {
        const pfk_call_move *move = pfk_move_of_call(plan, 0, call);
        sampled |= call->sampled;
        matched |= call->sampled &&
                   (move->splice || (move->to.frame != PFK_NONE && !is_merely_kept(plan, move)));
        at_first |= call->sampled && !move->to.frame && move->to.location == spot->location &&
                    was_matched(plan->new, spot, call);
    }
    report->call_sites.total += sampled;
    if (sampled && !matched) {
        report->call_sites.mismatched++;
        pfk_add_to(&report->call_sites.mismatched_samples, spot->samples);
    } else if (sampled && !at_first) {
        report->call_sites.recovered++;
        pfk_add_to(&report->call_sites.recovered_samples, spot->samples);
    }
}

/* Symbols come in a defined order, and of two that are equally bad the first stays ahead. */
static void rank(pfk_remap_report *report, const pfk_remapped_function *function)
{
    size_t place = report->worst_count;
    while (place && report->worst[place - 1].samples.dropped < function->samples.dropped)
        place--;
    if (place == PFK_WORST_FUNCTIONS)
        return;
    report->worst_count += report->worst_count < PFK_WORST_FUNCTIONS;
    memmove(&report->worst[place + 1], &report->worst[place],
            (report->worst_count - 1 - place) * sizeof *report->worst);
    report->worst[place] = *function;
}

void pfk_report_function(pfk_remap_report *report, const pfk_remapped_function *function)
{
    pfk_add_to(&report->samples.unchanged, function->samples.unchanged);
    pfk_add_to(&report->samples.moved, function->samples.moved);
    pfk_add_to(&report->samples.renamed, function->samples.renamed);
    pfk_add_to(&report->samples.dropped, function->samples.dropped);
    if (function->samples.dropped)
        rank(report, function);
}

static bool count_outlines(pfk_match *match, const pfk_symbol *symbol, pfk_remap_report *report,
                           double *confidence)
{
    bool is_stale = false;
    *confidence = 1;
    for (const pfk_outline *old = symbol->outline; old; old = old->next) {
        if (old->next && !old->total)
            continue;
        const pfk_plan *plan = pfk_plan_to(match, old, symbol->partner);
        if (!plan)
            return false;
        is_stale |= plan->changes;
        *confidence = PFK_MIN(*confidence, plan->confidence);
        for (size_t i = 0; i < old->spot_count; i++)
            count_call_site(plan, &old->spots[i], report);
    }
    report->functions.stale += is_stale && symbol->twin;
    report->functions.renamed += !symbol->twin;
    return true;
}

static bool count_function(pfk_match *match, const pfk_profile *profile, const pfk_symbol *symbol,
                           pfk_remap_report *report)
{
    pfk_remapped_function function = {
        .name = pfk_public_name(profile->pool, symbol->profile_name),
        .samples = match->accounts[symbol - match->old.symbols],
    };
    if (symbol->partner && !count_outlines(match, symbol, report, &function.confidence))
        return false;
    if (symbol->partner && !symbol->twin)
        function.new_name = pfk_public_name(profile->pool, symbol->partner->profile_name);
    report->functions.total++;
    report->functions.missing += !symbol->partner;
    pfk_report_function(report, &function);
    return true;
}

bool pfk_make_report(pfk_match *match, const pfk_profile *profile, pfk_remap_report *report)
{
    if (!report)
        return true;
    *report = (pfk_remap_report){.inferred_samples = match->inferred};
    for (size_t i = 0; i < match->old.symbol_count; i++)
        if (match->old.symbols[i].profiled &&
            !count_function(match, profile, &match->old.symbols[i], report))
            return false;
    return true;
}

static void put_name(pfk_buffer *out, pfk_name name)
{
    if (name.string)
        pfk_put_json_string(out, name.string, name.size);
    else
        pfk_put_format(out, "\"%" PRIu64 "\"", name.guid);
}

static void put_samples(pfk_buffer *out, const pfk_sample_account *samples)
{
    uint64_t total = pfk_saturating_add(pfk_saturating_add(samples->unchanged, samples->moved),
                                        pfk_saturating_add(samples->renamed, samples->dropped));
    pfk_put_format(out,
                   "\"samples\": {\"total\": %" PRIu64 ", \"unchanged\": %" PRIu64
                   ", \"moved\": %" PRIu64 ", \"renamed\": %" PRIu64 ", \"dropped\": %" PRIu64 "}",
                   total, samples->unchanged, samples->moved, samples->renamed, samples->dropped);
}

static void put_function(pfk_buffer *out, const pfk_remapped_function *function)
{
    pfk_put_string(out, "\n    {\"name\": ");
    put_name(out, function->name);
    if (function->new_name.string || function->new_name.guid) {
        pfk_put_string(out, ", \"new_name\": ");
        put_name(out, function->new_name);
    }
    /* Not %f, whose decimal point follows the locale. */
    unsigned percent = (unsigned)(100 * function->confidence);
    pfk_put_format(out, ", \"confidence\": %u.%02u, ", percent / 100, percent % 100);
    put_samples(out, &function->samples);
    pfk_put_char(out, '}');
}

bool pfk_write_remap_report(const pfk_remap_report *report, const char *path, pfk_error *err)
{
    pfk_buffer out = {0};
    pfk_put_format(&out, "{\n  \"version\": %d,\n  ", REPORT_VERSION);
    put_samples(&out, &report->samples);
    pfk_put_format(&out, ",\n  \"inferred_samples\": %" PRIu64 ",\n", report->inferred_samples);
    if (report->dropped_accesses)
        pfk_put_format(&out, "  \"dropped_memory_accesses\": %" PRIu64 ",\n",
                       report->dropped_accesses);
    if (report->functions.unchecked)
        pfk_put_format(&out, "  \"unchecked_functions\": %" PRIu64 ",\n",
                       report->functions.unchecked);
    pfk_put_format(&out,
                   "  \"functions\": {\"total\": %" PRIu64 ", \"stale\": %" PRIu64
                   ", \"renamed\": %" PRIu64 ", \"missing\": %" PRIu64 "},\n",
                   report->functions.total, report->functions.stale, report->functions.renamed,
                   report->functions.missing);
    pfk_put_format(&out,
                   "  \"call_sites\": {\"total\": %" PRIu64 ", \"mismatched\": %" PRIu64
                   ", \"mismatched_samples\": %" PRIu64 ", \"recovered\": %" PRIu64
                   ", \"recovered_samples\": %" PRIu64 "},\n",
                   report->call_sites.total, report->call_sites.mismatched,
                   report->call_sites.mismatched_samples, report->call_sites.recovered,
                   report->call_sites.recovered_samples);
    pfk_put_string(&out, "  \"worst_functions\": [");
    for (size_t i = 0; i < report->worst_count; i++) {
        pfk_put_string(&out, i ? "," : "");
        put_function(&out, &report->worst[i]);
    }
    pfk_put_string(&out, report->worst_count ? "\n  ]\n}\n" : "]\n}\n");
    bool ok = pfk_save_file(path, &out, err);
    pfk_buffer_free(&out);
    return ok;
}
