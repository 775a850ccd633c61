/* Matching the locations of an old function with those of a new one. */
#ifndef PFK_REMAP_MATCH_ALIGN_H
#define PFK_REMAP_MATCH_ALIGN_H

#include "remap/match/chain.h"
#include "remap/match/evidence.h"
#include "remap/match/feature_set.h"

typedef PFK_VEC(pfk_slot) pfk_slots;

/* Start it as {.scheme = scheme}. */
typedef struct pfk_aligner {
    pfk_scheme scheme;
    pfk_slots old, new;
    PFK_VEC(pfk_link) links, anchors;
    pfk_ids guide; /* the best chain of anchors */
    pfk_bag_builder old_keys, new_keys;
    pfk_chainer chainer;
} pfk_aligner;

/* Make `slots` the outline's own spots. False for lack of memory. */
PFK_NODISCARD bool pfk_list_slots(pfk_slots *slots, const pfk_outline *outline);

/*
 * Set the mates and scores of the two lists, one to one and mostly in order. Takes time n log n and
 * linear memory. False for lack of memory.
 */
PFK_NODISCARD bool pfk_align(pfk_aligner *aligner);

/* From 0 to 1: how much of both lists is matched, and on how good evidence. */
float pfk_confidence(const pfk_aligner *aligner);

/* How much better the matches of its steady runs score than every location staying in `new`. */
float pfk_gain_over_staying(const pfk_aligner *aligner, const pfk_outline *new);

/* Undo the matches that rest on position alone, but for that of the function's start. */
void pfk_part_weak_mates(pfk_aligner *aligner);

void pfk_aligner_free(pfk_aligner *aligner);

#endif
