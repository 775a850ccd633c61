/* Random numbers and profiles. They are seeded, and the same on every machine. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include "base/memory/buffer.h"

uint64_t next_random(uint64_t *state);
uint64_t random_below(uint64_t *state, uint64_t bound);

/* Spoil a file in one of several ways. Returns the new size, which is no larger. */
size_t damage(char *data, size_t size, uint64_t *random);

/* What random_profile() puts into a profile, besides lines, call targets and inlinees. */
enum trait {
    WITH_CONTEXTS = 1, /* and then no inlinees */
    WITH_PROBES = 2,
    WITH_ATTRIBUTES = 4, /* 1 and 2 */
    WITH_VTABLES = 8,
    WITH_FUNCTION_ATTRIBUTES = 16, /* 8 and 16 */
    ALL_TRAITS = 31,
};

/*
 * About `functions` functions as LLVM text, unsorted but without repeats. All seeds draw on one
 * imaginary program: they overlap, and agree on checksums and function attributes.
 */
pfk_buffer random_profile(uint64_t seed, unsigned traits, size_t functions);

#endif
