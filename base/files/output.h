/* Where written bytes go: a file that is replaced whole, perhaps compressed, or memory. */
#ifndef PFK_BASE_FILES_OUTPUT_H
#define PFK_BASE_FILES_OUTPUT_H

#include "base/files/replace.h"
#include "base/memory/buffer.h"

typedef struct pfk_output {
    pfk_buffer *memory; /* if not NULL, bytes are appended here and the rest is unused */
    uint64_t *counted;  /* likewise, but they are only counted */
    const char *path;
    pfk_replacement file;
    struct ZSTD_CCtx_s *zstd;
    bool gzip;
    pfk_buffer pending; /* for zstd its output, for gzip the input of the open member */
} pfk_output;

/* Outputs that need neither a commit nor closing. */

static inline pfk_output pfk_output_to(pfk_buffer *memory)
{
    return (pfk_output){.memory = memory};
}

static inline pfk_output pfk_output_counting(uint64_t *size)
{
    return (pfk_output){.counted = size};
}

/*
 * `path` is borrowed, and may be "-". A name that ends in .zst or .gz is compressed. Errors name
 * the path. Call pfk_output_close() whatever this returns.
 */
PFK_NODISCARD bool pfk_output_open(pfk_output *output, const char *path, pfk_error *err);

PFK_NODISCARD bool pfk_output_write(pfk_output *output, const void *bytes, size_t size,
                                    pfk_error *err);

/* Write a buffer and empty it. Fails if the buffer ran out of memory. */
PFK_NODISCARD bool pfk_output_drain(pfk_output *output, pfk_buffer *buffer, pfk_error *err);

/* Drain a buffer once it holds enough to be worth a write. */
PFK_NODISCARD static inline bool pfk_drain_if_long(pfk_output *output, pfk_buffer *buffer,
                                                   pfk_error *err)
{
    return buffer->size < 256 << 10 || pfk_output_drain(output, buffer, err);
}

/* Put the finished file in place. */
PFK_NODISCARD bool pfk_output_commit(pfk_output *output, pfk_error *err);

/* Without a commit, the old file stays. */
void pfk_output_close(pfk_output *output);

bool pfk_output_is_terminal(const pfk_output *output);

/* The width of the terminal, or 0 if this is none. */
size_t pfk_output_columns(const pfk_output *output);

/* Append the bytes of one piece to `out`. May run on several threads at once. */
typedef void pfk_piece_writer(void *context, unsigned worker, size_t piece, pfk_buffer *out);

/* Produce the pieces 0 to count-1 on several threads, and write them in order. */
PFK_NODISCARD bool pfk_output_pieces(pfk_output *output, size_t count, unsigned threads,
                                     pfk_piece_writer *produce, void *context, pfk_error *err);

/* Replace the file at `path` with a buffer's contents. Fails if the buffer ran out of memory. */
PFK_NODISCARD bool pfk_save_file(const char *path, const pfk_buffer *contents, pfk_error *err);

/* The length of `path` without its ending .zst or .gz. */
size_t pfk_uncompressed_name_length(const char *path);

#endif
