/* A binary as it lies in memory: its code and constants, its symbols and what it imports. */
#ifndef PFK_PROGRAM_ELF_IMAGE_H
#define PFK_PROGRAM_ELF_IMAGE_H

#include "model/program/program.h"
#include "program/elf/elf_file.h"

/* A section that cannot be written to. */
typedef struct pfk_area {
    uint64_t address, size;
    uint64_t offset; /* in the file */
    const uint8_t *bytes;
    bool is_code, is_plt;
} pfk_area;

typedef struct pfk_symbol {
    const char *name;
    uint64_t address, size;
    bool is_resolver; /* of an indirect function, whose name it has */
    bool is_global;
} pfk_symbol;

/* What the dynamic linker fills a slot with. */
typedef struct pfk_import {
    const char *name;
    uint64_t resolver; /* the address of the function that chooses it, or 0 */
} pfk_import;

/* Zero it to start. It borrows from the files that it was read from. */
typedef struct pfk_image {
    bool is_aarch64;
    bool is_dynamic;
    bool has_symbol_table;
    bool fs_discriminators;
    uint64_t code_start;
    pfk_range fixed;       /* constants in this range are addresses; empty if the code can move */
    pfk_range initialised; /* spans the writable data that the file holds */
    PFK_VEC(pfk_area) areas;
    PFK_VEC(pfk_symbol) symbols; /* of functions, in file order */
    /* Sorted by address, with an index into `areas` or `imports`. */
    PFK_VEC(pfk_sort_item) area_order, slots;
    PFK_VEC(pfk_import) imports;
} pfk_image;

/* The symbols are those of `debug`, which may be `file`, if it has any. */
PFK_NODISCARD bool pfk_image_read(pfk_image *image, const pfk_elf *file, const pfk_elf *debug,
                                  pfk_error *err);
void pfk_image_free(pfk_image *image);

/* NULL if the address is in none. */
const pfk_area *pfk_area_at(const pfk_image *image, uint64_t address);

/* The bytes from `address` to the end of its area; or NULL, with a size of 0. */
const uint8_t *pfk_bytes_at(const pfk_image *image, uint64_t address, size_t *size);

/* The symbol whose address the dynamic linker stores at `address`, or NULL. */
const pfk_import *pfk_import_at(const pfk_image *image, uint64_t address);

#endif
