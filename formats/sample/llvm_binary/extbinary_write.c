/* Writing LLVM's extbinary format, in the default or the split layout. */
#include "base/files/compress.h"
#include "formats/sample/llvm_binary/encode.h"
#include "formats/sample/llvm_binary/sections.h"

enum {
    NAMES_PER_PIECE = 2048
};

/* The sections that can be written. A split layout has the flat ones, and no contexts. */
enum part {
    FUNCTIONS, /* the largest come first, for compressing side by side */
    NAMES,
    FLAT_FUNCTIONS,
    METADATA,
    CONTEXTS,
    SYMBOLS,
    OFFSETS,
    FLAT_OFFSETS,
    SUMMARY,
    MEASUREMENT,
    PARTS,
};

/*
 * LLVM's, in the first `count` parts; a measurement follows if there is one. The compiler needs an
 * offset table listed before its functions.
 */
static const struct layout {
    size_t count;
    enum part in_table[PARTS], in_file[PARTS];
} default_layout = {7,
                    {SUMMARY, NAMES, CONTEXTS, OFFSETS, FUNCTIONS, SYMBOLS, METADATA, MEASUREMENT},
                    {SUMMARY, NAMES, CONTEXTS, FUNCTIONS, SYMBOLS, OFFSETS, METADATA, MEASUREMENT}},
  split_layout = {8,
                  {SUMMARY, NAMES, OFFSETS, FUNCTIONS, FLAT_OFFSETS, FLAT_FUNCTIONS, SYMBOLS,
                   METADATA, MEASUREMENT},
                  {SUMMARY, NAMES, FUNCTIONS, OFFSETS, FLAT_FUNCTIONS, FLAT_OFFSETS, SYMBOLS,
                   METADATA, MEASUREMENT}};

typedef struct extbinary {
    pfk_encoder encoder;
    const pfk_writer *writer;
    const pfk_profile *profile;
    bool split;
    pfk_section sections[PARTS];
    pfk_buffer payloads[PARTS];
} extbinary;

/* Without this flag the compiler strips the suffix before it looks a function up. */
static bool has_unique_names(const extbinary *file)
{
    const pfk_ids *names = &file->encoder.listing.names;
    uint32_t flags = file->profile->flags;
    bool found = flags & PFK_MD5 && flags & PFK_UNIQUE_NAMES;
    for (size_t i = 0; !found && i < names->count; i++) {
        const pfk_interned *name = pfk_name_entry(file->profile->pool, names->items[i]);
        found = name->kind == PFK_NAME_STRING && strstr(name->bytes, PFK_UNIQUE_SUFFIX);
    }
    return found;
}

static void describe_sections(extbinary *file)
{
    const pfk_write_options *options = file->writer->options;
    const pfk_usage *usage = file->writer->usage;
    uint32_t flags = file->profile->flags;
    file->encoder.with_vtables = options->vtable_layout || usage->all_roles & PFK_AS_VTABLE;
    file->encoder.metadata_flags =
        (flags & PFK_PROBES || usage->has_checksums ? PFK_METADATA_PROBES : 0) |
        (flags & (PFK_CONTEXTS | PFK_PREINLINED) || usage->attributes ? PFK_METADATA_ATTRIBUTES
                                                                      : 0);

    uint64_t summary_flags = file->encoder.with_vtables ? PFK_SUMMARY_VTABLES : 0;
    for (size_t i = 0; i < PFK_COUNT_OF(pfk_summary_flags); i++)
        if (flags & pfk_summary_flags[i].of_profile)
            summary_flags |= pfk_summary_flags[i].of_section;
    uint64_t name_flags = has_unique_names(file) ? PFK_NAMES_UNIQUE : 0;
    if (flags & PFK_MD5)
        name_flags |= PFK_NAMES_MD5 | (options->variable_length_md5 ? 0 : PFK_NAMES_FIXED_LENGTH);

    pfk_section *sections = file->sections;
    sections[SUMMARY] = (pfk_section){PFK_SECTION_SUMMARY, summary_flags};
    sections[NAMES] = (pfk_section){PFK_SECTION_NAMES, name_flags};
    sections[CONTEXTS] = (pfk_section){PFK_SECTION_CONTEXTS};
    sections[OFFSETS] =
        (pfk_section){PFK_SECTION_OFFSETS, flags & PFK_CONTEXTS ? PFK_OFFSETS_ORDERED : 0};
    sections[FUNCTIONS] = (pfk_section){PFK_SECTION_FUNCTIONS};
    sections[FLAT_OFFSETS] = (pfk_section){PFK_SECTION_OFFSETS, PFK_ANY_FLAT};
    sections[FLAT_FUNCTIONS] = (pfk_section){PFK_SECTION_FUNCTIONS, PFK_ANY_FLAT};
    sections[SYMBOLS] = (pfk_section){PFK_SECTION_SYMBOLS};
    sections[MEASUREMENT] = (pfk_section){PFK_SECTION_MEASUREMENT};
    sections[METADATA] = (pfk_section){PFK_SECTION_METADATA, file->encoder.metadata_flags};
}

static void put_guids(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    (void)worker;
    const extbinary *file = context;
    const pfk_ids *names = &file->encoder.listing.names;
    for (size_t i = piece * NAMES_PER_PIECE;
         i < PFK_MIN(names->count, (piece + 1) * NAMES_PER_PIECE); i++) {
        uint64_t guid = pfk_name_guid(file->profile->pool, names->items[i]);
        if (file->writer->options->variable_length_md5)
            pfk_put_uleb(out, guid);
        else
            pfk_put_u64(out, guid);
    }
}

static bool encode_names(extbinary *file, pfk_error *err)
{
    const pfk_ids *names = &file->encoder.listing.names;
    pfk_output output = pfk_output_to(&file->payloads[NAMES]);
    pfk_put_uleb(output.memory, names->count);
    if (file->profile->flags & PFK_MD5)
        return pfk_output_pieces(&output, (names->count + NAMES_PER_PIECE - 1) / NAMES_PER_PIECE,
                                 file->writer->threads, put_guids, file, err);
    pfk_encode_strings(file->profile->pool, names, output.memory);
    return true;
}

static void put_context(void *context, pfk_workspace *scratch, const pfk_function *function,
                        pfk_buffer *out)
{
    const pfk_encoder *encoder = context;
    pfk_frames frames = pfk_context_frames(scratch->pool, function->context);
    char *at = pfk_buffer_reserve(out, (frames.count + 1) * 2 * PFK_ULEB_ROOM);
    if (!at)
        return;
    at = pfk_encode_uleb(at, frames.count);
    for (size_t i = 0; i < frames.count; i++) {
        at = pfk_encode_varying_uleb(at, encoder->listing.rank[frames.items[i].name]);
        at = pfk_encode_uleb_location(at, pfk_frame_location(&frames.items[i]));
    }
    pfk_buffer_commit(out, at);
}

static bool encode_each(extbinary *file, enum part part, const uint32_t *order, size_t count,
                        pfk_function_writer *write, pfk_error *err)
{
    pfk_output output = pfk_output_to(&file->payloads[part]);
    return pfk_write_functions(file->profile, order, count, file->writer->threads, &output, write,
                               &file->encoder, err);
}

/* A function section and its offset table. */
static bool encode_functions(extbinary *file, enum part functions, enum part offsets,
                             const uint32_t *order, size_t count, pfk_error *err)
{
    if (!encode_each(file, functions, order, count, pfk_encode_function, err))
        return false;
    uint64_t *offset_of = file->encoder.sizes;
    uint64_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t size = offset_of[order[i]];
        offset_of[order[i]] = offset;
        offset += size;
    }
    if (file->profile->flags & PFK_CONTEXTS)
        order = file->encoder.listing.by_key;
    pfk_put_uleb(&file->payloads[offsets], count);
    for (size_t i = 0; i < count; i++) {
        pfk_put_uleb(&file->payloads[offsets], file->encoder.keys[order[i]]);
        pfk_put_uleb(&file->payloads[offsets], offset_of[order[i]]);
    }
    return true;
}

/* Inlinees come last in a function. */
static bool has_inlinees(const pfk_function *function)
{
    return pfk_is_node(pfk_end(function) - 1) || pfk_depth_of(pfk_end(function) - 1) > 1;
}

static bool encode_split_functions(extbinary *file, pfk_error *err)
{
    const pfk_functions *functions = &file->profile->sample->functions;
    uint32_t *order = pfk_allocate(functions->count, sizeof *order);
    bool ok = order || pfk_fail_memory(err);
    for (int flat = 0; ok && flat < 2; flat++) {
        size_t count = 0;
        for (size_t i = 0; i < functions->count; i++)
            if (has_inlinees(&functions->items[file->encoder.listing.by_total[i]]) != flat)
                order[count++] = file->encoder.listing.by_total[i];
        ok = encode_functions(file, flat ? FLAT_FUNCTIONS : FUNCTIONS,
                              flat ? FLAT_OFFSETS : OFFSETS, order, count, err);
    }
    free(order);
    return ok;
}

static void encode_symbols(extbinary *file)
{
    pfk_ids symbols = {0};
    pfk_buffer *out = &file->payloads[SYMBOLS];
    out->failed |=
        !pfk_sorted_names(file->profile->pool, file->writer->usage, PFK_AS_SYMBOL, &symbols);
    pfk_encode_strings(file->profile->pool, &symbols, out);
    free(symbols.items);
}

static bool encode_sections(extbinary *file, pfk_error *err)
{
    const pfk_listing *listing = &file->encoder.listing;
    size_t count = file->profile->sample->functions.count;
    size_t contexts = file->profile->flags & PFK_CONTEXTS ? count : 0;
    size_t with_metadata = file->encoder.metadata_flags ? count : 0;
    pfk_encode_summary(&file->encoder, &file->payloads[SUMMARY]);
    encode_symbols(file);
    pfk_put_measurement(&file->payloads[MEASUREMENT], &file->profile->measurement);
    pfk_put_uleb(&file->payloads[CONTEXTS], contexts);
    return encode_names(file, err) &&
           encode_each(file, CONTEXTS, listing->by_key, contexts, put_context, err) &&
           (file->split
                ? encode_split_functions(file, err)
                : encode_functions(file, FUNCTIONS, OFFSETS, listing->by_total, count, err)) &&
           encode_each(file, METADATA, listing->by_total, with_metadata, pfk_encode_metadata, err);
}

/* An empty payload stays empty, but has the flag. */
static bool compress_section(void *context, unsigned worker, size_t part, pfk_error *err)
{
    (void)worker, (void)err;
    extbinary *file = context;
    pfk_buffer *payload = &file->payloads[part];
    file->sections[part].flags |= PFK_ANY_COMPRESSED;
    if (!payload->size || payload->failed)
        return true;
    pfk_buffer packed = {0};
    pfk_put_zlib(&packed, payload->data, payload->size);
    uint64_t size = payload->size;
    payload->size = 0;
    pfk_put_uleb(payload, size);
    pfk_put_uleb(payload, packed.size);
    pfk_put_bytes(payload, packed.data, packed.size);
    payload->failed |= packed.failed;
    pfk_buffer_free(&packed);
    return true;
}

static bool write_sections(extbinary *file, unsigned version, pfk_error *err)
{
    const struct layout *layout = file->split ? &split_layout : &default_layout;
    size_t count = layout->count + pfk_has_measurement(&file->profile->measurement);
    pfk_buffer header = {0};
    pfk_put_uleb(&header, PFK_MAGIC_EXTBINARY);
    pfk_put_uleb(&header, version);
    pfk_put_u64(&header, count);
    uint64_t offset = header.size + count * PFK_SECTION_ENTRY_SIZE;
    for (size_t i = 0; i < count; i++) {
        enum part part = layout->in_file[i];
        file->sections[part].offset = offset;
        offset += file->payloads[part].size;
        header.failed |= file->payloads[part].failed;
    }
    for (size_t i = 0; i < count; i++) {
        enum part part = layout->in_table[i];
        pfk_put_u64(&header, file->sections[part].type);
        pfk_put_u64(&header, file->sections[part].flags);
        pfk_put_u64(&header, file->sections[part].offset);
        pfk_put_u64(&header, file->payloads[part].size);
    }
    bool ok = pfk_output_drain(file->writer->output, &header, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = pfk_output_drain(file->writer->output, &file->payloads[layout->in_file[i]], err);
    pfk_buffer_free(&header);
    return ok;
}

static bool write_extbinary(const pfk_writer *writer, pfk_error *err)
{
    unsigned version = writer->options->extbinary_version;
    version = version ? version : PFK_LLVM_VERSION;
    if (version < PFK_LLVM_VERSION || version > PFK_LLVM_NEWEST_VERSION)
        return pfk_fail(err, PFK_E_ARGUMENT, "extbinary is written in version 103 or 104, not %u",
                        version);
    uint32_t flags = writer->profile->flags;
    if (flags & PFK_SPLIT && flags & PFK_CONTEXTS) {
        if (!writer->options->allow_loss && !writer->options->llvm_conventions)
            return pfk_fail_with(err, PFK_REMEDY_OTHER_FORMAT, PFK_E_LOSS,
                                 "extbinary cannot hold the split layout (!Flat) with contexts");
        pfk_warn(&writer->options->warnings, PFK_E_LOSS, NULL, 0,
                 "the split layout cannot hold contexts, so the default layout was written");
    }

    extbinary file = {.writer = writer,
                      .profile = writer->profile,
                      .split = flags & PFK_SPLIT && !(flags & PFK_CONTEXTS)};
    bool ok = pfk_encoder_start(&file.encoder, writer, err);
    if (ok)
        describe_sections(&file);
    ok = ok && encode_sections(&file, err) &&
         (!(flags & PFK_COMPRESSED) ||
          pfk_parallel_for(PARTS, writer->threads, compress_section, &file, err)) &&
         write_sections(&file, version, err);
    for (size_t i = 0; i < PARTS; i++)
        pfk_buffer_free(&file.payloads[i]);
    pfk_encoder_free(&file.encoder);
    return ok;
}

static bool sniff(const char *head, size_t size)
{
    return pfk_has_magic(head, size, PFK_MAGIC_EXTBINARY);
}

const pfk_format pfk_format_extbinary = {
    .name = "extbinary",
    .family = &pfk_sample_family,
    .extensions = {".afdo"},
    .keeps = PFK_KEEPS_SAMPLE_PROFILE & ~PFK_KEEPS_METAS_UNDER_CONTEXTS,
    .is_binary = true,
    .sniff = sniff,
    .read = pfk_extbinary_read,
    .write = write_extbinary,
    .unspellable = pfk_unspellable_with_nul,
};
