/* The source lines that a binary's pseudo probes cover. */
#ifndef PFK_PROGRAM_SOURCE_PROBE_LINES_H
#define PFK_PROGRAM_SOURCE_PROBE_LINES_H

#include "program/source/from_dwarf.h"

/* `functions` has the map's number for each scope of the code. False for lack of memory. */
PFK_NODISCARD bool pfk_map_probes(pfk_mapped_code *code, const uint32_t *functions);

#endif
