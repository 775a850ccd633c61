/* Small line-oriented files that people type: lists of inputs, symbols or renames. */
#ifndef PFK_BASE_FILES_LINES_H
#define PFK_BASE_FILES_LINES_H

#include <profkit/error.h>

#include <string.h>

#define PFK_BOM "\xef\xbb\xbf"

/* The size of the byte order mark at the start of a text, or 0. */
static inline size_t pfk_bom_size(const char *text, size_t size)
{
    return size >= strlen(PFK_BOM) && !memcmp(text, PFK_BOM, strlen(PFK_BOM)) ? strlen(PFK_BOM) : 0;
}

/* Refuse text that starts like UTF-16, which is what PowerShell's redirection writes. */
PFK_NODISCARD bool pfk_check_not_utf16(const char *head, size_t size, pfk_error *err);

/* Watches the end of a text that is read in pieces. Zero it to start. */
typedef struct pfk_line_gauge {
    size_t line, word; /* bytes since the last newline, and since the last space or newline */
} pfk_line_gauge;

/* Take in the next piece, and refuse a line or name past its limit before more of it is buffered.
 */
PFK_NODISCARD bool pfk_gauge_piece(pfk_line_gauge *gauge, const char *piece, size_t size,
                                   pfk_error *err);

/* `line` is not empty, ends in NUL and may be changed. An error needs no path or line number. */
typedef bool pfk_line_handler(void *context, char *line, size_t size, pfk_error *err);

/* Hand over each line that is not blank, without a BOM, a CR or the white space at its ends. */
PFK_NODISCARD bool pfk_read_lines(const char *path, pfk_line_handler *handle, void *context,
                                  pfk_error *err);

#endif
