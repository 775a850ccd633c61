/* One function of a document. Keys come in any order, so a block's index is filled in last. */
#include "base/text/scan.h"
#include "formats/bolt/yaml/draft.h"

enum function_key {
    NAME,
    ID,
    HASH,
    HEAD,
    EXTERN,
    BLOCK_COUNT,
    BLOCKS,
    TREE
};
static const pfk_yaml_schema function_schema = {
    "a function",
    1 << NAME | 1 << ID | 1 << HASH | 1 << HEAD | 1 << BLOCK_COUNT,
    {"name", "fid", "hash", "exec", "extern", "nblocks", "blocks", "inline_tree"}};

enum block_key {
    INDEX,
    INSTRUCTIONS,
    BLOCK_HASH,
    SUCCESSORS,
    CALLS,
    ENTRIES,
    PROBES,
    EVENTS
};
static const pfk_yaml_schema block_schema = {
    "a block",
    1 << INDEX | 1 << INSTRUCTIONS,
    {"bid", "insns", "hash", "succ", "calls", "exec", "probes", "events"}};

enum edge_key {
    EDGE_TO,
    EDGE_COUNT,
    EDGE_MISPREDICTIONS
};
static const pfk_yaml_schema edge_schema = {
    "a successor", 1 << EDGE_TO | 1 << EDGE_COUNT, {"bid", "cnt", "mis"}};

enum call_key {
    OFFSET,
    CALLEE,
    COUNT,
    MISPREDICTIONS,
    PROBE,
    NODE,
    IS_INDIRECT,
    ENTRY
};
static const pfk_yaml_schema call_schema = {
    "a call",
    1 << OFFSET | 1 << CALLEE | 1 << COUNT,
    {"off", "fid", "cnt", "mis", "pp", "ppn", "ind", "disc"}};

/* The first three are in the order of pfk_probe_use. Only LLVM 20 and 21 write OLDER_KEYS. */
enum probe_key {
    BLOCK_PROBES,
    CALL_PROBES,
    INDIRECT_PROBES,
    NODES,
    ONE_NODE,
    PROBE_MASK
};
enum {
    OLDER_KEYS = 1 << CALL_PROBES | 1 << INDIRECT_PROBES | 1 << ONE_NODE | 1 << PROBE_MASK
};
static const pfk_yaml_schema probe_schema = {
    "a probe", 0, {"blk", "call", "icall", "ids", "id", "blx"}};

enum node_key {
    GUID_INDEX,
    PARENT_STEP,
    CALL_PROBE
};
static const pfk_yaml_schema node_schema = {"an inline tree node", 0, {"g", "p", "cs"}};

typedef struct parsing {
    pfk_yaml *in;
    pfk_bolt_body *body;
    pfk_numbers lists[NODES + 1]; /* of one element of `probes`, by key */
} parsing;

#define push(p, list, ...) pfk_yaml_allocated((p)->in, pfk_vec_push(list, __VA_ARGS__))

static uint64_t take_number(pfk_yaml *in, const pfk_yaml_mapping *mapping, uint64_t max)
{
    return pfk_yaml_number(in, mapping->schema->keys[mapping->key], max);
}

static uint64_t take_u64(pfk_yaml *in, const pfk_yaml_mapping *mapping)
{
    return take_number(in, mapping, UINT64_MAX);
}

static uint32_t take_u32(pfk_yaml *in, const pfk_yaml_mapping *mapping)
{
    return (uint32_t)take_number(in, mapping, UINT32_MAX);
}

static uint32_t take_block_index(pfk_yaml *in, const pfk_yaml_mapping *mapping)
{
    return (uint32_t)take_number(in, mapping, PFK_MAX_BLOCKS - 1);
}

static void take_list(parsing *p, const pfk_yaml_mapping *mapping, void (*take_item)(parsing *))
{
    if (pfk_yaml_list(p->in, mapping->schema->keys[mapping->key]))
        while (pfk_yaml_next_item(p->in))
            take_item(p);
}

static void take_count(parsing *p, const pfk_yaml_mapping *mapping, pfk_bolt_kind kind)
{
    uint64_t count = take_u64(p->in, mapping);
    if (count)
        push(p, &p->body->records, (pfk_bolt_record){.kind = kind, .count = count});
}

static void take_edge(parsing *p)
{
    pfk_bolt_record edge = {.kind = PFK_BOLT_EDGE};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(p->in, &edge_schema);
    while (pfk_yaml_next_key(p->in, &mapping)) {
        if (mapping.key == EDGE_TO)
            edge.to = take_block_index(p->in, &mapping);
        else if (mapping.key == EDGE_COUNT)
            edge.count = take_u64(p->in, &mapping);
        else
            edge.mispredictions = take_u64(p->in, &mapping);
    }
    push(p, &p->body->successors, (uint32_t)edge.to);
    if (edge.count || edge.mispredictions)
        push(p, &p->body->records, edge);
}

/* The targets of an indirect call each repeat its probe. Its block is still PFK_MAX_BLOCKS. */
static void add_call_probe(parsing *p, pfk_placed_probe probe)
{
    size_t count = p->body->probes.count;
    if (!count || memcmp(&p->body->probes.items[count - 1], &probe, sizeof probe) != 0)
        push(p, &p->body->probes, probe);
}

static void take_call(parsing *p)
{
    pfk_yaml *in = p->in;
    pfk_bolt_record call = {.kind = PFK_BOLT_CALL};
    pfk_placed_probe probe = {.block = PFK_MAX_BLOCKS, .use = PFK_CALL_PROBE};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &call_schema);
    while (pfk_yaml_next_key(in, &mapping)) {
        switch ((enum call_key)mapping.key) {
        case OFFSET:
            call.to = probe.offset =
                (uint32_t)take_number(in, &mapping, PFK_SOMEWHERE_IN_BLOCK - 1);
            break;
        case CALLEE:
            call.target = take_u32(in, &mapping);
            break;
        case ENTRY:
            call.entry = take_u32(in, &mapping);
            break;
        case COUNT:
            call.count = take_u64(in, &mapping);
            break;
        case MISPREDICTIONS:
            call.mispredictions = take_u64(in, &mapping);
            break;
        case PROBE:
            probe.probe = take_u32(in, &mapping);
            break;
        case NODE:
            probe.node = take_u32(in, &mapping);
            break;
        case IS_INDIRECT:
            probe.use = pfk_yaml_bool(in, "ind") ? PFK_INDIRECT_CALL_PROBE : PFK_CALL_PROBE;
            break;
        }
    }
    if (probe.probe)
        add_call_probe(p, probe);
    if (!probe.probe || call.target || call.entry || call.count || call.mispredictions)
        push(p, &p->body->records, call);
}

void pfk_bolt_parse_numbers(pfk_yaml *in, const char *what, uint64_t max, pfk_numbers *numbers)
{
    for (bool list = pfk_yaml_list(in, what); list && pfk_yaml_next_item(in);)
        pfk_yaml_allocated(in, pfk_vec_push(numbers, pfk_yaml_number(in, what, max)));
}

static void place_probes(parsing *p, uint32_t node, pfk_probe_use use)
{
    uint32_t offset = use == PFK_BLOCK_PROBE ? 0 : PFK_SOMEWHERE_IN_BLOCK;
    for (size_t i = 0; i < p->lists[use].count; i++)
        push(p, &p->body->probes,
             (pfk_placed_probe){0, node, (uint32_t)p->lists[use].items[i], offset, use});
}

static void take_probes(parsing *p)
{
    pfk_yaml *in = p->in;
    for (size_t i = 0; i < PFK_COUNT_OF(p->lists); i++)
        p->lists[i].count = 0;
    uint32_t one_node = 0;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &probe_schema);
    while (pfk_yaml_next_key(in, &mapping)) {
        if (mapping.key == ONE_NODE)
            one_node = take_u32(in, &mapping);
        else if (mapping.key == PROBE_MASK)
            for (uint64_t mask = take_u64(in, &mapping); mask; mask &= mask - 1)
                push(p, &p->lists[BLOCK_PROBES], (uint64_t)__builtin_ctzll(mask) + 1);
        else
            pfk_bolt_parse_numbers(in, probe_schema.keys[mapping.key], UINT32_MAX,
                                   &p->lists[mapping.key]);
    }
    if (!(mapping.seen & (OLDER_KEYS | 1 << BLOCK_PROBES)))
        push(p, &p->lists[BLOCK_PROBES], 1);
    pfk_numbers *nodes = &p->lists[NODES];
    if (!nodes->count)
        push(p, nodes, one_node);
    size_t probes = p->lists[BLOCK_PROBES].count + p->lists[CALL_PROBES].count +
                    p->lists[INDIRECT_PROBES].count;
    if (PFK_MIN(probes, nodes->count) > PFK_BOLT_MAX_SHARED_PROBES)
        pfk_yaml_fail_at(in, mapping.line, PFK_E_LIMIT,
                         "more than %d probes in each of more than %d nodes of one block",
                         PFK_BOLT_MAX_SHARED_PROBES, PFK_BOLT_MAX_SHARED_PROBES);
    for (size_t i = 0; !in->failed && i < nodes->count; i++)
        for (unsigned use = PFK_BLOCK_PROBE; use <= PFK_INDIRECT_CALL_PROBE; use++)
            place_probes(p, (uint32_t)nodes->items[i], use);
}

static void take_block(parsing *p)
{
    pfk_yaml *in = p->in;
    pfk_bolt_body *body = p->body;
    size_t first_record = body->records.count;
    size_t first_probe = body->probes.count;
    pfk_listed_block block = {.first_successor = (uint32_t)body->successors.count};
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &block_schema);
    while (pfk_yaml_next_key(in, &mapping)) {
        switch ((enum block_key)mapping.key) {
        case INDEX:
            block.index = take_block_index(in, &mapping);
            break;
        case INSTRUCTIONS:
            block.instructions = take_u32(in, &mapping);
            break;
        case BLOCK_HASH:
            block.hash = take_u64(in, &mapping);
            break;
        case ENTRIES:
            take_count(p, &mapping, PFK_BOLT_ENTRY);
            break;
        case EVENTS:
            take_count(p, &mapping, PFK_BOLT_SAMPLE);
            break;
        case SUCCESSORS:
            take_list(p, &mapping, take_edge);
            break;
        case CALLS:
            take_list(p, &mapping, take_call);
            break;
        case PROBES:
            take_list(p, &mapping, take_probes);
            break;
        }
    }
    for (size_t i = first_record; i < body->records.count; i++)
        body->records.items[i].from = block.index;
    for (size_t i = first_probe; i < body->probes.count; i++)
        body->probes.items[i].block = block.index;
    block.successor_count = (uint32_t)body->successors.count - block.first_successor;
    push(p, &body->blocks, block);
}

static void take_node(parsing *p)
{
    size_t index = p->body->tree.count;
    pfk_inline_node node = index ? p->body->tree.items[index - 1] : (pfk_inline_node){0};
    node.call_probe = 0;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(p->in, &node_schema);
    while (pfk_yaml_next_key(p->in, &mapping)) {
        uint32_t value = take_u32(p->in, &mapping);
        if (mapping.key == GUID_INDEX)
            node.guid = value;
        else if (mapping.key == PARENT_STEP)
            node.parent += value;
        else
            node.call_probe = value;
    }
    if (node.parent && node.parent >= index)
        pfk_yaml_fail_at(p->in, mapping.line, PFK_E_MALFORMED,
                         "the parent of inline tree node %zu does not come before it", index);
    push(p, &p->body->tree, node);
}

/* Up to LLVM 18 a name may end in the number of its aliases, as in "f(*2)". */
static size_t size_without_alias_count(pfk_yaml_text name)
{
    while (name.size && name.bytes[name.size - 1] == ')') {
        size_t digits = name.size - 1;
        while (digits && pfk_is_digit(name.bytes[digits - 1]))
            digits--;
        if (digits == name.size - 1 || digits < 3 || memcmp(name.bytes + digits - 2, "(*", 2) != 0)
            break;
        name.size = digits - 2;
    }
    return name.size;
}

static uint32_t take_name(pfk_yaml *in, pfk_pool *pool)
{
    pfk_yaml_text text = pfk_yaml_string(in, "name");
    uint32_t name = pfk_intern_string(pool, text.bytes, size_without_alias_count(text));
    pfk_yaml_allocated(in, name);
    return name;
}

void pfk_bolt_parse_function(pfk_yaml *in, pfk_pool *pool, pfk_bolt_body *body)
{
    parsing p = {in, body};
    pfk_bolt_body_clear(body);
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &function_schema);
    while (pfk_yaml_next_key(in, &mapping)) {
        switch ((enum function_key)mapping.key) {
        case NAME:
            body->name = take_name(in, pool);
            break;
        case ID:
            body->id = take_u32(in, &mapping);
            break;
        case HASH:
            body->hash = take_u64(in, &mapping);
            break;
        case HEAD:
            body->head = take_u64(in, &mapping);
            break;
        case EXTERN:
            take_count(&p, &mapping, PFK_BOLT_EXTERN);
            break;
        case BLOCK_COUNT:
            body->block_count = (uint32_t)take_number(in, &mapping, PFK_MAX_BLOCKS);
            break;
        case BLOCKS:
            take_list(&p, &mapping, take_block);
            break;
        case TREE:
            take_list(&p, &mapping, take_node);
            break;
        }
    }
    for (size_t i = 0; i < PFK_COUNT_OF(p.lists); i++)
        free(p.lists[i].items);
}
