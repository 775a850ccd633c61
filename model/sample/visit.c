/* The entries of a sample profile, for pfk_profile_visit(). */
#include "model/sample/profile.h"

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

bool pfk_visit_sample_function(const pfk_profile *profile, size_t index, pfk_visitor *visit,
                               void *user)
{
    const pfk_pool *pool = profile->pool;
    const pfk_function *function = &profile->sample->functions.items[index];
    pfk_frames frames = pfk_context_frames(pool, function->context);
    bool goes_on = true;
    for (const pfk_frame *frame = frames.items; goes_on && frame + 1 < frames.items + frames.count;
         frame++)
        goes_on = visit(user, &(pfk_entry){.kind = PFK_ENTRY_CALLER,
                                           .line = frame->line,
                                           .discriminator = frame->discriminator,
                                           .name = pfk_public_name(pool, frame->name)});
    for (const pfk_record *record = function->records; goes_on && record < pfk_end(function);
         record++) {
        if (record == pfk_head(function))
            continue;
        pfk_entry entry = entry_of(pool, record);
        goes_on = visit(user, &entry);
    }
    return goes_on;
}

bool pfk_visit_symbols(const pfk_profile *profile, pfk_visitor *visit, void *user)
{
    const pfk_ids *own = &profile->sample->symbols;
    pfk_ids symbols = {0};
    bool ok =
        pfk_vec_append(&symbols, own->items, own->count) && pfk_sort_names(profile->pool, &symbols);
    for (size_t i = 0; ok && i < symbols.count; i++)
        if ((!i || symbols.items[i] != symbols.items[i - 1]) &&
            !visit(user, &(pfk_entry){PFK_ENTRY_SYMBOL,
                                      .name = pfk_public_name(profile->pool, symbols.items[i])}))
            break;
    free(symbols.items);
    return ok;
}
