/* Keeps the highest count of each line of each copy in a hash table, and adds those up at the end.
 */
#include "view/annotate/copies.h"

static const pfk_code_copy *copy_at(const pfk_copy_counts *counts, uint32_t number)
{
    return pfk_code_copy_at(counts->collector->annotation->map, number);
}

uint32_t pfk_function_of_copy(const pfk_copy_counts *counts, uint32_t copy)
{
    return pfk_collect_function(counts->collector, copy_at(counts, copy)->function, 0);
}

static bool raise_line(pfk_copy_counts *counts, uint32_t copy, uint32_t line, uint64_t count)
{
    uint64_t *highest = pfk_table_at(&counts->lines, copy, line);
    if (highest)
        *highest = PFK_MAX(*highest, count);
    return highest;
}

bool pfk_count_copy_line(pfk_copy_counts *counts, uint32_t copy, uint32_t line, uint64_t count)
{
    bool ok = raise_line(counts, copy, line, count);
    for (const pfk_code_copy *inlined; ok && (inlined = copy_at(counts, copy))->caller &&
                                       !pfk_table_find(&counts->entries, copy, 0);
         copy = inlined->caller)
        ok = pfk_table_add(&counts->entries, copy, 0, count) &&
             raise_line(counts, inlined->caller, inlined->call_line, count);
    return ok;
}

static bool add_up_lines(pfk_copy_counts *counts)
{
    pfk_table sums = {0};
    bool ok = true;
    pfk_table_pack(&counts->lines);
    for (size_t i = 0; ok && i < counts->lines.count; i++) {
        const pfk_table_entry *line = &counts->lines.entries[i];
        uint32_t function = pfk_function_of_copy(counts, (uint32_t)line->major);
        ok = function && pfk_table_add(&sums, function, line->minor, line->value);
    }
    pfk_table_pack(&sums);
    for (size_t i = 0; ok && i < sums.count; i++)
        ok = pfk_collect_line(counts->collector, (uint32_t)sums.entries[i].major,
                              (uint32_t)sums.entries[i].minor, sums.entries[i].value);
    free(sums.entries);
    return ok;
}

static bool add_inlined_calls(pfk_copy_counts *counts)
{
    const pfk_annotation *annotation = counts->collector->annotation;
    bool ok = true;
    pfk_table_pack(&counts->entries);
    for (size_t i = 0; ok && i < counts->entries.count; i++) {
        const pfk_table_entry *entry = &counts->entries.entries[i];
        const pfk_code_copy *copy = copy_at(counts, (uint32_t)entry->major);
        pfk_annotated_call call = {copy->call_line,
                                   pfk_source_function_at(annotation->map, copy->function)->name,
                                   entry->value, entry->value};
        uint32_t caller = pfk_function_of_copy(counts, copy->caller);
        ok = caller && pfk_collect_call(counts->collector, caller, annotation->program->pool, call);
    }
    return ok;
}

bool pfk_finish_copy_counts(pfk_copy_counts *counts, bool ok)
{
    ok = ok && add_up_lines(counts) && add_inlined_calls(counts);
    free(counts->lines.entries);
    free(counts->entries.entries);
    return ok;
}
