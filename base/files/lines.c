#include "base/files/lines.h"

#include "base/files/input.h"
#include "base/text/scan.h"

bool pfk_check_not_utf16(const char *head, size_t size, pfk_error *err)
{
    if (size < 2 || (memcmp(head, "\xff\xfe", 2) != 0 && memcmp(head, "\xfe\xff", 2) != 0))
        return true;
    return pfk_fail_at_line(err, PFK_E_UNSUPPORTED, 1, "the file is UTF-16; save it as UTF-8");
}

static bool handle_line(char *start, char *end, pfk_line_handler *handle, void *context,
                        pfk_error *err)
{
    if (memchr(start, 0, (size_t)(end - start)))
        return pfk_fail(err, PFK_E_MALFORMED, "a NUL byte; this is not a text file");
    start += pfk_bom_size(start, (size_t)(end - start));
    while (start < end && pfk_is_blank(*start))
        start++;
    while (start < end && pfk_is_blank(end[-1]))
        end--;
    if (memchr(start, '\r', (size_t)(end - start)))
        return pfk_fail(err, PFK_E_MALFORMED, "a carriage return; end lines with LF or CRLF");
    *end = '\0';
    return start == end || handle(context, start, (size_t)(end - start), err);
}

bool pfk_read_lines(const char *path, pfk_line_handler *handle, void *context, pfk_error *err)
{
    pfk_buffer text = {0};
    bool ok = pfk_load_file(path, &text, err) && pfk_check_not_utf16(text.data, text.size, err);
    pfk_put_char(&text, '\n');
    ok = ok && (!text.failed || pfk_fail_memory(err));
    uint64_t number = 0;
    for (size_t start = 0; ok && start < text.size;) {
        char *end = memchr(text.data + start, '\n', text.size - start);
        number++;
        ok = handle_line(text.data + start, end, handle, context, err);
        if (!ok && !err->path[0])
            err->line = number;
        start = (size_t)(end + 1 - text.data);
    }
    pfk_buffer_free(&text);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}
