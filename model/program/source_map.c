/* Collects a source map in any order, sorts it once, and then searches it by bisection. */
#include "model/program/source_map.h"

#include "model/program/program.h"

/* Units reach one header by different paths, so only the last part of a path tells files apart. */
static uint64_t hash_of_file_name(const pfk_pool *pool, uint32_t name)
{
    if (!name)
        return 0;
    const pfk_interned *path = pfk_name_entry(pool, name);
    const char *slash = memrchr(path->bytes, '/', path->size);
    size_t start = slash ? (size_t)(slash + 1 - path->bytes) : 0;
    return pfk_hash(path->bytes + start, path->size - start);
}

bool pfk_is_same_file_name(const pfk_pool *pool, uint32_t path, uint32_t other)
{
    return path == other || hash_of_file_name(pool, path) == hash_of_file_name(pool, other);
}

uint32_t pfk_declare_source_function(pfk_source_map *map, const pfk_pool *pool,
                                     const pfk_source_function *function)
{
    uint64_t *number =
        pfk_table_at(&map->by_declaration, pfk_pair(function->name, function->line),
                     pfk_mix(function->hash, hash_of_file_name(pool, function->file.name)));
    if (number && *number) {
        pfk_source_function *known = &map->functions.items[*number - 1];
        if (function->rank < known->rank) {
            known->rank = function->rank;
            known->file = function->file;
        }
        return (uint32_t)*number;
    }
    uint64_t *named = number ? pfk_table_at(&map->by_name, function->name, function->hash) : NULL;
    if (!named || !pfk_vec_push(&map->functions, *function))
        return 0;
    *number = map->functions.count;
    if (*named)
        map->functions.items[*named - 1].has_namesake = true;
    else
        *named = *number;
    return (uint32_t)*number;
}

uint32_t pfk_begin_record(pfk_source_map *map, uint32_t record, uint32_t function)
{
    if (!pfk_vec_push(&map->copies, (pfk_code_copy){function}))
        return 0;
    return map->functions.items[record - 1].copy = (uint32_t)map->copies.count;
}

static int compare_lines(const void *left, const void *right)
{
    const pfk_code_line *a = left, *b = right;
    const uint64_t keys[][2] = {{pfk_pair(a->function, a->key), pfk_pair(b->function, b->key)},
                                {pfk_pair(a->index, a->line), pfk_pair(b->index, b->line)},
                                {pfk_pair(a->column, a->callee), pfk_pair(b->column, b->callee)},
                                {a->copy, b->copy}};
    for (size_t i = 0; i < PFK_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

bool pfk_add_code_line(pfk_source_map *map, pfk_code_line line)
{
    return (map->lines.count && !compare_lines(&map->lines.items[map->lines.count - 1], &line)) ||
           pfk_vec_push(&map->lines, line);
}

/* Where one function ends and the next starts, the start comes last, so that a search finds it. */
static int compare_rows(const void *left, const void *right)
{
    const pfk_address_row *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->copy > b->copy) - (a->copy < b->copy);
}

void pfk_finish_source_map(pfk_source_map *map)
{
    pfk_code_line *lines = map->lines.items;
    size_t kept = 0;
    if (map->rows.count)
        qsort(map->rows.items, map->rows.count, sizeof *map->rows.items, compare_rows);
    if (map->lines.count)
        qsort(lines, map->lines.count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < map->lines.count; i++) {
        pfk_source_function *function = &map->functions.items[lines[i].function - 1];
        if ((kept && !compare_lines(&lines[kept - 1], &lines[i])) ||
            (lines[i].key > PFK_KEY_PROBE && lines[i].copy < function->copy))
            continue;
        pfk_code_lines *own = &function->lines;
        if (!own->count++)
            own->items = &lines[kept];
        lines[kept++] = lines[i];
    }
    map->lines.count = kept;
}

static bool map_body(pfk_source_map *map, uint32_t function, pfk_line_key key, const pfk_body *body)
{
    bool ok = function;
    for (const pfk_site *site = body->sites; ok && site && site < body->sites + body->site_count;
         site++)
        ok = !site->line ||
             pfk_add_code_line(map, (pfk_code_line){function, key, pfk_line_of(site->location),
                                                    site->line, site->column});
    return ok;
}

static bool map_sites(pfk_source_map *map, const pfk_program *program)
{
    map->written_at = program->source_map.written_at;
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        if (!function->file || !function->line)
            continue;
        pfk_source_function declared = {function->name, function->line,
                                        .file.name = function->file};
        uint32_t number = pfk_declare_source_function(map, program->pool, &declared);
        if (!map_body(map, number, PFK_KEY_OFFSET, &function->body[PFK_BY_LINE]) ||
            !map_body(map, number, PFK_KEY_PROBE, &function->body[PFK_BY_PROBE]))
            return false;
    }
    pfk_finish_source_map(map);
    return true;
}

const pfk_source_map *pfk_source_map_of(const pfk_program *program, pfk_source_map *own)
{
    if (program->source_map.functions.count)
        return &program->source_map;
    return map_sites(own, program) ? own : NULL;
}

void pfk_source_map_free(pfk_source_map *map)
{
    free(map->functions.items);
    free(map->lines.items);
    free(map->expressions.items);
    free(map->copies.items);
    free(map->rows.items);
    free(map->by_name.entries);
    free(map->by_declaration.entries);
}

uint32_t pfk_source_function_named(const pfk_source_map *map, uint32_t name, uint64_t hash)
{
    const uint64_t *number = name ? pfk_table_find(&map->by_name, name, hash) : NULL;
    return number ? (uint32_t)*number : 0;
}

static size_t count_lines_below(pfk_code_lines lines, uint64_t key_and_index)
{
    size_t low = 0;
    for (size_t high = lines.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pfk_pair(lines.items[middle].key, lines.items[middle].index) < key_and_index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pfk_code_lines pfk_lines_between(const pfk_source_function *function, pfk_line_key key,
                                 uint32_t first, uint32_t last)
{
    size_t start = count_lines_below(function->lines, pfk_pair(key, first));
    size_t end = count_lines_below(function->lines, pfk_pair(key, last) + 1);
    return start < end ? (pfk_code_lines){function->lines.items + start, end - start}
                       : (pfk_code_lines){0};
}

uint32_t pfk_line_of_index(const pfk_source_function *function, pfk_line_key key, uint32_t index)
{
    /* The first probe counts the function's entries. */
    if (key == PFK_KEY_PROBE && index == 1)
        return function->line;
    pfk_code_lines lines = pfk_lines_between(function, key, index, index);
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i].line)
            return lines.items[i].line;
    /* An offset within the function has its line even if this build has no code there. */
    bool is_within = key == PFK_KEY_OFFSET && !lines.count && index <= INT16_MAX &&
                     pfk_lines_between(function, key, index, INT16_MAX).count;
    return is_within ? function->line + index : 0;
}

const pfk_address_row *pfk_address_row_at(const pfk_source_map *map, uint64_t address)
{
    if (!map->rows.count || address < map->rows.items->address)
        return NULL;
    return &map->rows.items[pfk_last_up_to(map->rows.items, map->rows.count, address, address)];
}
