/*
 * Function discovery as the compiler sees it: DWARF's subprograms claim their ranges first, and
 * symbols claim what is left.
 */
#include "program/elf/symbol_index.h"

#include "model/suffixes.h"
#include "program/dwarf/source_functions.h"
#include "program/elf/claims.h"

enum {
    PLT_STUB_SIZE = 24
};

void pfk_symbol_index_free(pfk_symbol_index *symbol_index)
{
    pfk_image_free(&symbol_index->image);
    pfk_debug_info_free(&symbol_index->debug);
    pfk_probes_free(&symbol_index->probes);
    free(symbol_index->binary_functions.items);
    free(symbol_index->ranges.items);
    free(symbol_index->callees.items);
    free(symbol_index->is_noreturn);
}

typedef struct discovery {
    pfk_symbol_index *symbol_index;
    pfk_code_claims claims;
    /* By address: the unit of each line sequence, for the units that lack first lines. */
    PFK_VEC(pfk_sort_item) sequences;
} discovery;

static bool add_claim(discovery *job, pfk_range range)
{
    return pfk_claim_code(&job->claims, range, job->symbol_index->binary_functions.count - 1);
}

/* The probes' name wins, since it is the one that a probe profile has to have. */
static bool add_function(pfk_symbol_index *symbol_index, pfk_binary_function binary_function)
{
    const pfk_probes *probes = &symbol_index->probes;
    const pfk_sort_item *probed =
        pfk_find_key(probes->entries.items, probes->entries.count, binary_function.entry);
    if (probed)
        binary_function.name = (uint32_t)probed->value;
    return binary_function.name && pfk_vec_push(&symbol_index->binary_functions, binary_function);
}

static bool claim_subprograms(discovery *job, const pfk_unit *unit)
{
    for (size_t i = 0; i < unit->subprograms.count; i++) {
        const pfk_subprogram *subprogram = &unit->subprograms.items[i];
        pfk_binary_function binary_function = {.name = subprogram->own.function.name,
                                               .entry = subprogram->entry,
                                               .unit = unit,
                                               .subprogram = subprogram,
                                               .is_outlined = subprogram->is_outlined,
                                               .lacks_lines = unit->lacks_first_lines};
        if (!add_function(job->symbol_index, binary_function))
            return false;
        for (size_t j = 0; j < subprogram->range_count; j++)
            if (!add_claim(job, unit->ranges.items[subprogram->first_range + j]))
                return false;
    }
    return true;
}

static bool list_sequences(discovery *job)
{
    const pfk_debug_info *debug = &job->symbol_index->debug;
    for (size_t i = 0; i < debug->unit_count; i++) {
        if (!debug->units[i].lacks_first_lines)
            continue;
        const pfk_line_table *lines = pfk_lines_of(&debug->units[i]);
        for (size_t j = 0; j < lines->sequences.count; j++)
            if (!pfk_vec_push(&job->sequences, (pfk_sort_item){lines->sequences.items[j].key, i}))
                return false;
    }
    return pfk_sort(job->sequences.items, job->sequences.count);
}

/* By either of rustc's manglings. Its allocator shims never have debug information. */
static bool is_rust_function(const char *symbol)
{
    enum {
        HASH_SIZE = sizeof "17h0123456789abcdefE" - 1
    };
    size_t size = pfk_parse_symbol(symbol, strlen(symbol)).size;
    if (!strncmp(symbol, "_R", 2))
        return symbol[2] && strchr("CINMXY", symbol[2]) && strstr(symbol, "Cs") &&
               !strstr(symbol, "7___rustc");
    return !strncmp(symbol, "_ZN", 3) && size > HASH_SIZE &&
           !strncmp(symbol + size - HASH_SIZE, "17h", 3) && symbol[size - 1] == 'E';
}

/*
 * With line tables only, DWARF has no entry for a function into which nothing was inlined. A Rust
 * program without any debug information still has that of the standard library, so that the file as
 * a whole does not show the lack.
 */
static bool symbol_lacks_lines(const discovery *job, const pfk_symbol *symbol)
{
    const pfk_sort_item *sequences = job->sequences.items;
    size_t before = pfk_count_below(sequences, job->sequences.count, symbol->address + 1);
    return is_rust_function(symbol->name) ||
           (before &&
            pfk_row_at(pfk_lines_of(&job->symbol_index->debug.units[sequences[before - 1].value]),
                       symbol->address, NULL));
}

static bool claim_symbols(discovery *job)
{
    pfk_symbol_index *symbol_index = job->symbol_index;
    for (size_t i = 0; i < symbol_index->image.symbols.count; i++) {
        const pfk_symbol *symbol = &symbol_index->image.symbols.items[i];
        pfk_range range = {symbol->address, symbol->address + symbol->size};
        if (range.end <= range.start || symbol->is_resolver || pfk_is_claimed(&job->claims, range))
            continue;
        pfk_parsed_symbol parsed = pfk_parse_symbol(symbol->name, strlen(symbol->name));
        pfk_binary_function binary_function = {
            pfk_intern_string(symbol_index->pool, symbol->name, parsed.size), .entry = range.start,
            .is_outlined = parsed.kind != PFK_WHOLE_FUNCTION,
            .lacks_lines = symbol_lacks_lines(job, symbol)};
        if (!add_function(symbol_index, binary_function) || !add_claim(job, range))
            return false;
    }
    return true;
}

/* Give the binary functions their ranges, and drop those that are left with none. */
static bool assign_ranges(const discovery *job)
{
    pfk_symbol_index *symbol_index = job->symbol_index;
    const pfk_code_claim *claims = job->claims.list.items;
    size_t count = job->claims.granted;
    pfk_sort_item *order = pfk_allocate(count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (pfk_sort_item){claims[i].function, i};
    bool ok = order && pfk_sort(order, count) && pfk_vec_reserve(&symbol_index->ranges, count);
    size_t kept = 0;
    for (size_t i = 0; ok && i < count;) {
        uint64_t index = order[i].key;
        pfk_binary_function binary_function = symbol_index->binary_functions.items[index];
        binary_function.first_range = i;
        for (; i < count && order[i].key == index; i++, binary_function.range_count++)
            symbol_index->ranges.items[symbol_index->ranges.count++] = claims[order[i].value].range;
        symbol_index->binary_functions.items[kept++] = binary_function;
    }
    symbol_index->binary_functions.count = kept;
    free(order);
    return ok;
}

/* A symbol without a size, such as that of an assembly function, can still be called. */
static bool name_callees(pfk_symbol_index *symbol_index)
{
    for (size_t i = 0; i < symbol_index->binary_functions.count; i++) {
        const pfk_binary_function *binary_function = &symbol_index->binary_functions.items[i];
        if (!pfk_vec_push(&symbol_index->callees,
                          (pfk_sort_item){binary_function->entry, binary_function->name}))
            return false;
    }
    for (size_t i = 0; i < symbol_index->image.symbols.count; i++) {
        const pfk_symbol *symbol = &symbol_index->image.symbols.items[i];
        if (symbol->size)
            continue;
        uint32_t name = pfk_function_of_symbol(symbol_index->pool, symbol->name);
        if (!name || !pfk_vec_push(&symbol_index->callees, (pfk_sort_item){symbol->address, name}))
            return false;
    }
    return pfk_sort(symbol_index->callees.items, symbol_index->callees.count);
}

static bool mark_noreturn(pfk_symbol_index *symbol_index)
{
    symbol_index->name_end = pfk_interner_end(&symbol_index->pool->names);
    symbol_index->is_noreturn = pfk_allocate_zeroed(symbol_index->name_end, 1);
    for (size_t i = 0; symbol_index->is_noreturn && i < symbol_index->debug.unit_count; i++)
        for (size_t j = 0; j < symbol_index->debug.units[i].noreturn.count; j++)
            symbol_index->is_noreturn[symbol_index->debug.units[i].noreturn.items[j]] = true;
    return symbol_index->is_noreturn;
}

bool pfk_discover_binary_functions(pfk_symbol_index *symbol_index, unsigned threads)
{
    discovery job = {symbol_index};
    bool ok = pfk_resolve_source_functions(&symbol_index->debug, &symbol_index->image,
                                           &symbol_index->probes, threads) &&
              list_sequences(&job);
    for (size_t i = 0; ok && i < symbol_index->debug.unit_count; i++)
        ok = claim_subprograms(&job, &symbol_index->debug.units[i]);
    ok = ok && pfk_grant_claims(&job.claims, PFK_DROP_LATER_CLAIM) && claim_symbols(&job) &&
         pfk_grant_claims(&job.claims, PFK_DROP_LATER_CLAIM) && assign_ranges(&job) &&
         name_callees(symbol_index) && mark_noreturn(symbol_index);
    free(job.claims.list.items);
    free(job.sequences.items);
    return ok;
}

typedef struct preloading {
    const pfk_symbol_index *symbol_index;
    const uint8_t *wanted;
} preloading;

/* Binary functions ascend by unit. The first of a unit's reads them all, so no thread waits. */
static bool preload_unit(void *context, unsigned worker, size_t first)
{
    (void)worker;
    const preloading *job = context;
    const pfk_binary_function *functions = job->symbol_index->binary_functions.items;
    const pfk_unit *unit = functions[first].unit;
    if (!unit || (first && functions[first - 1].unit == unit))
        return true;
    for (size_t i = first;
         i < job->symbol_index->binary_functions.count && functions[i].unit == unit; i++) {
        if (job->wanted && !job->wanted[functions[i].name])
            continue;
        pfk_inlining_of(&functions[i]);
        pfk_lines_of(unit);
    }
    return true;
}

void pfk_preload_debug_info(const pfk_symbol_index *symbol_index, const uint8_t *wanted,
                            unsigned threads)
{
    bool cannot_fail = pfk_for_each_item(symbol_index->binary_functions.count, 8, threads,
                                         preload_unit, &(preloading){symbol_index, wanted});
    (void)cannot_fail;
}

/* The slot that a stub jumps through, in `*slot`. */
static bool read_stub(const pfk_image *image, uint64_t address, pfk_instructions *scratch,
                      uint64_t *slot)
{
    scratch->count = 0;
    if (!pfk_decode(image, address, address + PLT_STUB_SIZE, scratch))
        return false;
    for (size_t i = 0; i < scratch->count && !*slot; i++)
        *slot = scratch->items[i].reference;
    return true;
}

bool pfk_callee_of(const pfk_symbol_index *symbol_index, const pfk_instruction *instruction,
                   pfk_instructions *scratch, uint32_t *name)
{
    const pfk_sort_item *own =
        pfk_find_key(symbol_index->callees.items, symbol_index->callees.count, instruction->target);
    *name = own && instruction->target ? (uint32_t)own->value : 0;
    if (*name)
        return true;
    uint64_t slot = instruction->reference;
    const pfk_area *area = pfk_area_at(&symbol_index->image, instruction->target);
    if (area && area->is_plt &&
        !read_stub(&symbol_index->image, instruction->target, scratch, &slot))
        return false;
    const pfk_import *import = pfk_import_at(&symbol_index->image, slot);
    if (import)
        *name = pfk_function_of_symbol(symbol_index->pool, import->name);
    return *name || !import;
}

/* The debug information seldom declares the functions of the C and C++ run time. */
bool pfk_is_noreturn(const pfk_symbol_index *symbol_index, uint32_t name)
{
    if (!name || (name < symbol_index->name_end && symbol_index->is_noreturn[name]))
        return name;
    const pfk_interned *entry = pfk_name_entry(symbol_index->pool, name);
    return pfk_is_known_noreturn(entry->bytes, entry->size);
}
