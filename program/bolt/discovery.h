/*
 * BOLT's policy for function discovery (program/elf/claims.h): symbols first, then the PLT, then
 * .eh_frame. Also what the file's tables say of addresses inside functions.
 */
#ifndef PFK_PROGRAM_BOLT_DISCOVERY_H
#define PFK_PROGRAM_BOLT_DISCOVERY_H

#include "model/bolt/machine.h"
#include "program/elf/binary.h"

/* What the model has no need to know of a machine function. */
typedef struct pfk_function_extent {
    uint64_t limit;    /* where its padding ends */
    uint64_t handlers; /* see pfk_unwound */
    uint32_t parent;   /* the index of the function that it was split from, or else its own */
    bool is_stub;      /* in the PLT */
    bool is_ignored;   /* BOLT builds no graph of it */
} pfk_function_extent;

/* What is known of an address inside a function. */
typedef enum pfk_address_flag {
    PFK_ADDRESS_IS_ENTRY = 1,
    PFK_ADDRESS_IN_DATA = 2,      /* data points here */
    PFK_ADDRESS_IN_TABLE = 4,     /* a jump table leads here */
    PFK_ADDRESS_IS_PAD = 8,       /* exceptions land here */
    PFK_ADDRESS_ESCAPES = 16,     /* its own function computes the address */
    PFK_ADDRESS_STARTS_DATA = 32, /* constants begin, and last until... */
    PFK_ADDRESS_STARTS_CODE = 64, /* ...code resumes */
} pfk_address_flag;

typedef PFK_VEC(pfk_sort_item)
    pfk_flagged_addresses; /* sorted by address; the values are pfk_address_flag bits */

typedef struct pfk_discovery {
    const pfk_image *image;
    pfk_program *program;
    PFK_VEC(pfk_function_extent) extents; /* one for each of the program's machine functions */
    pfk_flagged_addresses flagged;        /* ascending */
    bool has_relocations;                 /* it was linked with --emit-relocs */
} pfk_discovery;

/*
 * Give the program its machine functions, without graphs. Decodes nothing but the PLT. Call
 * pfk_discovery_free() whatever this returns.
 */
PFK_NODISCARD bool pfk_discover_functions(pfk_discovery *discovery, const pfk_binary *binary,
                                          pfk_program *program, pfk_error *err);
void pfk_discovery_free(pfk_discovery *discovery);

/* Of one of the program's machine functions. */
static inline size_t pfk_machine_index(const pfk_discovery *discovery,
                                       const pfk_machine_function *function)
{
    return (size_t)(function - discovery->program->machine_functions.items);
}

/* The last step of discovery: flag the addresses inside functions that relocations refer to. */
PFK_NODISCARD bool pfk_mark_relocated(pfk_discovery *discovery, const pfk_binary *binary,
                                      pfk_error *err);

#endif
