/*
 * DWARF's abbreviations, which give the layout of each kind of entry. They are compiled for speed:
 * a run of attributes that have fixed sizes and are of no use here becomes one number of bytes.
 */
#ifndef PFK_PROGRAM_DWARF_ABBREVIATIONS_H
#define PFK_PROGRAM_DWARF_ABBREVIATIONS_H

#include "base/files/cursor.h"

/* The attributes that are of use here. One may stand for several of DWARF's. */
typedef enum pfk_dwarf_attribute {
    PFK_AT_NAME,
    PFK_AT_LINKAGE_NAME,
    PFK_AT_ORIGIN, /* an abstract origin or a specification */
    PFK_AT_DECL_FILE,
    PFK_AT_DECL_LINE,
    PFK_AT_DECL_COLUMN,
    PFK_AT_CALL_LINE,
    PFK_AT_CALL_COLUMN,
    PFK_AT_DISCRIMINATOR,
    PFK_AT_LOW_PC,
    PFK_AT_HIGH_PC,
    PFK_AT_RANGES,
    PFK_AT_NORETURN,
    PFK_AT_ALL_CALLS,
    PFK_AT_LOCATION,
    PFK_AT_CONST_VALUE,
    /* Of a unit. */
    PFK_AT_PRODUCER,
    PFK_AT_LANGUAGE,
    PFK_AT_COMP_DIR,
    PFK_AT_STMT_LIST,
    PFK_AT_DWO_NAME,
    PFK_AT_DWO_ID,
    PFK_AT_STR_OFFSETS_BASE,
    PFK_AT_ADDR_BASE,
    PFK_AT_RANGES_BASE,
    PFK_AT_OTHER,
} pfk_dwarf_attribute;

enum {
    PFK_TAG_LLVM_ANNOTATION = 0x6000,
    PFK_VARIABLE_SIZE = UINT8_MAX,
};

/* What decides the sizes of a unit's values. */
typedef struct pfk_dwarf_format {
    uint8_t version, offset_size, address_size;
    bool wants_variables; /* keep the attributes of variables and their annotations too */
} pfk_dwarf_format;

/* An attribute that is of use, or whose size varies. */
typedef struct pfk_dwarf_field {
    uint32_t skipped; /* bytes before it */
    uint16_t form;
    uint8_t attribute;
    uint8_t size;      /* or PFK_VARIABLE_SIZE */
    uint64_t constant; /* its value, if the size is 0 */
} pfk_dwarf_field;

typedef struct pfk_abbreviation {
    uint32_t code;
    uint16_t tag;
    bool has_children, has_fixed_size;
    uint32_t size; /* of all its attributes that have a fixed one */
    uint32_t tail; /* bytes after the last field */
    uint32_t first_field, field_count;
    uint32_t attributes; /* bit N is set if it has attribute N */
} pfk_abbreviation;

/* Zero it to start, and free() the items of both arrays. */
typedef struct pfk_abbreviations {
    PFK_VEC(pfk_abbreviation) list; /* ascending by code */
    PFK_VEC(pfk_dwarf_field) fields;
} pfk_abbreviations;

/* Read the table that `in` starts with. */
PFK_NODISCARD bool pfk_read_abbreviations(pfk_abbreviations *table, pfk_cursor in,
                                          pfk_dwarf_format format);

/* The size of a value in this form, or PFK_VARIABLE_SIZE. So is that of an unknown form. */
uint8_t pfk_size_of_form(uint64_t form, pfk_dwarf_format format);

#endif
