/* Every count of every function in one of BOLT's profiles, one to a line. */
#include "model/bolt/spelling.h"
#include "model/bolt/totals.h"
#include "model/measure/bolt/source_lines.h"
#include "view/show/bolt/show.h"

#include <inttypes.h>

bool pfk_prepare_bolt_show(pfk_showing *show, uint32_t parts)
{
    return !(parts & PFK_PARTS_BY_TOTAL) ||
           ((show->by_total = pfk_functions_by_total(show->profile)) &&
            (show->state = calloc(1, sizeof(pfk_table))) &&
            pfk_count_arrivals(show->whole, show->state));
}

void pfk_release_bolt_show(pfk_showing *show)
{
    pfk_table *arrivals = show->state;
    if (arrivals)
        free(arrivals->entries);
    free(arrivals);
}

static uint64_t entries_of(const pfk_showing *show, pfk_function_header header)
{
    return pfk_saturating_add(header.head, pfk_arrivals_at(show->state, header.name, 0));
}

bool pfk_bolt_entry_count(const pfk_showing *show, size_t index, uint64_t *count)
{
    *count = entries_of(show, pfk_function_header_at(show->profile, index));
    return true;
}

static void put_heading(pfk_buffer *out, const pfk_showing *show, pfk_function_header header,
                        const pfk_bolt_body *body)
{
    uint32_t flags = show->profile->flags;
    pfk_put_string(out, "Function: ");
    pfk_spell_name(out, show->spelling, show->profile->pool, header.name);
    pfk_put_number(out, ": total ", header.total);
    if (flags & PFK_BLOCKS || !(flags & PFK_NO_BRANCHES))
        pfk_put_number(out, ", entries ", entries_of(show, header));
    if (flags & PFK_BLOCKS)
        pfk_put_format(out, ", blocks %" PRIu32 ", hash 0x%" PRIX64, body->block_count, body->hash);
    pfk_put_char(out, '\n');
}

static void put_record(pfk_buffer *out, const pfk_showing *show, uint32_t name,
                       const pfk_bolt_record *record)
{
    pfk_put_string(out, "  ");
    pfk_spell_bolt_record(out, show->spelling, show->profile->pool, show->profile->flags, record);
    pfk_put_number(out, ": ", record->count);
    pfk_put_unless_zero(out, ", mispredicted ", record->mispredictions);
    uint32_t line = pfk_located_function(show->lines, name)
                        ? pfk_line_of_bolt_place(show->lines, name, record->from)
                        : 0;
    if (line) {
        pfk_put_string(out, ", at ");
        pfk_put_located_line(out, show->lines, name, line);
    }
    pfk_put_char(out, '\n');
}

static void put_function(const void *context, size_t position, pfk_buffer *out)
{
    const pfk_showing *show = context;
    size_t index = show->by_total[position];
    const pfk_bolt_body *body = &show->profile->bolt->functions.items[index];
    put_heading(out, show, pfk_function_header_at(show->profile, index), body);
    for (size_t i = 0; i < body->records.count; i++)
        put_record(out, show, body->name, &body->records.items[i]);
}

bool pfk_show_bolt_functions(const pfk_showing *show, pfk_error *err)
{
    return pfk_output_items(show->output, show->text, pfk_profile_function_count(show->profile),
                            show->threads, put_function, show, err);
}
