/* The body of a sample profile: its functions and its symbol list. */
#ifndef PFK_MODEL_SAMPLE_PROFILE_H
#define PFK_MODEL_SAMPLE_PROFILE_H

#include "model/profile.h"
#include "model/sample/tree.h"

typedef PFK_VEC(pfk_function) pfk_functions;

/*
 * Each function is canonical and has one root, named like the last frame of its context. Two have
 * the same context only if they are variants that stay apart (variants.h), and then they are
 * neighbours, in version order. Otherwise the order of `functions` is arbitrary; listing.h sorts
 * them. check.c states all of this in code.
 */
typedef struct pfk_sample_profile {
    pfk_functions functions; /* their records are in the profile's arena */
    pfk_ids symbols;         /* strings, in any order, perhaps repeated */
} pfk_sample_profile;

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

/* The sum of its line counts, as the summary takes them. */
pfk_u128 pfk_function_samples(const pfk_pool *pool, const pfk_function *function);

/* Work on one function. `work` is the calling thread's own. False for lack of memory. */
typedef bool pfk_function_task(void *context, pfk_workspace *work, pfk_function *function);

/* Run `task` on every function, on `threads` threads (0: all cores). False for lack of memory. */
PFK_NODISCARD bool pfk_for_each_function(pfk_profile *profile, unsigned threads,
                                         pfk_function_task *task, void *context);

/* The operations of the family that have a file of their own. */
PFK_NODISCARD bool pfk_check_sample_profile(const pfk_profile *profile, pfk_error *err);
bool pfk_visit_sample_function(const pfk_profile *profile, size_t index, pfk_visitor *visit,
                               void *user);
PFK_NODISCARD bool pfk_visit_symbols(const pfk_profile *profile, pfk_visitor *visit, void *user);
PFK_NODISCARD bool pfk_add_sampled_code_of(pfk_program *program, const pfk_profile *profile,
                                           pfk_error *err);
PFK_NODISCARD bool pfk_summarize_samples(const pfk_profile *profile, bool per_context,
                                         unsigned threads, pfk_summary *summary);

#endif
