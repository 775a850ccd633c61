/* The allocators replace the process's own; the rest are wrapped by the linker (CMakeLists.txt). */
#include "tests/robust/faults/inject.h"

#include "base/memory/intern.h"

#include <errno.h>
#include <regex.h>
#include <string.h>
#include <sys/types.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
 */

/* Allocators run before the sanitizers are ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))

static fault armed;
static size_t successes_left;
static bool has_happened;

void arm_fault(fault sort, size_t successes)
{
    armed = sort;
    successes_left = successes;
    has_happened = false;
}

bool disarm_fault(void)
{
    armed = FAULT_NONE;
    return has_happened;
}

EARLY static bool is_due(bool applies, int error)
{
    if (!applies || successes_left--)
        return false;
    armed = FAULT_NONE;
    has_happened = true;
    errno = error;
    return true;
}

extern const char __executable_start[], etext[];

EARLY static bool memory_fails(const char *caller)
{
    bool is_own = (uintptr_t)caller - (uintptr_t)__executable_start <
                  (uintptr_t)etext - (uintptr_t)__executable_start;
    return is_due(armed == FAULT_MEMORY || (armed == FAULT_OWN_MEMORY && is_own), ENOMEM);
}

#define MEMORY_FAILS memory_fails(__builtin_return_address(0))
#define IO_FAILS is_due(armed == FAULT_IO, EIO)

/* The sanitizer's allocator if there is one, else the C library's. */
#define REPLACE(name, fallback, parameters, arguments)                                             \
    __attribute__((weak)) void *__interceptor_##name parameters;                                   \
    void *fallback parameters;                                                                     \
    EARLY __attribute__((visibility("default"))) void *name parameters                             \
    {                                                                                              \
        if (MEMORY_FAILS)                                                                          \
            return NULL;                                                                           \
        return __interceptor_##name ? __interceptor_##name arguments : fallback arguments;         \
    }

REPLACE(malloc, __libc_malloc, (size_t size), (size))
REPLACE(calloc, __libc_calloc, (size_t count, size_t size), (count, size))
REPLACE(realloc, __libc_realloc, (void *block, size_t size), (block, size))
REPLACE(aligned_alloc, __libc_memalign, (size_t alignment, size_t size), (alignment, size))

/* The sanitizer's own would not call malloc(). */
EARLY __attribute__((visibility("default"))) char *strdup(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

#define WRAP(type, name, fails, failure, parameters, arguments)                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails ? failure : __real_##name arguments;                                          \
    }

/* These seldom reach malloc(), so their callers' failure paths would otherwise go untried. */
WRAP(void *, pfk_arena_allocate, MEMORY_FAILS, NULL, (pfk_arena * arena, size_t size),
     (arena, size))
WRAP(void *, pfk_arena_copy, MEMORY_FAILS, NULL,
     (pfk_arena * arena, const void *bytes, size_t size), (arena, bytes, size))
WRAP(uint32_t, pfk_intern, MEMORY_FAILS, 0,
     (pfk_interner * table, uint32_t kind, const void *bytes, size_t size),
     (table, kind, bytes, size))
WRAP(bool, pfk_intern_batch, MEMORY_FAILS, false,
     (pfk_interner * table, uint32_t kind, const pfk_bytes *spans, size_t count, uint32_t *ids),
     (table, kind, spans, count, ids))

WRAP(ssize_t, read, IO_FAILS, -1, (int fd, void *bytes, size_t size), (fd, bytes, size))
WRAP(ssize_t, pread64, IO_FAILS, -1, (int fd, void *bytes, size_t size, off_t at),
     (fd, bytes, size, at))
WRAP(ssize_t, write, IO_FAILS, -1, (int fd, const void *bytes, size_t size), (fd, bytes, size))
WRAP(int, rename, IO_FAILS, -1, (const char *from, const char *to), (from, to))
WRAP(int, linkat, IO_FAILS, -1,
     (int from_at, const char *from, int to_at, const char *to, int flags),
     (from_at, from, to_at, to, flags))

int __real_regcomp(regex_t *regex, const char *pattern, int flags);
int __wrap_regcomp(regex_t *regex, const char *pattern, int flags);

/* It fails as a whole, because glibc's leaks when it runs out of memory halfway. */
int __wrap_regcomp(regex_t *regex, const char *pattern, int flags)
{
    if (MEMORY_FAILS)
        return REG_ESPACE;
    fault suspended = armed;
    armed = FAULT_NONE;
    int result = __real_regcomp(regex, pattern, flags);
    armed = suspended;
    return result;
}

int __real_close(int fd);
int __wrap_close(int fd);
int __wrap_fsync(int fd);

/* A descriptor is closed even if that fails. */
int __wrap_close(int fd)
{
    int result = __real_close(fd);
    return IO_FAILS ? -1 : result;
}

/* Without waiting for the disk. */
int __wrap_fsync(int fd)
{
    (void)fd;
    return IO_FAILS ? -1 : 0;
}

/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
 */
