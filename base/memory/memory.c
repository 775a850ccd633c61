/* Large allocations on huge pages, growing arrays, and a bump allocator. */
#include "base/memory/memory.h"

#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    FIRST_BLOCK = 16 << 10,
    LARGEST_BLOCK = 2 * HUGE_PAGE,
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Zeroing a whole huge page is cheaper than faulting in half of it. */
static size_t usable_size(size_t size)
{
    return size % HUGE_PAGE < HUGE_PAGE / 2 ? size : round_up(size, HUGE_PAGE);
}

void *pfk_allocate(size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX)
        return NULL;
    size = usable_size(size);
    if (size < HUGE_PAGE)
        return malloc(size ? size : 1);
    void *block = aligned_alloc(HUGE_PAGE, round_up(size, HUGE_PAGE));
    if (block)
        madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    return block;
}

void *pfk_allocate_zeroed(size_t count, size_t item_size)
{
    void *block = pfk_allocate(count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void *pfk_vec_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size)
{
    size_t needed;
    if (__builtin_add_overflow(count, extra, &needed))
        return items;
    size_t wanted = PFK_MAX(needed, 2 * *capacity + 4);
    /* realloc() keeps the pages that have been touched, but knows nothing of huge ones. */
    bool is_small = wanted < HUGE_PAGE / 2 / item_size;
    void *grown = is_small ? realloc(items, wanted * item_size) : pfk_allocate(wanted, item_size);
    if (!grown)
        return items;
    if (!is_small) {
        if (count)
            memcpy(grown, items, count * item_size);
        free(items);
    }
    *capacity = usable_size(wanted * item_size) / item_size;
    return grown;
}

bool pfk_arena_adopt(pfk_arena *arena, void *block)
{
    return pfk_vec_push(&arena->blocks, block);
}

bool pfk_arena_reserve(pfk_arena *arena, size_t size)
{
    if (arena->next && (size_t)(arena->end - arena->next) >= size)
        return true;
    if (size > PTRDIFF_MAX)
        return false;
    size_t usual = PFK_MIN(PFK_MAX(arena->size, FIRST_BLOCK), LARGEST_BLOCK);
    size = usable_size(round_up(PFK_MAX(size, usual), 8));
    char *block = pfk_allocate(size, 1);
    if (!block || !pfk_arena_adopt(arena, block)) {
        free(block);
        return false;
    }
    arena->next = block;
    arena->end = block + size;
    arena->size += size;
    return true;
}

void *pfk_arena_allocate(pfk_arena *arena, size_t size)
{
    if (!pfk_arena_reserve(arena, size))
        return NULL;
    void *result = arena->next;
    arena->next += round_up(size, 8);
    return result;
}

void *pfk_arena_copy(pfk_arena *arena, const void *bytes, size_t size)
{
    char *copy = pfk_arena_allocate(arena, size + 1);
    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

bool pfk_arena_absorb(pfk_arena *arena, pfk_arena *other)
{
    if (!arena->blocks.items) {
        *arena = *other;
        *other = (pfk_arena){0};
        return true;
    }
    if (!pfk_vec_reserve(&arena->blocks, other->blocks.count))
        return false;
    for (size_t i = 0; i < other->blocks.count; i++)
        arena->blocks.items[arena->blocks.count++] = other->blocks.items[i];
    arena->size += other->size;
    other->blocks.count = 0;
    pfk_arena_free(other);
    return true;
}

void pfk_arena_recycle(pfk_arena *arena)
{
    if (!arena->end) {
        pfk_arena_free(arena);
        return;
    }
    if (arena->blocks.count == 1) {
        arena->next = arena->blocks.items[0];
        return;
    }
    size_t used = arena->size - (size_t)(arena->end - arena->next);
    pfk_arena_free(arena);
    /* If this fails, so will the next allocation, which reports it. */
    bool reserved = pfk_arena_reserve(arena, used);
    (void)reserved;
}

void pfk_arena_free(pfk_arena *arena)
{
    for (size_t i = 0; i < arena->blocks.count; i++)
        free(arena->blocks.items[i]);
    free(arena->blocks.items);
    *arena = (pfk_arena){0};
}
