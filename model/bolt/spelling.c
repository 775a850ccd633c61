/* Spells the records of BOLT's profiles for reports and findings. */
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

void pfk_spell_bolt_record(pfk_buffer *out, pfk_spelling spelling, const pfk_pool *pool,
                           uint32_t flags, const pfk_bolt_record *record)
{
    pfk_put_string(out, pfk_bolt_kind_name(record->kind));
    if (record->kind != PFK_BOLT_EXTERN)
        put_place(out, " ", flags, record->from);
    if (record->kind == PFK_BOLT_EDGE)
        put_place(out, "->", flags, record->to);
    if (!record->target)
        return;
    if (flags & PFK_BLOCKS)
        pfk_put_hex(out, "+", record->to, PFK_LOWER_HEX);
    pfk_put_string(out, "->");
    pfk_spell_name(out, spelling, pool, record->target);
    if (!(flags & PFK_BLOCKS) && record->to)
        pfk_put_hex(out, "+", record->to, PFK_LOWER_HEX);
    if (record->entry)
        put_place(out, " at its entry ", flags, record->entry);
}

pfk_excerpt pfk_bolt_record_excerpt(const pfk_pool *pool, uint32_t flags,
                                    const pfk_bolt_record *record)
{
    pfk_buffer text = {0};
    pfk_spell_bolt_record(&text, (pfk_spelling){0}, pool, flags, record);
    pfk_excerpt excerpt =
        text.failed ? (pfk_excerpt){"count"} : pfk_excerpt_of(text.data, text.size);
    pfk_buffer_free(&text);
    return excerpt;
}
