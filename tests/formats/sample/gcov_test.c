#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/limits.h>

/* Its totals are the sums of its lines, which is all that gcov can hold. */
static const char small_text[] = "main:4294967496:7\n"
                                 " 1: 4294967296\n"
                                 " 2: 30\n"
                                 " 2.65535: 20 parse:15 lex:5\n"
                                 " 3.1: helper:150\n"
                                 "  1: 100\n"
                                 "  65535: leaf:50\n"
                                 "   0: 50\n"
                                 " 4: leaf:0\n"
                                 "leaf:9:9\n"
                                 " 0: 9\n";

static bytes gcov_of(const pfk_profile *profile, unsigned version)
{
    return written_with(
        profile, &(pfk_write_options){.format = pfk_format_named("gcov"), .gcov_version = version});
}

static void put_words(pfk_buffer *out, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pfk_put_u32(out, words[i]);
}

#define WORDS(out, ...)                                                                            \
    put_words(out, (uint32_t[]){__VA_ARGS__}, PFK_COUNT_OF(((uint32_t[]){__VA_ARGS__})))

enum {
    MAGIC = 0x67636461
};

/* A version 2 file with the names "", "f" and "long", up to its number of functions. */
static pfk_buffer start_file(uint32_t functions)
{
    pfk_buffer file = {0};
    kept(pfk_buffer_reserve(&file, 1 << 18));
    WORDS(&file, MAGIC, 2, 0, 0xaa000000, 99, 3, 1);
    pfk_put_bytes(&file, "\0\2\0\0\0f\0\5\0\0\0long", 16);
    WORDS(&file, 0xac000000, 99, functions);
    return file;
}

static char *text_of_file(const pfk_buffer *file)
{
    return text_of(profile_from_bytes((bytes){file->data, file->size}));
}

TEST_LOOP(each_version_comes_back, 3)
{
    bytes file = gcov_of(profile_from(small_text), (unsigned)_i + 1);
    ck_assert_mem_eq(file.data, ((const char *[]){"adcg*704", "adcg\2\0\0", "adcg\3\0\0"})[_i], 8);
    ck_assert_str_eq(text_of(profile_from_bytes(file)), small_text);
}

TEST(unsorted_and_repeated_entries_add_up)
{
    pfk_buffer file = start_file(2);
    WORDS(&file, 3, 0, 1, 2, 1);                /* f: head 3, two lines, one inlinee */
    WORDS(&file, 5 << 16 | 1, 1, 10, 0);        /* 5.1: 10 */
    WORDS(&file, 7, 2, 0, 8, 0);                /* long:8 */
    WORDS(&file, 4 << 16, 0, 20, 0);            /* 4: 20 */
    WORDS(&file, 6 << 16, 2, 1, 0, 0, 0, 2, 0); /* 6: long, with 0: 2 */
    WORDS(&file, 1, 0, 1, 1, 0, 4 << 16, 0, 1, 0);
    ck_assert_str_eq(text_of_file(&file), "f:33:4\n 4: 21\n 5.1: 10 long:8\n 6: long:2\n  0: 2\n");
}

TEST(what_version_3_adds_is_dropped_with_a_warning)
{
    pfk_buffer file = {0};
    WORDS(&file, MAGIC, 3, 0, 0xa8000000, 5, 0, 5, 0, 1, 0, 1, 0, 1, 0, 0, 0);
    WORDS(&file, 0xaa000000, 0, 1, 4, 0x632e61, 1, 4, 0x6f6f66, 0); /* foo, in a.c */
    WORDS(&file, 0xac000000, 0, 1, 1, 0, 77, 0, 0, 1, 0, 0, 0, 5, 0);
    write_bytes("in.gcov", kept(file.data), file.size);
    outcome result = run("profkit convert in.gcov -o - --to text");
    ck_assert_str_eq(result.out, "foo:5:1\n 0: 5\n");
    assert_contains(result.err, "left out the functions' source files and the times");
}

TEST_LOOP(every_cut_that_loses_something_is_refused, 3)
{
    bytes file = gcov_of(profile_from(small_text), (unsigned)_i + 1);
    size_t working_set = file.size - 8 - 1536;
    size_t modules = working_set - 12;
    for (size_t size = 9; size < file.size; size++) {
        if (size == modules || size == working_set)
            ck_assert_str_eq(text_of(profile_from_bytes((bytes){file.data, size})), small_text);
        else
            assert_contains(read_error(file.data, size), "is cut short");
    }
    assert_contains(read_error(file.data, file.size + 1), "1 unexpected byte at the end");
}

static const struct {
    size_t offset;
    uint32_t word;
    const char *message;
} damages[] = {
    {4, 4, "offset 0x4: gcov version 4 is not supported"},
    {4, 0x4232322a, "offset 0x4: this is GCC's instrumentation data"},
    {12, 0xab000000, "offset 0xc: name table: the tag is 0xab000000, not 0xaa000000"},
    {29, 1, "offset 0x1d: name table: a name does not end where its length says"},
    {29, 3, "offset 0x1d: name table: a name does not end where its length says"},
    {52, 0xffffffff, "functions: a head count is cut short"},
    {64, 3, "offset 0x40: functions: name 3 is past the end of the name table"},
    {92, 6, "offset 0x5c: functions: a line has a value of type 6"},
    {100, 1, "offset 0x60: functions: name 4294967298 is past the end"},
};

TEST_LOOP(damage_is_located, PFK_COUNT_OF(damages))
{
    pfk_buffer file = start_file(1);
    WORDS(&file, 3, 0, 1, 1, 0, 0, 1, 10, 0, 7, 2, 0, 8, 0);
    uint32_t word = htole32(damages[_i].word);
    memcpy(file.data + damages[_i].offset, &word, sizeof word);
    assert_contains(read_error(file.data, file.size), damages[_i].message);
}

static bytes chain(size_t depth)
{
    pfk_buffer file = start_file(1);
    WORDS(&file, 0, 0);
    for (size_t i = 0; i < depth; i++)
        WORDS(&file, 1, 0, 1, 1 << 16);
    WORDS(&file, 2, 1, 0, 0, 0, 5, 0);
    return (bytes){file.data, file.size};
}

TEST(depth_is_limited)
{
    const pfk_profile *deepest = profile_from_bytes(chain(PFK_MAX_DEPTH));
    assert_same_bytes(written_as(profile_from_bytes(gcov_of(deepest, 0)), "extbinary"),
                      written_as(deepest, "extbinary"));
    bytes deeper = chain(PFK_MAX_DEPTH + 1);
    assert_contains(read_error(deeper.data, deeper.size), "inlining is more than 10000 deep");
}

TEST(text_that_starts_with_the_magic_is_text)
{
    ck_assert_str_eq(text_of(profile_from("adcg*704:1:1\n 1: 1\n")), "adcg*704:1:1\n 1: 1\n");
}

static const char *const unfit[][2] = {
    {"[a:1 @ b]:1:1\n 1: 1\n", "context"},
    {"a:1:1\n 1: 1\n !CFGChecksum: 5\n", "probe"},
    {"a:1:1\n 1.65536: 1\n", "discriminator"},
    {"{format: profkit-profile, format-version: 1, functions: [{name: \"a\\0\", total: 0}]}",
     "has a NUL byte"},
};

TEST_LOOP(what_it_cannot_hold_is_refused, PFK_COUNT_OF(unfit))
{
    assert_contains(write_error(profile_from(unfit[_i][0]), "gcov"), unfit[_i][1]);
}
