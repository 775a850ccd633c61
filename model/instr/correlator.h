/*
 * What binaries say of the counters in their correlated raw profiles. program/instr fills this in,
 * and the reader of raw profiles decodes it, since only a raw's version tells how records are laid
 * out.
 */
#ifndef PFK_MODEL_INSTR_CORRELATOR_H
#define PFK_MODEL_INSTR_CORRELATOR_H

#include "model/instr/body.h"

/* A function's counters, as the debug information describes them. */
typedef struct pfk_counter_variable {
    const char *name;
    uint64_t hash, address, counter_count;
} pfk_counter_variable;

typedef struct pfk_section_extent {
    uint64_t address, size;
} pfk_section_extent;

typedef struct pfk_instrumented_binary {
    const char *path;
    pfk_bytes build_id;                   /* may be empty */
    pfk_section_extent counters, bitmaps; /* __llvm_prf_cnts and __llvm_prf_bits */
    pfk_bytes records, names;             /* __llvm_covdata and __llvm_covnames */
    PFK_VEC(pfk_counter_variable) variables;
} pfk_instrumented_binary;

struct pfk_correlator {
    PFK_VEC(pfk_instrumented_binary) binaries;
    pfk_arena arena; /* holds the bytes and strings */
    /* These are NULL unless it has no binaries itself, but finds a correlator for each build ID. */
    bool (*search)(const pfk_correlator *correlator, pfk_bytes build_id,
                   const pfk_correlator **found, pfk_error *err);
    void (*release)(pfk_correlator *correlator);
};

#endif
