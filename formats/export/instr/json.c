/* An instrumentation profile in the json format, whole: an item of "functions" for each record. */
#include "formats/export/json.h"
#include "formats/instr/io.h"
#include "model/instr/guids.h"
#include "model/instr/sites.h"

/* A GUID's name, or the GUID in decimal if the profile lacks that, or null for an unknown one. */
static void put_guid(pfk_json *json, const char *key, const pfk_profile *profile,
                     const pfk_guid_index *names, uint64_t guid)
{
    uint32_t name = pfk_name_of_guid(names, guid);
    if (name)
        pfk_json_name(json, key, profile->pool, name);
    else if (guid)
        pfk_json_hash(json, key, guid);
    else
        pfk_json_string(json, key, NULL);
}

static void put_sites(pfk_json *json, const pfk_profile *profile, const pfk_guid_index *names,
                      const pfk_instr_record *record, pfk_value_kind kind)
{
    static const struct {
        const char *sites, *value;
    } keys[PFK_VALUE_KINDS] = {{"calls", "function"}, {"memops", "size"}, {"vtables", "vtable"}};
    const pfk_instr_site *sites = pfk_instr_sites(profile->instr, record, kind);
    pfk_instr_value_list values = {0};
    pfk_json_open_array(json, keys[kind].sites, PFK_JSON_LINES);
    for (uint32_t site = 0; site < record->key.site_counts[kind]; site++) {
        json->out->failed |= !pfk_values_by_count(profile->instr, &sites[site], &values);
        pfk_json_open_array(json, NULL, PFK_JSON_INLINE);
        for (size_t i = 0; i < values.count; i++) {
            pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
            if (kind == PFK_VALUE_MEMOP_SIZE)
                pfk_json_integer(json, keys[kind].value, values.items[i].value);
            else
                put_guid(json, keys[kind].value, profile, names, values.items[i].value);
            pfk_json_integer(json, "count", values.items[i].count);
            pfk_json_close_object(json);
        }
        pfk_json_close_array(json);
    }
    pfk_json_close_array(json);
    free(values.items);
}

static void put_record(const void *names, pfk_json *json, const pfk_profile *profile, size_t index)
{
    const pfk_instr_profile *body = profile->instr;
    const pfk_instr_record *record = &body->records.items[index];
    pfk_json_open_object(json, NULL, PFK_JSON_LINES);
    pfk_json_name(json, "name", profile->pool, record->key.name);
    pfk_json_hash(json, "hash", record->key.hash);
    pfk_json_integer(json, "total", pfk_function_header_at(profile, index).total);
    if (pfk_instr_is_cs(profile, record))
        pfk_json_bool(json, "context_sensitive", true);
    if (record->pseudo)
        pfk_json_string(json, "pseudo", record->pseudo == PFK_PSEUDO_HOT ? "hot" : "warm");
    pfk_json_open_array(json, "counters", PFK_JSON_INLINE);
    for (uint32_t i = 0; i < record->key.counter_count; i++)
        pfk_json_integer(json, NULL, pfk_instr_counters(body, record)[i]);
    pfk_json_close_array(json);
    if (record->key.bitmap_size) {
        pfk_json_open_array(json, "bitmap", PFK_JSON_INLINE);
        for (uint32_t i = 0; i < record->key.bitmap_size; i++)
            pfk_json_integer(json, NULL, pfk_instr_bitmap(body, record)[i]);
        pfk_json_close_array(json);
    }
    for (pfk_value_kind kind = 0; kind < PFK_VALUE_KINDS; kind++)
        if (record->key.site_counts[kind])
            put_sites(json, profile, names, record, kind);
    pfk_json_close_object(json);
}

static void put_binary_ids(pfk_json *json, const pfk_instr_profile *body)
{
    pfk_json_open_array(json, "build_ids", PFK_JSON_LINES);
    for (size_t i = 0; i < body->binary_ids.count; i++) {
        pfk_json_raw(json, NULL, "\"");
        pfk_put_hex_bytes(json->out, body->binary_ids.items[i].bytes,
                          body->binary_ids.items[i].size);
        pfk_put_char(json->out, '"');
    }
    pfk_json_close_array(json);
}

static void put_vtable_names(pfk_json *json, const pfk_profile *profile)
{
    const pfk_ids *names = &profile->instr->vtable_names;
    pfk_ids sorted = {0};
    for (size_t i = 0; i < names->count; i++)
        json->out->failed |= !pfk_vec_push(&sorted, names->items[i]);
    json->out->failed |= !pfk_sort_names(profile->pool, &sorted);
    pfk_json_open_array(json, "vtable_names", PFK_JSON_LINES);
    for (size_t i = 0; i < sorted.count; i++)
        pfk_json_name(json, NULL, profile->pool, sorted.items[i]);
    pfk_json_close_array(json);
    free(sorted.items);
}

static bool write_traces(const pfk_writer *writer, pfk_json *json, const pfk_guid_index *names,
                         pfk_error *err)
{
    const pfk_instr_profile *body = writer->profile->instr;
    pfk_json_nonzero(json, "traces_seen", body->traces_seen);
    pfk_json_open_array(json, "traces", PFK_JSON_LINES);
    for (size_t i = 0; i < body->traces.count; i++) {
        const pfk_instr_trace *trace = &body->traces.items[i];
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_integer(json, "weight", trace->weight);
        pfk_json_open_array(json, "functions", PFK_JSON_INLINE);
        for (size_t j = 0; j < trace->length; j++)
            put_guid(json, NULL, writer->profile, names, trace->guids[j]);
        pfk_json_close_array(json);
        pfk_json_close_object(json);
        if (!pfk_drain_if_long(writer->output, json->out, err))
            return false;
    }
    pfk_json_close_array(json);
    return true;
}

bool pfk_write_instr_json(const pfk_writer *writer, pfk_json *json, pfk_error *err)
{
    const pfk_instr_profile *body = writer->profile->instr;
    pfk_guid_index names = {0};
    pfk_open_json_profile(json, writer->profile->flags);
    bool has_guids = body->values.count || body->traces.count;
    bool ok =
        (!has_guids || pfk_index_profile_names(&names, writer->profile) || pfk_fail_memory(err)) &&
        pfk_write_json_functions(writer, json, put_record, &names, err);
    put_binary_ids(json, body);
    put_vtable_names(json, writer->profile);
    ok = ok && write_traces(writer, json, &names, err);
    pfk_json_close_object(json);
    free(names.slots);
    return ok;
}
