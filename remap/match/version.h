/*
 * One version of the code, as the matcher sees it, for any family of profile. It is a list of
 * symbols, in an order that depends on their names alone. A symbol has a variant for each checksum
 * that it was seen with, and a variant has a list of anchors: its locations, each with the calls
 * made there.
 *
 * To match functions, a family needs only to add the symbols with their checksums and callees, and
 * then call pfk_match_same_names() and pfk_match_functions(). Anchors are optional evidence.
 */
#ifndef PFK_REMAP_MATCH_VERSION_H
#define PFK_REMAP_MATCH_VERSION_H

#include "model/program/program.h"
#include "remap/match/feature_set.h"

typedef struct pfk_version_symbol pfk_version_symbol;

typedef struct pfk_call {
    pfk_version_symbol *callee;
    uint64_t count;   /* of the sampled calls that were not inlined */
    bool sampled;     /* the profile has it, as a call target, an inlinee or a context */
    bool takes_share; /* it takes a share of the callee's own profile; see sample/share.h */
    pfk_version_symbol
        *recipient; /* the new function that gets the share, or NULL for the caller itself */
} pfk_call;

/* A location of a function, over all its contexts and inlined copies. */
typedef struct pfk_anchor {
    pfk_location location;
    const pfk_site *site; /* NULL if only the profile shows it */
    pfk_site_kind kind;
    bool has_line;                   /* the profile has a count for it, perhaps 0 */
    uint32_t first_call, call_count; /* in the variant's calls; ascending by callee */
    uint64_t samples;                /* its counts and the totals of its inlinees */
} pfk_anchor;

/* The locations of a function with one checksum. */
typedef struct pfk_variant {
    pfk_version_symbol *symbol;
    uint64_t checksum;
    const pfk_body *body; /* NULL unless a compiled program describes it */
    const pfk_anchor *anchors;
    pfk_call *calls;
    uint32_t anchor_count, call_count;
    uint32_t index;           /* among the version's variants */
    uint32_t attributes;      /* PFK_ALWAYS_INLINE, PFK_NOINLINE */
    uint64_t total;           /* of its nodes in the profile */
    struct pfk_variant *next; /* the symbol's others */
} pfk_variant;

/* A function, or a name that is only called. */
struct pfk_version_symbol {
    const pfk_pool *pool; /* of `name`, which is a string if any input spells it */
    uint32_t name;
    uint32_t profile_name;     /* its id in the profile's pool, or 0 */
    bool profiled;             /* the profile has a node for it */
    bool is_hidden;            /* the new build lacks it only because of how it was optimised */
    bool has_only_old_callers; /* see sample/lost_calls.h */
    bool is_shared;            /* callers have taken shares of its profile */
    const pfk_program_function *function; /* or NULL */
    pfk_variant *variant;          /* the primary one: that of the program, or else the heaviest */
    pfk_version_symbol *same_name; /* the other version's symbol of this name, or NULL */
    pfk_version_symbol *match;     /* the same function in the other version, or NULL */
    const struct pfk_features *features; /* NULL unless renames are being looked for */
    pfk_variant **by_checksum;           /* all its variants, ascending, if it has several */
    uint32_t checksum_count;             /* of those */
};

/* How the builds of two versions compare, and so what it means that the new one lacks a name. */
typedef enum pfk_build_relation {
    PFK_DIFFERENT_BUILD, /* the new one is a binary, or clearly differs: the name may have changed
                          */
    PFK_UNKNOWN_BUILD,   /* it is a profile, and the two have too little in common to tell */
    PFK_SIMILAR_BUILD,   /* it is a profile of nearly the same build, so sampling explains most */
} pfk_build_relation;

typedef struct pfk_code_version {
    const pfk_program *program; /* or NULL */
    pfk_scheme scheme;
    pfk_location mask; /* the bits of a location that tell anchors apart */
    /* Checksums cover all instructions, not just the CFG, and even a profile has block hashes. */
    bool hashes_code;
    const char *name_suffixes; /* bytes that start a suffix which is no part of a name; or NULL */
    pfk_version_symbol *symbols;
    uint32_t symbol_count, variant_count;
    pfk_version_symbol **by_program_name, **by_profile_name;
    pfk_arena arena;
    pfk_build_relation relation;   /* of a new version, with the old one */
    struct pfk_features *features; /* by symbol; NULL until they are extracted */
    bool is_respelled;      /* a profile spelled a name that the program has only as a GUID */
    pfk_table feature_uses; /* how many of its symbols have each feature */
    /* A new version that is matched with many small profiles indexes all its features, once. */
    bool is_reused;
    pfk_feature_list feature_index;
} pfk_code_version;

/*
 * Append a symbol to `version->symbols`, which has room for it. Unless `with_variant`, the caller
 * gives it its variants. NULL for lack of memory.
 */
pfk_version_symbol *pfk_add_version_symbol(pfk_code_version *version, const pfk_pool *pool,
                                           uint32_t name, bool with_variant);

void pfk_code_version_free(pfk_code_version *version);

/* Make the new version forget its matches with `old`, so that it can be prepared again. */
void pfk_unlink_versions(const pfk_code_version *old);

/* The program's symbol for a name from any pool, or NULL. */
pfk_version_symbol *pfk_symbol_named(const pfk_code_version *version, const pfk_pool *pool,
                                     uint32_t name);

/* Give the symbol this form of its name, if it has only a GUID so far. */
void pfk_spell_symbol(pfk_version_symbol *symbol, const pfk_pool *pool, uint32_t name);

/* Match the symbols that have the same name. `new` comes from a program. */
void pfk_match_same_names(pfk_code_version *old, pfk_code_version *new);

/* Set `matches`, by the profile's name ids, to the new program's ids of the matched symbols. */
void pfk_list_matches(const pfk_code_version *old, const pfk_program *new, uint32_t *matches);

/* Call it after the same names have been matched. */
pfk_build_relation pfk_relation_between(const pfk_code_version *old, const pfk_code_version *new);

/* Whether a location that the version lacks is really not there, as opposed to not sampled. */
static inline bool pfk_is_compiled(const pfk_code_version *version)
{
    return version->program && !version->program->sampled;
}

void pfk_make_primary(pfk_variant *variant);

/* The variant with this checksum, or else the symbol's primary one. */
pfk_variant *pfk_variant_with(const pfk_version_symbol *symbol, uint64_t checksum);

static inline bool pfk_have_same_checksum(const pfk_variant *a, const pfk_variant *b)
{
    return a->checksum && a->checksum == b->checksum;
}

/* Whether a probe checksum tells functions apart. All those without a branch have the same CRC. */
static inline bool pfk_is_distinctive(uint64_t checksum)
{
    return checksum && (uint32_t)checksum != UINT32_MAX;
}

/*
 * Line offsets wrap round for code without a line, and for code from above the function, such as
 * macros.
 */
static inline bool pfk_is_above_start(const pfk_anchor *anchor)
{
    return pfk_line_of(anchor->location) > PFK_MAX_LINE / 2;
}

/* Both give NULL if there is none. */
const pfk_anchor *pfk_anchor_at(const pfk_variant *variant, pfk_location location);
const pfk_call *pfk_call_to(const pfk_variant *variant, const pfk_anchor *anchor,
                            const pfk_version_symbol *callee);

#endif
