/* Following a line through a patch, by binary search in its file's changes. */
#include "remap/sample/patch/patch.h"

#include "base/memory/sort.h"

void pfk_patch_free(pfk_patch *patch)
{
    if (!patch)
        return;
    pfk_buffer_free(&patch->text);
    free(patch->files.items);
    free(patch->changes.items);
    free(patch->removed.items);
    free(patch->added.items);
    free(patch->context.items);
    free(patch);
}

static const char *context_at(const pfk_patch *patch, const pfk_patch_file *file, uint32_t number)
{
    if (!file->context_count)
        return NULL;
    const pfk_patch_line *lines = patch->context.items + file->first_context;
    const pfk_patch_line *line = lines + pfk_last_up_to(lines, file->context_count, number, number);
    return line->number == number ? line->text : NULL;
}

static pfk_line_fate fate_of_removed(const pfk_patch *patch, const pfk_patch_line *line)
{
    if (line->pair == PFK_UNPAIRED)
        return (pfk_line_fate){.old_text = line->text};
    const pfk_patch_line *added = &patch->added.items[line->pair];
    return (pfk_line_fate){&patch->files.items[added->file], added->number, line->text,
                           added->text};
}

pfk_line_fate pfk_follow_line(const pfk_patch *patch, const pfk_patch_file *file, uint32_t number)
{
    const char *text = context_at(patch, file, number);
    pfk_line_fate fate = {file->new_path ? file : NULL, number, text, text};
    if (!file->change_count)
        return fate;
    const pfk_patch_change *change = patch->changes.items + file->first_change;
    change += pfk_last_up_to(change, file->change_count, old_line, number);
    if (number < change->old_line)
        return fate;
    uint32_t within = number - change->old_line;
    if (within < change->removed_count)
        return fate_of_removed(patch, &patch->removed.items[change->first_removed + within]);
    fate.number = change->new_line + change->added_count + (within - change->removed_count);
    return fate;
}

const char *pfk_new_line_text(const pfk_patch *patch, const pfk_patch_file *file, uint32_t number)
{
    if (!file->change_count)
        return NULL;
    const pfk_patch_change *change = patch->changes.items + file->first_change;
    change += pfk_last_up_to(change, file->change_count, new_line, number);
    if (number < change->new_line)
        return context_at(patch, file, number);
    uint32_t within = number - change->new_line;
    if (within < change->added_count)
        return patch->added.items[change->first_added + within].text;
    return context_at(patch, file,
                      change->old_line + change->removed_count + (within - change->added_count));
}
