/* What validation wants to know of a binary file's redundant parts, such as its offset table. */
#include "formats/sample/llvm_binary/diagnostics.h"

#include <inttypes.h>

#define tell(reader, diagnostic, offset, name, ...)                                                \
    do {                                                                                           \
        pfk_error what;                                                                            \
        pfk_error_set(&what, PFK_E_MALFORMED, 0, offset, __VA_ARGS__);                             \
        (reader)->observer->see((reader)->observer->user, diagnostic, &what, (reader)->pool,       \
                                name);                                                             \
    } while (0)

/* Whether LLVM, which goes through the table once, has to have read `needed` before `user`. */
static bool depends_on(const pfk_reader *reader, const pfk_section *user, const pfk_section *needed)
{
    bool has_keys = user->type == PFK_SECTION_OFFSETS || user->type == PFK_SECTION_FUNCTIONS ||
                    user->type == PFK_SECTION_METADATA;
    const pfk_section *summary = pfk_find_section(reader, PFK_SECTION_SUMMARY);
    bool has_contexts = summary && summary->flags & PFK_SUMMARY_CONTEXTS;
    switch (needed->type) {
    case PFK_SECTION_SUMMARY:
        return has_keys && needed->flags & (PFK_SUMMARY_CONTEXTS | PFK_SUMMARY_VTABLES);
    case PFK_SECTION_NAMES:
        return has_keys || (has_contexts && user->type == PFK_SECTION_CONTEXTS);
    case PFK_SECTION_CONTEXTS:
        return has_keys && has_contexts;
    default:
        return needed->type == PFK_SECTION_FUNCTIONS && user->type == PFK_SECTION_METADATA;
    }
}

void pfk_observe_section_order(const pfk_reader *reader)
{
    const pfk_section *sections = reader->sections.items;
    for (size_t late = 0; reader->observer && late < reader->sections.count; late++) {
        for (size_t early = 0; sections[late].size && early < late; early++) {
            if (!sections[early].size || !depends_on(reader, &sections[early], &sections[late]))
                continue;
            tell(reader, PFK_DIAGNOSTIC_SECTION_ORDER, sections[late].offset, 0,
                 "the %s is listed after the %s, which the compiler cannot read without it",
                 pfk_section_name(&sections[late]), pfk_section_name(&sections[early]));
            break;
        }
    }
}

static uint64_t offset_in(const pfk_section *section, uint64_t position)
{
    return section->offset + (section->flags & PFK_ANY_COMPRESSED ? 0 : position);
}

void pfk_observe_unique_flag(const pfk_reader *reader, const pfk_section *section,
                             const pfk_cursor *in)
{
    if (!reader->observer || section->flags & PFK_NAMES_UNIQUE)
        return;
    const uint8_t *suffix = memmem(in->start, (size_t)(in->end - in->start), PFK_UNIQUE_SUFFIX,
                                   strlen(PFK_UNIQUE_SUFFIX));
    if (suffix)
        tell(reader, PFK_DIAGNOSTIC_UNIQUE_FLAG, offset_in(section, (uint64_t)(suffix - in->start)),
             0,
             "names have the suffix " PFK_UNIQUE_SUFFIX "N, but the name table lacks the uniq "
             "flag, so the compiler does not find those functions");
}

static void tell_of_no_table(const pfk_reader *reader, const pfk_section *section)
{
    const pfk_section *next = section + 1;
    const pfk_section *end = reader->sections.items + reader->sections.count;
    while (next < end && next->type != PFK_SECTION_OFFSETS && next->type != PFK_SECTION_FUNCTIONS)
        next++;
    bool is_late = next < end && next->type == PFK_SECTION_OFFSETS && next->size > 1 &&
                   !((next->flags ^ section->flags) & PFK_ANY_FLAT);
    tell(reader, PFK_DIAGNOSTIC_OFFSET_TABLE, is_late ? next->offset : section->offset, 0,
         "the offset table is %s, so the compiler silently loads none of those functions",
         is_late ? "listed after its function section" : "empty or missing for a function section");
}

static uint32_t leaf_of(const pfk_pool *pool, uint64_t context)
{
    pfk_frames frames = pfk_context_frames(pool, (uint32_t)context);
    return frames.items[frames.count - 1].name;
}

/* Both lists are (offset in the payload, context), ascending. */
static void compare_offsets(const pfk_reader *reader, const pfk_section *section,
                            const pfk_sort_item *entries, size_t entry_count,
                            const pfk_sort_item *functions, size_t function_count)
{
    const pfk_sort_item *entry = entries;
    const pfk_sort_item *entries_end = entries + entry_count;
    for (size_t i = 0; i <= function_count; i++) {
        bool is_past = i == function_count;
        bool listed = is_past;
        for (; entry < entries_end && (is_past || entry->key <= functions[i].key); entry++) {
            bool starts = !is_past && entry->key == functions[i].key;
            if (starts && entry->value == functions[i].value)
                listed = true;
            else
                tell(reader, PFK_DIAGNOSTIC_OFFSET_TABLE,
                     offset_in(section, entry->key < section->size ? entry->key : 0),
                     leaf_of(reader->pool, entry->value),
                     "the offset table leads to byte 0x%" PRIx64
                     " of the function section, where %s starts",
                     entry->key, starts ? "another function" : "no function");
        }
        if (!listed)
            tell(reader, PFK_DIAGNOSTIC_OFFSET_TABLE, offset_in(section, functions[i].key),
                 leaf_of(reader->pool, functions[i].value),
                 "no entry of the offset table leads here, so the compiler does not load it");
    }
}

bool pfk_observe_offsets(const pfk_reader *reader, pfk_tables *tables, const pfk_section *section,
                         pfk_sort_item *entries, size_t count)
{
    pfk_observer *observer = reader->observer;
    if (!observer)
        return true;
    size_t first = observer->positions.count;
    if (!pfk_gather_positions(observer, reader->builders, reader->threads) ||
        !pfk_sort(entries, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!(entries[i].value = pfk_context_of_key(tables, entries[i].value)))
            return false;

    pfk_sort_item *functions = observer->positions.items + first;
    size_t function_count = observer->positions.count - first;
    for (size_t i = 0; i < function_count; i++)
        functions[i].key -= section->offset;
    if (count)
        compare_offsets(reader, section, entries, count, functions, function_count);
    else if (function_count)
        tell_of_no_table(reader, section);
    for (size_t i = 0; i < function_count; i++)
        functions[i].key = offset_in(section, functions[i].key);
    return true;
}
