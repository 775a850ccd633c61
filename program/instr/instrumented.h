/* What an instrumented ELF file says of its counters. */
#ifndef PFK_PROGRAM_INSTR_INSTRUMENTED_H
#define PFK_PROGRAM_INSTR_INSTRUMENTED_H

#include "model/instr/correlator.h"
#include "model/program/program.h"
#include "program/elf/elf_file.h"

/* Where a section lies when loaded; all 0 if there is none. A debug file tells this too. */
pfk_section_extent pfk_extent_of(const pfk_elf *file, const char *name);

/* Append the counters that the debug information describes. Their names go in `arena`. */
PFK_NODISCARD bool pfk_read_counter_variables(const pfk_elf *file, pfk_arena *arena,
                                              pfk_instrumented_binary *binary, pfk_error *err);

/* Give an empty program the name, hash and shape of each instrumented function, and its lines if
 * the options ask for them. */
PFK_NODISCARD bool pfk_read_instrumented(pfk_program *program, pfk_input *input, const char *path,
                                         const pfk_program_options *options, pfk_error *err);

#endif
