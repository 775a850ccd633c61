/* From the drafts of a document to functions: callees get names, and tree nodes their GUIDs. */
#include "formats/bolt/yaml/draft.h"

#include <inttypes.h>

/* What two documents must agree on. */
static const struct {
    uint32_t flag;
    const char *key;
} kinds[] = {
    {PFK_NO_BRANCHES, "profile-flags"},
    {PFK_DEPTH_FIRST, "dfs-order"},
    {PFK_STD_HASH, "hash-func"},
};

typedef struct linking {
    pfk_reader *reader;
    pfk_bolt_draft *drafts;
    size_t count;
    const pfk_probe_table *table;
    pfk_table callees; /* by fid: the name in the low half, and whether it is shared */
    pfk_bytes build_id;
    uint32_t unknown;
} linking;

#define IS_SHARED (1ULL << 32)

static bool has_built_functions(const pfk_reader *reader)
{
    for (unsigned i = 0; i < reader->threads; i++)
        if (pfk_bolt_builders_of(reader)[i].functions.count)
            return true;
    return false;
}

/* A document without functions is of no kind, as an input without them is in a merge. */
static bool adopt_kind(const linking *job, bool has_functions, pfk_error *err)
{
    pfk_profile *profile = job->reader->profile;
    uint32_t flags = job->drafts->flags;
    if (!has_built_functions(job->reader)) {
        profile->flags = flags;
        return true;
    }
    for (size_t i = 0; has_functions && i < PFK_COUNT_OF(kinds); i++)
        if ((profile->flags ^ flags) & kinds[i].flag)
            return pfk_fail_at_line(err, PFK_E_MISMATCH, job->drafts->header_line,
                                    "this document differs from an earlier one in %s, so they "
                                    "cannot be added up",
                                    kinds[i].key);
    profile->flags |= has_functions ? flags : 0;
    return true;
}

/* The functions of several builds, or of one that is not named, are of an unknown build. */
static bool adopt_labels(linking *job)
{
    pfk_profile *profile = job->reader->profile;
    const pfk_bytes unknown = {PFK_BOLT_UNKNOWN_BUILD, strlen(PFK_BOLT_UNKNOWN_BUILD)};
    size_t builds = 0;
    for (size_t i = 0; i < job->drafts->labels.count; i++) {
        const struct pfk_bolt_label *label = &job->drafts->labels.items[i];
        if (label->kind == PFK_LABEL_BUILD_ID)
            job->build_id = builds++ ? unknown : label->text;
        if (!pfk_add_label(profile, label->kind, label->text.bytes, label->text.size))
            return false;
    }
    return (builds || pfk_add_label(profile, PFK_LABEL_BUILD_ID, unknown.bytes, unknown.size)) &&
           pfk_keep_probe_table(profile, job->table);
}

/* Of functions that share a fid, aliases have one hash. Others make calls to it ambiguous. */
static bool index_function(linking *job, const pfk_drafted_function *function)
{
    const pfk_bolt_body *body = &function->body;
    uint64_t *callee = pfk_table_at(&job->callees, 1, body->id);
    if (!callee ||
        !pfk_observe_function(job->reader->observer, job->reader->pool, body->name, function->line))
        return false;
    if (!*callee) {
        *callee = body->name;
        return pfk_table_at(&job->callees, 2 + (uint64_t)body->id, body->hash);
    }
    if ((uint32_t)*callee != body->name &&
        !pfk_table_find(&job->callees, 2 + (uint64_t)body->id, body->hash)) {
        *callee |= IS_SHARED;
        pfk_observe(
            job->reader->observer, PFK_DIAGNOSTIC_MISREAD, job->reader->pool, function->line,
            "a second function with fid %" PRIu32 ", for which llvm-bolt loses one of the two",
            body->id);
    }
    return true;
}

static bool link_call(linking *job, const pfk_drafted_function *caller, pfk_bolt_record *call,
                      pfk_error *err)
{
    uint32_t id = call->target;
    uint64_t *callee = id ? pfk_table_find(&job->callees, 1, id) : NULL;
    if (callee && *callee & IS_SHARED) {
        if (!pfk_drop_unread(
                job->reader, caller->line, PFK_NO_OFFSET, err,
                "the callee of calls to fid %" PRIu32 ", which different functions have", id))
            return false;
        *callee = job->unknown;
    }
    if (callee)
        call->target = (uint32_t)*callee;
    else
        call->target =
            id ? pfk_unlisted_callee(job->reader->pool, id, job->build_id) : job->unknown;
    call->to_foreign = !callee || call->target == job->unknown;
    return call->target || pfk_fail_memory(err);
}

static bool link_tree(const linking *job, pfk_drafted_function *function, pfk_error *err)
{
    const pfk_probe_table *table = job->table;
    for (size_t i = 0; i < function->body.tree.count; i++) {
        pfk_inline_node *node = &function->body.tree.items[i];
        if (node->guid >= table->guids.count)
            return pfk_fail_at_line(err, PFK_E_MALFORMED, function->line,
                                    "inline tree node %zu points at entry %" PRIu64
                                    " of gs, which has %zu",
                                    i, node->guid, table->guids.count);
        node->checksum = table->checksums.items[table->checksum_indices.items[node->guid]];
        node->guid = table->guids.items[node->guid];
    }
    return true;
}

static bool link_functions(linking *job, pfk_error *err)
{
    bool has_table = job->drafts[job->count - 1].table_line;
    uint64_t first_lost_tree = 0;
    for (const pfk_bolt_draft *draft = job->drafts; draft < job->drafts + job->count; draft++) {
        for (size_t i = 0; i < draft->functions.count; i++) {
            pfk_drafted_function *function = &draft->functions.items[i];
            pfk_bolt_body *body = &function->body;
            for (size_t j = 0; j < body->records.count; j++)
                if (body->records.items[j].kind == PFK_BOLT_CALL &&
                    !link_call(job, function, &body->records.items[j], err))
                    return false;
            if (!has_table && body->tree.count) {
                first_lost_tree = first_lost_tree ? first_lost_tree : function->line;
                body->tree.count = 0;
            }
            if (!link_tree(job, function, err))
                return false;
        }
    }
    if (first_lost_tree)
        pfk_warn(&job->reader->options->warnings, PFK_E_LOSS, job->reader->path, first_lost_tree,
                 "dropped the inline trees, which mean nothing without pseudo_probe_desc; "
                 "merge-fdata leaves that out");
    return true;
}

static bool store_draft(void *context, unsigned worker, size_t index, pfk_error *err)
{
    const linking *job = context;
    pfk_bolt_draft *draft = &job->drafts[index];
    bool ok = true;
    for (size_t i = 0; ok && i < draft->functions.count; i++)
        ok = pfk_add_bolt_function(&pfk_bolt_builders_of(job->reader)[worker],
                                   PFK_BOLT | PFK_BLOCKS, &draft->functions.items[i].body);
    pfk_arena_free(&draft->arena);
    return ok || pfk_fail_memory(err);
}

static void observe_header(const pfk_reader *reader, const pfk_bolt_draft *draft)
{
    if (draft->no_value_line)
        pfk_observe(reader->observer, PFK_DIAGNOSTIC_REJECTED, reader->pool, draft->no_value_line,
                    "a key without a value, for which llvm-bolt refuses the file");
    if (draft->comma_line)
        pfk_observe(reader->observer, PFK_DIAGNOSTIC_REJECTED, reader->pool, draft->comma_line,
                    "a comma in profile-events, for which llvm-bolt refuses the file");
}

bool pfk_bolt_link(pfk_reader *reader, pfk_bolt_draft *drafts, size_t count, pfk_error *err)
{
    if (!drafts->header_line)
        return pfk_fail_at_line(err, PFK_E_MALFORMED, drafts->line,
                                "a BOLT profile lacks 'header'");
    observe_header(reader, drafts);
    linking job = {reader, drafts, count, &drafts[count - 1].table};
    job.unknown = pfk_unknown_place(reader->pool);
    bool ok = job.unknown && adopt_labels(&job);
    for (const pfk_bolt_draft *draft = drafts; draft < drafts + count; draft++)
        for (size_t i = 0; ok && i < draft->functions.count; i++)
            ok = index_function(&job, &draft->functions.items[i]);
    ok = (ok || pfk_fail_memory(err)) && adopt_kind(&job, job.callees.count, err) &&
         link_functions(&job, err) &&
         pfk_parallel_for(count, reader->threads, store_draft, &job, err);
    free(job.callees.entries);
    return ok;
}
