/* Extbinary's section table: decoding and checking it, and loading a section's payload. */
#include "formats/sample/llvm_binary/sections.h"

#include "base/files/compress.h"
#include "base/memory/sort.h"

#include <inttypes.h>

enum {
    MAX_SECTIONS = 256,
    MAX_HEADER_SIZE = 64 + MAX_SECTIONS * PFK_SECTION_ENTRY_SIZE,
};

static const struct section_kind {
    uint64_t type;
    const char *name;
    uint64_t known_flags;
    bool may_repeat;
    uint64_t newer_flag; /* of a layout that came after LLVM 22 */
    const char *newer_layout;
} kinds[] = {
    {PFK_SECTION_SUMMARY, "summary",
     PFK_SUMMARY_PARTIAL | PFK_SUMMARY_CONTEXTS | PFK_SUMMARY_FS | PFK_SUMMARY_PREINLINED |
         PFK_SUMMARY_VTABLES},
    {PFK_SECTION_NAMES, "name table", PFK_NAMES_MD5 | PFK_NAMES_FIXED_LENGTH | PFK_NAMES_UNIQUE,
     false, PFK_NAMES_EYTZINGER, "Eytzinger tables, from --md5-indexed-tables"},
    {PFK_SECTION_SYMBOLS, "symbol list", 0, false, PFK_SYMBOLS_MD5,
     "an Eytzinger table of MD5 symbols, from --md5-prof-sym-list"},
    {PFK_SECTION_OFFSETS, "offset table", PFK_OFFSETS_ORDERED, true, PFK_OFFSETS_EYTZINGER,
     "Eytzinger tables, from --md5-indexed-tables"},
    {PFK_SECTION_METADATA, "function metadata", PFK_METADATA_PROBES | PFK_METADATA_ATTRIBUTES},
    {PFK_SECTION_CONTEXTS, "context table", 0},
    {PFK_SECTION_MEASUREMENT, "event section", 0},
    {PFK_SECTION_FUNCTIONS, "function section", 0, true},
};

static const struct section_kind *kind_of(const pfk_section *section)
{
    for (size_t i = 0; i < PFK_COUNT_OF(kinds); i++)
        if (kinds[i].type == section->type)
            return &kinds[i];
    return NULL;
}

const char *pfk_section_name(const pfk_section *section)
{
    const struct section_kind *kind = kind_of(section);
    return kind ? kind->name : "unknown section";
}

const pfk_section *pfk_find_section(const pfk_reader *reader, uint64_t type)
{
    for (size_t i = 0; i < reader->sections.count; i++)
        if (reader->sections.items[i].type == type && reader->sections.items[i].size)
            return &reader->sections.items[i];
    return NULL;
}

/* `entry` is where the table has the section; the reader has those before it. */
static bool check_entry(const pfk_reader *reader, const pfk_cursor *in, const uint8_t *entry,
                        const pfk_section *section, uint64_t file_size)
{
    const struct section_kind *kind = kind_of(section);
    if (section->offset > file_size || section->size > file_size - section->offset)
        return pfk_cursor_fail(in, entry, PFK_E_TRUNCATED,
                               "the %s (%" PRIu64 " bytes at 0x%" PRIx64 ") lies past the end of "
                               "the file, which has %" PRIu64 " bytes and may be cut short",
                               pfk_section_name(section), section->size, section->offset,
                               file_size);
    if (section->type == PFK_SECTION_COMPOSITE_OFFSETS ||
        section->type == PFK_SECTION_COMPOSITE_FUNCTIONS)
        return pfk_cursor_fail(in, entry, PFK_E_UNSUPPORTED,
                               "section type %" PRIu64 " belongs to version 105 (composite "
                               "profiles), which is not supported",
                               section->type);
    if (!kind || !section->size)
        return true;
    uint64_t unknown = section->flags & ~(kind->known_flags | PFK_ANY_COMPRESSED | PFK_ANY_FLAT);
    if (unknown & kind->newer_flag)
        return pfk_cursor_fail(in, entry, PFK_E_UNSUPPORTED,
                               "flag %d of the %s (%s) is not supported",
                               __builtin_ctzll(kind->newer_flag), kind->name, kind->newer_layout);
    if (unknown)
        return pfk_cursor_fail(in, entry, PFK_E_UNSUPPORTED,
                               "flag %d of the %s is unknown: the file is damaged, or newer",
                               __builtin_ctzll(unknown), kind->name);
    return kind->may_repeat || !pfk_find_section(reader, section->type) ||
           pfk_cursor_fail(in, entry, PFK_E_MALFORMED, "a second %s", kind->name);
}

static bool check_tiling(const pfk_reader *reader, uint64_t header_size, uint64_t file_size,
                         pfk_error *err)
{
    pfk_sort_item by_offset[MAX_SECTIONS];
    size_t count = 0;
    for (size_t i = 0; i < reader->sections.count; i++)
        if (reader->sections.items[i].size)
            by_offset[count++] = (pfk_sort_item){reader->sections.items[i].offset, i};
    if (!pfk_sort(by_offset, count))
        return pfk_fail_memory(err);
    uint64_t covered = header_size;
    for (size_t i = 0; i < count; i++) {
        const pfk_section *section = &reader->sections.items[by_offset[i].value];
        if (section->offset != covered)
            return pfk_fail_at_offset(err, PFK_E_MALFORMED, PFK_MIN(covered, section->offset),
                                      "the section table is damaged: the %s %s",
                                      pfk_section_name(section),
                                      section->offset < covered ? "overlaps what is before it"
                                                                : "follows bytes of no section");
        covered += section->size;
    }
    return covered == file_size ||
           pfk_fail_at_offset(err, PFK_E_MALFORMED, covered,
                              "%" PRIu64 " byte%s after the last section; if files were joined, "
                              "merge them instead",
                              file_size - covered, pfk_plural(file_size - covered));
}

static bool decode_table(pfk_reader *reader, pfk_cursor *in, uint64_t file_size)
{
    if (!pfk_decode_signature(in, reader->observer))
        return false;
    in->region = "section table";
    const uint8_t *start = in->at;
    uint64_t count;
    if (!pfk_take_u64(in, "the number of sections", &count) ||
        !pfk_check_below(in, start, "the number of sections", MAX_SECTIONS + 1, count))
        return false;
    bool has_functions = false;
    while (reader->sections.count < count) {
        const uint8_t *entry;
        if (!pfk_take_bytes(in, "an entry", PFK_SECTION_ENTRY_SIZE, &entry))
            return false;
        pfk_section section = {pfk_load_u64(entry), pfk_load_u64(entry + 8),
                               pfk_load_u64(entry + 16), pfk_load_u64(entry + 24)};
        if (!check_entry(reader, in, entry, &section, file_size))
            return false;
        if (!pfk_vec_push(&reader->sections, section))
            return pfk_fail_memory(in->err);
        has_functions |= section.type == PFK_SECTION_FUNCTIONS;
    }
    return has_functions ||
           pfk_cursor_fail(in, start, PFK_E_MALFORMED, "there is no function section");
}

bool pfk_read_section_table(pfk_reader *reader, pfk_error *err)
{
    _Static_assert(PFK_INPUT_HEAD_SIZE - MAX_HEADER_SIZE >= 0, "the head has the table");
    uint64_t file_size;
    if (!pfk_input_size(reader->input, &file_size, err))
        return false;
    size_t size;
    const char *head = pfk_input_head(reader->input, &size);
    pfk_cursor in = pfk_cursor_over(head, PFK_MIN(size, MAX_HEADER_SIZE), 0, NULL, err);
    if (!decode_table(reader, &in, file_size) ||
        !check_tiling(reader, (uint64_t)(in.at - in.start), file_size, err)) {
        if (reader->observer && err->code == PFK_E_MALFORMED)
            reader->observer->failure = PFK_DIAGNOSTIC_SECTION_TABLE;
        return false;
    }
    for (size_t i = 0; i < reader->sections.count; i++) {
        const pfk_section *section = &reader->sections.items[i];
        if (section->size && !kind_of(section) &&
            !pfk_drop_unread(reader, 0, section->offset, err,
                             "a section of unknown type %" PRIu64 " (%" PRIu64 " bytes)",
                             section->type, section->size))
            return false;
    }
    return true;
}

/* The payload is its unpacked size, its packed size and a zlib stream. */
static bool unpack(pfk_payload *payload, pfk_cursor *in)
{
    uint64_t packed_size;
    const uint8_t *packed;
    if (!pfk_take_uleb(in, "the unpacked size", &payload->size) ||
        !pfk_take_uleb(in, "the packed size", &packed_size) ||
        !pfk_take_bytes(in, "the compressed data", packed_size, &packed) || !pfk_take_end(in))
        return false;
    pfk_error why;
    return pfk_inflate(packed, packed_size, payload->size, &payload->bytes, &why) ||
           pfk_cursor_fail(in, packed, why.code, "%s", why.cause);
}

static bool read_stored(const pfk_payload *payload, uint64_t start, uint64_t end,
                        pfk_buffer *scratch, pfk_cursor *in, pfk_error *err)
{
    const char *bytes;
    uint64_t offset = payload->section->offset + start;
    if (!pfk_input_range(payload->input, offset, end - start, scratch, &bytes, err))
        return false;
    *in = pfk_cursor_over(bytes, end - start, offset, pfk_section_name(payload->section), err);
    return true;
}

bool pfk_payload_open(pfk_payload *payload, const pfk_input *input, const pfk_section *section,
                      pfk_error *err)
{
    *payload = (pfk_payload){input, section, section->size};
    if (!(section->flags & PFK_ANY_COMPRESSED))
        return true;
    pfk_buffer packed = {0};
    pfk_cursor in;
    bool ok = read_stored(payload, 0, section->size, &packed, &in, err) && unpack(payload, &in);
    pfk_buffer_free(&packed);
    return ok;
}

bool pfk_payload_part(const pfk_payload *payload, uint64_t start, uint64_t end, pfk_buffer *scratch,
                      pfk_cursor *in, pfk_error *err)
{
    const pfk_section *section = payload->section;
    if (!(section->flags & PFK_ANY_COMPRESSED))
        return read_stored(payload, start, end, scratch, in, err);
    *in =
        pfk_cursor_over(payload->bytes.data, end, section->offset, pfk_section_name(section), err);
    in->at += start;
    in->unpacked = true;
    return true;
}

bool pfk_load_section(const pfk_input *input, const pfk_section *section, pfk_buffer *storage,
                      pfk_cursor *in, pfk_error *err)
{
    pfk_payload payload;
    bool ok = pfk_payload_open(&payload, input, section, err) &&
              pfk_payload_part(&payload, 0, payload.size, storage, in, err);
    if (payload.bytes.data) {
        pfk_buffer_free(storage);
        *storage = payload.bytes;
    }
    return ok;
}
