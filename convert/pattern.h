/* A filter's regular expression, tried on the keys of a profile. */
#ifndef PFK_CONVERT_PATTERN_H
#define PFK_CONVERT_PATTERN_H

#include "model/profile.h"

/* Fails with PFK_E_ARGUMENT unless `pattern` is a POSIX extended regular expression. */
PFK_NODISCARD bool pfk_check_pattern(const char *pattern, pfk_error *err);

/*
 * For each function, whether a checked pattern matches its key, as pfk_filter_new() describes. To
 * free(); NULL for lack of memory. `threads` may be 0, for all cores.
 */
bool *pfk_match_keys(const pfk_profile *profile, const char *pattern, unsigned threads);

#endif
