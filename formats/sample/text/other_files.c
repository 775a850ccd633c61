/* Text is the format of last resort, so it is here that other files get their name. */
#include "base/files/lines.h"
#include "base/text/scan.h"
#include "formats/sample/text/text.h"

enum {
    TAR_MAGIC_AT = 257
};

/* After any lines that name events, a letter and a count at the end, which no header has. */
static bool is_pre_aggregated(const char *head, size_t size)
{
    const char *end = head + size;
    for (const char *line = head, *next; end - line > 2 && line[1] == ' '; line = next + 1) {
        next = memchr(line, '\n', (size_t)(end - line));
        if (*line == 'E' && next)
            continue;
        const char *digits = next ? next : end;
        while (digits > line && (digits[-1] == ' ' || digits[-1] == '\r'))
            digits--;
        while (digits > line && pfk_is_digit(digits[-1]))
            digits--;
        return *line && strchr("BFfrRST", *line) && digits > line + 2 && digits[-1] == ' ';
    }
    return false;
}

bool pfk_refuse_other_files(const char *head, size_t size, pfk_error *err)
{
    if (size >= 8 && !memcmp(head, "PERFILE2", 8) && memchr(head, 0, PFK_MIN(size, 16)))
        return pfk_fail_at_offset(err, PFK_E_UNSUPPORTED, 0,
                                  "this is a recording by perf, not a profile") ||
               pfk_suggest(err, PFK_REMEDY_GENERATE);
    if (size >= 4 && !memcmp(head, "\177ELF", 4) && memchr(head, 0, PFK_MIN(size, 16)))
        return pfk_fail_at_offset(err, PFK_E_UNSUPPORTED, 0,
                                  "this is an ELF file, not a profile") ||
               pfk_suggest(err, PFK_REMEDY_USE_AS_PROGRAM);
    if (is_pre_aggregated(head, size))
        return pfk_fail_at_line(err, PFK_E_UNSUPPORTED, 1,
                                "this is a pre-aggregated trace, not a profile") ||
               pfk_suggest(err, PFK_REMEDY_GENERATE);
    if (size > TAR_MAGIC_AT + 5 && !memcmp(head + TAR_MAGIC_AT, "ustar", 5) &&
        memchr(head, 0, TAR_MAGIC_AT))
        return pfk_fail_at_offset(err, PFK_E_UNSUPPORTED, 0,
                                  "this is a tar archive; unpack it, and give the directory");
    bool is_xz = size >= 6 && !memcmp(head, "\3757zXZ", 6);
    if (is_xz || (size >= 10 && !memcmp(head, "BZh", 3) && !memcmp(head + 4, "1AY&SY", 6)))
        return pfk_fail_at_offset(err, PFK_E_UNSUPPORTED, 0,
                                  "this is compressed with %s; profkit unpacks only zstd and gzip",
                                  is_xz ? "xz" : "bzip2");
    return pfk_check_not_utf16(head, size, err);
}
