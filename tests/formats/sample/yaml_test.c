#include "formats/format.h"
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#define HEADING "format: profkit-profile\nformat-version: 1\n"
#define MAIN HEADING "functions:\n- name: main\n  total: 1\n"

static const char small_text[] = "main:200:1\n"
                                 " 1: 10\n"
                                 " 2.10: 40 parse:30 lex:10\n"
                                 " 3: helper:150\n"
                                 "  1: 150\n";

static const char small_yaml[] = HEADING "has-end: true\n"
                                         "functions:\n"
                                         "- name: main\n"
                                         "  total: 200\n"
                                         "  head: 1\n"
                                         "  lines:\n"
                                         "  - {line: 1, count: 10}\n"
                                         "  - line: 2\n"
                                         "    disc: 10\n"
                                         "    count: 40\n"
                                         "    calls:\n"
                                         "    - {count: 10, name: lex}\n"
                                         "    - {count: 30, name: parse}\n"
                                         "  inlinees:\n"
                                         "  - name: helper\n"
                                         "    line: 3\n"
                                         "    total: 150\n"
                                         "    lines:\n"
                                         "    - {line: 1, count: 150}\n"
                                         "end: true\n";

/* All that the model holds: copies, a GUID beside a name of digits, the largest numbers. */
static const char everything[] =
    HEADING "has-end: true\n"
            "flags: [contexts, probes, fs-discriminators, partial, preinlined, unique-names, md5, "
            "compressed, split]\n"
            "functions:\n"
            "- guid: 123\n"
            "  total: \"18446744073709551615\"\n"
            "  head: 9007199254740991\n"
            "- name: \"123\"\n"
            "  total: 1\n"
            "  head: 0\n"
            "  checksum: 1\n"
            "- name: \"123\"\n"
            "  total: 2\n"
            "  head: 0\n"
            "  checksum: \"9007199254740993\"\n"
            "  attributes: [was-inlined, should-inline, always-inline, noinline, 32, 2147483648]\n"
            "- name: leaf\n"
            "  total: 3\n"
            "  head: 0\n"
            "  callers:\n"
            "  - {line: 65535, disc: 4294967295, name: \"a @ b\"}\n"
            "  - {line: 0, guid: \"18446744073709551615\"}\n"
            "  lines:\n"
            "  - line: 1\n"
            "    count: 0\n"
            "    calls:\n"
            "    - {count: 1, name: \"\"}\n"
            "    - {count: 2, name: \"\\u0000\\u000a\xf0\x9f\x98\x80\"}\n"
            "    - {count: 3, name: {hex: \"ff00\"}}\n"
            "  vtables:\n"
            "  - {line: 1, disc: 2, count: 4, name: \"null\"}\n"
            "  inlinees:\n"
            "  - name: twin\n"
            "    line: 2\n"
            "    total: 5\n"
            "  - name: twin\n"
            "    line: 2\n"
            "    total: 6\n"
            "    attributes: [counted-in-base]\n"
            "symbols:\n"
            "- \"0x10\"\n"
            "- cold\n"
            "end: true\n";

static char *yaml_of(const pfk_profile *profile)
{
    return written_as(profile, "yaml").data;
}

static char *error_of(const char *text)
{
    return read_error(text, strlen(text));
}

TEST(the_layout_is_as_documented)
{
    ck_assert_str_eq(yaml_of(profile_from(small_text)), small_yaml);
    ck_assert_str_eq(text_of(profile_from(small_yaml)), small_text);
}

TEST(everything_comes_back)
{
    const pfk_profile *profile = profile_from(everything);
    ck_assert_str_eq(yaml_of(profile), everything);
    ck_assert_uint_eq(pfk_profile_function_count(profile), 4);
    ck_assert_uint_eq(pfk_profile_flags(profile), 2 * PFK_SPLIT - 1);
}

TEST(an_empty_profile_comes_back)
{
    const char *empty = HEADING "has-end: true\nflags: [partial]\nfunctions: []\nend: true\n";
    pfk_write_options options = {.format = pfk_format_named("yaml"), .allow_empty = true};
    ck_assert_str_eq(written_with(profile_from(empty), &options).data, empty);
}

TEST_LOOP(random_profiles_come_back, ALL_TRAITS + 1)
{
    const pfk_profile *profile = profile_from(random_text((uint64_t)_i, (unsigned)_i, 20));
    assert_same_bytes(written_as(profile_from(yaml_of(profile)), "extbinary"),
                      written_as(profile, "extbinary"));
}

/* A function with one inlinee at each depth up to `depth`, and then another at depth 2. */
static char *chain(size_t depth)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, MAIN "  inlinees:\n");
    for (size_t i = 1; i <= depth; i++)
        pfk_put_format(&text,
                       "  - {name: f, depth: %zu, line: 1, total: 1, "
                       "lines: [{line: 2, count: %zu}]}\n",
                       i, i);
    pfk_put_string(&text, "  - {name: g, depth: 2, line: 3, total: 1}\n");
    pfk_put_char(&text, '\0');
    return kept(text.data);
}

TEST(a_stated_depth_means_the_same_as_nesting)
{
    ck_assert_str_eq(text_of(profile_from(chain(3))),
                     "main:1:0\n 1: f:1\n  2: 1\n  1: f:1\n   2: 2\n   1: f:1\n    2: 3\n"
                     "  3: g:1\n");
}

TEST(the_deepest_profile_comes_back_in_linear_size)
{
    const pfk_profile *profile = profile_from(chain(PFK_MAX_DEPTH));
    bytes file = written_as(profile, "yaml");
    ck_assert_uint_lt(file.size, 1000UL * PFK_MAX_DEPTH);
    assert_same_bytes(written_as(profile_from_bytes(file), "extbinary"),
                      written_as(profile, "extbinary"));
    assert_contains(error_of(chain(PFK_MAX_DEPTH + 1)), "depth is 10001, but must be at most");
}

TEST(limits_are_refused)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, MAIN);
    for (int i = 1; i <= 1001; i++)
        pfk_put_format(&text, "%*sinlinees:\n%*s- line: 1\n", 2 * i, "", 2 * i, "");
    assert_contains(read_error(kept(text.data), text.size), "inlinees nest more than 1000 deep");
    assert_contains(error_of(formatted(MAIN "  inlinees: %s", repeated("[{inlinees: ", 100000))),
                    "line 6: brackets and braces nest more than 256 deep");
    assert_contains(error_of(formatted(MAIN "  callers:\n%s",
                                       repeated("  - {name: a, line: 1}\n", PFK_MAX_DEPTH))),
                    "a context has more than 10000 frames");
}

TEST(a_hand_written_file_may_be_terse_and_repeat_itself)
{
    ck_assert_str_eq(text_of(profile_from("functions:\n"
                                          "  - {name: f, total: 0x10, lines: , inlinees: []}\n"
                                          "  - lines: [{count: 2, line: 1}, {line: 1, count: 3}]\n"
                                          "    total: 5\n"
                                          "    name: f\n" HEADING)),
                     "f:21:0\n 1: 5\n");
}

TEST(every_cut_is_noticed)
{
    for (size_t size = 0; size < strlen(small_yaml) - 1; size++)
        read_error(small_yaml, size);
    assert_contains(read_error(small_yaml, strlen(small_yaml) - strlen("end: true\n")),
                    "the file is cut short");
    write_file("cut.yaml", MAIN "  head: 1");
    expect_message("profkit convert cut.yaml -o out.txt", 0, "may be cut short");
}

static const char *const faults[][2] = {
    {"format: profkit-profile\nformat-version: 2\nnovelty: 1\n",
     "line 2: format version 2 is not supported"},
    {"flags: [novelty]\nformat: profkit-profile\nformat-version: 7\n", "format version 7"},
    {"functions: []\n", "line 1: a profile lacks 'format'"},
    {HEADING, "line 1: a profile lacks 'functions'"},
    {HEADING "flags: [probe]\n", "line 3: unknown flag 'probe'"},
    {HEADING "functions:\n- total: 1\n", "line 4: a function needs either 'name' or 'guid'"},
    {HEADING "functions:\n- name: f\n", "line 4: a function lacks 'total'"},
    {MAIN "  guid: 1\n", "line 4: a function needs either 'name' or 'guid'"},
    {MAIN "  heads: 1\n", "line 6: unknown key 'heads' in a function"},
    {MAIN "  line: 1\n", "line 6: unknown key 'line' in a function"},
    {MAIN "  attributes: [inline]\n", "line 6: unknown attribute 'inline'"},
    {MAIN "  lines: [{line: 65536, count: 1}]\n", "line 6: line is 65536, but must be at most"},
    {MAIN "  lines: [{line: 1.2, count: 1}]\n", "line 6: line must be a whole number"},
    {MAIN "  lines: [{line: 1, disc: 4294967296, count: 1}]\n", "line 6: disc is 4294967296"},
    {MAIN "  checksum: 5\n", "line 6: 'checksum' needs 'probes' among the profile's flags"},
    {MAIN "  callers: [{name: a, line: 1}]\n", "line 6: 'callers' needs 'contexts'"},
    {MAIN "- {guid: 1, total: 1}\n", "line 6: 'guid' needs 'md5'"},
    {MAIN "  lines: &a []\n  vtables: *a\n", "line 7: aliases are not supported"},
    {MAIN "  inlinees: [{name: f, line: 1, total: 1, depth: 2}]\n",
     "line 6: depth is 2, but here it must be from 1 to 1"},
    {MAIN "  inlinees: [{name: f, line: 1, total: 1, depth: 1, inlinees: []}]\n",
     "line 6: an inlinee cannot have both"},
    {MAIN "---\n" MAIN, "line 6: a second YAML document"},
};

TEST_LOOP(faults_are_located, PFK_COUNT_OF(faults))
{
    assert_contains(error_of(faults[_i][0]), faults[_i][1]);
}

static const char *const others[] = {
    "format: profkit-profile #:1:2\n 1: 1\n",
    "\xef\xbb\xbf# note\r\n\r\n{format: profkit-profile}:1:2 \r\n",
    "functions: x:1:2",
    "---\nheader:\n  profile-version: 1\nfunctions:\n- name: f\n",
    "format: profkit-program\nfunctions: []\n",
};

TEST_LOOP(other_formats_are_left_alone, PFK_COUNT_OF(others))
{
    ck_assert_ptr_ne(pfk_format_of(others[_i], strlen(others[_i])), pfk_format_named("yaml"));
}
