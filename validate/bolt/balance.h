/* How far a function of one of BOLT's profiles is from conserving flow. */
#ifndef PFK_VALIDATE_BOLT_BALANCE_H
#define PFK_VALIDATE_BOLT_BALANCE_H

#include "model/bolt/machine.h"
#include "model/bolt/totals.h"

/* One thread's. Set the first two members and zero the rest; free() the entries' items. */
typedef struct pfk_flow_balance {
    uint32_t flags;
    const pfk_table *arrivals;
    PFK_VEC(pfk_sort_item) entries;
} pfk_flow_balance;

/*
 * Set `*share` to the part of the blocks' counts that comes from nowhere or goes nowhere. `code`
 * may be NULL; else the body fits it. Without it, offsets show blocks only where edges end. False
 * for lack of memory.
 */
PFK_NODISCARD bool pfk_imbalance_of(pfk_flow_balance *balance, const pfk_bolt_body *body,
                                    const pfk_machine_function *code, double *share);

#endif
