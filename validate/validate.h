/* What the HTML report needs of validate, beyond the public calls. */
#ifndef PFK_VALIDATE_VALIDATE_H
#define PFK_VALIDATE_VALIDATE_H

#include "base/memory/buffer.h"
#include "model/measure/name_map.h"

#include <profkit/validate.h>

/*
 * pfk_read_file() and pfk_validate_files() in one reading. It fails, and warns, where the first
 * does. Free `*profile` and `*validation` either way. The names that `options->stale` hears of
 * last as long as the profile. If the rules pair its names with the baseline's, the empty
 * `*pairing` gets the result, to be freed too.
 */
PFK_NODISCARD bool pfk_read_and_validate(const char *path, const pfk_validate_options *options,
                                         pfk_profile **profile, pfk_name_map *pairing,
                                         pfk_validation **validation, pfk_error *err);

/* The JSON of pfk_write_validation(), appended to a buffer. */
PFK_NODISCARD bool pfk_put_validation_json(pfk_buffer *out, const pfk_validation *validation,
                                           pfk_error *err);

#endif
