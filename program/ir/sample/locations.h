/* What IR says for sample profiles: each function's lines and probes, its calls and its graph. */
#ifndef PFK_PROGRAM_IR_SAMPLE_LOCATIONS_H
#define PFK_PROGRAM_IR_SAMPLE_LOCATIONS_H

#include "program/ir/sample/placed_code.h"
#include "program/locations/site_table.h"

/* One thread's findings. Zero it to start, and set `pool`. */
typedef struct pfk_ir_locator {
    pfk_pool *pool;
    pfk_site_table table;
    PFK_VEC(struct pfk_ir_declaration) declarations;
    pfk_table aliases; /* by name: that of the function which it stands for */
    uint64_t functions, unoptimised_functions;
    /* Of the current module and function. */
    const pfk_ir_module *module;
    pfk_copy_rank rank;
    pfk_ir_metadata metadata;
    pfk_table probed_names; /* by GUID */
    pfk_placed_code code;
    PFK_VEC(struct pfk_ir_block_ends) ends;
    pfk_ids pending;
    uint64_t blocks_seen;
    pfk_buffer name;
} pfk_ir_locator;

/* All these are false for lack of memory. */

/* Of the copies of a function, that in the module of the lowest `rank` speaks for all. */
PFK_NODISCARD bool pfk_locate_ir_module(pfk_ir_locator *locator, const pfk_ir_module *module,
                                        uint32_t rank);

PFK_NODISCARD bool pfk_join_ir_locators(pfk_ir_locator *locator, const pfk_ir_locator *other);

/* Add the findings to an unfinished program, which has the locator's pool. */
PFK_NODISCARD bool pfk_add_ir_locations(pfk_program *program, pfk_ir_locator *locator);

void pfk_ir_locator_free(pfk_ir_locator *locator);

#endif
