/*
 * Builds the call graph between the binary's symbols from the profile's stacks, and orders it by
 * call-chain clustering. Inlined code counts for the function that holds it. Functions that the
 * profile has only inlined come last, since the next build may call them after all.
 */
#include "view/order/call_graph.h"

#include "base/files/report.h"
#include "base/text/figures.h"
#include "base/text/json.h"
#include "model/measure/stacks.h"
#include "remap/identity.h"
#include "view/order/call_chains.h"
#include "view/order/symbols.h"

enum {
    BYTES_PER_COUNT = 16,    /* a guess at the code behind each count, if its size is unknown */
    LEAST_KNOWN_SHARE = 100, /* one in so many samples has to be in the program's own functions */
};

/* What the profile says of a group of symbols. */
typedef struct group_counts {
    uint64_t samples, inlined_samples, counts;
    uint32_t node; /* one more than its index, or 0 */
} group_counts;

typedef struct ordering {
    const pfk_profile *profile;
    const pfk_order_options *options;
    pfk_symbol_groups groups;
    group_counts *counts; /* by group */
    pfk_table calls;      /* by caller and callee */
    pfk_table entries;    /* the same, as contexts tell it; most of those are calls too */
    pfk_u128 samples, ordered_samples;
    pfk_ids order; /* of groups */
} ordering;

static bool add_call(pfk_table *calls, uint32_t caller, uint32_t callee, uint64_t count)
{
    return !callee || !count || caller == callee || pfk_table_add(calls, callee, caller, count);
}

/* The group of the innermost of the first `count` frames that has a symbol, or 0. */
static uint32_t innermost_group(const ordering *job, const pfk_frame *frames, size_t count)
{
    while (count && !job->groups.by_name[frames[count - 1].name])
        count--;
    return count ? job->groups.by_name[frames[count - 1].name] : 0;
}

static bool visit_stack(void *context, const pfk_stack *stack)
{
    ordering *job = context;
    const pfk_frame *frames = stack->frames.items;
    uint32_t key = pfk_function_header_at(job->profile, stack->function).context;
    size_t called = key ? pfk_context_frames(job->profile->pool, key).count : 1;
    uint32_t host = innermost_group(job, frames, called);
    uint32_t own = job->groups.by_name[frames[stack->frames.count - 1].name];
    job->samples += stack->self;
    job->ordered_samples += host ? stack->self : 0;
    pfk_add_to(&job->counts[host].samples, stack->self);
    job->counts[host].counts += stack->count;
    if (stack->frames.count > called)
        pfk_add_to(&job->counts[own].inlined_samples, stack->self);
    else if (!add_call(&job->entries, innermost_group(job, frames, called - 1), own, stack->head))
        return false;
    for (size_t i = 0; i < stack->count; i++)
        if (!add_call(&job->calls, host, job->groups.by_name[stack->counts[i].callee],
                      stack->counts[i].count))
            return false;
    return true;
}

/* Leaves `calls` as a plain array. A function that was called has run, even without samples. */
static bool join_calls(ordering *job)
{
    pfk_table_pack(&job->entries);
    for (size_t i = 0; i < job->entries.count; i++) {
        const pfk_table_entry *entered = &job->entries.entries[i];
        uint64_t *called = pfk_table_at(&job->calls, entered->major, entered->minor);
        if (!called)
            return false;
        *called = PFK_MAX(*called, entered->value);
    }
    pfk_table_pack(&job->calls);
    for (size_t i = 0; i < job->calls.count; i++) {
        const pfk_table_entry *call = &job->calls.entries[i];
        job->counts[call->major].samples = PFK_MAX(job->counts[call->major].samples, call->value);
        job->counts[call->minor].samples = PFK_MAX(job->counts[call->minor].samples, 1);
    }
    return true;
}

static uint64_t size_of(const ordering *job, uint32_t group)
{
    uint64_t size = 0;
    for (uint32_t each = group; each; each = job->groups.symbols.items[each - 1].next)
        pfk_add_to(&size, job->groups.symbols.items[each - 1].size);
    return size ? size : (job->counts[group].counts + 1) * BYTES_PER_COUNT;
}

static void note_callers(const ordering *job, pfk_call_node *nodes)
{
    for (size_t i = 0; i < job->calls.count; i++) {
        const pfk_table_entry *call = &job->calls.entries[i];
        uint32_t callee = job->counts[call->major].node, caller = job->counts[call->minor].node;
        if (!callee || !caller)
            continue;
        pfk_call_node *node = &nodes[callee - 1];
        pfk_add_to(&node->calls, call->value);
        if (call->value > node->caller_calls ||
            (call->value == node->caller_calls && caller - 1 < node->caller)) {
            node->caller = caller - 1;
            node->caller_calls = call->value;
        }
    }
}

/* Append the groups that ran, or else those that were only inlined. */
static bool order_groups(ordering *job, bool only_inlined)
{
    size_t most = job->groups.symbols.count, count = 0;
    pfk_call_node *nodes = pfk_allocate(most, sizeof *nodes);
    uint32_t *groups = pfk_allocate(2 * most, sizeof *groups);
    bool ok = nodes && groups;
    for (uint32_t group = 1; ok && group <= most; group++) {
        group_counts *counts = &job->counts[group];
        uint64_t samples = !only_inlined     ? counts->samples
                           : counts->samples ? 0
                                             : counts->inlined_samples;
        counts->node = samples ? (uint32_t)count + 1 : 0;
        groups[count] = group;
        if (samples)
            nodes[count++] = (pfk_call_node){samples, size_of(job, group)};
    }
    if (ok)
        note_callers(job, nodes);
    ok = ok && pfk_order_call_chains(nodes, count, groups + most);
    for (size_t i = 0; ok && i < count; i++)
        ok = pfk_vec_push(&job->order, groups[groups[most + i]]);
    free(nodes);
    free(groups);
    return ok;
}

/* Only names are known of a symbol table, so this is all that can be asked of it. */
static bool check_program(const ordering *job, pfk_error *err)
{
    const pfk_program *program = job->options->program;
    if (!program && job->ordered_samples < job->samples && job->profile->pool->has_guids)
        return pfk_fail(err, PFK_E_NOT_FOUND,
                        "the profile has names only as MD5 hashes; give the program, whose symbols "
                        "spell them out");
    pfk_u128 known = 0, generic = 0;
    for (uint32_t group = 1; group <= job->groups.symbols.count; group++)
        *(pfk_is_distinctive_name(job->groups.pool, job->groups.symbols.items[group - 1].name)
              ? &known
              : &generic) += job->counts[group].samples;
    return !program || program->allow_mismatch || (known + generic) * 2 >= job->samples ||
           known * LEAST_KNOWN_SHARE >= job->samples ||
           pfk_fail_with(
               err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
               "the profile seems to be of another program: this one's symbols have %s of "
               "its samples",
               pfk_share_figure(pfk_share_of(job->ordered_samples, job->samples)).text);
}

static void put_json_symbol(pfk_json *json, const pfk_interned *name, uint64_t size,
                            uint64_t samples)
{
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_bytes(json, "name", name->bytes, name->size);
    pfk_json_nonzero(json, "size", size);
    pfk_json_nonzero(json, "samples", samples);
    pfk_json_close_object(json);
}

static bool write_order(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const ordering *job = context;
    pfk_json json = {out};
    if (job->options->json) {
        pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
        pfk_json_integer(&json, "version", 1);
        pfk_json_integer(&json, "samples", pfk_saturated(job->samples));
        pfk_json_integer(&json, "ordered_samples", pfk_saturated(job->ordered_samples));
        pfk_json_open_array(&json, "symbols", PFK_JSON_LINES);
    }
    for (size_t i = 0; i < job->order.count; i++) {
        uint32_t group = job->order.items[i];
        for (uint32_t each = group; each; each = job->groups.symbols.items[each - 1].next) {
            const pfk_linked_symbol *symbol = &job->groups.symbols.items[each - 1];
            const pfk_interned *name = pfk_name_entry(job->groups.pool, symbol->name);
            if (job->options->json)
                put_json_symbol(&json, name, symbol->size,
                                each == group ? job->counts[group].samples : 0);
            else
                pfk_put_format(out, "%s\n", name->bytes);
        }
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    if (job->options->json) {
        pfk_json_close_array(&json);
        pfk_json_close_object(&json);
        pfk_put_char(out, '\n');
    }
    return true;
}

bool pfk_write_call_graph_order(const pfk_profile *profile, const char *path,
                                const pfk_order_options *options, pfk_error *err)
{
    if (options->test_traces)
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "a %s profile has no temporal traces to test the order on",
                        profile->family->name);
    ordering job = {profile, options};
    bool ok =
        (pfk_group_symbols(profile, options->program, &job.groups) &&
         (job.counts = pfk_allocate_zeroed(job.groups.symbols.count + 1, sizeof *job.counts)) &&
         pfk_visit_stacks(profile, &(pfk_stack_walk){visit_stack, &job, .with_counts = true})) ||
        pfk_fail_memory(err);
    ok = ok && check_program(&job, err) &&
         ((join_calls(&job) && order_groups(&job, false) && order_groups(&job, true)) ||
          pfk_fail_memory(err)) &&
         pfk_write_report(path, write_order, &job, err);
    pfk_symbol_groups_free(&job.groups);
    free(job.counts);
    free(job.calls.entries);
    free(job.entries.entries);
    free(job.order.items);
    return ok;
}
