/* BOLT's depth-first numbering of blocks, which was its only one up to LLVM 16. */
#ifndef PFK_MODEL_BOLT_DEPTH_FIRST_H
#define PFK_MODEL_BOLT_DEPTH_FIRST_H

#include "model/bolt/machine.h"
#include "model/bolt/profile.h"

/*
 * Renumber the blocks of a function from that order to the order of their addresses, in a function
 * of an ELF file. A number that the search never gives becomes the number of blocks, which fits
 * nothing. The lists are no longer sorted. False for lack of memory.
 */
PFK_NODISCARD bool pfk_number_by_address(pfk_bolt_body *body, const pfk_machine_function *function);

#endif
