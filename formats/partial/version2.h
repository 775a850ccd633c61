/* Reading version 2 of the partial merge, which released versions of profkit wrote. */
#ifndef PFK_FORMATS_PARTIAL_VERSION2_H
#define PFK_FORMATS_PARTIAL_VERSION2_H

#include "formats/format.h"

/* Its one word of flags, which also tells the family. */
PFK_NODISCARD bool pfk_take_version2_kind(pfk_cursor *in, pfk_profile *profile);

PFK_NODISCARD bool pfk_load_version2_body(pfk_reader *reader, pfk_cursor *in);

#endif
