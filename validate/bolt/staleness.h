/* What llvm-bolt would make of one of its profiles, given the program. */
#ifndef PFK_VALIDATE_BOLT_STALENESS_H
#define PFK_VALIDATE_BOLT_STALENESS_H

#include "base/memory/table.h"
#include "model/bolt/fit.h"
#include "validate/audit.h"

/* Of one function of the profile. */
typedef struct pfk_code_pairing {
    const pfk_machine_function *code; /* NULL if BOLT would find none */
    pfk_misfit misfit;
    bool has_culprit, is_foreign;
    bool is_relative; /* the code has another name of the same LTO family */
    pfk_bolt_record culprit;
    uint64_t samples; /* as BOLT counts them */
    uint64_t line;    /* of the culprit; 0 if that is not known */
} pfk_code_pairing;

/*
 * Pair each function with its code, as BOLT does without its options for stale profiles. To free();
 * NULL for lack of memory.
 */
pfk_code_pairing *pfk_pair_with_code(const pfk_audit *audit);

/*
 * Run the rules against the code. `*pairings` is to free(), and stays NULL if the program is not of
 * the right kind. False for lack of memory.
 */
PFK_NODISCARD bool pfk_audit_staleness(pfk_audit *audit, const pfk_table *arrivals,
                                       pfk_code_pairing **pairings);

#endif
