/*
 * DWARF alone does not always say which source function some code is of, or where it is entered:
 *
 * - The ranges of a split function have no order, and clang 14 to 19 list the cold one first.
 * - GCC gives no linkage names to C++ functions that are local to their file. With line tables
 *   only, no function has one.
 * - GCC gives no first line to a lambda.
 * - What LLVM outlines from a function is described as a new function without a first line.
 *
 * The symbol table, the line table and the pseudo probes supply the rest.
 */
#include "program/dwarf/source_functions.h"

#include "base/memory/table.h"
#include "model/suffixes.h"

typedef struct resolver {
    pfk_pool *pool;
    const pfk_image *image;
    PFK_VEC(pfk_sort_item) symbols;  /* by address: an index into the image's symbols */
    PFK_VEC(pfk_sort_item) inlinees; /* by caller's name and call probe: the callee's name */
    pfk_table member_lines;          /* by a split unit or else by 1, and by a declaration's id */
    /* Of the current unit. */
    pfk_table corrections; /* by a declaration's id: the name and first line that it should have */
    pfk_table first_lines; /* by name; filled when first needed */
} resolver;

/* What the symbols at one address say of the code there. */
typedef struct symbol_evidence {
    bool has_symbol;
    pfk_symbol_kind kind;
    const char *mangled; /* the first symbol of C++ or Rust, unless one has the name in DWARF */
} symbol_evidence;

static symbol_evidence symbols_at(const resolver *job, uint64_t address, const pfk_interned *name)
{
    symbol_evidence found = {0};
    const pfk_sort_item *sorted = job->symbols.items;
    for (size_t i = pfk_count_below(sorted, job->symbols.count, address);
         i < job->symbols.count && sorted[i].key == address; i++) {
        const char *symbol = job->image->symbols.items[sorted[i].value].name;
        pfk_parsed_symbol parsed = pfk_parse_symbol(symbol, strlen(symbol));
        if (parsed.size == name->size && !memcmp(symbol, name->bytes, name->size))
            return (symbol_evidence){true, parsed.kind};
        found.kind = found.has_symbol ? PFK_MIN(found.kind, parsed.kind) : parsed.kind;
        found.has_symbol = true;
        if (!found.mangled && symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R'))
            found.mangled = symbol;
    }
    return found;
}

/*
 * How unlike an entry the start of a range is. Where local symbols were discarded, the best guide
 * is that a function's first instruction is on or just after its first line.
 */
static uint64_t distance_from_entry(const pfk_unit *unit, const pfk_declaration *function,
                                    uint64_t address, symbol_evidence symbols)
{
    if (symbols.has_symbol)
        return symbols.kind == PFK_FRAGMENT ? UINT64_MAX - 1 : 0;
    const pfk_line_row *row = pfk_row_at(&unit->lines, address, NULL);
    return 1ULL + (row ? pfk_row_first_line(row) - function->line : UINT32_MAX);
}

static symbol_evidence find_entry(const resolver *job, const pfk_unit *unit,
                                  pfk_subprogram *subprogram)
{
    const pfk_declaration *function = &unit->scopes.items[subprogram->first_scope].function;
    const pfk_scope_range *spans = unit->spans.items + subprogram->first_span;
    symbol_evidence at_entry = {0};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; least && i < subprogram->span_count && !spans[i].scope; i++) {
        uint64_t start = spans[i].range.start;
        symbol_evidence symbols = symbols_at(job, start, pfk_name_entry(job->pool, function->name));
        uint64_t distance = distance_from_entry(unit, function, start, symbols);
        if (distance < least) {
            least = distance;
            at_entry = symbols;
            subprogram->entry = start;
        }
    }
    subprogram->is_outlined = at_entry.kind != PFK_WHOLE_FUNCTION;
    return at_entry;
}

static bool correct(resolver *job, const pfk_declaration *function, uint32_t name, uint32_t line)
{
    uint64_t *correction = name ? pfk_table_at(&job->corrections, 1, function->id) : NULL;
    if (correction && !*correction)
        *correction = pfk_pair(name, line);
    return correction;
}

static bool list_first_lines(resolver *job, const pfk_unit *unit)
{
    for (size_t i = 0; i < unit->scopes.count; i++) {
        const pfk_declaration *function = &unit->scopes.items[i].function;
        uint64_t *line = pfk_table_at(&job->first_lines, function->name, 0);
        if (!line)
            return false;
        *line = *line ? *line : function->line;
    }
    return true;
}

/*
 * LLVM names outlined code after the function that it is from. A known suffix, as in f.cold.1, is
 * gone by now, but one such as in f.1.for.body is not.
 */
static bool rejoin_outlined(resolver *job, const pfk_unit *unit, pfk_subprogram *subprogram)
{
    const pfk_declaration *function = &unit->scopes.items[subprogram->first_scope].function;
    const pfk_interned *name = pfk_name_entry(job->pool, function->name);
    size_t size =
        subprogram->is_outlined ? name->size : pfk_size_before_last_dot(name->bytes, name->size);
    if (size && !job->first_lines.count && !list_first_lines(job, unit))
        return false;
    for (; size; size = pfk_size_before_last_dot(name->bytes, size)) {
        uint32_t source = pfk_interner_find(&job->pool->names, PFK_NAME_STRING, name->bytes, size);
        const uint64_t *line = source ? pfk_table_find(&job->first_lines, source, 0) : NULL;
        if (line && (*line || unit->lacks_first_lines)) {
            subprogram->is_outlined = true;
            return correct(job, function, source, (uint32_t)*line);
        }
    }
    return true;
}

/* With -g1 there are no classes to take a lambda's first line from, but its code starts on it. */
static uint32_t first_line_at(const pfk_unit *unit, uint64_t address)
{
    const pfk_line_row *row = pfk_row_at(&unit->lines, address, NULL);
    return row ? pfk_row_first_line(row) : 0;
}

static bool resolve_subprogram(resolver *job, const pfk_unit *unit, pfk_subprogram *subprogram)
{
    const pfk_declaration *function = &unit->scopes.items[subprogram->first_scope].function;
    symbol_evidence symbols = find_entry(job, unit, subprogram);
    bool takes_symbol = !function->has_linkage_name && symbols.mangled;
    bool takes_row = !function->line && unit->gcc_version && !subprogram->is_outlined;
    if (!takes_symbol && !takes_row)
        return function->line || rejoin_outlined(job, unit, subprogram);
    return correct(job, function,
                   takes_symbol ? pfk_function_of_symbol(job->pool, symbols.mangled)
                                : function->name,
                   takes_row ? first_line_at(unit, subprogram->entry) : function->line);
}

/* Inlined copies share the declaration of the out-of-line code, and so get its name too. */
static void apply_corrections(const resolver *job, pfk_unit *unit)
{
    for (size_t i = 0; job->corrections.count && i < unit->scopes.count; i++) {
        pfk_declaration *function = &unit->scopes.items[i].function;
        const uint64_t *correction = pfk_table_find(&job->corrections, 1, function->id);
        if (correction) {
            function->name = (uint32_t)(*correction >> 32);
            function->line = (uint32_t)*correction;
        }
    }
}

/* A promoted indirect call has several inlinees. A linkage name contains the plain one. */
static uint32_t probed_inlinee(const resolver *job, uint32_t caller, const pfk_scope *call)
{
    uint64_t key = pfk_pair(caller, pfk_probe_in(call->call_discriminator));
    const pfk_sort_item *inlinees = job->inlinees.items;
    const pfk_interned *plain = pfk_name_entry(job->pool, call->function.name);
    size_t first = pfk_count_below(inlinees, job->inlinees.count, key);
    size_t end = pfk_count_below(inlinees, job->inlinees.count, key + 1);
    for (size_t i = first; i < end; i++) {
        const pfk_interned *name = pfk_name_entry(job->pool, (uint32_t)inlinees[i].value);
        if (end == first + 1 || memmem(name->bytes, name->size, plain->bytes, plain->size))
            return (uint32_t)inlinees[i].value;
    }
    return call->function.name;
}

static void name_inlinees_by_probes(const resolver *job, pfk_unit *unit)
{
    for (size_t i = 0; i < unit->subprograms.count; i++) {
        pfk_scope *scopes = unit->scopes.items + unit->subprograms.items[i].first_scope;
        for (size_t j = 1; j < unit->subprograms.items[i].scope_count; j++)
            scopes[j].function.name =
                probed_inlinee(job, scopes[scopes[j].parent].function.name, &scopes[j]);
    }
}

static bool list_probed_inlinees(resolver *job, const pfk_probes *probes)
{
    const pfk_probe_node *nodes = probes->nodes.items;
    pfk_table listed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < probes->nodes.count; i++) {
        if (nodes[i].parent == PFK_NO_PARENT || !nodes[i].site)
            continue;
        pfk_sort_item call = {pfk_pair(nodes[nodes[i].parent].name, nodes[i].site), nodes[i].name};
        uint64_t *times = pfk_table_at(&listed, call.key, call.value);
        ok = times && ((*times)++ || pfk_vec_push(&job->inlinees, call));
    }
    free(listed.entries);
    return ok && pfk_sort(job->inlinees.items, job->inlinees.count);
}

/* After link-time optimisation, a class may be in another unit than the code of its members. */
static uint64_t id_space_of(const pfk_unit *unit)
{
    return unit->is_split ? (uintptr_t)unit : 1;
}

static bool list_member_lines(resolver *job, const pfk_unit *unit)
{
    for (size_t i = 0; i < unit->member_lines.count; i++) {
        pfk_member_line member = unit->member_lines.items[i];
        uint64_t *line = pfk_table_at(&job->member_lines, id_space_of(unit), member.id);
        if (!line)
            return false;
        *line = member.line;
    }
    return true;
}

static void apply_member_lines(const resolver *job, pfk_unit *unit)
{
    for (size_t i = 0; unit->gcc_version && i < unit->scopes.count; i++) {
        pfk_declaration *function = &unit->scopes.items[i].function;
        const uint64_t *line =
            function->line ? NULL
                           : pfk_table_find(&job->member_lines, id_space_of(unit), function->id);
        if (line)
            function->line = (uint32_t)*line;
    }
}

static bool resolve_unit(resolver *job, pfk_unit *unit)
{
    job->corrections = job->first_lines = (pfk_table){0};
    apply_member_lines(job, unit);
    bool ok = true;
    for (size_t i = 0; ok && i < unit->subprograms.count; i++)
        ok = resolve_subprogram(job, unit, &unit->subprograms.items[i]);
    apply_corrections(job, unit);
    if (unit->lacks_first_lines && job->inlinees.count)
        name_inlinees_by_probes(job, unit);
    free(job->corrections.entries);
    free(job->first_lines.entries);
    return ok;
}

bool pfk_resolve_source_functions(pfk_debug_info *info, pfk_pool *pool, const pfk_image *image,
                                  const pfk_probes *probes)
{
    resolver job = {pool, image};
    bool needs_probes = false;
    bool ok = true;
    for (size_t i = 0; ok && i < info->unit_count; i++) {
        needs_probes |= info->units[i].lacks_first_lines;
        ok = list_member_lines(&job, &info->units[i]);
    }
    ok = ok && (!needs_probes || list_probed_inlinees(&job, probes));
    for (size_t i = 0; ok && i < image->symbols.count; i++)
        ok = pfk_vec_push(&job.symbols, (pfk_sort_item){image->symbols.items[i].address, i});
    ok = ok && pfk_sort(job.symbols.items, job.symbols.count);
    for (size_t i = 0; ok && i < info->unit_count; i++)
        ok = resolve_unit(&job, &info->units[i]);
    free(job.symbols.items);
    free(job.inlinees.items);
    free(job.member_lines.entries);
    return ok;
}
