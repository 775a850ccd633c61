#include "formats/bolt/json.h"

#include "base/text/json.h"
#include "model/bolt/body.h"

/* Each `before` is JSON. */

static void put_hash(pfk_buffer *out, const char *before, uint64_t hash)
{
    pfk_put_string(out, before);
    pfk_put_json_hash(out, hash);
}

static void put_name(pfk_buffer *out, const char *before, const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    pfk_put_string(out, before);
    pfk_put_json_string(out, entry->bytes, entry->size);
}

/* A function's array is opened by its first item and closed by its last. */
static void open_item(pfk_buffer *out, const char *array, bool is_first)
{
    if (is_first) {
        pfk_put_string(out, ",\n      \"");
        pfk_put_string(out, array);
    }
    pfk_put_string(out, is_first ? "\": [\n        {" : ",\n        {");
}

static void close_item(pfk_buffer *out, bool is_last)
{
    pfk_put_string(out, is_last ? "}\n      ]" : "}");
}

static void put_tally(pfk_buffer *out, const pfk_profile *profile, const pfk_tally *tally)
{
    bool by_blocks = profile->flags & PFK_BLOCKS;
    pfk_put_number(out, "\"from\": ", tally->from);
    if (tally->kind == PFK_TALLY_EDGE || tally->target)
        pfk_put_number(out,
                       by_blocks && tally->target ? ", \"offset\": " : ", \"to\": ", tally->to);
    if (tally->target)
        put_name(out, ", \"target\": ", profile->pool, tally->target);
    pfk_put_unless_zero(out, ", \"entry\": ", tally->entry);
    pfk_put_string(out, tally->from_foreign ? ", \"from_foreign\": true" : "");
    pfk_put_string(out, tally->to_foreign ? ", \"to_foreign\": true" : "");
    pfk_put_number(out, ", \"count\": ", tally->count);
    pfk_put_unless_zero(out, ", \"mispredictions\": ", tally->mispredictions);
}

static void put_tallies(pfk_buffer *out, const pfk_profile *profile, const pfk_flow_body *body)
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
            pfk_put_number(out, ",\n      \"extern\": ", tallies[i].count);
            continue;
        }
        open_item(out, arrays[kind], !i || tallies[i - 1].kind != kind);
        put_tally(out, profile, &tallies[i]);
        close_item(out, i + 1 == body->tallies.count || tallies[i + 1].kind != kind);
    }
}

static void put_blocks(pfk_buffer *out, const pfk_flow_body *body)
{
    for (size_t i = 0; i < body->blocks.count; i++) {
        const pfk_listed_block *block = &body->blocks.items[i];
        open_item(out, "blocks", !i);
        pfk_put_number(out, "\"index\": ", block->index);
        pfk_put_number(out, ", \"instructions\": ", block->instructions);
        put_hash(out, ", \"hash\": ", block->hash);
        pfk_put_string(out, ", \"successors\": [");
        for (uint32_t j = 0; j < block->successor_count; j++)
            pfk_put_number(out, j ? ", " : "", body->successors.items[block->first_successor + j]);
        pfk_put_char(out, ']');
        close_item(out, i + 1 == body->blocks.count);
    }
}

static void put_probes(pfk_buffer *out, const pfk_flow_body *body)
{
    static const char *const uses[] = {
        [PFK_BLOCK_PROBE] = "\"use\": \"block\"",
        [PFK_CALL_PROBE] = "\"use\": \"call\"",
        [PFK_INDIRECT_CALL_PROBE] = "\"use\": \"indirect-call\"",
    };
    for (size_t i = 0; i < body->tree.count; i++) {
        const pfk_inline_node *node = &body->tree.items[i];
        open_item(out, "inline_tree", !i);
        put_hash(out, "\"guid\": ", node->guid);
        put_hash(out, ", \"checksum\": ", node->checksum);
        pfk_put_number(out, ", \"parent\": ", node->parent);
        pfk_put_number(out, ", \"call_probe\": ", node->call_probe);
        close_item(out, i + 1 == body->tree.count);
    }
    for (size_t i = 0; i < body->probes.count; i++) {
        const pfk_placed_probe *probe = &body->probes.items[i];
        open_item(out, "probes", !i);
        pfk_put_string(out, uses[probe->use]);
        pfk_put_number(out, ", \"block\": ", probe->block);
        pfk_put_number(out, ", \"node\": ", probe->node);
        pfk_put_number(out, ", \"probe\": ", probe->probe);
        if (probe->use != PFK_BLOCK_PROBE && probe->offset != PFK_SOMEWHERE_IN_BLOCK)
            pfk_put_number(out, ", \"offset\": ", probe->offset);
        close_item(out, i + 1 == body->probes.count);
    }
}

void pfk_put_json_flow(pfk_buffer *out, const pfk_profile *profile, const pfk_function *function)
{
    pfk_flow_body body = {0};
    if (pfk_unpack_flow(profile->pool, function, &body)) {
        put_name(out, "\n    {\n      \"name\": ", profile->pool, body.name);
        pfk_put_number(out, ",\n      \"total\": ", pfk_root(function)->count);
        if (profile->flags & PFK_BLOCKS) {
            pfk_put_number(out, ",\n      \"head\": ", body.head);
            pfk_put_number(out, ",\n      \"id\": ", body.id);
            put_hash(out, ",\n      \"hash\": ", body.hash);
            pfk_put_number(out, ",\n      \"block_count\": ", body.block_count);
        }
        put_tallies(out, profile, &body);
        put_blocks(out, &body);
        put_probes(out, &body);
        pfk_put_string(out, "\n    }");
    } else {
        out->failed = true;
    }
    pfk_flow_body_free(&body);
}

void pfk_put_json_labels(pfk_buffer *out, const pfk_profile *profile)
{
    static const struct {
        pfk_label_kind kind;
        const char *member;
    } arrays[] = {
        {PFK_LABEL_BINARY, "binaries"},
        {PFK_LABEL_BUILD_ID, "build_ids"},
        {PFK_LABEL_ORIGIN, "origins"},
        {PFK_LABEL_EVENT, "events"},
    };
    pfk_labels labels = {0};
    for (size_t i = 0; !out->failed && i < PFK_COUNT_OF(arrays); i++) {
        out->failed |= !pfk_labels_of(profile, arrays[i].kind, &labels);
        pfk_put_format(out, ",\n  \"%s\": [", arrays[i].member);
        for (size_t j = 0; j < labels.count; j++) {
            pfk_put_string(out, j ? ",\n    " : "\n    ");
            pfk_put_json_string(out, labels.items[j].bytes, labels.items[j].size);
        }
        pfk_put_string(out, labels.count ? "\n  ]" : "]");
    }
    free(labels.items);
}
