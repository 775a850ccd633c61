/* The blocks that raw and indexed files share. docs/reference/instr-formats.md has their layout. */
#include "formats/instr/blocks.h"

#include "base/files/compress.h"

#include <inttypes.h>

#define NAME_SEPARATOR '\1'

static const struct {
    unsigned bit;
    uint32_t flag;
} flag_bits[] = {
    {55, PFK_LOOP_ENTRIES},  {56, PFK_IR_LEVEL},     {57, PFK_CS_RECORDS}, {58, PFK_ENTRY_FIRST},
    {60, PFK_BYTE_COVERAGE}, {61, PFK_ENTRIES_ONLY}, {63, PFK_TEMPORAL},
};

bool pfk_flags_of_version_word(const pfk_cursor *at_word, uint64_t word, uint64_t allowed,
                               uint32_t *flags)
{
    *flags = PFK_INSTRUMENTED;
    for (size_t i = 0; i < PFK_COUNT_OF(flag_bits); i++)
        *flags |= word >> flag_bits[i].bit & 1 ? flag_bits[i].flag : 0;
    uint64_t unknown = word & ~(pfk_version_word(UINT32_MAX, *flags) | allowed);
    if (unknown)
        return pfk_cursor_fail(at_word, at_word->at, PFK_E_UNSUPPORTED,
                               "the version word has the unknown flag %d",
                               __builtin_ctzll(unknown));
    *flags |= *flags & PFK_CS_RECORDS ? PFK_IR_LEVEL : 0;
    return true;
}

uint64_t pfk_version_word(unsigned version, uint32_t flags)
{
    uint64_t word = version;
    for (size_t i = 0; i < PFK_COUNT_OF(flag_bits); i++)
        word |= (uint64_t)!!(flags & flag_bits[i].flag) << flag_bits[i].bit;
    return word;
}

/* `chunk` locates errors. */
static bool split_names(const pfk_cursor *chunk, const char *text, size_t size, pfk_pool *pool,
                        pfk_ids *names)
{
    for (const char *end = text + size; text < end;) {
        pfk_name batch[PFK_INTERN_BATCH];
        size_t count = 0;
        while (count < PFK_INTERN_BATCH && text < end) {
            const char *separator = memchr(text, NAME_SEPARATOR, (size_t)(end - text));
            size_t length = (size_t)((separator ? separator : end) - text);
            if (length > PFK_MAX_NAME_SIZE)
                return pfk_cursor_fail(chunk, chunk->at, PFK_E_LIMIT,
                                       "a name has more than 16 MiB");
            batch[count] = (pfk_name){text, length};
            count += length != 0;
            text = separator ? separator + 1 : end;
        }
        if (!pfk_vec_reserve(names, count) ||
            (count && !pfk_intern_names(pool, batch, count, names->items + names->count)))
            return pfk_fail_memory(chunk->err);
        names->count += count;
    }
    return true;
}

static bool take_chunk(pfk_cursor *block, pfk_pool *pool, pfk_buffer *unpacked, pfk_ids *names)
{
    pfk_cursor chunk = *block;
    uint64_t size;
    uint64_t packed_size;
    const uint8_t *bytes;
    if (!pfk_take_uleb(block, "the size of the names", &size) ||
        !pfk_take_uleb(block, "the compressed size of the names", &packed_size) ||
        !pfk_take_bytes(block, "the names", packed_size ? packed_size : size, &bytes))
        return false;
    if (!packed_size)
        return split_names(&chunk, (const char *)bytes, (size_t)size, pool, names);
    unpacked->size = 0;
    pfk_error why;
    if (!pfk_inflate(bytes, (size_t)packed_size, size, unpacked, &why))
        return why.code == PFK_E_MEMORY ? pfk_fail_memory(block->err)
                                        : pfk_cursor_fail(block, bytes, why.code, "%s", why.cause);
    return split_names(&chunk, unpacked->data, unpacked->size, pool, names);
}

bool pfk_take_names(pfk_cursor *block, pfk_pool *pool, pfk_ids *names)
{
    pfk_buffer unpacked = {0};
    bool ok = true;
    while (ok && block->at < block->end) {
        if (*block->at)
            ok = take_chunk(block, pool, &unpacked, names);
        else
            block->at++;
    }
    pfk_buffer_free(&unpacked);
    /* The block's size was known, so what runs past it is damage, and not the end of the file. */
    if (!ok && block->err->code == PFK_E_TRUNCATED)
        block->err->code = PFK_E_MALFORMED;
    return ok;
}

void pfk_put_names(pfk_buffer *out, const pfk_pool *pool, const pfk_ids *names)
{
    if (!names->count)
        return;
    pfk_buffer joined = {0};
    pfk_buffer packed = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (i)
            pfk_put_char(&joined, NAME_SEPARATOR);
        pfk_put_name(&joined, pool, names->items[i]);
    }
    pfk_put_zlib(&packed, joined.data, joined.size);
    pfk_put_uleb(out, joined.size);
    pfk_put_uleb(out, packed.size);
    pfk_put_bytes(out, packed.data, packed.size);
    out->failed |= joined.failed || packed.failed;
    pfk_buffer_free(&joined);
    pfk_buffer_free(&packed);
}

bool pfk_take_binary_ids(pfk_cursor *block, bool big_endian, pfk_instr_profile *body)
{
    while (block->at < block->end) {
        size_t left = pfk_cursor_left(block);
        uint64_t size = left < sizeof size ? 0 : pfk_load_ordered_u64(block->at, big_endian);
        if (!size || size > left - sizeof size || size + pfk_padding(size) > left - sizeof size)
            return pfk_cursor_fail(block, block->at, PFK_E_MALFORMED,
                                   "a binary ID is empty, or longer than its section");
        if (size > PFK_MAX_BINARY_ID_SIZE)
            return pfk_cursor_fail(block, block->at, PFK_E_LIMIT,
                                   "a binary ID has more than %d bytes", PFK_MAX_BINARY_ID_SIZE);
        if (!pfk_instr_add_binary_id(body, block->at + sizeof size, (size_t)size))
            return pfk_fail_memory(block->err);
        block->at += sizeof size + size + pfk_padding(size);
    }
    return true;
}

void pfk_put_binary_ids(pfk_buffer *out, const pfk_instr_profile *body)
{
    for (size_t i = 0; i < body->binary_ids.count; i++) {
        const pfk_binary_id *id = &body->binary_ids.items[i];
        pfk_put_u64(out, id->size);
        pfk_put_bytes(out, id->bytes, id->size);
        pfk_put_padding(out, id->size);
    }
}

enum {
    PAIR_SIZE = 8,   /* of the two 32-bit numbers that start a block, and each kind in it */
    VALUE_SIZE = 16, /* of a value with its count */
};

/* Take the `count` sites of one kind at `*at`. False if they do not end by `end`. */
static inline bool take_sites(const uint8_t **at, const uint8_t *end, size_t count, bool big_endian,
                              pfk_instr_profile *body)
{
    const uint8_t *sizes = *at;
    if (count + pfk_padding(count) > (size_t)(end - sizes))
        return false;
    const uint8_t *pair = sizes + count + pfk_padding(count);
    pfk_instr_site *site = body->sites.items + body->sites.count;
    size_t first = body->values.count;
    size_t total = 0;
    for (size_t i = 0; i < count; total += sizes[i++])
        site[i] = (pfk_instr_site){(uint32_t)(first + total), sizes[i], sizes[i]};
    if (total * VALUE_SIZE > (size_t)(end - pair))
        return false;
    pfk_instr_value *values = body->values.items + first;
    for (size_t i = 0; i < total; i++, pair += VALUE_SIZE)
        values[i] = (pfk_instr_value){pfk_load_ordered_u64(pair, big_endian),
                                      pfk_load_ordered_u64(pair + sizeof(uint64_t), big_endian)};
    body->sites.count += count;
    body->values.count += total;
    *at = pair;
    return true;
}

bool pfk_take_values(pfk_cursor *cursor, bool big_endian, pfk_instr_profile *body,
                     uint32_t site_counts[PFK_VALUE_KINDS])
{
    const uint8_t *start = cursor->at;
    size_t left = pfk_cursor_left(cursor);
    size_t size = left < PAIR_SIZE ? PAIR_SIZE : pfk_load_ordered_u32(start, big_endian);
    if (size < PAIR_SIZE || pfk_padding(size))
        return pfk_cursor_fail(cursor, start, PFK_E_MALFORMED,
                               "a block of values cannot have %zu bytes", size);
    if (size > left)
        return pfk_cursor_fail(cursor, start, PFK_E_TRUNCATED, "a block of values is cut short");
    if (!pfk_vec_reserve(&body->values, size / VALUE_SIZE))
        return pfk_fail_memory(cursor->err);

    memset(site_counts, 0, PFK_VALUE_KINDS * sizeof *site_counts);
    const uint8_t *at = start + PAIR_SIZE;
    const uint8_t *end = start + size;
    uint32_t kinds = pfk_load_ordered_u32(start + sizeof(uint32_t), big_endian);
    for (uint32_t lowest = 0; kinds && at < end; kinds--) {
        uint32_t kind = pfk_load_ordered_u32(at, big_endian);
        if (kind < lowest || kind >= PFK_VALUE_KINDS)
            return pfk_cursor_fail(cursor, at, PFK_E_MALFORMED,
                                   "the value kind %" PRIu32 " is unknown or out of order", kind);
        lowest = kind + 1;
        site_counts[kind] = pfk_load_ordered_u32(at + sizeof(uint32_t), big_endian);
        at += PAIR_SIZE;
        if (!pfk_vec_reserve(&body->sites, PFK_MIN(site_counts[kind], size)))
            return pfk_fail_memory(cursor->err);
        if (!take_sites(&at, end, site_counts[kind], big_endian, body))
            break;
    }
    if (kinds || at != end)
        return pfk_cursor_fail(cursor, start, PFK_E_MALFORMED,
                               "a block of values does not have the %zu bytes that it states",
                               size);
    cursor->at = end;
    return true;
}

uint64_t pfk_size_of_values(const pfk_instr_profile *body, const pfk_instr_record *record)
{
    uint64_t size = PAIR_SIZE;
    const pfk_instr_site *site = pfk_instr_sites(body, record, 0);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        size_t count = record->key.site_counts[kind];
        size += count ? PAIR_SIZE + count + pfk_padding(count) : 0;
        for (; count--; site++)
            size += (uint64_t)VALUE_SIZE * PFK_MIN(site->count, PFK_MAX_STORED_VALUES);
    }
    return size;
}

void pfk_put_values(pfk_buffer *out, const pfk_instr_profile *body, const pfk_instr_record *record,
                    pfk_instr_value_list *scratch)
{
    const uint32_t *counts = record->key.site_counts;
    pfk_put_u32(out, (uint32_t)pfk_size_of_values(body, record));
    pfk_put_u32(out, (uint32_t)(!!counts[0] + !!counts[1] + !!counts[2]));
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        if (!counts[kind])
            continue;
        const pfk_instr_site *sites = pfk_instr_sites(body, record, kind);
        pfk_put_u32(out, kind);
        pfk_put_u32(out, counts[kind]);
        for (size_t i = 0; i < counts[kind]; i++)
            pfk_put_char(out, (char)PFK_MIN(sites[i].count, PFK_MAX_STORED_VALUES));
        pfk_put_padding(out, counts[kind]);
        for (size_t i = 0; i < counts[kind]; i++) {
            out->failed |= !pfk_values_by_count(body, &sites[i], scratch);
            for (size_t j = 0; j < PFK_MIN(scratch->count, PFK_MAX_STORED_VALUES); j++) {
                pfk_put_u64(out, scratch->items[j].value);
                pfk_put_u64(out, scratch->items[j].count);
            }
        }
    }
}
