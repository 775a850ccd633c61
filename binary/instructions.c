#include "binary/instructions.h"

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
    size_t index = 0;
    for (size_t count = code->count; count > 1; count -= count / 2)
        index += code->items[index + count / 2].address <= address ? count / 2 : 0;
    return code->count && code->items[index].address == address ? index : code->count;
}

uint64_t pfk_table_target(const pfk_image *image, const pfk_jump_table *table, uint64_t entry)
{
    size_t size;
    const uint8_t *bytes = pfk_bytes_at(image, table->address + entry * table->entry_size, &size);
    if (!bytes || size < table->entry_size)
        return 0;
    uint64_t value = table->is_signed && bytes[table->entry_size - 1] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = table->entry_size; i--;)
        value = value << 8 | bytes[i];
    return table->base + (value << table->shift);
}

size_t pfk_guard_of(const pfk_instructions *code, size_t index)
{
    for (size_t i = index; i-- && index - i <= PFK_NEAR_JUMP;)
        if (code->items[i].effect > PFK_PADS)
            return code->items[i].effect == PFK_BRANCHES ? i : 0;
    return 0;
}
