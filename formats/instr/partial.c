/* Saving and loading the body of an unfinished merge, with its fractions, ranks and variants. */
#include "formats/instr/partial.h"

#include "formats/instr/versions.h"
#include "formats/partial/names.h"
#include "model/instr/draft.h"
#include "model/instr/listing.h"
#include "model/instr/traces.h"

enum fact {
    HAS_FRACTIONS = 1,
    TRACES_ARE_JOINED = 2,
    HAD_MEMPROF = 4,
    HAS_CUT_SITES = 8,
    HAS_OLD_BITMAPS = 16,
    ALL_FACTS = 31,
};

static void put_names(pfk_buffer *out, const pfk_pool *pool, const pfk_ids *names)
{
    pfk_ids sorted;
    out->failed |= !pfk_copy_sorted_names(pool, names, &sorted);
    pfk_put_name_table(out, pool, &sorted);
    free(sorted.items);
}

static void put_record(pfk_buffer *out, const pfk_instr_profile *body,
                       const pfk_instr_record *record, size_t name_index)
{
    const pfk_instr_key *key = &record->key;
    bool has_fractions = body->fractions.count;
    pfk_put_ulebs(out, name_index, key->hash, record->rank, record->pseudo, key->counter_count);
    for (size_t i = record->counters; i < record->counters + (size_t)key->counter_count; i++) {
        pfk_put_uleb(out, body->counters.items[i]);
        if (has_fractions)
            pfk_put_uleb(out, body->fractions.items[i]);
    }
    pfk_put_uleb(out, key->bitmap_size);
    pfk_put_bytes(out, pfk_instr_bitmap(body, record), key->bitmap_size);
    const pfk_instr_site *site = pfk_instr_sites(body, record, 0);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        pfk_put_uleb(out, key->site_counts[kind]);
        for (size_t i = 0; i < key->site_counts[kind]; i++, site++) {
            pfk_put_uleb(out, site->count);
            const pfk_instr_value *values = pfk_instr_values(body, site);
            for (size_t j = 0; j < site->count; j++) {
                pfk_put_ulebs(out, values[j].value, values[j].count);
                if (has_fractions)
                    pfk_put_uleb(out, values[j].fraction);
            }
        }
    }
}

static void put_records(pfk_buffer *out, const pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    pfk_ids listing;
    pfk_ids names = {0};
    out->failed |= !pfk_instr_list(profile, PFK_BY_HASH, &listing);
    for (size_t i = 0; i < listing.count; i = pfk_instr_name_end(body, &listing, i))
        out->failed |= !pfk_vec_push(&names, body->records.items[listing.items[i]].key.name);
    pfk_put_name_table(out, profile->pool, &names);
    pfk_put_uleb(out, listing.count);
    for (size_t i = 0, name = 0; !out->failed && i < listing.count; i++) {
        const pfk_instr_record *record = &body->records.items[listing.items[i]];
        name += record->key.name != names.items[name];
        put_record(out, body, record, name);
    }
    free(listing.items);
    free(names.items);
}

bool pfk_save_instr(const pfk_writer *writer, pfk_error *err)
{
    const pfk_instr_profile *body = writer->profile->instr;
    pfk_buffer out = {0};
    unsigned facts = (body->fractions.count ? HAS_FRACTIONS : 0) |
                     (body->traces_are_joined ? TRACES_ARE_JOINED : 0) |
                     (body->had_memprof ? HAD_MEMPROF : 0) | (body->cut_sites ? HAS_CUT_SITES : 0);
    facts |= pfk_bitmap_layouts(body) == PFK_BITMAPS_OF_LLVM_18 ? HAS_OLD_BITMAPS : 0;
    pfk_put_ulebs(&out, facts, body->hash_versions.oldest, body->hash_versions.newest,
                  body->oldest_raw_version);
    put_records(&out, writer->profile);
    put_names(&out, writer->pool, &body->vtable_names);
    put_names(&out, writer->pool, &body->other_names);
    pfk_put_uleb(&out, body->binary_ids.count);
    for (size_t i = 0; i < body->binary_ids.count; i++) {
        pfk_put_uleb(&out, body->binary_ids.items[i].size);
        pfk_put_bytes(&out, body->binary_ids.items[i].bytes, body->binary_ids.items[i].size);
    }
    pfk_put_ulebs(&out, body->traces_seen, body->traces.count);
    for (size_t i = 0; i < body->traces.count; i++) {
        const pfk_instr_trace *trace = &body->traces.items[i];
        pfk_put_ulebs(&out, trace->weight, trace->rank, trace->length);
        for (size_t j = 0; j < trace->length; j++)
            pfk_put_u64(&out, trace->guids[j]);
    }
    bool ok = pfk_output_drain(writer->output, &out, err);
    pfk_buffer_free(&out);
    return ok;
}

typedef struct loading {
    pfk_cursor *in;
    pfk_record_draft draft;
    pfk_ids names;
    bool has_fractions;
} loading;

static bool take_counts(const loading *job, uint64_t *count, uint64_t *fraction)
{
    *fraction = 0;
    return pfk_take_uleb(job->in, "a count", count) &&
           (!job->has_fractions || pfk_take_uleb(job->in, "a fraction", fraction));
}

static bool take_positive_count(pfk_cursor *in, const char *what, size_t item_size, size_t *count)
{
    const uint8_t *start = in->at;
    return pfk_take_count(in, what, item_size, count) &&
           (*count || pfk_cursor_fail(in, start, PFK_E_MALFORMED, "%s is 0", what));
}

static bool take_counters(loading *job, uint64_t highest_first)
{
    pfk_instr_profile *body = job->draft.body;
    size_t count;
    if (!take_positive_count(job->in, "the number of counters", 1, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *start = job->in->at;
        uint64_t counter;
        uint64_t fraction;
        if (!take_counts(job, &counter, &fraction) ||
            (!i && !pfk_check_below(job->in, start, "a first counter", highest_first + 1, counter)))
            return false;
        if (!pfk_vec_push(&body->counters, counter) ||
            (job->has_fractions && !pfk_vec_push(&body->fractions, fraction)))
            return pfk_fail_memory(job->in->err);
    }
    return true;
}

static bool take_sites(loading *job, unsigned kind)
{
    size_t sites;
    if (!pfk_take_count(job->in, "the number of sites", 1, &sites))
        return false;
    for (size_t values; sites; sites--) {
        if (!pfk_take_count(job->in, "the number of values", 2, &values) ||
            !(pfk_draft_site(&job->draft, kind) || pfk_fail_memory(job->in->err)))
            return false;
        for (pfk_instr_value value; values; values--)
            if (!pfk_take_uleb(job->in, "a value", &value.value) ||
                !take_counts(job, &value.count, &value.fraction) ||
                !(pfk_draft_value(&job->draft, kind, value) || pfk_fail_memory(job->in->err)))
                return false;
    }
    return true;
}

static bool take_record(loading *job)
{
    pfk_cursor *in = job->in;
    uint32_t name;
    uint64_t hash;
    uint64_t rank;
    uint64_t pseudo;
    size_t bitmap_size;
    if (!pfk_take_name_index(in, "a function's name", &job->names, &name) ||
        !pfk_take_uleb(in, "a hash", &hash) || !pfk_take_uleb(in, "a rank", &rank) ||
        !pfk_take_below(in, "the kind of a pseudo record", PFK_PSEUDO_HOT + 1, &pseudo) ||
        !take_counters(job, pseudo ? 0 : PFK_INSTR_MAX_COUNT) ||
        !pfk_take_count(in, "the size of a bitmap", 1, &bitmap_size))
        return false;
    for (; bitmap_size; bitmap_size--)
        if (!pfk_vec_push(&job->draft.body->bitmaps, *in->at++))
            return pfk_fail_memory(in->err);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        if (!take_sites(job, kind))
            return false;
    pfk_instr_record *record = pfk_finish_record(&job->draft, name, hash);
    if (!record)
        return pfk_fail_memory(in->err);
    record->rank = rank;
    record->pseudo = (uint32_t)pseudo;
    return true;
}

static bool take_facts(loading *job, const pfk_profile *profile)
{
    pfk_instr_profile *body = profile->instr;
    pfk_cursor *in = job->in;
    const uint8_t *start = in->at;
    uint64_t facts;
    uint64_t oldest;
    uint64_t newest;
    uint64_t raw;
    if (!pfk_take_below(in, "the word of facts", ALL_FACTS + 1, &facts) ||
        !pfk_take_uleb(in, "a hash version", &oldest) ||
        !pfk_take_uleb(in, "a hash version", &newest) ||
        !pfk_take_below(in, "the raw version", UINT8_MAX + 1, &raw))
        return false;
    if (((oldest || newest) &&
         !(pfk_is_hash_version(oldest) && pfk_is_hash_version(newest) && oldest <= newest)) ||
        (profile->flags & PFK_CS_RECORDS && !(profile->flags & PFK_IR_LEVEL)))
        return pfk_cursor_fail(in, start, PFK_E_MALFORMED,
                               "the flags or hash versions make no sense");
    job->has_fractions = facts & HAS_FRACTIONS;
    body->traces_are_joined = facts & TRACES_ARE_JOINED;
    body->bitmap_layouts = facts & HAS_OLD_BITMAPS ? PFK_BITMAPS_OF_LLVM_18 : 0;
    body->had_memprof = facts & HAD_MEMPROF;
    body->cut_sites = !!(facts & HAS_CUT_SITES);
    pfk_instr_note_versions(body, (pfk_hash_versions){(uint8_t)oldest, (uint8_t)newest},
                            (unsigned)raw);
    return true;
}

static bool take_binary_ids(pfk_cursor *in, pfk_instr_profile *body)
{
    size_t count;
    if (!pfk_take_count(in, "the number of binary IDs", 2, &count))
        return false;
    for (size_t size; count; count--, in->at += size) {
        const uint8_t *start = in->at;
        if (!take_positive_count(in, "the size of a binary ID", 1, &size) ||
            !pfk_check_below(in, start, "the size of a binary ID", PFK_MAX_BINARY_ID_SIZE + 1,
                             size) ||
            !(pfk_instr_add_binary_id(body, in->at, size) || pfk_fail_memory(in->err)))
            return false;
    }
    return true;
}

static bool take_traces(pfk_cursor *in, pfk_instr_profile *body)
{
    size_t count;
    if (!pfk_take_uleb(in, "the number of traces seen", &body->traces_seen) ||
        !pfk_take_count(in, "the number of traces", sizeof(uint64_t), &count))
        return false;
    body->traces_seen = PFK_MAX(body->traces_seen, count);
    for (; count; count--) {
        uint64_t weight;
        uint64_t rank;
        size_t length;
        if (!pfk_take_uleb(in, "a trace's weight", &weight) ||
            !pfk_take_uleb(in, "a rank", &rank) ||
            !take_positive_count(in, "a trace's length", sizeof(uint64_t), &length))
            return false;
        pfk_instr_trace *trace = pfk_instr_add_trace(body, length, weight);
        if (!trace)
            return pfk_fail_memory(in->err);
        trace->rank = rank;
        for (size_t i = 0; i < length; i++, in->at += sizeof(uint64_t))
            trace->guids[i] = pfk_load_u64(in->at);
    }
    return true;
}

bool pfk_load_instr(pfk_reader *reader, pfk_cursor *in)
{
    pfk_instr_profile *body = reader->profile->instr;
    loading job = {in, {body}};
    size_t count = 0;
    bool ok = take_facts(&job, reader->profile) &&
              pfk_take_name_table(in, reader->pool, &job.names, NULL) &&
              pfk_take_count(in, "the number of records", 1, &count);
    for (; ok && count; count--)
        ok = take_record(&job);
    pfk_record_draft_free(&job.draft);
    free(job.names.items);
    return ok && pfk_take_name_table(in, reader->pool, &body->vtable_names, NULL) &&
           pfk_take_name_table(in, reader->pool, &body->other_names, NULL) &&
           take_binary_ids(in, body) && take_traces(in, body);
}
