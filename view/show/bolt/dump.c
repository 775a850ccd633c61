/* Every count of every function in one of BOLT's profiles, one to a line. */
#include "model/bolt/spelling.h"
#include "view/show/parts.h"

#include <inttypes.h>

static void put_heading(pfk_buffer *out, const pfk_showing *show, const pfk_function *function,
                        const pfk_flow_body *body)
{
    uint32_t flags = show->profile->flags;
    pfk_put_string(out, "Function: ");
    pfk_spell_name(out, show->spelling, show->profile->pool, body->name);
    pfk_put_format(out, ": total %" PRIu64, pfk_root(function)->count);
    if (flags & PFK_BLOCKS || !(flags & PFK_NO_BRANCHES))
        pfk_put_format(out, ", entries %" PRIu64, pfk_entry_count(show->arrivals, function));
    if (flags & PFK_BLOCKS)
        pfk_put_format(out, ", blocks %" PRIu32 ", hash 0x%" PRIX64, body->block_count, body->hash);
    pfk_put_char(out, '\n');
}

static void put_tally(pfk_buffer *out, const pfk_showing *show, const pfk_tally *tally)
{
    pfk_put_string(out, "  ");
    pfk_spell_tally(out, show->spelling, show->profile->pool, show->profile->flags, tally);
    pfk_put_number(out, ": ", tally->count);
    pfk_put_unless_zero(out, ", mispredicted ", tally->mispredictions);
    pfk_put_char(out, '\n');
}

static void put_function(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    const pfk_showing *show = context;
    pfk_flow_body body = {0};
    if (pfk_unpack_flow(scratch->pool, function, &body)) {
        put_heading(out, show, function, &body);
        for (size_t i = 0; i < body.tallies.count; i++)
            put_tally(out, show, &body.tallies.items[i]);
    } else {
        out->failed = true;
    }
    pfk_flow_body_free(&body);
}

bool pfk_show_flow_functions(const pfk_showing *show, pfk_error *err)
{
    pfk_showing context = *show;
    return pfk_output_drain(show->output, show->text, err) &&
           pfk_write_functions(show->profile, show->listing.by_total,
                               show->profile->sample->functions.count, show->threads, show->output,
                               put_function, &context, err);
}
