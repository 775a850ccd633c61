/*
 * A mapping says where the whole profile of an old function goes if it becomes a certain new one:
 * by a copy if the code is the same, and otherwise by matching the two CFGs.
 */
#ifndef PFK_REMAP_BOLT_MAPPING_H
#define PFK_REMAP_BOLT_MAPPING_H

#include "remap/bolt/cfg/chain.h"

typedef enum pfk_mapping_kind {
    PFK_MAPPING_COPY, /* the code is the same, or there is no new function and the profile stays */
    PFK_MAPPING_MATCH,
    PFK_MAPPING_ENTRY_ONLY, /* only the count of entries is kept */
} pfk_mapping_kind;

/* A count for a new function. An entry at block 0 is a call of that function. */
typedef struct pfk_moved_count {
    const pfk_version_symbol *new;
    pfk_placed_record placed; /* its own counts mean nothing */
    double count, mispredictions;
    bool is_unlisted;      /* a call that the graph lacks; its index is an offset in the block */
    uint32_t contribution; /* of a sample: that of the old function which had it */
} pfk_moved_count;

/* Calls of `old` that now go to another function than its match. */
typedef struct pfk_redirection {
    pfk_version_symbol *old, *new;
    double calls;
    uint32_t mapping; /* of that pair, or PFK_NONE */
} pfk_redirection;

/*
 * How much of an old function's profile a mapping uses, and how much of that it finds a place for.
 */
typedef struct pfk_contribution {
    const pfk_version_symbol *old;
    double share; /* of an inlined callee's profile; 0 for the mapped function itself */
    double scale; /* of its samples, so that its inlined copies have each of them once */
    double samples, accesses;
    double call_sites, call_samples;
    double recovered_sites,
        recovered_samples; /* those of the calls that did not fit as they were */
} pfk_contribution;

typedef struct pfk_function_mapping {
    pfk_version_symbol *old, *new; /* `new` may be NULL */
    pfk_mapping_kind kind;
    double share; /* of the old function's profile that really takes it */
    const pfk_moved_count *moved_counts;
    pfk_redirection *redirections;
    pfk_contribution *contributions;
    uint32_t moved_count, redirection_count, contribution_count;
} pfk_function_mapping;

typedef PFK_VEC(pfk_function_mapping) pfk_function_mappings;

/* One thread's. Start it as {builds}, and initialise the chain. */
typedef struct pfk_mapper {
    _Alignas(PFK_CACHE_LINE) const pfk_build_pair *builds;
    pfk_chain chain;
    pfk_bolt_body body;
    pfk_counted_cfg cfg;
    pfk_name_parser parser;
    /* Of the latest mapping. */
    PFK_VEC(pfk_moved_count) moved_counts;
    PFK_VEC(pfk_redirection) redirections;
    PFK_VEC(pfk_contribution) contributions;
    pfk_arena arena; /* holds what mappings point to */
} pfk_mapper;

void pfk_mapper_free(pfk_mapper *mapper);

/* All of these are false only for lack of memory. */

/* Fill in a mapping that has its two functions, but for its share. */
PFK_NODISCARD bool pfk_plan_mapping(pfk_mapper *mapper, pfk_function_mapping *mapping);

/* Copy an unchanged function into the mapper's body, with the names of the new build. */
PFK_NODISCARD bool pfk_copy_function(pfk_mapper *mapper, const pfk_function_mapping *mapping);

/* Turn the visits of the mapper's chain into counts for the new functions. */
PFK_NODISCARD bool pfk_project_chain(pfk_mapper *mapper);

/*
 * Point an old call record at its callee in the new version, given the call that it becomes, which
 * may be NULL. `calls` is how many of them go there. The target becomes 0 if the record has no
 * place.
 */
PFK_NODISCARD bool pfk_redirect_call(pfk_mapper *mapper, const pfk_machine_transfer *call,
                                     bool is_copied, double calls, pfk_bolt_record *record);

#endif
