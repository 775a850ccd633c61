/* The rules about checksums and attributes, on which all copies of a function have to agree. */
#ifndef PFK_VALIDATE_SAMPLE_VARIANT_RULES_H
#define PFK_VALIDATE_SAMPLE_VARIANT_RULES_H

#include "validate/sample/rules.h"

/* A quick look at every node, which finds the few names that need a second one. */
typedef struct pfk_variant_check {
    pfk_audit *audit;
    struct pfk_name_marks *names; /* by id; NULL if the profile has no metadata */
    atomic_bool has_suspects;
} pfk_variant_check;

/* These are false only for lack of memory. */
PFK_NODISCARD bool pfk_variant_check_start(pfk_variant_check *check, pfk_audit *audit);

/* Any number of threads may call this at once. */
void pfk_scan_variants(pfk_variant_check *check, const pfk_function *function);

/* Report, once all functions have been scanned. */
PFK_NODISCARD bool pfk_report_variants(pfk_variant_check *check);

void pfk_variant_check_free(pfk_variant_check *check);

#endif
