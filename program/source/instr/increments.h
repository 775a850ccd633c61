/* The source map of an instrumented binary, from its debug information. */
#ifndef PFK_PROGRAM_SOURCE_INSTR_INCREMENTS_H
#define PFK_PROGRAM_SOURCE_INSTR_INCREMENTS_H

#include "model/instr/body.h"
#include "program/elf/binary.h"

/* Where a record's first counter is when the binary is loaded. */
typedef struct pfk_loaded_record {
    uint64_t address;
    pfk_instr_key key;
} pfk_loaded_record;

typedef PFK_VEC(pfk_loaded_record) pfk_loaded_records;

/* Maps nothing if the binary has no debug information, or is not for x86-64. Sorts `records`. */
PFK_NODISCARD bool pfk_map_increments(pfk_program *program, pfk_binary *reader,
                                      pfk_loaded_records *records, pfk_error *err);

#endif
