/*
 * Code that has moved between functions. Where a call has no match, its callee's locations are
 * spliced into the list to align, in case a helper was split out or folded in.
 */
#ifndef PFK_REMAP_MATCH_VIRTUAL_INLINING_H
#define PFK_REMAP_MATCH_VIRTUAL_INLINING_H

#include "remap/match/align.h"

#define PFK_MAX_SPLICE_DEPTH 4

/* The function itself, which is frame 0, or a callee that was spliced in. */
typedef struct pfk_splice {
    const pfk_outline *outline;
    const pfk_spot *called_at;
    uint32_t parent, depth;
    uint32_t first_spot, first_call; /* those of all frames are numbered in one sequence */
} pfk_splice;

/* One version's frames. Zero it to start. */
typedef struct pfk_splices {
    PFK_VEC(pfk_splice) frames;
    pfk_ids frame_of_call; /* 0: not spliced; PFK_NONE: tried in vain */
    pfk_ids slot_of_spot;  /* PFK_NONE in a frame that was given up */
    PFK_VEC(float) support;
} pfk_splices;

/* Align two functions, with callees spliced in if `across_calls`. False for lack of memory. */
PFK_NODISCARD bool pfk_align_spliced(pfk_aligner *aligner, pfk_splices *old_frames,
                                     pfk_splices *new_frames, const pfk_outline *old,
                                     const pfk_outline *new, bool across_calls);

/*
 * Splice in the callee of a slot's call after the alignment, with its slots at the end of the list.
 * Does nothing if that is too much or too deep. False for lack of memory.
 */
PFK_NODISCARD bool pfk_splice_afterwards(pfk_splices *splices, pfk_slots *slots, pfk_slot slot,
                                         const pfk_call *call);

void pfk_splices_free(pfk_splices *splices);

/* The frame that is spliced in for a call, or 0. */
static inline uint32_t pfk_spliced_at(const pfk_splices *splices, size_t call)
{
    uint32_t frame = splices->frame_of_call.items[call];
    return frame == PFK_NONE ? 0 : frame;
}

static inline uint32_t pfk_spot_number(const pfk_splice *frames, const pfk_slot *slot)
{
    return frames[slot->frame].first_spot + (uint32_t)(slot->spot - slot->outline->spots);
}

static inline uint32_t pfk_call_number(const pfk_splice *frames, const pfk_slot *slot,
                                       const pfk_call *call)
{
    return frames[slot->frame].first_call + (uint32_t)(call - slot->outline->calls);
}

static inline const pfk_call *pfk_calls_of(const pfk_slot *slot)
{
    return slot->outline->calls + slot->spot->first_call;
}

#endif
