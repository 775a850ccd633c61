/* How much code a function came to in each place where the compiler put it. */
#ifndef PFK_CONVERT_SAMPLE_PREINLINE_SIZES_H
#define PFK_CONVERT_SAMPLE_PREINLINE_SIZES_H

#include "model/program/program.h"
#include "model/sample/profile.h"
#include "model/trie.h"

/* Zero it to start. Names are those of the profile. */
typedef struct pfk_sizes {
    pfk_trie trie; /* reversed: a child is a function that the parent was inlined into */
    PFK_VEC(struct pfk_known_size) known; /* by node */
} pfk_sizes;

void pfk_sizes_free(pfk_sizes *sizes);

/* Names one copy of a function, from the inside out. Start it as {sizes}. */
typedef struct pfk_size_path {
    pfk_sizes *sizes;
    uint32_t node, length;
    pfk_location site;
} pfk_size_path;

/* Add a function, and where it was called. False once further ones would make no difference. */
bool pfk_step_outwards(pfk_size_path *path, uint32_t name, pfk_location called_at);

/* After one step or more. Even 0 bytes make the size known. False for lack of memory. */
PFK_NODISCARD bool pfk_add_size(const pfk_size_path *path, uint64_t bytes);

/*
 * Add the inline trees of the profile's functions. If there are any, a function that is in none
 * gets its number of locations. False for lack of memory.
 */
PFK_NODISCARD bool pfk_sizes_from_program(pfk_sizes *sizes, const pfk_program *program,
                                          const pfk_profile *profile);

/* Call once all are added. `guids` is by name id, and is filled in where it is 0. */
void pfk_finish_sizes(pfk_sizes *sizes, const pfk_pool *pool, uint64_t *guids);

static inline uint64_t pfk_cached_guid(const pfk_pool *pool, uint64_t *guids, uint32_t name)
{
    return guids[name] ? guids[name] : (guids[name] = pfk_name_guid(pool, name));
}

/* What stands for the size without a program. */
uint64_t pfk_count_locations(const pfk_function *function);

/* That of the copy which is most like a node of `contexts`. */
uint64_t pfk_size_in_context(const pfk_sizes *sizes, const pfk_trie *contexts, uint32_t node);

#endif
