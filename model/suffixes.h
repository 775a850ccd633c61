/* The suffixes that compilers add to the symbols of a function's clones and parts. */
#ifndef PFK_MODEL_SUFFIXES_H
#define PFK_MODEL_SUFFIXES_H

#include "model/pool.h"

/* What a symbol is to its source function. A symbol with several suffixes has the last kind. */
typedef enum pfk_symbol_kind {
    PFK_WHOLE_FUNCTION, /* the function itself, or a clone such as f.constprop.0 */
    PFK_OUTLINED_PART,  /* some of its body, made into a function that is called: f.part.0 */
    PFK_FRAGMENT,       /* some of its blocks, which it jumps to: f.cold */
} pfk_symbol_kind;

typedef struct pfk_parsed_symbol {
    size_t size; /* of the source function's name, with which the symbol starts */
    pfk_symbol_kind kind;
} pfk_parsed_symbol;

/*
 * Take off the suffixes that are added after a compiler has applied its profile, and that the
 * profile therefore must not have. Others stay, such as ".__uniq.1" and "._omp_fn.0".
 */
pfk_parsed_symbol pfk_parse_symbol(const char *symbol, size_t size);

/* The size without a last dot and number, as in "f.cold.2". */
size_t pfk_size_without_number(const char *symbol, size_t size);

/* For trying ever shorter prefixes of a name. 0 if its first `size` bytes have no dot. */
static inline size_t pfk_size_before_last_dot(const char *name, size_t size)
{
    const char *dot = memrchr(name, '.', size);
    return dot ? (size_t)(dot - name) : 0;
}

/* Instrumentation puts "file;", or in older releases "file:", before a local function's symbol. */
size_t pfk_size_of_file_prefix(const pfk_interned *name);

/* A name without that prefix, those suffixes, ".__uniq.1" and BOLT's "/1". It is not a GUID. */
pfk_name pfk_bare_symbol(const pfk_interned *name);

/* The name of a symbol's source function; 0 for lack of memory. */
uint32_t pfk_function_of_symbol(pfk_pool *pool, const char *symbol);

#endif
