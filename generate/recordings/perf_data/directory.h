/*
 * The directories that perf writes. With --threads, the file "data" has the header, and "data.0"
 * and so on have the records of each thread. With --kcore, "kcore_dir" has a copy of the kernel.
 */
#ifndef PFK_GENERATE_RECORDINGS_PERF_DATA_DIRECTORY_H
#define PFK_GENERATE_RECORDINGS_PERF_DATA_DIRECTORY_H

#include "merge/inputs.h"

/* Whether a file starts with the header of such a directory of --threads. */
bool pfk_has_perf_parts(const char *head, size_t size);

/* Leave only "data" of each such directory among the inputs, which are in the order of a walk. */
void pfk_drop_perf_parts(pfk_inputs *inputs);

#endif
