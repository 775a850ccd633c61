#include "view/show/instr/overview.h"

#include "formats/instr/io.h"
#include "formats/instr/versions.h"
#include "model/measure/instr/values.h"

enum {
    MOST_IDS = 5
};

static void put_version(pfk_buffer *out, const struct pfk_instr_source *source)
{
    if (source->is_raw)
        pfk_put_format(out, "Version:    raw %u\n", (unsigned)source->version);
    else if (source->version)
        pfk_put_format(out, "Version:    indexed %u, for LLVM %u and later\n",
                       (unsigned)source->version, pfk_llvm_for_indexed_version(source->version));
}

static void put_binary_ids(pfk_buffer *out, const pfk_instr_profile *body)
{
    size_t count = body->binary_ids.count;
    for (size_t i = 0; i < PFK_MIN(count, MOST_IDS); i++) {
        pfk_put_string(out, i ? ", " : "Build ID:   ");
        pfk_put_hex_bytes(out, body->binary_ids.items[i].bytes, body->binary_ids.items[i].size);
    }
    if (count > MOST_IDS)
        pfk_put_format(out, " and %s more", pfk_figure_of(count - MOST_IDS).text);
    pfk_put_string(out, count ? "\n" : "");
}

static void put_functions(pfk_buffer *out, const pfk_profile *profile, const pfk_hotness *hotness)
{
    const pfk_instr_profile *body = profile->instr;
    size_t executed = 0, cs = 0, pseudo = 0;
    for (uint32_t name = 1; name < hotness->key_end; name++)
        executed += hotness->samples[name] != 0;
    for (size_t i = 0; i < body->records.count; i++) {
        cs += pfk_instr_is_cs(profile, &body->records.items[i]);
        pseudo += body->records.items[i].pseudo != PFK_NOT_PSEUDO;
    }
    pfk_put_format(out, "Functions:  %s, of which %s ran (%s)\n",
                   pfk_figure_of(hotness->count).text, pfk_figure_of(executed).text,
                   pfk_share_figure(pfk_share_of(executed, hotness->count)).text);
    if (body->records.count == hotness->count && !cs && !pseudo)
        return;
    pfk_put_format(out, "Records:    %s", pfk_figure_of(body->records.count).text);
    if (cs)
        pfk_put_format(out, "; %s context-sensitive", pfk_figure_of(cs).text);
    if (pseudo)
        pfk_put_format(out, "; %s only marked hot or warm", pfk_figure_of(pseudo).text);
    pfk_put_char(out, '\n');
}

static void put_sites(pfk_buffer *out, const char *title, const pfk_instr_profile *body,
                      pfk_value_kind kind)
{
    pfk_value_totals totals = pfk_total_values(body, kind);
    if (!totals.sites)
        return;
    uint64_t count = pfk_saturated(totals.count);
    pfk_put_format(out, "%-12s%s site%s, counted %s time%s", title,
                   pfk_figure_of(totals.sites).text, pfk_plural(totals.sites),
                   pfk_figure_of(count).text, pfk_plural(count));
    if (totals.unknown && kind != PFK_VALUE_MEMOP_SIZE)
        pfk_put_format(out, "; %s unknown",
                       pfk_share_figure(pfk_share_of(totals.unknown, totals.count)).text);
    pfk_put_char(out, '\n');
}

void pfk_put_instr_facts(const pfk_showing *show, const pfk_hotness *hotness)
{
    pfk_buffer *out = show->text;
    const pfk_profile *profile = show->profile;
    const pfk_instr_profile *body = profile->instr;
    put_version(out, &body->source);
    pfk_put_format(out, "Kind:       instrumentation, %s\n",
                   profile->flags & PFK_IR_LEVEL ? "IR-level" : "front-end");
    pfk_put_flag_facts(out, profile->flags & ~(uint32_t)(PFK_INSTRUMENTED | PFK_IR_LEVEL));
    put_binary_ids(out, body);
    put_functions(out, profile, hotness);
    pfk_put_count_facts(show, hotness, "Total:", "Counters:");
    put_sites(out, "Calls:", body, PFK_VALUE_CALL_TARGET);
    put_sites(out, "Memory ops:", body, PFK_VALUE_MEMOP_SIZE);
    put_sites(out, "Vtables:", body, PFK_VALUE_VTABLE);
    if (body->bitmaps.count)
        pfk_put_format(out, "MC/DC:      %s bitmap byte%s\n",
                       pfk_figure_of(body->bitmaps.count).text, pfk_plural(body->bitmaps.count));
    if (body->traces.count)
        pfk_put_format(out, "Traces:     %s of %s\n", pfk_figure_of(body->traces.count).text,
                       pfk_figure_of(body->traces_seen).text);
}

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
