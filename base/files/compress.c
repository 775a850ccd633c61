/* Recognising zstd and gzip, and deflating or inflating whole buffers with libdeflate. */
#include "base/files/compress.h"

#include "base/files/cursor.h"

#include <profkit/limits.h>

#include <inttypes.h>
#include <libdeflate.h>
#include <zstd.h>

enum {
    /* Within a few percent of zlib's level 9 on profiles, at a twentieth of its time. */
    DEFLATE_LEVEL = 4,
    /* The best that deflate can do. */
    MAX_DEFLATE_RATIO = 1032,
};

bool pfk_is_zstd(const void *bytes, size_t size)
{
    if (size < sizeof(uint64_t))
        return false;
    uint64_t word = pfk_load_u64(bytes);
    uint32_t magic = (uint32_t)word;
    /* pzstd starts with a skippable frame of four bytes. */
    return magic == ZSTD_MAGICNUMBER ||
           ((magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START && word >> 56 == 0);
}

bool pfk_is_gzip(const void *bytes, size_t size)
{
    return size >= 3 && !memcmp(bytes, "\x1f\x8b\x08", 3);
}

size_t pfk_padding_size(const char *bytes, size_t size)
{
    size_t zeros = 0;
    while (zeros < size && !bytes[zeros])
        zeros++;
    return zeros;
}

/* Unpack the member at `*offset`, and step over it, unless `out` would need more than `most`. */
static bool gunzip_member(struct libdeflate_decompressor *inflater, const char *packed, size_t size,
                          size_t *offset, size_t most, pfk_buffer *out, pfk_error *err)
{
    while (out->size < most) {
        size_t room = PFK_MIN(out->capacity, most) - out->size;
        size_t consumed;
        size_t produced;
        enum libdeflate_result result =
            libdeflate_gzip_decompress_ex(inflater, packed + *offset, size - *offset,
                                          out->data + out->size, room, &consumed, &produced);
        if (result == LIBDEFLATE_SUCCESS) {
            *offset += consumed;
            *offset += pfk_padding_size(packed + *offset, size - *offset);
            out->size += produced;
            break;
        }
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE || room / MAX_DEFLATE_RATIO > size)
            return pfk_fail_at_offset(err, PFK_E_MALFORMED, *offset, PFK_DAMAGED_GZIP);
        if (out->capacity >= most)
            break;
        if (!pfk_buffer_reserve(out, out->capacity - out->size + 1))
            return pfk_fail_memory(err);
    }
    return true;
}

bool pfk_gunzip(const char *packed, size_t size, size_t most, pfk_buffer *out, size_t *consumed,
                pfk_error *err)
{
    /* A file ends with the unpacked size of its last member, which is usually its only one. */
    size_t stated = size < 4 ? 0 : pfk_load_u32(packed + size - 4);
    *consumed = 0;
    if (stated >= most && stated / MAX_DEFLATE_RATIO <= size)
        return true;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = (inflater &&
               pfk_buffer_reserve(out, (stated ? PFK_MIN(stated, 64 * size) : 4 * size) + 1)) ||
              pfk_fail_memory(err);
    for (size_t before = SIZE_MAX; ok && *consumed < size && *consumed != before;) {
        before = *consumed;
        ok = gunzip_member(inflater, packed, size, consumed, most, out, err);
    }
    libdeflate_free_decompressor(inflater);
    return ok;
}

bool pfk_inflate(const void *packed, size_t size, uint64_t unpacked_size, pfk_buffer *out,
                 pfk_error *err)
{
    if (unpacked_size / MAX_DEFLATE_RATIO > size)
        return pfk_fail(err, PFK_E_MALFORMED, "%zu compressed bytes cannot unpack to %" PRIu64,
                        size, unpacked_size);
    if (unpacked_size > PFK_MAX_LOAD_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "unpacks to more than 4 GiB");
    char *at = pfk_buffer_reserve(out, unpacked_size);
    struct libdeflate_decompressor *inflater = at ? libdeflate_alloc_decompressor() : NULL;
    if (!inflater)
        return pfk_fail_memory(err);
    size_t consumed = 0;
    enum libdeflate_result result =
        libdeflate_zlib_decompress_ex(inflater, packed, size, at, unpacked_size, &consumed, NULL);
    libdeflate_free_decompressor(inflater);
    if (result != LIBDEFLATE_SUCCESS || consumed != size)
        return pfk_fail(err, PFK_E_MALFORMED, "the compressed data is damaged");
    out->size += unpacked_size;
    return true;
}

typedef size_t deflate_call(struct libdeflate_compressor *, const void *, size_t, void *, size_t);

static void put_deflated(pfk_buffer *out, const void *bytes, size_t size, deflate_call *deflate)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    size_t room = libdeflate_gzip_compress_bound(deflater, size); /* zlib's wrapper is smaller */
    char *at = deflater ? pfk_buffer_reserve(out, room) : NULL;
    if (at)
        out->size += deflate(deflater, bytes, size, at, room);
    else
        out->failed = true;
    libdeflate_free_compressor(deflater);
}

void pfk_put_zlib(pfk_buffer *out, const void *bytes, size_t size)
{
    put_deflated(out, bytes, size, libdeflate_zlib_compress);
}

void pfk_put_gzip(pfk_buffer *out, const void *bytes, size_t size)
{
    put_deflated(out, bytes, size, libdeflate_gzip_compress);
}
