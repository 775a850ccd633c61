/* Undoing zstd or gzip a piece at a time, in constant memory. */
#ifndef PFK_BASE_FILES_UNPACKER_H
#define PFK_BASE_FILES_UNPACKER_H

#include <profkit/error.h>

/* Bytes, and how many of them were consumed. */
typedef struct pfk_window {
    const char *data;
    size_t size, used;
} pfk_window;

typedef struct pfk_unpacker pfk_unpacker;

/* NULL for lack of memory. */
pfk_unpacker *pfk_unpacker_new(bool is_zstd);
void pfk_unpacker_free(pfk_unpacker *unpacker);

/*
 * Consume some of `packed`, and put up to `size` > 0 bytes at `bytes`. `packed` is used up only at
 * the end of the file, where the output has ended once `*got` is 0.
 */
PFK_NODISCARD bool pfk_unpack(pfk_unpacker *unpacker, pfk_window *packed, char *bytes, size_t size,
                              size_t *got, pfk_error *err);

#endif
