/* Where the parts of one raw profile lie. docs/reference/instr-formats.md describes them. */
#ifndef PFK_FORMATS_INSTR_RAW_LAYOUT_H
#define PFK_FORMATS_INSTR_RAW_LAYOUT_H

#include "formats/instr/blocks.h"

enum {
    PFK_OLDEST_RAW_VERSION = 5,
    PFK_NEWEST_RAW_VERSION = 11,
    PFK_MAX_RAW_RECORD_SIZE = 72,
};

/* In the order of the file. */
typedef enum pfk_raw_section {
    PFK_RAW_IDS,
    PFK_RAW_RECORDS,
    PFK_RAW_COUNTERS,
    PFK_RAW_BITMAPS,
    PFK_RAW_NAMES,
    PFK_RAW_VTABLES,
    PFK_RAW_VTABLE_NAMES,
    PFK_RAW_SECTIONS
} pfk_raw_section;

/* How the records of a version are laid out. The members from `record_size` on follow from those
 * before. */
typedef struct pfk_raw_encoding {
    uint32_t version, flags;
    bool big_endian;
    uint8_t pointer_size;
    uint8_t record_size, vtable_size, value_kinds;
    /* Offsets in a record. Those of the bitmap are 0 before version 9. */
    uint8_t bitmap_pointer, function, counter_count, bitmap_size;
} pfk_raw_encoding;

enum {
    PFK_RAW_HASH_OFFSET = 8,
    PFK_RAW_COUNTER_POINTER_OFFSET = 16,
    PFK_RAW_VTABLE_ADDRESS_OFFSET = 8,
};

typedef struct pfk_raw {
    pfk_raw_encoding encoding;
    uint64_t counters_delta, bitmap_delta;
    pfk_cursor sections[PFK_RAW_SECTIONS];
    /* The file ends after the bitmaps and before the values; the sections between are empty. */
    bool lacks_names;
} pfk_raw;

/* Whether these bytes start a raw profile, of either width and byte order. */
bool pfk_is_raw_profile(const void *bytes, size_t size);

/* Fill in the rest from the version and the size of a pointer. */
void pfk_complete_encoding(pfk_raw_encoding *encoding);

/* Read a header, and step to where the values start. If it `lacks_names`, the error says so. */
PFK_NODISCARD bool pfk_take_raw(pfk_cursor *file, pfk_raw *raw);

static inline uint64_t pfk_load_pointer(const pfk_raw_encoding *encoding, const uint8_t *bytes)
{
    return encoding->pointer_size == sizeof(uint64_t)
               ? pfk_load_ordered_u64(bytes, encoding->big_endian)
               : pfk_load_ordered_u32(bytes, encoding->big_endian);
}

static inline size_t pfk_raw_size(const pfk_raw *raw, pfk_raw_section section)
{
    return pfk_cursor_left(&raw->sections[section]);
}

/* Its records are in the binary or its debug information. */
static inline bool pfk_is_correlated(const pfk_raw *raw)
{
    return !pfk_raw_size(raw, PFK_RAW_RECORDS) && pfk_raw_size(raw, PFK_RAW_COUNTERS);
}

#endif
