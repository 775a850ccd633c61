/* Finding the first line of a text that is neither blank nor a comment. */
#include "formats/first_line.h"

#include "base/files/lines.h"
#include "base/text/utf8.h"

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

/* Every magic number that a name can hold has a control character or is not UTF-8. */
bool pfk_starts_like_binary(const char *name, size_t size)
{
    bool has_control = false;
    for (size_t i = 0; i < PFK_MIN(size, 4); i++)
        has_control |= (unsigned char)name[i] < ' ';
    return has_control || pfk_bom_size(name, size) || !pfk_is_utf8(name, size);
}
