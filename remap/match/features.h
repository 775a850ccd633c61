/*
 * The features by which a function is recognised after its name has changed, and the score of a
 * pair.
 */
#ifndef PFK_REMAP_MATCH_FEATURES_H
#define PFK_REMAP_MATCH_FEATURES_H

#include "remap/match/name.h"
#include "remap/match/version.h"

typedef struct pfk_features {
    pfk_name_parts name;
    pfk_feature_set body_set; /* the features of its body */
    float *weights;           /* by item of `body_set`; rare ones weigh more */
    float weight;             /* their sum */
    uint64_t checksum;
    float checksum_weight; /* counts only if the checksums are equal */
    bool complete; /* the body is known from a compiled program, and not just from samples */
    /* Both versions, in an old symbol, if the weights of new symbols are computed on demand. */
    const pfk_code_version *old, *new;
} pfk_features;

/* Give every symbol of both versions its features. False for lack of memory. */
PFK_NODISCARD bool pfk_extract_features(pfk_code_version *old, pfk_code_version *new,
                                        unsigned threads);

/* The score of a pair: about 0 if they are unrelated, and 1 or more if surely the same. */
float pfk_function_score(const pfk_features *old, const pfk_features *new);

#endif
