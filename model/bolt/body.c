/* Tallies to records and back. */
#include "model/bolt/layout.h"

#include <inttypes.h>

static unsigned tag_of(const pfk_tally *tally)
{
    switch (tally->kind) {
    case PFK_TALLY_EDGE:
        return PFK_TAG_EDGE;
    case PFK_TALLY_SAMPLE:
        return PFK_TAG_SAMPLE + tally->from_foreign;
    default:
        return PFK_TAG_CALL + tally->from_foreign + 2U * tally->to_foreign;
    }
}

const char *pfk_tally_kind_name(pfk_tally_kind kind)
{
    static const char *const names[] = {"edge", "call", "sample", "entry", "extern", "access"};
    return names[kind];
}

static bool add_line(pfk_builder *builder, pfk_location location, uint64_t count)
{
    builder->work.saturated |= builder->start->count + count < count;
    pfk_add_to(&builder->start->count, count);
    return pfk_builder_add(builder, pfk_key(1, PFK_LINE, location), count, 0);
}

/* The name of its notes; 0 for lack of memory. */
static uint32_t pack_wide(pfk_pool *pool, const pfk_tally *tally)
{
    pfk_buffer packed = {0};
    const uint64_t fields[] = {tally->kind, tally->from_foreign + 2U * tally->to_foreign,
                               tally->from, tally->to, tally->entry};
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        pfk_put_uleb(&packed, fields[i]);
    if (tally->target)
        pfk_put_name(&packed, pool, tally->target);
    uint32_t name = packed.failed ? 0 : pfk_intern_string(pool, packed.data, packed.size);
    pfk_buffer_free(&packed);
    return name;
}

/* Its line is a call without a target, which counts in totals but is no tally. */
static bool add_wide(pfk_builder *builder, const pfk_tally *tally)
{
    uint32_t name = pack_wide(builder->work.pool, tally);
    return name &&
           (!pfk_is_counted(tally->kind) ||
            add_line(builder, pfk_flow_location(PFK_TAG_CALL, tally->from, tally->to),
                     tally->count)) &&
           pfk_builder_add(builder, pfk_note_key(PFK_NOTE_WIDE_COUNT, 0), tally->count, name) &&
           (!tally->mispredictions ||
            pfk_builder_add(builder, pfk_note_key(PFK_NOTE_WIDE_MISPREDICTIONS, 0),
                            tally->mispredictions, name));
}

bool pfk_add_tally(pfk_builder *builder, const pfk_tally *tally)
{
    if (pfk_unlikely(tally->from >= PFK_LAST_FROM || tally->to >= PFK_LAST_TO || tally->entry ||
                     tally->kind == PFK_TALLY_ACCESS))
        return add_wide(builder, tally);
    /* A note needs a name, and where it has no other it takes the function's. */
    uint32_t name = tally->target ? tally->target : builder->start->name;
    if (!pfk_is_counted(tally->kind))
        return pfk_builder_add(
            builder,
            pfk_note_key(tally->kind == PFK_TALLY_ENTRY ? PFK_NOTE_ENTRY : PFK_NOTE_EXTERN,
                         tally->from),
            tally->count, name);
    pfk_location location = pfk_flow_location(tag_of(tally), tally->from, tally->to);
    return add_line(builder, location, tally->count) &&
           (!tally->target ||
            pfk_builder_add(builder, pfk_key(1, PFK_LINE, location), tally->count, name)) &&
           (!tally->mispredictions || pfk_builder_add(builder, pfk_key(1, PFK_VTABLE, location),
                                                      tally->mispredictions, name));
}

pfk_tally pfk_tally_at(pfk_location location)
{
    unsigned tag = pfk_flow_tag_of(location);
    pfk_tally tally = {.from = location >> PFK_TO_BITS & PFK_LAST_FROM,
                       .to = location & PFK_LAST_TO};
    if (tag >= PFK_TAG_CALL) {
        tally.kind = PFK_TALLY_CALL;
        tally.from_foreign = (tag - PFK_TAG_CALL) & 1;
        tally.to_foreign = (tag - PFK_TAG_CALL) & 2;
    } else if (tag >= PFK_TAG_SAMPLE) {
        tally.kind = PFK_TALLY_SAMPLE;
        tally.from_foreign = tag - PFK_TAG_SAMPLE;
    }
    return tally;
}

bool pfk_has_unusual_tallies(const pfk_function *function)
{
    bool has = false;
    for (const pfk_record *record = pfk_head(function); record < pfk_end(function); record++)
        has |= pfk_flow_tag_of(pfk_location_of(record)) == PFK_TAG_NOTE ||
               pfk_tally_at(pfk_location_of(record)).from_foreign;
    return has;
}

void pfk_put_flow_location(pfk_buffer *out, uint32_t flags, pfk_location location)
{
    pfk_tally tally = pfk_tally_at(location);
    bool by_blocks = flags & PFK_BLOCKS;
    pfk_put_format(out, by_blocks ? "%" PRIu64 : "%" PRIx64, tally.from);
    if (tally.kind == PFK_TALLY_EDGE)
        pfk_put_format(out, by_blocks ? "->%" PRIu64 : "->%" PRIx64, tally.to);
    else if (tally.kind == PFK_TALLY_CALL && (by_blocks || tally.to))
        pfk_put_format(out, by_blocks ? "+%" PRIx64 : "=>%" PRIx64, tally.to);
}

int pfk_compare_tallies(const pfk_pool *pool, const pfk_tally *a, const pfk_tally *b)
{
    const uint64_t first[] = {a->kind, a->from, a->to, a->entry};
    const uint64_t second[] = {b->kind, b->from, b->to, b->entry};
    for (size_t i = 0; i < PFK_COUNT_OF(first); i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    if (a->target != b->target)
        return pfk_compare_names(pool, a->target, b->target);
    return (a->from_foreign - b->from_foreign) + 2 * (a->to_foreign - b->to_foreign);
}

static int compare_tallies(const void *a, const void *b, void *pool)
{
    return pfk_compare_tallies(pool, a, b);
}

void pfk_sort_tallies(const pfk_pool *pool, pfk_flow_body *body)
{
    pfk_tally *tallies = body->tallies.items;
    size_t count = body->tallies.count;
    if (!count)
        return;
    qsort_r(tallies, count, sizeof *tallies, compare_tallies, (void *)pool);
    pfk_tally *last = tallies;
    for (const pfk_tally *next = tallies + 1; next < tallies + count; next++) {
        if (pfk_compare_tallies(pool, last, next)) {
            *++last = *next;
            continue;
        }
        pfk_add_to(&last->count, next->count);
        pfk_add_to(&last->mispredictions, next->mispredictions);
    }
    body->tallies.count = (size_t)(last - tallies) + 1;
}

uint64_t *pfk_count_calls(const pfk_profile *profile)
{
    uint64_t *calls = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *calls);
    for (size_t i = 0; calls && i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        for (const pfk_record *call = pfk_head(function) + 1; call < pfk_end(function); call++) {
            pfk_tally tally = pfk_tally_at(pfk_location_of(call));
            if (pfk_kind_of(call) == PFK_LINE && call->name && !tally.to_foreign &&
                (!tally.to || profile->flags & PFK_BLOCKS))
                pfk_add_to(&calls[call->name], call->count);
        }
    }
    return calls;
}

bool pfk_add_unknown_caller(pfk_pool *pool, pfk_flow_body *unknown, uint32_t callee, uint64_t count)
{
    unknown->name = pfk_unknown_place(pool);
    pfk_tally call = {
        .count = count, .target = callee, .kind = PFK_TALLY_CALL, .from_foreign = true};
    return unknown->name && pfk_vec_push(&unknown->tallies, call);
}

static bool has_target(pfk_tally_kind kind)
{
    return kind == PFK_TALLY_CALL || kind == PFK_TALLY_ACCESS;
}

static bool unpack_wide(pfk_pool *pool, uint32_t name, pfk_tally *tally)
{
    pfk_error ignored;
    const pfk_interned *entry = pfk_name_entry(pool, name);
    pfk_cursor packed = pfk_cursor_over(entry->bytes, entry->size, 0, NULL, &ignored);
    uint64_t kind = pfk_next_packed(&packed);
    uint64_t foreign = pfk_next_packed(&packed);
    *tally = (pfk_tally){.kind = (pfk_tally_kind)PFK_MIN(kind, PFK_TALLY_ACCESS),
                         .from_foreign = foreign & 1,
                         .to_foreign = foreign & 2};
    tally->from = pfk_next_packed(&packed);
    tally->to = pfk_next_packed(&packed);
    tally->entry = (uint32_t)pfk_next_packed(&packed);
    return !has_target(tally->kind) ||
           (tally->target =
                pfk_intern_string(pool, (const char *)packed.at, pfk_cursor_left(&packed)));
}

bool pfk_rename_packed_targets(pfk_profile *profile, pfk_renamer *rename, void *context,
                               uint32_t *renamed)
{
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        for (const pfk_record *note = pfk_head(function); note < pfk_end(function); note++) {
            pfk_tally tally;
            uint32_t name;
            if (note->key != pfk_note_key(PFK_NOTE_WIDE_COUNT, 0))
                continue;
            if (!unpack_wide(profile->pool, note->name, &tally) ||
                !rename(context, tally.target, &name))
                return false;
            tally.target = name;
            if (name && !(renamed[note->name] = pack_wide(profile->pool, &tally)))
                return false;
        }
    }
    return true;
}

/* Sets `*counts` if the record is a tally, or its mispredictions. */
static bool unpack_record(pfk_pool *pool, const pfk_record *record, pfk_tally *tally, bool *counts)
{
    pfk_location location = pfk_location_of(record);
    bool is_note = pfk_kind_of(record) == PFK_VTABLE;
    bool is_mispredictions = is_note;
    *tally = pfk_tally_at(location);
    if (pfk_flow_tag_of(location) != PFK_TAG_NOTE) {
        tally->target = has_target(tally->kind) ? record->name : 0;
        *counts = is_note || has_target(tally->kind) == !!record->name;
    } else {
        uint64_t subject = tally->to;
        *counts = is_note && subject <= PFK_NOTE_WIDE_MISPREDICTIONS;
        is_mispredictions = subject == PFK_NOTE_WIDE_MISPREDICTIONS;
        *tally = (pfk_tally){.kind = subject == PFK_NOTE_ENTRY ? PFK_TALLY_ENTRY : PFK_TALLY_EXTERN,
                             .from = tally->from};
        if (*counts && subject >= PFK_NOTE_WIDE_COUNT && !unpack_wide(pool, record->name, tally))
            return false;
    }
    *(is_mispredictions ? &tally->mispredictions : &tally->count) = record->count;
    return true;
}

/* Records are in the order of tallies but for a few, and mispredictions come after all counts. */
bool pfk_unpack_tallies(pfk_pool *pool, const pfk_function *function, pfk_flow_body *body)
{
    if (!pfk_vec_reserve(&body->tallies, function->count))
        return false;
    pfk_tally *tallies = body->tallies.items;
    size_t count = 0;
    bool is_sorted = true;
    for (const pfk_record *record = pfk_head(function) + 1; record < pfk_end(function); record++) {
        bool counts;
        if (!unpack_record(pool, record, &tallies[count], &counts))
            return false;
        if (counts && count && is_sorted)
            is_sorted = pfk_compare_tallies(pool, &tallies[count - 1], &tallies[count]) < 0;
        count += counts;
    }
    body->tallies.count = count;
    if (!is_sorted)
        pfk_sort_tallies(pool, body);
    return true;
}
