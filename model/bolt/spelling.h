/* The counts of BOLT's profiles, as reports and findings name them. */
#ifndef PFK_MODEL_BOLT_SPELLING_H
#define PFK_MODEL_BOLT_SPELLING_H

#include "model/bolt/profile.h"
#include "model/spelling.h"

/*
 * What a record of a profile with these flags counts, such as "edge 1c->2f", "call 1c->f+8" or, by
 * blocks, "call 3+1c->f". Offsets are hexadecimal, and blocks decimal.
 */
void pfk_spell_bolt_record(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                           uint32_t flags, const pfk_bolt_record *record);

/* The same, cut to fit a message. */
pfk_excerpt pfk_bolt_record_excerpt(const pfk_pool *pool, uint32_t flags,
                                    const pfk_bolt_record *record);

#endif
