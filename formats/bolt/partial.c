/* The BOLT family's part of a partial merge, as docs/reference/partial-merge.md specifies it. */
#include "formats/bolt/io.h"
#include "formats/partial/names.h"
#include "model/bolt/check.h"

/* In the order of the file's numbers for them. */
static const pfk_label_kind label_kinds[] = {PFK_LABEL_BINARY, PFK_LABEL_BUILD_ID, PFK_LABEL_ORIGIN,
                                             PFK_LABEL_EVENT};
static const pfk_bolt_kind record_kinds[] = {PFK_BOLT_EDGE,  PFK_BOLT_CALL,   PFK_BOLT_SAMPLE,
                                             PFK_BOLT_ENTRY, PFK_BOLT_EXTERN, PFK_BOLT_ACCESS};
static const pfk_probe_use probe_uses[] = {PFK_BLOCK_PROBE, PFK_CALL_PROBE,
                                           PFK_INDIRECT_CALL_PROBE};

static void put_code(pfk_buffer *out, const pfk_bolt_body *body)
{
    pfk_put_ulebs(out, body->id, body->hash, body->block_count, body->blocks.count);
    for (size_t i = 0; i < body->blocks.count; i++) {
        const pfk_listed_block *block = &body->blocks.items[i];
        pfk_put_ulebs(out, block->index, block->instructions, block->hash, block->successor_count);
        for (size_t j = 0; j < block->successor_count; j++)
            pfk_put_uleb(out, body->successors.items[block->first_successor + j]);
    }
    pfk_put_uleb(out, body->tree.count);
    for (size_t i = 0; i < body->tree.count; i++) {
        const pfk_inline_node *node = &body->tree.items[i];
        pfk_put_ulebs(out, node->guid, node->checksum, node->parent, node->call_probe);
    }
    pfk_put_uleb(out, body->probes.count);
    for (size_t i = 0; i < body->probes.count; i++) {
        const pfk_placed_probe *probe = &body->probes.items[i];
        size_t use = 0;
        while (probe_uses[use] != probe->use)
            use++;
        pfk_put_ulebs(out, probe->block, probe->node, probe->probe, probe->offset, use);
    }
}

typedef struct encoder {
    uint32_t *rank; /* by name id: its index in the table */
    uint32_t flags;
} encoder;

static void put_function(void *context, pfk_bolt_scratch *scratch, const pfk_bolt_body *body,
                         pfk_buffer *out)
{
    (void)scratch;
    const encoder *job = context;
    bool has_fractions = body->head_fraction;
    for (size_t i = 0; body->fractions && i < body->records.count; i++)
        has_fractions |= body->fractions[i].count || body->fractions[i].mispredictions;
    pfk_put_ulebs(out, job->rank[body->name], has_fractions, body->head);
    if (has_fractions)
        pfk_put_uleb(out, body->head_fraction);
    pfk_put_uleb(out, body->records.count);
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        size_t kind = 0;
        while (record_kinds[kind] != record->kind)
            kind++;
        pfk_put_ulebs(out, 4 * kind + record->from_foreign + (record->to_foreign ? 2 : 0),
                      record->from, record->to,
                      record->target ? job->rank[record->target] + 1ULL : 0, record->entry,
                      record->count, record->mispredictions);
        if (has_fractions && body->fractions)
            pfk_put_ulebs(out, body->fractions[i].count, body->fractions[i].mispredictions);
    }
    if (job->flags & PFK_BLOCKS)
        put_code(out, body);
}

static void put_labels(pfk_buffer *out, const pfk_profile *profile)
{
    pfk_labels labels = {0};
    for (size_t kind = 0; kind < PFK_COUNT_OF(label_kinds); kind++) {
        out->failed |= !pfk_labels_of(profile, label_kinds[kind], &labels);
        pfk_put_uleb(out, labels.count);
        for (size_t i = 0; i < labels.count; i++) {
            pfk_put_uleb(out, labels.items[i].size);
            pfk_put_bytes(out, labels.items[i].bytes, labels.items[i].size);
        }
    }
    free(labels.items);
    pfk_put_uleb(out, profile->bolt->probe_tables.count);
    for (size_t i = 0; i < profile->bolt->probe_tables.count; i++) {
        const pfk_probe_descriptors *table = &profile->bolt->probe_tables.items[i];
        pfk_put_uleb(out, table->checksum_count);
        for (size_t j = 0; j < table->checksum_count; j++)
            pfk_put_uleb(out, table->checksums[j]);
        pfk_put_uleb(out, table->function_count);
        for (size_t j = 0; j < table->function_count; j++)
            pfk_put_ulebs(out, table->guids[j], table->checksum_indices[j]);
    }
}

bool pfk_save_bolt(const pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    uint32_t name_end;
    uint8_t *roles = pfk_bolt_name_roles(profile, &name_end);
    uint32_t *order = pfk_functions_by_name(profile);
    encoder job = {pfk_allocate(name_end, sizeof *job.rank), profile->flags};
    pfk_ids names = {0};
    bool ok = roles && order && job.rank;
    for (uint32_t name = 1; ok && name < name_end; name++)
        ok = !roles[name] || pfk_vec_push(&names, name);
    ok = (ok && pfk_sort_names(profile->pool, &names)) || pfk_fail_memory(err);
    for (uint32_t i = 0; ok && i < names.count; i++)
        job.rank[names.items[i]] = i;
    pfk_buffer tables = {0};
    pfk_put_name_table(&tables, profile->pool, &names);
    put_labels(&tables, profile);
    pfk_put_uleb(&tables, profile->bolt->functions.count);
    ok = ok && pfk_output_drain(writer->output, &tables, err) &&
         pfk_write_bolt_functions(writer, order, profile->bolt->functions.count, put_function, &job,
                                  err);
    pfk_buffer_free(&tables);
    free(names.items);
    free(job.rank);
    free(order);
    free(roles);
    return ok;
}

/* Reading stops at its first failure: from then on every number is 0. */
typedef struct decoder {
    pfk_cursor *in;
    bool ok;
    pfk_ids names;
    pfk_bolt_body body;
    PFK_VEC(pfk_bolt_fractions) fractions;
} decoder;

static uint64_t take(decoder *job, const char *what)
{
    uint64_t value = 0;
    job->ok = job->ok && pfk_take_varying_uleb(job->in, what, &value);
    return value;
}

static uint32_t take_below(decoder *job, const char *what, uint64_t bound)
{
    uint64_t value;
    job->ok = job->ok && pfk_take_below(job->in, what, bound, &value);
    return job->ok ? (uint32_t)value : 0;
}

static uint32_t take_u32(decoder *job, const char *what)
{
    return take_below(job, what, 1ULL << 32);
}

static size_t take_count(decoder *job, const char *what, size_t item_size)
{
    size_t count;
    job->ok = job->ok && pfk_take_count(job->in, what, item_size, &count);
    return job->ok ? count : 0;
}

static void note_allocation(decoder *job, bool succeeded)
{
    job->ok = job->ok && (succeeded || pfk_fail_memory(job->in->err));
}

static void take_probe_table(decoder *job, pfk_profile *profile)
{
    PFK_VEC(uint64_t) checksums = {0}, guids = {0}, indices = {0};
    for (size_t left = take_count(job, "the number of checksums", 1); job->ok && left; left--) {
        uint64_t checksum = take(job, "a checksum");
        note_allocation(job, pfk_vec_push(&checksums, checksum));
    }
    for (size_t left = take_count(job, "the number of GUIDs", 2); job->ok && left; left--) {
        uint64_t guid = take(job, "a GUID");
        uint64_t index = take_below(job, "the index of a checksum", checksums.count);
        note_allocation(job, pfk_vec_push(&guids, guid) && pfk_vec_push(&indices, index));
    }
    pfk_probe_descriptors table = {checksums.items, guids.items, indices.items, checksums.count,
                                   guids.count};
    note_allocation(job, job->ok && pfk_add_probe_table(profile, &table));
    free(checksums.items);
    free(guids.items);
    free(indices.items);
}

static void take_labels(decoder *job, pfk_profile *profile)
{
    for (size_t kind = 0; kind < PFK_COUNT_OF(label_kinds); kind++) {
        for (size_t left = take_count(job, "the number of labels", 1); job->ok && left; left--) {
            size_t size = take_below(job, "a label's length", PFK_MAX_NAME_SIZE + 1);
            const uint8_t *bytes = NULL;
            job->ok = job->ok && pfk_take_bytes(job->in, "a label", size, &bytes);
            note_allocation(job, job->ok && pfk_add_label(profile, label_kinds[kind], bytes, size));
        }
    }
    for (size_t left = take_count(job, "the number of probe tables", 2); job->ok && left; left--)
        take_probe_table(job, profile);
}

static void take_record(decoder *job, bool has_fractions)
{
    uint32_t tag = take_below(job, "the kind of a count", 4 * PFK_COUNT_OF(record_kinds));
    pfk_bolt_record record = {
        .kind = record_kinds[tag / 4], .from_foreign = tag & 1, .to_foreign = tag & 2};
    record.from = take(job, "a place");
    record.to = take(job, "a place");
    uint32_t target = take_below(job, "a name index", job->names.count + 1);
    record.target = target ? job->names.items[target - 1] : 0;
    record.entry = take_u32(job, "an entry point");
    record.count = take(job, "a count");
    record.mispredictions = take(job, "a count of mispredictions");
    note_allocation(job, pfk_vec_push(&job->body.records, record));
    if (!has_fractions)
        return;
    pfk_bolt_fractions fractions = {take(job, "a fraction")};
    fractions.mispredictions = take(job, "a fraction");
    note_allocation(job, pfk_vec_push(&job->fractions, fractions));
}

static void take_code(decoder *job, pfk_bolt_body *body)
{
    body->id = take_u32(job, "a function's id");
    body->hash = take(job, "a function's hash");
    body->block_count = take_u32(job, "the number of blocks");
    for (size_t left = take_count(job, "the number of listed blocks", 4); job->ok && left; left--) {
        pfk_listed_block block = {take_u32(job, "a block's index"),
                                  .first_successor = (uint32_t)body->successors.count};
        block.instructions = take_u32(job, "a block's size");
        block.hash = take(job, "a block's hash");
        block.successor_count = (uint32_t)take_count(job, "the number of successors", 1);
        for (size_t i = 0; job->ok && i < block.successor_count; i++) {
            uint32_t successor = take_below(job, "a successor", PFK_MAX_BLOCKS);
            note_allocation(job, pfk_vec_push(&body->successors, successor));
        }
        note_allocation(job, pfk_vec_push(&body->blocks, block));
    }
    for (size_t left = take_count(job, "the size of an inline tree", 4); job->ok && left; left--) {
        pfk_inline_node node = {take(job, "a GUID")};
        node.checksum = take(job, "a checksum");
        node.parent = take_u32(job, "a parent");
        node.call_probe = take_u32(job, "a call's probe");
        note_allocation(job, pfk_vec_push(&body->tree, node));
    }
    for (size_t left = take_count(job, "the number of probes", 5); job->ok && left; left--) {
        pfk_placed_probe probe = {take_below(job, "a probe's block", PFK_MAX_BLOCKS)};
        probe.node = take_u32(job, "a probe's node");
        probe.probe = take_u32(job, "a probe");
        probe.offset = take_u32(job, "a probe's offset");
        probe.use = probe_uses[take_below(job, "a probe's kind", PFK_COUNT_OF(probe_uses))];
        note_allocation(job, pfk_vec_push(&body->probes, probe));
    }
}

bool pfk_add_stored_function(pfk_bolt_builder *builder, uint32_t flags, pfk_bolt_body *body,
                             const char **broken)
{
    for (size_t i = 0; !(flags & PFK_BLOCKS) && i < body->records.count; i++)
        pfk_classify_branch(body->name, &body->records.items[i]);
    if (!pfk_add_bolt_function(builder, flags, body))
        return false;
    *broken = pfk_check_bolt_function(builder->pool, flags,
                                      &builder->functions.items[builder->functions.count - 1]);
    return true;
}

static void take_function(decoder *job, pfk_reader *reader, pfk_bolt_builder *builder)
{
    const uint8_t *start = job->in->at;
    uint32_t flags = reader->profile->flags;
    pfk_bolt_body *body = &job->body;
    pfk_bolt_body_clear(body);
    job->fractions.count = 0;
    job->ok = pfk_take_name_index(job->in, "a function's name index", &job->names, &body->name);
    bool has_fractions = take_below(job, "the mark for fractions", 2);
    body->head = take(job, "an entry count");
    body->head_fraction = has_fractions ? take(job, "a fraction") : 0;
    for (size_t left = take_count(job, "the number of counts", 7); job->ok && left; left--)
        take_record(job, has_fractions);
    if (flags & PFK_BLOCKS)
        take_code(job, body);
    note_allocation(job, pfk_vec_reserve(&job->fractions, 1));
    pfk_bolt_body whole = *body;
    whole.fractions = has_fractions ? job->fractions.items : NULL;
    const char *broken = NULL;
    note_allocation(job, job->ok && pfk_add_stored_function(builder, flags, &whole, &broken) &&
                             pfk_observe_function(reader->observer, reader->pool, body->name,
                                                  (uint64_t)(start - job->in->start)));
    job->ok = job->ok && (!broken || pfk_cursor_fail(job->in, start, PFK_E_MALFORMED,
                                                     "a function is malformed: %s", broken));
}

bool pfk_load_bolt(pfk_reader *reader, pfk_cursor *in)
{
    decoder job = {in};
    job.ok = pfk_take_name_table(in, reader->pool, &job.names, NULL);
    take_labels(&job, reader->profile);
    pfk_bolt_builder *builder = pfk_bolt_builders_new(reader->profile, 1);
    note_allocation(&job, builder);
    for (size_t left = take_count(&job, "the number of functions", 4); job.ok && left; left--)
        take_function(&job, reader, builder);
    note_allocation(&job, job.ok && pfk_bolt_builders_flush(builder, 1, reader->profile));
    pfk_bolt_builders_free(builder, 1);
    pfk_bolt_body_free(&job.body);
    free(job.fractions.items);
    free(job.names.items);
    return job.ok;
}
