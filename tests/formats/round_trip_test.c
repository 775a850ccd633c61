#include "base/files/compress.h"
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

static const char *const lossless[] = {"text", "yaml", "extbinary", "partial"};

TEST_LOOP(lossless_formats_give_back_the_same_extbinary, 2 * (ALL_TRAITS + 1))
{
    uint64_t random = (uint64_t)_i;
    char *header = formatted("#!profkit flags%s%s%s\n#!profkit symbol cold\n",
                             random_below(&random, 2) ? " partial" : "",
                             random_below(&random, 2) ? " fs-discriminators" : "",
                             random_below(&random, 2) ? " preinlined" : "");
    pfk_profile *profile = profile_from(formatted(
        "%s%s", _i > ALL_TRAITS ? header : "", random_text(random, (unsigned)_i & ALL_TRAITS, 30)));
    pfk_error err;
    if (random_below(&random, 3) == 0) {
        assert_ok(pfk_profile_change_flags(profile, PFK_MD5, 0, &err), &err);
        profile = profile_from_bytes(written_as(profile, "extbinary"));
    }
    bytes expected = written_as(profile, "extbinary");
    for (size_t i = 0; i < PFK_COUNT_OF(lossless); i++)
        assert_same_bytes(
            written_as(profile_from_bytes(written_as(profile, lossless[i])), "extbinary"),
            expected);
}

static const char *const packers[] = {"zstd -q", "gzip"};

TEST_LOOP(packed_input_is_recognised_by_content, PFK_COUNT_OF(packers))
{
    const char *pack = packers[_i];
    write_file("in", random_text(5, WITH_PROBES, 1500));
    output_of("profkit convert in -o in.ext && profkit convert in -o in.txt");
    expect_output(formatted("%s <in >a && profkit convert a | cmp - in.ext", pack), "");
    expect_output(formatted("%s <in.ext | profkit convert - --to text | cmp - in.txt", pack), "");
    /* Several members or frames are one stream. */
    expect_output(
        formatted("(head -c 99 in | %s; tail -c +100 in | %s) | profkit convert - | cmp - in.ext",
                  pack, pack),
        "");
    expect_message("head -c -5 a | profkit convert - -o out", 1, "cut short");
    expect_message("(cat a; echo more) | profkit convert - -o out", 1, _i ? "gzip" : "zstd");
}

/* Mostly comments, and too large to be unpacked in one call. */
static void write_large_gzip(void)
{
    char *filler = formatted("#%s\n", repeated("x", (1 << 16) - 2));
    pfk_buffer text = {0};
    pfk_buffer packed = {0};
    while (text.size < 256 << 20)
        pfk_put_string(&text, filler);
    pfk_put_string(&text, "f:1:1\n 1: 1\n");
    pfk_put_gzip(&packed, text.data, text.size);
    write_bytes("large", packed.data, packed.size);
    pfk_buffer_free(&text);
    pfk_buffer_free(&packed);
}

TEST(large_gzip_input_is_streamed)
{
    write_large_gzip();
    output_of("printf 'f:2:2\\n 1: 2\\n' | gzip >small");
    expect_output("cat small large small | profkit convert - --to text", "f:5:5\n 1: 5\n");
    expect_message("head -c -1 large | profkit convert - -o out", 1, "cut short");
    expect_message("(head -c -8 large; printf 0000; tail -c 4 large) | profkit convert - -o out", 1,
                   "the gzip data is damaged");
}

TEST(large_gzip_output_has_several_members)
{
    write_file("in", formatted("%s:1:1\n 1: 1 %s:1 %s:1\n", repeated("f", 12 << 20),
                               repeated("g", 12 << 20), repeated("h", 12 << 20)));
    expect_output("profkit convert in -o a.txt.gz; gzip -dc a.txt.gz | cmp - in\n"
                  "profkit convert a.txt.gz --to text | cmp - in",
                  "");
    expect_same_output("tail -c 4 a.txt.gz | od -An -tu4 | xargs",
                       "echo $(($(wc -c <in) - (32 << 20)))");
}

TEST(output_is_packed_by_its_name)
{
    write_file("in", random_text(6, 0, 1500));
    expect_same_output("profkit convert in -o a.txt.zst && zstd -dc a.txt.zst",
                       "profkit convert in --text");
    expect_output("profkit convert in -o a.gz && profkit convert in | cmp - <(gzip -dc a.gz)", "");
}

static bool describe(void *user, const pfk_entry *entry)
{
    pfk_put_format(user, "%d/%u %u.%u %s %d %d %d %u\n", entry->kind, entry->depth, entry->line,
                   entry->discriminator, entry->name.string ? entry->name.string : "-",
                   (int)entry->count, (int)entry->head, (int)entry->checksum, entry->attributes);
    return true;
}

TEST(a_visitor_sees_everything)
{
    pfk_profile *profile =
        profile_from("[m:4.5 @ f]:9:2\n 1: 3 t:1\n 1: vtables V:2\n 2.1: g:6\n  7: 6\n"
                     "  !CFGChecksum: 8\n !CFGChecksum: 5\n !Attributes: 1\n"
                     "#!profkit symbol s\n");
    pfk_buffer seen = {0};
    pfk_error err;
    assert_ok(pfk_profile_visit(profile, describe, &seen, &err), &err);
    pfk_put_char(&seen, '\0');
    ck_assert_str_eq(kept(seen.data), "0/0 4.5 m 0 0 0 0\n1/0 0.0 f 9 2 5 1\n2/1 1.0 - 3 0 0 0\n"
                                      "3/1 1.0 t 1 0 0 0\n4/1 1.0 V 2 0 0 0\n5/1 2.1 g 6 0 8 0\n"
                                      "2/2 7.0 - 6 0 0 0\n6/0 0.0 s 0 0 0 0\n");
}
