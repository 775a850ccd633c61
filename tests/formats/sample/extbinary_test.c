#include "base/files/cursor.h"
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/limits.h>

static const char text[] = "f:10:1\n 1: 10 g:3\n 2: h:4\n  1: 4\ng:3:3\n 1: 3\n";

enum {
    VERSION = 9, /* offsets in the file */
    TABLE = 18,
};

enum {
    SUMMARY,
    NAMES,
    CONTEXTS,
    OFFSETS,
    FUNCTIONS,
    SYMBOLS,
    METADATA
};

enum {
    TYPE,
    FLAGS,
    OFFSET,
    SIZE
};

static char *field(bytes file, size_t section, size_t which)
{
    return file.data + TABLE + 32 * section + 8 * which;
}

static void set_field(bytes file, size_t section, size_t which, uint64_t value)
{
    value = htole64(value);
    memcpy(field(file, section, which), &value, sizeof value);
}

static char *payload(bytes file, size_t section)
{
    return file.data + pfk_load_u64(field(file, section, OFFSET));
}

static bytes sample(void)
{
    return written_as(profile_from(text), "extbinary");
}

static const char *const storages[] = {
    "",
    "--compress-all-sections",
    "--use-md5 --split-layout",
    "--use-md5 --variable-length-md5",
    "--binary",
};

TEST_LOOP(every_cut_is_refused, PFK_COUNT_OF(storages))
{
    write_file("in", text);
    output_of(formatted("profkit convert in %s -o out", storages[_i]));
    size_t size;
    char *file = read_file("out", &size);
    for (size_t cut = 1; cut < size; cut++)
        assert_contains(read_error(file, cut), "offset 0x");
}

static const struct {
    size_t section, field;
    uint64_t value;
    const char *message;
} damages[] = {
    {FUNCTIONS, SIZE, 1000, "offset 0x92: section table: the function section (1000 bytes at"},
    {FUNCTIONS, OFFSET, UINT64_MAX, "past the end of the file"},
    {FUNCTIONS, OFFSET, 0, "the function section overlaps"},
    {NAMES, SIZE, 2, "follows bytes of no section"},
    {FUNCTIONS, TYPE, 99, "there is no function section"},
    {FUNCTIONS, TYPE, 33, "version 105 (composite profiles)"},
    {CONTEXTS, TYPE, 2, "a second name table"},
    {NAMES, FLAGS, 11ULL << 32, "flag 35 of the name table (Eytzinger tables"},
    {OFFSETS, FLAGS, 1ULL << 33, "flag 33 of the offset table (Eytzinger tables"},
    {SUMMARY, FLAGS, 1ULL << 35, "flag 35 of the summary is unknown"},
    {SUMMARY, FLAGS, 1ULL << 33, "a context index is 0, but must be below 0"},
    {NAMES, FLAGS, 1, "name table: "},
};

TEST_LOOP(a_damaged_table_is_explained, PFK_COUNT_OF(damages))
{
    bytes file = sample();
    set_field(file, damages[_i].section, damages[_i].field, damages[_i].value);
    assert_contains(read_error(file.data, file.size), damages[_i].message);
}

TEST(a_bad_index_is_located)
{
    bytes file = sample();
    char *key = payload(file, FUNCTIONS) + 1;
    *key = 9;
    ck_assert_str_eq(read_error(file.data, file.size),
                     formatted("offset 0x%tx: function section: a function's name index is 9, but "
                               "must be below 3",
                               key - file.data));
}

TEST(damage_to_compressed_data_is_noticed)
{
    bytes file =
        written_as(profile_from(formatted("#!profkit flags compressed\n%s", text)), "extbinary");
    payload(file, FUNCTIONS)[10] ^= 1;
    assert_contains(read_error(file.data, file.size),
                    "function section: the compressed data is damaged");
}

TEST(version_104_is_read_and_written_and_105_refused)
{
    bytes file = written_with(profile_from(text), &(pfk_write_options){.extbinary_version = 104});
    ck_assert_int_eq(file.data[VERSION], 104);
    ck_assert_str_eq(text_of(profile_from_bytes(file)), text);
    file.data[VERSION] = 105;
    assert_contains(read_error(file.data, file.size), "offset 0x9: format version 105 (composite");
}

TEST(an_unknown_section_is_dropped_only_on_request)
{
    bytes file = sample();
    set_field(file, CONTEXTS, TYPE, 20);
    write_bytes("in", file.data, file.size);
    expect_message("profkit convert in -o out.txt", 1, "cannot keep a section of unknown type 20");
    expect_message("profkit show in", 0, ": dropped a section of unknown type 20");
    expect_message("profkit convert in -o out.txt --allow-loss", 0,
                   ": dropped a section of unknown type 20");
    ck_assert_str_eq(read_file("out.txt", NULL), text);
}

/* The sample, which names f, g and h in that order, with these entries as its metadata. */
static void write_with_metadata(const char *entries, size_t size)
{
    bytes file = sample();
    set_field(file, METADATA, FLAGS, 3ULL << 32); /* checksums and attributes */
    set_field(file, METADATA, OFFSET, file.size);
    set_field(file, METADATA, SIZE, size);
    pfk_buffer joined = {0};
    pfk_put_bytes(&joined, file.data, file.size);
    pfk_put_bytes(&joined, entries, size);
    write_bytes("in", kept(joined.data), joined.size);
}

TEST(metadata_entries_may_repeat_but_not_contradict)
{
    /* Name, checksum, attributes, inlinees; each of those starts with a line and discriminator. */
    static const char entries[] = {1, 6, 0, 0,                   //
                                   0, 7, 1, 0,                   //
                                   0, 0, 8, 1, 2, 0, 2, 5, 0, 0, //
                                   1, 6, 0, 1, 9, 0, 2, 5, 0, 0, //
                                   1, 4, 0, 0,                   //
                                   0, 4, 0, 0};
    write_with_metadata(entries, 18);
    const char *expected = "f:10:1\n 1: 10 g:3\n 2: h:4\n  1: 4\n  !CFGChecksum: 5\n"
                           " !CFGChecksum: 7\n !Attributes: 9\ng:3:3\n 1: 3\n !CFGChecksum: 6\n";
    outcome result = run("profkit convert in --text");
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(result.out, expected);
    write_with_metadata(entries, 28);
    expect_message("profkit convert in -o out.txt", 1, "the metadata of 1 inlinee that");
    expect_message("profkit convert in -o out.txt --allow-loss", 0,
                   "the metadata of 1 inlinee that");
    ck_assert_str_eq(read_file("out.txt", NULL), expected);
    write_with_metadata(entries, sizeof entries);
    expect_message("profkit convert in --text", 1, "a second, different checksum for 'g'");
}

TEST(a_wrong_offset_table_does_not_mislead)
{
    pfk_profile *profile = profile_from(random_text(1, 0, 6000));
    bytes file = written_as(profile, "extbinary");
    ck_assert_uint_gt(pfk_load_u64(field(file, FUNCTIONS, SIZE)), 3 << 16);
    pfk_error err;
    pfk_cursor table = pfk_cursor_over(payload(file, OFFSETS),
                                       pfk_load_u64(field(file, OFFSETS, SIZE)), 0, NULL, &err);
    uint64_t value;
    assert_ok(pfk_take_uleb(&table, "count", &value), &err);
    while (pfk_cursor_left(&table)) {
        assert_ok(pfk_take_uleb(&table, "key", &value), &err);
        *(uint8_t *)table.at ^= 2;
        assert_ok(pfk_take_uleb(&table, "offset", &value), &err);
    }
    ck_assert(!strcmp(text_of(profile_from_bytes(file)), text_of(profile)));

    char *whole = text_of(profile);
    pfk_profile *one;
    pfk_read_options only = {.only_function = formatted("%.*s", (int)strcspn(whole, ":"), whole)};
    assert_ok(pfk_read_memory(file.data, file.size, &only, &one, &err), &err);
    ck_assert_uint_eq(pfk_profile_function_count(kept(one)), 1);
    ck_assert(!strncmp(text_of(one), whole, strlen(text_of(one))));
}

TEST(one_function_is_read_without_the_others)
{
    bytes file = sample();
    payload(file, FUNCTIONS)[1] = 9; /* breaks f */
    pfk_profile *one;
    pfk_error err;
    assert_ok(pfk_read_memory(file.data, file.size, &(pfk_read_options){.only_function = "g"}, &one,
                              &err),
              &err);
    ck_assert_str_eq(text_of(kept(one)), "g:3:3\n 1: 3\n");
}

TEST(raw_binary_past_the_depth_limit_is_refused)
{
    pfk_buffer file = {0};
    pfk_put_bytes(&file, "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53\x67\0\0\0\0\1\0\1f\0\0\0", 21);
    for (size_t i = 0; i <= PFK_MAX_DEPTH; i++)
        pfk_put_bytes(&file, "\1\0\1\1\0\0", 6); /* total, no lines, one inlinee at 1.0 */
    pfk_put_bytes(&file, "\1\0\0", 3);
    assert_contains(read_error(kept(file.data), file.size), "inlined more than 10000 deep");
}
