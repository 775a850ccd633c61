/*
 * The two formats without sections.
 *
 *     raw      signature, summary, names as strings, functions to the end
 *     compact  signature, summary, names as ULEB128 GUIDs, u64 offset of the table, functions,
 *              table: n x (name index, offset of the function)
 */
#include "formats/sample/llvm_binary/decode.h"
#include "formats/sample/llvm_binary/encode.h"

#include <inttypes.h>

static bool decode_compact_functions(pfk_cursor *in, pfk_tables *tables, pfk_builder *builder)
{
    const uint8_t *field = in->at;
    uint64_t table_offset;
    if (!pfk_take_u64(in, "the offset of the function table", &table_offset))
        return false;
    if (table_offset < (uint64_t)(in->at - in->start) ||
        table_offset >= (uint64_t)(in->end - in->start))
        return pfk_cursor_fail(in, field, PFK_E_TRUNCATED,
                               "the function table, at 0x%" PRIx64 ", is not within the file",
                               table_offset);
    pfk_cursor functions = *in;
    functions.end = in->at = in->start + table_offset;
    size_t left;
    if (!pfk_decode_functions(&functions, tables, builder) ||
        !pfk_take_count(in, "the size of the function table", 2, &left))
        return false;
    for (uint64_t value; left; left--)
        if (!pfk_decode_key(in, tables, &value) ||
            !pfk_take_below(in, "a function's offset", table_offset, &value))
            return false;
    return pfk_take_end(in);
}

/* Nothing else shows that a raw file was cut between two functions. */
static bool check_complete(const pfk_cursor *in, const pfk_reader *reader)
{
    size_t count = pfk_builders_of(reader)->functions.count;
    return count >= reader->summary.functions ||
           pfk_cursor_fail(in, in->end, PFK_E_TRUNCATED,
                           "the file is cut short: it has %zu of %" PRIu64 " functions", count,
                           reader->summary.functions);
}

static bool read_either(pfk_reader *reader, bool compact, pfk_error *err)
{
    pfk_cursor in;
    pfk_buffer scratch = {0};
    pfk_tables tables = {.pool = reader->pool};
    bool ok =
        pfk_input_cursor(reader->input, &scratch, &in, err) &&
        pfk_decode_signature(&in, reader->observer) && pfk_decode_summary(&in, &reader->summary) &&
        pfk_decode_names(&in, compact ? PFK_NAMES_AS_ULEB : PFK_NAMES_AS_STRINGS, &tables) &&
        (compact
             ? decode_compact_functions(&in, &tables, reader->builders)
             : pfk_decode_functions(&in, &tables, reader->builders) && check_complete(&in, reader));
    reader->has_summary = true;
    reader->profile->flags = compact ? PFK_MD5 : 0;
    pfk_tables_free(&tables);
    pfk_buffer_free(&scratch);
    return ok;
}

static bool read_raw(pfk_reader *reader, pfk_error *err)
{
    return read_either(reader, false, err);
}

static bool read_compact(pfk_reader *reader, pfk_error *err)
{
    return read_either(reader, true, err);
}

static bool write_raw(const pfk_writer *writer, pfk_error *err)
{
    pfk_encoder encoder;
    pfk_buffer header = {0};
    bool ok = pfk_encoder_start(&encoder, writer, err);
    if (ok) {
        pfk_put_uleb(&header, PFK_MAGIC_RAW);
        pfk_put_uleb(&header, PFK_LLVM_VERSION);
        pfk_encode_summary(&encoder, &header);
        pfk_put_uleb(&header, encoder.listing.names.count);
        pfk_encode_strings(writer->pool, &encoder.listing.names, &header);
    }
    ok = ok && pfk_output_drain(writer->output, &header, err) &&
         pfk_write_functions(writer->profile, encoder.listing.by_total,
                             writer->profile->sample->functions.count, writer->threads,
                             writer->output, pfk_encode_function, &encoder, err);
    pfk_buffer_free(&header);
    pfk_encoder_free(&encoder);
    return ok;
}

static bool sniff_raw(const char *head, size_t size)
{
    return pfk_has_magic(head, size, PFK_MAGIC_RAW);
}

static bool sniff_compact(const char *head, size_t size)
{
    return pfk_has_magic(head, size, PFK_MAGIC_COMPACT);
}

const pfk_format pfk_format_binary = {
    .name = "binary",
    .family = &pfk_sample_family,
    .keeps = PFK_KEEPS_WIDE_DISCRIMINATORS,
    .is_binary = true,
    .sniff = sniff_raw,
    .read = read_raw,
    .write = write_raw,
    .unspellable = pfk_unspellable_with_nul,
};

const pfk_format pfk_format_compact = {
    .name = "compact",
    .family = &pfk_sample_family,
    .keeps = PFK_KEEPS_WIDE_DISCRIMINATORS | PFK_KEEPS_GUIDS,
    .is_binary = true,
    .sniff = sniff_compact,
    .read = read_compact,
};
