/* Raw records without a profile around them, as an instrumented binary has them. */
#ifndef PFK_FORMATS_INSTR_RAW_RECORDS_H
#define PFK_FORMATS_INSTR_RAW_RECORDS_H

#include "formats/instr/raw/layout.h"

/*
 * Append a record of zeros to `shapes`. The key's counters include the timestamp, if the flags of
 * `shapes` say that there is one. `size` is that of the binary's counters and bitmaps.
 */
PFK_NODISCARD bool pfk_add_shape(pfk_profile *shapes, pfk_instr_key key, size_t size,
                                 pfk_error *err);

/* The same for each of `records`. */
PFK_NODISCARD bool pfk_take_shapes(const pfk_raw_encoding *encoding, pfk_cursor records,
                                   pfk_cursor names, size_t size, pfk_profile *shapes);

#endif
