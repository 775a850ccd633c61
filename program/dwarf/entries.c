/* Reading an entry's attributes, by section 7.5 of the DWARF standard and GNU's extensions. */
#include "program/dwarf/entries.h"

#include <dwarf.h>

/* Over the rest of the unit. */
static pfk_cursor cursor_at(const pfk_dwarf_unit *unit, const uint8_t *at, pfk_error *err)
{
    pfk_cursor in = unit->file->sections[PFK_DEBUG_INFO];
    in.at = at;
    in.end = unit->end;
    in.err = err;
    return in;
}

void pfk_dwarf_error(const pfk_dwarf_unit *unit, const uint8_t *where, const char *problem,
                     pfk_error *err)
{
    pfk_cursor in = cursor_at(unit, where, err);
    pfk_cursor_error(&in, where, PFK_E_MALFORMED, "%s; rebuild the file", problem);
    pfk_error_set_path(err, unit->file->path);
}

/*
 * Millions of entries are passed over, so these two use bare pointers in place of a cursor. They
 * return the end of what they read, or NULL if it is malformed.
 */

static inline const uint8_t *take_leb(const uint8_t *at, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; at < end; shift += 7) {
        *value |= shift < 64 ? (uint64_t)(*at & 0x7f) << shift : 0;
        if (*at++ < 0x80)
            return at;
    }
    return NULL;
}

static inline const uint8_t *take_fixed(const uint8_t *at, const uint8_t *end, size_t size,
                                        uint64_t *value)
{
    size_t left = (size_t)(end - at);
    if (size > left)
        return NULL;
    if (size >= sizeof *value)
        *value = pfk_load_u64(at);
    else if (pfk_likely(left >= sizeof *value))
        *value = pfk_load_u64(at) & ((1ULL << 8 * size) - 1);
    else
        *value = pfk_load_integer(at, size, false);
    return at + size;
}

/* The value of an empty block is 0. */
static inline const uint8_t *take_variable(const pfk_dwarf_unit *unit, const uint8_t *at,
                                           uint64_t form, uint64_t *value)
{
    const uint8_t *end = unit->end;
    uint64_t size;
    switch (form) {
    case DW_FORM_string:
        *value = (uint64_t)(at - unit->start);
        at = memchr(at, 0, (size_t)(end - at));
        return at ? at + 1 : NULL;
    case DW_FORM_exprloc:
    case DW_FORM_block:
        at = take_leb(at, end, &size);
        break;
    case DW_FORM_block1:
        at = take_fixed(at, end, 1, &size);
        break;
    case DW_FORM_block2:
        at = take_fixed(at, end, 2, &size);
        break;
    case DW_FORM_block4:
        at = take_fixed(at, end, 4, &size);
        break;
    case DW_FORM_sdata: /* no attribute that is of use here is negative */
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index:
        return take_leb(at, end, value);
    default:
        return NULL;
    }
    if (!at || size > (size_t)(end - at))
        return NULL;
    *value = size ? (uint64_t)(at - unit->start) : 0;
    return at + size;
}

static inline const uint8_t *take_field(const pfk_dwarf_unit *unit, const uint8_t *at,
                                        const pfk_dwarf_field *field, uint64_t *form,
                                        uint64_t *value)
{
    size_t size = field->size;
    *form = field->form;
    *value = field->constant;
    if (field->skipped > (size_t)(unit->end - at))
        return NULL;
    at += field->skipped;
    if (pfk_unlikely(*form == DW_FORM_indirect)) {
        if (!(at = take_leb(at, unit->end, form)))
            return NULL;
        size = pfk_size_of_form(*form, unit->format);
    }
    if (size == PFK_VARIABLE_SIZE)
        return take_variable(unit, at, *form, value);
    return size ? take_fixed(at, unit->end, size, value) : at;
}

static inline const uint8_t *take_code(const pfk_dwarf_unit *unit, const uint8_t *at,
                                       const pfk_abbreviation **abbreviation)
{
    const pfk_abbreviation *list = unit->abbreviations.list.items;
    size_t count = unit->abbreviations.list.count;
    uint64_t code;
    *abbreviation = NULL;
    if (!(at = take_leb(at, unit->end, &code)) || !code)
        return at;
    if (!count)
        return NULL;
    *abbreviation = pfk_likely(code <= count && list[code - 1].code == code)
                        ? &list[code - 1]
                        : &list[pfk_last_up_to(list, count, code, code)];
    return (*abbreviation)->code == code ? at : NULL;
}

/* `entry` may be NULL. */
__attribute__((always_inline)) static inline const uint8_t *
take_entry(const pfk_dwarf_unit *unit, const uint8_t *start, const pfk_abbreviation **abbreviation,
           pfk_dwarf_entry *entry, pfk_error *err)
{
    const uint8_t *at = take_code(unit, start, abbreviation);
    const pfk_abbreviation *layout = *abbreviation;
    if (at && !layout)
        return at;
    if (at && !entry && layout->has_fixed_size && layout->size <= (size_t)(unit->end - at))
        return at + layout->size;
    for (size_t i = 0; at && i < layout->field_count; i++) {
        const pfk_dwarf_field *field = &unit->abbreviations.fields.items[layout->first_field + i];
        uint64_t form;
        uint64_t value;
        at = take_field(unit, at, field, &form, &value);
        if (entry) {
            entry->forms[field->attribute] = (uint16_t)form;
            entry->values[field->attribute] = value;
        }
    }
    if (at && layout->tail <= (size_t)(unit->end - at))
        return at + layout->tail;
    pfk_dwarf_error(unit, start, "an entry is damaged, or has an unknown form", err);
    return NULL;
}

const uint8_t *pfk_skip_any_entry(const pfk_dwarf_unit *unit, const uint8_t *at,
                                  const pfk_abbreviation **abbreviation, pfk_error *err)
{
    return take_entry(unit, at, abbreviation, NULL, err);
}

bool pfk_read_entry(const pfk_dwarf_unit *unit, const uint8_t *at, pfk_dwarf_entry *entry,
                    pfk_error *err)
{
    entry->unit = unit;
    entry->start = at;
    entry->end = take_entry(unit, at, &entry->abbreviation, entry, err);
    return entry->end;
}

static const char *string_in(const pfk_dwarf_file *file, pfk_dwarf_section section, uint64_t offset)
{
    return file && offset < pfk_cursor_left(&file->sections[section])
               ? (const char *)file->sections[section].at + offset
               : NULL;
}

static const char *string_of(const pfk_dwarf_unit *unit, unsigned form, uint64_t value)
{
    switch (form) {
    case DW_FORM_string:
        return (const char *)unit->start + value;
    case DW_FORM_strp:
        return string_in(unit->file, PFK_DEBUG_STR, value);
    case DW_FORM_line_strp:
        return string_in(unit->file, PFK_DEBUG_LINE_STR, value);
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
        return string_in(unit->file->supplement, PFK_DEBUG_STR, value);
    case DW_FORM_strx:
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
    case DW_FORM_GNU_str_index:
        return pfk_array_item(unit->string_offsets, value, unit->format.offset_size, &value)
                   ? string_in(unit->file, PFK_DEBUG_STR, value)
                   : NULL;
    default:
        return NULL;
    }
}

bool pfk_entry_string(const pfk_dwarf_entry *entry, pfk_dwarf_attribute attribute,
                      const char **string, pfk_error *err)
{
    *string = pfk_has_attribute(entry->abbreviation, attribute)
                  ? string_of(entry->unit, entry->forms[attribute], entry->values[attribute])
                  : "";
    return *string || pfk_fail_dwarf(entry->unit, entry->start, "a name cannot be found", err);
}

/* The unit that an offset in a file's .debug_info may be in, which becomes an offset in that. */
static const pfk_dwarf_unit *unit_around(const pfk_dwarf_file *file, uint64_t *offset)
{
    if (!file || !file->units.count)
        return NULL;
    uint64_t address = (uintptr_t)file->sections[PFK_DEBUG_INFO].at + *offset;
    const pfk_dwarf_unit *unit = file->units.items;
    for (size_t count = file->units.count; count > 1; count -= count / 2)
        unit += (uintptr_t)unit[count / 2].start <= address ? count / 2 : 0;
    *offset = address - (uintptr_t)unit->start;
    return unit;
}

bool pfk_entry_origin(const pfk_dwarf_entry *entry, const pfk_dwarf_unit **unit, const uint8_t **at,
                      pfk_error *err)
{
    const pfk_dwarf_file *file = entry->unit->file;
    const pfk_dwarf_unit *found = entry->unit;
    uint64_t offset = entry->values[PFK_AT_ORIGIN];
    switch (entry->forms[PFK_AT_ORIGIN]) {
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
    case DW_FORM_ref_udata:
        break;
    case DW_FORM_ref_addr:
        found = unit_around(file, &offset);
        break;
    case DW_FORM_ref_sup4:
    case DW_FORM_ref_sup8:
    case DW_FORM_GNU_ref_alt:
        found = unit_around(file->supplement, &offset);
        break;
    default:
        found = NULL;
    }
    if (!found || offset < (size_t)(found->root - found->start) ||
        offset >= (size_t)(found->end - found->start))
        return pfk_fail_dwarf(entry->unit, entry->start, "a function's declaration cannot be found",
                              err);
    *unit = found;
    *at = found->start + offset;
    return true;
}

bool pfk_indexed_address(const pfk_dwarf_unit *unit, uint64_t index, uint64_t *address)
{
    return pfk_array_item(unit->addresses, index, unit->format.address_size, address);
}

static bool is_address_index(unsigned form)
{
    return form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
           (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

bool pfk_entry_address(const pfk_dwarf_entry *entry, pfk_dwarf_attribute attribute,
                       uint64_t *address, pfk_error *err)
{
    *address = pfk_entry_number(entry, attribute);
    return !pfk_has_attribute(entry->abbreviation, attribute) ||
           !is_address_index(entry->forms[attribute]) ||
           pfk_indexed_address(entry->unit, *address, address) ||
           pfk_fail_dwarf(entry->unit, entry->start, "an address is not in .debug_addr", err);
}

/* Goes through one list of .debug_ranges or .debug_rnglists. */
typedef struct range_list {
    const pfk_dwarf_unit *unit;
    const uint8_t *at, *end; /* `at` is NULL once something was malformed */
    uint64_t base;
} range_list;

static uint64_t next_number(range_list *list)
{
    uint64_t value = 0;
    list->at = list->at ? take_leb(list->at, list->end, &value) : NULL;
    return value;
}

static uint64_t next_address(range_list *list)
{
    uint64_t value = 0;
    list->at =
        list->at ? take_fixed(list->at, list->end, list->unit->format.address_size, &value) : NULL;
    return value;
}

static uint64_t next_indexed_address(range_list *list)
{
    uint64_t address = 0;
    if (!pfk_indexed_address(list->unit, next_number(list), &address))
        list->at = NULL;
    return address;
}

/* These two are false at the end of the list. An item that sets the base leaves `range` alone. */

static bool next_old_range(range_list *list, pfk_range *range)
{
    uint64_t start = next_address(list);
    uint64_t end = next_address(list);
    if (start == (list->unit->format.address_size == 8 ? UINT64_MAX : UINT32_MAX))
        list->base = end;
    else
        *range = (pfk_range){list->base + start, list->base + end};
    return start || end;
}

static bool next_range(range_list *list, pfk_range *range)
{
    switch (next_number(list)) {
    case DW_RLE_end_of_list:
        return false;
    case DW_RLE_base_addressx:
        list->base = next_indexed_address(list);
        return true;
    case DW_RLE_base_address:
        list->base = next_address(list);
        return true;
    case DW_RLE_offset_pair:
        range->start = list->base + next_number(list);
        range->end = list->base + next_number(list);
        return true;
    case DW_RLE_startx_endx:
        range->start = next_indexed_address(list);
        range->end = next_indexed_address(list);
        return true;
    case DW_RLE_startx_length:
        range->start = next_indexed_address(list);
        range->end = range->start + next_number(list);
        return true;
    case DW_RLE_start_end:
        range->start = next_address(list);
        range->end = next_address(list);
        return true;
    case DW_RLE_start_length:
        range->start = next_address(list);
        range->end = range->start + next_number(list);
        return true;
    default:
        list->at = NULL;
        return false;
    }
}

static range_list open_range_list(const pfk_dwarf_entry *entry)
{
    const pfk_dwarf_unit *unit = entry->unit;
    pfk_bytes lists = unit->ranges;
    uint64_t offset = entry->values[PFK_AT_RANGES];
    if (entry->forms[PFK_AT_RANGES] == DW_FORM_rnglistx) {
        lists = pfk_bytes_from(lists, unit->ranges_base);
        if (!pfk_array_item(lists, offset, unit->format.offset_size, &offset))
            return (range_list){unit};
    }
    lists = pfk_bytes_from(lists, offset);
    const uint8_t *start = lists.bytes;
    return (range_list){unit, start, start + lists.size, unit->base_address};
}

static bool keep_range(pfk_range range, uint64_t code_start, pfk_entry_ranges *ranges,
                       pfk_error *err)
{
    return range.start < code_start || range.start >= range.end || pfk_vec_push(ranges, range) ||
           pfk_fail_memory(err);
}

bool pfk_append_entry_ranges(const pfk_dwarf_entry *entry, uint64_t code_start,
                             pfk_entry_ranges *ranges, pfk_error *err)
{
    const pfk_abbreviation *abbreviation = entry->abbreviation;
    pfk_range range = {0};
    if (pfk_has_attribute(abbreviation, PFK_AT_LOW_PC) &&
        pfk_has_attribute(abbreviation, PFK_AT_HIGH_PC)) {
        if (!pfk_entry_address(entry, PFK_AT_LOW_PC, &range.start, err) ||
            !pfk_entry_address(entry, PFK_AT_HIGH_PC, &range.end, err))
            return false;
        unsigned form = entry->forms[PFK_AT_HIGH_PC];
        range.end += form == DW_FORM_addr || is_address_index(form) ? 0 : range.start;
        return keep_range(range, code_start, ranges, err);
    }
    if (!pfk_has_attribute(abbreviation, PFK_AT_RANGES))
        return true;
    range_list list = open_range_list(entry);
    bool is_old = entry->unit->format.version < 5;
    for (; is_old ? next_old_range(&list, &range) : next_range(&list, &range); range.end = 0)
        if (!keep_range(range, code_start, ranges, err))
            return false;
    return list.at ||
           pfk_fail_dwarf(entry->unit, entry->start, "a function's addresses are damaged", err);
}
