/* Users' bytes as JSON. */
#ifndef PFK_BASE_TEXT_JSON_H
#define PFK_BASE_TEXT_JSON_H

#include "base/memory/buffer.h"

/* A quoted string, escaped as LLVM does it. Invalid UTF-8 becomes U+FFFD. */
void pfk_put_json_string(pfk_buffer *out, const char *bytes, size_t size);

/* A hash as a decimal string, since many readers of JSON round numbers above 2^53. */
void pfk_put_json_hash(pfk_buffer *out, uint64_t hash);

#endif
