/* A whole function of flow.h to records and back, with what it says of its code. */
#include "model/bolt/layout.h"

void pfk_flow_body_clear(pfk_flow_body *body)
{
    body->name = body->id = body->block_count = 0;
    body->head = body->hash = 0;
    body->tallies.count = body->blocks.count = body->successors.count = 0;
    body->tree.count = body->probes.count = 0;
}

void pfk_flow_body_free(pfk_flow_body *body)
{
    free(body->tallies.items);
    free(body->blocks.items);
    free(body->successors.items);
    free(body->tree.items);
    free(body->probes.items);
    pfk_buffer_free(&body->scratch);
    *body = (pfk_flow_body){0};
}

uint64_t pfk_flow_checksum(uint64_t hash, uint32_t block_count)
{
    const uint64_t both[] = {htole64(hash), htole64(block_count)};
    return pfk_hash(both, sizeof both) | 1;
}

#define put_packed(body, ...)                                                                      \
    put_numbers(&(body)->scratch, (const uint64_t[]){__VA_ARGS__},                                 \
                PFK_COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static void put_numbers(pfk_buffer *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pfk_put_uleb(out, numbers[i]);
}

/* Its name is what was packed since the last one. */
static bool add_note(pfk_builder *builder, pfk_flow_body *body, enum pfk_note_subject subject,
                     uint32_t block)
{
    pfk_buffer *packed = &body->scratch;
    uint32_t name =
        packed->failed ? 0 : pfk_intern_string(builder->work.pool, packed->data, packed->size);
    packed->size = 0;
    return name && pfk_builder_add(builder, pfk_note_key(subject, block), 0, name);
}

static bool pack_probes(pfk_builder *builder, pfk_flow_body *body)
{
    for (size_t i = 0; i < body->tree.count; i++) {
        const pfk_inline_node *node = &body->tree.items[i];
        put_packed(body, node->guid, node->checksum, node->parent, node->call_probe);
    }
    uint64_t tree = body->scratch.size ? pfk_hash(body->scratch.data, body->scratch.size) : 0;
    bool ok = !body->tree.count || add_note(builder, body, PFK_NOTE_TREE, 0);
    for (size_t i = 0; ok && i < body->probes.count;) {
        uint32_t block = body->probes.items[i].block;
        put_packed(body, tree, block);
        for (; i < body->probes.count && body->probes.items[i].block == block; i++) {
            const pfk_placed_probe *probe = &body->probes.items[i];
            put_packed(body, probe->node, probe->probe, probe->offset, probe->use);
        }
        ok = add_note(builder, body, PFK_NOTE_PROBES, block);
    }
    return ok;
}

static bool pack_code(pfk_builder *builder, pfk_flow_body *body)
{
    pfk_meta meta = {.checksum = pfk_flow_checksum(body->hash, body->block_count)};
    put_packed(body, body->id, body->hash, body->block_count);
    bool ok = add_note(builder, body, PFK_NOTE_FUNCTION, 0) &&
              pfk_set_meta(builder->work.pool, builder->start, meta);
    for (size_t i = 0; ok && i < body->blocks.count; i++) {
        const pfk_listed_block *block = &body->blocks.items[i];
        put_packed(body, block->index, block->instructions, block->hash);
        for (uint32_t j = 0; j < block->successor_count; j++)
            put_packed(body, body->successors.items[block->first_successor + j]);
        ok = add_note(builder, body, PFK_NOTE_BLOCK, block->index);
    }
    return ok && pack_probes(builder, body);
}

bool pfk_pack_flow(pfk_builder *builder, uint32_t flags, pfk_flow_body *body)
{
    bool ok = pfk_builder_begin_plain(builder, body->name, body->head);
    for (size_t i = 0; ok && i < body->tallies.count; i++)
        ok = pfk_add_tally(builder, &body->tallies.items[i]);
    return ok && (!(flags & PFK_BLOCKS) || pack_code(builder, body)) && pfk_builder_end(builder);
}

static uint32_t next_index(pfk_cursor *packed)
{
    return (uint32_t)pfk_next_packed(packed);
}

static bool unpack_tree(pfk_cursor *packed, pfk_flow_body *body)
{
    while (pfk_cursor_left(packed)) {
        pfk_inline_node node = {.guid = pfk_next_packed(packed)};
        node.checksum = pfk_next_packed(packed);
        node.parent = next_index(packed);
        node.parent = node.parent < body->tree.count ? node.parent : 0;
        node.call_probe = next_index(packed);
        if (!pfk_vec_push(&body->tree, node))
            return false;
    }
    return true;
}

static bool unpack_block(pfk_cursor *packed, pfk_flow_body *body)
{
    pfk_listed_block block = {.index = next_index(packed),
                              .first_successor = (uint32_t)body->successors.count};
    if (body->blocks.count && body->blocks.items[body->blocks.count - 1].index >= block.index)
        return true;
    block.instructions = next_index(packed);
    block.hash = pfk_next_packed(packed);
    for (; pfk_cursor_left(packed); block.successor_count++)
        if (!pfk_vec_push(&body->successors, next_index(packed)))
            return false;
    return pfk_vec_push(&body->blocks, block);
}

/* Probes name the nodes of one tree, so those that came with another are of no use. */
static bool unpack_probes(pfk_cursor *packed, uint64_t tree, pfk_flow_body *body)
{
    bool is_of_tree = pfk_next_packed(packed) == tree;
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
static bool unpack_code(const pfk_pool *pool, const pfk_function *function, uint64_t last_key,
                        pfk_flow_body *body)
{
    pfk_error ignored;
    uint64_t tree = 0;
    bool ok = true;
    pfk_flow_body_clear(body);
    body->name = pfk_root(function)->name;
    body->head = pfk_head(function)->count;
    for (const pfk_record *note = pfk_head(function);
         ok && note < pfk_end(function) && note->key <= last_key; note++) {
        pfk_location location = pfk_location_of(note);
        if (pfk_kind_of(note) != PFK_VTABLE || pfk_flow_tag_of(location) != PFK_TAG_NOTE)
            continue;
        const pfk_interned *name = pfk_name_entry(pool, note->name);
        pfk_cursor packed = pfk_cursor_over(name->bytes, name->size, 0, NULL, &ignored);
        uint64_t subject = location & PFK_LAST_TO;
        if (subject == PFK_NOTE_FUNCTION && note[-1].key != note->key) {
            body->id = next_index(&packed);
            body->hash = pfk_next_packed(&packed);
            body->block_count = next_index(&packed);
        } else if (subject == PFK_NOTE_TREE && !body->tree.count) {
            tree = pfk_hash(name->bytes, name->size);
            ok = unpack_tree(&packed, body);
        } else if (subject == PFK_NOTE_BLOCK) {
            ok = unpack_block(&packed, body);
        } else if (subject == PFK_NOTE_PROBES) {
            ok = unpack_probes(&packed, tree, body);
        }
    }
    return ok;
}

bool pfk_unpack_flow(pfk_pool *pool, const pfk_function *function, pfk_flow_body *body)
{
    return unpack_code(pool, function, UINT64_MAX, body) &&
           pfk_unpack_tallies(pool, function, body);
}

bool pfk_unpack_outline(const pfk_pool *pool, const pfk_function *function, pfk_flow_body *body)
{
    return unpack_code(pool, function, pfk_note_key(PFK_NOTE_TREE, 0), body);
}
