/*
 * Remaps a BOLT profile onto another build, in four steps:
 * - builds.c matches the functions of the two builds;
 * - mapping.c copies each unchanged function, and matches the CFGs of each changed one;
 * - shares.c divides a function's profile where its callers have inlined it or call a copy;
 * - assemble.c adds up the counts of each new function, and makes them conserve flow.
 */
#ifndef PFK_REMAP_BOLT_REMAP_H
#define PFK_REMAP_BOLT_REMAP_H

#include "remap/match/version.h"

#include <profkit/remap.h>

/* As pfk_remap(). The profile may have several versions of a function. */
PFK_NODISCARD bool pfk_remap_bolt_profile(pfk_profile *profile, const pfk_program *program,
                                          const pfk_remap_options *options,
                                          pfk_remap_report *report, pfk_error *err);

/* The same, after checking that the programs are the right ones. See pfk_remapper. */
PFK_NODISCARD bool pfk_remap_bolt(pfk_profile *profile, pfk_code_version *new,
                                  const pfk_remap_options *options, pfk_remap_report *report,
                                  pfk_error *err);

/* Whether the ELF file has every function of the profile, and BOLT would call none stale. */
PFK_NODISCARD bool pfk_check_bolt_fit(const pfk_profile *profile, const pfk_program *program,
                                      bool *fits);

#endif
