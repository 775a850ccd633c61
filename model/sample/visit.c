/* The public walk over a profile. */
#include "model/bolt/body.h"
#include "model/sample/listing.h"

static pfk_entry entry_of(const pfk_pool *pool, const pfk_record *record)
{
    pfk_meta meta = pfk_meta_of(pool, record);
    pfk_entry entry = {
        .kind = record->name ? PFK_ENTRY_TARGET : PFK_ENTRY_LINE,
        .depth = (uint32_t)pfk_depth_of(record),
        .line = pfk_line_of(pfk_location_of(record)),
        .discriminator = pfk_discriminator_of(pfk_location_of(record)),
        .name = pfk_public_name(pool, record->name),
        .count = record->count,
        .checksum = meta.checksum,
        .attributes = meta.attributes,
    };
    if (pfk_kind_of(record) == PFK_VTABLE)
        entry.kind = PFK_ENTRY_VTABLE;
    if (pfk_is_node(record))
        entry.kind = entry.depth ? PFK_ENTRY_INLINEE : PFK_ENTRY_FUNCTION;
    if (entry.kind == PFK_ENTRY_FUNCTION)
        entry.head = record[1].count;
    return entry;
}

typedef struct walk {
    const pfk_profile *profile;
    pfk_visitor *visit;
    void *user;
    bool stopped;
    pfk_flow_body body;
} walk;

static void show(walk *job, pfk_entry entry)
{
    job->stopped = job->stopped || !job->visit(job->user, &entry);
}

static void visit_function(walk *job, const pfk_function *function)
{
    const pfk_pool *pool = job->profile->pool;
    pfk_frames frames = pfk_context_frames(pool, function->context);
    for (const pfk_frame *frame = frames.items; frame + 1 < frames.items + frames.count; frame++)
        show(job, (pfk_entry){.kind = PFK_ENTRY_CALLER,
                              .line = frame->line,
                              .discriminator = frame->discriminator,
                              .name = pfk_public_name(pool, frame->name)});
    for (const pfk_record *record = function->records; record < pfk_end(function); record++)
        if (record != pfk_head(function))
            show(job, entry_of(pool, record));
}

static void visit_tally(walk *job, const pfk_tally *tally)
{
    static const pfk_entry_kind kinds[] = {
        [PFK_TALLY_EDGE] = PFK_ENTRY_EDGE,     [PFK_TALLY_CALL] = PFK_ENTRY_CALL,
        [PFK_TALLY_SAMPLE] = PFK_ENTRY_SAMPLE, [PFK_TALLY_ENTRY] = PFK_ENTRY_ARRIVAL,
        [PFK_TALLY_EXTERN] = PFK_ENTRY_EXTERN, [PFK_TALLY_ACCESS] = PFK_ENTRY_ACCESS,
    };
    show(job, (pfk_entry){kinds[tally->kind], 1,
                          .name = pfk_public_name(job->profile->pool, tally->target),
                          .count = tally->count, .from = tally->from, .to = tally->to,
                          .mispredictions = tally->mispredictions, .id = tally->entry,
                          .from_foreign = tally->from_foreign, .to_foreign = tally->to_foreign});
}

static void visit_code(walk *job, const pfk_flow_body *body)
{
    static const pfk_entry_kind probe_kinds[] = {
        [PFK_BLOCK_PROBE] = PFK_ENTRY_BLOCK_PROBE,
        [PFK_CALL_PROBE] = PFK_ENTRY_CALL_PROBE,
        [PFK_INDIRECT_CALL_PROBE] = PFK_ENTRY_INDIRECT_CALL_PROBE,
    };
    for (size_t i = 0; i < body->blocks.count; i++) {
        const pfk_listed_block *block = &body->blocks.items[i];
        show(job, (pfk_entry){PFK_ENTRY_BLOCK, 1, .checksum = block->hash, .from = block->index,
                              .size = block->instructions});
        for (uint32_t j = 0; j < block->successor_count; j++)
            show(job, (pfk_entry){PFK_ENTRY_SUCCESSOR, 1, .from = block->index,
                                  .to = body->successors.items[block->first_successor + j]});
    }
    for (uint32_t i = 0; i < body->tree.count; i++) {
        const pfk_inline_node *node = &body->tree.items[i];
        show(job, (pfk_entry){PFK_ENTRY_INLINE_NODE, 1, node->call_probe, .name.guid = node->guid,
                              .checksum = node->checksum, .from = node->parent, .id = i});
    }
    for (size_t i = 0; i < body->probes.count; i++) {
        const pfk_placed_probe *probe = &body->probes.items[i];
        show(job, (pfk_entry){probe_kinds[probe->use], 1, probe->probe, .from = probe->block,
                              .to = probe->offset, .id = probe->node});
    }
}

/* This and the next two are false for lack of memory. */
static bool visit_flow(walk *job, const pfk_function *function)
{
    pfk_flow_body *body = &job->body;
    if (!pfk_unpack_flow(job->profile->pool, function, body))
        return false;
    show(job,
         (pfk_entry){PFK_ENTRY_FUNCTION, .name = pfk_public_name(job->profile->pool, body->name),
                     .count = pfk_root(function)->count, .head = body->head, .checksum = body->hash,
                     .id = body->id, .size = body->block_count});
    for (size_t i = 0; i < body->tallies.count; i++)
        visit_tally(job, &body->tallies.items[i]);
    visit_code(job, body);
    return true;
}

static bool visit_labels(walk *job, pfk_label_kind label_kind, pfk_entry_kind kind)
{
    pfk_labels labels = {0};
    bool ok = pfk_labels_of(job->profile, label_kind, &labels);
    for (size_t i = 0; ok && i < labels.count; i++)
        show(job, (pfk_entry){kind, .name = {labels.items[i].bytes, labels.items[i].size}});
    free(labels.items);
    return ok;
}

static bool visit_symbols(walk *job, const pfk_usage *usage)
{
    if (job->profile->flags & PFK_FLOW)
        return visit_labels(job, PFK_LABEL_BINARY, PFK_ENTRY_BINARY) &&
               visit_labels(job, PFK_LABEL_BUILD_ID, PFK_ENTRY_BUILD_ID) &&
               visit_labels(job, PFK_LABEL_ORIGIN, PFK_ENTRY_ORIGIN) &&
               visit_labels(job, PFK_LABEL_EVENT, PFK_ENTRY_EVENT);
    const pfk_pool *pool = job->profile->pool;
    pfk_ids symbols = {0};
    bool ok = pfk_sorted_names(pool, usage, PFK_AS_SYMBOL, &symbols);
    for (size_t i = 0; ok && i < symbols.count; i++)
        show(job, (pfk_entry){PFK_ENTRY_SYMBOL, .name = pfk_public_name(pool, symbols.items[i])});
    free(symbols.items);
    return ok;
}

bool pfk_profile_visit(const pfk_profile *profile, pfk_visitor *visit, void *user, pfk_error *err)
{
    walk job = {profile, visit, user};
    pfk_usage usage;
    pfk_listing listing = {0};
    bool ok = pfk_usage_of(profile, &usage) && pfk_listing_by_total(profile, &usage, &listing);
    for (size_t i = 0; ok && !job.stopped && i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[listing.by_total[i]];
        if (profile->flags & PFK_FLOW)
            ok = visit_flow(&job, function);
        else
            visit_function(&job, function);
    }
    ok = ok && (job.stopped || visit_symbols(&job, &usage));
    pfk_flow_body_free(&job.body);
    pfk_listing_free(&listing);
    pfk_usage_free(&usage);
    return ok || pfk_fail_memory(err);
}
