/* Where a recorded mapping puts the code of a binary. A size of 0 means that it puts none. */
#ifndef PFK_GENERATE_RECORDINGS_PLACEMENT_H
#define PFK_GENERATE_RECORDINGS_PLACEMENT_H

#include "generate/recordings/processes.h"

/* Memory that has no file, or only one that stands for huge pages. */
bool pfk_is_anonymous(pfk_bytes path);

/* Where the binary asks to be. */
pfk_mapping pfk_preferred_mapping(const pfk_target *target);

/* The event maps the binary's file into a process that has the address space `before`. */
pfk_mapping pfk_file_mapping(const pfk_target *target, const pfk_process_event *event,
                             const pfk_address_space *before);

/*
 * The event is the first mapping of a process called `name`, and is anonymous. It may be a copy of
 * all the binary's code. If `is_sole`, no other binary is looked for.
 */
pfk_mapping pfk_moved_mapping(const pfk_target *target, const pfk_process_event *event,
                              pfk_bytes name, bool is_sole);

#endif
