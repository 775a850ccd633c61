/*
 * Every deliberate difference from `llvm-profdata merge --sample`, with the condition under which
 * it shows. Where LLVM can be led to the right result, it is, and the bytes still have to agree.
 */
#ifndef TESTS_INTEROP_MERGE_DIFFERENCES_H
#define TESTS_INTEROP_MERGE_DIFFERENCES_H

#include "tests/interop/merge_case.h"

enum allowance {
    /* LLVM gets inputs on which a step is already done. */
    GIVE_RENAMED = 1 << 0,
    GIVE_MASKED = 1 << 1,
    GIVE_HASHED = 1 << 2,
    /* LLVM gets other options. */
    GIVE_HASHED_FILTERS = 1 << 3,
    ASK_FOR_INPUT_STORAGE = 1 << 4,
    ASK_FOR_EXTBINARY = 1 << 5,
    OMIT_SPLIT = 1 << 6,
    OMIT_COLD = 1 << 7,
    /* profkit needs consent, or refuses. */
    ALLOW_EMPTY = 1 << 8,
    ALLOW_LOSS = 1 << 9,
    HASHES_REFUSED = 1 << 10,
    /* The outputs may differ: in the order of the metadata records alone... */
    METADATA_ORDER = 1 << 11,
    /* ...or in their bytes but not in what they hold... */
    OTHER_BYTES = 1 << 12,
    /* ...or, with each of these, in one more thing. */
    OTHER_SUMMARY = 1 << 13,
    MORE_ATTRIBUTES = 1 << 14,
    MORE_VTABLES = 1 << 15,
    PREINLINED_FLAG = 1 << 16,
    UNIQUE_NAMES_FLAG = 1 << 17,
    MEASURED_HEADS = 1 << 18,   /* the heads of the functions that had one */
    MARKED_FUNCTIONS = 1 << 19, /* those that LLVM counts twice have no more samples than there */
    STALE_FUNCTION = 1 << 20,   /* the one with several versions */
    OTHER_TOTALS = 1 << 21,
};

typedef struct allowances {
    unsigned set;
    const char *reasons; /* the names of the differences that apply */
} allowances;

allowances allowances_for(const merge_case *run);

#endif
