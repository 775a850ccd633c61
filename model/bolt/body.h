/*
 * The body of a function in one of BOLT's profiles (PFK_FLOW). Its places are byte offsets, or with
 * PFK_BLOCKS the indices of blocks.
 *
 * It is stored in the records of record.h, all at depth 1: an edge or a sample is a line, and a
 * call is a line with a target. So adding, scaling, totals and summaries need not know of flow. All
 * else, from mispredictions to block hashes, is in notes: records of the kind PFK_VTABLE, whose
 * names may be packed bytes. Only flow.c and flow_body.c know that layout; all other code uses
 * these calls.
 */
#ifndef PFK_MODEL_BOLT_BODY_H
#define PFK_MODEL_BOLT_BODY_H

#include "model/sample/builder.h"

/* The name of an end outside every function, and of a callee that is not known. It is foreign. */
#define PFK_UNKNOWN_PLACE "[unknown]"

/* Its id; 0 for lack of memory. */
static inline uint32_t pfk_unknown_place(pfk_pool *pool)
{
    return pfk_intern_string(pool, PFK_UNKNOWN_PLACE, strlen(PFK_UNKNOWN_PLACE));
}

/* The flags that say how a profile names places and hashes code. */
#define PFK_NUMBERING_FLAGS (PFK_BLOCKS | PFK_DEPTH_FIRST | PFK_STD_HASH)

typedef enum pfk_tally_kind {
    PFK_TALLY_EDGE,   /* within the function */
    PFK_TALLY_CALL,   /* to `target`; by blocks, `from` is the block and `to` the offset in it */
    PFK_TALLY_SAMPLE, /* at `from` */
    PFK_TALLY_ENTRY,  /* by blocks: how often control enters at `from`, or lands there */
    PFK_TALLY_EXTERN, /* by blocks: the part of the head count that comes from outside the binary */
    PFK_TALLY_ACCESS, /* by offsets: the instruction at `from` uses the datum at `to` in `target` */
} pfk_tally_kind;

/* Its word in reports. */
const char *pfk_tally_kind_name(pfk_tally_kind kind);

/* Whether tallies of this kind make up a function's total. */
static inline bool pfk_is_counted(pfk_tally_kind kind)
{
    return kind == PFK_TALLY_EDGE || kind == PFK_TALLY_CALL || kind == PFK_TALLY_SAMPLE;
}

/* One thing that was counted. What a kind does not use is 0. Counts may be 0. */
typedef struct pfk_tally {
    uint64_t from, to;
    uint64_t count, mispredictions;
    uint32_t target;
    uint32_t entry; /* of a call by blocks: the callee's secondary entry */
    pfk_tally_kind kind;
    bool from_foreign, to_foreign; /* that end is no symbol. The ends of an edge never are. */
} pfk_tally;

/*
 * Add a tally to the open function, and to its total. Tallies come in any order, and equal ones add
 * up. False for lack of memory.
 */
PFK_NODISCARD bool pfk_add_tally(pfk_builder *builder, const pfk_tally *tally);

/* Whether two tallies of one function are calls from the same instruction. */
static inline bool pfk_same_call_site(const pfk_tally *a, const pfk_tally *b, bool by_blocks)
{
    return a->kind == b->kind && a->from == b->from && (!by_blocks || a->to == b->to);
}

/* A tally by offsets from the function `source`: an edge if BOLT takes it for one, else a call. */
static inline pfk_tally pfk_branch_tally(uint32_t source, pfk_tally branch)
{
    bool is_edge =
        branch.target == source && branch.to && !branch.from_foreign && !branch.to_foreign;
    branch.kind = is_edge ? PFK_TALLY_EDGE : PFK_TALLY_CALL;
    branch.target = is_edge ? 0 : branch.target;
    return branch;
}

/* False means that it has only edges, samples and calls, none of them from a foreign place. */
bool pfk_has_unusual_tallies(const pfk_function *function);

/* Gives the new name, or 0 to keep `name`, which may be 0. False for lack of memory. */
typedef bool pfk_renamer(void *context, uint32_t name, uint32_t *new_name);

/* Complete the table for pfk_rename(), which cannot see the targets inside packed names. */
PFK_NODISCARD bool pfk_rename_packed_targets(pfk_profile *profile, pfk_renamer *rename,
                                             void *context, uint32_t *renamed);

/* The kind and places of a line or target record. Places of 4 MiB and more are cut to that. */
pfk_tally pfk_tally_at(pfk_location location);

/* Such as "1c->2f", "1c" or, for a call past the start, "1c=>8"; by blocks "3->5" or "3+1c". */
void pfk_put_flow_location(pfk_buffer *out, uint32_t flags, pfk_location location);

/* What a profile by blocks says of the code. */

/* No function may have more, nor a block such an index. */
#define PFK_MAX_BLOCKS 4000000

typedef struct pfk_listed_block {
    uint32_t index, instructions;
    uint64_t hash;
    uint32_t first_successor, successor_count; /* in the body's list, in BOLT's order */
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

/* A whole function, unpacked. Zero it to start, and reuse it. */
typedef struct pfk_flow_body {
    uint32_t name;
    /* Unpacked, they are distinct and in the order of pfk_compare_tallies(). */
    PFK_VEC(pfk_tally) tallies;
    /* The rest is for a profile by blocks. By offsets, entries are the calls of other functions. */
    uint64_t head, hash;
    uint32_t id, block_count;
    PFK_VEC(pfk_listed_block) blocks; /* unpacked, distinct and ascending */
    pfk_ids successors;
    PFK_VEC(pfk_inline_node) tree;
    PFK_VEC(pfk_placed_probe) probes; /* those of a block together; unpacked, ascending by block */
    pfk_buffer scratch;
} pfk_flow_body;

/* Whether an unpacked function stands for a place outside the binary. */
static inline bool pfk_is_foreign(const pfk_flow_body *body)
{
    return body->tallies.count && body->tallies.items->from_foreign;
}

void pfk_flow_body_clear(pfk_flow_body *body);
void pfk_flow_body_free(pfk_flow_body *body);

/* By kind, from, to, entry, the name of the target, and then which ends are foreign. */
int pfk_compare_tallies(const pfk_pool *pool, const pfk_tally *a, const pfk_tally *b);

/* Put the tallies in that order, and add up the equal ones. */
void pfk_sort_tallies(const pfk_pool *pool, pfk_flow_body *body);

/*
 * For each name that the pool has now, the count of the calls to the start of that function. To
 * free(); NULL for lack of memory.
 */
uint64_t *pfk_count_calls(const pfk_profile *profile);

/* Add calls of `callee` to `unknown`, which becomes PFK_UNKNOWN_PLACE. False for lack of memory. */
PFK_NODISCARD bool pfk_add_unknown_caller(pfk_pool *pool, pfk_flow_body *unknown, uint32_t callee,
                                          uint64_t count);

/* The checksum of a function by blocks. Two versions can have one hash, but not equal blocks. */
uint64_t pfk_flow_checksum(uint64_t hash, uint32_t block_count);

/* Begin, fill and end a function of a profile with these flags. False for lack of memory. */
PFK_NODISCARD bool pfk_pack_flow(pfk_builder *builder, uint32_t flags, pfk_flow_body *body);

/*
 * Replace what `body` holds. Where the inputs of a sum disagreed about the code, as in the hash of
 * a block whose data moved, one is chosen whatever their order. False for lack of memory.
 */
PFK_NODISCARD bool pfk_unpack_flow(pfk_pool *pool, const pfk_function *function,
                                   pfk_flow_body *body);

/* The same, but quickly, and without tallies, blocks and probes. */
PFK_NODISCARD bool pfk_unpack_outline(const pfk_pool *pool, const pfk_function *function,
                                      pfk_flow_body *body);

/* What a file says of itself: sets, kept in the profile's `symbols`, which a merge unites. */

typedef enum pfk_label_kind {
    PFK_LABEL_BINARY = 'b',
    PFK_LABEL_BUILD_ID = 'i',
    PFK_LABEL_ORIGIN = 'o',
    PFK_LABEL_EVENT = 'e',
    PFK_LABEL_PROBE_TABLE = 'p', /* a YAML file's pseudo_probe_desc, packed by that format */
} pfk_label_kind;

/* Whether one of a profile's `symbols` names the binary or its build id. */
static inline bool pfk_labels_a_build(const pfk_pool *pool, uint32_t label)
{
    char kind = pfk_name_entry(pool, label)->bytes[0];
    return kind == PFK_LABEL_BINARY || kind == PFK_LABEL_BUILD_ID;
}

typedef PFK_VEC(pfk_bytes) pfk_labels;

/* Both are false for lack of memory. */
PFK_NODISCARD bool pfk_add_label(pfk_profile *profile, pfk_label_kind kind, const void *bytes,
                                 size_t size);

/* Replace `labels` by those of one kind, distinct, ascending and borrowed from the pool. */
PFK_NODISCARD bool pfk_labels_of(const pfk_profile *profile, pfk_label_kind kind,
                                 pfk_labels *labels);

/*
 * By blocks, a call may go to a function that the file numbers but does not list. Its target is
 * then foreign, with a name such as "[fid 7 of 503db312]", because the number holds for one build
 * only. `build_id` is as a label has it. Gives 0 for lack of memory.
 */
uint32_t pfk_unlisted_callee(pfk_pool *pool, uint32_t id, pfk_bytes build_id);

/* The number in such a name, if it is of this build; else 0. */
uint32_t pfk_unlisted_callee_id(const pfk_pool *pool, uint32_t name, pfk_bytes build_id);

/* BOLT writes "<unknown>" for a binary without one. */
static inline bool pfk_is_real_build_id(pfk_bytes build_id)
{
    return build_id.size && *(const char *)build_id.bytes != '<';
}

#endif
