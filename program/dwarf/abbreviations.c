/* Reading a table of .debug_abbrev, by section 7.5.3 of the DWARF standard. */
#include "program/dwarf/abbreviations.h"

#include <dwarf.h>

enum {
    AT_GNU_DISCRIMINATOR = 0x2136, /* older versions of dwarf.h lack it */
    MAX_ATTRIBUTES = 1000,         /* of one entry; some take no bytes, so this keeps time linear */
};

uint8_t pfk_size_of_form(uint64_t form, pfk_dwarf_format format)
{
    switch (form) {
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return 0;
    case DW_FORM_data1:
    case DW_FORM_ref1:
    case DW_FORM_flag:
    case DW_FORM_strx1:
    case DW_FORM_addrx1:
        return 1;
    case DW_FORM_data2:
    case DW_FORM_ref2:
    case DW_FORM_strx2:
    case DW_FORM_addrx2:
        return 2;
    case DW_FORM_strx3:
    case DW_FORM_addrx3:
        return 3;
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_ref_sup4:
    case DW_FORM_strx4:
    case DW_FORM_addrx4:
        return 4;
    case DW_FORM_data8:
    case DW_FORM_ref8:
    case DW_FORM_ref_sup8:
    case DW_FORM_ref_sig8:
        return 8;
    case DW_FORM_data16:
        return 16;
    case DW_FORM_addr:
        return format.address_size;
    case DW_FORM_ref_addr:
        return format.version == 2 ? format.address_size : format.offset_size;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return format.offset_size;
    default:
        return PFK_VARIABLE_SIZE;
    }
}

static pfk_dwarf_attribute attribute_named(uint64_t name)
{
    switch (name) {
    case DW_AT_name:
        return PFK_AT_NAME;
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name:
        return PFK_AT_LINKAGE_NAME;
    case DW_AT_abstract_origin:
    case DW_AT_specification:
        return PFK_AT_ORIGIN;
    case DW_AT_decl_file:
        return PFK_AT_DECL_FILE;
    case DW_AT_decl_line:
        return PFK_AT_DECL_LINE;
    case DW_AT_decl_column:
        return PFK_AT_DECL_COLUMN;
    case DW_AT_call_line:
        return PFK_AT_CALL_LINE;
    case DW_AT_call_column:
        return PFK_AT_CALL_COLUMN;
    case AT_GNU_DISCRIMINATOR:
        return PFK_AT_DISCRIMINATOR;
    case DW_AT_low_pc:
        return PFK_AT_LOW_PC;
    case DW_AT_high_pc:
        return PFK_AT_HIGH_PC;
    case DW_AT_ranges:
        return PFK_AT_RANGES;
    case DW_AT_noreturn:
        return PFK_AT_NORETURN;
    case DW_AT_call_all_calls:
        return PFK_AT_ALL_CALLS;
    case DW_AT_location:
        return PFK_AT_LOCATION;
    case DW_AT_const_value:
        return PFK_AT_CONST_VALUE;
    case DW_AT_producer:
        return PFK_AT_PRODUCER;
    case DW_AT_language:
        return PFK_AT_LANGUAGE;
    case DW_AT_comp_dir:
        return PFK_AT_COMP_DIR;
    case DW_AT_stmt_list:
        return PFK_AT_STMT_LIST;
    case DW_AT_dwo_name:
    case DW_AT_GNU_dwo_name:
        return PFK_AT_DWO_NAME;
    case DW_AT_GNU_dwo_id:
        return PFK_AT_DWO_ID;
    case DW_AT_str_offsets_base:
        return PFK_AT_STR_OFFSETS_BASE;
    case DW_AT_addr_base:
    case DW_AT_GNU_addr_base:
        return PFK_AT_ADDR_BASE;
    case DW_AT_rnglists_base:
    case DW_AT_GNU_ranges_base:
        return PFK_AT_RANGES_BASE;
    default:
        return PFK_AT_OTHER;
    }
}

static bool is_of_use(uint64_t tag, pfk_dwarf_format format)
{
    switch (tag) {
    case DW_TAG_compile_unit:
    case DW_TAG_partial_unit:
    case DW_TAG_skeleton_unit:
    case DW_TAG_subprogram:
    case DW_TAG_inlined_subroutine:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
        return true;
    default:
        return format.wants_variables && (tag == DW_TAG_variable || tag == PFK_TAG_LLVM_ANNOTATION);
    }
}

static bool read_fields(pfk_abbreviations *table, pfk_cursor *in, pfk_dwarf_format format,
                        pfk_abbreviation *added)
{
    bool keeps_attributes = is_of_use(added->tag, format);
    for (int i = 0; i <= MAX_ATTRIBUTES; i++) {
        uint64_t name;
        uint64_t form;
        int64_t constant = 1;
        if (!pfk_take_uleb(in, "attribute", &name) ||
            !pfk_take_below(in, "form", UINT16_MAX, &form) ||
            (form == DW_FORM_implicit_const && !pfk_take_sleb(in, "constant", &constant)))
            return false;
        if (!name && !form)
            return true;
        pfk_dwarf_field field = {added->tail, (uint16_t)form,
                                 (uint8_t)(keeps_attributes ? attribute_named(name) : PFK_AT_OTHER),
                                 pfk_size_of_form(form, format), (uint64_t)constant};
        bool is_fixed = field.size != PFK_VARIABLE_SIZE;
        added->has_fixed_size &= is_fixed;
        added->size += is_fixed ? field.size : 0;
        if (is_fixed && field.attribute == PFK_AT_OTHER) {
            added->tail += field.size;
            continue;
        }
        if (!pfk_vec_push(&table->fields, field))
            return pfk_fail_memory(in->err);
        added->attributes |= 1U << field.attribute;
        added->field_count++;
        added->tail = 0;
    }
    return pfk_cursor_fail(in, in->at, PFK_E_LIMIT, "an entry has more than %d attributes",
                           MAX_ATTRIBUTES);
}

static int compare_codes(const void *a, const void *b)
{
    const pfk_abbreviation *first = a;
    const pfk_abbreviation *second = b;
    return (first->code > second->code) - (first->code < second->code);
}

bool pfk_read_abbreviations(pfk_abbreviations *table, pfk_cursor in, pfk_dwarf_format format)
{
    bool ascends = true;
    for (uint64_t code, previous = 0; pfk_cursor_left(&in); previous = code) {
        uint64_t tag;
        uint64_t has_children;
        if (!pfk_take_below(&in, "abbreviation code", UINT32_MAX, &code))
            return false;
        if (!code)
            break;
        if (!pfk_take_below(&in, "tag", UINT16_MAX + 1, &tag) ||
            !pfk_take_below(&in, "children flag", 2, &has_children))
            return false;
        pfk_abbreviation added = {(uint32_t)code, (uint16_t)tag, has_children, true,
                                  .first_field = (uint32_t)table->fields.count};
        if (!read_fields(table, &in, format, &added))
            return false;
        if (!pfk_vec_push(&table->list, added))
            return pfk_fail_memory(in.err);
        ascends &= code > previous;
    }
    if (!ascends)
        qsort(table->list.items, table->list.count, sizeof *table->list.items, compare_codes);
    return true;
}
