/* Large blocks, growing arrays and arenas. Everything here reports failure and never exits. */
#ifndef PFK_BASE_MEMORY_MEMORY_H
#define PFK_BASE_MEMORY_MEMORY_H

#include <profkit/error.h>

#include <stdlib.h>
#include <string.h>

#define PFK_COUNT_OF(array) (sizeof(array) / sizeof *(array))
__extension__ typedef unsigned __int128 pfk_u128;

#define PFK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PFK_MAX(a, b) ((a) > (b) ? (a) : (b))
#define pfk_likely(condition) __builtin_expect(!!(condition), 1)
#define pfk_unlikely(condition) __builtin_expect(!!(condition), 0)

/*
 * An array to release with free(); NULL only on failure, even for no items. Large ones ask for
 * huge pages, because page faults would otherwise cost more than parsing.
 */
void *pfk_allocate(size_t count, size_t item_size);
void *pfk_allocate_zeroed(size_t count, size_t item_size);

/* Start loading what lies `offset` bytes after `start`, which may be past the end of its block. */
static inline void pfk_prefetch_at(const void *start, size_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): such a pointer may not be formed by addition. */
    __builtin_prefetch((const void *)((uintptr_t)start + offset));
}

/* For a quick walk through much memory, with which the processor's own prefetching falls behind. */
static inline void pfk_prefetch_ahead(const void *at)
{
    pfk_prefetch_at(at, 2048);
}

/* A growing array. Zero it to start, and free() its items to finish. */
#define PFK_VEC(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Make room for `extra` more items. False if there is no memory; the array is then unchanged. */
#define pfk_vec_reserve(vec, extra)                                                                \
    (pfk_likely((vec)->items && (vec)->capacity - (vec)->count >= (extra)) ||                      \
     ((vec)->items = pfk_vec_grow((vec)->items, &(vec)->capacity, (vec)->count, extra,             \
                                  sizeof(__typeof__(*(vec)->items))),                              \
      (vec)->items && (vec)->capacity - (vec)->count >= (extra)))

/* Append one item. False if there is no memory. */
#define pfk_vec_push(vec, ...)                                                                     \
    (pfk_vec_reserve(vec, 1) && ((vec)->items[(vec)->count++] = (__VA_ARGS__), true))

/* Append `extra` items from another array. False if there is no memory. */
#define pfk_vec_append(vec, source, extra)                                                         \
    (!(extra) ||                                                                                   \
     (pfk_vec_reserve(vec, extra) &&                                                               \
      (memcpy((vec)->items + (vec)->count, source, (extra) * sizeof(__typeof__(*(vec)->items))),   \
       (vec)->count += (extra), true)))

/* Remove the items whose indices are marked in the array `dropped`, keeping the others' order. */
#define pfk_vec_drop_marked(vec, dropped)                                                          \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        for (size_t i_ = 0; i_ < (vec)->count; i_++)                                               \
            if (!(dropped)[i_])                                                                    \
                (vec)->items[kept_++] = (vec)->items[i_];                                          \
        (vec)->count = kept_;                                                                      \
    } while (0)

/* For pfk_vec_reserve(): the grown items, or on failure the old ones. */
void *pfk_vec_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size);

/* Memory that is released all at once. Zero it to start. Not for concurrent use. */
typedef struct pfk_arena {
    PFK_VEC(void *) blocks;
    char *next, *end; /* the free part of the newest block */
    size_t size;      /* of all the blocks it made */
} pfk_arena;

/* `size` bytes, aligned to 8, or NULL. */
void *pfk_arena_allocate(pfk_arena *arena, size_t size);

/* A copy of `size` bytes followed by a NUL, or NULL. */
void *pfk_arena_copy(pfk_arena *arena, const void *bytes, size_t size);

/* Make [next, end) at least `size` bytes, for a caller that fills it and then advances `next`. */
PFK_NODISCARD bool pfk_arena_reserve(pfk_arena *arena, size_t size);

/* Take over a block from malloc(). On failure it stays the caller's. */
PFK_NODISCARD bool pfk_arena_adopt(pfk_arena *arena, void *block);

/* Take over all that `other` holds, leaving it empty. On failure both are unchanged. */
PFK_NODISCARD bool pfk_arena_absorb(pfk_arena *arena, pfk_arena *other);

/* Forget the contents, but keep one block large enough to hold as much again. */
void pfk_arena_recycle(pfk_arena *arena);

void pfk_arena_free(pfk_arena *arena);

#endif
