/* Finding all the newlines of a stretch of text in one pass. */
#ifndef PFK_BASE_TEXT_LINE_ENDS_H
#define PFK_BASE_TEXT_LINE_ENDS_H

#include <stddef.h>
#include <stdint.h>

enum {
    PFK_LINE_STRETCH = 4096,
    PFK_LINE_ENDS_ROOM = PFK_LINE_STRETCH + 8,
};

/*
 * List the offsets of the newlines in at most PFK_LINE_STRETCH bytes, and return their number. A
 * parser that knows where the next line starts need not wait until it is through with this one.
 */
size_t pfk_find_line_ends(const char *text, size_t size, uint16_t ends[PFK_LINE_ENDS_ROOM]);

#endif
