/* The graphs of a module's instrumented functions. */
#ifndef PFK_PROGRAM_IR_INSTR_COUNTERS_H
#define PFK_PROGRAM_IR_INSTR_COUNTERS_H

#include "model/instr/cfg.h"
#include "program/ir/module.h"

/* For one thread. Start it as {pool}. */
typedef struct pfk_ir_counters {
    pfk_pool *pool;
    uint32_t flags;  /* of the profile that the module writes */
    bool is_lowered; /* its counters are variables already */
    const pfk_ir_module *module;
    pfk_table names; /* by the hash of a global's name: what records call it, or its text */
    pfk_ir_locals values;
    pfk_cfg_draft draft;
    pfk_buffer scratch;
} pfk_ir_counters;

/* Turn to a module. False for lack of memory. */
PFK_NODISCARD bool pfk_ir_counters_start(pfk_ir_counters *reader, const pfk_ir_module *module);

/*
 * The graph of one of its functions, which must be taken in order. It lasts until the next call,
 * and has no blocks if the function is not instrumented.
 */
PFK_NODISCARD bool pfk_ir_read_cfg(pfk_ir_counters *reader, const pfk_ir_function *function,
                                   pfk_instr_cfg *cfg, pfk_error *err);

void pfk_ir_counters_free(pfk_ir_counters *reader);

#endif
