#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

static const char two_functions[] = "_Z4drawi:90:3\n 1: 60 main:2\n 2: inl:30\n  1: 30\n"
                                    "main:10:1\n 1: 10\n";
/* The summary is the first section. Its entry is after the magic, the version and the count. */
enum {
    SUMMARY_TYPE_FIELD = 10 + 8,
    SUMMARY_OFFSET_FIELD = SUMMARY_TYPE_FIELD + 16,
    UNKNOWN_TYPE = 99,
};

TEST(the_library_shows_an_overview_by_default)
{
    pfk_error err;
    assert_ok(pfk_show(profile_from(two_functions), "out", NULL, &err), &err);
    assert_contains(read_file("out", NULL), " 90.00%       90  _Z4drawi\n");
} END_TEST
