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
    pfk_unit *units;
    PFK_VEC(pfk_sort_item) symbols;  /* by address: an index into the image's symbols */
    PFK_VEC(pfk_sort_item) inlinees; /* by caller's name and call probe: the callee's name */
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
    const pfk_line_row *row = pfk_row_at(pfk_lines_of(unit), address, NULL);
    return 1ULL + (row ? pfk_row_first_line(row) - function->line : UINT32_MAX);
}

static symbol_evidence find_entry(const resolver *job, const pfk_unit *unit,
                                  pfk_subprogram *subprogram)
{
    const pfk_declaration *function = &subprogram->own.function;
    const pfk_range *ranges = unit->ranges.items + subprogram->first_range;
    symbol_evidence at_entry = {0};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; least && i < subprogram->range_count; i++) {
        uint64_t start = ranges[i].start;
        symbol_evidence symbols = symbols_at(job, start, pfk_name_entry(job->pool, function->name));
        uint64_t distance =
            subprogram->range_count > 1 ? distance_from_entry(unit, function, start, symbols) : 0;
        if (distance < least) {
            least = distance;
            at_entry = symbols;
            subprogram->entry = start;
        }
    }
    subprogram->is_outlined = at_entry.kind != PFK_WHOLE_FUNCTION;
    return at_entry;
}

static bool correct(pfk_unit *unit, const pfk_declaration *function, uint32_t name, uint32_t line)
{
    uint64_t *correction = name ? pfk_table_at(&unit->corrections, 1, function->id) : NULL;
    if (correction && !*correction)
        *correction = pfk_pair(name, line);
    return correction;
}

/* By name. This reads all of the unit. */
static bool list_first_lines(const pfk_unit *unit, pfk_table *first_lines)
{
    for (size_t i = 0; i < unit->subprograms.count; i++) {
        const pfk_inlining *inlining = pfk_inlining_in(unit, &unit->subprograms.items[i]);
        for (size_t j = 0; j < inlining->scope_count; j++) {
            const pfk_declaration *function = &inlining->scopes[j].function;
            uint64_t *line = pfk_table_at(first_lines, function->name, 0);
            if (!line)
                return false;
            *line = *line ? *line : function->line;
        }
    }
    return true;
}

/* Most units of C++ have these. Their names have dots, and they have no first lines. */
static bool is_static_initializer(const char *name)
{
    return !strncmp(name, "_GLOBAL__", strlen("_GLOBAL__")) ||
           !strncmp(name, "__cxx_global_", strlen("__cxx_global_"));
}

/*
 * LLVM names outlined code after the function that it is from. A known suffix, as in f.cold.1, is
 * gone by now, but one such as in f.1.for.body is not.
 */
static bool rejoin_outlined(const resolver *job, pfk_unit *unit, pfk_subprogram *subprogram,
                            pfk_table *first_lines)
{
    const pfk_declaration *function = &subprogram->own.function;
    const pfk_interned *name = pfk_name_entry(job->pool, function->name);
    size_t size =
        subprogram->is_outlined ? name->size : pfk_size_before_last_dot(name->bytes, name->size);
    if (!size || (!unit->lacks_first_lines && is_static_initializer(name->bytes)))
        return true;
    if (!first_lines->count && !list_first_lines(unit, first_lines))
        return false;
    for (; size; size = pfk_size_before_last_dot(name->bytes, size)) {
        uint32_t source = pfk_interner_find(&job->pool->names, PFK_NAME_STRING, name->bytes, size);
        const uint64_t *line = source ? pfk_table_find(first_lines, source, 0) : NULL;
        if (line && (*line || unit->lacks_first_lines)) {
            subprogram->is_outlined = true;
            return correct(unit, function, source, (uint32_t)*line);
        }
    }
    return true;
}

/* With -g1 there are no classes to take a lambda's first line from, but its code starts on it. */
static uint32_t first_line_at(const pfk_unit *unit, uint64_t address)
{
    const pfk_line_row *row = pfk_row_at(pfk_lines_of(unit), address, NULL);
    return row ? pfk_row_first_line(row) : 0;
}

static bool resolve_subprogram(const resolver *job, pfk_unit *unit, pfk_subprogram *subprogram,
                               pfk_table *first_lines)
{
    const pfk_declaration *function = &subprogram->own.function;
    symbol_evidence symbols = find_entry(job, unit, subprogram);
    bool takes_symbol = !function->has_linkage_name && symbols.mangled;
    bool takes_row = !function->line && unit->gcc_version && !subprogram->is_outlined;
    if (!takes_symbol && !takes_row)
        return function->line || rejoin_outlined(job, unit, subprogram, first_lines);
    return correct(unit, function,
                   takes_symbol ? pfk_function_of_symbol(job->pool, symbols.mangled)
                                : function->name,
                   takes_row ? first_line_at(unit, subprogram->entry) : function->line);
}

/*
 * Inlined copies share the declaration of the out-of-line code, and so get its name too. Those that
 * are read later are corrected then.
 */
static void apply_corrections(pfk_unit *unit)
{
    for (size_t i = 0; unit->corrections.count && i < unit->subprograms.count; i++) {
        pfk_subprogram *subprogram = &unit->subprograms.items[i];
        pfk_correct_declaration(unit, &subprogram->own.function);
        for (size_t j = 0; j < subprogram->inlining.scope_count; j++)
            pfk_correct_declaration(unit, &subprogram->inlining.scopes[j].function);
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
        const pfk_inlining *inlining = pfk_inlining_in(unit, &unit->subprograms.items[i]);
        pfk_scope *scopes = inlining->scopes;
        for (size_t j = 1; j < inlining->scope_count; j++)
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

static bool resolve_unit(void *context, unsigned worker, size_t index)
{
    (void)worker;
    const resolver *job = context;
    pfk_unit *unit = &job->units[index];
    pfk_table first_lines = {0}; /* filled when first needed */
    bool ok = true;
    for (size_t i = 0; ok && i < unit->subprograms.count; i++)
        ok = resolve_subprogram(job, unit, &unit->subprograms.items[i], &first_lines);
    apply_corrections(unit);
    if (unit->lacks_first_lines && job->inlinees.count)
        name_inlinees_by_probes(job, unit);
    free(first_lines.entries);
    return ok;
}

bool pfk_resolve_source_functions(pfk_debug_info *info, const pfk_image *image,
                                  const pfk_probes *probes, unsigned threads)
{
    resolver job = {info->pool, image, info->units};
    bool needs_probes = false;
    for (size_t i = 0; i < info->unit_count; i++)
        needs_probes |= info->units[i].lacks_first_lines;
    bool ok = !needs_probes || list_probed_inlinees(&job, probes);
    for (size_t i = 0; ok && i < image->symbols.count; i++)
        ok = pfk_vec_push(&job.symbols, (pfk_sort_item){image->symbols.items[i].address, i});
    ok = ok && pfk_sort(job.symbols.items, job.symbols.count) &&
         pfk_for_each_item(info->unit_count, 1, threads, resolve_unit, &job);
    free(job.symbols.items);
    free(job.inlinees.items);
    return ok;
}
