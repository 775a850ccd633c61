/* What the compiler will make of the functions that pfk_validate_options.function names. */
#ifndef PFK_VALIDATE_EXPLANATION_H
#define PFK_VALIDATE_EXPLANATION_H

#include "base/text/json.h"
#include "validate/audit.h"

/*
 * Find those functions, and note their counts and what a remap would do with them. Call it before
 * the rules against the program, which may change the profile. Fails if the name finds nothing.
 */
PFK_NODISCARD bool pfk_start_explanations(pfk_audit *audit, pfk_error *err);

/* After those rules: add what they found, and give the verdict its list. False for lack of memory.
 */
PFK_NODISCARD bool pfk_finish_explanations(pfk_audit *audit);

/* In explanation_report.c. */
void pfk_put_explanation(pfk_buffer *out, const pfk_verdict *file, const pfk_explanation *each);
void pfk_put_explanation_json(pfk_json *json, const pfk_explanation *each);

#endif
