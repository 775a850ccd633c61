/* Matching the anchors of an old function with those of a new one. */
#ifndef PFK_REMAP_MATCH_ALIGN_H
#define PFK_REMAP_MATCH_ALIGN_H

#include "remap/match/chain.h"
#include "remap/match/evidence.h"
#include "remap/match/feature_set.h"

typedef PFK_VEC(pfk_sequence_item) pfk_sequence;

/* Start it as {.scheme = scheme}. */
typedef struct pfk_aligner {
    pfk_scheme scheme;
    pfk_sequence old, new;
    PFK_VEC(pfk_candidate) candidates, seeds;
    pfk_ids guide; /* the best chain of seeds */
    pfk_feature_list old_keys, new_keys;
    pfk_chainer chainer;
} pfk_aligner;

/* Make `sequence` the variant's own anchors. False for lack of memory. */
PFK_NODISCARD bool pfk_list_anchors(pfk_sequence *sequence, const pfk_variant *variant);

/*
 * Match the items of the two sequences, one to one and mostly in order. Takes time n log n and
 * linear memory. False for lack of memory.
 */
PFK_NODISCARD bool pfk_align(pfk_aligner *aligner);

/* From 0 to 1: how much of both sequences is matched, and on how good evidence. */
float pfk_confidence(const pfk_aligner *aligner);

/*
 * How much better the runs of equally shifted matches score than leaving each location where it is.
 */
float pfk_gain_over_staying(const pfk_aligner *aligner, const pfk_variant *new);

/* Undo the match of an old item. */
void pfk_unmatch(pfk_aligner *aligner, pfk_sequence_item *old);

/* Undo the matches that rest on position alone, except that of the function's first anchor. */
void pfk_drop_weak_matches(pfk_aligner *aligner);

void pfk_aligner_free(pfk_aligner *aligner);

#endif
