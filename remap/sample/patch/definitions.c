/* A definition is a line that is not indented, has a name before a parenthesis, and has no final
 * semicolon. */
#include "remap/sample/patch/definitions.h"

#include "base/memory/sort.h"
#include "base/memory/table.h"

static bool is_called(pfk_word word)
{
    return *pfk_skip_blanks(word.text + word.size) == '(';
}

/* No text if the line defines no function. A name such as __attribute__ is the compiler's. */
static pfk_word defined_name(const char *line)
{
    if (!pfk_is_word_byte(*line) || pfk_trim_end(line, line + strlen(line))[-1] == ';')
        return (pfk_word){0};
    for (pfk_word word = {line}; pfk_next_word(&word);)
        if (is_called(word) && strncmp(word.text, "__", 2) != 0)
            return word;
    return (pfk_word){0};
}

bool pfk_list_added_definitions(const pfk_patch *patch, pfk_added_definitions *all)
{
    for (size_t i = 0; i < patch->added.count; i++) {
        const pfk_patch_line *line = &patch->added.items[i];
        pfk_added_definition found = {pfk_pair(line->file, line->number), defined_name(line->text)};
        if (found.name.text && !pfk_vec_push(all, found))
            return false;
    }
    return true;
}

const pfk_added_definition *
pfk_definition_above(const pfk_patch *patch, const pfk_added_definitions *all, pfk_line_fate line)
{
    if (!all->count || !line.file)
        return NULL;
    uint64_t key = pfk_pair((uint32_t)(line.file - patch->files.items), line.number);
    const pfk_added_definition *found =
        all->items + pfk_last_up_to(all->items, all->count, place, key);
    return found->place <= key && found->place >> 32 == key >> 32 ? found : NULL;
}

uint32_t pfk_find_added_call(const pfk_patch *patch, pfk_line_fate start, uint32_t reach,
                             pfk_word callee)
{
    if (!start.file->change_count)
        return 0;
    const pfk_patch_change *first = &patch->changes.items[start.file->first_change];
    const pfk_patch_change *last = first + start.file->change_count - 1;
    size_t count = last->first_added + last->added_count - first->first_added;
    if (!count)
        return 0;
    const pfk_patch_line *lines = patch->added.items + first->first_added;
    for (size_t i = pfk_last_up_to(lines, count, number, start.number);
         i < count && lines[i].number <= start.number + reach; i++) {
        if (lines[i].number <= start.number)
            continue;
        if (defined_name(lines[i].text).text)
            break;
        for (pfk_word word = {lines[i].text}; pfk_next_word(&word);)
            if (pfk_is_same_word(word, callee) && is_called(word))
                return lines[i].number;
    }
    return 0;
}
