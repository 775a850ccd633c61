/* The functions that BOLT finds in an ELF file, and what the file's tables say of their insides. */
#ifndef PFK_PROGRAM_BOLT_DISCOVERY_H
#define PFK_PROGRAM_BOLT_DISCOVERY_H

#include "model/bolt/machine.h"
#include "program/elf/binary.h"

/* What the model has no need to know of a machine function. */
typedef struct pfk_extent {
    uint64_t limit;    /* where its padding ends */
    uint64_t handlers; /* see pfk_unwound */
    uint32_t family;   /* the index of the function that it was split from, or else its own */
    bool is_stub;      /* in the PLT */
    bool is_opaque;    /* BOLT builds no graph of it */
} pfk_extent;

/* What is known of an address inside a function. */
typedef enum pfk_landmark {
    PFK_MARK_ENTRY = 1,
    PFK_MARK_POINTER = 2, /* data points here */
    PFK_MARK_CASE = 4,    /* a jump table leads here */
    PFK_MARK_PAD = 8,     /* exceptions land here */
    PFK_MARK_ESCAPE = 16, /* its own function computes the address */
    PFK_MARK_DATA = 32,   /* constants begin, and last until... */
    PFK_MARK_CODE = 64,   /* ...code resumes */
} pfk_landmark;

typedef PFK_VEC(pfk_sort_item) pfk_landmarks; /* addresses, each with a set of pfk_landmark */

typedef struct pfk_census {
    const pfk_image *image;
    pfk_program *program;
    PFK_VEC(pfk_extent) extents; /* one for each of the program's machine functions */
    pfk_landmarks landmarks;     /* ascending */
    bool has_relocations;        /* it was linked with --emit-relocs */
} pfk_census;

/*
 * Give the program its machine functions, without graphs. Decodes nothing but the PLT. Call
 * pfk_census_free() whatever this returns.
 */
PFK_NODISCARD bool pfk_take_census(pfk_census *census, const pfk_binary *binary,
                                   pfk_program *program, pfk_error *err);
void pfk_census_free(pfk_census *census);

/* Of one of the program's machine functions. */
static inline size_t pfk_machine_index(const pfk_census *census,
                                       const pfk_machine_function *function)
{
    return (size_t)(function - census->program->machine_functions.items);
}

/* The last step of a census: mark the places inside functions that relocations refer to. */
PFK_NODISCARD bool pfk_mark_relocated(pfk_census *census, const pfk_binary *binary, pfk_error *err);

#endif
