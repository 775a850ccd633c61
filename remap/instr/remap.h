/*
 * What remapping does for instrumentation profiles: it checks that they belong to a program, but
 * moves no counters. See pfk_remapper for the contracts.
 */
#ifndef PFK_REMAP_INSTR_REMAP_H
#define PFK_REMAP_INSTR_REMAP_H

#include "remap/families.h"

extern const pfk_remapper pfk_instr_remapper;

#endif
