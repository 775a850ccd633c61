/*
 * BOLT's profiles: looking at them, making them, and turning them into other kinds. Their places
 * are byte offsets in a function, or with PFK_BLOCKS the indices of its blocks.
 */
#ifndef PROFKIT_BOLT_H
#define PROFKIT_BOLT_H

#include <profkit/program.h>

typedef enum pfk_bolt_kind {
    PFK_BOLT_EDGE,   /* within the function */
    PFK_BOLT_CALL,   /* to `target`; by blocks, `from` is the block and `to` the offset in it */
    PFK_BOLT_SAMPLE, /* at `from` */
    PFK_BOLT_ENTRY,  /* by blocks: how often control enters at `from`, or lands there */
    PFK_BOLT_EXTERN, /* by blocks: the part of the head count that comes from outside the binary */
    PFK_BOLT_ACCESS, /* by offsets: the instruction at `from` uses the datum at `to` in `target` */
} pfk_bolt_kind;

/* One thing that was counted. What its kind does not use is 0. */
typedef struct pfk_bolt_count {
    pfk_bolt_kind kind;
    uint64_t from, to;
    uint64_t count, mispredictions;
    pfk_name target;
    uint32_t entry;                /* of a call by blocks: the callee's secondary entry */
    bool from_foreign, to_foreign; /* that end is in no symbol of the binary */
} pfk_bolt_count;

typedef struct pfk_listed_block {
    uint32_t index, instructions;
    uint64_t hash;
    uint32_t first_successor, successor_count; /* in the function's list, in BOLT's order */
} pfk_listed_block;

/* Node 0 is the function. Each other comes after its parent. */
typedef struct pfk_inline_node {
    uint64_t guid, checksum;
    uint32_t parent, call_probe;
} pfk_inline_node;

typedef enum pfk_probe_use {
    PFK_BLOCK_PROBE,
    PFK_CALL_PROBE,
    PFK_INDIRECT_CALL_PROBE,
} pfk_probe_use;

#define PFK_SOMEWHERE_IN_BLOCK UINT32_MAX

typedef struct pfk_placed_probe {
    uint32_t block, node, probe; /* the node need not be in the tree */
    uint32_t offset; /* of a call probe in its block, or PFK_SOMEWHERE_IN_BLOCK; else 0 */
    pfk_probe_use use;
} pfk_placed_probe;

typedef struct pfk_bolt_function {
    pfk_name name;
    uint64_t total;               /* of its edges, calls and samples */
    const pfk_bolt_count *counts; /* by kind and place */
    size_t count_count;
    /* The rest is for a profile by blocks. By offsets, entries are the calls of other functions. */
    uint64_t head, hash;
    uint32_t id, block_count;
    const pfk_listed_block *blocks; /* those that the file lists */
    const uint32_t *successors;
    const pfk_inline_node *inline_tree;
    const pfk_placed_probe *probes; /* those of a block together */
    size_t listed_block_count, successor_count, inline_node_count, probe_count;
} pfk_bolt_function;

/* The fields of a file's header. Each is a set of strings, which a merge unites. */
typedef enum pfk_label_kind {
    PFK_LABEL_BINARY,
    PFK_LABEL_BUILD_ID,
    PFK_LABEL_ORIGIN,
    PFK_LABEL_EVENT,
    PFK_LABEL_KINDS
} pfk_label_kind;

/* Either call may be NULL, and returns false to stop. What it is given lasts for that call. */
typedef struct pfk_bolt_visitor {
    bool (*function)(void *user, const pfk_bolt_function *function);
    bool (*label)(void *user, pfk_label_kind kind, pfk_name label);
    void *user;
    const char *only_function; /* as for pfk_profile_visit_function(); NULL for all */
} pfk_bolt_visitor;

/*
 * Visit the functions from the hottest down, and then the labels. A profile of another family is
 * PFK_E_MISMATCH.
 */
PFK_API PFK_NODISCARD bool pfk_bolt_visit(const pfk_profile *profile,
                                          const pfk_bolt_visitor *visitor, pfk_error *err);

/*
 * Make a profile with these flags, to which PFK_BOLT is added. Functions and their counts come in
 * any order, repeats add up, and totals are computed. PFK_BOLTED is only for offsets, and
 * PFK_DEPTH_FIRST and PFK_STD_HASH only for blocks. On failure `*profile` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_bolt_build(uint32_t flags, const pfk_bolt_function *functions,
                                          size_t count, pfk_profile **profile, pfk_error *err);

typedef struct pfk_bolt_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    /* Drop, with a warning, the functions that do not fit the binary. Default: PFK_E_MISMATCH. */
    bool allow_loss;
    /* For pfk_bolt_to_probes(); see pfk_program_options. */
    const char *debug_file;
    bool allow_mismatch;
    pfk_debug_directories debug_directories;
    PFK_ROOM_TO_GROW(6);
} pfk_bolt_options;

/*
 * Turn a profile by blocks, as in YAML, into one by offsets, as in fdata. `program` is the binary
 * that it was taken from, loaded with its machine code. On failure `*result` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_bolt_to_offsets(const pfk_profile *profile,
                                               const pfk_program *program,
                                               const pfk_bolt_options *options,
                                               pfk_profile **result, pfk_error *err);

/*
 * Turn one of BOLT's profiles into a probe-based sample profile, for the compiler. `binary` is the
 * path of the ELF file, with pseudo probes, that it was taken from. If the profile has probes of
 * its own, that may be NULL; names are then MD5 hashes. This call needs elfutils and Zydis. On
 * failure `*result` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_bolt_to_probes(const pfk_profile *profile, const char *binary,
                                              const pfk_bolt_options *options, pfk_profile **result,
                                              pfk_error *err);

#endif
