/* What a format cannot hold of a sample profile is refused by name, or dropped with a warning. */
#ifndef PFK_FORMATS_SAMPLE_LOSS_H
#define PFK_FORMATS_SAMPLE_LOSS_H

#include "formats/sample/io.h"

/*
 * Check `profile`, whose usage is given, against `options->format`. `*reduced` is NULL if it can be
 * written as it is; otherwise it is a copy without what has to go, for the caller to free.
 */
PFK_NODISCARD bool pfk_fit_to_format(const pfk_profile *profile, const pfk_usage *usage,
                                     const pfk_write_options *options, pfk_profile **reduced,
                                     pfk_error *err);

#endif
