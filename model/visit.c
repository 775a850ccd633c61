/* The public walk over a profile. */
#include "model/listing.h"

static pfk_entry entry_of(const pfk_pool *pool, const pfk_record *record)
{
    pfk_meta meta = pfk_meta_of(pool, record);
    pfk_entry entry = {
        .kind = record->name ? PFK_ENTRY_TARGET : PFK_ENTRY_LINE,
        .depth = (uint32_t)pfk_depth_of(record),
        .line = pfk_line_of(pfk_location_of(record)),
        .discriminator = pfk_discriminator_of(pfk_location_of(record)),
        .name = pfk_public_name(pool, record->name),
        .count = record->count,
        .checksum = meta.checksum,
        .attributes = meta.attributes,
    };
    if (pfk_kind_of(record) == PFK_VTABLE)
        entry.kind = PFK_ENTRY_VTABLE;
    if (pfk_is_node(record))
        entry.kind = entry.depth ? PFK_ENTRY_INLINEE : PFK_ENTRY_FUNCTION;
    if (entry.kind == PFK_ENTRY_FUNCTION)
        entry.head = record[1].count;
    return entry;
}

static bool visit_function(const pfk_pool *pool, const pfk_function *function, pfk_visitor *visit,
                           void *user)
{
    pfk_frames frames = pfk_context_frames(pool, function->context);
    for (const pfk_frame *frame = frames.items; frame + 1 < frames.items + frames.count; frame++) {
        pfk_entry entry = {.kind = PFK_ENTRY_CALLER,
                           .line = frame->line,
                           .discriminator = frame->discriminator,
                           .name = pfk_public_name(pool, frame->name)};
        if (!visit(user, &entry))
            return false;
    }
    for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
        pfk_entry entry = entry_of(pool, record);
        if (record != pfk_head(function) && !visit(user, &entry))
            return false;
    }
    return true;
}

bool pfk_profile_visit(const pfk_profile *profile, pfk_visitor *visit, void *user, pfk_error *err)
{
    pfk_usage usage;
    pfk_listing listing = {0};
    pfk_ids symbols = {0};
    bool ok = pfk_usage_of(profile, &usage) && pfk_listing_of(profile, &usage, 0, &listing) &&
              pfk_sorted_names(profile->pool, &usage, PFK_AS_SYMBOL, &symbols);
    bool going = ok;
    for (size_t i = 0; going && i < profile->functions.count; i++)
        going = visit_function(profile->pool, &profile->functions.items[listing.by_total[i]], visit,
                               user);
    for (size_t i = 0; going && i < symbols.count; i++)
        going = visit(user, &(pfk_entry){.kind = PFK_ENTRY_SYMBOL,
                                         .name = pfk_public_name(profile->pool, symbols.items[i])});
    free(symbols.items);
    pfk_listing_free(&listing);
    pfk_usage_free(&usage);
    return ok || pfk_fail_memory(err);
}
