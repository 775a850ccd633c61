/* What a function can be recognised by once its name has changed. */
#ifndef PFK_REMAP_MATCH_FEATURES_H
#define PFK_REMAP_MATCH_FEATURES_H

#include "remap/match/name.h"
#include "remap/match/version.h"

typedef struct pfk_traits {
    pfk_name_parts name;
    pfk_bag marks;  /* of its body: the checksum, the bases of its callees, its blocks' code */
    float *weights; /* by mark; those that few functions have weigh more */
    float weight;   /* their sum */
    uint64_t checksum;
    float checksum_weight; /* counts only if the checksums are equal */
    bool complete; /* the body is known from a compiled program, and not just from samples */
    /* Of an old symbol, if the new symbols were not weighed in advance: both versions. */
    const pfk_version *old, *new;
} pfk_traits;

/* Give every symbol of both versions its traits. False for lack of memory. */
PFK_NODISCARD bool pfk_find_traits(pfk_version *old, pfk_version *new, unsigned threads);

/* How much two functions resemble each other: about 0 if unrelated, and 1 or more if surely one. */
float pfk_affinity(const pfk_traits *old, const pfk_traits *new);

#endif
