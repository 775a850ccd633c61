/*
 * Whether a function of one of BOLT's profiles fits a function of a program, as llvm-bolt judges
 * it. One misfit makes the function stale: BOLT then drops all its block and edge counts. What the
 * program does not know, it does not hold against a profile.
 */
#ifndef PFK_MODEL_BOLT_FIT_H
#define PFK_MODEL_BOLT_FIT_H

#include "model/bolt/machine.h"
#include "model/bolt/profile.h"

typedef enum pfk_misfit {
    PFK_FITS,
    /* Of a record. */
    PFK_MISFIT_OUTSIDE,
    PFK_MISFIT_TARGET,
    PFK_MISFIT_SOURCE,
    PFK_MISFIT_EDGE,
    PFK_MISFIT_CALL,
    PFK_MISFIT_SAMPLE, /* BOLT does not notice this one, and counts the sample for other code */
    /* Of a function by blocks. */
    PFK_MISFIT_BLOCK_COUNT,
    PFK_MISFIT_HASH,
    PFK_MISFIT_INSTRUCTIONS,
} pfk_misfit;

/* Such as "ends inside a block". Its subject is the record, or else the function. */
const char *pfk_misfit_phrase(pfk_misfit misfit);

/* Whether BOLT understands the function. Only then does it use a profile, or call that stale. */
static inline bool pfk_is_optimisable(const pfk_machine_function *function)
{
    return function->block_count && (function->is_simple || !function->size);
}

/*
 * The size of a name up to the number that LTO changes from build to build, or 0 if it has none.
 * BOLT tries a profile on all the functions whose names start with those bytes.
 */
size_t pfk_lto_family_size(const pfk_interned *name);

#define PFK_NO_BLOCK UINT32_MAX

/* Where BOLT counts a record. Each block is an index, or PFK_NO_BLOCK. */
typedef struct pfk_fit {
    pfk_misfit misfit;
    uint32_t from;    /* the block of the call or the sample, or that the edge leaves */
    uint32_t to;      /* if it counts for an edge; some lines are accepted but count for none */
    uint32_t through; /* if it counts for two edges: the block between them, which it skipped */
} pfk_fit;

/*
 * For a record of the function `name` in a profile with these flags. A record by offsets needs a
 * function from an ELF file. Blocks in depth-first order are only checked for their range.
 */
pfk_fit pfk_fit_of_record(const pfk_machine_function *function, uint32_t flags, uint32_t name,
                          const pfk_bolt_record *record);

/* The call or tail call that a call record counts, or NULL. */
const pfk_machine_transfer *pfk_call_of_record(const pfk_machine_function *function, uint32_t flags,
                                               const pfk_bolt_record *record);

/*
 * The first thing that makes BOLT call a whole function stale; `*culprit` is then the record, or
 * NULL. An ELF file gives no hash, so there the blocks' offsets and numbers of instructions stand
 * in for it.
 */
pfk_misfit pfk_misfit_of_body(const pfk_machine_function *function, uint32_t flags,
                              const pfk_bolt_body *body, const pfk_bolt_record **culprit);

/*
 * Whether a function is of another build. By blocks, it is if BOLT would call it stale. By offsets,
 * a fresh profile has a few invalid lines too, so it is only if those have over a tenth of its
 * counts.
 */
bool pfk_is_stale_bolt_function(const pfk_machine_function *function, uint32_t flags,
                                const pfk_bolt_body *body);

/* Of a profile's functions, leaving aside places outside the binary. */
typedef struct pfk_misfits {
    uint64_t unknown; /* to the program */
    uint64_t stale;
    pfk_u128 samples, stale_samples;
} pfk_misfits;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_count_misfits(const pfk_profile *profile, const pfk_program *program,
                                     pfk_misfits *misfits);

#endif
