#include "tests/support/profiles.h"

#include <profkit/limits.h>

static const char *const unchanged[] = {
    "a::b<char *> c(int):5:1\n 1: 3 x<y<z> >:4 a::c<char *>:3 a:1:2 9lives:1\n 2: ns::f(a, b):2\n",
    "f:18446744073709551615:18446744073709551615\n 65535.4294967295: 18446744073709551615\n",
    "f:12345678:123456789\n 1: 1234567\n 2: 99999999\n 3: 100000000\n 4: 10000000000000000\n",
    "PERFILE2:0:0\nnot\xff\xfeutf8:0:0\n",
    "[a:1.2 @ b:3 @ c]:9:1\n 1: 9\n !Attributes: 24\n[c]:1:0\n",
    "f:9:1\n 1: g:4\n  1: 4\n  !CFGChecksum: 0\n  !Attributes: 4294967295\n !CFGChecksum: 7\n",
    "f:9:1\n 1: 2\n 1: vtables A:1 B:2 \n 1: g:1\n 2: vtables C:1 \n 3: h:1\n",
    "f:9:1\n 3: h:1\n  1: vtables D:1 \n 3: i:1\n 3: vtables E:1 \n 4: vtables F:1 \n",
    "f:9:1\n 1: g:4\ng:1:1\n !Flat\n !Attributes: 1\n",
    "#!profkit version 1\n#!profkit flags partial\nf:1:1\n",
    "#!profkit version 1\n#!profkit flags\nf:1:1\n#!profkit symbol a b\n#!profkit symbol c\n",
    "#!profkit version 1\n#!profkit flags probes\nf:1:1\n !CFGChecksum: 0\n",
    "#!profkit version 1\n#!profkit flags\nf:1:1\n !Attributes: 2\n",
    "#!profkit version 1\n#!profkit flags\n15822663052811949562:1:1\n",
};

TEST_LOOP(canonical_text_is_rewritten_as_it_is, PFK_COUNT_OF(unchanged))
{
    ck_assert_str_eq(text_of(profile_from(unchanged[_i])), unchanged[_i]);
    bytes binary = written_as(profile_from(unchanged[_i]), "extbinary");
    ck_assert_str_eq(text_of(profile_from_bytes(binary)), unchanged[_i]);
}

TEST(one_number_among_names_is_a_name)
{
    ck_assert(!pfk_profile_flags(profile_from("15822663052811949562:1:1\n 1: 1 f:1\n")));
}

TEST(metadata_may_come_in_any_order)
{
    ck_assert_str_eq(text_of(profile_from("f:9:1\n !Attributes: 1\n !CFGChecksum: 7\n 1: 9\n")),
                     "f:9:1\n 1: 9\n !CFGChecksum: 7\n !Attributes: 1\n");
}

TEST(a_repeated_entry_need_not_repeat_its_checksum)
{
    ck_assert_str_eq(text_of(profile_from("f:1:1\n 1: g:1\n  1: 1\nf:2:1\n 1: g:2\n  1: 2\n"
                                          "  !CFGChecksum: 4\n !CFGChecksum: 7\n")),
                     "f:3:2\n 1: g:3\n  1: 3\n  !CFGChecksum: 4\n !CFGChecksum: 7\n");
}

#define CASE(text, message) {text, sizeof(text) - 1, message}

static const struct {
    const char *text;
    size_t size;
    const char *message;
} refused[] = {
    CASE("", "the file is empty"),
    CASE("\n# nothing\n", "empty but for blank lines and comments"),
    CASE("f:1:1\n\t1: 1\n", "line 2: the line is indented with a tab"),
    CASE("f:1:1\n \t1: 1\n", "line 2: the line is indented with a tab"),
    CASE("f\tg:1:1\n", "line 1: a tab inside a name"),
    CASE("f:1:1\n 1: 1\n\0\0\0\0g:1:1\n", "line 3: a NUL byte"),
    CASE("f:1:1\r 1: 1\r", "line 1: a carriage return"),
    CASE("\xff\xfe"
         "f\0:\0",
         "UTF-16"),
    CASE("\3757zXZ\0\0\4", "compressed with xz"),
    CASE("BZh91AY&SY\1\0", "compressed with bzip2"),
    CASE("PERFILE2h\0\0\0", "a recording by perf"),
    CASE("\177ELF\2\1\1\0", "an ELF file, not a profile"),
    CASE("5\n", "line 1: expected 'name:total:head'"),
    CASE("1:1\n", "line 1: expected 'name:total:head'"),
    CASE(":1:1\n", "line 1: expected a name"),
    CASE(" 1: 1\n", "line 1: expected 'name:total:head' in the first column"),
    CASE("f:1:1\n1: 1\n", "line 2: expected 'name:total:head', or an indented line"),
    CASE("f:1:1\n 1\n", "line 2: expected a colon and a space"),
    CASE("f:1:1\n 1:23\n", "line 2: expected a colon and a space"),
    CASE("f:1:1\n 1: \n", "line 2: expected a count"),
    CASE("f:1:1\n -1: 1\n", "line 2: expected a line offset"),
    CASE("f:1:1\n 1: -1\n", "line 2: expected a count"),
    CASE("f:1:1\n 1: 1,000\n", "line 2: expected a count, found '1,000'"),
    CASE("f:1:1\n 1: 1 g\n", "line 2: expected 'name:count', found 'g'"),
    CASE("f:1:1\n 1: 3g:1\n", "line 2: expected a count"),
    CASE("f:1:1\n 65536: 1\n", "line 2: 65536 is too large for a line offset"),
    CASE("f:1:1\n 65536.1: 1\n", "line 2: 65536 is too large for a line offset"),
    CASE("f:1:1\n 1.4294967296: 1\n", "too large for a discriminator"),
    CASE("f:1:1\n 1: 18446744073709551616\n", "too large for a count"),
    CASE("f:1:1\n !Hot\n", "line 2: expected !CFGChecksum:"),
    CASE("f:1:1\n 1: g:1\n  !Flat\n", "line 3: expected !CFGChecksum:"),
    CASE("f:1:1\n !CFGChecksum: 1 2\n", "line 2: expected the end of the line"),
    CASE("f:1:1\n !CFGChecksum: 1\n !CFGChecksum: 2\n", "line 3: a second, different checksum"),
    CASE("[]:1:1\n", "line 1: expected a name"),
    CASE("[a:1 @ b:1:1\n", "line 1: expected ']'"),
    CASE("[ns::a:1 @ ns::b]:1:1\n", "a name without colons"),
    CASE("[a:x @ b]:1:1\n", "line 1: expected a line offset"),
    CASE("[a:1x @ b]:1:1\n", "line 1: expected ' @ '"),
    CASE("[a:1 @ b:2]:1:1\n", "the last frame of a context has a location"),
    CASE("[a]:1:1\nb:1:1\n", "line 2: a plain function name in a profile of contexts"),
    CASE("a:1:1\n[b]:1:1\n", "line 2: a context after plain function names"),
    CASE("a:1:1\n !CFGChecksum: 1\nb:1:1\n 1: 1\n", "line 3: 'b' has no !CFGChecksum"),
    CASE("#!profkit version 2\nf:1:1\n", "line 1: directives of version '2'"),
    CASE("#!profkit flags fast\nf:1:1\n", "line 1: unknown flag 'fast'"),
    CASE("#!profkit colour red\n", "line 1: unknown directive 'colour'"),
    CASE("#!profkit symbol\n", "line 1: expected a name"),
    CASE("f:1:1\n#!profkit flags md5\n7:1:1\n", "line 2: these flags differ from those at the top"),
};

TEST_LOOP(damage_is_located, PFK_COUNT_OF(refused))
{
    assert_contains(read_error(refused[_i].text, refused[_i].size), refused[_i].message);
}

static char *chain(size_t depth)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, "f:1:1\n");
    for (size_t i = 1; i <= depth; i++) {
        pfk_put_spaces(&text, i);
        pfk_put_string(&text, "1: g:1\n");
    }
    pfk_put_char(&text, '\0');
    return kept(text.data);
}

TEST(the_depth_limit_is_exact)
{
    char *deepest = chain(PFK_MAX_DEPTH);
    bytes binary = written_as(profile_from(deepest), "extbinary");
    ck_assert(!strcmp(text_of(profile_from_bytes(binary)), deepest));
    char *too_deep = formatted("%s%s1: g:1\n", deepest, repeated(" ", PFK_MAX_DEPTH + 1));
    assert_contains(read_error(too_deep, strlen(too_deep)), "line 10002: inlined more than 10000");

    char *longest = formatted("[%sf]:1:1\n", repeated("a:1 @ ", PFK_MAX_DEPTH - 1));
    ck_assert_str_eq(text_of(profile_from(longest)), longest);
    char *too_long = formatted("[a:1 @ %s", longest + 1);
    assert_contains(read_error(too_long, strlen(too_long)), "more than 10000 frames");
}
