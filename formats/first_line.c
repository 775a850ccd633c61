/* Finding the first line of a text that is neither blank nor a comment. */
#include "formats/first_line.h"

#include "base/files/compress.h"
#include "base/files/lines.h"
#include "formats/format.h"

pfk_first_line pfk_first_line_of(const char *head, size_t size)
{
    const char *head_end = head + size;
    for (const char *next = head + pfk_bom_size(head, size); next < head_end;) {
        const char *newline = memchr(next, '\n', (size_t)(head_end - next));
        pfk_first_line line = {next, newline ? newline : head_end};
        next = newline ? newline + 1 : head_end;
        while (line.start < line.end && pfk_is_blank(*line.start))
            line.start++;
        while (line.start < line.end && pfk_is_blank(line.end[-1]))
            line.end--;
        if (line.start < line.end && *line.start != '#')
            return line;
    }
    return (pfk_first_line){head_end, head_end};
}

bool pfk_is_text_header(pfk_first_line line)
{
    const char *colon = pfk_final_colon(line.start, line.end);
    return colon && pfk_final_colon(line.start, colon);
}

/* Each magic number has a byte that is not printable among its first four, which is quick to see. */
bool pfk_starts_like_binary(const char *text, size_t size)
{
    bool is_printable = true;
    for (size_t i = 0; i < PFK_MIN(size, 4); i++)
        is_printable &= text[i] >= ' ' && text[i] <= '~';
    return !is_printable && (pfk_is_gzip(text, size) || pfk_is_zstd(text, size) ||
                             pfk_format_of(text, size)->is_binary);
}
