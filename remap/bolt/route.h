/* Where the whole profile of an old function goes if it becomes a certain new one. */
#ifndef PFK_REMAP_BOLT_ROUTE_H
#define PFK_REMAP_BOLT_ROUTE_H

#include "remap/bolt/walk.h"

typedef enum pfk_route_kind {
    PFK_COPIED, /* the code is the same, or there is no new function and the profile stays */
    PFK_WALKED,
    PFK_LOST, /* only the count of entries is kept */
} pfk_route_kind;

/* A count for a new function. An entry at block 0 is a call of that function. */
typedef struct pfk_load {
    const pfk_version_symbol *new;
    pfk_placed_record placed; /* its own counts mean nothing */
    double count, mispredictions;
    bool is_unlisted; /* a call that the graph lacks; its index is an offset in the block */
    uint32_t credit;  /* of a sample: that of the function which had it */
} pfk_load;

/* Calls of `old` that lead to another function than its partner. */
typedef struct pfk_diversion {
    pfk_version_symbol *old, *new;
    double calls;
    uint32_t route; /* of that pair, or PFK_NONE */
} pfk_diversion;

/* How much of an old function's profile passes, and how much of it finds a place. */
typedef struct pfk_credit {
    const pfk_version_symbol *old;
    double share; /* of a spliced callee's profile; 0 for the function of the route */
    double scale; /* of its samples, so that its splices together have each of them once */
    double samples, accesses;
    double call_sites, call_samples;
    double recovered_sites,
        recovered_samples; /* those of the calls that did not fit as they were */
} pfk_credit;

typedef struct pfk_route {
    pfk_version_symbol *old, *new; /* `new` may be NULL */
    pfk_route_kind kind;
    double share; /* of the old function's profile that really takes it */
    const pfk_load *loads;
    pfk_diversion *diversions;
    pfk_credit *credits;
    uint32_t load_count, diversion_count, credit_count;
} pfk_route;

typedef PFK_VEC(pfk_route) pfk_routes;

/* One thread's. Start it as {builds}, and initialise the walk. */
typedef struct pfk_carrier {
    _Alignas(PFK_CACHE_LINE) const pfk_builds *builds;
    pfk_walk walk;
    pfk_bolt_body body;
    pfk_machine_flow flow;
    pfk_name_parser parser;
    /* Of the latest route. */
    PFK_VEC(pfk_load) loads;
    PFK_VEC(pfk_diversion) diversions;
    PFK_VEC(pfk_credit) credits;
    pfk_arena arena; /* holds what routes point to */
} pfk_carrier;

void pfk_carrier_free(pfk_carrier *carrier);

/* All of these are false only for lack of memory. */

/* Fill in a route that has its two functions, but for its share. */
PFK_NODISCARD bool pfk_plan_route(pfk_carrier *carrier, pfk_route *route);

/* Unpack a copied function into the carrier's body, as the new version has it. */
PFK_NODISCARD bool pfk_copy_function(pfk_carrier *carrier, const pfk_route *route);

/* Turn the carrier's walk into loads. */
PFK_NODISCARD bool pfk_unload_walk(pfk_carrier *carrier);

/*
 * Point an old call record at its callee in the new version, given the call that it becomes, which
 * may be NULL. `calls` is how many take this way. The target becomes 0 if the record has no place.
 */
PFK_NODISCARD bool pfk_redirect_call(pfk_carrier *carrier, const pfk_machine_transfer *call,
                                     bool is_copied, double calls, pfk_bolt_record *record);

#endif
