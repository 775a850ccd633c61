/* What the profiles of all families have: a pool of names, flags, and a body of their family's. */
#ifndef PFK_MODEL_PROFILE_H
#define PFK_MODEL_PROFILE_H

#include "base/memory/sort.h"
#include "model/events.h"
#include "model/family.h"
#include "model/provenance.h"

#include <profkit/io.h>

/* An internal call that fails while it changes a profile may spoil it; see change.h. */
struct pfk_profile {
    const pfk_family *family;
    union {
        void *body;
        struct pfk_sample_profile *sample;
        struct pfk_bolt_profile *bolt;
        struct pfk_instr_profile *instr;
    };
    pfk_pool *pool;
    pfk_arena arena;
    uint32_t flags; /* the family's mark is one of them */
    pfk_measurement measurement;
    bool saturated; /* a sum passed 2^64-1, and nobody has been told yet */
    bool needs_no_rollback;
    const pfk_source *source;
    _Atomic(struct pfk_name_index *) name_index; /* made by the first lookup; to free() */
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
        pfk_provenance provenance; /* in the arena */
    } merge;
};

/* Where a file has its functions: (line or offset, context). */
typedef PFK_VEC(pfk_sort_item) pfk_positions;

/* An empty profile that shares `pool`, or with NULL has a new one. NULL for lack of memory. */
pfk_profile *pfk_profile_new(const pfk_family *family, pfk_pool *pool);

/* Empty the profile, keeping its family, its pool and its memory for the next use. */
void pfk_profile_clear(pfk_profile *profile);

/* Make an empty profile one of `family`. False for lack of memory; it is then unchanged. */
PFK_NODISCARD bool pfk_profile_set_family(pfk_profile *profile, const pfk_family *family);

/* Fill an empty profile, of any family and pool, with a deep copy. False for lack of memory. */
PFK_NODISCARD bool pfk_profile_copy(pfk_profile *copy, const pfk_profile *profile);

/* Keep a deep copy of `source` with the profile. False for lack of memory. */
PFK_NODISCARD bool pfk_set_source(pfk_profile *profile, pfk_source source);

/* Give `profile` the body and flags of `result`, which shares its pool, and free the rest. */
void pfk_profile_replace(pfk_profile *profile, pfk_profile *result);

/* The flag of this family that has this name, or 0. */
uint32_t pfk_flag_named(const pfk_family *family, const char *name, size_t size);

static inline pfk_function_header pfk_function_header_at(const pfk_profile *profile, size_t index)
{
    return profile->family->function_header(profile, index);
}

/* The indices of the functions by name, which are strings, then by checksum. To free(); NULL for
 * lack of memory. */
uint32_t *pfk_functions_by_name(const pfk_profile *profile);

/* The same, by total descending and then by key. */
uint32_t *pfk_functions_by_total(const pfk_profile *profile);

/* Set `*indices` to those of the functions of this name or its GUID, in that order; borrowed. */
PFK_NODISCARD bool pfk_functions_named(const pfk_profile *profile, const char *name,
                                       const uint32_t **indices, size_t *count, pfk_error *err);

/*
 * Cut a list of `count` functions into pieces of similar size, worth handing to a thread: piece i
 * is [starts[i], starts[i + 1]). `order` lists their indices, or is NULL for 0, 1, ... False for
 * lack of memory, as is the next.
 */
PFK_NODISCARD bool pfk_cut_into_pieces(const pfk_profile *profile, const uint32_t *order,
                                       size_t count, pfk_ids *starts);

/* Run `task` on the index of each function. `threads` is a result of pfk_thread_count(). */
PFK_NODISCARD bool pfk_for_each_function_index(const pfk_profile *profile, unsigned threads,
                                               pfk_item_task *task, void *context);

/* The same for a task that only glances at each record, and so needs more to be worth a thread. */
PFK_NODISCARD bool pfk_scan_functions(const pfk_profile *profile, unsigned threads,
                                      pfk_item_task *task, void *context);

/* The summary's total, but without saturating. */
pfk_u128 pfk_profile_samples(const pfk_profile *profile);

/* The same on several threads. False for lack of memory. */
PFK_NODISCARD bool pfk_count_samples(const pfk_profile *profile, unsigned threads,
                                     pfk_u128 *samples);

/* Fail with PFK_E_VERSIONS, naming the functions and giving `advice`, if variants conflict. */
PFK_NODISCARD bool pfk_check_one_version(const pfk_profile *profile, const char *advice,
                                         pfk_error *err);

/* Warn once, naming a function, if a sum has saturated since the last call. */
void pfk_report_saturation(pfk_profile *profile, const char *path, const pfk_warnings *warnings);

#endif
