/* Encodings that the installed compiler does not write. */
#include "program/probes/probes.h"
#include "tests/support/test.h"

#define GUID_F "F\0\0\0\0\0\0\0"
#define GUID_G "G\0\0\0\0\0\0\0"
#define GUID_COLD "H\0\0\0\0\0\0\0"
#define GUID_GONE "X\0\0\0\0\0\0\0"
#define CHECKSUM "\x07\0\0\0\0\0\0\x30"

static const char descriptors[] = GUID_F CHECKSUM "\1f" GUID_G CHECKSUM "\1g";
static const pfk_symbol symbols[] = {{"f", 0x100}, {"f.cold", 0x900}};
static const pfk_sort_item by_guid[] = {{'F', 0}, {'H', 1}};

/* Each probe as "function:id@address", or the error. */
static char *decoded(const char *section, size_t size)
{
    pfk_pool *pool = kept(pfk_pool_new());
    pfk_probes probes = {0};
    pfk_error err;
    assert_ok(
        pfk_read_descriptors(&probes, pool,
                             pfk_cursor_over(descriptors, sizeof descriptors - 1, 0, NULL, &err)),
        &err);
    ck_assert_uint_eq(probes.descriptors.items[0].checksum, 7);
    bool ok = pfk_read_probes(&probes, pool, pfk_cursor_over(section, size, 0, NULL, &err),
                              (pfk_probe_symbols){symbols, by_guid, PFK_COUNT_OF(symbols)});
    char *text = ok ? "" : message_of(&err);
    for (size_t i = 0; ok && i < probes.by_address.count; i++) {
        pfk_probe probe = probes.probes.items[probes.by_address.items[i].value];
        text = formatted("%s%s:%u@%x ", text,
                         pfk_name_excerpt(pool, probes.nodes.items[probe.node].name).text, probe.id,
                         (unsigned)probes.by_address.items[i].key);
    }
    pfk_probes_free(&probes);
    return text;
}

#define assert_decodes(section, expected)                                                          \
    ck_assert_str_eq(decoded(section, sizeof(section) - 1), expected)

TEST(deltas_run_on_into_inlinees_and_may_be_negative)
{
    assert_decodes(GUID_F "\1\1"
                          "\1\x80\x10"
                          "\2" GUID_G "\1\0"
                          "\1\x80\x7c",
                   "g:1@10c f:1@110 ");
} END_TEST

TEST(a_sentinel_places_a_split_part_on_its_own_symbol)
{
    assert_decodes(GUID_F "\2\0"
                          "\0\x20" GUID_COLD "\3\x80\4",
                   "f:3@904 ");
} END_TEST

TEST(absolute_addresses_end_the_use_of_symbols)
{
    assert_decodes(GUID_G "\1\0"
                          "\1\0"
                          "\0\5\0\0\0\0\0\0" GUID_F "\1\0"
                          "\1\x80\x08",
                   "g:1@500 f:1@508 ");
} END_TEST

TEST(probes_of_discarded_code_are_left_out)
{
    assert_decodes(GUID_F "\1\0"
                          "\1\x80\0" GUID_GONE "\1\0"
                          "\2\x80\4",
                   "f:1@100 ");
} END_TEST

TEST(limits_are_enforced)
{
    assert_decodes(GUID_F "\1\0"
                          "\x80\x80\4\x80\0",
                   "offset 0xa: probe id is above 65535");
    static const char level[] = GUID_F "\0\1"
                                       "\1";
    pfk_buffer deep = {0};
    for (size_t i = 0; i < PFK_MAX_DEPTH + 3; i++)
        pfk_put_bytes(&deep, level, sizeof level - 1);
    assert_contains(decoded(kept(deep.data), deep.size), "inlined more than 10000 levels deep");
} END_TEST
