/* The container of an extbinary file: its section table, and the bytes of each section. */
#ifndef PFK_FORMATS_SAMPLE_LLVM_BINARY_SECTIONS_H
#define PFK_FORMATS_SAMPLE_LLVM_BINARY_SECTIONS_H

#include "formats/sample/llvm_binary/decode.h"

/*
 * Read the table into `reader->sections`, and check that the sections fill the file exactly, that
 * their flags are known, and that there is one of each at most (functions and offsets aside).
 */
PFK_NODISCARD bool pfk_read_section_table(pfk_reader *reader, pfk_error *err);

/* Such as "name table". */
const char *pfk_section_name(const pfk_section *section);

/* The first section of this type that is not empty, or NULL. */
const pfk_section *pfk_find_section(const pfk_reader *reader, uint64_t type);

/* A section's payload. A compressed one is unpacked whole; others are read as they are needed. */
typedef struct pfk_payload {
    const pfk_input *input;
    const pfk_section *section;
    uint64_t size;
    pfk_buffer bytes;
} pfk_payload;

/* Free `payload->bytes` whatever this returns. */
PFK_NODISCARD bool pfk_payload_open(pfk_payload *payload, const pfk_input *input,
                                    const pfk_section *section, pfk_error *err);

/*
 * A cursor over the bytes [start, end) of the payload, valid while it and `scratch` are untouched.
 * Several threads may call this at once.
 */
PFK_NODISCARD bool pfk_payload_part(const pfk_payload *payload, uint64_t start, uint64_t end,
                                    pfk_buffer *scratch, pfk_cursor *in, pfk_error *err);

/* A cursor over a whole section, whose bytes `storage` comes to hold. */
PFK_NODISCARD bool pfk_load_section(const pfk_input *input, const pfk_section *section,
                                    pfk_buffer *storage, pfk_cursor *in, pfk_error *err);

PFK_NODISCARD bool pfk_extbinary_read(pfk_reader *reader, pfk_error *err);

#endif
