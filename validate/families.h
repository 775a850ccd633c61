/* What validation leaves to the family of a profile. The table is in rules.c. */
#ifndef PFK_VALIDATE_FAMILIES_H
#define PFK_VALIDATE_FAMILIES_H

#include "validate/audit.h"

struct pfk_program_parts;

/* The checks are false only for lack of memory. */
typedef struct pfk_family_rules {
    /* For a file that profkit reads, but that its consumer refuses or takes for something else. */
    pfk_rule_id rejects, misreads;
    /* The rules about the profile alone. It may be one that no file was read for. */
    bool (*check_content)(pfk_audit *audit);
    /* The rules against `audit->program`, which run last. NULL if the above runs them. */
    bool (*check_program)(pfk_audit *audit);
    /* The endings of file names that promise a file which its consumer reads as it is. */
    const char *endings[3];
    /* Fill an empty program from several. NULL if a profile is always of one binary. */
    bool (*join_programs)(pfk_program *joined, const struct pfk_program_parts *parts);
    bool all_that_ran_is_hot; /* its consumer has no thresholds */
    bool aligns_by_remap;     /* a baseline may be remapped onto a profile, location by location */
} pfk_family_rules;

const pfk_family_rules *pfk_rules_of(const pfk_family *family);

#endif
