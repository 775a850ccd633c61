/* Writing an instrumentation profile as YAML, by name, so that two of one program line up in a
 * diff. */
#include "base/text/yaml_out.h"
#include "formats/instr/yaml/yaml.h"
#include "model/instr/guids.h"

typedef struct writing {
    const pfk_profile *profile;
    pfk_guid_index names;
} writing;

static void put_name(pfk_buffer *out, const char *before, const pfk_pool *pool, uint32_t name)
{
    pfk_put_string(out, before);
    pfk_put_yaml_string(out, pfk_name_entry(pool, name)->bytes, pfk_name_entry(pool, name)->size);
}

static void put_number(pfk_buffer *out, const char *before, uint64_t number)
{
    pfk_put_string(out, before);
    pfk_put_yaml_number(out, number);
}

static void put_bytes(pfk_buffer *out, const char *before, const uint8_t *bytes, size_t size)
{
    pfk_put_string(out, before);
    pfk_put_char(out, '"');
    pfk_put_hex_bytes(out, bytes, size);
    pfk_put_char(out, '"');
}

/* It opens a mapping. */
static void put_target(const writing *w, uint64_t guid, pfk_buffer *out)
{
    uint32_t name = pfk_name_of_guid(&w->names, guid);
    if (name)
        put_name(out, "{name: ", w->profile->pool, name);
    else
        put_number(out, "{guid: ", guid);
}

static void put_site(const writing *w, unsigned kind, const pfk_instr_value_list *values,
                     pfk_buffer *out)
{
    pfk_put_string(out, values->count ? "\n  - - " : "\n  - []");
    for (size_t i = 0; i < values->count; i++) {
        pfk_put_string(out, i ? "\n    - " : "");
        if (kind == PFK_VALUE_MEMOP_SIZE)
            put_number(out, "{size: ", values->items[i].value);
        else
            put_target(w, values->items[i].value, out);
        put_number(out, ", count: ", values->items[i].count);
        pfk_put_char(out, '}');
    }
}

static void put_record(const void *context, const pfk_instr_record *record,
                       pfk_instr_value_list *scratch, pfk_buffer *out)
{
    static const char *const site_keys[PFK_VALUE_KINDS] = {PFK_YAML_SITE_KEYS};
    const writing *w = context;
    const pfk_instr_profile *body = w->profile->instr;
    put_name(out, "\n- name: ", w->profile->pool, record->key.name);
    put_number(out, "\n  hash: ", record->key.hash);
    if (record->pseudo)
        pfk_put_string(out,
                       record->pseudo == PFK_PSEUDO_HOT ? "\n  pseudo: hot" : "\n  pseudo: warm");
    put_number(out, "\n  counters: [", *pfk_instr_counters(body, record));
    for (size_t i = 1; i < record->key.counter_count; i++)
        put_number(out, ", ", pfk_instr_counters(body, record)[i]);
    pfk_put_char(out, ']');
    if (record->key.bitmap_size)
        put_bytes(out, "\n  bitmap: ", pfk_instr_bitmap(body, record), record->key.bitmap_size);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        if (!record->key.site_counts[kind])
            continue;
        pfk_put_string(out, "\n  ");
        pfk_put_string(out, site_keys[kind]);
        pfk_put_char(out, ':');
        for (size_t i = 0; i < record->key.site_counts[kind]; i++) {
            out->failed |=
                !pfk_values_by_count(body, pfk_instr_sites(body, record, kind) + i, scratch);
            put_site(w, kind, scratch, out);
        }
    }
}

static void put_heading(const pfk_profile *profile, pfk_buffer *out)
{
    const pfk_instr_profile *body = profile->instr;
    pfk_put_number(out, "format: " PFK_YAML_INSTR "\nformat-version: ", PFK_YAML_INSTR_VERSION);
    pfk_put_string(out, "\nhas-end: true");
    uint32_t flags = profile->flags & ~(uint32_t)PFK_INSTRUMENTED;
    for (uint32_t rest = flags; rest; rest &= rest - 1) {
        pfk_put_string(out, rest == flags ? "\nflags: [" : ", ");
        pfk_put_string(out, pfk_flag_name(rest & -rest));
    }
    pfk_put_string(out, flags ? "]" : "");
    if (body->hash_versions.oldest) {
        pfk_put_number(out, "\nhash-versions: [", body->hash_versions.oldest);
        if (body->hash_versions.newest != body->hash_versions.oldest)
            pfk_put_number(out, ", ", body->hash_versions.newest);
        pfk_put_char(out, ']');
    }
    if (pfk_bitmap_layouts(body) == PFK_BITMAPS_OF_LLVM_18)
        pfk_put_string(out, "\nllvm-18-bitmaps: true");
    pfk_put_unless_zero(out, "\nraw-version: ", body->oldest_raw_version);
    for (size_t i = 0; i < body->binary_ids.count; i++)
        put_bytes(out, i ? "\n- " : "\nbinary-ids:\n- ", body->binary_ids.items[i].bytes,
                  body->binary_ids.items[i].size);
}

static void put_lists(const writing *w, pfk_buffer *out)
{
    const pfk_instr_profile *body = w->profile->instr;
    pfk_ids names;
    out->failed |= !pfk_copy_sorted_names(w->profile->pool, &body->vtable_names, &names);
    for (size_t i = 0; i < names.count; i++)
        put_name(out, i ? "\n- " : "\nvtables:\n- ", w->profile->pool, names.items[i]);
    free(names.items);
    if (body->traces_seen)
        put_number(out, "\ntraces-seen: ", body->traces_seen);
    for (size_t i = 0; i < body->traces.count; i++) {
        const pfk_instr_trace *trace = &body->traces.items[i];
        put_number(out, i ? "\n- weight: " : "\ntraces:\n- weight: ", trace->weight);
        for (size_t j = 0; j < trace->length; j++) {
            pfk_put_string(out, j ? "\n  - " : "\n  functions:\n  - ");
            put_target(w, trace->guids[j], out);
            pfk_put_char(out, '}');
        }
    }
}

bool pfk_write_instr_yaml(const pfk_writer *writer, pfk_error *err)
{
    const pfk_instr_profile *body = writer->profile->instr;
    writing w = {writer->profile};
    pfk_ids listing;
    pfk_buffer out = {0};
    bool ok = pfk_list_for_writer(writer, PFK_BY_RANK, &listing, err) &&
              (!(body->values.count || body->traces.count) ||
               pfk_index_profile_names(&w.names, w.profile) || pfk_fail_memory(err));
    if (ok) {
        put_heading(w.profile, &out);
        pfk_put_string(&out, listing.count ? "\nfunctions:" : "\nfunctions: []");
        ok = pfk_output_drain(writer->output, &out, err) &&
             pfk_write_records(writer, &listing, put_record, &w, err);
    }
    if (ok) {
        put_lists(&w, &out);
        pfk_put_string(&out, "\nend: true\n");
        ok = pfk_output_drain(writer->output, &out, err);
    }
    pfk_buffer_free(&out);
    free(listing.items);
    free(w.names.slots);
    return ok;
}
