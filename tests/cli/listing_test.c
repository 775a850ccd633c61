/* merge-fdata's own options. */
#include "tests/support/shell.h"

static const char profile[] =
    "---\nheader: {profile-version: 1, binary-name: app, profile-flags: [lbr]}\nfunctions:\n"
    "- {name: a, fid: 1, hash: 1, exec: 5, nblocks: 1}\n"
    "- {name: b, fid: 2, hash: 2, exec: 5, nblocks: 3, blocks: [{bid: 0, insns: 2,\n"
    "   calls: [{off: 0, fid: 1, cnt: 5}], succ: [{bid: 2, cnt: 1}, {bid: 1, cnt: 4}]}]}\n"
    "- {name: c, fid: 3, hash: 3, exec: 1, nblocks: 1, blocks: [{bid: 0, insns: 2,\n"
    "   succ: [{bid: 0, cnt: 90}]}]}\n...\n";

TEST_LOOP(print_lists_what_merge_fdata_lists, 2)
{
    write_file("in", profile);
    const char *arguments = formatted("-q --print=%s in in 2>&1", _i ? "exec" : "branches");
    char *ours = output_of(formatted("profkit merge %s", arguments));
    assert_contains(ours, _i ? "\nb : 10\na : 10\nc : 2\n" : "\nc : 180\nb : 10\na : 0\n");
    ck_assert_str_eq(ours, output_of(formatted("merge-fdata %s | sed -n '/^Fun/,$p'", arguments)));
}

TEST(quiet_never_loses_a_named_output_or_fdata)
{
    write_file("in", profile);
    write_file("fdata", "1 f 4 1 f 9 0 5\n");
    expect_same_output("profkit merge -q in -o out; cat out", "profkit merge in");
    expect_same_output("profkit merge -q fdata fdata", "merge-fdata -q fdata fdata 2>/dev/null");
}
