/*
 * DWARF's units and their entries, versions 2 to 5. Any number of threads may read them at once.
 * libdw is not used: in Debian 12 it reads neither packages nor zstd, and it is several times
 * slower.
 */
#ifndef PFK_PROGRAM_DWARF_ENTRIES_H
#define PFK_PROGRAM_DWARF_ENTRIES_H

#include "model/program/program.h"
#include "program/dwarf/abbreviations.h"
#include "program/elf/contents.h"

typedef enum pfk_dwarf_section {
    PFK_DEBUG_INFO,
    PFK_DEBUG_STR,
    PFK_DEBUG_LINE,
    PFK_DEBUG_RNGLISTS,
    PFK_DEBUG_RANGES,
    PFK_DEBUG_ABBREV,
    PFK_DEBUG_STR_OFFSETS,
    PFK_DEBUG_ADDR,
    PFK_DEBUG_LINE_STR,
    PFK_DWARF_SECTIONS,
} pfk_dwarf_section;

typedef struct pfk_dwarf_unit {
    const struct pfk_dwarf_file *file;
    const uint8_t *start, *root, *end; /* of its header, of its first entry, and of all */
    pfk_dwarf_format format;
    uint8_t type;    /* DW_UT_*, also before version 5 */
    uint32_t number; /* counted through a pfk_dwarf; a split unit has that of its skeleton */
    uint64_t id;     /* which a skeleton shares with its split unit */
    const uint8_t *abbreviations_start;
    pfk_abbreviations abbreviations;
    bool owns_abbreviations; /* else it shares those of another unit */
    /* Its parts of other sections. The first two start at its index 0. */
    pfk_bytes string_offsets, addresses, ranges;
    uint64_t ranges_base, base_address;
    const struct pfk_dwarf_unit *split; /* of a skeleton: the unit that has its entries */
} pfk_dwarf_unit;

/* The debug sections of one ELF file. The string sections end with a NUL. */
typedef struct pfk_dwarf_file {
    char *path; /* for messages; may be NULL */
    pfk_cursor sections[PFK_DWARF_SECTIONS];
    pfk_section_contents storage[PFK_DWARF_SECTIONS];
    PFK_VEC(pfk_dwarf_unit) units;           /* ascending by `start`; no type units */
    const struct pfk_dwarf_file *supplement; /* what dwz moved to a common file; or NULL */
} pfk_dwarf_file;

typedef struct pfk_dwarf_entry {
    const pfk_dwarf_unit *unit;
    const uint8_t *start, *end;
    const pfk_abbreviation *abbreviation; /* NULL for the entry that ends a list of children */
    /* By attribute, for those that it has. For a string or a block, its offset in the unit. */
    uint64_t values[PFK_AT_OTHER + 1];
    uint16_t forms[PFK_AT_OTHER + 1];
} pfk_dwarf_entry;

/* Set an error that is located at `where`, in the unit's entries. */
void pfk_dwarf_error(const pfk_dwarf_unit *unit, const uint8_t *where, const char *problem,
                     pfk_error *err);
#define pfk_fail_dwarf(unit, where, problem, err)                                                  \
    (pfk_dwarf_error(unit, where, problem, err), pfk_false())

/* Read the entry at `at`, which lies in the unit. */
PFK_NODISCARD bool pfk_read_entry(const pfk_dwarf_unit *unit, const uint8_t *at,
                                  pfk_dwarf_entry *entry, pfk_error *err);

/* For pfk_skip_entry(). */
const uint8_t *pfk_skip_any_entry(const pfk_dwarf_unit *unit, const uint8_t *at,
                                  const pfk_abbreviation **abbreviation, pfk_error *err);

/* The same, but only for its abbreviation. Returns the end of the entry, or NULL on failure. */
static inline const uint8_t *pfk_skip_entry(const pfk_dwarf_unit *unit, const uint8_t *at,
                                            const pfk_abbreviation **abbreviation, pfk_error *err)
{
    size_t code = *at;
    *abbreviation = NULL;
    if (!code)
        return at + 1;
    if (code < 0x80 && code <= unit->abbreviations.list.count) {
        const pfk_abbreviation *likely = *abbreviation = &unit->abbreviations.list.items[code - 1];
        if (likely->has_fixed_size && likely->code == code &&
            likely->size < (size_t)(unit->end - at))
            return at + 1 + likely->size;
    }
    return pfk_skip_any_entry(unit, at, abbreviation, err);
}

static inline bool pfk_has_attribute(const pfk_abbreviation *abbreviation,
                                     pfk_dwarf_attribute attribute)
{
    return abbreviation && abbreviation->attributes >> attribute & 1;
}

/* A constant or an offset; 0 if the entry lacks the attribute. */
static inline uint64_t pfk_entry_number(const pfk_dwarf_entry *entry, pfk_dwarf_attribute attribute)
{
    return pfk_has_attribute(entry->abbreviation, attribute) ? entry->values[attribute] : 0;
}

/* `*string` is "" if the entry lacks the attribute. */
PFK_NODISCARD bool pfk_entry_string(const pfk_dwarf_entry *entry, pfk_dwarf_attribute attribute,
                                    const char **string, pfk_error *err);

/* Where the entry's origin is, which it has. */
PFK_NODISCARD bool pfk_entry_origin(const pfk_dwarf_entry *entry, const pfk_dwarf_unit **unit,
                                    const uint8_t **at, pfk_error *err);

/* An item of the unit's part of .debug_addr. False if there is none. */
PFK_NODISCARD bool pfk_indexed_address(const pfk_dwarf_unit *unit, uint64_t index,
                                       uint64_t *address);

/* `*address` is 0 if the entry lacks the attribute. */
PFK_NODISCARD bool pfk_entry_address(const pfk_dwarf_entry *entry, pfk_dwarf_attribute attribute,
                                     uint64_t *address, pfk_error *err);

typedef PFK_VEC(pfk_range) pfk_entry_ranges;

/* Append the addresses of an entry. Ranges that start below `code_start` are of discarded code. */
PFK_NODISCARD bool pfk_append_entry_ranges(const pfk_dwarf_entry *entry, uint64_t code_start,
                                           pfk_entry_ranges *ranges, pfk_error *err);

/* The number at `index` in an array of numbers of `size` bytes. False if there is none. */
PFK_NODISCARD static inline bool pfk_array_item(pfk_bytes array, uint64_t index, size_t size,
                                                uint64_t *value)
{
    if (index >= array.size / size)
        return false;
    *value = pfk_load_integer((const uint8_t *)array.bytes + index * size, size, false);
    return true;
}

/* What follows the first `offset` bytes; nothing if there are fewer. */
static inline pfk_bytes pfk_bytes_from(pfk_bytes all, uint64_t offset)
{
    offset = PFK_MIN(offset, all.size);
    return (pfk_bytes){(const uint8_t *)all.bytes + offset, all.size - offset};
}

static inline pfk_bytes pfk_section_bytes(const pfk_dwarf_file *file, pfk_dwarf_section section)
{
    return (pfk_bytes){file->sections[section].at, pfk_cursor_left(&file->sections[section])};
}

#endif
