/*
 *     function  head, key index, node
 *     node      total, n x (location, count, n x (name index, count)),    lines
 *                      n x (location, name index, node),                  inlinees
 *                      n x (location, n x (name index, count))            vtables, if flagged
 */
#include "formats/sample/llvm_binary/decode.h"

static inline bool decode_name(pfk_cursor *in, pfk_tables *tables, uint32_t *name)
{
    uint64_t index;
    if (!pfk_take_below(in, "a name index", tables->names.count, &index))
        return false;
    *name = pfk_table_name(tables, index);
    return *name || pfk_fail_memory(in->err);
}

static inline bool add(pfk_cursor *in, pfk_builder *builder, uint64_t key, uint64_t count,
                       uint32_t name)
{
    return pfk_builder_add(builder, key, count, name) || pfk_fail_memory(in->err);
}

static inline bool decode_named_counts(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder,
                                       uint64_t key, const char *what)
{
    size_t left;
    if (!pfk_take_count(in, what, 2, &left))
        return false;
    for (; left; left--) {
        uint32_t name;
        uint64_t count;
        if (!decode_name(in, tables, &name) || !pfk_take_varying_uleb(in, "a count", &count) ||
            !add(in, builder, key, count, name))
            return false;
    }
    return true;
}

static inline bool decode_lines(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder,
                                size_t depth)
{
    size_t left;
    if (!pfk_take_count(in, "the number of lines", 4, &left))
        return false;
    for (; left; left--) {
        pfk_location location;
        uint64_t count;
        if (!pfk_take_location(in, &location) || !pfk_take_varying_uleb(in, "a count", &count))
            return false;
        uint64_t key = pfk_key(depth, PFK_LINE, location);
        if (!add(in, builder, key, count, 0) ||
            !decode_named_counts(in, tables, builder, key, "the number of call targets"))
            return false;
    }
    return true;
}

static bool decode_vtables(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder, size_t depth)
{
    size_t left;
    if (!pfk_take_count(in, "the number of locations with vtables", 3, &left))
        return false;
    for (; left; left--) {
        pfk_location location;
        if (!pfk_take_location(in, &location) ||
            !decode_named_counts(in, tables, builder, pfk_key(depth, PFK_VTABLE, location),
                                 "the number of vtables"))
            return false;
    }
    return true;
}

/* What follows the total of a top-level function. */
static bool decode_tree(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder)
{
    size_t *inlinees_left = pfk_workspace_stack(&builder->work, sizeof *inlinees_left);
    if (!inlinees_left)
        return pfk_fail_memory(in->err);
    for (size_t depth = 1;; depth++) {
        if (!decode_lines(in, tables, builder, depth) ||
            !pfk_take_count(in, "the number of inlinees", 6, &inlinees_left[depth]))
            return false;
        for (; !inlinees_left[depth]; depth--) {
            if (tables->has_vtables && !decode_vtables(in, tables, builder, depth))
                return false;
            if (depth == 1)
                return true;
        }
        inlinees_left[depth]--;
        pfk_location location;
        uint32_t name;
        uint64_t total;
        if (!pfk_check_depth(in, depth) || !pfk_take_location(in, &location) ||
            !decode_name(in, tables, &name) || !pfk_take_varying_uleb(in, "a total", &total) ||
            !add(in, builder, pfk_key(depth, PFK_NODE, location), total, name))
            return false;
    }
}

bool pfk_decode_function(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder)
{
    uint64_t position = in->origin + (uint64_t)(in->at - in->start);
    uint64_t head;
    uint64_t key;
    uint64_t total;
    if (!pfk_take_varying_uleb(in, "a head count", &head) || !pfk_decode_key(in, tables, &key) ||
        !pfk_take_varying_uleb(in, "a total", &total))
        return false;
    uint32_t context = pfk_context_of_key(tables, key);
    if (!context || !pfk_builder_locate(builder, context, position) ||
        !pfk_builder_begin(builder, context, pfk_table_name(tables, pfk_leaf_of_key(tables, key)),
                           total, head))
        return pfk_fail_memory(in->err);
    return decode_tree(in, tables, builder) &&
           (pfk_builder_end(builder) || pfk_fail_memory(in->err));
}

bool pfk_decode_functions(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder)
{
    while (pfk_cursor_left(in))
        if (!pfk_decode_function(in, tables, builder))
            return false;
    return true;
}
