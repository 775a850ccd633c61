/* Each probe that a block lists gets that block's count, and copies of a probe add up. */
#include "generate/bolt/to_probes.h"
#include "generate/sample/draft.h"
#include "model/sample/rewriting/rewrite.h"

#include <inttypes.h>

typedef struct filling {
    const pfk_profile *profile;
    const pfk_probes *known;
    pfk_pool *pool; /* of the result */
    pfk_draft draft;
    const pfk_bolt_body *body; /* the function being worked on */
    uint32_t *names; /* by the profile's name of a function with a tree: its name in the result */
    pfk_ids nodes;   /* by node of the body's tree: the draft's */
} filling;

/* Without what BOLT appends to that of a local symbol, as in "f/1". */
static pfk_bytes symbol_of(const filling *job, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(job->profile->pool, name);
    const char *slash = memchr(entry->bytes, '/', entry->size);
    return (pfk_bytes){entry->bytes, slash ? (size_t)(slash - entry->bytes) : entry->size};
}

/* The symbol of a clone is not the name that the compiler looks up. */
static bool name_function(filling *job, const pfk_bolt_body *function)
{
    job->body = function;
    if (!job->body->tree.count)
        return true;
    pfk_bytes symbol = symbol_of(job, job->body->name);
    uint64_t guid = job->body->tree.items->guid;
    job->names[job->body->name] = pfk_guid_of(symbol.bytes, symbol.size) == guid
                                      ? pfk_intern_string(job->pool, symbol.bytes, symbol.size)
                                      : pfk_name_of_probed(job->known, job->pool, guid);
    return job->names[job->body->name];
}

/* An inlinee whose call site is not known stands by itself. */
static bool add_nodes(filling *job)
{
    job->nodes.count = 0;
    for (size_t i = 0; i < job->body->tree.count; i++) {
        const pfk_inline_node *node = &job->body->tree.items[i];
        uint32_t name =
            i ? pfk_name_of_probed(job->known, job->pool, node->guid) : job->names[job->body->name];
        if (!name || !pfk_vec_reserve(&job->nodes, 1))
            return false;
        bool is_inlinee = i && node->call_probe;
        job->nodes.items[job->nodes.count++] =
            pfk_draft_child(&job->draft, is_inlinee ? job->nodes.items[node->parent] : 0,
                            pfk_location_at(is_inlinee ? node->call_probe : 0, 0), name);
        pfk_draft_node_at(&job->draft, job->nodes.items[i])->meta.checksum = node->checksum;
    }
    pfk_add_to(&pfk_draft_node_at(&job->draft, job->nodes.items[0])->head, job->body->head);
    return true;
}

static bool gather_evidence(const pfk_bolt_body *body, pfk_block_evidence *blocks)
{
    bool ok = true;
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (record->kind == PFK_BOLT_EDGE)
            ok = pfk_note_block(blocks, record->from + 1, PFK_FLOWS_OUT, record->count) &&
                 pfk_note_block(blocks, record->to + 1, PFK_FLOWS_IN, record->count);
        else
            ok = pfk_note_block(blocks, record->from + 1, PFK_AT_LEAST, record->count);
    }
    return ok;
}

/* As in llvm-profgen, a callee outside the binary is no target. */
static bool add_target(filling *job, const pfk_placed_probe *probe, const pfk_bolt_record *call)
{
    pfk_bytes symbol = symbol_of(job, call->target);
    if (!call->count || call->to_foreign || call->entry ||
        memmem(symbol.bytes, symbol.size, "@PLT", 4))
        return true;
    uint32_t callee = job->names[call->target];
    callee = callee ? callee : pfk_intern_string(job->pool, symbol.bytes, symbol.size);
    pfk_add_call_target(&job->draft, job->nodes.items[probe->node],
                        pfk_location_at(probe->probe, 0), callee, call->count);
    return callee;
}

static void add_samples(filling *job, const pfk_placed_probe *probe, uint64_t count)
{
    uint32_t node = job->nodes.items[probe->node];
    pfk_add_samples(&job->draft, node, pfk_location_at(probe->probe, 0), count);
    if (probe->node && probe->probe == PFK_ENTRY_PROBE)
        pfk_add_to(&pfk_draft_node_at(&job->draft, node)->head, count);
}

static bool add_counts(filling *job)
{
    const pfk_bolt_body *body = job->body;
    pfk_block_evidence blocks = {0};
    pfk_table call_probes = {0}; /* by one more than a block, and offset */
    bool ok = gather_evidence(body, &blocks);
    for (size_t i = 0; ok && i < body->probes.count; i++) {
        const pfk_placed_probe *probe = &body->probes.items[i];
        if (probe->node >= body->tree.count)
            continue;
        add_samples(job, probe, pfk_block_count(&blocks, probe->block + 1ULL));
        if (probe->use != PFK_BLOCK_PROBE &&
            !pfk_table_find(&call_probes, probe->block + 1ULL, probe->offset))
            ok = pfk_table_add(&call_probes, probe->block + 1ULL, probe->offset, i);
    }
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_bolt_record *call = &body->records.items[i];
        const uint64_t *index = pfk_table_find(&call_probes, call->from + 1, call->to);
        ok = call->kind != PFK_BOLT_CALL || !index ||
             add_target(job, &body->probes.items[*index], call);
    }
    free(blocks.entries);
    free(call_probes.entries);
    return ok;
}

static bool add_function(filling *job, const pfk_bolt_body *function, pfk_error *err)
{
    const pfk_bolt_body *body = function;
    job->body = function;
    uint32_t highest = 0;
    for (size_t i = 0; i < body->probes.count; i++)
        highest = PFK_MAX(highest, body->probes.items[i].probe);
    for (size_t i = 0; i < body->tree.count; i++)
        highest = PFK_MAX(highest, body->tree.items[i].call_probe);
    if (highest > PFK_MAX_LINE)
        return pfk_fail(err, PFK_E_LIMIT, "'%s' has probe %" PRIu32 ", but the last is %d",
                        pfk_name_excerpt(job->profile->pool, body->name).text, highest,
                        PFK_MAX_LINE);
    return !body->tree.count || (add_nodes(job) && add_counts(job)) || pfk_fail_memory(err);
}

bool pfk_fill_by_listed_probes(const pfk_profile *profile, const pfk_probes *known,
                               pfk_profile *result, pfk_error *err)
{
    static const pfk_probes none;
    filling job = {profile, known ? known : &none, result->pool};
    job.names = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *job.names);
    /* Without the second flag a compiler would hash names without their unique suffixes. */
    result->flags = PFK_PROBES | PFK_MD5 | PFK_UNIQUE_NAMES;
    bool ok = job.names || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++)
        ok = name_function(&job, &profile->bolt->functions.items[i]) || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++)
        ok = add_function(&job, &profile->bolt->functions.items[i], err);
    pfk_raise_lines(&job.draft, false);
    ok = ok && pfk_finish_draft(&job.draft, result, NULL, err) &&
         (pfk_unify_names(result, 1) || pfk_fail_memory(err));
    if (ok && known && !pfk_profile_change_flags(result, 0, PFK_MD5, err))
        ok = err->code == PFK_E_LOSS;
    pfk_draft_free(&job.draft);
    free(job.names);
    free(job.nodes.items);
    return ok;
}
