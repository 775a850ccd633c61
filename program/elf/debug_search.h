/* Looking for the files that hold a binary's debug information. Only local files are tried. */
#ifndef PFK_PROGRAM_ELF_DEBUG_SEARCH_H
#define PFK_PROGRAM_ELF_DEBUG_SEARCH_H

#include "model/program/program.h"
#include "program/elf/elf_file.h"

/* An ELF file that was opened by its path. Zero it to start; it is open if it has a path. */
typedef struct pfk_elf_at {
    char *path;
    pfk_input *input;
    pfk_elf elf;
} pfk_elf_at;

/* Errors name the path. After a failure the file is not open. */
PFK_NODISCARD bool pfk_elf_open_at(pfk_elf_at *file, const char *path, pfk_error *err);
void pfk_elf_close_at(pfk_elf_at *file);

/* Close the file, but keep its path, which is to free(). */
char *pfk_take_path(pfk_elf_at *file);

/* The paths at which a file may be, best first. Start it with only its options set. */
typedef struct pfk_search {
    const pfk_program_options *options;
    pfk_buffer paths; /* each ends with a NUL */
} pfk_search;

#define pfk_search_path(search, format, ...)                                                       \
    pfk_put_format(&(search)->paths, format "%c", __VA_ARGS__, '\0')

/* Add DIRECTORY/.build-id/xx/rest.debug, for each debug directory. An empty ID adds nothing. */
void pfk_search_by_build_id(pfk_search *search, pfk_bytes id);

/* Add DIRECTORY/NAME, for each debug directory. */
void pfk_search_directories(pfk_search *search, const char *name);

/* Add `name`, as seen from the directory of `path` with links followed. `path` may be NULL. */
void pfk_search_beside(pfk_search *search, const char *path, const char *name);

/* Whether an open file is the one that is wanted. If not, `err` says why. */
typedef bool pfk_file_test(const void *wanted, const pfk_elf *file, pfk_error *err);

/*
 * Open the first file that passes the test, and free the search. If none does, `err` says what is
 * wrong with the first that exists, or has the code PFK_OK if none exists.
 */
PFK_NODISCARD bool pfk_finish_search(pfk_search *search, pfk_file_test *test, const void *wanted,
                                     pfk_elf_at *found, pfk_error *err);

/* The path of a file with this build ID within a debug directory. */
pfk_excerpt pfk_build_id_path(pfk_bytes id);

#endif
