/* One of BOLT's profiles in the json format, whole. An array without items is left out. */
#include "formats/export/json.h"
#include "formats/bolt/io.h"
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

static void put_record(pfk_json *json, const pfk_profile *profile, const pfk_bolt_record *record)
{
    pfk_json_integer(json, "from", record->from);
    if (profile->flags & PFK_BLOCKS && record->target)
        pfk_json_integer(json, "offset", record->to);
    else if (record->kind == PFK_BOLT_EDGE || record->target)
        pfk_json_integer(json, "to", record->to);
    if (record->target)
        pfk_json_name(json, "target", profile->pool, record->target);
    pfk_json_nonzero(json, "entry", record->entry);
    if (record->from_foreign)
        pfk_json_bool(json, "from_foreign", true);
    if (record->to_foreign)
        pfk_json_bool(json, "to_foreign", true);
    pfk_json_integer(json, "count", record->count);
    pfk_json_nonzero(json, "mispredictions", record->mispredictions);
}

static void put_records(pfk_json *json, const pfk_profile *profile, const pfk_bolt_body *body)
{
    static const char *const arrays[] = {
        [PFK_BOLT_EDGE] = "edges",    [PFK_BOLT_CALL] = "calls",      [PFK_BOLT_SAMPLE] = "samples",
        [PFK_BOLT_ENTRY] = "entries", [PFK_BOLT_ACCESS] = "accesses",
    };
    const pfk_bolt_record *records = body->records.items;
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_bolt_kind kind = records[i].kind;
        if (kind == PFK_BOLT_EXTERN) {
            pfk_json_integer(json, "extern", records[i].count);
            continue;
        }
        open_item(json, arrays[kind], !i || records[i - 1].kind != kind);
        put_record(json, profile, &records[i]);
        close_item(json, i + 1 == body->records.count || records[i + 1].kind != kind);
    }
}

static void put_blocks(pfk_json *json, const pfk_bolt_body *body)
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

static void put_probes(pfk_json *json, const pfk_bolt_body *body)
{
    static const char *const uses[] = {
        [PFK_BLOCK_PROBE] = "block",
        [PFK_CALL_PROBE] = "call",
        [PFK_INDIRECT_CALL_PROBE] = "indirect-call",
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
        pfk_json_string(json, "use", uses[probe->use]);
        pfk_json_integer(json, "block", probe->block);
        pfk_json_integer(json, "node", probe->node);
        pfk_json_integer(json, "probe", probe->probe);
        if (probe->use != PFK_BLOCK_PROBE && probe->offset != PFK_SOMEWHERE_IN_BLOCK)
            pfk_json_integer(json, "offset", probe->offset);
        close_item(json, i + 1 == body->probes.count);
    }
}

static void put_function(const void *context, pfk_json *json, const pfk_profile *profile,
                         size_t index)
{
    (void)context;
    const pfk_bolt_body *body = &profile->bolt->functions.items[index];
    pfk_json_open_object(json, NULL, PFK_JSON_LINES);
    pfk_json_name(json, "name", profile->pool, body->name);
    pfk_json_integer(json, "total", body->total);
    if (profile->flags & PFK_BLOCKS) {
        pfk_json_integer(json, "head", body->head);
        pfk_json_integer(json, "id", body->id);
        pfk_json_hash(json, "hash", body->hash);
        pfk_json_integer(json, "block_count", body->block_count);
    }
    put_records(json, profile, body);
    put_blocks(json, body);
    put_probes(json, body);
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
    if (!pfk_write_json_functions(writer, json, put_function, NULL, err))
        return false;
    put_labels(json, "binaries", writer->profile, PFK_LABEL_BINARY);
    put_labels(json, "build_ids", writer->profile, PFK_LABEL_BUILD_ID);
    put_labels(json, "origins", writer->profile, PFK_LABEL_ORIGIN);
    put_labels(json, "events", writer->profile, PFK_LABEL_EVENT);
    pfk_json_close_object(json);
    return true;
}
