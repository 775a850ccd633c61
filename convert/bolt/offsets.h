/* One of BOLT's profiles, from blocks to offsets. */
#ifndef PFK_CONVERT_BOLT_OFFSETS_H
#define PFK_CONVERT_BOLT_OFFSETS_H

#include "model/bolt/fit.h"

#include <profkit/bolt.h>

/*
 * The caller of those entries that no listed call accounts for. It is a symbol, since BOLT takes
 * the calls of anything else for entries from outside the binary.
 */
#define PFK_UNLISTED_CALLER "[unlisted]"

/* A function that was left out. */
typedef struct pfk_stale_bolt_function {
    const pfk_bolt_body *function;
    const pfk_machine_function *machine; /* NULL if the binary has none of that name */
    pfk_misfit misfit;
    bool is_of_record;
} pfk_stale_bolt_function;

typedef PFK_VEC(pfk_stale_bolt_function) pfk_stale_list;

/*
 * pfk_bolt_to_offsets(), into an empty profile with the same pool. A function that does not fit
 * keeps only its entry count, and is appended to `stale`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_convert_to_offsets(const pfk_profile *profile, const pfk_program *program,
                                          pfk_profile *result, pfk_stale_list *stale);

/* Fail unless the program has machine code, and the profile is of some build of it. */
PFK_NODISCARD bool pfk_check_convertible(const pfk_profile *profile, const pfk_program *program,
                                         unsigned threads, pfk_error *err);

/* Fail if the program is another build than the profile's; or warn, if loss is allowed. */
PFK_NODISCARD bool pfk_check_stale_list(const pfk_profile *profile, const pfk_program *program,
                                        const pfk_stale_list *stale,
                                        const pfk_bolt_options *options, pfk_error *err);

#endif
