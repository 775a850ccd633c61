/* Collects a family's counts in hash tables, and then sorts them into a list for each function. */
#include "view/annotate/collector.h"

#include "remap/identity.h"
#include "view/families.h"

/* The program may spell out a name that the profile has only as a hash. */
static uint32_t import_name(const pfk_annotation *annotation, const pfk_pool *pool, uint32_t name)
{
    uint32_t known =
        pfk_name_is_guid(pool, name) ? pfk_program_name(annotation->program, pool, name) : 0;
    return pfk_import_name(annotation->pool, known ? annotation->program->pool : pool,
                           known ? known : name);
}

uint32_t pfk_collect_function(pfk_line_collector *collector, uint32_t source, uint32_t name)
{
    pfk_annotation *annotation = collector->annotation;
    uint64_t *number = pfk_table_at(&collector->functions, source ? 1 : 2, source ? source : name);
    if (number && !*number) {
        pfk_annotated_function added = {.source = pfk_source_function_at(annotation->map, source)};
        added.name = source ? import_name(annotation, annotation->program->pool, added.source->name)
                            : import_name(annotation, annotation->profile->pool, name);
        if (!added.name || !pfk_vec_push(&annotation->functions, added))
            return 0;
        *number = annotation->functions.count;
    }
    if (number && name && name < annotation->name_end && !annotation->by_profile_name[name])
        annotation->by_profile_name[name] = (uint32_t)*number;
    return number ? (uint32_t)*number : 0;
}

bool pfk_collect_line(pfk_line_collector *collector, uint32_t function, uint32_t line,
                      uint64_t count)
{
    uint64_t *highest = line ? pfk_table_at(&collector->lines, pfk_pair(function, line), 0) : NULL;
    if (highest)
        *highest = PFK_MAX(*highest, count);
    return highest || !line;
}

bool pfk_collect_lines(pfk_line_collector *collector, uint32_t function, pfk_code_lines lines,
                       uint64_t count)
{
    bool ok = true;
    for (size_t i = 0; ok && i < lines.count; i++)
        ok = pfk_collect_line(collector, function, lines.items[i].line, count);
    return ok;
}

bool pfk_collect_call(pfk_line_collector *collector, uint32_t function, const pfk_pool *pool,
                      pfk_annotated_call call)
{
    if (!call.line || !call.count)
        return true;
    uint64_t key = pfk_pair(function, call.line);
    uint32_t callee = import_name(collector->annotation, pool, call.callee);
    return callee && pfk_collect_line(collector, function, call.line, 0) &&
           pfk_table_add(&collector->calls, key, callee, call.count) &&
           (!call.inlined || pfk_table_add(&collector->inlined_calls, key, callee, call.inlined));
}

/* By function and line, then the hottest first, and then by callee. */
static int compare_entries(const void *left, const void *right, void *pool)
{
    const pfk_table_entry *a = left, *b = right;
    if (a->major != b->major)
        return a->major < b->major ? -1 : 1;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return pfk_compare_names(pool, (uint32_t)a->minor, (uint32_t)b->minor);
}

static void sort_entries(pfk_table *table, pfk_pool *pool)
{
    pfk_table_pack(table);
    if (table->count)
        qsort_r(table->entries, table->count, sizeof *table->entries, compare_entries, pool);
}

static bool list_lines(pfk_line_collector *collector)
{
    pfk_table *table = &collector->lines;
    pfk_annotated_line *lines =
        pfk_arena_allocate(&collector->annotation->arena, (table->count + 1) * sizeof *lines);
    sort_entries(table, collector->annotation->pool);
    for (size_t i = 0; lines && i < table->count; i++) {
        const pfk_table_entry *entry = &table->entries[i];
        pfk_annotated_function *function = pfk_collected(collector, (uint32_t)(entry->major >> 32));
        lines[i] = (pfk_annotated_line){(uint32_t)entry->major, entry->value};
        if (!function->line_count++)
            function->lines = &lines[i];
    }
    return lines;
}

static bool list_calls(pfk_line_collector *collector)
{
    pfk_table *table = &collector->calls;
    pfk_annotated_call *calls =
        pfk_arena_allocate(&collector->annotation->arena, (table->count + 1) * sizeof *calls);
    sort_entries(table, collector->annotation->pool);
    for (size_t i = 0; calls && i < table->count; i++) {
        const pfk_table_entry *entry = &table->entries[i];
        pfk_annotated_function *function = pfk_collected(collector, (uint32_t)(entry->major >> 32));
        const uint64_t *inlined =
            pfk_table_find(&collector->inlined_calls, entry->major, entry->minor);
        calls[i] = (pfk_annotated_call){(uint32_t)entry->major, (uint32_t)entry->minor,
                                        entry->value, inlined ? *inlined : 0};
        if (!function->call_count++)
            function->calls = &calls[i];
    }
    return calls;
}

static int compare_functions(const void *left, const void *right, void *context)
{
    const pfk_annotation *annotation = context;
    const pfk_annotated_function *a = &annotation->functions.items[*(const uint32_t *)left];
    const pfk_annotated_function *b = &annotation->functions.items[*(const uint32_t *)right];
    if (a->samples != b->samples)
        return a->samples > b->samples ? -1 : 1;
    if (a->name != b->name)
        return pfk_compare_names(annotation->pool, a->name, b->name);
    if (!a->source || !b->source)
        return !a->source - !b->source;
    if (a->source->hash != b->source->hash)
        return a->source->hash < b->source->hash ? -1 : 1;
    if (a->source->line != b->source->line)
        return a->source->line < b->source->line ? -1 : 1;
    return pfk_compare_names(annotation->program->pool, a->source->file.name, b->source->file.name);
}

static bool rank_functions(pfk_annotation *annotation)
{
    size_t count = annotation->functions.count;
    uint32_t *order = pfk_allocate(2 * count + 1, sizeof *order);
    pfk_annotated_function *sorted = pfk_allocate(count, sizeof *sorted);
    if (!order || !sorted) {
        free(order);
        free(sorted);
        return false;
    }
    uint32_t *renumbered = order + count;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_functions, annotation);
    renumbered[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = annotation->functions.items[order[i]];
        renumbered[order[i] + 1] = i + 1;
        annotation->samples += sorted[i].samples;
    }
    for (size_t name = 0; name < annotation->name_end; name++)
        annotation->by_profile_name[name] = renumbered[annotation->by_profile_name[name]];
    free(annotation->functions.items);
    annotation->functions.items = sorted;
    annotation->functions.capacity = count;
    free(order);
    return true;
}

bool pfk_annotation_of(const pfk_profile *profile, const pfk_program *program, unsigned threads,
                       pfk_annotation *annotation, pfk_error *err)
{
    *annotation = (pfk_annotation){profile, program, .pool = pfk_pool_new(),
                                   .name_end = pfk_interner_end(&profile->pool->names)};
    annotation->by_profile_name = pfk_allocate_zeroed(annotation->name_end, sizeof(uint32_t));
    annotation->map = pfk_source_map_of(program, &annotation->own_map);
    if (!annotation->pool || !annotation->by_profile_name || !annotation->map)
        return pfk_fail_memory(err);
    pfk_line_collector collector = {annotation, pfk_thread_count(threads)};
    bool ok = pfk_view_of(profile)->collect_lines(&collector, err) &&
              pfk_check_belongs(profile, program, collector.threads, err) &&
              ((list_lines(&collector) && list_calls(&collector) && rank_functions(annotation)) ||
               pfk_fail_memory(err));
    free(collector.functions.entries);
    free(collector.lines.entries);
    free(collector.calls.entries);
    free(collector.inlined_calls.entries);
    return ok;
}

void pfk_annotation_free(pfk_annotation *annotation)
{
    pfk_pool_release(annotation->pool);
    free(annotation->functions.items);
    free(annotation->by_profile_name);
    pfk_source_map_free(&annotation->own_map);
    pfk_arena_free(&annotation->arena);
}

const pfk_annotated_function *pfk_annotated_function_named(const pfk_annotation *annotation,
                                                           uint32_t name)
{
    uint32_t number = name < annotation->name_end ? annotation->by_profile_name[name] : 0;
    return number ? &annotation->functions.items[number - 1] : NULL;
}
