/* The public calls of profkit/instr.h: looking into an instrumentation profile, and building one.
 */
#include "model/instr/draft.h"
#include "model/instr/listing.h"
#include "model/instr/sum.h"
#include "model/instr/traces.h"

typedef struct visiting {
    const pfk_profile *profile;
    pfk_instr_value_list sorted;
    PFK_VEC(pfk_instr_site_value) values;
} visiting;

static bool describe(visiting *job, const pfk_instr_record *record, pfk_instr_function *function)
{
    const pfk_instr_profile *body = job->profile->instr;
    const pfk_interned *name = pfk_name_entry(job->profile->pool, record->key.name);
    *function = (pfk_instr_function){name->bytes,
                                     name->size,
                                     record->key.hash,
                                     (pfk_pseudo)record->pseudo,
                                     pfk_instr_counters(body, record),
                                     record->key.counter_count,
                                     pfk_instr_bitmap(body, record),
                                     record->key.bitmap_size};
    job->values.count = 0;
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        function->site_counts[kind] = record->key.site_counts[kind];
        for (size_t site = 0; site < function->site_counts[kind]; site++) {
            if (!pfk_values_by_count(body, pfk_instr_sites(body, record, kind) + site,
                                     &job->sorted) ||
                !pfk_vec_reserve(&job->values, job->sorted.count))
                return false;
            for (size_t i = 0; i < job->sorted.count; i++)
                job->values.items[job->values.count++] =
                    (pfk_instr_site_value){(pfk_value_kind)kind, site, job->sorted.items[i].value,
                                           job->sorted.items[i].count};
        }
    }
    return true;
}

static bool list_named(const pfk_profile *profile, const char *name, pfk_ids *listing)
{
    const pfk_instr_profile *body = profile->instr;
    uint32_t id = pfk_interner_find(&profile->pool->names, PFK_NAME_STRING, name, strlen(name));
    for (uint32_t i = 0; id && i < body->records.count; i++)
        if (body->records.items[i].key.name == id && !pfk_vec_push(listing, i))
            return false;
    pfk_order_records(body, listing->items, listing->count, PFK_BY_HASH);
    return true;
}

bool pfk_instr_visit(const pfk_profile *profile, const char *name, pfk_instr_visitor *visit,
                     void *user, pfk_error *err)
{
    if (profile->family != &pfk_instr_family)
        return pfk_fail(err, PFK_E_ARGUMENT, "this is not an instrumentation profile");
    visiting job = {profile};
    pfk_ids listing = {0};
    bool ok =
        name ? list_named(profile, name, &listing) : pfk_instr_list(profile, PFK_BY_HASH, &listing);
    for (size_t i = 0; ok && i < listing.count; i++) {
        pfk_instr_function function;
        ok = describe(&job, &profile->instr->records.items[listing.items[i]], &function);
        if (ok && !visit(user, &function, job.values.items, job.values.count))
            break;
    }
    free(listing.items);
    free(job.sorted.items);
    free(job.values.items);
    return ok || pfk_fail_memory(err);
}

const uint8_t *pfk_instr_binary_id(const pfk_profile *profile, size_t index, size_t *size)
{
    if (profile->family != &pfk_instr_family || index >= profile->instr->binary_ids.count)
        return NULL;
    *size = profile->instr->binary_ids.items[index].size;
    return profile->instr->binary_ids.items[index].bytes;
}

const uint64_t *pfk_instr_trace_at(const pfk_profile *profile, size_t index, size_t *length,
                                   uint64_t *weight)
{
    if (profile->family != &pfk_instr_family || index >= profile->instr->traces.count)
        return NULL;
    const pfk_instr_trace *trace = &profile->instr->traces.items[index];
    *length = trace->length;
    *weight = trace->weight;
    return trace->guids;
}

struct pfk_instr_builder {
    pfk_profile *profile;
};

bool pfk_instr_builder_new(uint32_t flags, pfk_instr_builder **builder, pfk_error *err)
{
    *builder = NULL;
    if (flags & ~(uint32_t)PFK_INSTR_FLAGS || (flags & PFK_CS_RECORDS && !(flags & PFK_IR_LEVEL)))
        return pfk_fail(err, PFK_E_ARGUMENT, "an instrumentation profile cannot have these flags");
    pfk_profile *profile = pfk_profile_new(&pfk_instr_family, NULL);
    *builder = profile ? malloc(sizeof **builder) : NULL;
    if (!*builder) {
        pfk_profile_free(profile);
        return pfk_fail_memory(err);
    }
    profile->flags |= flags;
    (*builder)->profile = profile;
    return true;
}

static bool check_function(const pfk_instr_function *function, const pfk_instr_site_value *values,
                           size_t value_count, pfk_error *err)
{
    if (!function->name || !function->counter_count || function->pseudo > PFK_PSEUDO_HOT)
        return pfk_fail(err, PFK_E_ARGUMENT, "a record needs a name, and at least one counter");
    if (function->counters[0] > (function->pseudo ? 0 : PFK_INSTR_MAX_COUNT))
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "a record's first counter is at most 2^64-3, and 0 in a pseudo record");
    size_t largest = PFK_MAX(function->counter_count, PFK_MAX(function->bitmap_size, value_count));
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        largest = PFK_MAX(largest, function->site_counts[kind]);
    if (function->name_size > PFK_MAX_NAME_SIZE || largest > UINT32_MAX)
        return pfk_fail(err, PFK_E_LIMIT, "a record's name or one of its arrays is too long");
    for (size_t i = 0; i < value_count; i++)
        if (values[i].kind >= PFK_VALUE_KINDS ||
            values[i].site >= function->site_counts[values[i].kind])
            return pfk_fail(err, PFK_E_ARGUMENT, "a value is for a site that its record lacks");
    return true;
}

/* A counting sort of the values by site. */
static bool add_values(pfk_instr_profile *body, const pfk_instr_record *record,
                       const pfk_instr_site_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pfk_instr_sites(body, record, values[i].kind)[values[i].site].count++;
    const pfk_instr_site *end = pfk_instr_sites(body, record, PFK_VALUE_KINDS);
    for (pfk_instr_site *site = pfk_instr_sites(body, record, 0); site < end; site++) {
        if (!pfk_instr_fill_site(body, site, site->count))
            return false;
        site->count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        pfk_instr_site *site = pfk_instr_sites(body, record, values[i].kind) + values[i].site;
        pfk_instr_values(body, site)[site->count++] =
            (pfk_instr_value){values[i].value, values[i].count};
    }
    return true;
}

bool pfk_instr_builder_add(pfk_instr_builder *builder, const pfk_instr_function *function,
                           const pfk_instr_site_value *values, size_t value_count, pfk_error *err)
{
    if (!check_function(function, values, value_count, err))
        return false;
    pfk_instr_profile *body = builder->profile->instr;
    pfk_instr_key key = {
        function->hash,
        pfk_intern_string(builder->profile->pool, function->name, function->name_size),
        (uint32_t)function->counter_count, (uint32_t)function->bitmap_size};
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        key.site_counts[kind] = (uint32_t)function->site_counts[kind];
    pfk_instr_record *record = key.name ? pfk_instr_append(body, &key) : NULL;
    if (!record)
        return pfk_fail_memory(err);
    record->pseudo = function->pseudo;
    memcpy(pfk_instr_counters(body, record), function->counters,
           key.counter_count * sizeof(uint64_t));
    if (key.bitmap_size)
        memcpy(pfk_instr_bitmap(body, record), function->bitmap, key.bitmap_size);
    if (pfk_instr_is_cs(builder->profile, record))
        builder->profile->flags |= PFK_CS_RECORDS;
    return add_values(body, record, values, value_count) || pfk_fail_memory(err);
}

bool pfk_instr_builder_add_binary_id(pfk_instr_builder *builder, const uint8_t *id, size_t size,
                                     pfk_error *err)
{
    if (!size || size > PFK_MAX_BINARY_ID_SIZE)
        return pfk_fail(err, PFK_E_ARGUMENT, "a binary ID has 1 to %d bytes",
                        PFK_MAX_BINARY_ID_SIZE);
    return pfk_instr_add_binary_id(builder->profile->instr, id, size) || pfk_fail_memory(err);
}

bool pfk_instr_builder_add_trace(pfk_instr_builder *builder, const uint64_t *guids, size_t length,
                                 uint64_t weight, pfk_error *err)
{
    if (!length)
        return pfk_fail(err, PFK_E_ARGUMENT, "a trace has at least one function");
    pfk_instr_trace *trace = pfk_instr_add_trace(builder->profile->instr, length, weight);
    if (!trace)
        return pfk_fail_memory(err);
    memcpy(trace->guids, guids, length * sizeof *guids);
    builder->profile->instr->traces_seen++;
    builder->profile->flags |= PFK_TEMPORAL;
    return true;
}

bool pfk_instr_builder_finish(pfk_instr_builder *builder, pfk_profile **profile, pfk_error *err)
{
    bool ok = pfk_instr_fold(builder->profile);
    *profile = ok ? builder->profile : NULL;
    if (ok)
        builder->profile = NULL;
    pfk_instr_builder_free(builder);
    return ok || pfk_fail_memory(err);
}

void pfk_instr_builder_free(pfk_instr_builder *builder)
{
    if (builder)
        pfk_profile_free(builder->profile);
    free(builder);
}
