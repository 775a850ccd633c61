/*
 * Where a program's code is in the source: for each thing that a profile can count, the lines that
 * it covers. A program has this only if it was loaded with `source_lines`. Names are ids in the
 * program's pool.
 */
#ifndef PFK_MODEL_PROGRAM_SOURCE_MAP_H
#define PFK_MODEL_PROGRAM_SOURCE_MAP_H

#include "model/pool.h"

#include <profkit/program.h>

enum {
    PFK_CHECKSUM_SIZE = 16 /* MD5 */
};

typedef struct pfk_source_file {
    uint32_t name;      /* as the compiler was given it; 0 if unknown */
    uint32_t directory; /* where the compiler ran; 0 if unknown */
    bool has_checksum;
    uint8_t checksum[PFK_CHECKSUM_SIZE];
} pfk_source_file;

/* What the `index` of a pfk_code_line numbers. */
typedef enum pfk_line_key {
    PFK_KEY_OFFSET,     /* lines from the function's first, as a profile by line has them */
    PFK_KEY_PROBE,      /* pseudo probes */
    PFK_KEY_BLOCK,      /* the blocks of an instrumented function's graph */
    PFK_KEY_VALUE_SITE, /* its indirect calls */
    PFK_KEY_COUNTER,    /* its counters */
    PFK_KEY_EXPRESSION, /* the function's expressions over those */
    PFK_KEY_ZERO,       /* nothing: the code cannot run */
} pfk_line_key;

static inline pfk_line_key pfk_line_key_of(uint32_t sample_flags)
{
    return sample_flags & PFK_PROBES ? PFK_KEY_PROBE : PFK_KEY_OFFSET;
}

/* Some of a function's own code, and where it is in the function's file. */
typedef struct pfk_code_line {
    uint32_t function; /* its number */
    pfk_line_key key;
    uint32_t index;
    uint32_t line;   /* 0 if the code is from another file, or from no line in particular */
    uint32_t column; /* in bytes from 1, where a token starts; 0 if unknown */
    /* These are for a record's lines. */
    uint32_t callee; /* if the code is a direct call; else 0 */
    uint32_t copy;   /* its number. The line is in the file of that copy's function. */
} pfk_code_line;

typedef struct pfk_code_lines {
    const pfk_code_line *items; /* ascending by key, index, line and column */
    size_t count;
} pfk_code_lines;

/* The sum or difference of two counts. Each is a counter, an earlier expression or zero. */
typedef struct pfk_count_expression {
    struct pfk_count_operand {
        pfk_line_key key;
        uint32_t index;
    } operands[2];
    bool subtracts;
} pfk_count_expression;

/* A function as it was declared, or the record of an instrumented one. */
typedef struct pfk_source_function {
    uint32_t name;
    uint32_t line; /* its first */
    uint64_t hash; /* of its instrumentation record, which `name` then is that of; else 0 */
    uint64_t rank; /* of several declarations, the lowest gives the file */
    pfk_source_file file;
    bool has_namesake; /* another has its name and hash, so a profile by name mixes their counts */
    /* Of a record. */
    bool lacks_counters; /* only some of its counters have lines */
    uint32_t copy;       /* of its own code; lines with a lower number no longer count */
    uint32_t first_expression, expression_count;
    pfk_code_lines lines; /* once the map is finished */
} pfk_source_function;

/* A function's out-of-line code, or one inlined call of it. */
typedef struct pfk_code_copy {
    uint32_t function;
    uint32_t caller;    /* the number of the copy that it is inlined in, which is lower; or 0 */
    uint32_t call_line; /* there */
} pfk_code_copy;

/* The machine code from here to the next row. */
typedef struct pfk_address_row {
    uint64_t address;
    uint32_t copy; /* its number; 0 where no function's code is described */
    uint32_t line; /* as in a pfk_code_line */
} pfk_address_row;

/* Zero it to start. The number of a function or a copy is one more than its index. */
typedef struct pfk_source_map {
    PFK_VEC(pfk_source_function) functions;
    PFK_VEC(pfk_code_line) lines;
    PFK_VEC(pfk_count_expression) expressions;
    PFK_VEC(pfk_code_copy) copies;
    PFK_VEC(pfk_address_row) rows; /* only beside machine code; ascending, once finished */

    pfk_table by_name, by_declaration;
    /* When the program's file was last written, in nanoseconds since 1970; 0 if unknown. */
    uint64_t written_at;
} pfk_source_map;

/* Whether two paths, either of which may be 0, end in the same file name. */
bool pfk_is_same_file_name(const pfk_pool *pool, uint32_t path, uint32_t other);

/* Making a map. A result of 0 or false is for lack of memory. */

/* The number of the function, which is added unless an equal one was declared before. */
uint32_t pfk_declare_source_function(pfk_source_map *map, const pfk_pool *pool,
                                     const pfk_source_function *function);

/* Start the lines of a record, or start them again. Gives the number of a new copy of `function`.
 */
uint32_t pfk_begin_record(pfk_source_map *map, uint32_t record, uint32_t function);

/* In any order. Repeats are harmless. */
PFK_NODISCARD bool pfk_add_code_line(pfk_source_map *map, pfk_code_line line);

void pfk_finish_source_map(pfk_source_map *map);

/*
 * A finished program's map. If it has none, the empty `own` is filled from its locations, which
 * know one line each and no checksums; that is all that a description holds. NULL for lack of
 * memory.
 */
const pfk_source_map *pfk_source_map_of(const pfk_program *program, pfk_source_map *own);

void pfk_source_map_free(pfk_source_map *map);

/* Looking things up in a finished map. */

/* The number of a function with this name and hash, or 0. */
uint32_t pfk_source_function_named(const pfk_source_map *map, uint32_t name, uint64_t hash);

static inline const pfk_source_function *pfk_source_function_at(const pfk_source_map *map,
                                                                uint32_t number)
{
    return number ? &map->functions.items[number - 1] : NULL;
}

static inline const pfk_code_copy *pfk_code_copy_at(const pfk_source_map *map, uint32_t number)
{
    return &map->copies.items[number - 1];
}

/* Those of a function's lines that have this key and an index from `first` to `last`. */
pfk_code_lines pfk_lines_between(const pfk_source_function *function, pfk_line_key key,
                                 uint32_t first, uint32_t last);

/* The first line of a line offset or of a probe; 0 if it has none in the function's file. */
uint32_t pfk_line_of_index(const pfk_source_function *function, pfk_line_key key, uint32_t index);

/* The row that covers an address, or NULL. One that has a copy is never the last. */
const pfk_address_row *pfk_address_row_at(const pfk_source_map *map, uint64_t address);

#endif
