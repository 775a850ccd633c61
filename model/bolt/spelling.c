#include "model/bolt/spelling.h"

static void put_place(pfk_buffer *out, const char *before, uint32_t flags, uint64_t place)
{
    if (!(flags & PFK_BLOCKS)) {
        pfk_put_hex(out, before, place, PFK_LOWER_HEX);
        return;
    }
    pfk_put_string(out, before);
    pfk_put_decimal(out, place);
}

void pfk_spell_tally(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool, uint32_t flags,
                     const pfk_tally *tally)
{
    pfk_put_string(out, pfk_tally_kind_name(tally->kind));
    if (tally->kind != PFK_TALLY_EXTERN)
        put_place(out, " ", flags, tally->from);
    if (tally->kind == PFK_TALLY_EDGE)
        put_place(out, "->", flags, tally->to);
    if (!tally->target)
        return;
    if (flags & PFK_BLOCKS)
        pfk_put_hex(out, "+", tally->to, PFK_LOWER_HEX);
    pfk_put_string(out, "->");
    pfk_spell_name(out, spelling, pool, tally->target);
    if (!(flags & PFK_BLOCKS) && tally->to)
        pfk_put_hex(out, "+", tally->to, PFK_LOWER_HEX);
    if (tally->entry)
        put_place(out, " at its entry ", flags, tally->entry);
}

pfk_excerpt pfk_tally_excerpt(const pfk_pool *pool, uint32_t flags, const pfk_tally *tally)
{
    pfk_buffer text = {0};
    pfk_spell_tally(&text, (pfk_spelling){0}, pool, flags, tally);
    pfk_excerpt excerpt =
        text.failed ? (pfk_excerpt){"count"} : pfk_excerpt_of(text.data, text.size);
    pfk_buffer_free(&text);
    return excerpt;
}
