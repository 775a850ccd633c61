/* Adding up a remap's report, for any family of profile. */
#ifndef PFK_REMAP_REPORT_H
#define PFK_REMAP_REPORT_H

#include "base/text/json.h"

#include <profkit/convert.h>

/* Add a function's samples, and keep it if it is among the worst. False for lack of memory. */
PFK_NODISCARD bool pfk_report_function(pfk_remap_report *report,
                                       const pfk_remapped_function *function);

/* Add a call to the report's changes, if it has any. Likewise. */
PFK_NODISCARD bool pfk_report_call(pfk_remap_report *report, const pfk_remapped_call *call);

void pfk_put_remapped_samples(pfk_json *json, const char *key, const pfk_remapped_samples *samples);

/* A pfk_remapper's `check_sum`: say how many functions were kept although the program lacks them.
 */
PFK_NODISCARD bool pfk_warn_of_missing_functions(const pfk_profile *sum,
                                                 const pfk_version_policy *policy,
                                                 bool was_remapped, const pfk_warnings *warnings,
                                                 pfk_error *err);

#endif
