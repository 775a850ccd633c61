/*
 * BOLT's row in the table of measures. A location is an edge, a sampled address or a call site: a
 * tag for its kind, then its source and its destination, each cut to 512 MiB.
 */
#include "model/bolt/spelling.h"
#include "model/measure/bolt/source_lines.h"
#include "model/measure/flat.h"

#include <inttypes.h>

enum {
    END_BITS = 29,
    LAST_END = (1 << END_BITS) - 1,
    TAG_EDGE = 0,
    TAG_SAMPLE = 1, /* plus 1 if it is outside the binary's functions */
    TAG_CALL = 3,   /* plus 1 if its source is outside them, plus 2 if its target is */
    TAGS = 7,       /* also for what is not part of a function's total */
};

static unsigned tag_of(const pfk_bolt_record *record)
{
    if (record->kind == PFK_BOLT_CALL)
        return TAG_CALL + record->from_foreign + 2U * record->to_foreign;
    if (record->kind == PFK_BOLT_SAMPLE)
        return TAG_SAMPLE + record->from_foreign;
    return record->kind == PFK_BOLT_EDGE ? TAG_EDGE : TAGS;
}

/* `counts` has room. The calls from one site are neighbours, and share a location. */
static void add_tagged(const pfk_bolt_body *body, unsigned tag, pfk_located_counts *counts)
{
    pfk_located_count *line = NULL;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (tag_of(record) != tag)
            continue;
        pfk_location at = ((uint64_t)tag << END_BITS | PFK_MIN(record->from, LAST_END))
                              << END_BITS |
                          PFK_MIN(record->to, LAST_END);
        if (!line || line->location != at) {
            line = &counts->items[counts->count++];
            *line = (pfk_located_count){at};
        }
        pfk_add_to(&line->count, record->count);
        if (record->target)
            counts->items[counts->count++] = (pfk_located_count){at, record->count, record->target};
    }
}

static bool list_counts(const pfk_profile *profile, size_t index, pfk_located_counts *counts)
{
    const pfk_bolt_body *body = &profile->bolt->functions.items[index];
    bool ok = pfk_vec_reserve(counts, 2 * body->records.count);
    unsigned tags = 0;
    for (size_t i = 0; ok && i < body->records.count; i++)
        tags |= 1U << tag_of(&body->records.items[i]);
    for (unsigned tag = 0; tag < TAGS; tag++)
        if (tags >> tag & 1)
            add_tagged(body, tag, counts);
    return ok;
}

static uint64_t source_of(pfk_location location)
{
    return location >> END_BITS & LAST_END;
}

/* Such as "0x1c->0x2f", "0x1c" or, for a call past the start, "0x1c=>0x8"; by blocks "3->5" or
 * "3+0x1c". */
static void put_location(pfk_buffer *out, uint32_t flags, pfk_location location)
{
    uint64_t tag = location >> 2 * END_BITS, to = location & LAST_END;
    bool by_blocks = flags & PFK_BLOCKS;
    pfk_put_format(out, by_blocks ? "%" PRIu64 : "0x%" PRIx64, source_of(location));
    if (tag == TAG_EDGE)
        pfk_put_format(out, by_blocks ? "->%" PRIu64 : "->0x%" PRIx64, to);
    else if (tag >= TAG_CALL && (by_blocks || to))
        pfk_put_format(out, by_blocks ? "+0x%" PRIx64 : "=>0x%" PRIx64, to);
}

static uint32_t source_line(const pfk_source_lines *lines, uint32_t name, pfk_location location)
{
    return pfk_line_of_bolt_place(lines, name, source_of(location));
}

const pfk_family_measures pfk_bolt_measures = {
    .unit = "sample",
    .list_counts = list_counts,
    .visit_stacks = pfk_visit_flat_stacks,
    PFK_FLAT_MEASURES,
    .put_location = put_location,
    .line_number = source_of,
    .find_sources = pfk_find_bolt_sources,
    .source_line = source_line,
};
