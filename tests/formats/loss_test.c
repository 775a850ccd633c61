/* What a format cannot hold is refused by name, or dropped with a warning. */
#include "tests/support/profiles.h"

TEST(copies_are_not_written_where_they_would_be_summed)
{
    pfk_profile *two = profile_from("f:1:1\n !CFGChecksum: 1\nf:2:2\n !CFGChecksum: 2\n");
    assert_contains(write_error(two, "text"), "f (1 and 2)");
    assert_contains(write_error(two, "extbinary"), "f (1 and 2)");
    assert_contains(write_error(profile_from("[f]:1:1\n !Attributes: 4\n[f]:2:2\n"), "text"),
                    "counted-in-base");
}
