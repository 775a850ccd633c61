#include "base/files/compress.h"
#include "tests/support/profiles.h"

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
