/* Copying, dropping and renaming records. */
#include "model/instr/rewrite.h"

#include "base/memory/table.h"
#include "model/instr/listing.h"
#include "model/instr/sum.h"
#include "model/instr/traces.h"
#include "model/scale.h"

#define copy_vec(copy, vec)                                                                        \
    (pfk_vec_reserve(copy, (vec)->count) &&                                                        \
     (!((copy)->count = (vec)->count) ||                                                           \
      memcpy((copy)->items, (vec)->items, (vec)->count * sizeof *(vec)->items)))

/* `renamed` has 0 for a name that stays. */
static void rename_list(pfk_ids *names, const uint32_t *renamed)
{
    for (size_t i = 0; i < names->count; i++)
        names->items[i] = renamed[names->items[i]] ? renamed[names->items[i]] : names->items[i];
}

static void rename_ids(pfk_instr_profile *body, const uint32_t *renamed)
{
    for (size_t i = 0; i < body->records.count; i++) {
        rename_list(&(pfk_ids){&body->records.items[i].key.name, 1}, renamed);
        body->records.items[i].guid = 0;
    }
    rename_list(&body->vtable_names, renamed);
    rename_list(&body->other_names, renamed);
}

bool pfk_instr_copy(pfk_profile *copy, const pfk_profile *profile, const uint32_t *names)
{
    pfk_instr_profile *to = copy->instr;
    const pfk_instr_profile *from = profile->instr;
    if (!copy_vec(&to->records, &from->records) || !copy_vec(&to->counters, &from->counters) ||
        !copy_vec(&to->fractions, &from->fractions) || !copy_vec(&to->bitmaps, &from->bitmaps) ||
        !copy_vec(&to->sites, &from->sites) || !copy_vec(&to->values, &from->values) ||
        !copy_vec(&to->binary_ids, &from->binary_ids) ||
        !copy_vec(&to->vtable_names, &from->vtable_names) ||
        !copy_vec(&to->other_names, &from->other_names))
        return false;
    for (size_t i = 0; i < from->traces.count; i++) {
        const pfk_instr_trace *original = &from->traces.items[i];
        pfk_instr_trace *trace = pfk_instr_add_trace(to, original->length, original->weight);
        if (!trace)
            return false;
        memcpy(trace->guids, original->guids, original->length * sizeof *trace->guids);
        trace->rank = original->rank;
        trace->takes_weight = original->takes_weight;
    }
    to->traces_seen = from->traces_seen;
    to->has_max_traces = from->has_max_traces;
    to->max_traces = from->max_traces;
    to->traces_are_joined = from->traces_are_joined;
    to->lost_names = from->lost_names;
    to->bitmap_layouts = from->bitmap_layouts;
    to->had_memprof = from->had_memprof;
    to->cut_sites = from->cut_sites;
    pfk_instr_note_versions(to, from->hash_versions, from->oldest_raw_version);
    if (names)
        rename_ids(to, names);
    return true;
}

/* Move `count` items from `*start` down to the end of what is kept of their array. */
#define keep_items(vec, start, length, kept)                                                       \
    ((length) ? memmove((vec)->items + *(kept), (vec)->items + *(start),                           \
                        (length) * sizeof *(vec)->items)                                           \
              : NULL,                                                                              \
     *(start) = (uint32_t)*(kept), *(kept) += (length))

void pfk_instr_drop(pfk_profile *profile, const bool *dropped)
{
    pfk_instr_profile *body = profile->instr;
    size_t records = 0;
    size_t counters = 0;
    size_t bitmaps = 0;
    size_t sites = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_instr_record record = body->records.items[i];
        /* Call targets and traces may still need its name. */
        if (dropped[i] && (body->values.count || body->traces.count))
            body->lost_names |= !pfk_vec_push(&body->other_names, record.key.name);
        if (dropped[i])
            continue;
        if (body->fractions.count)
            memmove(body->fractions.items + counters, body->fractions.items + record.counters,
                    record.key.counter_count * sizeof *body->fractions.items);
        keep_items(&body->counters, &record.counters, record.key.counter_count, &counters);
        keep_items(&body->bitmaps, &record.bitmap, record.key.bitmap_size, &bitmaps);
        keep_items(&body->sites, &record.sites, pfk_instr_site_count(&record.key), &sites);
        body->records.items[records++] = record;
    }
    body->records.count = records;
    body->counters.count = counters;
    body->fractions.count = body->fractions.count ? counters : 0;
    body->bitmaps.count = bitmaps;
    body->sites.count = sites;
}

/* Map (1, old GUID) to the new GUID, for the renamed among `count` names. */
static bool note_guids(pfk_table *guids, const pfk_pool *pool, const uint32_t *names, size_t count,
                       const uint32_t *renamed)
{
    for (size_t i = 0; i < count; i++) {
        if (!renamed[names[i]])
            continue;
        uint64_t *guid = pfk_table_at(guids, 1, pfk_name_guid(pool, names[i]));
        if (!guid)
            return false;
        *guid = pfk_name_guid(pool, renamed[names[i]]);
    }
    return true;
}

static void follow(const pfk_table *guids, uint64_t *guid)
{
    const uint64_t *renamed = pfk_table_find(guids, 1, *guid);
    *guid = renamed ? *renamed : *guid;
}

/* Targets that get one name add up. Unknown ones stay apart. */
static void rename_targets(pfk_instr_profile *body, pfk_instr_site *site, const pfk_table *guids,
                           bool *saturated)
{
    pfk_instr_value *values = pfk_instr_values(body, site);
    size_t kept = 0;
    bool has_changed = false;
    for (size_t i = 0; i < site->count; i++) {
        pfk_instr_value value = values[i];
        follow(guids, &value.value);
        has_changed |= value.value != values[i].value;
        size_t same = has_changed && value.value ? 0 : kept;
        while (same < kept && values[same].value != value.value)
            same++;
        if (same == kept)
            values[kept++] = value;
        else
            *saturated |= !pfk_add_count(&values[same].count, &values[same].fraction, value.count,
                                         value.fraction);
    }
    site->count = (uint32_t)kept;
    site->is_sorted &= !has_changed;
}

bool pfk_instr_rename(pfk_profile *profile, const uint32_t *renamed, unsigned threads)
{
    (void)threads;
    pfk_instr_profile *body = profile->instr;
    const pfk_pool *pool = profile->pool;
    pfk_table guids = {0};
    bool ok =
        note_guids(&guids, pool, body->vtable_names.items, body->vtable_names.count, renamed) &&
        note_guids(&guids, pool, body->other_names.items, body->other_names.count, renamed);
    for (size_t i = 0; ok && i < body->records.count; i++)
        ok = note_guids(&guids, pool, &body->records.items[i].key.name, 1, renamed);
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_instr_record *record = &body->records.items[i];
        for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
            for (size_t j = 0; kind != PFK_VALUE_MEMOP_SIZE && j < record->key.site_counts[kind];
                 j++)
                rename_targets(body, pfk_instr_sites(body, record, kind) + j, &guids,
                               &profile->saturated);
    }
    for (size_t i = 0; ok && i < body->traces.count; i++)
        for (size_t j = 0; j < body->traces.items[i].length; j++)
            follow(&guids, &body->traces.items[i].guids[j]);
    free(guids.entries);
    if (ok)
        rename_ids(body, renamed);
    return ok && pfk_instr_fold(profile);
}

/* Only names with several records are looked at closely. */
static bool find_variant(const pfk_profile *profile, bool *has_variant)
{
    const pfk_instr_profile *body = profile->instr;
    uint8_t *uses = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *uses);
    for (size_t i = 0; uses && i < body->records.count; i++)
        uses[body->records.items[i].key.name] = uses[body->records.items[i].key.name] ? 2 : 1;
    pfk_table seen = {0};
    bool ok = uses;
    *has_variant = false;
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_instr_key *key = &body->records.items[i].key;
        if (uses[key->name] < 2)
            continue;
        uint64_t *count = pfk_table_at(&seen, key->name, key->hash);
        ok = count;
        *has_variant |= count && (*count)++;
    }
    free(uses);
    free(seen.entries);
    return ok;
}

bool pfk_instr_list_variants(const pfk_profile *profile, pfk_ids *variants)
{
    bool has_variant;
    pfk_ids listing = {0};
    bool ok = find_variant(profile, &has_variant) &&
              (!has_variant || pfk_instr_list(profile, PFK_BY_HASH, &listing));
    const pfk_instr_record *records = profile->instr->records.items;
    for (size_t start = 0, end = 0; ok && start < listing.count; start = end) {
        const pfk_instr_key *key = &records[listing.items[start]].key;
        while (end < listing.count && records[listing.items[end]].key.name == key->name &&
               records[listing.items[end]].key.hash == key->hash)
            end++;
        for (size_t i = start; ok && end - start > 1 && i < end; i++)
            ok = pfk_vec_push(variants, listing.items[i]);
    }
    free(listing.items);
    return ok;
}
