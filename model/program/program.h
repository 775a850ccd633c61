/*
 * What a program is made of. An ELF file, a description and a profile all give this one type, and
 * every part of it is optional: 0, NULL or empty means unknown. Names and file names are ids in the
 * program's own pool. All orders are defined, so they may reach an output.
 */
#ifndef PFK_MODEL_PROGRAM_PROGRAM_H
#define PFK_MODEL_PROGRAM_PROGRAM_H

#include "base/memory/sort.h"
#include "model/profile.h"
#include "model/program/source_map.h"

#include <profkit/program.h>

/* How locations are named. A binary with pseudo probes and line tables has both. */
typedef enum pfk_scheme {
    PFK_BY_LINE,  /* line offset and discriminator */
    PFK_BY_PROBE, /* probe id, with discriminator 0 */
    PFK_SCHEMES,
    PFK_BY_MACHINE_BLOCK = PFK_SCHEMES, /* only for matching: machine code has no `body` */
} pfk_scheme;

static inline pfk_scheme pfk_scheme_of(const pfk_profile *profile)
{
    return profile->flags & PFK_PROBES ? PFK_BY_PROBE : PFK_BY_LINE;
}

typedef enum pfk_site_kind {
    PFK_SITE_BLOCK, /* a block probe, or a line without calls */
    PFK_SITE_CALL,  /* direct, whether or not it was inlined */
    PFK_SITE_INDIRECT_CALL,
} pfk_site_kind;

/* Its word in files and messages. */
const char *pfk_site_kind_name(pfk_site_kind kind);

/*
 * What the code at a location looks like, in ways that survive a rebuild. It covers the function's
 * own instructions, not those of its inlinees. The sets are unions over all copies of the code;
 * compare them by the share of bits that they have in common.
 */
typedef struct pfk_fingerprint {
    uint64_t hash;    /* of one copy's operations and constants, in any order and any registers */
    uint64_t code;    /* a set: each operation and constant sets one bit */
    uint64_t columns; /* a set: the source columns of the instructions, modulo 64 */
} pfk_fingerprint;

/* What an instruction with this hash adds to the set of a fingerprint. */
static inline uint64_t pfk_code_bit(uint64_t hash)
{
    return 1ULL << (hash >> 58);
}

/* One location of a function. */
typedef struct pfk_site {
    pfk_location location;
    pfk_site_kind kind;
    bool is_entry, is_exit; /* in the graph: control may start here, or leave the function next */
    uint32_t line, column;  /* in the source file; the line is not an offset */
    /*
     * In name order. A direct call has one, or none if the callee is unknown, or several if one
     * line makes several calls. An indirect call has the targets that are known, often none.
     */
    uint32_t callee_count;
    const uint32_t *callees;
    pfk_fingerprint fingerprint;
} pfk_site;

/* Control may pass from one site straight to another. Both are indices into the body's sites. */
typedef struct pfk_edge {
    uint32_t from, to;
} pfk_edge;

/*
 * A function's own locations, from all its copies, inlined or not. The optimiser removes some, so
 * one that is missing from a binary may still be in the source.
 *
 * The graph has every site as a node, calls included, and is the union over the copies. A function
 * without one has no edges, entries or exits. From a binary, probe counts all but conserve flow on
 * it. Line counts only roughly do, since a line's count is the largest of its instructions'.
 */
typedef struct pfk_body {
    const pfk_site *sites; /* ascending by location */
    const pfk_edge *edges; /* ascending by `from`, then `to` */
    uint32_t site_count, edge_count;
} pfk_body;

typedef struct pfk_range {
    uint64_t start, end; /* addresses; `end` is not part of it */
} pfk_range;

/* A function's out-of-line code, or a function inlined into it. Duplicates of a call are one. */
typedef struct pfk_instance {
    uint32_t name;
    uint32_t parent;         /* its index in the same tree; 0 for the out-of-line code itself */
    uint32_t depth;          /* 0 for the out-of-line code */
    uint32_t subtree_size;   /* this instance and all below it */
    uint32_t range_count;    /* of its own code, without its inlinees' */
    const pfk_range *ranges; /* ascending */
    uint64_t size;           /* bytes of its own code */
    pfk_location called_at[PFK_SCHEMES]; /* in its parent */
} pfk_instance;

typedef struct pfk_program_function {
    uint32_t name;
    uint32_t attributes; /* PFK_ALWAYS_INLINE, PFK_NOINLINE */
    uint64_t checksum;
    uint32_t file, line; /* of its declaration */
    pfk_body body[PFK_SCHEMES];
    /*
     * Its inline tree in pre-order, itself first; siblings ascend by probe, line, then name. Empty
     * if it has no out-of-line code.
     */
    const pfk_instance *instances;
    uint32_t instance_count;
    /*
     * It has code, but the debug information does not say where it begins. So it has no locations
     * by line, and no profile by line can be made from the binary or fitted to it.
     */
    bool lacks_lines;
} pfk_program_function;

/* A profile serves without this share of its samples, if they are in such code. */
#define PFK_NEGLIGIBLE_SHARE 0.01

/* The advice for code that lacks lines. */
#define PFK_REBUILD_FOR_LINES                                                                      \
    "rebuild with -g -fdebug-info-for-profiling (clang) or -Cdebuginfo=1 (rustc)"

typedef struct pfk_sized_symbol {
    uint32_t name;
    uint64_t size;
} pfk_sized_symbol;

struct pfk_program {
    pfk_pool *pool;
    pfk_arena arena;                         /* holds what the functions point to */
    PFK_VEC(pfk_program_function) functions; /* in name order, once finished */
    bool has[PFK_SCHEMES];                   /* whether it describes locations in that scheme */
    bool fs_discriminators;                  /* those of lines are flow-sensitive */
    unsigned gcc_version; /* the major version, if GCC compiled most of it; else 0 */
    bool sampled;         /* it comes from a profile: what it lacks was merely not sampled */
    bool is_unoptimised;  /* it has probes, and was mostly compiled at -O0 */
    bool allow_mismatch;  /* it may be used with a profile of another program */
    /* See model/bolt/machine.h. From an ELF file they ascend by address. */
    PFK_VEC(struct pfk_machine_function) machine_functions;
    pfk_ids machine_function_by_name; /* one more than an index, or 0 */
    /* If it comes from one of BOLT's profiles: that one's flags, and the labels of its build. */
    uint32_t profile_flags;
    pfk_ids binary_names, build_ids;
    const char *build_id; /* in hexadecimal, of the ELF file that gave the machine code; or NULL */
    /* Of an instrumented build: its records, without counts; or NULL. See model/instr/program.h. */
    pfk_profile *instrumented;
    bool lacks_instr_flags; /* its binary was stripped, so the flags of those are unknown */
    /* From IR: the graph of each of those records, in their order. See model/instr/cfg.h. */
    PFK_VEC(struct pfk_instr_cfg) cfgs;
    pfk_table cfg_by_key; /* while they are added: one more than an index */
    pfk_source_map source_map;
    PFK_VEC(pfk_sized_symbol) symbols; /* of functions, if it was loaded with `symbols_only` */
    /* For the lookups below. */
    pfk_ids function_by_name; /* one more than an index, or 0 */
    pfk_sort_item *names_by_guid;
    size_t name_count;
};

/* Looking things up in a finished program. */

/*
 * The program's id for a name from any pool, or 0 if it has no such function or callee. A string
 * and its GUID are the same name. Adds nothing to either pool.
 */
uint32_t pfk_program_name(const pfk_program *program, const pfk_pool *pool, uint32_t name);

/* By one of the program's own ids, which may be 0. NULL if there is no such function. */
const pfk_program_function *pfk_program_function_named(const pfk_program *program, uint32_t name);

/* By a name from any pool; or NULL. */
static inline const pfk_program_function *pfk_program_find(const pfk_program *program,
                                                           const pfk_pool *pool, uint32_t name)
{
    return pfk_program_function_named(program, pfk_program_name(program, pool, name));
}

/* NULL if the body has no such location. */
const pfk_site *pfk_site_at(const pfk_body *body, pfk_location location);

/* Whether the site lists this callee, which is one of the program's own ids or 0. */
bool pfk_site_calls(const pfk_program *program, const pfk_site *site, uint32_t callee);

/* The same, or it makes a call whose targets are not all known. */
static inline bool pfk_site_may_call(const pfk_program *program, const pfk_site *site,
                                     uint32_t callee)
{
    return site->kind == PFK_SITE_INDIRECT_CALL ||
           (site->kind == PFK_SITE_CALL && !site->callee_count) ||
           pfk_site_calls(program, site, callee);
}

/*
 * Of all that remapping a profile onto it depends on. A binary and its description have the same.
 * Never 0.
 */
uint64_t pfk_program_hash(const pfk_program *program);

/* Mix the bytes of one of the program's names into a hash. */
uint64_t pfk_mix_name(uint64_t hash, const pfk_program *program, uint32_t name);

/* Whether these bytes name a function of the C or C++ runtime that never returns. */
bool pfk_is_known_noreturn(const char *name, size_t size);

/* Making a program. Calls that return bool are false only for lack of memory. */

/* Empty, with a pool of its own; or NULL. */
pfk_program *pfk_program_new(void);

/* The function with this name, added if new; or NULL. It moves when another is added. */
pfk_program_function *pfk_program_define(pfk_program *program, uint32_t name);

/* Sort the functions and index the names. Nothing may change afterwards. */
PFK_NODISCARD bool pfk_program_finish(pfk_program *program);

/* The last step of a reader: finish the program if all is `ok`, and else free it and leave NULL. */
PFK_NODISCARD bool pfk_program_conclude(pfk_program **program, bool ok, pfk_error *err);

/* Keep the later kind in pfk_site_kind, the unions of sets and flags, and else what is known. */
void pfk_join_sites(pfk_site *site, const pfk_site *other);

/* Collects one body, in any order. Zero it to start. Sites with the same location are joined. */
typedef struct pfk_body_builder {
    PFK_VEC(pfk_site) sites;
    PFK_VEC(pfk_sort_item) callees, edges, order;
} pfk_body_builder;

/* The site's own callees are ignored. */
PFK_NODISCARD bool pfk_body_add_site(pfk_body_builder *builder, const pfk_site *site);

/* Callees and edges at a location that never gets a site are dropped. Repeats are harmless. */
PFK_NODISCARD bool pfk_body_add_callee(pfk_body_builder *builder, pfk_location at, uint32_t name);
PFK_NODISCARD bool pfk_body_add_edge(pfk_body_builder *builder, pfk_location from, pfk_location to);

/*
 * Put the body in `arena`, and leave the builder ready for another. A graph that marks no entry and
 * no exit starts at its first site, and ends at those without successors.
 */
PFK_NODISCARD bool pfk_body_finish(pfk_body_builder *builder, const pfk_pool *pool,
                                   pfk_arena *arena, pfk_body *body);

void pfk_body_builder_free(pfk_body_builder *builder);

/*
 * Give a function a copy, in `arena`, of a tree in which each instance comes after its parent. The
 * copy is put in order and gets its depths and subtree sizes. Ranges are not copied.
 */
PFK_NODISCARD bool pfk_set_instances(pfk_program_function *function, const pfk_pool *pool,
                                     pfk_arena *arena, const pfk_instance *instances, size_t count);

#endif
