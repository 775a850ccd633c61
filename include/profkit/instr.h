/*
 * LLVM's instrumentation profiles, from PGO or coverage: looking into one, and building one. They
 * are read, merged and written like any other profile, and have the flag PFK_INSTRUMENTED.
 */
#ifndef PROFKIT_INSTR_H
#define PROFKIT_INSTR_H

#include <profkit/profile.h>

/* Counters stop here. In files, the two numbers above it mark pseudo records. */
#define PFK_INSTR_MAX_COUNT (UINT64_MAX - 2)

/* In a profile with PFK_IR_LEVEL, this bit of a hash marks a context-sensitive (CS) record. */
#define PFK_INSTR_CS_BIT (1ULL << 60)

typedef enum pfk_value_kind {
    PFK_VALUE_CALL_TARGET, /* the GUID of an indirect call's target, or 0 if that is unknown */
    PFK_VALUE_MEMOP_SIZE,  /* the length of a memory operation */
    PFK_VALUE_VTABLE,      /* the GUID of a vtable, or 0 */
    PFK_VALUE_KINDS
} pfk_value_kind;

/* A pseudo record has no counts, and only says how hot its function is. */
typedef enum pfk_pseudo {
    PFK_NOT_PSEUDO,
    PFK_PSEUDO_WARM,
    PFK_PSEUDO_HOT,
} pfk_pseudo;

/* The counts of one function. One name may have several records, with different hashes. */
typedef struct pfk_instr_function {
    const char *name; /* from a profile it is followed by a NUL */
    size_t name_size;
    uint64_t hash;
    pfk_pseudo pseudo;
    const uint64_t *counters;
    size_t counter_count;  /* at least 1 */
    const uint8_t *bitmap; /* for MC/DC coverage */
    size_t bitmap_size;
    size_t site_counts[PFK_VALUE_KINDS];
} pfk_instr_function;

/* A value that was seen at a site. One site may have the unknown target, 0, several times. */
typedef struct pfk_instr_site_value {
    pfk_value_kind kind;
    size_t site; /* its index among the sites of that kind */
    uint64_t value, count;
} pfk_instr_site_value;

/*
 * `values` go by kind, then site, then falling count. All is borrowed for the call. Return false to
 * stop.
 */
typedef bool pfk_instr_visitor(void *user, const pfk_instr_function *function,
                               const pfk_instr_site_value *values, size_t value_count);

/*
 * Visit the records by name and hash: all of them, or if `name` is not NULL, those of that name. A
 * profile of another family is PFK_E_ARGUMENT, here and below.
 */
PFK_API PFK_NODISCARD bool pfk_instr_visit(const pfk_profile *profile, const char *name,
                                           pfk_instr_visitor *visit, void *user, pfk_error *err);

/* The build IDs of the profiled binaries, in byte order. Borrowed; NULL past the last. */
PFK_API const uint8_t *pfk_instr_binary_id(const pfk_profile *profile, size_t index, size_t *size);

/*
 * A temporal trace: the GUIDs of functions, in the order of their first calls. Borrowed; NULL past
 * the last trace.
 */
PFK_API const uint64_t *pfk_instr_trace_at(const pfk_profile *profile, size_t index, size_t *length,
                                           uint64_t *weight);

typedef struct pfk_instr_builder pfk_instr_builder;

/* `flags` are those that pfk_flag lists for instrumentation. On failure `*builder` is NULL. */
PFK_API PFK_NODISCARD bool pfk_instr_builder_new(uint32_t flags, pfk_instr_builder **builder,
                                                 pfk_error *err);

/*
 * Add a copy of a record, with its values in any order. Records of the same name, hash and shape
 * add up. After PFK_E_ARGUMENT or PFK_E_LIMIT the builder is unchanged.
 */
PFK_API PFK_NODISCARD bool pfk_instr_builder_add(pfk_instr_builder *builder,
                                                 const pfk_instr_function *function,
                                                 const pfk_instr_site_value *values,
                                                 size_t value_count, pfk_error *err);

PFK_API PFK_NODISCARD bool pfk_instr_builder_add_binary_id(pfk_instr_builder *builder,
                                                           const uint8_t *id, size_t size,
                                                           pfk_error *err);

PFK_API PFK_NODISCARD bool pfk_instr_builder_add_trace(pfk_instr_builder *builder,
                                                       const uint64_t *guids, size_t length,
                                                       uint64_t weight, pfk_error *err);

/* Frees the builder, whatever the result. On failure `*profile` is NULL. */
PFK_API PFK_NODISCARD bool pfk_instr_builder_finish(pfk_instr_builder *builder,
                                                    pfk_profile **profile, pfk_error *err);

PFK_API void pfk_instr_builder_free(pfk_instr_builder *builder);

/*
 * A program that is built with -mllvm -profile-correlate writes raw profiles that have only
 * counters. A correlator holds what its binaries say of those. Any number of threads may read with
 * it at once.
 */
typedef struct pfk_correlator pfk_correlator;

/*
 * Load the ELF files at `paths`: binaries, or their debug files. A raw profile goes with the one
 * that has its build ID. This call needs elfutils. On failure `*correlator` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_correlator_load(const char *const *paths, size_t count,
                                               pfk_correlator **correlator, pfk_error *err);

/*
 * The same, but a file is looked for when a raw profile first needs it, as .build-id/xx/yyyy.debug
 * in one of the `directories`.
 */
PFK_API PFK_NODISCARD bool pfk_correlator_search(const char *const *directories, size_t count,
                                                 pfk_correlator **correlator, pfk_error *err);

PFK_API void pfk_correlator_free(pfk_correlator *correlator);

#endif
