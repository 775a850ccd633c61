/* The program that an audit compares its profile with, which may be made of several. */
#ifndef PFK_VALIDATE_PROGRAMS_H
#define PFK_VALIDATE_PROGRAMS_H

#include "model/program/program.h"
#include "validate/audit.h"

typedef struct pfk_program_parts {
    const pfk_profile *profile;
    /* The one that has most of the profile's samples comes first. All are of its family's kind. */
    const pfk_program **programs;
    size_t count;
} pfk_program_parts;

/*
 * Set `audit->program` from the options, if they have any. If it had to be made, it is `*joined`
 * too, for the caller to free.
 */
PFK_NODISCARD bool pfk_choose_program(pfk_audit *audit, pfk_program **joined, pfk_error *err);

#endif
