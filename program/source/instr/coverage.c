/*
 * Reads LLVM's coverage mapping, versions 4 to 7 (LLVM 11 and later). It gives each function nested
 * regions of source, each with a counter or an expression over counters. As in llvm-cov, a line
 * gets the innermost region that is open at its start, and every region of code that starts on it.
 */
#include "program/source/instr/coverage.h"

#include "base/files/compress.h"
#include "model/instr/guids.h"

enum {
    OLDEST_VERSION = 4,
    FIRST_VERSION_WITH_DIRECTORY = 6, /* its first file name is where the compiler ran */
    NEWEST_VERSION = 7,
    ALIGNMENT = 8,
    /* A count is an index above a tag of two bits. */
    TAG_BITS = 2,
    TAG_ZERO = 0,
    TAG_COUNTER = 1,
    TAG_DIFFERENCE = 2,
    /* In a region, a zero stands below this bit and a file, or else below a kind. */
    EXPANDS = 1 << TAG_BITS,
    KIND_CODE = 0,
    KIND_SKIPPED = 2,
    KIND_BRANCH = 4,
    KIND_DECISION = 5,
    KIND_CONDITION = 6,
};

#define GAP_BIT (1U << 31) /* of the last column: the region is only space between statements */
#define OPEN UINT32_MAX

typedef struct region {
    uint64_t count;
    uint32_t file, expanded_file; /* the latter is one more than that of a macro, or 0 */
    uint32_t first_line, last_line, column;
    bool is_skipped, is_gap;
} region;

typedef struct expression {
    uint64_t operands[2];
    uint32_t number; /* one more than its index among the function's in the map, OPEN, or 0 */
} expression;

typedef struct reading {
    pfk_source_map *map;
    const pfk_profile *shapes;
    pfk_table records;    /* by the GUID of its name and its hash: the name */
    pfk_table file_lists; /* by their hash: the first of `files` above their number */
    PFK_VEC(pfk_source_file) files;
    pfk_buffer unpacked;
    /* Of the current function. */
    pfk_cursor in;
    pfk_ids file_indices;
    PFK_VEC(expression) expressions;
    PFK_VEC(region) regions;
    PFK_VEC(uint64_t) first_counts; /* by file: that of its first region */
    PFK_VEC(uint64_t) stack;
    uint32_t function, copy; /* in the map */
} reading;

static bool allocated(const reading *r, bool ok)
{
    return ok || pfk_fail_memory(r->in.err);
}

static bool take_u32_uleb(pfk_cursor *in, const char *what, uint32_t *value)
{
    uint64_t wide;
    if (!pfk_take_below(in, what, 1ULL << 32, &wide))
        return false;
    *value = (uint32_t)wide;
    return true;
}

/* Take `size` bytes as a cursor of their own, and the padding after them. */
static bool take_padded(pfk_cursor *in, const uint8_t *start, const char *what, uint64_t size,
                        pfk_cursor *part)
{
    *part = *in;
    if (!pfk_take_bytes(in, what, size, &part->at))
        return false;
    part->end = in->at;
    in->at += PFK_MIN((size_t)(start - in->at) % ALIGNMENT, pfk_cursor_left(in));
    return true;
}

static bool read_file_names(reading *r, pfk_cursor names, uint64_t count, uint32_t version)
{
    uint32_t directory = 0;
    for (uint64_t i = 0; i < count; i++) {
        size_t size;
        const uint8_t *bytes;
        if (!pfk_take_count(&names, "length of a file name", 1, &size) ||
            !pfk_take_bytes(&names, "file name", size, &bytes))
            return false;
        uint32_t name = size ? pfk_intern_string(r->shapes->pool, (const char *)bytes, size) : 0;
        if (!allocated(r, (name || !size) &&
                              pfk_vec_push(&r->files, (pfk_source_file){name, directory})))
            return false;
        directory = !i && version >= FIRST_VERSION_WITH_DIRECTORY ? name : directory;
    }
    return true;
}

/* Each compilation unit has one list. Functions refer to it by the hash of its bytes. */
static bool read_file_list(reading *r, pfk_cursor *in)
{
    const uint8_t *start = in->at;
    uint32_t unused, size, version;
    pfk_cursor list;
    if (!pfk_take_u32(in, "header", &unused) ||
        !pfk_take_u32(in, "size of the file names", &size) ||
        !pfk_take_u32(in, "header", &unused) || !pfk_take_u32(in, "version", &version))
        return false;
    if (++version < OLDEST_VERSION || version > NEWEST_VERSION)
        return pfk_cursor_fail(in, start, PFK_E_UNSUPPORTED,
                               "coverage mapping version %u cannot be read; give the IR instead",
                               version);
    if (!take_padded(in, start, "file names", size, &list))
        return false;
    uint64_t hash = pfk_guid_of((const char *)list.at, size);
    uint64_t count, unpacked_size;
    size_t packed_size, first = r->files.count;
    if (!pfk_take_uleb(&list, "number of files", &count) ||
        !pfk_take_uleb(&list, "size of the file names", &unpacked_size) ||
        !pfk_take_count(&list, "compressed size", 1, &packed_size))
        return false;
    r->unpacked.size = 0;
    if (packed_size) {
        if (!pfk_inflate(list.at, packed_size, unpacked_size, &r->unpacked, in->err))
            return false;
        list = pfk_cursor_over(r->unpacked.size ? r->unpacked.data : "", r->unpacked.size, 0,
                               "unpacked file names", in->err);
    }
    if (!read_file_names(r, list, count, version))
        return false;
    uint64_t *place = pfk_table_at(&r->file_lists, 1, hash);
    if (place)
        *place = pfk_pair((uint32_t)first, (uint32_t)count);
    return allocated(r, place);
}

static bool take_count(reading *r, uint64_t *count)
{
    const uint8_t *start = r->in.at;
    return pfk_take_below(&r->in, "counter", 1ULL << 32, count) &&
           ((*count & 3) < TAG_DIFFERENCE ||
            pfk_check_below(&r->in, start, "expression", r->expressions.count, *count >> TAG_BITS));
}

/* Branches and the conditions of MC/DC count no line, so they are read and dropped. */
static bool read_region(reading *r, uint32_t file, uint32_t *line)
{
    const uint8_t *start = r->in.at;
    region added = {.file = file};
    if (!take_count(r, &added.count))
        return false;
    uint64_t kind = KIND_CODE;
    if ((added.count & 3) == TAG_ZERO) {
        uint64_t rest = added.count >> (TAG_BITS + 1);
        added.expanded_file = added.count & EXPANDS ? (uint32_t)rest + 1 : 0;
        kind = added.count & EXPANDS ? KIND_CODE : rest;
        added.count = 0;
    }
    static const int extra_fields[] = {
        [KIND_BRANCH] = 2, [KIND_DECISION] = 2, [KIND_CONDITION] = 5};
    if (kind >= PFK_COUNT_OF(extra_fields) || added.expanded_file > r->file_indices.count)
        return pfk_cursor_fail(&r->in, start, PFK_E_MALFORMED,
                               "a region has an unknown kind or file");
    uint64_t ignored;
    for (int i = 0; i < extra_fields[kind]; i++)
        if (!pfk_take_uleb(&r->in, "branch", &ignored))
            return false;
    uint32_t advance, lines, last_column;
    if (!take_u32_uleb(&r->in, "line", &advance) ||
        !take_u32_uleb(&r->in, "column", &added.column) ||
        !take_u32_uleb(&r->in, "number of lines", &lines) ||
        !take_u32_uleb(&r->in, "column", &last_column))
        return false;
    if ((uint64_t)*line + advance + lines >= UINT32_MAX)
        return pfk_cursor_fail(&r->in, start, PFK_E_MALFORMED, "a region's line is out of range");
    added.first_line = *line += advance;
    added.last_line = *line + lines;
    added.is_skipped = kind == KIND_SKIPPED;
    added.is_gap = last_column & GAP_BIT;
    return extra_fields[kind] || allocated(r, pfk_vec_push(&r->regions, added));
}

static bool read_mapping(reading *r, uint32_t known_files)
{
    size_t count;
    uint64_t index;
    r->file_indices.count = r->expressions.count = r->regions.count = 0;
    if (!pfk_take_count(&r->in, "number of files", 1, &count))
        return false;
    while (count--)
        if (!pfk_take_below(&r->in, "file", known_files, &index) ||
            !allocated(r, pfk_vec_push(&r->file_indices, (uint32_t)index)))
            return false;
    if (!pfk_take_count(&r->in, "number of expressions", 2, &count) ||
        !allocated(r, pfk_vec_reserve(&r->expressions, count)))
        return false;
    r->expressions.count = count;
    for (expression *each = r->expressions.items; count--; each++) {
        each->number = 0;
        if (!take_count(r, &each->operands[0]) || !take_count(r, &each->operands[1]))
            return false;
    }
    for (uint32_t file = 0; file < r->file_indices.count; file++) {
        if (!pfk_take_count(&r->in, "number of regions", 5, &count))
            return false;
        for (uint32_t line = 0; count--;)
            if (!read_region(r, file, &line))
                return false;
    }
    return true;
}

/* A macro's use has the count of its first region. Macros come after the files that use them. */
static bool count_expansions(reading *r)
{
    r->first_counts.count = 0;
    if (!pfk_vec_reserve(&r->first_counts, r->file_indices.count))
        return false;
    memset(r->first_counts.items, 0, r->file_indices.count * sizeof(uint64_t));
    for (size_t i = r->regions.count; i--;) {
        region *each = &r->regions.items[i];
        if (each->expanded_file)
            each->count = r->first_counts.items[each->expanded_file - 1];
        r->first_counts.items[each->file] = each->count;
    }
    return true;
}

/* An expression has to have its number already. */
static struct pfk_count_operand operand_of(const reading *r, uint64_t count)
{
    uint32_t index = (uint32_t)(count >> TAG_BITS);
    if ((count & 3) < TAG_DIFFERENCE)
        return (struct pfk_count_operand){
            (count & 3) == TAG_COUNTER ? PFK_KEY_COUNTER : PFK_KEY_ZERO, index};
    return (struct pfk_count_operand){PFK_KEY_EXPRESSION, r->expressions.items[index].number - 1};
}

static expression *expression_of(const reading *r, uint64_t count)
{
    return (count & 3) >= TAG_DIFFERENCE ? &r->expressions.items[count >> TAG_BITS] : NULL;
}

/* Add the expressions that a count needs to the map, operands first, by depth-first search. */
static bool add_expressions(reading *r, uint64_t count)
{
    pfk_source_function *function = &r->map->functions.items[r->function - 1];
    if (!expression_of(r, count) || expression_of(r, count)->number)
        return true;
    r->stack.count = 0;
    bool ok = pfk_vec_push(&r->stack, count);
    while (ok && r->stack.count) {
        count = r->stack.items[r->stack.count - 1];
        expression *top = expression_of(r, count);
        size_t side = 0;
        top->number = OPEN;
        for (const expression *operand; side < 2; side++) {
            if (!(operand = expression_of(r, top->operands[side])))
                continue;
            if (operand->number == OPEN)
                return pfk_cursor_fail(&r->in, r->in.at, PFK_E_MALFORMED,
                                       "an expression contains itself");
            if (!operand->number)
                break;
        }
        if (side < 2) {
            ok = pfk_vec_push(&r->stack, top->operands[side]);
            continue;
        }
        pfk_count_expression added = {
            {operand_of(r, top->operands[0]), operand_of(r, top->operands[1])},
            (count & 3) == TAG_DIFFERENCE};
        ok = pfk_vec_push(&r->map->expressions, added);
        top->number = ++function->expression_count;
        r->stack.count--;
    }
    return allocated(r, ok);
}

static bool add_line(reading *r, const region *counted, uint32_t line, uint32_t column)
{
    if (!add_expressions(r, counted->count))
        return false;
    struct pfk_count_operand count = operand_of(r, counted->count);
    return allocated(r,
                     pfk_add_code_line(r->map, (pfk_code_line){r->function, count.key, count.index,
                                                               line, column, .copy = r->copy}));
}

/* The regions of the function's own file come first, in the order of their starts. */
static bool add_lines(reading *r)
{
    const region *regions = r->regions.items;
    pfk_ids open = {0};
    uint32_t first = regions->first_line;
    uint32_t last = first + PFK_MIN(regions->last_line - first, PFK_MAX_LINE);
    bool ok = true;
    for (uint32_t line = first, next = 0; ok && line <= last; line++) {
        while (open.count && regions[open.items[open.count - 1]].last_line < line)
            open.count--;
        const region *around = open.count ? &regions[open.items[open.count - 1]] : NULL;
        bool starts_skipped = false;
        for (uint32_t start = next; ok && next < r->regions.count && !regions[next].file &&
                                    regions[next].first_line <= line;
             next++) {
            const region *each = &regions[next];
            starts_skipped |= next == start && each->is_skipped;
            ok = allocated(r, pfk_vec_push(&open, next)) &&
                 (each->is_skipped || each->is_gap || add_line(r, each, line, each->column));
        }
        ok =
            ok && (!around || around->is_skipped || starts_skipped || add_line(r, around, line, 0));
    }
    free(open.items);
    return ok;
}

static bool read_function(reading *r, pfk_cursor *in)
{
    const uint8_t *start = in->at;
    uint64_t guid, hash, list_hash;
    uint32_t size;
    if (!pfk_take_u64(in, "name", &guid) || !pfk_take_u32(in, "size of a mapping", &size) ||
        !pfk_take_u64(in, "hash", &hash) || !pfk_take_u64(in, "file list", &list_hash) ||
        !take_padded(in, start, "mapping", size, &r->in))
        return false;
    /* Unused functions have a mapping and no record, and some have several mappings. */
    const uint64_t *name = guid ? pfk_table_find(&r->records, guid, hash) : NULL;
    if (!name || pfk_source_function_named(r->map, (uint32_t)*name, hash))
        return true;
    const uint64_t *list = pfk_table_find(&r->file_lists, 1, list_hash);
    if (!list)
        return pfk_cursor_fail(in, start, PFK_E_MALFORMED, "a function's list of files is missing");
    if (!read_mapping(r, (uint32_t)*list))
        return false;
    if (!r->regions.count || r->regions.items->file || !r->regions.items->first_line)
        return true;
    pfk_source_function function = {(uint32_t)*name, r->regions.items->first_line, hash,
                                    .file =
                                        r->files.items[(*list >> 32) + r->file_indices.items[0]],
                                    .first_expression = (uint32_t)r->map->expressions.count};
    r->function = pfk_declare_source_function(r->map, r->shapes->pool, &function);
    r->copy = r->function ? pfk_begin_record(r->map, r->function, r->function) : 0;
    return allocated(r, r->copy && count_expansions(r)) && add_lines(r);
}

static bool index_records(reading *r)
{
    const pfk_instr_profile *body = r->shapes->instr;
    uint64_t *guids = pfk_record_guids(r->shapes);
    bool ok = guids;
    for (size_t i = 0; ok && i < body->records.count; i++) {
        uint64_t *name =
            pfk_table_at(&r->records, PFK_MAX(guids[i], 1), body->records.items[i].key.hash);
        if ((ok = name))
            *name = body->records.items[i].key.name;
    }
    free(guids);
    return allocated(r, ok);
}

bool pfk_map_coverage(pfk_source_map *map, const pfk_profile *shapes, pfk_cursor files,
                      pfk_cursor functions)
{
    reading r = {map, shapes, .in = functions};
    bool ok = index_records(&r);
    while (ok && pfk_cursor_left(&files))
        ok = read_file_list(&r, &files);
    while (ok && pfk_cursor_left(&functions))
        ok = read_function(&r, &functions);
    free(r.records.entries);
    free(r.file_lists.entries);
    free(r.files.items);
    pfk_buffer_free(&r.unpacked);
    free(r.file_indices.items);
    free(r.expressions.items);
    free(r.regions.items);
    free(r.first_counts.items);
    free(r.stack.items);
    return ok;
}
