/* Users' bytes as JSON. */
#ifndef PFK_BASE_JSON_H
#define PFK_BASE_JSON_H

#include "base/buffer.h"

/*
 * The length of the UTF-8 character at `bytes`, which has `size` > 0 left. If there is none, minus
 * the length of the longest start of one, and at most -1.
 */
int pfk_utf8_length(const char *bytes, size_t size);

/* A quoted string, escaped as LLVM does it. Invalid UTF-8 becomes U+FFFD. */
void pfk_put_json_string(pfk_buffer *out, const char *bytes, size_t size);

/* A hash as a decimal string, since many readers of JSON round numbers above 2^53. */
void pfk_put_json_hash(pfk_buffer *out, uint64_t hash);

#endif
