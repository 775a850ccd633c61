/* Writing the text form of an instrumentation profile, with the comments that LLVM puts in it. */
#include "base/memory/table.h"
#include "base/text/scan.h"
#include "formats/first_line.h"
#include "formats/instr/text/text.h"
#include "formats/instr/versions.h"
#include "model/instr/guids.h"

typedef struct writing {
    const pfk_writer *writer;
    const pfk_instr_profile *body;
    bool has_directives;
    unsigned version; /* the text has only what this indexed version holds */
    pfk_guid_index names;
    pfk_ids listing;
    pfk_table spelt_vtables; /* the names that sites have */
    size_t unspelt;          /* targets and traced functions that only a directive can give */
} writing;

/* Whether it reads back from the start of a line. */
static bool fits_line(const pfk_interned *name)
{
    return name->size && *name->bytes != '#' && !pfk_is_blank(name->bytes[name->size - 1]) &&
           !memchr(name->bytes, '\n', name->size);
}

static bool fits_record(const pfk_interned *name)
{
    const char *text = pfk_skip_blanks(name->bytes + (*name->bytes == '$'));
    bool is_number =
        pfk_is_digit(*text) &&
        !text[strspn(text, *name->bytes == '$' ? "0123456789abcdefABCDEFxX \t" : "0123456789 \t")];
    return fits_line(name) && *name->bytes != ':' && !is_number;
}

/* The name to write for a GUID, or 0. */
static uint32_t spelling_of(const writing *w, uint64_t guid, bool in_trace)
{
    uint32_t id = pfk_name_of_guid(&w->names, guid);
    const pfk_interned *name = id ? pfk_name_entry(w->writer->pool, id) : NULL;
    if (!name || !fits_line(name) || !strcmp(name->bytes, PFK_UNKNOWN_TARGET))
        return 0;
    return !in_trace || !(memchr(name->bytes, ',', name->size) || pfk_is_blank(*name->bytes)) ? id
                                                                                              : 0;
}

static void put_target(const writing *w, uint32_t name, pfk_buffer *out)
{
    if (name)
        pfk_put_name(out, w->writer->pool, name);
    else
        pfk_put_string(out, PFK_UNKNOWN_TARGET);
}

static void put_value(const writing *w, unsigned kind, const pfk_instr_value *value,
                      pfk_buffer *out)
{
    if (kind == PFK_VALUE_MEMOP_SIZE) {
        pfk_put_decimal(out, value->value);
    } else {
        uint32_t name = spelling_of(w, value->value, false);
        if (!name && value->value && w->has_directives)
            pfk_put_number_line(out, PFK_INSTR_DIRECTIVE "guid ", value->value);
        put_target(w, name, out);
    }
    pfk_put_number_line(out, ":", value->count);
}

/* Without `scratch` to sort them in, values stay in their order. */
static void put_sites(const writing *w, const pfk_instr_record *record,
                      pfk_instr_value_list *scratch, pfk_buffer *out)
{
    static const char *const comments[PFK_VALUE_KINDS] = {
        "# ValueKind = IPVK_IndirectCallTarget:\n", "# ValueKind = IPVK_MemOPSize:\n",
        "# ValueKind = IPVK_VTableTarget:\n"};
    const uint32_t *counts = record->key.site_counts;
    unsigned kinds = (unsigned)(!!counts[0] + !!counts[1] + !!counts[2]);
    pfk_put_number_line(out, "# Num Value Kinds:\n", kinds);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++) {
        if (!counts[kind])
            continue;
        pfk_put_number_line(out, comments[kind], kind);
        pfk_put_number_line(out, "# NumValueSites:\n", counts[kind]);
        for (size_t i = 0; i < counts[kind]; i++) {
            const pfk_instr_site *site = pfk_instr_sites(w->body, record, kind) + i;
            out->failed |= scratch && !pfk_values_by_count(w->body, site, scratch);
            const pfk_instr_value *values =
                scratch ? scratch->items : pfk_instr_values(w->body, site);
            size_t count = scratch ? scratch->count : site->count;
            count = w->has_directives ? count : PFK_MIN(count, PFK_MAX_STORED_VALUES);
            pfk_put_number_line(out, "", count);
            for (size_t j = 0; j < count; j++)
                put_value(w, kind, &values[j], out);
        }
    }
}

/* Start loading the names that put_sites() will spell. */
static void prefetch_targets(const writing *w, const pfk_instr_record *record)
{
    const pfk_instr_site *sites = pfk_instr_sites(w->body, record, PFK_VALUE_CALL_TARGET);
    for (size_t i = 0; i < record->key.site_counts[PFK_VALUE_CALL_TARGET]; i++)
        for (size_t j = 0; j < sites[i].count; j++) {
            uint32_t name =
                pfk_name_of_guid(&w->names, pfk_instr_values(w->body, &sites[i])[j].value);
            pfk_prefetch_name(w->writer->pool, PFK_MAX(name, 1));
        }
}

static void put_record(const void *context, const pfk_instr_record *whole,
                       pfk_instr_value_list *scratch, pfk_buffer *out)
{
    const writing *w = context;
    pfk_instr_record kept = pfk_record_in_version(w->body, *whole, w->version);
    const pfk_instr_record *record = &kept;
    pfk_put_name(out, w->writer->pool, record->key.name);
    pfk_put_number(out, "\n# Func Hash:\n", record->key.hash);
    pfk_put_number(out, "\n# Num Counters:\n", record->key.counter_count);
    pfk_put_number_line(out, "\n# Counter Values:\n", pfk_instr_stored_first(w->body, record));
    prefetch_targets(w, record);
    for (size_t i = 1; i < record->key.counter_count; i++) {
        pfk_put_decimal(out, pfk_instr_counters(w->body, record)[i]);
        pfk_put_char(out, '\n');
    }
    if (record->key.bitmap_size) {
        pfk_put_number(out, "# Num Bitmap Bytes:\n$", record->key.bitmap_size);
        pfk_put_string(out, "\n# Bitmap Byte Values:");
        for (size_t i = 0; i < record->key.bitmap_size; i++)
            pfk_put_hex(out, "\n0x", pfk_instr_bitmap(w->body, record)[i], PFK_LOWER_HEX);
        pfk_put_string(out, "\n\n");
    }
    if (pfk_instr_site_count(&record->key))
        put_sites(w, record, scratch, out);
    pfk_put_char(out, '\n');
}

void pfk_put_stored_record(pfk_buffer *out, const pfk_profile *profile, const pfk_guid_index *names,
                           const pfk_instr_record *record)
{
    pfk_writer writer = {.profile = profile, .pool = profile->pool};
    put_record(&(writing){&writer, profile->instr, false, PFK_NEWEST_INDEXED_VERSION, *names},
               record, NULL, out);
}

static void put_traces(writing *w, pfk_buffer *out)
{
    pfk_put_number_line(out, ":temporal_prof_traces\n# Num Temporal Profile Traces:\n",
                        w->body->traces.count);
    pfk_put_number_line(out, "# Temporal Profile Trace Stream Size:\n", w->body->traces_seen);
    for (size_t i = 0; i < w->body->traces.count; i++) {
        const pfk_instr_trace *trace = &w->body->traces.items[i];
        size_t length = pfk_written_length(trace, w->writer->options);
        pfk_put_number_line(out, "# Weight:\n", trace->weight);
        for (size_t j = 0; j < length; j++) {
            bool is_unspelt = !spelling_of(w, trace->guids[j], true);
            w->unspelt += is_unspelt;
            if (is_unspelt && w->has_directives)
                pfk_put_number_line(out, PFK_INSTR_DIRECTIVE "guid ", trace->guids[j]);
        }
        for (size_t j = 0; j < length; j++) {
            put_target(w, spelling_of(w, trace->guids[j], true), out);
            pfk_put_char(out, ',');
        }
        pfk_put_char(out, '\n');
    }
    pfk_put_char(out, '\n');
}

/* Whether a front-end profile is recognised without a flag, by its first name and hash. */
static bool is_recognised(const writing *w, pfk_buffer *out)
{
    if (!w->listing.count)
        return !w->has_directives; /* LLVM writes an empty file */
    uint32_t first = pfk_listed_record(w->writer->profile, &w->listing, 0)->key.name;
    const pfk_interned *name = pfk_name_entry(w->writer->pool, first);
    pfk_buffer head = {0};
    pfk_put_bytes(&head, name->bytes, name->size);
    pfk_put_string(&head, "\n0\n");
    out->failed |= head.failed;
    bool is_plain = !head.failed && !pfk_starts_like_binary(name->bytes, name->size) &&
                    pfk_format_of(head.data, PFK_MIN(head.size, PFK_INPUT_HEAD_SIZE)) ==
                        w->writer->options->format;
    pfk_buffer_free(&head);
    return is_plain;
}

static void put_flags(writing *w, pfk_buffer *out)
{
    uint32_t flags = w->writer->profile->flags;
    if (flags & PFK_CS_RECORDS)
        pfk_put_string(out, "# CSIR level Instrumentation Flag\n:csir\n");
    else if (flags & PFK_IR_LEVEL)
        pfk_put_string(out, "# IR level Instrumentation Flag\n:ir\n");
    else if (!is_recognised(w, out))
        pfk_put_string(out, ":fe\n");
    if (flags & PFK_ENTRY_FIRST)
        pfk_put_string(out, "# Always instrument the function entry block\n:entry_first\n");
    if (flags & PFK_LOOP_ENTRIES)
        pfk_put_string(out,
                       "# Always instrument the loop entry blocks\n:instrument_loop_entries\n");
    if (flags & PFK_BYTE_COVERAGE)
        pfk_put_string(out, "# Instrument block coverage\n:single_byte_coverage\n");
    if (flags & PFK_TEMPORAL && w->version >= PFK_INDEXED_WITH_TRACES)
        put_traces(w, out);
}

/* The hash version, unless the text by itself leads to the same indexed version; else 0. */
static unsigned hash_version_to_state(const pfk_profile *profile)
{
    pfk_hash_evidence evidence = pfk_weigh_hashes(profile);
    unsigned implied = evidence.digests && !evidence.long_digests ? PFK_INDEXED_WITH_SHORT_HASHES
                                                                  : PFK_INDEXED_BASELINE;
    bool matters = !(profile->flags & PFK_IR_LEVEL) || evidence.version < PFK_INDEXED_BASELINE;
    return matters && evidence.version != implied ? evidence.version : 0;
}

static void put_directives(const writing *w, pfk_buffer *out)
{
    const pfk_instr_profile *body = w->body;
    if (w->writer->profile->flags & PFK_ENTRIES_ONLY)
        pfk_put_string(out, PFK_INSTR_DIRECTIVE "entries-only\n");
    if (pfk_bitmap_layouts(body) == PFK_BITMAPS_OF_LLVM_18)
        pfk_put_string(out, PFK_INSTR_DIRECTIVE "llvm-18-bitmaps\n");
    unsigned hash_version = hash_version_to_state(w->writer->profile);
    if (hash_version)
        pfk_put_number_line(out, PFK_INSTR_DIRECTIVE "hash-version ", hash_version);
    if (body->binary_ids.count && body->oldest_raw_version)
        pfk_put_number_line(out, PFK_INSTR_DIRECTIVE "raw-version ", body->oldest_raw_version);
    for (size_t i = 0; i < body->binary_ids.count; i++) {
        pfk_put_string(out, PFK_INSTR_DIRECTIVE "binary-id ");
        pfk_put_hex_bytes(out, body->binary_ids.items[i].bytes, body->binary_ids.items[i].size);
        pfk_put_char(out, '\n');
    }
    pfk_ids names;
    out->failed |= !pfk_copy_sorted_names(w->writer->pool, &body->vtable_names, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (pfk_table_find(&w->spelt_vtables, names.items[i], 0))
            continue;
        pfk_put_string(out, PFK_INSTR_DIRECTIVE "vtable ");
        pfk_put_name(out, w->writer->pool, names.items[i]);
        pfk_put_char(out, '\n');
    }
    free(names.items);
}

static bool survey_targets(writing *w, const pfk_instr_record *record, unsigned kind)
{
    const pfk_instr_site *sites = pfk_instr_sites(w->body, record, kind);
    for (size_t i = 0; i < record->key.site_counts[kind]; i++) {
        for (size_t j = 0; j < sites[i].count; j++) {
            uint64_t guid = pfk_instr_values(w->body, &sites[i])[j].value;
            uint32_t name = spelling_of(w, guid, false);
            w->unspelt += guid && !name;
            if (name && kind == PFK_VALUE_VTABLE && !pfk_table_at(&w->spelt_vtables, name, 0))
                return false;
        }
    }
    return true;
}

static bool check_spelling(const writing *w, uint32_t name, bool fits, pfk_error *err)
{
    return fits ||
           pfk_fail(err, PFK_E_LOSS, "proftext cannot spell the name '%s'; yaml and profdata can",
                    pfk_name_excerpt(w->writer->pool, name).text);
}

static bool survey(writing *w, pfk_error *err)
{
    const pfk_instr_profile *body = w->body;
    const pfk_pool *pool = w->writer->pool;
    if ((body->values.count || body->traces.count) &&
        !pfk_index_profile_names(&w->names, w->writer->profile))
        return pfk_fail_memory(err);
    for (size_t i = 0; i < w->listing.count; i++) {
        const pfk_instr_record *record = pfk_listed_record(w->writer->profile, &w->listing, i);
        if (!check_spelling(w, record->key.name,
                            fits_record(pfk_name_entry(pool, record->key.name)), err))
            return false;
        if ((!w->has_directives && !survey_targets(w, record, PFK_VALUE_CALL_TARGET)) ||
            !survey_targets(w, record, PFK_VALUE_VTABLE))
            return pfk_fail_memory(err);
    }
    for (size_t i = 0; w->has_directives && i < body->vtable_names.count; i++) {
        uint32_t name = body->vtable_names.items[i];
        if (!check_spelling(w, name, fits_line(pfk_name_entry(pool, name)), err))
            return false;
    }
    return true;
}

/* What directives would have kept. */
static void warn_of_losses(const writing *w)
{
    const pfk_warnings *warnings = &w->writer->options->warnings;
    const char *why = "which LLVM's text cannot hold";
    size_t ids = w->body->binary_ids.count;
    if (ids)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0, "left out %zu binary ID%s, %s", ids,
                 pfk_plural(ids), why);
    if (pfk_bitmap_layouts(w->body) == PFK_BITMAPS_OF_LLVM_18 &&
        w->writer->options->instr.for_llvm != 18)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "left out the note that the bitmaps are those of LLVM 18, %s", why);
    if (w->unspelt)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "left out the GUID%s of %zu target%s without a name, %s", pfk_plural(w->unspelt),
                 w->unspelt, pfk_plural(w->unspelt), why);
    if (w->writer->profile->flags & PFK_ENTRIES_ONLY)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0, "left out the flag for function coverage, %s", why);
}

bool pfk_write_proftext(const pfk_writer *writer, pfk_error *err)
{
    const pfk_write_options *options = writer->options;
    unsigned release = options->instr.for_llvm;
    writing w = {writer, writer->profile->instr, !options->llvm_conventions && !release,
                 pfk_indexed_version_of_llvm(release ? release : PFK_NEWEST_LLVM)};
    pfk_buffer out = {0};
    bool ok = pfk_check_release_reads(writer->profile, options, release, err) &&
              pfk_list_for_llvm(writer, PFK_BY_HASH, &w.listing, err) && survey(&w, err);
    if (ok) {
        put_flags(&w, &out);
        pfk_warn_of_llvm_limits(writer, !w.has_directives);
        if (w.has_directives)
            put_directives(&w, &out);
        else
            warn_of_losses(&w);
        ok = pfk_output_drain(writer->output, &out, err) &&
             pfk_write_records(writer, &w.listing, put_record, &w, err);
    }
    pfk_buffer_free(&out);
    free(w.names.slots);
    free(w.listing.items);
    free(w.spelt_vtables.entries);
    return ok;
}
