/* Fingerprints of machine code, by which remapping recognises it in another build. */
#ifndef PFK_PROGRAM_BOLT_FINGERPRINTS_H
#define PFK_PROGRAM_BOLT_FINGERPRINTS_H

#include "program/bolt/disassembly.h"

/* Both are false for lack of memory. */

/* Give a function that has its graph the fingerprints, in `arena`, without their sources. */
PFK_NODISCARD bool pfk_make_machine_fingerprints(pfk_machine_function *function,
                                                 const pfk_disassembly *disassembly,
                                                 pfk_arena *arena);

/* Fill in the sources, as far as the symbol index's debug information has them. */
PFK_NODISCARD bool pfk_locate_machine_fingerprints(pfk_program *program,
                                                   const pfk_symbol_index *symbol_index);

#endif
