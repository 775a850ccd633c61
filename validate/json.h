/* The JSON of pfk_write_validation(), appended to a buffer. */
#ifndef PFK_VALIDATE_JSON_H
#define PFK_VALIDATE_JSON_H

#include "base/memory/buffer.h"

#include <profkit/validate.h>

PFK_NODISCARD bool pfk_put_validation_json(pfk_buffer *out, const pfk_validation *validation,
                                           pfk_error *err);

#endif
