/* The one directory walk, so that every command sees the same files in a directory. */
#ifndef PFK_BASE_FILES_WALK_H
#define PFK_BASE_FILES_WALK_H

#include <profkit/error.h>

/* "-" is neither. */
bool pfk_is_directory(const char *path);
bool pfk_is_regular_file(const char *path);

/* What a walk left out. A directory counts as one. */
typedef struct pfk_left_out {
    size_t hidden;   /* its name starts with a dot */
    size_t repeated; /* reached before, through another link */
} pfk_left_out;

/* `path` is valid during the call. */
typedef bool pfk_file_visitor(void *context, const char *path, pfk_error *err);

/*
 * Visit each regular file below `directory` once, depth first by name, through symbolic links.
 * Hidden files and directories are left out. What cannot be examined or listed is visited too, so
 * that reading it fails with the cause. `left_out` is added to, and may be NULL.
 */
PFK_NODISCARD bool pfk_walk_directory(const char *directory, pfk_file_visitor *visit, void *context,
                                      pfk_left_out *left_out, pfk_error *err);

/* The same, but a file that has several links is visited under each. */
PFK_NODISCARD bool pfk_walk_every_name(const char *directory, pfk_file_visitor *visit,
                                       void *context, pfk_error *err);

/* When a regular file was last written, in nanoseconds since 1970; or 0. */
uint64_t pfk_written_at(const char *path);

#endif
