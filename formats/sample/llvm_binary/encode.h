/* Encoding the parts that the binary formats have in common. */
#ifndef PFK_FORMATS_SAMPLE_LLVM_BINARY_ENCODE_H
#define PFK_FORMATS_SAMPLE_LLVM_BINARY_ENCODE_H

#include "formats/sample/llvm_binary/layout.h"

typedef struct pfk_encoder {
    const pfk_writer *writer;
    pfk_listing listing; /* its names are the name table, and `by_key` the context table */
    pfk_summary summary;
    uint32_t *keys;  /* by function index: the index of its context or name */
    uint64_t *sizes; /* by function index: its encoded size, once it has been written */
    bool with_vtables;
    uint64_t metadata_flags;
} pfk_encoder;

/* Free the encoder whatever this returns. */
PFK_NODISCARD bool pfk_encoder_start(pfk_encoder *encoder, const pfk_writer *writer,
                                     pfk_error *err);
void pfk_encoder_free(pfk_encoder *encoder);

void pfk_encode_summary(const pfk_encoder *encoder, pfk_buffer *out);

/* Each string followed by a NUL. */
void pfk_encode_strings(const pfk_pool *pool, const pfk_ids *names, pfk_buffer *out);

/* For pfk_write_functions(), with the encoder as context. */
pfk_function_writer pfk_encode_function, pfk_encode_metadata;

#endif
