/* What all formats of instrumentation profiles have in common: their row in formats/families.h. */
#include "formats/instr/io.h"

#include "base/text/scan.h"
#include "formats/families.h"
#include "formats/instr/partial.h"
#include "formats/select.h"
#include "model/instr/rewrite.h"
#include "model/instr/traces.h"

#include <inttypes.h>

enum {
    LLVM_TRACE_LENGTH = 10000,
    RECORDS_IN_PIECE = 1024,
    PREFETCH_DISTANCE = 6,
};

extern const pfk_format pfk_format_profdata;

bool pfk_list_for_writer(const pfk_writer *writer, pfk_instr_order order, pfk_ids *listing,
                         pfk_error *err)
{
    if (!pfk_instr_list_on_threads(writer->profile, order, writer->threads, listing))
        return pfk_fail_memory(err);
    if (writer->options->instr.sparse)
        pfk_instr_drop_unexecuted(writer->profile->instr, listing);
    return true;
}

bool pfk_list_for_llvm(const pfk_writer *writer, pfk_instr_order order, pfk_ids *listing,
                       pfk_error *err)
{
    pfk_ids variants = {0};
    *listing = (pfk_ids){0};
    bool ok = pfk_instr_list_variants(writer->profile, &variants) || pfk_fail_memory(err);
    if (ok && variants.count)
        ok = pfk_fail_with(
            err, PFK_REMEDY_CHOOSE_VERSION, PFK_E_VERSIONS,
            "%s cannot hold the records of '%s' that have one hash but different numbers of "
            "counters or value sites, and the inputs do not say which version is current",
            writer->options->format->name,
            pfk_name_excerpt(writer->pool,
                             writer->profile->instr->records.items[*variants.items].key.name)
                .text);
    free(variants.items);
    return ok && pfk_list_for_writer(writer, order, listing, err);
}

typedef struct record_writing {
    const pfk_profile *profile;
    const pfk_ids *listing;
    pfk_record_writer *put;
    const void *context;
} record_writing;

const pfk_instr_record *pfk_listed_record(const pfk_profile *profile, const pfk_ids *listing,
                                          size_t position)
{
    const pfk_instr_profile *body = profile->instr;
    const pfk_instr_record *ahead[4];
    for (size_t i = 0; i < PFK_COUNT_OF(ahead); i++) {
        size_t later = PFK_MIN(position + i * PREFETCH_DISTANCE, listing->count - 1);
        ahead[i] = &body->records.items[listing->items[later]];
    }
    __builtin_prefetch(ahead[3]);
    __builtin_prefetch(pfk_instr_counters(body, ahead[2]));
    __builtin_prefetch(pfk_instr_sites(body, ahead[2], 0));
    pfk_interner_prefetch_id(&profile->pool->names, ahead[2]->key.name);
    pfk_prefetch_name(profile->pool, ahead[1]->key.name);
    if (pfk_instr_site_count(&ahead[1]->key))
        __builtin_prefetch(pfk_instr_values(body, pfk_instr_sites(body, ahead[1], 0)));
    return ahead[0];
}

static void write_piece(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    (void)worker;
    const record_writing *job = context;
    pfk_instr_value_list scratch = {0};
    size_t end = PFK_MIN((piece + 1) * RECORDS_IN_PIECE, job->listing->count);
    for (size_t i = piece * RECORDS_IN_PIECE; i < end; i++)
        job->put(job->context, pfk_listed_record(job->profile, job->listing, i), &scratch, out);
    free(scratch.items);
}

bool pfk_write_records(const pfk_writer *writer, const pfk_ids *listing, pfk_record_writer *put,
                       const void *context, pfk_error *err)
{
    record_writing job = {writer->profile, listing, put, context};
    return pfk_output_pieces(writer->output,
                             (listing->count + RECORDS_IN_PIECE - 1) / RECORDS_IN_PIECE,
                             writer->threads, write_piece, &job, err);
}

void pfk_put_hex_bytes(pfk_buffer *out, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        pfk_put_hex(out, bytes[i] < 16 ? "0" : "", bytes[i], PFK_LOWER_HEX);
}

bool pfk_parse_hex_bytes(const char *text, size_t size, uint8_t *bytes)
{
    unsigned all = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        all |= pfk_hex_digit(text[i]) | pfk_hex_digit(text[i + 1]);
        *bytes++ = (uint8_t)(pfk_hex_digit(text[i]) << 4 | pfk_hex_digit(text[i + 1]));
    }
    return all < 16 && size % 2 == 0;
}

bool pfk_parse_binary_id(pfk_instr_profile *body, const char *text, size_t size, pfk_error *err)
{
    uint8_t bytes[PFK_MAX_BINARY_ID_SIZE];
    if (!size || size > 2 * sizeof bytes || !pfk_parse_hex_bytes(text, size, bytes))
        return pfk_fail(err, PFK_E_MALFORMED,
                        "a binary ID is 1 to %d bytes in hexadecimal, not '%s'",
                        PFK_MAX_BINARY_ID_SIZE, pfk_excerpt_of(text, size).text);
    return pfk_instr_add_binary_id(body, bytes, size / 2) || pfk_fail_memory(err);
}

size_t pfk_written_length(const pfk_instr_trace *trace, const pfk_write_options *options)
{
    return options->instr.for_llvm && !options->instr.keeps_long_traces
               ? PFK_MIN(trace->length, LLVM_TRACE_LENGTH)
               : trace->length;
}

void pfk_warn_of_llvm_limits(const pfk_writer *writer, bool cuts_sites)
{
    const pfk_instr_profile *body = writer->profile->instr;
    const pfk_warnings *warnings = &writer->options->warnings;
    bool has_crowded_site = body->cut_sites;
    for (size_t i = 0; cuts_sites && i < body->sites.count; i++)
        has_crowded_site |= body->sites.items[i].count > PFK_MAX_STORED_VALUES;
    if (has_crowded_site)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "kept only the %d most frequent values of some sites, as many as LLVM holds",
                 PFK_MAX_STORED_VALUES);
    size_t cut = 0;
    for (size_t i = 0; i < body->traces.count; i++)
        cut += pfk_written_length(&body->traces.items[i], writer->options) <
               body->traces.items[i].length;
    if (cut)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0, "cut %zu trace%s to %d functions, as LLVM does",
                 cut, pfk_plural(cut), LLVM_TRACE_LENGTH);
}

static const pfk_format *default_format(uint32_t flags)
{
    (void)flags;
    return &pfk_format_profdata;
}

static bool read(pfk_reader *reader, const pfk_format *format, pfk_error *err)
{
    return (pfk_instr_reserve(reader->profile->instr, 0, 0, 0, 0) || pfk_fail_memory(err)) &&
           format->read(reader, err);
}

static bool apply_options(pfk_profile *profile, const pfk_format *format,
                          const pfk_read_options *options, pfk_error *err)
{
    (void)format;
    pfk_instr_limit_traces(profile->instr, &options->instr);
    return !options->only_function || options->as_stored ||
           pfk_keep_selected(profile, options->only_function, err);
}

static bool write(pfk_writer *writer, pfk_error *err)
{
    const pfk_write_options *options = writer->options;
    unsigned release = options->instr.for_llvm;
    if (release && (release < PFK_OLDEST_LLVM || release > PFK_NEWEST_LLVM))
        return pfk_fail(err, PFK_E_ARGUMENT, "profkit knows LLVM %d to %d, but not %u",
                        PFK_OLDEST_LLVM, PFK_NEWEST_LLVM, release);
    if (pfk_bitmap_layouts(writer->profile->instr) == PFK_MIXED_BITMAPS)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "some inputs have the MC/DC bitmaps of LLVM 18 and others those of later "
                        "releases, whose bits have a different meaning; merge each kind by itself");
    if (writer->profile->instr->source.lacks_names)
        return pfk_fail(err, PFK_E_ARGUMENT, "the profile was read without its names");
    /* A format for any family is a view, or a partial merge, which passes the flag on. */
    if (writer->profile->instr->had_memprof && options->format->family) {
        if (!options->allow_loss)
            return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS,
                                 "an input has a MemProf section, which profkit cannot write");
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0, "dropped the MemProf section");
    }
    return pfk_run_writer(writer, err);
}

const pfk_family_io pfk_instr_io = {
    .default_format = default_format,
    .read = read,
    .apply_options = apply_options,
    .write = write,
    .save = pfk_save_instr,
    .load = pfk_load_instr,
    .write_json = pfk_write_instr_json,
};
