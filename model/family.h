/*
 * The table of families. A profile belongs to one family, which has its own type of body and fills
 * in these operations on it. Code that all families share calls them, and never asks which family
 * it has. A job above the model that differs by family has a table of its own, FOLDER/families.c,
 * indexed by pfk_family_id.
 *
 * Unless it says otherwise, an operation that returns bool is false only for lack of memory.
 */
#ifndef PFK_MODEL_FAMILY_H
#define PFK_MODEL_FAMILY_H

#include "model/pool.h"

#include <profkit/program.h>

typedef enum pfk_family_id {
    PFK_FAMILY_SAMPLE,
    PFK_FAMILY_BOLT,
    PFK_FAMILY_INSTR,
    PFK_FAMILY_COUNT
} pfk_family_id;

/* What every family can say of a top-level function. */
typedef struct pfk_function_header {
    uint32_t name;
    uint32_t context;  /* 0 in a family that keys its functions by name alone */
    uint64_t total;    /* by which functions are ranked */
    uint64_t head;     /* how often it was entered, if the function itself stores that; else 0 */
    uint64_t checksum; /* tells versions of its code apart; 0 if unknown */
} pfk_function_header;

/* A flag in which the inputs of a merge must agree, and how a message words the two kinds. */
typedef struct pfk_profile_kind {
    uint32_t flag;
    const char *with, *without, *advice;
    pfk_remedy remedy;
} pfk_profile_kind;

/* Two variants of a function that are of different versions of the code. */
typedef struct pfk_conflict {
    uint32_t name;
    uint64_t checksums[2]; /* ascending; both 0 if no file shows them */
} pfk_conflict;

typedef PFK_VEC(pfk_conflict) pfk_conflicts;

/* Lets a thread wait until all the inputs before its own have been added or skipped. */
typedef struct pfk_turn {
    void (*wait)(const struct pfk_turn *turn);
} pfk_turn;

struct pfk_scaling;
struct pfk_rounding;

typedef struct pfk_family {
    pfk_family_id id;
    const char *name;              /* as in "a sample profile" */
    uint32_t mark;                 /* the flag that all its profiles have, or 0 */
    uint32_t flags;                /* all that they may have */
    const pfk_profile_kind *kinds; /* ends with a flag of 0 */
    pfk_remedy conversion;         /* how to get a sample profile from one, if there is a way */
    bool may_be_blank;             /* an empty file is a valid profile, of a run without counts */

    /* A body starts as `body_size` zeros. It may keep what it holds in the profile's arena. */
    size_t body_size;
    void (*clear)(pfk_profile *profile);   /* empty it, keeping its memory for the next use */
    void (*release)(pfk_profile *profile); /* free what is not in the arena */
    /* Fill an empty body. If the pools differ, `names` maps each name id to that in `copy`. */
    bool (*copy)(pfk_profile *copy, const pfk_profile *profile, const uint32_t *names);
    /* Fail with PFK_E_MALFORMED, naming the invariant of the body that does not hold. */
    bool (*check)(const pfk_profile *profile, pfk_error *err);

    /* Functions are numbered from 0 in an arbitrary order, which must never reach an output. */
    size_t (*function_count)(const pfk_profile *profile);
    pfk_function_header (*function_header)(const pfk_profile *profile, size_t index);
    /* The sum of the counts that the summary is about. */
    pfk_u128 (*function_samples)(const pfk_profile *profile, size_t index);
    /* The same for all functions. May be NULL, unless that is quicker than one by one. */
    pfk_u128 (*samples)(const pfk_profile *profile);
    /* The work that it makes, in sample records. Needed for pfk_cut_into_pieces() only. */
    size_t (*function_size)(const pfk_profile *profile, size_t index);
    bool (*is_saturated)(const pfk_profile *profile, size_t index);
    /* Their indices in the order of their keys. To free(); NULL for lack of memory. */
    uint32_t *(*functions_by_key)(const pfk_profile *profile);
    /* Show all the entries of a function, for pfk_profile_visit(). False if a visit was. May be
     * NULL. */
    bool (*visit_function)(const pfk_profile *profile, size_t index, pfk_visitor *visit,
                           void *user);
    /* The same for what follows the functions, but false for lack of memory. May be NULL. */
    bool (*visit_rest)(const pfk_profile *profile, pfk_visitor *visit, void *user);
    /* Remove the functions whose indices are marked. */
    void (*drop_functions)(pfk_profile *profile, const bool *dropped);
    /* Append those that have to be resolved before it can be used. May be NULL. */
    bool (*find_conflicts)(const pfk_profile *profile, pfk_conflicts *conflicts);
    const char *version_key; /* what conflicting variants differ in, such as "checksum" */
    /* See pfk_profile_summary(). */
    bool (*summarize)(const pfk_profile *profile, bool per_context, unsigned threads,
                      pfk_summary *summary);

    /* The sum of all its other counts, for normalising a profile without samples. May be NULL. */
    pfk_u128 (*other_counts)(const pfk_profile *profile);
    /* Apply to every count what model/scale.h describes. */
    bool (*scale)(pfk_profile *profile, const struct pfk_scaling *scaling);
    void (*round)(pfk_profile *profile, const struct pfk_rounding *rounding);
    bool (*has_fractions)(const pfk_profile *profile);

    /*
     * Replace each name by `renamed[name]`, unless that is 0, and add up what becomes equal.
     * `renamed` covers every name that the profile uses. The profile has no fractions.
     */
    bool (*rename)(pfk_profile *profile, const uint32_t *renamed, unsigned threads);
    /* Replace each GUID by its string, where the profile has that too. May be NULL. */
    bool (*unify_names)(pfk_profile *profile, unsigned threads);
    /* Add up what one file repeats, for a reader that leaves this to a sum. May be NULL. */
    bool (*fold)(pfk_profile *profile, bool in_order);

    /*
     * A running sum of profiles that share `pool`, which must not depend on their order. Versions
     * of a function stay apart in it. Up to `workers` threads add at once, each with its own
     * `worker`; `index` is the place of the input in the list. An input is cleared afterwards, so
     * `sum_add` may spoil it. `sum_finish` moves the sum into an empty body. The caller sees to the
     * flags.
     */
    void *(*sum_new)(pfk_pool *pool, unsigned workers);
    bool (*sum_add)(void *sum, unsigned worker, size_t index, pfk_profile *input);
    /* Instead of that, where LLVM's sum depends on the order and is wanted. May be NULL. */
    bool (*sum_add_in_order)(void *sum, unsigned worker, size_t index, pfk_profile *input,
                             const pfk_turn *turn);
    bool (*sum_finish)(void *sum, pfk_profile *result, unsigned threads);
    void (*sum_free)(void *sum);

    const struct pfk_family_measures *measures; /* see model/measure/measures.h */

    /* Give an empty program what the profile shows of the code. */
    bool (*describe_code)(pfk_program *program, const pfk_profile *profile, pfk_error *err);
    /* Mix into `hash` the part of a program that only this family uses. May be NULL. */
    uint64_t (*hash_code)(const pfk_program *program, uint64_t hash);
    /* Which parts of an ELF file its profiles need; see pfk_program_options. */
    bool needs_machine_code, needs_instrumentation;
} pfk_family;

extern const pfk_family pfk_sample_family;
extern const pfk_family pfk_bolt_family;
extern const pfk_family pfk_instr_family;

extern const pfk_family *const pfk_families[PFK_FAMILY_COUNT];

/* The family of a profile with these flags. */
const pfk_family *pfk_family_of(uint32_t flags);

/* The flags in which the inputs of a merge must agree, the marks of the families among them. */
uint32_t pfk_kind_flags(void);

/* How far apart two profiles are, if only one has some flag. Each level includes those before. */
typedef enum pfk_distance {
    PFK_SAME_KIND,
    PFK_OTHER_SETTINGS,  /* they compare, but were not made alike */
    PFK_OTHER_LOCATIONS, /* only whole functions compare */
    PFK_OTHER_UNITS,     /* they count different things, so only shares compare */
    PFK_OTHER_COUNTERS,  /* their counters lie elsewhere, so only names compare */
    PFK_UNRELATED,       /* not even their names compare */
} pfk_distance;

/* The largest distance that any of these flags makes. */
pfk_distance pfk_distance_of(uint32_t differing_flags);

/* Fail with PFK_E_MISMATCH, naming the difference, if the flags are `least` or more apart. */
PFK_NODISCARD bool pfk_check_comparable(uint32_t base_flags, uint32_t test_flags,
                                        pfk_distance least, pfk_error *err);

#endif
