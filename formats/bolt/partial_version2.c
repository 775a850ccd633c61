/*
 * The migration of BOLT's profiles from version 2 of the partial merge, which stored them as the
 * entries of a sample profile, all at depth 1.
 *
 * A location is a tag (3 bits), `from` (23) and `to` (22). A line has one of the first seven tags,
 * and a call is a line with a target. All else is in notes, which are entries of the kind vtable. A
 * note with a line's tag holds the mispredictions of that line, or of its target. Other notes have
 * the last tag, a block for `from` and their subject for `to`; their names are packed ULEB128s. A
 * symbol is a letter for the kind of label, and then the label.
 */
#include "formats/bolt/io.h"
#include "formats/sample/io.h"

enum tag {
    TAG_EDGE,
    TAG_SAMPLE,   /* plus 1 if it is foreign */
    TAG_CALL = 3, /* plus 1 if its source is foreign, plus 2 if its target is */
    TAG_NOTE = 7,
};

enum subject {
    NOTE_ENTRY,
    NOTE_EXTERN,
    /* A count that fits no location: kind, foreign ends, from, to, entry, target's bytes. */
    NOTE_WIDE_COUNT,
    NOTE_WIDE_MISPREDICTIONS,
    NOTE_FUNCTION, /* id, hash, number of blocks */
    NOTE_TREE,     /* for each node: GUID, checksum, parent, call probe */
    NOTE_BLOCK,    /* index, instructions, hash, successors */
    NOTE_PROBES,   /* the hash of their tree's note, block; for each: node, probe, offset, use */
};

enum {
    TO_BITS = 22,
    FROM_BITS = 23,
    LAST_TO = (1 << TO_BITS) - 1,
    LAST_FROM = (1 << FROM_BITS) - 1,
};

static unsigned tag_of(pfk_location location)
{
    return (unsigned)(location >> (FROM_BITS + TO_BITS));
}

/* The next number of a packed name, or 0 past its end. Only a forged partial merge ends early. */
static uint64_t next_packed(pfk_cursor *packed)
{
    uint64_t value;
    if (pfk_take_uleb(packed, "", &value))
        return value;
    packed->at = packed->end;
    return 0;
}

static pfk_bolt_record record_at(pfk_location location)
{
    unsigned tag = tag_of(location);
    pfk_bolt_record counted = {.from = location >> TO_BITS & LAST_FROM, .to = location & LAST_TO};
    if (tag >= TAG_CALL) {
        counted.kind = PFK_BOLT_CALL;
        counted.from_foreign = (tag - TAG_CALL) & 1;
        counted.to_foreign = (tag - TAG_CALL) & 2;
    } else if (tag >= TAG_SAMPLE) {
        counted.kind = PFK_BOLT_SAMPLE;
        counted.from_foreign = tag - TAG_SAMPLE;
    }
    return counted;
}

static bool has_target(pfk_bolt_kind kind)
{
    return kind == PFK_BOLT_CALL || kind == PFK_BOLT_ACCESS;
}

static bool unpack_wide(pfk_pool *pool, uint32_t name, pfk_bolt_record *counted)
{
    pfk_error ignored;
    const pfk_interned *entry = pfk_name_entry(pool, name);
    pfk_cursor packed = pfk_cursor_over(entry->bytes, entry->size, 0, NULL, &ignored);
    uint64_t kind = next_packed(&packed);
    uint64_t foreign = next_packed(&packed);
    *counted = (pfk_bolt_record){.kind = (pfk_bolt_kind)PFK_MIN(kind, PFK_BOLT_ACCESS),
                                 .from_foreign = foreign & 1,
                                 .to_foreign = foreign & 2};
    counted->from = next_packed(&packed);
    counted->to = next_packed(&packed);
    counted->entry = (uint32_t)next_packed(&packed);
    return !has_target(counted->kind) ||
           (counted->target =
                pfk_intern_string(pool, (const char *)packed.at, pfk_cursor_left(&packed)));
}

/* Sets `*counts` if it is a count, or its mispredictions. */
static bool unpack_record(pfk_pool *pool, const pfk_record *record, uint64_t fraction,
                          pfk_bolt_record *counted, pfk_bolt_fractions *fractions, bool *counts)
{
    pfk_location location = pfk_location_of(record);
    bool is_note = pfk_kind_of(record) == PFK_VTABLE;
    bool is_mispredictions = is_note;
    *counted = record_at(location);
    if (tag_of(location) != TAG_NOTE) {
        counted->target = has_target(counted->kind) ? record->name : 0;
        *counts = is_note || has_target(counted->kind) == !!record->name;
    } else {
        uint64_t subject = counted->to;
        *counts = is_note && subject <= NOTE_WIDE_MISPREDICTIONS;
        is_mispredictions = subject == NOTE_WIDE_MISPREDICTIONS;
        *counted =
            (pfk_bolt_record){.kind = subject == NOTE_ENTRY ? PFK_BOLT_ENTRY : PFK_BOLT_EXTERN,
                              .from = counted->from};
        if (*counts && subject >= NOTE_WIDE_COUNT && !unpack_wide(pool, record->name, counted))
            return false;
    }
    *(is_mispredictions ? &counted->mispredictions : &counted->count) = record->count;
    *fractions =
        (pfk_bolt_fractions){is_mispredictions ? 0 : fraction, is_mispredictions ? fraction : 0};
    return true;
}

/* `fractions` has room for one for each record. */
static bool unpack_counts(pfk_pool *pool, const pfk_function *function, pfk_bolt_body *body,
                          pfk_bolt_fractions *fractions)
{
    if (!pfk_vec_reserve(&body->records, function->count))
        return false;
    for (size_t i = 2; i < function->count; i++) {
        size_t next = body->records.count;
        bool counts;
        if (!unpack_record(pool, &function->records[i],
                           function->fractions ? function->fractions[i] : 0,
                           &body->records.items[next], &fractions[next], &counts))
            return false;
        body->records.count += counts;
    }
    return true;
}

static uint32_t next_index(pfk_cursor *packed)
{
    return (uint32_t)next_packed(packed);
}

static bool unpack_tree(pfk_cursor *packed, pfk_bolt_body *body)
{
    while (pfk_cursor_left(packed)) {
        pfk_inline_node node = {.guid = next_packed(packed)};
        node.checksum = next_packed(packed);
        node.parent = next_index(packed);
        node.parent = node.parent < body->tree.count ? node.parent : 0;
        node.call_probe = next_index(packed);
        if (!pfk_vec_push(&body->tree, node))
            return false;
    }
    return true;
}

static bool unpack_block(pfk_cursor *packed, pfk_bolt_body *body)
{
    pfk_listed_block block = {.index = next_index(packed),
                              .first_successor = (uint32_t)body->successors.count};
    if (body->blocks.count && body->blocks.items[body->blocks.count - 1].index >= block.index)
        return true;
    block.instructions = next_index(packed);
    block.hash = next_packed(packed);
    for (; pfk_cursor_left(packed); block.successor_count++)
        if (!pfk_vec_push(&body->successors, next_index(packed)))
            return false;
    return pfk_vec_push(&body->blocks, block);
}

/* Probes name the nodes of one tree, so those that came with another are of no use. */
static bool unpack_probes(pfk_cursor *packed, uint64_t tree, pfk_bolt_body *body)
{
    bool is_of_tree = next_packed(packed) == tree;
    uint32_t block = next_index(packed);
    if (!is_of_tree ||
        (body->probes.count && body->probes.items[body->probes.count - 1].block >= block))
        return true;
    while (pfk_cursor_left(packed)) {
        pfk_placed_probe probe = {block, next_index(packed)};
        probe.probe = next_index(packed);
        probe.offset = next_index(packed);
        uint32_t use = next_index(packed);
        probe.use = (pfk_probe_use)PFK_MIN(use, PFK_INDIRECT_CALL_PROBE);
        if (!pfk_vec_push(&body->probes, probe))
            return false;
    }
    return true;
}

/* Of the notes on one subject, which are neighbours in name order, the first counts. */
static bool unpack_code(const pfk_pool *pool, const pfk_function *function, pfk_bolt_body *body)
{
    pfk_error ignored;
    uint64_t tree = 0;
    bool ok = true;
    pfk_bolt_body_clear(body);
    body->name = pfk_root(function)->name;
    body->head = pfk_head(function)->count;
    for (const pfk_record *note = pfk_head(function); ok && note < pfk_end(function); note++) {
        pfk_location location = pfk_location_of(note);
        if (pfk_kind_of(note) != PFK_VTABLE || tag_of(location) != TAG_NOTE)
            continue;
        const pfk_interned *name = pfk_name_entry(pool, note->name);
        pfk_cursor packed = pfk_cursor_over(name->bytes, name->size, 0, NULL, &ignored);
        uint64_t subject = location & LAST_TO;
        if (subject == NOTE_FUNCTION && note[-1].key != note->key) {
            body->id = next_index(&packed);
            body->hash = next_packed(&packed);
            body->block_count = next_index(&packed);
        } else if (subject == NOTE_TREE && !body->tree.count) {
            tree = pfk_hash(name->bytes, name->size);
            ok = unpack_tree(&packed, body);
        } else if (subject == NOTE_BLOCK) {
            ok = unpack_block(&packed, body);
        } else if (subject == NOTE_PROBES) {
            ok = unpack_probes(&packed, tree, body);
        }
    }
    return ok;
}

static bool migrate_function(pfk_bolt_builder *builder, uint32_t flags,
                             const pfk_function *function, pfk_bolt_body *body, pfk_error *err)
{
    pfk_bolt_fractions *fractions = pfk_allocate(function->count, sizeof *fractions);
    bool ok = fractions && unpack_code(builder->pool, function, body) &&
              unpack_counts(builder->pool, function, body, fractions);
    pfk_bolt_body whole = *body;
    whole.fractions = function->fractions ? fractions : NULL;
    whole.head_fraction = function->fractions ? function->fractions[1] : 0;
    const char *broken;
    ok = ok && pfk_add_stored_function(builder, flags, &whole, &broken);
    free(fractions);
    if (!ok)
        return pfk_fail_memory(err);
    return !broken || pfk_fail(err, PFK_E_MALFORMED, "a function is malformed: %s", broken);
}

/* The number of checksums, those, and then each GUID with the index of its checksum. */
static bool migrate_probe_table(pfk_profile *profile, pfk_cursor packed)
{
    size_t room = pfk_cursor_left(&packed);
    uint64_t *checksums = pfk_allocate(3 * room, sizeof *checksums);
    if (!checksums)
        return false;
    uint64_t *guids = checksums + room;
    uint64_t *indices = guids + room;
    pfk_probe_descriptors table = {checksums, guids, indices};
    for (uint64_t left = next_packed(&packed); left && pfk_cursor_left(&packed); left--)
        checksums[table.checksum_count++] = next_packed(&packed);
    while (pfk_cursor_left(&packed)) {
        guids[table.function_count] = next_packed(&packed);
        indices[table.function_count] = next_packed(&packed);
        table.function_count += indices[table.function_count] < table.checksum_count;
    }
    bool ok = pfk_add_probe_table(profile, &table);
    free(checksums);
    return ok;
}

static bool migrate_label(pfk_profile *profile, const pfk_interned *symbol, pfk_error *err)
{
    static const char letters[PFK_LABEL_KINDS] = {[PFK_LABEL_BINARY] = 'b',
                                                  [PFK_LABEL_BUILD_ID] = 'i',
                                                  [PFK_LABEL_ORIGIN] = 'o',
                                                  [PFK_LABEL_EVENT] = 'e'};
    const char *letter = memchr(letters, symbol->bytes[0], sizeof letters);
    if (!letter && symbol->bytes[0] != 'p')
        return pfk_fail(err, PFK_E_MALFORMED, "a label is of no known kind");
    pfk_error ignored;
    return (letter
                ? pfk_add_label(profile, (pfk_label_kind)(letter - letters), symbol->bytes + 1,
                                symbol->size - 1)
                : migrate_probe_table(profile, pfk_cursor_over(symbol->bytes + 1, symbol->size - 1,
                                                               0, NULL, &ignored))) ||
           pfk_fail_memory(err);
}

static bool migrate(pfk_reader *reader, const pfk_profile *records, pfk_error *err)
{
    pfk_profile *profile = reader->profile;
    const pfk_sample_profile *old = records->sample;
    pfk_bolt_builder *builder = pfk_bolt_builders_new(profile, 1);
    pfk_bolt_body body = {0};
    /* Offsets that were remapped to blocks kept this flag, though it says nothing of blocks. */
    if (profile->flags & PFK_BLOCKS)
        profile->flags &= ~(uint32_t)PFK_BOLTED;
    bool ok = builder || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < old->symbols.count; i++)
        ok = migrate_label(profile, pfk_name_entry(profile->pool, old->symbols.items[i]), err);
    for (size_t i = 0; ok && i < old->functions.count; i++)
        ok = migrate_function(builder, profile->flags, &old->functions.items[i], &body, err);
    ok = ok && (pfk_bolt_builders_flush(builder, 1, profile) || pfk_fail_memory(err));
    pfk_bolt_builders_free(builder, 1);
    pfk_bolt_body_free(&body);
    return ok;
}

bool pfk_load_bolt_version2(pfk_reader *reader, pfk_cursor *in)
{
    pfk_reader as_samples = *reader;
    as_samples.profile = pfk_profile_new(&pfk_sample_family, reader->pool);
    bool ok = (as_samples.profile || pfk_fail_memory(in->err)) &&
              pfk_load_samples(&as_samples, in) && migrate(reader, as_samples.profile, in->err);
    pfk_profile_free(as_samples.profile);
    return ok;
}
