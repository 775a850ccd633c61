/*
 * The old and the new build as the shared function matcher sees them. Functions are matched by name
 * first, and the rest by their calls and fingerprints.
 */
#ifndef PFK_REMAP_BOLT_BUILDS_H
#define PFK_REMAP_BOLT_BUILDS_H

#include "infer/bolt/function.h"
#include "remap/match/evidence.h"

/* The machine code and the counts behind one of the matcher's symbols. */
typedef struct pfk_machine_symbol {
    const pfk_machine_function *machine; /* or NULL */
    const pfk_program *program;          /* that has it */
    /* In the old version. */
    const pfk_bolt_body *profiled; /* or NULL */
    uint64_t entries;              /* how often it was entered at its start */
    bool may_be_unchanged;         /* its match may have the same code */
    bool is_repeated; /* the profile has it in several versions, so calls do not say which */
    /* In the new version: its name in the profile's pool, or 0 if that is the program's own. */
    uint32_t spelling;
} pfk_machine_symbol;

typedef struct pfk_build {
    pfk_code_version version;  /* the program's functions come first, in its order */
    pfk_machine_symbol *codes; /* by symbol */
    uint32_t name_end;         /* of `by_profile_name` */
} pfk_build;

typedef struct pfk_build_pair {
    const pfk_profile *profile;
    pfk_build old, new;
    pfk_program *own_code;        /* the code that a profile by blocks describes, or NULL */
    uint32_t flags;               /* of the result */
    bool shares_hashes;           /* BOLT's hashes of the two sides can be compared */
    bool shares_fingerprints;     /* both are from ELF files */
    bool keeps_unknown_functions; /* the new version may just not have run them */
    bool is_one_build;            /* by their build ids */
} pfk_build_pair;

/*
 * Match the functions of the profile with those of `new`. `old` may be NULL. Where the profile has
 * a function twice, the later one gets a symbol of its own, with the same match. Free the builds
 * either way.
 */
PFK_NODISCARD bool pfk_match_builds(pfk_build_pair *builds, const pfk_profile *profile,
                                    const pfk_program *old, const pfk_program *new,
                                    unsigned threads, pfk_error *err);
void pfk_build_pair_free(pfk_build_pair *builds);

static inline pfk_machine_symbol *pfk_code_of(const pfk_build *build,
                                              const pfk_version_symbol *symbol)
{
    return &build->codes[symbol - build->version.symbols];
}

static inline bool pfk_has_blocks(const pfk_machine_symbol *code)
{
    return code->machine && code->machine->block_count;
}

/* Only an ELF file gives sizes. */
static inline bool pfk_is_from_elf(const pfk_machine_symbol *code)
{
    return code->machine && !code->program->profile_flags;
}

/*
 * False means that the code differs, or that the profile's offsets or block numbers have to change.
 */
bool pfk_may_be_unchanged(const pfk_build_pair *builds, const pfk_machine_symbol *old,
                          const pfk_machine_symbol *new);

/* By a name from any pool; or NULL. */
pfk_version_symbol *pfk_symbol_in(const pfk_build *build, const pfk_pool *pool, uint32_t name);

/* By a name of the profile; or NULL. */
static inline pfk_version_symbol *pfk_profiled_symbol(const pfk_build_pair *builds, uint32_t name)
{
    return name < builds->old.name_end ? builds->old.version.by_profile_name[name] : NULL;
}

/* Whether an unmatched function is kept as it is. It cannot be if another now has its name. */
static inline bool pfk_stays_as_it_is(const pfk_build_pair *builds, const pfk_version_symbol *old)
{
    return builds->keeps_unknown_functions && !pfk_symbol_in(&builds->new, old->pool, old->name);
}

/* What the remapped profile calls a symbol of the new version; 0 for lack of memory. */
uint32_t pfk_new_name(const pfk_build_pair *builds, const pfk_version_symbol *new);

#endif
