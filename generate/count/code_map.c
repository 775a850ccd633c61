/*
 * Decoding code on demand, by linear sweep from the nearest symbol, into one mark for each byte.
 */
#include "generate/count/code_map.h"

enum {
    LONGEST_INSTRUCTION = 15,
    LOCK_PREFIX = 0xf0,
    PROLOGUE_LENGTH = 2,
    LONGEST_RUN = UINT32_MAX >> PFK_RUN_SHIFT,
};

static bool add_start(pfk_code_map *map, uint64_t address)
{
    return pfk_vec_push(&map->starts, (pfk_sort_item){address});
}

static bool list_ranges(pfk_code_map *map, bool from_symbols)
{
    const pfk_symbol_index *symbol_index = map->symbol_index;
    for (uint32_t i = 0; i < symbol_index->binary_functions.count; i++) {
        const pfk_binary_function *binary_function = &symbol_index->binary_functions.items[i];
        /* Samples in code that lacks lines are counted so that they can be reported. */
        bool is_listed = binary_function->unit || from_symbols ||
                         (!map->by_probe && binary_function->lacks_lines);
        for (uint32_t j = 0; j < binary_function->range_count && is_listed; j++) {
            uint32_t index = (uint32_t)binary_function->first_range + j;
            pfk_range range = symbol_index->ranges.items[index];
            if (pfk_pc_of(map, range.start) &&
                !(pfk_vec_push(&map->ranges, (pfk_sort_item){range.start, pfk_pair(i, index)}) &&
                  add_start(map, range.start)))
                return false;
        }
    }
    for (size_t i = 0; i < symbol_index->image.symbols.count; i++)
        if (!add_start(map, symbol_index->image.symbols.items[i].address))
            return false;
    return pfk_sort(map->ranges.items, map->ranges.count) &&
           pfk_sort(map->starts.items, map->starts.count);
}

/* The kernel puts a module's .init sections elsewhere, and frees them once they have run. */
pfk_range pfk_extent_of_code(const pfk_elf *file)
{
    pfk_range extent = {UINT64_MAX, 0};
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);) {
        const GElf_Shdr *header = &section.header;
        if (header->sh_type != SHT_PROGBITS || !header->sh_size ||
            ~header->sh_flags & (SHF_ALLOC | SHF_EXECINSTR) ||
            (file->header.e_type == ET_REL && !strncmp(section.name, ".init", strlen(".init"))))
            continue;
        extent.start = PFK_MIN(extent.start, header->sh_addr);
        extent.end = PFK_MAX(extent.end, pfk_saturating_add(header->sh_addr, header->sh_size));
    }
    return extent;
}

bool pfk_map_code(pfk_code_map *map, const pfk_symbol_index *symbol_index, pfk_range code,
                  const pfk_generate_options *options, pfk_error *err)
{
    *map = (pfk_code_map){symbol_index, symbol_index->probes.descriptors.count && !options->by_line,
                          .origin = code.start - PFK_FIRST_PC};
    uint64_t size = code.end - code.start;
    if (size > INT32_MAX)
        return pfk_fail(err, PFK_E_LIMIT, "the code is spread over more than 2 GiB of addresses");
    map->end = (pfk_pc)size + PFK_FIRST_PC;
    /* calloc() leaves alone the pages of code that never runs. */
    map->marks = calloc((size_t)map->end + 1, sizeof *map->marks);
    if (!map->marks || !list_ranges(map, map->by_probe && !options->only_debug_functions))
        return pfk_fail_memory(err);
    map->marks[PFK_OUTSIDE] = map->marks[PFK_LOST_CALL] = PFK_NOT_CODE;
    return true;
}

void pfk_code_map_free(pfk_code_map *map)
{
    free((void *)map->marks);
    free(map->starts.items);
    free(map->ranges.items);
    free(map->patched.entries);
}

const pfk_sort_item *pfk_function_range_at(const pfk_code_map *map, pfk_pc pc)
{
    uint64_t address = map->origin + pc;
    size_t before =
        pc < PFK_FIRST_PC ? 0 : pfk_count_below(map->ranges.items, map->ranges.count, address + 1);
    const pfk_sort_item *range = before ? &map->ranges.items[before - 1] : NULL;
    return range && address < pfk_addresses_of(map, range).end ? range : NULL;
}

static pfk_mark_kind kind_of(const pfk_instruction *instruction)
{
    switch (instruction->effect) {
    case PFK_CALLS:
        return PFK_CALL;
    case PFK_JUMPS:
        return instruction->target ? PFK_DIRECT_JUMP : PFK_INDIRECT_JUMP;
    case PFK_UNDECODED:
        return PFK_NOT_CODE;
    default:
        return instruction->returns ? PFK_RETURN : PFK_PLAIN;
    }
}

/* LLVM takes a lock prefix for an instruction, and its totals count instructions. */
static void mark_kinds(const pfk_code_map *map, const pfk_instructions *code, uint8_t *marks)
{
    const pfk_image *image = &map->symbol_index->image;
    size_t size;
    const uint8_t *bytes = pfk_bytes_at(image, code->items[0].address, &size);
    for (size_t i = 0, at = 0; i < code->count; at += code->items[i++].size) {
        const pfk_instruction *instruction = &code->items[i];
        memset(marks + at, PFK_MID_INSTRUCTION, instruction->size);
        bool locks = !image->is_aarch64 && bytes[at] == LOCK_PREFIX && instruction->size > 1;
        marks[at] = PFK_PLAIN;
        marks[at + locks] = (uint8_t)kind_of(instruction);
        if (map->patched.count &&
            (pfk_table_find(&map->patched, PFK_PATCHED_AT, instruction->address) ||
             pfk_table_find(&map->patched, PFK_PATCHED_TO, instruction->target)))
            marks[at] |= PFK_IS_PATCHED;
        if (map->return_thunk && instruction->target == map->return_thunk &&
            instruction->effect == PFK_JUMPS)
            marks[at] = PFK_RETURN;
    }
}

static void mark_prologues(uint8_t *marks, size_t size, bool starts_function)
{
    size_t prologue = starts_function ? PROLOGUE_LENGTH : 0;
    for (size_t at = 0, previous = 0; at < size; at++) {
        if ((marks[at] & PFK_KIND_BITS) < PFK_PLAIN)
            continue;
        if (marks[at] == PFK_RETURN) {
            marks[at] |= PFK_IN_PROLOGUE;
            marks[previous] |= PFK_IN_PROLOGUE;
        }
        if (prologue) {
            marks[at] |= PFK_IN_PROLOGUE;
            prologue--;
        }
        previous = at;
    }
}

static bool is_described(const pfk_code_map *map, const pfk_sort_item *range)
{
    if (!map->by_probe)
        return range || map->counts_traces;
    return range && pfk_has_probes_in(&map->symbol_index->probes, pfk_addresses_of(map, range));
}

/* Threads that race here store the same values. */
static void publish(pfk_code_map *map, pfk_pc first, const uint8_t *marks, size_t size,
                    uint32_t flags)
{
    for (size_t at = size, stop = size; at--;) {
        if ((marks[at] & PFK_KIND_BITS) >= PFK_DIRECT_JUMP && !(marks[at] & PFK_IS_PATCHED))
            stop = at;
        uint32_t run = (uint32_t)PFK_MIN(stop - at, LONGEST_RUN);
        atomic_store_explicit(&map->marks[first + at], marks[at] | flags | run << PFK_RUN_SHIFT,
                              memory_order_relaxed);
    }
}

static bool decode_stretch(pfk_code_map *map, uint64_t start, uint64_t end)
{
    pfk_instructions code = {0};
    uint8_t *marks = malloc(end - start);
    bool ok = marks && pfk_decode(&map->symbol_index->image, start, end, &code);
    if (ok && code.count) {
        pfk_pc first = pfk_pc_of(map, start);
        const pfk_sort_item *range = pfk_function_range_at(map, first);
        memset(marks, PFK_NOT_CODE, end - start);
        mark_kinds(map, &code, marks);
        mark_prologues(marks, end - start, range && range->key == start);
        publish(map, first, marks, end - start, is_described(map, range) ? PFK_DESCRIBED : 0);
    }
    free(marks);
    free(code.items);
    return ok;
}

uint32_t pfk_decode_mark(pfk_code_map *map, pfk_pc pc)
{
    uint64_t address = map->origin + pc;
    const pfk_area *area = pfk_area_at(&map->symbol_index->image, address);
    const pfk_sort_item *starts = map->starts.items;
    size_t next = pfk_count_below(starts, map->starts.count, address + 1);
    if (area && area->is_code && !area->is_plt && next && starts[next - 1].key >= area->address &&
        pfk_pc_of(map, starts[next - 1].key)) {
        uint64_t end = PFK_MIN(area->address + area->size, map->origin + map->end);
        if (!decode_stretch(map, starts[next - 1].key,
                            next < map->starts.count ? PFK_MIN(end, starts[next].key) : end))
            map->failed = true;
    }
    uint32_t mark = 0;
    return atomic_compare_exchange_strong(&map->marks[pc], &mark, PFK_NOT_CODE) ? PFK_NOT_CODE
                                                                                : mark;
}

pfk_pc pfk_unpatch(pfk_code_map *map, pfk_pc pc, bool is_landing)
{
    pfk_pc start = pc;
    while (pfk_kind_at(map, start) == PFK_MID_INSTRUCTION)
        start--;
    if (start == pc || !(pfk_mark_at(map, start) & PFK_IS_PATCHED))
        return pc;
    return is_landing ? pfk_pc_after(map, pc) : start;
}

bool pfk_runs_far(pfk_code_map *map, pfk_pc first, pfk_pc last)
{
    if (!first || first > last)
        return false;
    while (first < last) {
        uint32_t mark = pfk_mark_at(map, first);
        if (!(mark >> PFK_RUN_SHIFT))
            return false;
        first += mark >> PFK_RUN_SHIFT;
    }
    return true;
}

pfk_pc pfk_call_before(pfk_code_map *map, pfk_pc pc)
{
    for (pfk_pc at = pc; at-- > PFK_FIRST_PC && pc - at <= LONGEST_INSTRUCTION;) {
        pfk_mark_kind kind = pfk_kind_at(map, at);
        if (kind >= PFK_PLAIN)
            return kind == PFK_CALL ? at : PFK_LOST_CALL;
    }
    return PFK_LOST_CALL;
}
