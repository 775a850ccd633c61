/* Remapping from text to text. Programs are descriptions without their first three lines. */
#ifndef TESTS_SUPPORT_REMAPPING_H
#define TESTS_SUPPORT_REMAPPING_H

#include "tests/support/profiles.h"
#include "tests/support/programs.h"

#include <profkit/remap.h>

/* It lasts until the test ends. */
pfk_program *program_of(const char *profile);

/* Checks that the report accounts for every sample. `old` and `report` may be NULL. */
char *remapped_with(const char *profile, const pfk_program *new, const pfk_program *old,
                    pfk_remap_report *report);

char *remapped(const char *profile, const char *functions);

/* "1 2:A 3:* 4:A+B" as the locations of a description. */
char *sites(const char *list);

/* Compares after putting `expected` in the usual order, and without directives. */
void assert_profile(const char *actual, const char *expected);

#endif
