/* The steps that take one binary from its file to its profile. Errors name the file at fault. */
#ifndef PFK_GENERATE_GENERATION_H
#define PFK_GENERATE_GENERATION_H

#include "generate/families.h"

/* `path` is borrowed. Call pfk_generation_free() afterwards. */
void pfk_begin_generation(pfk_generation *run, const char *path,
                          const pfk_generate_options *options);
void pfk_generation_free(pfk_generation *run);

/* Read just the target, which is quick, and close the file again. */
PFK_NODISCARD bool pfk_read_headers(pfk_generation *run, pfk_error *err);

/* Open the binary and its debug information, so that samples can be counted in it. */
PFK_NODISCARD bool pfk_load_binary(pfk_generation *run, pfk_error *err);

/* Release what loading and counting took. The target stays. */
void pfk_unload_binary(pfk_generation *run);

/* What the addresses in unsymbolized counts are relative to. */
uint64_t pfk_base_of(const pfk_generation *run);

/* Either of these ends the run, once its aggregation is complete. */
PFK_NODISCARD bool pfk_finish_profile(pfk_generation *run, pfk_profile **profile, pfk_error *err);
PFK_NODISCARD bool pfk_finish_unsymbolized(pfk_generation *run, const char *path, pfk_error *err);

#endif
