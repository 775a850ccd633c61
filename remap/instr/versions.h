/* The two versions of an instrumented program, as the matcher and the rest of a remap see them. */
#ifndef PFK_REMAP_INSTR_VERSIONS_H
#define PFK_REMAP_INSTR_VERSIONS_H

#include "model/instr/cfg.h"
#include "remap/match/version.h"

/* A function with one hash. A name that is only called has one too, without a key. */
typedef struct pfk_counted_function {
    pfk_variant variant; /* first, so that pfk_function_of() can convert */
    uint32_t name;       /* in the pool that both versions share */
    const pfk_instr_key *key;
    const pfk_instr_record *record; /* in the old version; or NULL */
    const pfk_instr_cfg *cfg;       /* NULL unless both versions have graphs */
    /* With a graph. Not every operation is an anchor. */
    uint32_t *block_of, *anchor_of; /* by operation */
    uint32_t *operation_of;         /* by anchor */
    struct pfk_cfg_loops *loops;    /* NULL until they are needed */
    /* In the old version, if it ran: how often. */
    double *block_counts, *edge_counts;
    /* In the new version; NULL until there is any. */
    struct pfk_count_evidence *evidence;
} pfk_counted_function;

typedef struct pfk_instr_symbol {
    pfk_counted_function *functions; /* ascending by hash; the symbol's variant is one of them */
    uint32_t function_count;
    bool is_certain; /* its match has its name, but for a directory or a symbol hash */
    double calls;    /* how often it is called directly */
    /* In the new version. */

    double guessed_calls;      /* those of `calls` from blocks without a match */
    double inlined_calls;      /* those of `calls` whose code was found in the old caller */
    pfk_version_symbol *donor; /* the old callee at the hottest of its calls, if not its match */
    double donor_calls;
} pfk_instr_symbol;

typedef struct pfk_instr_version {
    pfk_code_version code;
    PFK_VEC(pfk_counted_function) functions; /* by name */
    pfk_instr_symbol *symbols;               /* as those of `code` */
    pfk_version_symbol **by_name;            /* by id in the shared pool */
} pfk_instr_version;

/* Zero it to start. */
typedef struct pfk_instr_versions {
    pfk_pool *pool;
    pfk_instr_version old, new;
    bool has_graphs;
} pfk_instr_versions;

/*
 * Describe both versions and match their functions. The programs are instrumented; `old` may be
 * NULL, and has graphs only if `new` has. False for lack of memory.
 */
PFK_NODISCARD bool pfk_match_instr_versions(pfk_instr_versions *versions,
                                            const pfk_profile *profile, const pfk_program *old,
                                            const pfk_program *new, unsigned threads);

void pfk_instr_versions_free(pfk_instr_versions *versions);

static inline pfk_counted_function *pfk_function_of(const pfk_variant *variant)
{
    return (pfk_counted_function *)variant;
}

static inline pfk_instr_symbol *pfk_instr_symbol_of(const pfk_instr_version *version,
                                                    const pfk_version_symbol *symbol)
{
    return &version->symbols[symbol - version->code.symbols];
}

/* NULL unless the anchor is a direct call. */
static inline pfk_version_symbol *pfk_callee_of_anchor(const pfk_counted_function *function,
                                                       size_t anchor)
{
    const pfk_anchor *at = &function->variant.anchors[anchor];
    return at->call_count ? function->variant.calls[at->first_call].callee : NULL;
}

/* The symbol's function that has the hash and the number of counters of `key`; or NULL. */
pfk_counted_function *pfk_function_with_key(const pfk_instr_version *version,
                                            const pfk_version_symbol *symbol,
                                            const pfk_instr_key *key);

/* `count` zeroed items, or NULL. */
void *pfk_arena_zeros(pfk_arena *arena, size_t count, size_t item_size);

#endif
