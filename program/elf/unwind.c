/* Parses the frame descriptions of .eh_frame and the call-site tables of .gcc_except_table. */
#include "program/elf/unwind.h"

#include "base/memory/table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum {
    FORM_BITS = 0x0f,
    BASE_BITS = 0x70,
};

/* Bytes, and the address at which the first of them is loaded. */
typedef struct loaded_bytes {
    pfk_cursor cursor;
    uint64_t address;
} loaded_bytes;

static bool take_fixed(pfk_cursor *cursor, size_t size, bool is_signed, uint64_t *value)
{
    const uint8_t *bytes;
    if (!pfk_take_bytes(cursor, "value", size, &bytes))
        return false;
    *value = pfk_load_integer(bytes, size, is_signed);
    return true;
}

static bool take_byte(loaded_bytes *in, uint64_t *value)
{
    return take_fixed(&in->cursor, 1, false, value);
}

static bool take_number(pfk_cursor *cursor, uint64_t encoding, uint64_t *value)
{
    switch (encoding & FORM_BITS) {
    case DW_EH_PE_uleb128:
        return pfk_take_uleb(cursor, "value", value);
    case DW_EH_PE_sleb128:
        return pfk_take_sleb(cursor, "value", (int64_t *)value);
    case DW_EH_PE_udata2:
    case DW_EH_PE_sdata2:
        return take_fixed(cursor, 2, encoding & DW_EH_PE_signed, value);
    case DW_EH_PE_udata4:
    case DW_EH_PE_sdata4:
        return take_fixed(cursor, 4, encoding & DW_EH_PE_signed, value);
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return pfk_take_u64(cursor, "value", value);
    default:
        return pfk_cursor_fail(cursor, cursor->at, PFK_E_MALFORMED, "unknown encoding 0x%x",
                               (unsigned)encoding);
    }
}

/* A null pointer stays 0, whatever it would be relative to. */
static bool take_pointer(loaded_bytes *in, uint64_t encoding, uint64_t *value)
{
    uint64_t here = in->address + (uint64_t)(in->cursor.at - in->cursor.start);
    *value = 0;
    if (encoding != DW_EH_PE_omit && !take_number(&in->cursor, encoding, value))
        return false;
    if (*value && (encoding & BASE_BITS) == DW_EH_PE_pcrel)
        *value += here;
    return true;
}

/* The encodings that the entries under a common one use: of addresses, paired with handlers'. */
static bool read_common_entry(loaded_bytes in, const Dwarf_CIE *common, uint64_t *encodings)
{
    uint64_t of_addresses = DW_EH_PE_absptr;
    uint64_t of_handlers = DW_EH_PE_omit;
    uint64_t ignored;
    bool ok = true;
    if (common->augmentation[0] == 'z' && common->augmentation_data) {
        in.cursor.at = common->augmentation_data;
        for (const char *letter = common->augmentation + 1; ok && *letter; letter++) {
            if (*letter == 'R')
                ok = take_byte(&in, &of_addresses);
            else if (*letter == 'L')
                ok = take_byte(&in, &of_handlers);
            else if (*letter == 'P')
                ok = take_byte(&in, &ignored) && take_pointer(&in, ignored, &ignored);
        }
    }
    *encodings = pfk_pair((uint32_t)of_addresses, (uint32_t)of_handlers);
    return ok;
}

static bool read_entry(pfk_unwind_table *table, loaded_bytes in, const Dwarf_FDE *source,
                       const pfk_table *commons)
{
    in.cursor.at = source->start;
    in.cursor.end = source->end;
    const uint64_t *encodings = pfk_table_find(commons, 1, source->CIE_pointer);
    if (!encodings)
        return pfk_cursor_fail(&in.cursor, in.cursor.at, PFK_E_MALFORMED,
                               "an FDE has no CIE before it");
    uint64_t of_handlers = (uint32_t)*encodings;
    pfk_unwound entry = {0};
    uint64_t extra_size;
    if (!take_pointer(&in, *encodings >> 32, &entry.address) ||
        !take_number(&in.cursor, *encodings >> 32, &entry.size) ||
        (of_handlers != DW_EH_PE_omit &&
         !(pfk_take_uleb(&in.cursor, "augmentation size", &extra_size) &&
           take_pointer(&in, of_handlers, &entry.handlers))))
        return false;
    return !entry.address || !entry.size ||
           (pfk_vec_push(&table->order, (pfk_sort_item){entry.address, table->entries.count}) &&
            pfk_vec_push(&table->entries, entry)) ||
           pfk_fail_memory(in.cursor.err);
}

static bool read_entries(pfk_unwind_table *table, const pfk_elf *file,
                         const pfk_elf_section *section, pfk_table *commons, pfk_error *err)
{
    loaded_bytes in = {.address = section->header.sh_addr};
    if (!pfk_elf_read(section, &in.cursor, err))
        return false;
    Elf_Data data = {(void *)in.cursor.at, ELF_T_BYTE, EV_CURRENT, pfk_cursor_left(&in.cursor)};
    for (Dwarf_Off at = 0, next; at < pfk_cursor_left(&in.cursor); at = next) {
        Dwarf_CFI_Entry entry;
        int status = dwarf_next_cfi(file->header.e_ident, &data, true, at, &next, &entry);
        if (status)
            return status > 0 || pfk_cursor_fail(&in.cursor, in.cursor.start + at, PFK_E_MALFORMED,
                                                 "%s", dwarf_errmsg(-1));
        if (!dwarf_cfi_cie_p(&entry)) {
            if (!read_entry(table, in, &entry.fde, commons))
                return false;
            continue;
        }
        uint64_t *encodings = pfk_table_at(commons, 1, at);
        if (!(encodings ? read_common_entry(in, &entry.cie, encodings) : pfk_fail_memory(err)))
            return false;
    }
    return true;
}

bool pfk_read_unwind_table(pfk_unwind_table *table, const pfk_elf *file, pfk_error *err)
{
    pfk_elf_section section;
    pfk_table commons = {0};
    bool ok = !pfk_elf_find(file, ".eh_frame", &section) ||
              read_entries(table, file, &section, &commons, err);
    free(commons.entries);
    return ok &&
           (pfk_sort_distinct(table->order.items, &table->order.count) || pfk_fail_memory(err));
}

bool pfk_read_landings(const pfk_image *image, uint64_t address, uint64_t handlers, size_t limit,
                       pfk_landings *landings, pfk_error *err)
{
    const pfk_area *area = pfk_area_at(image, handlers);
    if (!area)
        return true;
    loaded_bytes in = {
        pfk_cursor_over(area->bytes, area->size, area->offset, "exception table", err),
        area->address};
    in.cursor.at += handlers - area->address;
    uint64_t encoding;
    uint64_t base;
    uint64_t ignored;
    size_t size;
    if (!take_byte(&in, &encoding) || !take_pointer(&in, encoding, &base))
        return false;
    if (encoding == DW_EH_PE_omit)
        base = address;
    if (!take_byte(&in, &encoding) ||
        (encoding != DW_EH_PE_omit &&
         !pfk_take_uleb(&in.cursor, "offset of the types", &ignored)) ||
        !take_byte(&in, &encoding) ||
        !pfk_take_count(&in.cursor, "size of the call sites", 1, &size))
        return false;
    /* The tables of a function's fragments may share an end, and then run into each other. */
    for (const uint8_t *end = in.cursor.at + size; in.cursor.at < end && limit; limit--) {
        uint64_t start;
        uint64_t length;
        uint64_t pad;
        if (!take_number(&in.cursor, encoding, &start) ||
            !take_number(&in.cursor, encoding, &length) ||
            !take_number(&in.cursor, encoding, &pad) ||
            !pfk_take_uleb(&in.cursor, "action", &ignored))
            return false;
        if (pad &&
            !pfk_vec_push(landings,
                          (pfk_landing){{address + start, address + start + length}, base + pad}))
            return pfk_fail_memory(err);
    }
    return true;
}
