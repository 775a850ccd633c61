/* The source map of a binary, from its debug information. */
#ifndef PFK_PROGRAM_SOURCE_FROM_DWARF_H
#define PFK_PROGRAM_SOURCE_FROM_DWARF_H

#include "program/code/cfg.h"
#include "program/elf/binary.h"
#include "program/locations/inline_tree.h"

/* One binary function, decoded, with the origin of each instruction. */
typedef struct pfk_mapped_code {
    pfk_source_map *map;
    const pfk_symbol_index *symbol_index;
    const pfk_binary_function *binary_function;
    pfk_cfg cfg;
    pfk_inline_tree tree;
    void *context; /* the mapper's */
} pfk_mapped_code;

/* Adds the lines of one binary function to the map. False for lack of memory. */
typedef bool pfk_code_mapper(pfk_mapped_code *code);

/* Call `mapper` for each function that has debug information. The binary has been indexed. */
PFK_NODISCARD bool pfk_map_each_function(pfk_binary *reader, pfk_source_map *map,
                                         pfk_code_mapper *mapper, void *context, pfk_error *err);

/* What a scope of the binary function is a copy of. */
pfk_source_function pfk_source_function_of(const pfk_mapped_code *code, uint32_t scope);

/* The line and column of an instruction, if it is in the file of its scope's function. */
pfk_code_line pfk_position_of(const pfk_mapped_code *code, size_t instruction);

/* Map line offsets and probes, and with machine code the addresses, if the options ask for that. */
PFK_NODISCARD bool pfk_map_binary(pfk_binary *reader, pfk_program *program, pfk_error *err);

#endif
