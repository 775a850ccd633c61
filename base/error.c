/* Errors and warnings: filling them in, and rendering them. */
#include "base/error.h"

#include "base/text/printable.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void pfk_error_set_list(pfk_error *err, pfk_code code, uint64_t line, uint64_t offset,
                        const char *format, va_list args)
{
    err->code = code;
    err->remedy = PFK_REMEDY_NONE;
    err->os_errno = 0;
    err->line = line;
    err->offset = offset;
    err->path[0] = '\0';
    vsnprintf(err->cause, sizeof err->cause, format, args);
}

void pfk_error_set(pfk_error *err, pfk_code code, uint64_t line, uint64_t offset,
                   const char *format, ...)
{
    va_list args;
    va_start(args, format);
    pfk_error_set_list(err, code, line, offset, format, args);
    va_end(args);
}

void pfk_error_set_io(pfk_error *err, const char *path, const char *action)
{
    int os_errno = errno;
    char reason[128];
    pfk_error_set(err, os_errno == ENOMEM ? PFK_E_MEMORY : PFK_E_IO, 0, PFK_NO_OFFSET, "%s: %s",
                  action, strerror_r(os_errno, reason, sizeof reason));
    err->os_errno = os_errno;
    pfk_error_set_path(err, path);
}

void pfk_error_set_path(pfk_error *err, const char *path)
{
    if (path && !err->path[0])
        snprintf(err->path, sizeof err->path, "%s", path);
}

void pfk_warn_located(const pfk_warnings *warnings, pfk_remedy remedy, pfk_code code,
                      const char *path, uint64_t line, uint64_t offset, const char *format, ...)
{
    if (!warnings->warn)
        return;
    pfk_error warning;
    va_list args;
    va_start(args, format);
    pfk_error_set_list(&warning, code, line, offset, format, args);
    va_end(args);
    warning.remedy = remedy;
    pfk_error_set_path(&warning, path);
    warnings->warn(warnings->user, &warning);
}

const char *pfk_error_format(const pfk_error *err, char *text, size_t size)
{
    const char *path = err->path;
    const char *separator = path[0] ? ": " : "";
    if (err->line)
        snprintf(text, size, "%s%s%" PRIu64 ": %s", path, path[0] ? ":" : "line ", err->line,
                 err->cause);
    else if (err->offset != PFK_NO_OFFSET)
        snprintf(text, size, "%s%soffset 0x%" PRIx64 ": %s", path, separator, err->offset,
                 err->cause);
    else
        snprintf(text, size, "%s%s%s", path, separator, err->cause);
    return text;
}

pfk_excerpt pfk_excerpt_of(const void *bytes, size_t size)
{
    pfk_excerpt excerpt;
    const char *cut = "...";
    bool is_whole = pfk_escape(excerpt.text, sizeof excerpt.text - strlen(cut), bytes, size);
    if (!is_whole)
        memcpy(strchr(excerpt.text, '\0'), cut, strlen(cut) + 1);
    return excerpt;
}
