/* Most metadata describes types and variables, so a node is parsed only when it is first needed. */
#include "program/ir/debug_locations.h"

enum {
    MAX_SCOPE_DEPTH = 4096 /* also ends a cycle */
};

uint64_t pfk_ir_integer(pfk_ir_span token)
{
    bool is_negative = token.size && *token.bytes == '-';
    uint64_t value = 0;
    if (token.size > is_negative && !pfk_scan_number(token.bytes + is_negative, &value))
        return 0;
    return is_negative ? -value : value;
}

bool pfk_ir_index_metadata(pfk_ir_metadata *metadata, const pfk_ir_module *module)
{
    metadata->nodes.count = metadata->by_number.count = 0;
    metadata->probe_descriptors = (pfk_ir_span){"", 0};
    bool is_sorted = true;
    for (size_t i = 0; i < module->metadata.count; i++) {
        pfk_ir_span rest = module->metadata.items[i];
        pfk_ir_span name = pfk_ir_token(&rest);
        if (pfk_ir_is(name, "llvm.pseudo_probe_desc"))
            metadata->probe_descriptors = rest;
        if (!name.size || !pfk_is_digit(*name.bytes))
            continue;
        pfk_sort_item numbered = {pfk_ir_integer(name), metadata->nodes.count};
        is_sorted &= numbered.key == numbered.value;
        (void)pfk_ir_token(&rest);
        if (!pfk_vec_push(&metadata->by_number, numbered) ||
            !pfk_vec_push(&metadata->nodes, (pfk_ir_node){rest}))
            return false;
    }
    return is_sorted || pfk_sort(metadata->by_number.items, metadata->by_number.count);
}

void pfk_ir_metadata_free(pfk_ir_metadata *metadata)
{
    free(metadata->nodes.items);
    free(metadata->by_number.items);
}

pfk_ir_node *pfk_ir_numbered_node(const pfk_ir_metadata *metadata, pfk_ir_span token)
{
    if (!token.size || !pfk_is_digit(*token.bytes))
        return NULL;
    uint64_t number = pfk_ir_integer(token);
    const pfk_sort_item *all = metadata->by_number.items;
    const pfk_sort_item *found = number < metadata->by_number.count && all[number].key == number
                                     ? &all[number]
                                     : pfk_find_key(all, metadata->by_number.count, number);
    return found ? &metadata->nodes.items[found->value] : NULL;
}

static void set_reference(pfk_ir_node *node, pfk_ir_span key, pfk_ir_node *other)
{
    if (pfk_ir_is(key, "scope"))
        node->scope = other;
    else if (pfk_ir_is(key, "inlinedAt"))
        node->inlined_at = other;
    else if (pfk_ir_is(key, "file"))
        node->file = other;
    else if (pfk_ir_is(key, "unit"))
        node->unit = other;
}

static void set_field(pfk_ir_node *node, pfk_ir_span key, pfk_ir_span value)
{
    if (pfk_ir_is(key, "line"))
        node->line = (uint32_t)pfk_ir_integer(value);
    else if (pfk_ir_is(key, "column"))
        node->column = (uint32_t)pfk_ir_integer(value);
    else if (pfk_ir_is(key, "scopeLine"))
        node->scope_line = (uint32_t)pfk_ir_integer(value);
    else if (pfk_ir_is(key, "discriminator"))
        node->discriminator = (uint32_t)pfk_ir_integer(value);
    else if (pfk_ir_is(key, "isOptimized"))
        node->is_unoptimised = pfk_ir_is(value, "false");
    else if (value.size > 2 && (pfk_ir_is(key, "linkageName") || pfk_ir_is(key, "filename") ||
                                (pfk_ir_is(key, "name") && !node->name.size)))
        node->name = value;
}

pfk_ir_node *pfk_ir_parsed(const pfk_ir_metadata *metadata, pfk_ir_node *node)
{
    if (!node || node->is_parsed)
        return node;
    node->is_parsed = true;
    pfk_ir_span rest = node->text;
    for (pfk_ir_span key = {0}, token; (token = pfk_ir_token(&rest)).size; key = token) {
        node->is_subprogram |= pfk_ir_is(token, "DISubprogram");
        if (*token.bytes != ':')
            continue;
        pfk_ir_span value = pfk_ir_token(&rest);
        if (pfk_ir_is(value, "!"))
            set_reference(node, key, pfk_ir_numbered_node(metadata, pfk_ir_token(&rest)));
        else
            set_field(node, key, value);
    }
    return node;
}

pfk_ir_node *pfk_ir_debug_node(const pfk_ir_metadata *metadata, pfk_ir_span text)
{
    static const char mark[] = "!dbg !";
    const char *end = text.bytes + text.size;
    /* Attachments come last. */
    for (const char *at = end;
         text.size && (at = memrchr(text.bytes, '!', (size_t)(at - text.bytes)));) {
        pfk_ir_span rest = {at, (size_t)(end - at)};
        if (pfk_ir_starts(rest, "!dbg !")) {
            rest = (pfk_ir_span){at + strlen(mark), rest.size - strlen(mark)};
            return pfk_ir_parsed(metadata, pfk_ir_numbered_node(metadata, pfk_ir_token(&rest)));
        }
    }
    return NULL;
}

pfk_ir_node *pfk_ir_subprogram_of(const pfk_ir_metadata *metadata, const pfk_ir_node *location)
{
    pfk_ir_node *first = pfk_ir_parsed(metadata, location->scope);
    pfk_ir_node *scope = first;
    for (int depth = 0; scope && !scope->is_subprogram; depth++)
        scope = depth < MAX_SCOPE_DEPTH ? pfk_ir_parsed(metadata, scope->scope) : NULL;
    /* Link a block straight to the answer, so that its chain, or cycle, is walked only once. */
    if (first != scope)
        first->scope = scope;
    return scope;
}
