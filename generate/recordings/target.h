/* How a recording names a binary, and where the binary asks to be loaded. */
#ifndef PFK_GENERATE_RECORDINGS_TARGET_H
#define PFK_GENERATE_RECORDINGS_TARGET_H

#include "generate/count/code_map.h"

/* Executable, and widened to start at a page. */
typedef struct pfk_segment {
    uint64_t offset, address, size;
} pfk_segment;

/* A binary that is looked for in recordings. Zero it to start. */
typedef struct pfk_target {
    const char *path;
    char *real_path;               /* or NULL */
    PFK_VEC(char *) other_paths;   /* real ones: of its hard links and stripped copies */
    pfk_bytes build_id;            /* may be empty; the target owns it */
    PFK_VEC(pfk_segment) segments; /* at least one */
    pfk_range code;                /* spans its executable sections */
    uint64_t first_load;           /* as in LLVM, the first address of any segment that is not 0 */
    uint64_t image_base;           /* the address of the very first segment */
    uint64_t loaded_size;          /* how much of the file the segments span */
    uint64_t text;                 /* of the section .text, which the kernel calls _stext */
    bool is_fixed;                 /* it is not position-independent */
    bool in_kernel;                /* it is the kernel or a module */
    bool is_module;
    bool has_debug_info; /* in the file itself */

    /* These are known only once it is loaded. */
    pfk_code_map *map; /* NULL if that failed */
    bool is_rewritten; /* BOLT rewrote it, and left its address translation */
} pfk_target;

/* This reads only headers, and the file may be closed afterwards. */
PFK_NODISCARD bool pfk_read_target(pfk_target *target, const pfk_elf *file, const char *path,
                                   pfk_error *err);
void pfk_target_free(pfk_target *target);

/* Take the file at `path` for the binary too. False for lack of memory. */
PFK_NODISCARD bool pfk_add_other_path(pfk_target *target, const char *path);

/* The segment that is mapped by `size` bytes from `offset` in the file; or NULL. */
const pfk_segment *pfk_mapped_segment(const pfk_target *target, uint64_t offset, uint64_t size);

/* The address of the code at an offset in the file, or 0. */
uint64_t pfk_address_at_offset(const pfk_target *target, uint64_t offset);

#endif
