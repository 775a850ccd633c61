/* The sample family's part of a partial merge, as docs/partial-merge.md specifies it. */
#ifndef PFK_FORMATS_SAMPLE_PARTIAL_H
#define PFK_FORMATS_SAMPLE_PARTIAL_H

#include "formats/format.h"

PFK_NODISCARD bool pfk_save_samples(const pfk_writer *writer, pfk_error *err);
PFK_NODISCARD bool pfk_load_samples(pfk_reader *reader, pfk_cursor *in);

#endif
