/*
 * How flow.h's functions lie in records. Partial merges store this, so it is part of their format.
 *
 * A location is a tag (3 bits), `from` (23) and `to` (22). A line has one of the first seven tags,
 * and a note with such a tag holds the mispredictions of that line, or of its target. Other notes
 * have the last tag, a block for `from` and their subject for `to`. Packed names are ULEB128s.
 */
#ifndef PFK_MODEL_BOLT_LAYOUT_H
#define PFK_MODEL_BOLT_LAYOUT_H

#include "base/files/cursor.h"
#include "model/bolt/body.h"

enum pfk_flow_tag {
    PFK_TAG_EDGE,
    PFK_TAG_SAMPLE,   /* plus 1 if it is foreign */
    PFK_TAG_CALL = 3, /* plus 1 if its source is foreign, plus 2 if its target is */
    PFK_TAG_NOTE = 7,
};

enum pfk_note_subject {
    PFK_NOTE_ENTRY,
    PFK_NOTE_EXTERN,
    /* A tally that fits no location: kind, foreign ends, from, to, entry, target's bytes. */
    PFK_NOTE_WIDE_COUNT,
    PFK_NOTE_WIDE_MISPREDICTIONS,
    PFK_NOTE_FUNCTION, /* id, hash, number of blocks */
    PFK_NOTE_TREE,     /* for each node: GUID, checksum, parent, call probe */
    PFK_NOTE_BLOCK,    /* index, instructions, hash, successors */
    PFK_NOTE_PROBES, /* the hash of their tree's note, block; for each: node, probe, offset, use */
};

enum {
    PFK_TO_BITS = 22,
    PFK_FROM_BITS = 23,
    PFK_LAST_TO = (1 << PFK_TO_BITS) - 1,
    PFK_LAST_FROM = (1 << PFK_FROM_BITS) - 1,
};

static inline pfk_location pfk_flow_location(unsigned tag, uint64_t from, uint64_t to)
{
    return ((uint64_t)tag << PFK_FROM_BITS | PFK_MIN(from, PFK_LAST_FROM)) << PFK_TO_BITS |
           PFK_MIN(to, PFK_LAST_TO);
}

static inline unsigned pfk_flow_tag_of(pfk_location location)
{
    return (unsigned)(location >> (PFK_FROM_BITS + PFK_TO_BITS));
}

static inline uint64_t pfk_note_key(enum pfk_note_subject subject, uint64_t block)
{
    return pfk_key(1, PFK_VTABLE, pfk_flow_location(PFK_TAG_NOTE, block, subject));
}

/* The next number of a packed name, or 0 past its end. Only a forged partial merge ends early. */
static inline uint64_t pfk_next_packed(pfk_cursor *packed)
{
    uint64_t value;
    if (pfk_take_uleb(packed, "", &value))
        return value;
    packed->at = packed->end;
    return 0;
}

/* Replace the tallies of `body` by those of a function. False for lack of memory. */
PFK_NODISCARD bool pfk_unpack_tallies(pfk_pool *pool, const pfk_function *function,
                                      pfk_flow_body *body);

#endif
