/* The rules for instrumentation profiles. What returns bool is false only for lack of memory. */
#ifndef PFK_VALIDATE_INSTR_RULES_H
#define PFK_VALIDATE_INSTR_RULES_H

#include "model/instr/body.h"
#include "validate/programs.h"

/* The family's row in validate/families.c. */
PFK_NODISCARD bool pfk_audit_instr_content(pfk_audit *audit);
PFK_NODISCARD bool pfk_audit_instr_program(pfk_audit *audit);

/* The part of the first that is about formats and versions. */
void pfk_audit_instr_format(pfk_audit *audit);

PFK_NODISCARD bool pfk_join_instr_programs(pfk_program *joined, const pfk_program_parts *parts);

#endif
