/* Folded stacks, as flamegraph.pl reads them: a line "outer;inner samples" for each stack. */
#include "base/text/printable.h"
#include "formats/format.h"
#include "model/measure/stacks.h"

/*
 * A semicolon parts frames, and a space before digits starts a count, even in the middle of a line.
 * A backslash is escaped so that no two names are spelt alike.
 */
static bool needs_escape(const char *at, const char *end)
{
    return *at == ';' || *at == '\\' ||
           (*at == ' ' && (at + 1 == end || (at[1] >= '0' && at[1] <= '9')));
}

static void put_frame(pfk_buffer *out, const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_GUID) {
        pfk_put_name(out, pool, name);
        return;
    }
    if (!entry->size)
        pfk_put_string(out, "\\0");
    const char *plain = entry->bytes, *end = plain + entry->size;
    for (const char *at = plain; at < end; at++) {
        if (!needs_escape(at, end))
            continue;
        pfk_put_printable(out, plain, (size_t)(at - plain));
        pfk_put_format(out, "\\x%02x", (unsigned)*at);
        plain = at + 1;
    }
    pfk_put_printable(out, plain, (size_t)(end - plain));
}

static bool write_lines(const pfk_writer *writer, const pfk_stack_tree *tree, const pfk_ids *names,
                        pfk_error *err)
{
    pfk_buffer stack = {0}, out = {0};
    PFK_VEC(size_t) ends = {0}; /* by depth: of that frame in `stack` */
    bool ok = true;
    for (size_t i = 0; ok && i < tree->count; i++) {
        const pfk_stack_node *node = &tree->items[i];
        ends.count = node->depth;
        stack.size = ends.items && node->depth ? ends.items[node->depth - 1] : 0;
        if (node->depth)
            pfk_put_char(&stack, ';');
        put_frame(&stack, writer->pool, names->items[node->number]);
        ok = (!stack.failed && pfk_vec_push(&ends, stack.size)) || pfk_fail_memory(err);
        if (!ok || !node->self[0])
            continue;
        pfk_put_bytes(&out, stack.data, stack.size);
        pfk_put_char(&out, ' ');
        pfk_put_decimal(&out, node->self[0]);
        pfk_put_char(&out, '\n');
        ok = pfk_drain_if_long(writer->output, &out, err);
    }
    ok = ok && pfk_output_drain(writer->output, &out, err);
    free(ends.items);
    pfk_buffer_free(&stack);
    pfk_buffer_free(&out);
    return ok;
}

static bool write_folded(const pfk_writer *writer, pfk_error *err)
{
    pfk_ids names = {0};
    pfk_stack_tree tree = {0};
    uint32_t *ranks = pfk_allocate(pfk_interner_end(&writer->pool->names), sizeof *ranks);
    bool ok = ranks && pfk_stack_names(writer->profile, false, &names);
    for (uint32_t i = 0; ok && i < names.count; i++)
        ranks[names.items[i]] = i;
    ok = ok && pfk_stack_tree_of(&(pfk_numbered_profile){writer->profile, ranks}, 1, &tree);
    ok = ok ? write_lines(writer, &tree, &names, err) : pfk_fail_memory(err);
    free(tree.items);
    free(ranks);
    free(names.items);
    return ok;
}

const pfk_format pfk_format_folded = {
    .name = "folded",
    .extensions = {".folded"},
    .keeps = PFK_KEEPS_AS_VIEW,
    .write = write_folded,
};
