/* Writing functions in pre-order, where one may be begun in the middle of another. */
#ifndef PFK_REMAP_SAMPLE_WRITER_H
#define PFK_REMAP_SAMPLE_WRITER_H

#include "model/sample/profile.h"

typedef struct pfk_open_node {
    pfk_u128 total; /* so far; wide, since something may yet be taken off */
    size_t record, depth;
    uint32_t context; /* of its function */
} pfk_open_node;

/* Records go to the node that was opened last. Calls that return bool fail for lack of memory. */
typedef struct pfk_tree_writer {
    pfk_profile *result;
    pfk_workspace work;
    pfk_records records;
    PFK_VEC(pfk_open_node) open;
    bool raises_totals; /* to the sum of their parts, in the functions that are closed */
    bool has_probes;
    struct pfk_part_sum *sums; /* by depth */
} pfk_tree_writer;

/* Free the writer either way. */
PFK_NODISCARD bool pfk_tree_writer_init(pfk_tree_writer *writer, const pfk_profile *source);
void pfk_tree_writer_free(pfk_tree_writer *writer);

/* `context` may be 0, from a call that failed. */
PFK_NODISCARD bool pfk_open_function(pfk_tree_writer *writer, uint32_t context, pfk_meta meta,
                                     uint64_t head);
PFK_NODISCARD bool pfk_open_inlinee(pfk_tree_writer *writer, pfk_location location, uint32_t name,
                                    pfk_meta meta);

static inline const pfk_open_node *pfk_innermost(const pfk_tree_writer *writer)
{
    return &writer->open.items[writer->open.count - 1];
}

/* A line, a call target or a vtable, in any order. A call target needs a line at its location. */
PFK_NODISCARD static inline bool pfk_write_record(pfk_tree_writer *writer, pfk_kind kind,
                                                  pfk_location location, uint32_t name,
                                                  uint64_t count)
{
    uint64_t key = pfk_key(pfk_innermost(writer)->depth + 1, kind, location);
    return pfk_vec_push(&writer->records, (pfk_record){key, count, name});
}

/* A node's total starts at 0, and grows by itself only by those of its inlinees. */
void pfk_adjust_total(pfk_tree_writer *writer, uint64_t more, pfk_u128 less);

/* Whether no total is below the sum of its lines and inlinees by more than rounding explains. */
bool pfk_totals_cover_parts(pfk_tree_writer *writer, const pfk_function *function);

/* Close nodes until `count` are open. */
PFK_NODISCARD bool pfk_close_nodes(pfk_tree_writer *writer, size_t count);

/* Replace the profile's functions with those written, adding up repeats. */
PFK_NODISCARD bool pfk_tree_writer_finish(pfk_tree_writer *writer, pfk_profile *profile);

/* What a node's total is made of. In line profiles it is not the sum of the counts. */
typedef struct pfk_total_parts {
    uint64_t own;     /* the total less its inlinees' */
    uint64_t lines;   /* the sum of its own line counts */
    pfk_u128 deficit; /* by how much its inlinees' totals exceed its own */
} pfk_total_parts;

/* Zero it to start, and free() the items of both arrays to finish. */
typedef struct pfk_totals {
    PFK_VEC(pfk_total_parts) by_record; /* set for the nodes */
    pfk_ids above;
} pfk_totals;

PFK_NODISCARD bool pfk_split_totals(pfk_totals *totals, const pfk_function *function);

#endif
