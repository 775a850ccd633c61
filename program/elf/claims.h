/*
 * Function discovery: decides which code belongs to which function. The sources of evidence, such
 * as debug information, symbols, the PLT and .eh_frame, claim address ranges in the order of their
 * authority, and each sees what those before it were granted. Which sources count, and how overlaps
 * end, is the caller's policy: symbol_index.c has the compiler's, and program/bolt/discovery.c has
 * BOLT's.
 */
#ifndef PFK_PROGRAM_ELF_CLAIMS_H
#define PFK_PROGRAM_ELF_CLAIMS_H

#include "program/elf/image.h"

typedef struct pfk_code_claim {
    pfk_range range;
    size_t function; /* the caller's number for it */
} pfk_code_claim;

/* Zero it to start, and free() the items. */
typedef struct pfk_code_claims {
    PFK_VEC(pfk_code_claim) list;
    size_t granted; /* so many at the start of the list, which ascend by address */
} pfk_code_claims;

/* Of two claims with one start, the one that was made first always wins. */
typedef enum pfk_overlap_policy {
    PFK_DROP_LATER_CLAIM, /* a claim that starts inside another is dropped */
    PFK_KEEP_LATER_CLAIM, /* it stays, and the caller ends the other there */
} pfk_overlap_policy;

/* Both are false for lack of memory. */

PFK_NODISCARD static inline bool pfk_claim_code(pfk_code_claims *claims, pfk_range range,
                                                size_t function)
{
    return pfk_vec_push(&claims->list, (pfk_code_claim){range, function});
}

/* Grant or drop every claim so far. */
PFK_NODISCARD bool pfk_grant_claims(pfk_code_claims *claims, pfk_overlap_policy policy);

/* The last granted claim that starts at or before an address, or NULL. */
const pfk_code_claim *pfk_claim_up_to(const pfk_code_claims *claims, uint64_t address);

/* Whether a granted claim overlaps a range, which is not empty. */
static inline bool pfk_is_claimed(const pfk_code_claims *claims, pfk_range range)
{
    const pfk_code_claim *before = pfk_claim_up_to(claims, range.end - 1);
    return before && before->range.end > range.start;
}

#endif
