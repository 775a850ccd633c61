/* Whole-buffer compression. Results are appended to a buffer. */
#ifndef PFK_BASE_FILES_COMPRESS_H
#define PFK_BASE_FILES_COMPRESS_H

#include "base/memory/buffer.h"

bool pfk_is_zstd(const void *bytes, size_t size);
bool pfk_is_gzip(const void *bytes, size_t size);

/* The zeros at `bytes`, with which tapes and `dd conv=sync` fill the block after a member or frame.
 */
size_t pfk_padding_size(const char *bytes, size_t size);

#define PFK_DAMAGED_GZIP "the gzip data is damaged or cut short"

/*
 * Unpack the leading members of a whole gzip file, as far as they fit into `most` bytes.
 * `*consumed` is where the others start.
 */
PFK_NODISCARD bool pfk_gunzip(const char *packed, size_t size, size_t most, pfk_buffer *out,
                              size_t *consumed, pfk_error *err);

/* Unpack a zlib stream that must be exactly `size` bytes, and `unpacked_size` when unpacked. */
PFK_NODISCARD bool pfk_inflate(const void *packed, size_t size, uint64_t unpacked_size,
                               pfk_buffer *out, pfk_error *err);

/* These set `out->failed` if there is no memory. */
void pfk_put_zlib(pfk_buffer *out, const void *bytes, size_t size);
void pfk_put_gzip(pfk_buffer *out, const void *bytes, size_t size);

#endif
