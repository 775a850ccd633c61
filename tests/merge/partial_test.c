#include "tests/support/profiles.h"

TEST(damage_and_newer_versions_are_refused)
{
    bytes file = written_as(profile_from("f:10:1\n 1: 10\n"), "partial");
    for (size_t cut = 1; cut < file.size; cut++)
        assert_contains(read_error(file.data, cut), "cut short");
    file.data[file.size - 9] ^= 1;
    assert_contains(read_error(file.data, file.size), "its hash is wrong");
    file.data[strlen("\x89profkit-partial\r\n\x1a\n")] = 4;
    assert_contains(read_error(file.data, file.size), "a partial merge of version 4");
}
