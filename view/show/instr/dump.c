/* Every counter and value of every record in an instrumentation profile. */
#include "model/instr/guids.h"
#include "model/instr/sites.h"
#include "view/show/instr/overview.h"

bool pfk_prepare_instr_show(pfk_showing *show, uint32_t parts)
{
    return !(parts & PFK_PARTS_BY_TOTAL) ||
           (show->by_total = pfk_functions_by_total(show->profile));
}

/* 0 where no counter counts calls. */
bool pfk_instr_entry_count(const pfk_showing *show, size_t index, uint64_t *count)
{
    *count = pfk_function_header_at(show->profile, index).head;
    return true;
}

typedef struct dumper {
    const pfk_showing *show;
    pfk_guid_index names;
} dumper;

static void put_value(pfk_buffer *out, const dumper *dump, pfk_value_kind kind, uint64_t value)
{
    uint32_t name = kind == PFK_VALUE_MEMOP_SIZE ? 0 : pfk_name_of_guid(&dump->names, value);
    if (name)
        pfk_spell_name(out, dump->show->spelling, dump->show->profile->pool, name);
    else if (value || kind == PFK_VALUE_MEMOP_SIZE)
        pfk_put_decimal(out, value);
    else
        pfk_put_string(out, "[unknown]");
}

static void put_sites(pfk_buffer *out, const dumper *dump, const pfk_instr_record *record,
                      pfk_value_kind kind)
{
    static const char *const titles[PFK_VALUE_KINDS] = {"  call ", "  memop ", "  vtable "};
    const pfk_instr_profile *body = dump->show->profile->instr;
    pfk_instr_value_list values = {0};
    for (uint32_t site = 0; site < record->key.site_counts[kind]; site++) {
        out->failed |=
            !pfk_values_by_count(body, pfk_instr_sites(body, record, kind) + site, &values);
        for (size_t i = 0; i < values.count; i++) {
            pfk_put_number(out, titles[kind], site);
            pfk_put_string(out, "->");
            put_value(out, dump, kind, values.items[i].value);
            pfk_put_number(out, ": ", values.items[i].count);
            pfk_put_char(out, '\n');
        }
    }
    free(values.items);
}

static void put_record(const void *context, size_t position, pfk_buffer *out)
{
    const dumper *dump = context;
    const pfk_profile *profile = dump->show->profile;
    const pfk_instr_record *record = &profile->instr->records.items[dump->show->by_total[position]];
    pfk_put_string(out, "Function: ");
    pfk_spell_name(out, dump->show->spelling, profile->pool, record->key.name);
    pfk_put_number(out, ": total ", pfk_saturated(pfk_instr_total(profile->instr, record)));
    pfk_put_hex(out, ", hash 0x", record->key.hash, PFK_LOWER_HEX);
    pfk_put_string(out, pfk_instr_is_cs(profile, record) ? ", context-sensitive" : "");
    if (record->pseudo)
        pfk_put_string(out, record->pseudo == PFK_PSEUDO_HOT ? ", marked hot" : ", marked warm");
    for (uint32_t i = 0; i < record->key.counter_count; i++)
        pfk_put_number(out,
                       i ? " " : "\n  counters: ", pfk_instr_counters(profile->instr, record)[i]);
    for (uint32_t i = 0; i < record->key.bitmap_size; i++)
        pfk_put_hex(out, i ? " 0x" : "\n  bitmap: 0x", pfk_instr_bitmap(profile->instr, record)[i],
                    PFK_LOWER_HEX);
    pfk_put_char(out, '\n');
    for (pfk_value_kind kind = 0; kind < PFK_VALUE_KINDS; kind++)
        put_sites(out, dump, record, kind);
}

bool pfk_show_instr_records(const pfk_showing *show, pfk_error *err)
{
    dumper dump = {show};
    bool ok = (!show->profile->instr->values.count ||
               pfk_index_profile_names(&dump.names, show->whole) || pfk_fail_memory(err)) &&
              pfk_output_items(show->output, show->text, show->profile->instr->records.count,
                               show->threads, put_record, &dump, err);
    free(dump.names.slots);
    return ok;
}
