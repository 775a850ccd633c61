/*
 * Virtual inlining, for code that has moved between functions. Where a call has no match, its
 * callee's anchors are inserted into the sequence to align, in case a helper was split out or
 * folded in. The frames, and what may be inlined into them, also serve remap/bolt, which inlines
 * into graphs and has its own limits of size.
 */
#ifndef PFK_REMAP_MATCH_VIRTUAL_INLINING_H
#define PFK_REMAP_MATCH_VIRTUAL_INLINING_H

#include "remap/match/align.h"

#define PFK_MAX_VIRTUAL_DEPTH 4

/* The function itself, which is frame 0, or a callee that was inlined. */
typedef struct pfk_virtual_frame {
    const pfk_variant *variant;
    const pfk_anchor *called_at;
    uint32_t parent, depth;
    uint32_t first_anchor, first_call; /* those of all frames are numbered in one sequence */
} pfk_virtual_frame;

typedef PFK_VEC(pfk_virtual_frame) pfk_virtual_frames;

/* Whether a callee may be inlined into a frame: not too deep, and not into itself. */
bool pfk_may_inline(const pfk_virtual_frames *frames, uint32_t caller, const pfk_variant *callee);

/* The frame for such a callee. `called_at` may be NULL. */
static inline pfk_virtual_frame pfk_callee_frame(const pfk_virtual_frames *frames, uint32_t caller,
                                                 const pfk_variant *callee,
                                                 const pfk_anchor *called_at)
{
    return (pfk_virtual_frame){callee, called_at, caller, frames->items[caller].depth + 1};
}

/* One version's frames. Zero it to start. */
typedef struct pfk_virtual_inlining {
    pfk_virtual_frames frames;
    pfk_ids frame_of_call;  /* 0: not inlined; PFK_NONE: inlined and taken out again */
    pfk_ids item_of_anchor; /* PFK_NONE in a frame that was taken out */
    PFK_VEC(float) support;
} pfk_virtual_inlining;

/* Align two functions, with callees inlined if `across_calls`. False for lack of memory. */
PFK_NODISCARD bool pfk_align_across_calls(pfk_aligner *aligner, pfk_virtual_inlining *old_frames,
                                          pfk_virtual_inlining *new_frames, const pfk_variant *old,
                                          const pfk_variant *new, bool across_calls);

/*
 * Inline the callee of an item's call after the alignment, at the end of the sequence. Does nothing
 * if that would be too large or too deep. False for lack of memory.
 */
PFK_NODISCARD bool pfk_inline_after_alignment(pfk_virtual_inlining *inlining,
                                              pfk_sequence *sequence, pfk_sequence_item item,
                                              const pfk_call *call);

void pfk_virtual_inlining_free(pfk_virtual_inlining *inlining);

/* The frame that is inlined for a call, or 0. */
static inline uint32_t pfk_frame_inlined_at(const pfk_virtual_inlining *inlining, size_t call)
{
    uint32_t frame = inlining->frame_of_call.items[call];
    return frame == PFK_NONE ? 0 : frame;
}

static inline uint32_t pfk_anchor_number(const pfk_virtual_frame *frames,
                                         const pfk_sequence_item *item)
{
    return frames[item->frame].first_anchor + (uint32_t)(item->anchor - item->variant->anchors);
}

static inline uint32_t pfk_call_number(const pfk_virtual_frame *frames,
                                       const pfk_sequence_item *item, const pfk_call *call)
{
    return frames[item->frame].first_call + (uint32_t)(call - item->variant->calls);
}

static inline const pfk_call *pfk_calls_of(const pfk_sequence_item *item)
{
    return item->variant->calls + item->anchor->first_call;
}

#endif
