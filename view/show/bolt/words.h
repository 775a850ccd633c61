/* How reports speak of BOLT's profiles. */
#ifndef PFK_VIEW_SHOW_BOLT_WORDS_H
#define PFK_VIEW_SHOW_BOLT_WORDS_H

#include "model/bolt/body.h"
#include "view/show/words.h"

/*
 * What a tally of a profile with these flags counts, such as "edge 1c->2f", "call 1c->f+8" or, by
 * blocks, "call 3+1c->f". Offsets are hexadecimal, and blocks decimal.
 */
void pfk_spell_tally(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool, uint32_t flags,
                     const pfk_tally *tally);

/* The same, cut to fit a message. */
pfk_excerpt pfk_tally_excerpt(const pfk_pool *pool, uint32_t flags, const pfk_tally *tally);

#endif
