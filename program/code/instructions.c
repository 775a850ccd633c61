/* What is the same for every architecture: decoding a range, jump tables and fingerprints. */
#include "program/code/instructions.h"

enum {
    SHORTEST_TEXT = 2,
    LONGEST_TEXT = 64,
};

bool pfk_decode(const pfk_image *image, uint64_t start, uint64_t end, pfk_instructions *code)
{
    const pfk_area *area = pfk_area_at(image, start);
    if (!area || !area->is_code)
        return true;
    uint64_t offset = start - area->address;
    return pfk_architecture_of(image)->decode(image, area->bytes + offset, start,
                                              PFK_MIN(end - start, area->size - offset), code);
}

size_t pfk_instruction_at(const pfk_instructions *code, uint64_t address)
{
    size_t index = pfk_last_up_to(code->items, code->count, address, address);
    return code->count && code->items[index].address == address ? index : code->count;
}

uint64_t pfk_table_target(const pfk_image *image, const pfk_jump_table *table, uint64_t entry)
{
    size_t size;
    const uint8_t *bytes = pfk_bytes_at(image, table->address + entry * table->entry_size, &size);
    if (!bytes || size < table->entry_size)
        return 0;
    return table->base +
           (pfk_load_integer(bytes, table->entry_size, table->is_signed) << table->shift);
}

size_t pfk_guard_of(const pfk_instructions *code, size_t index)
{
    for (size_t i = index; i-- && index - i <= PFK_NEAR_JUMP;)
        if (code->items[i].effect > PFK_PADS)
            return code->items[i].effect == PFK_BRANCHES ? i : 0;
    return 0;
}

/*
 * The address of a string changes from build to build, but its text does not. 0 if there is none.
 */
static uint64_t hash_text(const pfk_image *image, uint64_t address)
{
    const pfk_area *area = address ? pfk_area_at(image, address) : NULL;
    if (!area || area->is_code)
        return 0;
    size_t size;
    const uint8_t *text = pfk_bytes_at(image, address, &size);
    size_t length = 0;
    for (; length < PFK_MIN(size, LONGEST_TEXT) && text[length]; length++)
        if ((text[length] < ' ' && text[length] != '\n' && text[length] != '\t') ||
            text[length] > '~')
            return 0;
    return length >= SHORTEST_TEXT ? pfk_hash(text, length) : 0;
}

uint64_t pfk_hash_instruction(const pfk_image *image, const pfk_instruction *instruction)
{
    uint64_t feature = hash_text(image, instruction->reference);
    if (!feature && instruction->operation)
        feature = (uint64_t)instruction->operation << 32 | instruction->constant;
    return feature ? pfk_hash(&feature, sizeof feature) : 0;
}
