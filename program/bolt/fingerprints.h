/* Fingerprints of machine code, by which remapping recognises it in another build. */
#ifndef PFK_PROGRAM_BOLT_FINGERPRINTS_H
#define PFK_PROGRAM_BOLT_FINGERPRINTS_H

#include "program/bolt/disassembly.h"

/* Give a function that has its graph the fingerprints, in `arena`, without their sources. False for
 * lack of memory. */
PFK_NODISCARD bool pfk_make_machine_fingerprints(pfk_machine_function *function,
                                                 const pfk_disassembly *disassembly,
                                                 pfk_arena *arena);

/*
 * Fill in the sources, as far as the debug information has them. They only help to match code, so
 * DWARF that cannot be read is a warning.
 */
PFK_NODISCARD bool pfk_locate_machine_code(pfk_binary *reader, pfk_program *program,
                                           pfk_error *err);

#endif
