/* What the fuzz targets share. A broken property aborts. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include <profkit/io.h>
#include <profkit/program.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_require(bool holds, const char *property);

/*
 * Read the bytes as this format, if they are of it. Then, in each format that accepts the profile:
 * write it, read that back, and require that nothing has changed.
 */
void fuzz_reader(const char *format, const uint8_t *data, size_t size);

/* Require that the program's description can be read, and is then written the same. */
void fuzz_program(const pfk_program *program);

#endif
