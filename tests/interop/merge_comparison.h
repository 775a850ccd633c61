/* Comparing what the two tools wrote. */
#ifndef TESTS_INTEROP_MERGE_COMPARISON_H
#define TESTS_INTEROP_MERGE_COMPARISON_H

#include "tests/interop/merge_differences.h"
#include "tests/support/profiles.h"

/* Whether the files are equal, or as METADATA_ORDER allows. */
bool same_encoding(bytes ours, bytes theirs, unsigned allowed);

/* The first difference that `allowed` does not cover, or NULL. */
const char *unexplained_difference(const merge_case *run, bytes ours, bytes theirs,
                                   unsigned allowed);

#endif
