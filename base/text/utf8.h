/* Checking that bytes are UTF-8. */
#ifndef PFK_BASE_TEXT_UTF8_H
#define PFK_BASE_TEXT_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/*
 * The length of the UTF-8 character at `bytes`, which has `size` > 0 left. If there is none, minus
 * the length of the longest start of one, and at most -1.
 */
int pfk_utf8_length(const char *bytes, size_t size);

bool pfk_is_utf8(const char *bytes, size_t size);

#endif
