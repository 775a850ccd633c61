/*
 * One version of the code, as matching sees it: what a program says of it, joined with what a
 * profile shows. The order of its symbols depends on their names alone.
 */
#ifndef PFK_REMAP_MATCH_VERSION_H
#define PFK_REMAP_MATCH_VERSION_H

#include "model/program/program.h"
#include "remap/match/feature_set.h"

typedef struct pfk_symbol pfk_symbol;

typedef struct pfk_call {
    pfk_symbol *callee;
    uint64_t count;   /* of the sampled calls that were not inlined */
    bool sampled;     /* the profile has it, as a call target, an inlinee or a context */
    bool is_claim;    /* it takes a share of the callee's own profile */
    pfk_symbol *heir; /* the new function that gets the share, or NULL for the caller itself */
} pfk_call;

/* A location of a function, over all its contexts and inlined copies. */
typedef struct pfk_spot {
    pfk_location location;
    const pfk_site *site; /* NULL if only the profile shows it */
    pfk_site_kind kind;
    bool has_line;                   /* the profile has a count for it, perhaps 0 */
    uint32_t first_call, call_count; /* in the outline's calls; ascending by callee */
    uint64_t samples;                /* its counts and the totals of its inlinees */
} pfk_spot;

/* The locations of a function with one checksum. */
typedef struct pfk_outline {
    pfk_symbol *symbol;
    uint64_t checksum;
    const pfk_body *body; /* NULL unless a compiled program describes it */
    const pfk_spot *spots;
    pfk_call *calls;
    uint32_t spot_count, call_count;
    uint32_t index;           /* among the version's outlines */
    uint32_t attributes;      /* PFK_ALWAYS_INLINE, PFK_NOINLINE */
    uint64_t total;           /* of its nodes in the profile */
    struct pfk_outline *next; /* the symbol's others */
} pfk_outline;

/* A function, or a name that is only called. */
struct pfk_symbol {
    const pfk_pool *pool; /* of `name`, which is a string if any input spells it */
    uint32_t name;
    uint32_t profile_name;                /* its id in the profile's pool, or 0 */
    bool profiled;                        /* the profile has a node for it */
    bool is_shared;                       /* callers have taken shares of its profile */
    const pfk_program_function *function; /* or NULL */
    pfk_outline *outline;                 /* the main one: the program's, else the heaviest */
    pfk_symbol *twin;                     /* the other version's symbol of this name, or NULL */
    pfk_symbol *partner;                  /* the same function in the other version, or NULL */
    const struct pfk_traits *traits;      /* NULL unless renames are being looked for */
    pfk_outline **by_checksum;            /* all its outlines, ascending, if it has several */
    uint32_t checksum_count;              /* of those */
};

/* What it means that a new version lacks a name of the old one. */
typedef enum pfk_kinship {
    PFK_OTHER_BUILD,  /* it is compiled, or clearly differs: the name may well have changed */
    PFK_UNTOLD_BUILD, /* it is a profile, and the two show too little to tell */
    PFK_NEAR_BUILD,   /* it is a profile of nearly the same build: most differences are chance */
} pfk_kinship;

typedef struct pfk_version {
    const pfk_program *program; /* or NULL */
    pfk_scheme scheme;
    pfk_location mask; /* the bits of a location that tell spots apart */
    pfk_symbol *symbols;
    uint32_t symbol_count, outline_count;
    pfk_symbol **by_program_name, **by_profile_name;
    pfk_arena arena;
    pfk_kinship kinship;       /* of a new version, with the old one */
    struct pfk_traits *traits; /* by symbol, once their names and marks are known */
    bool is_respelled;         /* a profile spelled a name that the program has only as a GUID */
    pfk_table feature_uses;    /* how many of its symbols have each mark */
    /* A new version that is matched with many profiles indexes all its features, once. */
    bool is_reused;
    pfk_bag_builder feature_index;
} pfk_version;

/*
 * The bits of a location that all three can speak of. Flow-sensitive copies of a probe are one
 * spot, and so are those of a line unless all are flow-sensitive. Either program may be NULL.
 */
pfk_location pfk_location_mask(const pfk_profile *profile, const pfk_program *program,
                               const pfk_program *other);

/*
 * Fill in a version that has its scheme, its mask and perhaps its program. `profile` may be NULL,
 * and is borrowed. False for lack of memory. Free the version either way.
 */
PFK_NODISCARD bool pfk_survey(pfk_version *version, const pfk_profile *profile);
void pfk_version_free(pfk_version *version);

/*
 * Make `new` ready to be matched with a profile. Start it as {program}. If it has been matched with
 * another, what depends on the program alone is kept. False for lack of memory; then only free it.
 */
PFK_NODISCARD bool pfk_prepare_version(pfk_version *new, pfk_scheme scheme, pfk_location mask);

/* Make the new version forget its matches with `old`, so that it can be prepared again. */
void pfk_unlink_versions(const pfk_version *old);

/* The program's symbol for a name from any pool, or NULL. */
pfk_symbol *pfk_symbol_named(const pfk_version *version, const pfk_pool *pool, uint32_t name);

/* Give the symbol this form of its name, if it has only a GUID so far. */
void pfk_spell_symbol(pfk_symbol *symbol, const pfk_pool *pool, uint32_t name);

/* Make twins of the symbols that have the same name. `new` comes from a program. */
void pfk_link_twins(pfk_version *old, pfk_version *new);

/* For versions whose twins are linked. */
pfk_kinship pfk_kinship_of(const pfk_version *old, const pfk_version *new);

/* Whether a location that the version lacks is really not there, as opposed to not sampled. */
static inline bool pfk_is_compiled(const pfk_version *version)
{
    return version->program && !version->program->sampled;
}

void pfk_make_main(pfk_outline *outline);

/* The outline with this checksum, or else the symbol's main one. */
pfk_outline *pfk_outline_with(const pfk_symbol *symbol, uint64_t checksum);

static inline bool pfk_have_same_shape(const pfk_outline *a, const pfk_outline *b)
{
    return a->checksum && a->checksum == b->checksum;
}

/* Whether a checksum tells functions apart: all those without a branch end alike. */
static inline bool pfk_is_telling(uint64_t checksum)
{
    return checksum && (uint32_t)checksum != UINT32_MAX;
}

/* Both give NULL if there is none. */
const pfk_spot *pfk_spot_at(const pfk_outline *outline, pfk_location location);
const pfk_call *pfk_call_to(const pfk_outline *outline, const pfk_spot *spot,
                            const pfk_symbol *callee);

#endif
