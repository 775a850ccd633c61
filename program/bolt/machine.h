/* The graphs of the functions in a census. */
#ifndef PFK_PROGRAM_BOLT_MACHINE_H
#define PFK_PROGRAM_BOLT_MACHINE_H

#include "program/bolt/discovery.h"

/*
 * Give graphs to the functions that are `wanted`, by index, or to all if that is NULL. Besides
 * those, only their fragments and a few neighbours are decoded, so an entry that some distant
 * function jumps to is missed. `threads` is a result of pfk_thread_count(). A census allows one
 * such call. Only with all are the functions given marks.
 */
PFK_NODISCARD bool pfk_make_machine_graphs(pfk_census *census, const bool *wanted, unsigned threads,
                                           pfk_error *err);

/* Give the program all machine functions, with their graphs and marks. Refuses BOLT's output, which
 * no profile is for. */
PFK_NODISCARD bool pfk_read_machine_code(const pfk_binary *binary, pfk_program *program,
                                         pfk_error *err);

#endif
