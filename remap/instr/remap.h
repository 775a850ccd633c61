/* Remapping instrumentation profiles. See pfk_remapper for the contracts. */
#ifndef PFK_REMAP_INSTR_REMAP_H
#define PFK_REMAP_INSTR_REMAP_H

#include "remap/families.h"

extern const pfk_remapper pfk_instr_remapper;

#endif
