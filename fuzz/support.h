/* What the fuzz targets share. A broken property aborts. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include "base/memory/intern.h"

#include <profkit/io.h>
#include <profkit/program.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *property);

/* It is inline so that the static analyser sees what holds afterwards. */
static inline void fuzz_require(bool holds, const char *property)
{
    if (!holds)
        fuzz_fail(property);
}

/* Require that a tool failed on purpose: on inputs that do not fit, past a limit, or to lose
 * nothing. */
void fuzz_require_refusal(const pfk_error *err);

/*
 * Read the bytes as this format, if they are of it. Then, in each format that accepts the profile:
 * write it, read that back, and require that nothing has changed.
 */
void fuzz_reader(const char *format, const uint8_t *data, size_t size);

/* A hash of the flags, records and traces of an instrumentation profile. */
uint64_t fuzz_instr_fingerprint(const pfk_profile *profile);

/* Require that the program's description can be read, and is then written the same. */
void fuzz_program(const pfk_program *program);

/* Cut an input into at most `most` files at the lines "====". Returns how many there are. */
size_t fuzz_split(const uint8_t *data, size_t size, pfk_bytes *files, size_t most);

/* These give NULL if the bytes are refused. A program is a description, a profile or machine code.
 */
pfk_profile *fuzz_profile_from(pfk_bytes file);
pfk_program *fuzz_program_from(pfk_bytes file);

/* The sum of the line counts, or UINT64_MAX if that is too large. */
uint64_t fuzz_samples(const pfk_profile *profile);

/* For the calls that take a path. It is in memory, and lasts until `fd` is closed. */
typedef struct fuzz_file {
    int fd;
    char path[32];
} fuzz_file;

fuzz_file fuzz_save(pfk_bytes contents);

/*
 * For the readers that look for other files beside the one that they are given. This empties a
 * temporary folder, puts the files there under these names, and returns the folder's path. An empty
 * file is left out.
 */
const char *fuzz_fill_folder(const char *const *names, const pfk_bytes *files, size_t count);

/* The path of a file in that folder. It is valid until the next call. */
const char *fuzz_path_in_folder(const char *name);

#endif
