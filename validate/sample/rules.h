/* The rules for sample profiles. All are false only for lack of memory. */
#ifndef PFK_VALIDATE_SAMPLE_RULES_H
#define PFK_VALIDATE_SAMPLE_RULES_H

#include "model/sample/profile.h"
#include "validate/programs.h"

/* The family's row in validate/families.c. */
PFK_NODISCARD bool pfk_audit_sample_content(pfk_audit *audit);
PFK_NODISCARD bool pfk_audit_sample_program(pfk_audit *audit);

/* The parts of those that have files of their own. The first two need a profile from a file. */
void pfk_audit_sample_format(pfk_audit *audit);
PFK_NODISCARD bool pfk_audit_summary(pfk_audit *audit);
PFK_NODISCARD bool pfk_audit_flow(pfk_audit *audit);

PFK_NODISCARD bool pfk_join_sample_programs(pfk_program *joined, const pfk_program_parts *parts);

#endif
