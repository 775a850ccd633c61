/* One of BOLT's profiles in the json format, whole. An array without items is left out. */
#include "formats/export/json.h"
#include "model/bolt/spelling.h"

static void open_item(pfk_json *json, const char *array, bool is_first)
{
    if (is_first)
        pfk_json_open_array(json, array, PFK_JSON_LINES);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
}

static void close_item(pfk_json *json, bool is_last)
{
    pfk_json_close_object(json);
    if (is_last)
        pfk_json_close_array(json);
}

static void put_tally(pfk_json *json, const pfk_profile *profile, const pfk_tally *tally)
{
    pfk_json_integer(json, "from", tally->from);
    if (profile->flags & PFK_BLOCKS && tally->target)
        pfk_json_integer(json, "offset", tally->to);
    else if (tally->kind == PFK_TALLY_EDGE || tally->target)
        pfk_json_integer(json, "to", tally->to);
    if (tally->target)
        pfk_json_name(json, "target", profile->pool, tally->target);
    pfk_json_nonzero(json, "entry", tally->entry);
    if (tally->from_foreign)
        pfk_json_bool(json, "from_foreign", true);
    if (tally->to_foreign)
        pfk_json_bool(json, "to_foreign", true);
    pfk_json_integer(json, "count", tally->count);
    pfk_json_nonzero(json, "mispredictions", tally->mispredictions);
}

static void put_tallies(pfk_json *json, const pfk_profile *profile, const pfk_flow_body *body)
{
    static const char *const arrays[] = {
        [PFK_TALLY_EDGE] = "edges",      [PFK_TALLY_CALL] = "calls",
        [PFK_TALLY_SAMPLE] = "samples",  [PFK_TALLY_ENTRY] = "entries",
        [PFK_TALLY_ACCESS] = "accesses",
    };
    const pfk_tally *tallies = body->tallies.items;
    for (size_t i = 0; i < body->tallies.count; i++) {
        pfk_tally_kind kind = tallies[i].kind;
        if (kind == PFK_TALLY_EXTERN) {
            pfk_json_integer(json, "extern", tallies[i].count);
            continue;
        }
        open_item(json, arrays[kind], !i || tallies[i - 1].kind != kind);
        put_tally(json, profile, &tallies[i]);
        close_item(json, i + 1 == body->tallies.count || tallies[i + 1].kind != kind);
    }
}

static void put_blocks(pfk_json *json, const pfk_flow_body *body)
{
    for (size_t i = 0; i < body->blocks.count; i++) {
        const pfk_listed_block *block = &body->blocks.items[i];
        open_item(json, "blocks", !i);
        pfk_json_integer(json, "index", block->index);
        pfk_json_integer(json, "instructions", block->instructions);
        pfk_json_hash(json, "hash", block->hash);
        pfk_json_open_array(json, "successors", PFK_JSON_INLINE);
        for (uint32_t j = 0; j < block->successor_count; j++)
            pfk_json_integer(json, NULL, body->successors.items[block->first_successor + j]);
        pfk_json_close_array(json);
        close_item(json, i + 1 == body->blocks.count);
    }
}

static void put_probes(pfk_json *json, const pfk_flow_body *body)
{
    static const char *const uses[] = {
        [PFK_BLOCK_PROBE] = "\"block\"",
        [PFK_CALL_PROBE] = "\"call\"",
        [PFK_INDIRECT_CALL_PROBE] = "\"indirect-call\"",
    };
    for (size_t i = 0; i < body->tree.count; i++) {
        const pfk_inline_node *node = &body->tree.items[i];
        open_item(json, "inline_tree", !i);
        pfk_json_hash(json, "guid", node->guid);
        pfk_json_hash(json, "checksum", node->checksum);
        pfk_json_integer(json, "parent", node->parent);
        pfk_json_integer(json, "call_probe", node->call_probe);
        close_item(json, i + 1 == body->tree.count);
    }
    for (size_t i = 0; i < body->probes.count; i++) {
        const pfk_placed_probe *probe = &body->probes.items[i];
        open_item(json, "probes", !i);
        pfk_json_raw(json, "use", uses[probe->use]);
        pfk_json_integer(json, "block", probe->block);
        pfk_json_integer(json, "node", probe->node);
        pfk_json_integer(json, "probe", probe->probe);
        if (probe->use != PFK_BLOCK_PROBE && probe->offset != PFK_SOMEWHERE_IN_BLOCK)
            pfk_json_integer(json, "offset", probe->offset);
        close_item(json, i + 1 == body->probes.count);
    }
}

static void put_body(pfk_json *json, const pfk_profile *profile, const pfk_flow_body *body)
{
    if (profile->flags & PFK_BLOCKS) {
        pfk_json_integer(json, "head", body->head);
        pfk_json_integer(json, "id", body->id);
        pfk_json_hash(json, "hash", body->hash);
        pfk_json_integer(json, "block_count", body->block_count);
    }
    put_tallies(json, profile, body);
    put_blocks(json, body);
    put_probes(json, body);
}

static void put_function(pfk_json *json, const pfk_profile *profile, size_t index)
{
    pfk_function_header header = pfk_function_header_at(profile, index);
    pfk_json_open_object(json, NULL, PFK_JSON_LINES);
    pfk_json_name(json, "name", profile->pool, header.name);
    pfk_json_integer(json, "total", header.total);
    const pfk_flow_body *body = &profile->bolt->functions.items[index];
        put_body(json, profile, body);
    pfk_json_close_object(json);
}

static void put_labels(pfk_json *json, const char *key, const pfk_profile *profile,
                       pfk_label_kind kind)
{
    pfk_labels labels = {0};
    json->out->failed |= !pfk_labels_of(profile, kind, &labels);
    pfk_json_open_array(json, key, PFK_JSON_LINES);
    for (size_t i = 0; i < labels.count; i++)
        pfk_json_bytes(json, NULL, labels.items[i].bytes, labels.items[i].size);
    pfk_json_close_array(json);
    free(labels.items);
}

bool pfk_write_bolt_json(const pfk_writer *writer, pfk_json *json, pfk_error *err)
{
    pfk_open_json_profile(json, writer->profile->flags);
    if (!pfk_write_json_functions(writer, json, put_function, err))
        return false;
    put_labels(json, "binaries", writer->profile, PFK_LABEL_BINARY);
    put_labels(json, "build_ids", writer->profile, PFK_LABEL_BUILD_ID);
    put_labels(json, "origins", writer->profile, PFK_LABEL_ORIGIN);
    put_labels(json, "events", writer->profile, PFK_LABEL_EVENT);
    pfk_json_close_object(json);
    return true;
}
