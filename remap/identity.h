/*
 * Whether a profile belongs to a program: the one check behind every call that takes both. It works
 * on names and sample counts, so it serves each family of profile. Every check fails with
 * PFK_E_MISMATCH and the likely cause, and passes if the program allows a mismatch.
 */
#ifndef PFK_REMAP_IDENTITY_H
#define PFK_REMAP_IDENTITY_H

#include "remap/match/version.h"

/* One name of a profile, summed over all its contexts and inlined copies. */
typedef struct pfk_profiled_function {
    uint32_t name;            /* in the profile's pool */
    uint32_t name_in_program; /* 0 if the program has no such function */
    pfk_u128 samples;
    pfk_u128 stale_samples; /* those that this build of the program cannot have produced */
    bool lacks_locations;   /* the program has its code, but cannot say where the samples belong */
} pfk_profiled_function;

typedef PFK_VEC(pfk_profiled_function) pfk_profiled_functions;

/*
 * Contexts come from unwinding sampled stacks, and now and then one is wrong. Such a profile has a
 * few callees under calls that do not lead to them, even when it is fresh.
 */
static inline bool pfk_has_unwind_errors(const pfk_profile *profile)
{
    return profile->flags & (PFK_CONTEXTS | PFK_PREINLINED);
}

/* A pfk_remapper's `list_program`, for the families that count in source functions. */
PFK_NODISCARD bool pfk_list_source_functions(const pfk_program *program, pfk_ids *names);

/* Whether a name tells one program from another: it is neither `main` nor a standard library's. */
bool pfk_is_distinctive_name(const pfk_pool *pool, uint32_t name);

/* The program's debug information has to serve for nearly all of the profile's samples. */
PFK_NODISCARD bool pfk_check_debug_info(const pfk_profile *profile, const pfk_program *program,
                                        pfk_error *err);

/* That, and the profile has to be of some version of the program. A stale one passes. */
PFK_NODISCARD bool pfk_check_belongs(const pfk_profile *profile, const pfk_program *program,
                                     unsigned threads, pfk_error *err);

/* The same, for a caller that has already matched the profile's functions with the program's. */
PFK_NODISCARD bool pfk_check_matched(const pfk_profile *profile, const pfk_code_version *old,
                                     const pfk_code_version *new, pfk_error *err);

/* The old program of a remap has to be the profiled build, and not fit worse than the new one. */
PFK_NODISCARD bool pfk_check_old_program(const pfk_profile *profile, const pfk_program *old,
                                         const pfk_program *new, pfk_error *err);

#endif
