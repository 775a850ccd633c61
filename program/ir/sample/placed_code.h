/* The instructions of one function, each with its place in the source. */
#ifndef PFK_PROGRAM_IR_SAMPLE_PLACED_CODE_H
#define PFK_PROGRAM_IR_SAMPLE_PLACED_CODE_H

#include "program/ir/debug_locations.h"

typedef struct pfk_placed_instruction {
    pfk_ir_node *location;  /* or NULL */
    uint32_t block;         /* counted from the function's first */
    uint32_t discriminator; /* as stored; see program/dwarf/discriminators.h */
    uint32_t base;          /* the part of that by which the compiler looks up a count */
    pfk_ir_call_kind call;  /* an intrinsic is none */
    pfk_ir_span callee, arguments;
    bool is_intrinsic, is_probe;
} pfk_placed_instruction;

/* Zero it to start. It can be used for one function after another. */
typedef struct pfk_placed_code {
    PFK_VEC(pfk_placed_instruction) instructions; /* without those that are only hints */
    bool has_probes;
    pfk_table lines;
} pfk_placed_code;

/*
 * A function from the front end has no discriminators yet, and gets those that the compiler will
 * give it. False for lack of memory.
 */
PFK_NODISCARD bool pfk_place_code(pfk_placed_code *code, const pfk_ir_module *module,
                                  const pfk_ir_metadata *metadata, const pfk_ir_function *function);

void pfk_placed_code_free(pfk_placed_code *code);

#endif
