/* What machine code is recognised by in another build. */
#ifndef PFK_PROGRAM_BOLT_FINGERPRINTS_H
#define PFK_PROGRAM_BOLT_FINGERPRINTS_H

#include "program/bolt/disassembly.h"

/* Both are false for lack of memory. */

/* Give a function that has its graph the marks, in `arena`, without their sources. */
PFK_NODISCARD bool pfk_make_marks(pfk_machine_function *function, const pfk_outline *outline,
                                  pfk_arena *arena);

/* Fill in the sources, as far as the catalog's debug information has them. */
PFK_NODISCARD bool pfk_find_mark_sources(pfk_program *program, const pfk_catalog *catalog);

#endif
