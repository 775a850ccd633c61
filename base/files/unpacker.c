/* Streaming decompression, with libzstd and zlib. */
#include "base/files/unpacker.h"

#include "base/files/compress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    /* The most that `zstd --long` takes. A window's pages are used only as it fills. */
    ZSTD_WINDOW_BITS = 31,
};

struct pfk_unpacker {
    ZSTD_DStream *zstd; /* NULL for gzip */
    z_stream gzip;
    bool is_inside; /* a frame or a member */
};

pfk_unpacker *pfk_unpacker_new(bool is_zstd)
{
    pfk_unpacker *unpacker = calloc(1, sizeof *unpacker);
    if (unpacker && is_zstd && (unpacker->zstd = ZSTD_createDStream())) {
        ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_BITS);
        return unpacker;
    }
    if (unpacker && !is_zstd && inflateInit2(&unpacker->gzip, GZIP_WINDOW_BITS) == Z_OK)
        return unpacker;
    free(unpacker);
    return NULL;
}

void pfk_unpacker_free(pfk_unpacker *unpacker)
{
    if (unpacker && unpacker->zstd)
        ZSTD_freeDStream(unpacker->zstd);
    else if (unpacker)
        inflateEnd(&unpacker->gzip);
    free(unpacker);
}

static bool step_zstd(pfk_unpacker *unpacker, pfk_window *packed, void *bytes, size_t size,
                      size_t *got, pfk_error *err)
{
    ZSTD_inBuffer in = {packed->data, packed->size, packed->used};
    ZSTD_outBuffer out = {bytes, size, 0};
    size_t status = ZSTD_decompressStream(unpacker->zstd, &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return pfk_fail(
            err, PFK_E_MEMORY,
            "out of memory for the window of the zstd data; unpack it with 'zstd -d --long=31'");
    if (ZSTD_getErrorCode(status) == ZSTD_error_dictionary_wrong)
        return pfk_fail(
            err, PFK_E_UNSUPPORTED,
            "the zstd data needs its dictionary; unpack it with 'zstd -d -D DICTIONARY'");
    if (ZSTD_isError(status))
        return pfk_fail(err, PFK_E_MALFORMED, "cannot unpack zstd data: %s",
                        ZSTD_getErrorName(status));
    packed->used = in.pos;
    *got = out.pos;
    unpacker->is_inside = status != 0;
    return true;
}

static bool step_gzip(pfk_unpacker *unpacker, pfk_window *packed, void *bytes, size_t size,
                      size_t *got, pfk_error *err)
{
    z_stream *gzip = &unpacker->gzip;
    gzip->next_in = (const Bytef *)packed->data + packed->used;
    gzip->avail_in = (uInt)PFK_MIN(packed->size - packed->used, UINT32_MAX);
    gzip->next_out = bytes;
    gzip->avail_out = (uInt)PFK_MIN(size, UINT32_MAX);
    int status = inflate(gzip, Z_NO_FLUSH);
    packed->used = (size_t)((const char *)gzip->next_in - packed->data);
    *got = (size_t)(gzip->next_out - (Bytef *)bytes);
    unpacker->is_inside = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(gzip);
    if (status == Z_MEM_ERROR)
        return pfk_fail_memory(err);
    return status == Z_OK || status == Z_BUF_ERROR ||
           pfk_fail(err, PFK_E_MALFORMED, PFK_DAMAGED_GZIP);
}

bool pfk_unpack(pfk_unpacker *unpacker, pfk_window *packed, char *bytes, size_t size, size_t *got,
                pfk_error *err)
{
    if (!unpacker->is_inside)
        packed->used += pfk_padding_size(packed->data + packed->used, packed->size - packed->used);
    bool is_starved = packed->used == packed->size;
    *got = 0;
    if (is_starved && !unpacker->is_inside)
        return true;
    return (unpacker->zstd ? step_zstd : step_gzip)(unpacker, packed, bytes, size, got, err) &&
           (!is_starved || !unpacker->is_inside || *got ||
            pfk_fail(err, PFK_E_TRUNCATED, "the %s data is cut short",
                     unpacker->zstd ? "zstd" : "gzip"));
}
