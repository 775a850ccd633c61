/* The rules about checksums and attributes, on which all copies of a function have to agree. */
#ifndef PFK_VALIDATE_SAMPLE_VARIANT_RULES_H
#define PFK_VALIDATE_SAMPLE_VARIANT_RULES_H

#include "validate/audit.h"

/* A quick look at every node, which finds the few names that need a second one. */
typedef struct pfk_copy_survey {
    pfk_audit *audit;
    struct pfk_name_sighting *names; /* by id; NULL if the profile has no metadata */
    atomic_bool has_suspects;
} pfk_copy_survey;

/* These are false only for lack of memory. */
PFK_NODISCARD bool pfk_copy_survey_start(pfk_copy_survey *survey, pfk_audit *audit);

/* Any number of threads may call this at once. */
void pfk_survey_copies(pfk_copy_survey *survey, const pfk_function *function);

/* Report, once all functions have been surveyed. */
PFK_NODISCARD bool pfk_check_copies(pfk_copy_survey *survey);

void pfk_copy_survey_free(pfk_copy_survey *survey);

#endif
