/* The body of one of BOLT's profiles: its functions, and what its file said of itself. */
#ifndef PFK_MODEL_BOLT_PROFILE_H
#define PFK_MODEL_BOLT_PROFILE_H

#include "base/memory/table.h"
#include "model/bolt/body.h"
#include "model/profile.h"

/* A YAML file's pseudo_probe_desc, kept because its order cannot be derived from the functions. */
typedef struct pfk_probe_descriptors {
    const uint64_t *checksums;
    const uint64_t *guids, *checksum_indices; /* for each function */
    size_t checksum_count, function_count;
} pfk_probe_descriptors;

typedef PFK_VEC(pfk_bolt_body) pfk_bolt_functions;

/*
 * The functions are canonical (body.h) and in no particular order. Two have the same name only if
 * they are variants that differ in hash or number of blocks. check.c states this in code.
 */
typedef struct pfk_bolt_profile {
    pfk_bolt_functions functions;
    pfk_ids labels[PFK_LABEL_KINDS]; /* in any order, perhaps repeated */
    PFK_VEC(pfk_probe_descriptors)
    probe_tables; /* distinct and ascending; their lists are in the arena */
} pfk_bolt_profile;

/* Every call here that returns bool is false only for lack of memory. */

/* Collects functions for a profile, on one thread. */
typedef struct pfk_bolt_builder {
    _Alignas(PFK_CACHE_LINE) pfk_pool *pool;
    pfk_arena arena;
    pfk_bolt_functions functions;
    bool saturated;
} pfk_bolt_builder;

/* `count` builders for `profile`, which is empty; or NULL. */
pfk_bolt_builder *pfk_bolt_builders_new(pfk_profile *profile, unsigned count);

/* Add a canonical copy of `body`. Its code and entry count are kept only with PFK_BLOCKS. */
PFK_NODISCARD bool pfk_add_bolt_function(pfk_bolt_builder *builder, uint32_t flags,
                                         const pfk_bolt_body *body);

/* Move what was built to the profile, adding up repeats. The builders can go on afterwards. */
PFK_NODISCARD bool pfk_bolt_builders_flush(pfk_bolt_builder *builders, unsigned count,
                                           pfk_profile *profile);

/* What was not flushed is discarded. `builders` may be NULL. */
void pfk_bolt_builders_free(pfk_bolt_builder *builders, unsigned count);

/* The functions by name, then the heavier variant first. To free(); NULL for lack of memory. */
const pfk_bolt_body **pfk_versions_in_order(const pfk_profile *profile);

/* By name id: PFK_AS_KEY and PFK_AS_TARGET, as it is used. To free(); NULL for lack of memory. */
uint8_t *pfk_bolt_name_roles(const pfk_profile *profile, uint32_t *name_end);

/*
 * For each name that the pool has now, the count of the calls to the start of that function. To
 * free(); NULL for lack of memory.
 */
uint64_t *pfk_count_calls(const pfk_profile *profile);

/* Labels and probe tables. */

typedef PFK_VEC(pfk_bytes) pfk_labels;

PFK_NODISCARD bool pfk_add_label(pfk_profile *profile, pfk_label_kind kind, const void *bytes,
                                 size_t size);

/* Replace `labels` by those of one kind, distinct, ascending and borrowed from the pool. */
PFK_NODISCARD bool pfk_labels_of(const pfk_profile *profile, pfk_label_kind kind,
                                 pfk_labels *labels);

/* Append `labels`, which are names in the pool `source`, to `imported`. */
PFK_NODISCARD bool pfk_import_labels(pfk_pool *pool, const pfk_pool *source, const pfk_ids *labels,
                                     pfk_ids *imported);

/* Keep a copy of the table, unless the profile has its equal. */
PFK_NODISCARD bool pfk_add_probe_table(pfk_profile *profile, const pfk_probe_descriptors *table);

/* Add the labels and probe tables of `source`. */
PFK_NODISCARD bool pfk_copy_labels(pfk_profile *profile, const pfk_profile *source);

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
