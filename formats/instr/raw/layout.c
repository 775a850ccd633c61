/* Reading the header of a raw profile, of any version. */
#include "formats/instr/raw/layout.h"

#include <inttypes.h>

#define MAGIC_64 0xff6c70726f667281ULL
#define MAGIC_32 0xff6c70726f665281ULL

/* The header's fields after the version word, in order. */
enum field {
    IDS_SIZE,
    RECORD_COUNT,
    GAP_BEFORE_COUNTERS,
    COUNTER_COUNT,
    GAP_AFTER_COUNTERS,
    BITMAPS_SIZE,
    GAP_AFTER_BITMAPS,
    UNIFORM_COUNT,
    GAP_AFTER_UNIFORM,
    UNIFORM_DELTA,
    NAMES_SIZE,
    COUNTERS_DELTA,
    BITMAP_DELTA,
    NAMES_ADDRESS,
    VTABLE_COUNT,
    VTABLE_NAMES_SIZE,
    LAST_VALUE_KIND,
    FIELDS
};

static const uint8_t first_version_with[FIELDS] = {
    [IDS_SIZE] = 7,       [BITMAPS_SIZE] = 9,       [GAP_AFTER_BITMAPS] = 9,
    [UNIFORM_COUNT] = 11, [GAP_AFTER_UNIFORM] = 11, [UNIFORM_DELTA] = 11,
    [BITMAP_DELTA] = 9,   [VTABLE_COUNT] = 10,      [VTABLE_NAMES_SIZE] = 10,
};

static bool is_magic(uint64_t word)
{
    return word == MAGIC_64 || word == MAGIC_32;
}

bool pfk_is_raw_profile(const void *bytes, size_t size)
{
    return size >= sizeof(uint64_t) && (is_magic(pfk_load_ordered_u64(bytes, false)) ||
                                        is_magic(pfk_load_ordered_u64(bytes, true)));
}

void pfk_complete_encoding(pfk_raw_encoding *encoding)
{
    unsigned version = encoding->version;
    unsigned pointer = encoding->pointer_size;
    unsigned at = PFK_RAW_COUNTER_POINTER_OFFSET + (version >= 11 ? 2 : 1) * pointer;
    encoding->bitmap_pointer = (uint8_t)(version >= 9 ? at : 0);
    at += version >= 9 ? pointer : 0;
    encoding->function = (uint8_t)at;
    at += 2 * pointer;
    encoding->counter_count = (uint8_t)at;
    encoding->value_kinds = version >= 10 ? 3 : 2;
    at += version >= 10 ? 12 : 8;
    encoding->bitmap_size = (uint8_t)(version >= 9 ? at : 0);
    at += version >= 9 ? 4 : 0;
    encoding->record_size = (uint8_t)(at + pfk_padding(at));
    encoding->vtable_size = pointer == sizeof(uint64_t) ? 24 : 16;
}

static bool take_word(pfk_cursor *file, bool big_endian, uint64_t *word)
{
    const uint8_t *bytes;
    if (!pfk_take_bytes(file, "the header", sizeof *word, &bytes))
        return false;
    *word = pfk_load_ordered_u64(bytes, big_endian);
    return true;
}

static bool take_encoding(pfk_cursor *file, pfk_raw_encoding *encoding)
{
    uint64_t magic;
    uint64_t word;
    if (!take_word(file, false, &magic))
        return false;
    encoding->big_endian = !is_magic(magic);
    encoding->pointer_size = magic == MAGIC_32 || __builtin_bswap64(magic) == MAGIC_32 ? 4 : 8;
    pfk_cursor at_word = *file;
    if (!take_word(file, encoding->big_endian, &word))
        return false;
    encoding->version = (uint32_t)word;
    /* No release wrote version 6. */
    if (encoding->version < PFK_OLDEST_RAW_VERSION || encoding->version == 6 ||
        encoding->version > PFK_NEWEST_RAW_VERSION)
        return pfk_cursor_fail(file, at_word.at, PFK_E_UNSUPPORTED,
                               "a raw profile of version %" PRIu32
                               " is not supported; profkit reads versions 5 and 7 to %d",
                               encoding->version, PFK_NEWEST_RAW_VERSION);
    pfk_complete_encoding(encoding);
    return pfk_flags_of_version_word(&at_word, word, PFK_WORD_NEEDS_DEBUG_INFO, &encoding->flags);
}

/* Take `count` items of `size` bytes, and then `gap` more bytes. */
static bool take_section(pfk_cursor *file, const char *name, uint64_t count, unsigned size,
                         uint64_t gap, pfk_cursor *section)
{
    size_t left = pfk_cursor_left(file);
    if (count > left || count * size > left || gap > left - count * size)
        return pfk_cursor_fail(file, file->at, PFK_E_TRUNCATED,
                               "the file is cut short: it ends in the %s", name);
    *section = *file;
    section->region = name;
    section->end = section->at + count * size;
    file->at = section->end + gap;
    return true;
}

bool pfk_take_raw(pfk_cursor *file, pfk_raw *raw)
{
    const uint8_t *start = file->at;
    pfk_raw_encoding *encoding = &raw->encoding;
    *encoding = (pfk_raw_encoding){0};
    uint64_t header[FIELDS] = {0};
    if (!take_encoding(file, encoding))
        return false;
    for (size_t field = 0; field < FIELDS; field++)
        if (encoding->version >= first_version_with[field] &&
            !take_word(file, encoding->big_endian, &header[field]))
            return false;
    if (header[UNIFORM_COUNT])
        return pfk_cursor_fail(
            file, start, PFK_E_UNSUPPORTED,
            "this is a GPU's profile with uniform counters, which only llvm-profdata reads");
    if (header[LAST_VALUE_KIND] >= encoding->value_kinds)
        return pfk_cursor_fail(file, file->at - sizeof(uint64_t), PFK_E_MALFORMED,
                               "raw version %" PRIu32 " has no value kind %" PRIu64,
                               encoding->version, header[LAST_VALUE_KIND]);
    raw->counters_delta = header[COUNTERS_DELTA];
    raw->bitmap_delta = header[BITMAPS_SIZE] ? header[BITMAP_DELTA] : 0;
    pfk_add_to(&header[GAP_AFTER_BITMAPS], header[GAP_AFTER_UNIFORM]);

    pfk_cursor *sections = raw->sections;
    if (!take_section(file, "binary IDs", header[IDS_SIZE], 1, 0, &sections[PFK_RAW_IDS]) ||
        !take_section(file, "records", header[RECORD_COUNT], encoding->record_size,
                      header[GAP_BEFORE_COUNTERS], &sections[PFK_RAW_RECORDS]) ||
        !take_section(file, "counters", header[COUNTER_COUNT],
                      encoding->flags & PFK_BYTE_COVERAGE ? 1 : sizeof(uint64_t),
                      header[GAP_AFTER_COUNTERS], &sections[PFK_RAW_COUNTERS]) ||
        !take_section(file, "bitmaps", header[BITMAPS_SIZE], 1, header[GAP_AFTER_BITMAPS],
                      &sections[PFK_RAW_BITMAPS]))
        return false;
    raw->lacks_names =
        !take_section(file, "names", header[NAMES_SIZE], 1, pfk_padding(header[NAMES_SIZE]),
                      &sections[PFK_RAW_NAMES]) ||
        !take_section(file, "vtables", header[VTABLE_COUNT], encoding->vtable_size, 0,
                      &sections[PFK_RAW_VTABLES]) ||
        !take_section(file, "vtable names", header[VTABLE_NAMES_SIZE], 1,
                      pfk_padding(header[VTABLE_NAMES_SIZE]), &sections[PFK_RAW_VTABLE_NAMES]);
    if (raw->lacks_names) {
        file->at = file->end;
        for (size_t section = PFK_RAW_NAMES; section < PFK_RAW_SECTIONS; section++)
            sections[section] = *file;
    }
    return true;
}
