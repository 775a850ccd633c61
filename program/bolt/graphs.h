/*
 * Builds BOLT's CFGs of the discovered functions, in parallel and in two passes: all are
 * disassembled, and once every entry, jump table and landing pad is known, each gets its blocks.
 */
#ifndef PFK_PROGRAM_BOLT_GRAPHS_H
#define PFK_PROGRAM_BOLT_GRAPHS_H

#include "program/bolt/discovery.h"

/*
 * Give graphs to the functions that are `wanted`, by index, or to all if that is NULL. Besides
 * those, only their fragments and a few neighbours are decoded, so an entry that some distant
 * function jumps to is missed. `threads` is a result of pfk_thread_count(). Call it once for a
 * discovery. Functions get fingerprints only if all are wanted.
 */
PFK_NODISCARD bool pfk_make_machine_graphs(pfk_discovery *discovery, const bool *wanted,
                                           unsigned threads, pfk_error *err);

/*
 * Give the program all machine functions, with their graphs and fingerprints. Refuses a binary that
 * BOLT wrote, since profiles count the code of BOLT's input.
 */
PFK_NODISCARD bool pfk_read_machine_code(const pfk_binary *binary, pfk_program *program,
                                         pfk_error *err);

#endif
