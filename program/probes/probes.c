/* Decoding the probe sections. The trees of inlined calls are read without recursion. */
#include "program/probes/probes.h"

#include "model/suffixes.h"

enum {
    TYPE_MASK = 0x0f,
    IS_SENTINEL = 0x20,
    HAS_DISCRIMINATOR = 0x40,
    IS_DELTA = 0x80,
};

/* The top four bits are reserved for attributes. */
#define CHECKSUM_MASK ((1ULL << 60) - 1)

void pfk_probes_free(pfk_probes *probes)
{
    free(probes->descriptors.items);
    free(probes->nodes.items);
    free(probes->probes.items);
    free(probes->by_guid.items);
    free(probes->by_address.items);
    free(probes->entries.items);
    free(probes->unplaced.items);
    free(probes->ambiguous.items);
}

static bool read_descriptor(pfk_probes *probes, pfk_pool *pool, pfk_cursor *in)
{
    uint64_t guid;
    uint64_t checksum;
    uint64_t size;
    const uint8_t *string;
    if (!pfk_take_u64(in, "GUID", &guid) || !pfk_take_u64(in, "checksum", &checksum) ||
        !pfk_take_below(in, "name length", PFK_MAX_NAME_SIZE + 1, &size) ||
        !pfk_take_bytes(in, "name", size, &string))
        return false;
    uint32_t name =
        size ? pfk_intern_string(pool, (const char *)string, size) : pfk_intern_guid(pool, guid);
    uint32_t attributes =
        (checksum >> 60 & 1 ? PFK_ALWAYS_INLINE : 0U) | (checksum >> 61 & 1 ? PFK_NOINLINE : 0U);
    return (name &&
            pfk_vec_push(&probes->by_guid, (pfk_sort_item){guid, probes->descriptors.count}) &&
            pfk_vec_push(&probes->descriptors,
                         (pfk_descriptor){checksum & CHECKSUM_MASK, name, attributes})) ||
           pfk_fail_memory(in->err);
}

bool pfk_read_descriptors(pfk_probes *probes, pfk_pool *pool, pfk_cursor section)
{
    while (pfk_cursor_left(&section))
        if (!read_descriptor(probes, pool, &section))
            return false;
    return pfk_sort(probes->by_guid.items, probes->by_guid.count) || pfk_fail_memory(section.err);
}

typedef struct open_node {
    uint32_t index;
    size_t children_left;
} open_node;

typedef struct decoder {
    pfk_probes *out;
    pfk_pool *pool;
    pfk_cursor in;
    pfk_probe_symbols symbols;
    uint64_t symbol;   /* the GUID of the last that was named */
    bool is_ambiguous; /* several functions have that symbol */
    uint64_t address;  /* of the last probe, whatever its node */
    bool is_placed;    /* `address` means something */
    bool is_absolute;  /* the format of LLVM 14: no symbol is implied */
    PFK_VEC(open_node) open;
} decoder;

static size_t count_with_key(const pfk_sort_item *items, size_t count, uint64_t key)
{
    return (key < UINT64_MAX ? pfk_count_below(items, count, key + 1) : count) -
           pfk_count_below(items, count, key);
}

/*
 * Static functions with probes share a name only if the compiler was told not to make names unique.
 * So if just one function of a name has probes, and one is global, those are the same. A symbol
 * table lists the global symbols last.
 */
static void move_to_symbol(decoder *state, uint64_t guid)
{
    const pfk_probe_symbols *symbols = &state->symbols;
    const pfk_sort_item *first = pfk_find_key(symbols->by_guid, symbols->count, guid);
    state->symbol = guid;
    state->is_ambiguous = state->is_placed = false;
    if (!first)
        return;
    size_t same_guid = count_with_key(symbols->by_guid, symbols->count, guid);
    const pfk_symbol *last = &symbols->items[first[same_guid - 1].value];
    state->is_ambiguous = last->address != symbols->items[first->value].address &&
                          (!last->is_global || count_with_key(state->out->by_guid.items,
                                                              state->out->by_guid.count, guid) > 1);
    state->is_placed = !state->is_ambiguous;
    state->address = last->address;
}

static bool read_address(decoder *state, uint8_t flags)
{
    if (flags & IS_DELTA) {
        int64_t delta;
        if (!pfk_take_sleb(&state->in, "address delta", &delta))
            return false;
        state->address += (uint64_t)delta;
        return true;
    }
    if (!pfk_take_u64(&state->in, "address", &state->address))
        return false;
    if (flags & IS_SENTINEL)
        move_to_symbol(state, state->address);
    else
        state->is_absolute = state->is_placed = true;
    return true;
}

static bool take_probe_id(pfk_cursor *in, const char *what, uint64_t *id)
{
    const uint8_t *start = in->at;
    return pfk_take_uleb(in, what, id) &&
           (*id <= PFK_MAX_LINE ||
            pfk_cursor_fail(in, start, PFK_E_LIMIT, "%s is above %d", what, PFK_MAX_LINE));
}

uint32_t pfk_name_of_probed(const pfk_probes *probes, pfk_pool *pool, uint64_t guid)
{
    const pfk_sort_item *found = pfk_find_key(probes->by_guid.items, probes->by_guid.count, guid);
    return found ? probes->descriptors.items[found->value].name : pfk_intern_guid(pool, guid);
}

/*
 * Code that LLVM outlines, as in f.1.for.body or f.resume, gets a GUID but no descriptor. Its
 * probes are still those of the function that it is from, whose name its symbol starts with.
 */
static uint32_t name_of_node(const decoder *state, uint64_t guid)
{
    const pfk_probes *probes = state->out;
    const pfk_sort_item *found = pfk_find_key(probes->by_guid.items, probes->by_guid.count, guid);
    if (found)
        return probes->descriptors.items[found->value].name;
    const pfk_sort_item *symbol = pfk_find_key(state->symbols.by_guid, state->symbols.count, guid);
    const char *name = symbol ? state->symbols.items[symbol->value].name : "";
    for (size_t size = strlen(name); (size = pfk_size_before_last_dot(name, size));)
        if (pfk_find_key(probes->by_guid.items, probes->by_guid.count, pfk_guid_of(name, size)))
            return pfk_name_of_probed(probes, state->pool, pfk_guid_of(name, size));
    return pfk_name_of_probed(probes, state->pool, guid);
}

static bool note_unplaced(decoder *state)
{
    uint32_t name = pfk_name_of_probed(state->out, state->pool, state->symbol);
    pfk_ids *names = state->is_ambiguous ? &state->out->ambiguous : &state->out->unplaced;
    return (name && pfk_vec_push(names, name)) || pfk_fail_memory(state->in.err);
}

static bool read_probe(decoder *state, uint32_t node)
{
    static const uint8_t kinds[] = {PFK_SITE_BLOCK, PFK_SITE_INDIRECT_CALL, PFK_SITE_CALL};
    pfk_cursor *in = &state->in;
    uint64_t id;
    uint64_t discriminator = 0;
    const uint8_t *flags;
    if (!take_probe_id(in, "probe id", &id) || !pfk_take_bytes(in, "probe type", 1, &flags))
        return false;
    unsigned type = *flags & TYPE_MASK;
    if (type >= sizeof kinds)
        return pfk_cursor_fail(in, flags, PFK_E_UNSUPPORTED, "unknown probe type %u", type);
    if (!read_address(state, *flags) ||
        (*flags & HAS_DISCRIMINATOR &&
         !pfk_take_below(in, "discriminator", 1ULL << 32, &discriminator)))
        return false;
    if (*flags & IS_SENTINEL)
        return true;
    if (!state->is_placed)
        return note_unplaced(state);
    pfk_probes *out = state->out;
    out->has_calls |= kinds[type] != PFK_SITE_BLOCK;
    return (pfk_vec_push(&out->by_address, (pfk_sort_item){state->address, out->probes.count}) &&
            pfk_vec_push(&out->probes,
                         (pfk_probe){node, (uint32_t)discriminator, (uint16_t)id, kinds[type]})) ||
           pfk_fail_memory(in->err);
}

/* Read a node up to its children. */
static bool read_node(decoder *state, uint32_t parent, uint64_t site)
{
    pfk_probes *out = state->out;
    pfk_cursor *in = &state->in;
    if (state->open.count > PFK_MAX_DEPTH)
        return pfk_cursor_fail(in, in->at, PFK_E_LIMIT, "inlined more than %d levels deep",
                               PFK_MAX_DEPTH);
    uint64_t guid;
    size_t probes;
    open_node node = {.index = (uint32_t)out->nodes.count};
    if (!pfk_take_u64(in, "GUID", &guid) || !pfk_take_count(in, "number of probes", 3, &probes) ||
        !pfk_take_count(in, "number of inlinees", 11, &node.children_left))
        return false;
    uint32_t name = name_of_node(state, guid);
    if (!name || !pfk_vec_push(&out->nodes, (pfk_probe_node){name, parent, (uint32_t)site}) ||
        !pfk_vec_push(&state->open, node))
        return pfk_fail_memory(in->err);
    if (parent == PFK_NO_PARENT && !state->is_absolute) {
        move_to_symbol(state, guid);
        if (state->is_placed && !pfk_vec_push(&out->entries, (pfk_sort_item){state->address, name}))
            return pfk_fail_memory(in->err);
    }
    for (; probes; probes--)
        if (!read_probe(state, node.index))
            return false;
    return true;
}

static bool read_tree(decoder *state)
{
    if (!read_node(state, PFK_NO_PARENT, 0))
        return false;
    while (state->open.count) {
        open_node *parent = &state->open.items[state->open.count - 1];
        uint64_t site;
        if (!parent->children_left--)
            state->open.count--;
        else if (!take_probe_id(&state->in, "call site", &site) ||
                 !read_node(state, parent->index, site))
            return false;
    }
    return true;
}

bool pfk_read_probes(pfk_probes *probes, pfk_pool *pool, pfk_cursor section,
                     pfk_probe_symbols symbols)
{
    decoder state = {probes, pool, section, symbols};
    bool ok = true;
    while (ok && pfk_cursor_left(&state.in))
        ok = read_tree(&state);
    free(state.open.items);
    return ok && ((pfk_sort(probes->by_address.items, probes->by_address.count) &&
                   pfk_sort(probes->entries.items, probes->entries.count)) ||
                  pfk_fail_memory(section.err));
}
