/* Count inference for a whole profile of any family. */
#ifndef PFK_INFER_INFER_H
#define PFK_INFER_INFER_H

#include <profkit/infer.h>

/* pfk_infer(), once the profile is known to belong to the program. */
PFK_NODISCARD bool pfk_infer_counts(pfk_profile *profile, const pfk_program *program,
                                    const pfk_infer_options *options, pfk_infer_report *report,
                                    pfk_error *err);

void pfk_add_infer_report(pfk_infer_report *sum, const pfk_infer_report *part);

#endif
