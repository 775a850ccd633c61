/* Replacing a file whole or not at all. */
#ifndef PFK_BASE_FILES_REPLACE_H
#define PFK_BASE_FILES_REPLACE_H

#include "base/memory/buffer.h"

/*
 * A regular file is written beside its target and renamed over it. Where the file system allows,
 * it has no name until then, so a killed process leaves nothing behind. Devices, pipes and "-"
 * (standard output) are written directly.
 */
typedef struct pfk_replacement {
    int fd;
    char *target;    /* with symbolic links followed; NULL when writing directly */
    char *temporary; /* the new file's name, once it has one */
    bool replaces;   /* there is an old file, so the new one must reach the disk first */
    bool owns_fd;
    uint64_t written, flushed;
    bool aligns;     /* see pfk_replace_align() */
    uint64_t offset; /* while it does: where in the file `held` belongs */
    pfk_buffer held;
} pfk_replacement;

/* Errors name no path. Call pfk_replace_close() whatever these return. */
PFK_NODISCARD bool pfk_replace_open(pfk_replacement *file, const char *path, pfk_error *err);
PFK_NODISCARD bool pfk_replace_write(pfk_replacement *file, const void *bytes, size_t size,
                                     pfk_error *err);
PFK_NODISCARD bool pfk_replace_commit(pfk_replacement *file, pfk_error *err);

/*
 * The kernel takes writes twice as fast if they start and end at multiples of a large power of two.
 * Between these two calls, what lies beyond the last such place in a regular file is held back.
 */
void pfk_replace_align(pfk_replacement *file);
PFK_NODISCARD bool pfk_replace_flush(pfk_replacement *file, pfk_error *err);

/* Without a commit, this discards what was written and leaves the target as it was. */
void pfk_replace_close(pfk_replacement *file);

/* Whether a directory entry is the unfinished output of this or another run. */
bool pfk_is_temporary_name(const char *name);

#endif
