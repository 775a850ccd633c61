/* From the evidence about a new function to counts that conserve flow. */
#ifndef PFK_REMAP_INSTR_SOLVE_H
#define PFK_REMAP_INSTR_SOLVE_H

#include "infer/solver/flow.h"
#include "remap/instr/evidence.h"

/* Zero it to start. */
typedef struct pfk_count_solver {
    pfk_table usual_ways; /* by way and hash of a condition: the old branches' shares, added up */
    pfk_flow_graph graph; /* the last result; its first blocks are the function's */
    pfk_arena memory, scratch;
} pfk_count_solver;

/* Remember how the branches of an old function that ran went. False for lack of memory. */
PFK_NODISCARD bool pfk_learn_odds(pfk_count_solver *solver, const pfk_counted_function *old,
                                  const pfk_instr_profile *body);

/* From 0 to 1: how often the condition of a branch or select holds; `guess` if nothing says. */
double pfk_odds_of(const pfk_count_solver *solver, const pfk_counted_function *function,
                   uint32_t operation, double guess);

/*
 * Set `solver->graph` for a function that has evidence and loops. It is entered `entries` times,
 * which `may_be_more`, and the evidence is multiplied by `scale`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_solve_counts(pfk_count_solver *solver, const pfk_counted_function *function,
                                    double entries, bool may_be_more, double scale);

void pfk_count_solver_free(pfk_count_solver *solver);

#endif
