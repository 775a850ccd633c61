/* Reading a file, a pipe or memory, with zstd and gzip undone. Errors here name no path. */
#ifndef PFK_BASE_FILES_INPUT_H
#define PFK_BASE_FILES_INPUT_H

#include "base/files/cursor.h"
#include "base/memory/buffer.h"

/*
 * The size of the pieces in which a reader takes a large file. A fuzzer's inputs are small, so its
 * build has small pieces, or it would never reach the code that cuts and joins them.
 */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define PFK_PIECE_SIZE(bytes) 128
#else
#define PFK_PIECE_SIZE(bytes) (bytes)
#endif

typedef struct pfk_input pfk_input;

/* `path` may be "-", for standard input. */
PFK_NODISCARD bool pfk_input_open(const char *path, pfk_input **input, pfk_error *err);

/* `data` is borrowed until the input is closed. */
PFK_NODISCARD bool pfk_input_open_memory(const void *data, size_t size, pfk_input **input,
                                         pfk_error *err);

void pfk_input_close(pfk_input *input);

/* What messages call `path`. */
const char *pfk_input_name(const char *path);

enum {
    PFK_INPUT_HEAD_SIZE = 16 << 10
};

/* The first PFK_INPUT_HEAD_SIZE bytes or more, or all if there are fewer. Consumes nothing. */
const char *pfk_input_head(const pfk_input *input, size_t *size);

/* Whether the file is zstd or gzip. */
bool pfk_input_is_packed(const pfk_input *input);

/* A reader uses either this, to go through the input once in little memory... */

/* Fill `bytes`. `*got` is less than `size` only at the end of the input. */
PFK_NODISCARD bool pfk_input_read(pfk_input *input, void *bytes, size_t size, size_t *got,
                                  pfk_error *err);

/* ...or these, to take parts in any order. What cannot seek is loaded whole for that. */

PFK_NODISCARD bool pfk_input_size(pfk_input *input, uint64_t *size, pfk_error *err);

/*
 * The `size` bytes at `offset`, which lie within pfk_input_size(). They are valid while the input
 * is open and `scratch` is untouched. Several threads may call this at once.
 */
PFK_NODISCARD bool pfk_input_range(const pfk_input *input, uint64_t offset, uint64_t size,
                                   pfk_buffer *scratch, const char **bytes, pfk_error *err);

/* The input's own descriptor from which pread() gives those bytes, or -1 if there is none. */
int pfk_input_descriptor(const pfk_input *input);

/* A cursor over all of the input, valid as long as a range is. */
PFK_NODISCARD bool pfk_input_cursor(pfk_input *input, pfk_buffer *scratch, pfk_cursor *cursor,
                                    pfk_error *err);

/* Append all of a file to `contents`. Errors name the path. */
PFK_NODISCARD bool pfk_load_file(const char *path, pfk_buffer *contents, pfk_error *err);

#endif
