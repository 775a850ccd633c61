/* What a profile is made of. */
#ifndef PFK_MODEL_PROFILE_H
#define PFK_MODEL_PROFILE_H

#include "model/ledger.h"
#include "model/sample/tree.h"

#include <profkit/io.h>

typedef PFK_VEC(pfk_function) pfk_functions;

/*
 * Each function is canonical and has one root, named like the last frame of its context. Two have
 * the same context only if they are copies that stay apart (copies.h), and then they are
 * neighbours, in version order. Otherwise the order of `functions` is arbitrary; listing.h sorts
 * them.
 *
 * If a call that changes a profile fails for lack of memory, the profile is only fit to be freed.
 */
struct pfk_profile {
    pfk_pool *pool;
    pfk_arena arena; /* holds the records */
    pfk_functions functions;
    pfk_ids symbols; /* strings, in any order, perhaps repeated */
    uint32_t flags;
    bool saturated; /* a sum passed 2^64-1, and nobody has been told yet */
    const pfk_source *source;
    /* What an unfinished merge has to remember. All 0 in any other profile. */
    struct pfk_merge_state {
        uint64_t inputs;
        uint64_t aligned_to; /* a hash of the program onto which all its inputs were remapped */
        /*
         * When normalising, the counts are weighted shares, and these say how to scale them back:
         * the inputs' summed samples, and their summed weights in 64.64.
         */
        struct pfk_normalization {
            pfk_u128 samples, weight;
        } normalization;
        pfk_ledger ledger; /* in the arena */
    } merge;
};

/* Flags that a merge cannot mix. */
#define PFK_KIND_FLAGS                                                                             \
    (PFK_CONTEXTS | PFK_PROBES | PFK_FS_DISCRIMINATORS | PFK_FLOW | PFK_BLOCKS | PFK_NO_BRANCHES | \
     PFK_BOLTED | PFK_DEPTH_FIRST | PFK_STD_HASH)

/* An empty profile that shares `pool`, or with NULL has a new one. NULL for lack of memory. */
pfk_profile *pfk_profile_new(pfk_pool *pool);

/* A deep copy in the same pool, or NULL. */
pfk_profile *pfk_profile_clone(const pfk_profile *profile);

/* Exchange the functions and flags of two profiles that share their pool. */
void pfk_swap_functions(pfk_profile *profile, pfk_profile *other);

/* Empty the profile, keeping its pool and its memory for the next use. */
void pfk_profile_clear(pfk_profile *profile);

/* The flag of a sample profile, or the attribute, with this name; or 0. */
uint32_t pfk_flag_named(const char *name, size_t size);
uint32_t pfk_attribute_named(const char *name, size_t size);

/* Append a canonical function, one entry for each of its roots. The records are not copied. */
PFK_NODISCARD bool pfk_append_function(pfk_functions *functions, const pfk_pool *pool,
                                       pfk_function function);

/* Append a copy, in the profile's arena, of a canonical function. */
PFK_NODISCARD bool pfk_profile_add(pfk_profile *profile, const pfk_function *function);

/*
 * For each context id, one more than the index of its first function, or 0. To free(); NULL for
 * lack of memory. It covers the contexts that the pool had at the call.
 */
uint32_t *pfk_index_by_context(const pfk_profile *profile);

/* The sum of all line counts, as the summary takes it but without saturating. */
pfk_u128 pfk_profile_samples(const pfk_profile *profile);
pfk_u128 pfk_function_samples(const pfk_pool *pool, const pfk_function *function);

/* Work on one function. `work` is the calling thread's own. False for lack of memory. */
typedef bool pfk_function_task(void *context, pfk_workspace *work, pfk_function *function);

/* Run `task` on every function, on `threads` threads (0: all cores). False for lack of memory. */
PFK_NODISCARD bool pfk_for_each_function(pfk_profile *profile, unsigned threads,
                                         pfk_function_task *task, void *context);

/*
 * Cut a list of functions into pieces of similar size, worth handing to a thread: piece i is
 * [starts[i], starts[i + 1]). `order` lists indices into `functions`, or is NULL for 0, 1, ...
 */
PFK_NODISCARD bool pfk_cut_into_pieces(const pfk_function *functions, const uint32_t *order,
                                       size_t count, pfk_ids *starts);

/* Warn once, naming a function, if a sum has saturated since the last call. */
void pfk_report_saturation(pfk_profile *profile, const char *path, const pfk_warnings *warnings);

#endif
