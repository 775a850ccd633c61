/* Filling in a pfk_error. The failing functions are false, so that `return pfk_fail(...)` works. */
#ifndef PFK_BASE_ERROR_H
#define PFK_BASE_ERROR_H

#include <profkit/error.h>

#include <stdarg.h>

#define PFK_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

/* Overwrite all of `err`. The path is left empty, for the caller that knows it. */
PFK_PRINTF(5)
void pfk_error_set(pfk_error *err, pfk_code code, uint64_t line, uint64_t offset,
                   const char *format, ...);

__attribute__((format(printf, 5, 0))) void pfk_error_set_list(pfk_error *err, pfk_code code,
                                                              uint64_t line, uint64_t offset,
                                                              const char *format, va_list args);

/* PFK_E_IO from errno, as "PATH: ACTION: reason". */
void pfk_error_set_io(pfk_error *err, const char *path, const char *action);

/* Name the file at fault, unless one is named already or `path` is NULL. */
void pfk_error_set_path(pfk_error *err, const char *path);

/* Macros, so that the compiler and the analyser see the result. */
#define pfk_fail(err, code, ...) pfk_fail_at_line(err, code, 0, __VA_ARGS__)
#define pfk_fail_at_line(err, code, line, ...)                                                     \
    (pfk_error_set(err, code, line, PFK_NO_OFFSET, __VA_ARGS__), pfk_false())
#define pfk_fail_at_offset(err, code, offset, ...)                                                 \
    (pfk_error_set(err, code, 0, offset, __VA_ARGS__), pfk_false())
#define pfk_fail_with(err, remedy, code, ...)                                                      \
    (pfk_error_set(err, code, 0, PFK_NO_OFFSET, __VA_ARGS__), pfk_suggest(err, remedy))
#define pfk_fail_io(err, path, action) (pfk_error_set_io(err, path, action), pfk_false())
#define pfk_fail_memory(err) pfk_fail(err, PFK_E_MEMORY, "out of memory")

__attribute__((always_inline)) static inline bool pfk_false(void)
{
    return false;
}

/* Add a remedy to an error that is set. A cause never names an option of the command line. */
__attribute__((always_inline)) static inline bool pfk_suggest(pfk_error *err, pfk_remedy remedy)
{
    err->remedy = remedy;
    return false;
}

static inline bool pfk_fail_in(pfk_error *err, const char *path)
{
    pfk_error_set_path(err, path);
    return false;
}

/* Hand a warning to the caller's listener. `path` may be NULL and `line` 0. */
PFK_PRINTF(7)
void pfk_warn_located(const pfk_warnings *warnings, pfk_remedy remedy, pfk_code code,
                      const char *path, uint64_t line, uint64_t offset, const char *format, ...);

#define pfk_warn_at(warnings, ...) pfk_warn_located(warnings, PFK_REMEDY_NONE, __VA_ARGS__)
#define pfk_warn_with(warnings, remedy, code, path, line, ...)                                     \
    pfk_warn_located(warnings, remedy, code, path, line, PFK_NO_OFFSET, __VA_ARGS__)
#define pfk_warn(warnings, ...) pfk_warn_with(warnings, PFK_REMEDY_NONE, __VA_ARGS__)

/* Users' bytes made fit for a message: cut if long, and escaped as by pfk_escape(). */
typedef struct pfk_excerpt {
    char text[208];
} pfk_excerpt;

pfk_excerpt pfk_excerpt_of(const void *bytes, size_t size);

/* The "s" of a plural. */
static inline const char *pfk_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
