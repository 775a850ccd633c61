/*
 * An unfinished merge, in a format of our own that LLVM refuses. docs/reference/partial-merge.md
 * specifies it. This is the part that all families share; each saves and loads its own body.
 */
#include "formats/families.h"
#include "formats/partial/names.h"

#include <inttypes.h>

#define MAGIC "\x89profkit-partial\r\n\x1a\n"

enum {
    OLDEST_VERSION = 2,
    VERSION = 3,
    MAGIC_SIZE = sizeof MAGIC - 1,
    HASH_SIZE = sizeof(uint64_t),
};

enum row_mark {
    HAS_FUNCTIONS = 1,
    WAS_REPAIRED = 2, /* then a text follows */
    ALL_MARKS = 3,
};

typedef union mass_bits {
    double value;
    uint64_t bits;
} mass_bits;

static void put_text(pfk_buffer *out, const char *text)
{
    pfk_put_string(out, text ? text : "");
    pfk_put_char(out, '\0');
}

static void put_header(pfk_buffer *out, const pfk_profile *profile)
{
    pfk_put_bytes(out, MAGIC, MAGIC_SIZE);
    pfk_put_uleb(out, VERSION);
    put_text(out, profile->family->name);
    for (uint32_t flags = profile->flags & ~profile->family->mark; flags; flags &= flags - 1)
        put_text(out, pfk_flag_name(flags & -flags));
    put_text(out, NULL);
    pfk_put_measurement(out, &profile->measurement);
    struct pfk_normalization scale = profile->merge.normalization;
    pfk_put_ulebs(out, profile->merge.inputs, profile->merge.aligned_to, (uint64_t)scale.samples,
                  (uint64_t)(scale.samples >> 64), (uint64_t)scale.weight,
                  (uint64_t)(scale.weight >> 64));
}

static void put_provenance(pfk_buffer *out, const pfk_provenance *provenance)
{
    const pfk_remap_statistics *remapped = &provenance->remapped;
    pfk_put_ulebs(out, remapped->functions, remapped->moved, remapped->renamed, remapped->dropped,
                  provenance->count);
    for (size_t i = 0; i < provenance->count; i++) {
        const pfk_input_record *row = &provenance->rows[i];
        put_text(out, row->path);
        put_text(out, row->skipped);
        put_text(out, row->blank);
        pfk_put_ulebs(out, row->weight.whole, row->weight.fraction, row->samples,
                      (mass_bits){.value = row->mass}.bits,
                      (row->has_functions ? HAS_FUNCTIONS : 0U) |
                          (row->repaired ? WAS_REPAIRED : 0U));
        if (row->repaired)
            put_text(out, row->repaired);
    }
    pfk_put_uleb(out, provenance->split.count);
    for (size_t i = 0; i < provenance->split.count; i++)
        pfk_put_uleb(out, provenance->split.words[i]);
}

static bool write_partial(const pfk_writer *writer, pfk_error *err)
{
    pfk_buffer bytes = {0};
    pfk_output memory = pfk_output_to(&bytes);
    pfk_writer to_memory = *writer;
    to_memory.output = &memory;
    put_header(&bytes, writer->profile);
    put_provenance(&bytes, &writer->profile->merge.provenance);
    bool ok = pfk_io_of(writer->profile->family)->save(&to_memory, err);
    if (ok && !bytes.failed)
        pfk_put_u64(&bytes, pfk_hash(bytes.data, bytes.size));
    ok = ok && pfk_output_drain(writer->output, &bytes, err);
    pfk_buffer_free(&bytes);
    return ok;
}

static bool take_wide(pfk_cursor *in, const char *what, pfk_u128 *value)
{
    uint64_t low;
    uint64_t high;
    if (!pfk_take_uleb(in, what, &low) || !pfk_take_uleb(in, what, &high))
        return false;
    *value = (pfk_u128)high << 64 | low;
    return true;
}

static bool take_cause(pfk_cursor *in, const char *what, const char **cause)
{
    size_t size;
    if (!pfk_take_string(in, what, cause, &size))
        return false;
    *cause = size ? *cause : NULL;
    return true;
}

static bool take_row(pfk_cursor *in, pfk_input_record *row)
{
    /* Lower bit patterns are the numbers from 0 up to this, which is 128 bits times 128 bits. */
    const mass_bits bound = {.value = 0x1p257};
    size_t size;
    mass_bits mass;
    uint64_t marks;
    if (!pfk_take_string(in, "an input's path", &row->path, &size) ||
        !take_cause(in, "why an input was skipped", &row->skipped) ||
        !take_cause(in, "why an input is blank", &row->blank) ||
        !pfk_take_uleb(in, "a weight", &row->weight.whole) ||
        !pfk_take_uleb(in, "a weight's fraction", &row->weight.fraction) ||
        !pfk_take_uleb(in, "an input's samples", &row->samples) ||
        !pfk_take_below(in, "an input's mass", bound.bits, &mass.bits) ||
        !pfk_take_below(in, "the marks of an input", ALL_MARKS + 1, &marks))
        return false;
    row->mass = mass.value;
    row->has_functions = marks & HAS_FUNCTIONS;
    row->repaired = NULL;
    return !(marks & WAS_REPAIRED) || take_cause(in, "how an input was repaired", &row->repaired);
}

static bool take_provenance(pfk_cursor *in, pfk_profile *profile)
{
    pfk_provenance provenance = {0};
    if (!pfk_take_uleb(in, "the number of carried functions", &provenance.remapped.functions) ||
        !pfk_take_uleb(in, "the moved samples", &provenance.remapped.moved) ||
        !pfk_take_uleb(in, "the renamed samples", &provenance.remapped.renamed) ||
        !pfk_take_uleb(in, "the dropped samples", &provenance.remapped.dropped) ||
        !pfk_take_count(in, "the number of listed inputs", 8, &provenance.count))
        return false;
    pfk_input_record *rows = pfk_allocate(provenance.count, sizeof *rows);
    bool ok = rows || pfk_fail_memory(in->err);
    for (size_t i = 0; ok && i < provenance.count; i++)
        ok = take_row(in, &rows[i]);
    provenance.rows = provenance.count ? rows : NULL;
    ok = ok && (pfk_copy_provenance(&provenance, &profile->arena) || pfk_fail_memory(in->err));
    if (ok)
        profile->merge.provenance = provenance;
    free(rows);
    return ok;
}

static bool take_split(pfk_cursor *in, pfk_profile *profile)
{
    size_t count;
    if (!pfk_take_count(in, "the size of the split", 1, &count))
        return false;
    uint64_t *words = pfk_arena_allocate(&profile->arena, (count + 1) * sizeof *words);
    bool ok = words || pfk_fail_memory(in->err);
    for (size_t i = 0; ok && i < count; i++)
        ok = pfk_take_uleb(in, "a word of the split", &words[i]);
    profile->merge.provenance.split.words = words;
    profile->merge.provenance.split.count = ok ? count : 0;
    return ok;
}

/* Also checks the hash, and leaves it out of the cursor. */
static bool take_version(pfk_cursor *in, uint64_t *version)
{
    const uint8_t *magic;
    if (!pfk_take_bytes(in, "the magic number", MAGIC_SIZE, &magic) ||
        !pfk_take_uleb(in, "the version", version))
        return false;
    if (*version < OLDEST_VERSION || *version > VERSION)
        return pfk_cursor_fail(in, magic + MAGIC_SIZE, PFK_E_UNSUPPORTED,
                               "a partial merge of version %" PRIu64
                               " is not supported; this profkit reads versions %d to %d",
                               *version, OLDEST_VERSION, VERSION);
    if (pfk_cursor_left(in) < HASH_SIZE ||
        pfk_load_u64(in->end - HASH_SIZE) !=
            pfk_hash(in->start, (size_t)(in->end - in->start) - HASH_SIZE))
        return pfk_cursor_fail(
            in, in->end, PFK_E_MALFORMED,
            "the partial merge is damaged or cut short: its hash is wrong; make it again");
    in->end -= HASH_SIZE;
    return true;
}

static bool fail_at_word(const pfk_cursor *in, const char *what, const char *word, size_t size)
{
    return pfk_cursor_fail(
        in, in->at - size - 1, PFK_E_UNSUPPORTED,
        "this profkit does not know the %s '%s'; use the release that wrote the file", what,
        pfk_excerpt_of(word, size).text);
}

/* The family and the flags, by their names. */
static bool take_kind(pfk_cursor *in, pfk_profile *profile)
{
    const char *word;
    size_t size;
    if (!pfk_take_string(in, "the family", &word, &size))
        return false;
    size_t id = 0;
    while (id < PFK_FAMILY_COUNT && strcmp(pfk_families[id]->name, word) != 0)
        id++;
    if (id == PFK_FAMILY_COUNT)
        return fail_at_word(in, "family", word, size);
    if (!pfk_profile_set_family(profile, pfk_families[id]))
        return pfk_fail_memory(in->err);
    while (pfk_take_string(in, "a flag", &word, &size)) {
        uint32_t flag = pfk_flag_named(profile->family, word, size);
        if (!flag)
            return !size || fail_at_word(in, "flag", word, size);
        profile->flags |= flag;
    }
    return false;
}

/* Version 2 has one word of flags instead, which also tells the family. */
static bool take_version2_kind(pfk_cursor *in, pfk_profile *profile)
{
    uint64_t word;
    if (!pfk_take_below(in, "the flag word", 1ULL << PFK_VERSION2_FLAG_BITS, &word))
        return false;
    uint32_t found = 0;
    for (size_t id = 0; id < PFK_FAMILY_COUNT; id++)
        for (size_t bit = 0; bit < PFK_VERSION2_FLAG_BITS; bit++)
            found |= word >> bit & 1 ? pfk_io_of(pfk_families[id])->version2_flags[bit] : 0;
    if (found & ~pfk_family_of(found)->flags)
        return pfk_cursor_fail(in, in->at - 1, PFK_E_MALFORMED, "the flags contradict each other");
    if (!pfk_profile_set_family(profile, pfk_family_of(found)))
        return pfk_fail_memory(in->err);
    profile->flags = found;
    return true;
}

static bool take_merge_state(pfk_cursor *in, uint64_t version, pfk_profile *profile)
{
    struct pfk_merge_state *merge = &profile->merge;
    return pfk_take_below(in, "the number of inputs", 1ULL << 48, &merge->inputs) &&
           pfk_take_uleb(in, "the program's hash", &merge->aligned_to) &&
           take_wide(in, "the sum of samples", &merge->normalization.samples) &&
           take_wide(in, "the sum of weights", &merge->normalization.weight) &&
           take_provenance(in, profile) && (version < 3 || take_split(in, profile));
}

static bool take_file(pfk_reader *reader, pfk_cursor *in)
{
    pfk_profile *profile = reader->profile;
    uint64_t version;
    if (!take_version(in, &version))
        return false;
    if (version == 2)
        return take_version2_kind(in, profile) && take_merge_state(in, version, profile) &&
               pfk_io_of(profile->family)->load_version2(reader, in);
    return take_kind(in, profile) && pfk_take_measurement(in, &profile->measurement) &&
           take_merge_state(in, version, profile) && pfk_io_of(profile->family)->load(reader, in);
}

static bool read_partial(pfk_reader *reader, pfk_error *err)
{
    pfk_buffer scratch = {0};
    pfk_cursor in;
    bool ok = pfk_input_cursor(reader->input, &scratch, &in, err) && take_file(reader, &in) &&
              pfk_take_end(&in);
    pfk_buffer_free(&scratch);
    return ok;
}

static bool sniff(const char *head, size_t size)
{
    return size && !memcmp(head, MAGIC, PFK_MIN(size, MAGIC_SIZE));
}

const pfk_format pfk_format_partial = {
    .name = "partial",
    .keeps = PFK_KEEPS_SAMPLE_PROFILE | PFK_KEEPS_VARIANTS | PFK_KEEPS_FRACTIONS,
    .is_binary = true,
    .sniff = sniff,
    .read = read_partial,
    .write = write_partial,
};
