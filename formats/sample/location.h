/* A location in a binary format: its line and its discriminator, each as ULEB128. */
#ifndef PFK_FORMATS_SAMPLE_LOCATION_H
#define PFK_FORMATS_SAMPLE_LOCATION_H

#include "base/files/cursor.h"
#include "base/memory/buffer.h"
#include "model/sample/record.h"

PFK_NODISCARD static inline bool pfk_take_location(pfk_cursor *in, pfk_location *location)
{
    const uint8_t *start = in->at;
    uint64_t line;
    uint64_t discriminator;
    if (!pfk_take_uleb(in, "a line offset", &line) ||
        !pfk_check_below(in, start, "a line offset", PFK_MAX_LINE + 1, line) ||
        !pfk_take_below(in, "a discriminator", 1ULL << 32, &discriminator))
        return false;
    *location = pfk_location_at(line, discriminator);
    return true;
}

static inline char *pfk_encode_uleb_location(char *at, pfk_location location)
{
    return pfk_encode_varying_uleb(pfk_encode_uleb(at, pfk_line_of(location)),
                                   pfk_discriminator_of(location));
}

#endif
