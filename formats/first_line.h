/* Telling the formats apart that have no magic number. */
#ifndef PFK_FORMATS_FIRST_LINE_H
#define PFK_FORMATS_FIRST_LINE_H

#include "base/text/scan.h"

typedef struct pfk_first_line {
    const char *start, *end;
} pfk_first_line;

/* The first that is neither blank nor a comment, trimmed; or an empty one. */
pfk_first_line pfk_first_line_of(const char *head, size_t size);

/* Whether it is NAME:TOTAL:HEAD, as in LLVM's text. The name may look like any format. */
bool pfk_is_text_header(pfk_first_line line);

/* Whether a file that starts with this name might be taken for binary, compressed or UTF-16. */
bool pfk_starts_like_binary(const char *name, size_t size);

#endif
