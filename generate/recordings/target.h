/* How a recording names the binary, and where the binary asks to be loaded. */
#ifndef PFK_GENERATE_RECORDINGS_TARGET_H
#define PFK_GENERATE_RECORDINGS_TARGET_H

#include "base/memory/intern.h"
#include "program/elf/elf_file.h"

/* Executable, and widened to start at a page. */
typedef struct pfk_segment {
    uint64_t offset, address, size;
} pfk_segment;

/* Zero it to start. It borrows from the file. */
typedef struct pfk_target {
    const char *path;
    char *real_path;               /* or NULL */
    pfk_bytes build_id;            /* may be empty */
    PFK_VEC(pfk_segment) segments; /* at least one */
    uint64_t first_load;           /* as in LLVM, the first address of any segment that is not 0 */
    uint64_t loaded_size;          /* how much of the file the segments span */
    uint64_t text;                 /* of the section .text, which the kernel calls _stext */
    bool is_rewritten;             /* BOLT rewrote it, and left its address translation */
} pfk_target;

PFK_NODISCARD bool pfk_read_target(pfk_target *target, const pfk_elf *file, const char *path,
                                   pfk_error *err);
void pfk_target_free(pfk_target *target);

/* From the weakest to the strongest. */
typedef enum pfk_file_match {
    PFK_DIFFERENT_FILE,
    PFK_SAME_NAME_ONLY, /* and known to be another build */
    PFK_SAME_NAME,
    PFK_SAME_PATH,
    PFK_SAME_BUILD,
} pfk_file_match;

/* `build_id` may be empty. */
pfk_file_match pfk_match_file(const pfk_target *target, pfk_bytes path, pfk_bytes build_id,
                              bool kernel);

/* The segment that is mapped by `size` bytes from `offset` in the file; or NULL. */
const pfk_segment *pfk_mapped_segment(const pfk_target *target, uint64_t offset, uint64_t size);

/* The address of the code at an offset in the file, or 0. */
uint64_t pfk_address_at_offset(const pfk_target *target, uint64_t offset);

#define PFK_KERNEL_NAME "[kernel.kallsyms]"

static inline bool pfk_starts_with(pfk_bytes text, const char *prefix)
{
    return text.size >= strlen(prefix) && !memcmp(text.bytes, prefix, strlen(prefix));
}

#endif
