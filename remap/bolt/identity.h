/* The evidence on whether a BOLT profile belongs to a program. See pfk_remapper for the contracts.
 */
#ifndef PFK_REMAP_BOLT_IDENTITY_H
#define PFK_REMAP_BOLT_IDENTITY_H

#include "remap/identity.h"

PFK_NODISCARD bool pfk_list_bolt_functions(const pfk_profile *profile, const pfk_program *program,
                                           bool with_staleness, pfk_profiled_functions *functions);

PFK_NODISCARD bool pfk_match_and_check_bolt(const pfk_profile *profile, const pfk_program *program,
                                            unsigned threads, uint32_t *matches, pfk_error *err);

#endif
