/* The part of a description that has the graphs of an instrumented build. */
#ifndef PFK_PROGRAM_DESCRIPTION_RECORDS_H
#define PFK_PROGRAM_DESCRIPTION_RECORDS_H

#include "base/text/yaml_in.h"
#include "model/program/program.h"

/* Take the value of the key "instrumentation", for an unfinished program. Gives its flags. */
uint32_t pfk_read_instrumentation(pfk_yaml *in, pfk_program *program);

/* Call it with those once all functions have been read. It does nothing without that key. */
void pfk_finish_instrumentation(pfk_yaml *in, pfk_program *program, uint32_t flags);

/* That key and the graphs from `start` to `end`, each line with the newline before it. */
void pfk_put_instrumentation(pfk_buffer *out, const pfk_program *program, size_t start, size_t end);

#endif
