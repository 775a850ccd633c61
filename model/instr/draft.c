/* Making a record piece by piece. */
#include "model/instr/draft.h"

/* A record that ends where the next has to start. */
static pfk_instr_record latest(const pfk_instr_profile *body)
{
    return body->records.count ? body->records.items[body->records.count - 1]
                               : (pfk_instr_record){0};
}

size_t pfk_drafted_counters(const pfk_record_draft *draft)
{
    pfk_instr_record before = latest(draft->body);
    return draft->body->counters.count - before.counters - before.key.counter_count;
}

pfk_instr_record *pfk_finish_record(pfk_record_draft *draft, uint32_t name, uint64_t hash)
{
    pfk_instr_profile *body = draft->body;
    pfk_instr_record before = latest(body);
    pfk_instr_record record = {.key = {hash, name, (uint32_t)pfk_drafted_counters(draft)},
                               .counters = before.counters + before.key.counter_count,
                               .bitmap = before.bitmap + before.key.bitmap_size,
                               .sites = (uint32_t)body->sites.count,
                               .rank = body->records.count};
    record.key.bitmap_size = (uint32_t)(body->bitmaps.count - record.bitmap);
    if (body->counters.count > UINT32_MAX || body->bitmaps.count > UINT32_MAX ||
        !pfk_instr_reserve(body, 1, 0, 0,
                           draft->sites[0].count + draft->sites[1].count + draft->sites[2].count))
        return NULL;
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        for (size_t i = 0; i < draft->sites[kind].count; i++)
            body->sites.items[body->sites.count++] = draft->sites[kind].items[i];
        record.key.site_counts[kind] = (uint32_t)draft->sites[kind].count;
        draft->sites[kind].count = 0;
    }
    pfk_instr_take_mark(body, &record);
    body->records.items[body->records.count] = record;
    return &body->records.items[body->records.count++];
}

void pfk_record_draft_free(pfk_record_draft *draft)
{
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        free(draft->sites[kind].items);
}

bool pfk_name_target(pfk_profile *profile, bool is_vtable, const char *name, size_t size,
                     uint64_t *guid)
{
    uint32_t id = pfk_intern_string(profile->pool, name, size);
    pfk_ids *names = is_vtable ? &profile->instr->vtable_names : &profile->instr->other_names;
    *guid = pfk_guid_of(name, size);
    return id && pfk_vec_push(names, id);
}
