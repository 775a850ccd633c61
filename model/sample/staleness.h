/* Whether one instance of a function in a sample profile is of another build than a program. */
#ifndef PFK_MODEL_SAMPLE_STALENESS_H
#define PFK_MODEL_SAMPLE_STALENESS_H

#include "model/program/program.h"
#include "model/sample/profile.h"

/*
 * It is if its checksum differs. Without checksums, it is if over a tenth of its own samples are on
 * lines that have no code, or at calls that the program does not make; shifted lines mostly land on
 * others that do have code. False if the program lacks the function. `end` is that of the records.
 */
bool pfk_is_stale_instance(const pfk_profile *profile, const pfk_program *program,
                           const pfk_record *node, const pfk_record *end);

#endif
