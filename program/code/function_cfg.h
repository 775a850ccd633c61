/*
 * The control-flow graph of a function as its compiler saw it: its cold parts belong to it, a call
 * that never returns ends a block, and every jump table that can be found is followed.
 */
#ifndef PFK_PROGRAM_CODE_FUNCTION_CFG_H
#define PFK_PROGRAM_CODE_FUNCTION_CFG_H

#include "program/code/cfg.h"
#include "program/elf/symbol_index.h"

/* Also decodes the code. There are no blocks if there is none. False for lack of memory. */
PFK_NODISCARD bool pfk_build_function_cfg(pfk_cfg *cfg, const pfk_symbol_index *symbol_index,
                                          const pfk_binary_function *binary_function);

#endif
