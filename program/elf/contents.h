/* The contents of one section in memory: read or mapped, and unpacked if they are compressed. */
#ifndef PFK_PROGRAM_ELF_CONTENTS_H
#define PFK_PROGRAM_ELF_CONTENTS_H

#include "base/memory/buffer.h"

struct pfk_elf_section;

/* Zero it to start. It does not need the file once it is filled. */
typedef struct pfk_section_contents {
    const char *bytes; /* in one of the two below; NULL until it is filled */
    size_t size;
    pfk_buffer buffer; /* always used for a relocatable file, whose contents are then changed */
    void *mapping;
    size_t mapping_size;
} pfk_section_contents;

/* Several threads may do this at once. After a failure the contents are as they were. */
PFK_NODISCARD bool pfk_load_contents(const struct pfk_elf_section *section,
                                     pfk_section_contents *contents, pfk_error *err);

/* This leaves them zeroed. */
void pfk_section_contents_free(pfk_section_contents *contents);

#endif
