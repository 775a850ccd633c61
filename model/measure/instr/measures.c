/*
 * The instrumentation family's row in the table of measures. A location is a counter or an indirect
 * call site. It includes some bits of its record's hash, because the counters of records with
 * different hashes have nothing to do with each other.
 */
#include "model/instr/guids.h"
#include "model/measure/flat.h"

#define CALL_SITE (1ULL << 32)
#define IN_CS_RECORD (1ULL << 33)

enum {
    HASH_SHIFT = 34,
    HASH_BITS = 62 - HASH_SHIFT,
};

static pfk_location first_location(const pfk_profile *profile, const pfk_instr_record *record)
{
    uint64_t hash = htole64(record->key.hash);
    return pfk_hash(&hash, sizeof hash) >> (64 - HASH_BITS) << HASH_SHIFT |
           (pfk_instr_is_cs(profile, record) ? IN_CS_RECORD : 0);
}

/* Only the counters. Naming call targets takes an index, so visit_stacks() adds those. */
static bool list_counts(const pfk_profile *profile, size_t index, pfk_located_counts *counts)
{
    const pfk_instr_record *record = &profile->instr->records.items[index];
    const uint64_t *counters = pfk_instr_counters(profile->instr, record);
    if (!pfk_vec_reserve(counts, record->key.counter_count))
        return false;
    pfk_location first = first_location(profile, record);
    for (uint32_t i = 0; i < record->key.counter_count; i++)
        counts->items[counts->count++] = (pfk_located_count){first + i, counters[i]};
    return true;
}

typedef struct walker {
    const pfk_profile *profile;
    const pfk_stack_walk *walk;
    pfk_guid_index names;
    pfk_located_counts counts;
} walker;

/* Targets without a name are left out. */
static bool visit_with_counts(void *context, const pfk_stack *bare)
{
    walker *job = context;
    const pfk_instr_profile *body = job->profile->instr;
    const pfk_instr_record *record = &body->records.items[bare->function];
    const pfk_instr_site *sites = pfk_instr_sites(body, record, PFK_VALUE_CALL_TARGET);
    job->counts.count = 0;
    bool ok = list_counts(job->profile, bare->function, &job->counts);
    for (uint32_t site = 0; site < record->key.site_counts[PFK_VALUE_CALL_TARGET]; site++) {
        pfk_location at = first_location(job->profile, record) | CALL_SITE | site;
        for (uint32_t i = 0; ok && i < sites[site].count; i++) {
            const pfk_instr_value *target = &pfk_instr_values(body, &sites[site])[i];
            uint32_t callee = pfk_name_of_guid(&job->names, target->value);
            ok = !callee ||
                 pfk_vec_push(&job->counts, (pfk_located_count){at, target->count, callee});
        }
    }
    pfk_stack stack = *bare;
    stack.counts = job->counts.items;
    stack.count = job->counts.count;
    return ok && job->walk->visit(job->walk->context, &stack);
}

static bool visit_stacks(const pfk_profile *profile, const pfk_stack_walk *walk)
{
    if (!walk->with_counts || !profile->instr->values.count)
        return pfk_visit_flat_stacks(profile, walk);
    walker job = {profile, walk};
    bool ok = pfk_index_profile_names(&job.names, profile) &&
              pfk_visit_flat_stacks(
                  profile, &(pfk_stack_walk){visit_with_counts, &job, .in_order = walk->in_order});
    free(job.names.slots);
    free(job.counts.items);
    return ok;
}

static uint64_t index_of(pfk_location location)
{
    return (uint32_t)location;
}

/* Such as "3", "call 0" or "cs 3". */
static void put_location(pfk_buffer *out, uint32_t flags, pfk_location location)
{
    (void)flags;
    pfk_put_string(out, location & IN_CS_RECORD ? "cs " : "");
    pfk_put_number(out, location & CALL_SITE ? "call " : "", index_of(location));
}

const pfk_family_measures pfk_instr_measures = {
    .unit = "count",
    .list_counts = list_counts,
    .visit_stacks = visit_stacks,
    PFK_FLAT_MEASURES,
    .put_location = put_location,
    .line_number = index_of,
};
