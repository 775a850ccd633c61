/* Making functions record by record, straight into the memory where they will stay. */
#ifndef PFK_MODEL_SAMPLE_BUILDER_H
#define PFK_MODEL_SAMPLE_BUILDER_H

#include "model/sample/profile.h"

/*
 * One thread's. A function is begun, given records in pre-order (siblings in any order, repeats
 * allowed, a call target only with a line record of its key), and ended. Every call that returns
 * bool is false only for lack of memory.
 */
typedef struct pfk_builder {
    _Alignas(PFK_CACHE_LINE) pfk_record *start; /* of the open function; moves as it grows */
    pfk_record *next, *end;
    uint32_t context;
    pfk_arena arena;
    pfk_functions functions;
    pfk_workspace work;
    bool keeps_positions;
    pfk_positions positions;
} pfk_builder;

/* `count` builders for `profile`, which is not to be touched until they finish; or NULL. */
pfk_builder *pfk_builders_new(pfk_profile *profile, unsigned count);

/* Append what was built to the profile, adding up repeats. The builders can go on afterwards. */
PFK_NODISCARD bool pfk_builders_flush(pfk_builder *builders, unsigned count, pfk_profile *profile);

/* What was not flushed is discarded. */
void pfk_builders_free(pfk_builder *builders, unsigned count, pfk_profile *profile);

PFK_NODISCARD bool pfk_builder_grow(pfk_builder *builder, size_t extra);

/* Make room for `extra` records at `next`, for a caller that writes them and advances it. */
PFK_NODISCARD static inline bool pfk_builder_reserve(pfk_builder *builder, size_t extra)
{
    return pfk_likely(builder->next && (size_t)(builder->end - builder->next) >= extra) ||
           pfk_builder_grow(builder, extra);
}

PFK_NODISCARD static inline bool pfk_builder_add(pfk_builder *builder, uint64_t key, uint64_t count,
                                                 uint32_t name)
{
    if (!pfk_builder_reserve(builder, 1))
        return false;
    pfk_prefetch_ahead(builder->next);
    *builder->next++ = (pfk_record){key, count, name, 0};
    return true;
}

/* The index, from `start`, that the next record will have. */
static inline size_t pfk_builder_size(const pfk_builder *builder)
{
    return builder->start ? (size_t)(builder->next - builder->start) : 0;
}

/* Adds the root and head records. `name` is the last in `context`. */
PFK_NODISCARD static inline bool pfk_builder_begin(pfk_builder *builder, uint32_t context,
                                                   uint32_t name, uint64_t total, uint64_t head)
{
    builder->next = builder->start;
    builder->context = context;
    return pfk_builder_add(builder, pfk_key(0, PFK_NODE, 0), total, name) &&
           pfk_builder_add(builder, pfk_key(1, PFK_HEAD, 0), head, 0);
}

/* Forget the open function. */
static inline void pfk_builder_abandon(pfk_builder *builder)
{
    builder->next = builder->start;
}

/* Make the open function canonical and keep it. Does nothing if none is open. */
PFK_NODISCARD bool pfk_builder_end(pfk_builder *builder);

/* The same, but the caller has to make it canonical before the builder is flushed. */
PFK_NODISCARD bool pfk_builder_end_unsorted(pfk_builder *builder);

/* Note where the file has a function, if the builder keeps positions. */
PFK_NODISCARD static inline bool pfk_builder_locate(pfk_builder *builder, uint32_t context,
                                                    uint64_t position)
{
    return !builder->keeps_positions ||
           pfk_vec_push(&builder->positions, (pfk_sort_item){position, context});
}

#endif
