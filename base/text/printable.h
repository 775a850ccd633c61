/* Users' bytes as text that a terminal shows and does not obey. */
#ifndef PFK_BASE_TEXT_PRINTABLE_H
#define PFK_BASE_TEXT_PRINTABLE_H

#include "base/memory/buffer.h"

/* The length of the longest start of `bytes` that needs no escape. */
size_t pfk_printable_length(const char *bytes, size_t size);

/* With \x1b and so on for control characters and for what is not UTF-8. */
void pfk_put_printable(pfk_buffer *out, const char *bytes, size_t size);

#endif
