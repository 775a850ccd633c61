/* What the compiler will make of one function, in sentences and as JSON. */
#include "base/text/printable.h"
#include "remap/report.h"
#include "validate/explanation.h"

#include <inttypes.h>

enum {
    DECIMALS = 6 /* of a share in JSON */
};

static const struct {
    const char *word, *sentence;
} uses[] = {
    [PFK_USED] = {"used", "its profile will be used"},
    [PFK_USED_IN_PART] = {"partly", "only part of its profile fits"},
    [PFK_NOT_USED] = {"not-used", "its profile will not be used as it is"},
    [PFK_NO_PROFILE] = {"no-profile", "it has no profile"},
};

static const char *const heats[] = {
    [PFK_HEAT_UNKNOWN] = "unknown", [PFK_COLD] = "cold", [PFK_WARM] = "warm", [PFK_HOT] = "hot"};

static void put_label(pfk_buffer *out, const char *label)
{
    pfk_put_format(out, "  %-10s", label);
}

/* Only a mangled name needs a line of its own. */
static void put_symbol(pfk_buffer *out, const char *label, const char *symbol,
                       const char *demangled)
{
    if (!strcmp(symbol, demangled))
        return;
    put_label(out, label);
    pfk_put_format(out, "%s\n", symbol);
}

static void put_amount(pfk_buffer *out, uint64_t count, const char *unit)
{
    pfk_put_format(out, "%s %s%s", pfk_figure_of(count).text, unit, pfk_plural(count));
}

static void put_place(pfk_buffer *out, pfk_source_place place)
{
    pfk_put_location(out, pfk_location_at(place.line, place.discriminator));
}

static void put_calls(pfk_buffer *out, const pfk_explanation *each)
{
    for (size_t i = 0; i < each->call_count; i++) {
        const pfk_moved_call *call = &each->calls[i];
        const pfk_call_fate *move = &call->move;
        put_label(out, i ? "" : "Calls:");
        pfk_put_format(out, "%s at ", call->callee);
        put_place(out, move->from);
        pfk_put_string(out, move->is_gone ? " is gone" : " is now");
        /* Two symbols may read the same, as a class's constructors do. */
        if (call->new_callee)
            pfk_put_format(out, " %s",
                           strcmp(call->new_demangled, call->callee) != 0 ? call->new_demangled
                                                                          : call->new_callee);
        if (!move->is_gone && memcmp(&move->from, &move->to, sizeof move->to) != 0) {
            pfk_put_string(out, " at ");
            put_place(out, move->to);
        }
        pfk_put_char(out, '\n');
    }
}

static void put_reasons(pfk_buffer *out, const pfk_explanation *each)
{
    if (each->cause) {
        put_label(out, "Why:");
        pfk_put_string(out, each->cause);
        if (each->use == PFK_USED_IN_PART && each->unfit_samples) {
            pfk_put_string(out, ", which affects ");
            put_amount(out, each->unfit_samples, each->unit);
        }
        pfk_put_char(out, '\n');
    }
    if (each->profile_checksum != each->program_checksum) {
        put_label(out, "Checksum:");
        pfk_put_format(out, "%" PRIu64 " in the profile, %" PRIu64 " in the program\n",
                       each->profile_checksum, each->program_checksum);
    }
    if (each->new_name) {
        put_label(out, "Renamed:");
        pfk_put_format(out, "to %s\n", each->new_demangled);
        put_symbol(out, "", each->new_name, each->new_demangled);
    }
    put_calls(out, each);
    if (each->salvage) {
        put_label(out, "Salvage:");
        pfk_put_format(out, "%s\n", each->salvage);
    }
}

static void put_heat(pfk_buffer *out, const pfk_explanation *each)
{
    put_label(out, "Heat:");
    if (each->use == PFK_NO_PROFILE) {
        pfk_put_string(out, each->heat == PFK_COLD
                                ? "cold, as code without samples is taken to be\n"
                                : "unknown; it has no samples, or the profiled build lacked it\n");
        return;
    }
    pfk_put_format(out, "%s; its largest count is %s (hot from %s, cold up to %s)\n",
                   each->heat == PFK_WARM ? "neither hot nor cold" : heats[each->heat],
                   pfk_figure_of(each->max_count).text, pfk_figure_of(each->hot_from).text,
                   pfk_figure_of(each->cold_up_to).text);
}

static void put_remap(pfk_buffer *out, const pfk_explanation *each)
{
    const pfk_remapped_samples *fate = &each->remapped;
    const struct {
        const char *verb;
        uint64_t samples;
    } parts[] = {{"keep", fate->unchanged},
                 {"move", fate->moved},
                 {"rename", fate->renamed},
                 {"drop", fate->dropped}};
    put_label(out, "Remap:");
    if (each->use == PFK_USED && !fate->moved && !fate->renamed && !fate->dropped) {
        pfk_put_string(out, "would leave it as it is\n");
        return;
    }
    const char *before = "would ";
    for (size_t i = 0; i < PFK_COUNT_OF(parts); i++) {
        if (!parts[i].samples && (i || each->samples))
            continue;
        pfk_put_format(out, "%s%s ", before, parts[i].verb);
        put_amount(out, parts[i].samples, each->unit);
        before = " and ";
    }
    pfk_put_string(out, fate->dropped && !each->has_old_program
                            ? "; given the old program too, it may save more\n"
                            : "\n");
}

void pfk_put_explanation(pfk_buffer *out, const pfk_verdict *file, const pfk_explanation *each)
{
    pfk_put_printable(out, file->path, strlen(file->path));
    pfk_put_format(out, ": %s: %s\n", each->demangled, uses[each->use].sentence);
    put_symbol(out, "Symbol:", each->function, each->demangled);
    put_reasons(out, each);
    if (each->use != PFK_NO_PROFILE) {
        put_label(out, "Profile:");
        put_amount(out, each->samples, each->unit);
        pfk_put_format(out, " (%s)", pfk_share_figure(each->share).text);
        if (each->inlined_copies)
            pfk_put_format(out, ", with %s inlined %s", pfk_figure_of(each->inlined_copies).text,
                           each->inlined_copies == 1 ? "copy" : "copies");
        pfk_put_char(out, '\n');
    }
    put_heat(out, each);
    if (each->has_remap)
        put_remap(out, each);
}

static void put_json_place(pfk_json *json, const char *key, pfk_source_place place)
{
    pfk_json_open_object(json, key, PFK_JSON_INLINE);
    pfk_json_integer(json, "line", place.line);
    pfk_json_nonzero(json, "discriminator", place.discriminator);
    pfk_json_close_object(json);
}

static void put_json_calls(pfk_json *json, const pfk_explanation *each)
{
    pfk_json_open_array(json, "calls", PFK_JSON_INLINE);
    for (const pfk_moved_call *call = each->calls; call && call < each->calls + each->call_count;
         call++) {
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_string(json, "callee", call->callee);
        pfk_json_string(json, "new_callee", call->new_callee);
        put_json_place(json, "from", call->move.from);
        if (call->move.is_gone)
            pfk_json_raw(json, "to", "null");
        else
            put_json_place(json, "to", call->move.to);
        pfk_json_close_object(json);
    }
    pfk_json_close_array(json);
}

void pfk_put_explanation_json(pfk_json *json, const pfk_explanation *each)
{
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "name", each->function);
    pfk_json_string(json, "demangled", each->demangled);
    pfk_json_string(json, "use", uses[each->use].word);
    pfk_json_string(json, "cause", each->cause);
    pfk_json_string(json, "new_name", each->new_name);
    if (each->profile_checksum != each->program_checksum) {
        pfk_json_hash(json, "profile_checksum", each->profile_checksum);
        pfk_json_hash(json, "program_checksum", each->program_checksum);
    }
    put_json_calls(json, each);
    pfk_json_string(json, "salvage", each->salvage);
    pfk_json_integer(json, "samples", each->samples);
    pfk_json_integer(json, "unfit_samples", each->unfit_samples);
    pfk_json_double(json, "share", each->share, DECIMALS);
    pfk_json_integer(json, "inlined_copies", each->inlined_copies);
    pfk_json_string(json, "heat", heats[each->heat]);
    pfk_json_integer(json, "max_count", each->max_count);
    pfk_json_integer(json, "hot_from", each->hot_from);
    pfk_json_integer(json, "cold_up_to", each->cold_up_to);
    if (each->has_remap)
        pfk_put_remapped_samples(json, "remap", &each->remapped);
    pfk_json_close_object(json);
}
