/* A large file is cut into pieces, which must not change what is read or said. */
#include "tests/support/shell.h"

/* Each function calls one in the other half of the file. */
static const char large[] =
    "awk 'BEGIN { print \"---\\nheader:\\n  profile-version: 1\\n  binary-name: app\\n"
    "  profile-flags: [ lbr ]\\nfunctions:\"; for (i = 1; i <= 800; i++) "
    "printf \"  - name: f%d%1000s\\n    fid: %d\\n    hash: 1\\n    exec: %d\\n    nblocks: 1\\n"
    "    blocks: [ { bid: 0, insns: 1, calls: [ { off: 0, fid: %d, cnt: 1 } ] } ]\\n"
    "    inline_tree: [ { g: 0 } ]\\n\", i, \"\", i, i, 801 - i;"
    "print \"pseudo_probe_desc: { gs: [ 5 ], gh: [ 0 ], hs: [ 6 ] }\" }' >large; ";

static const struct {
    const char *edit, *expected;
} edits[] = {
    {"cat large", "fid: 800, cnt: 1"},
    {"cat large large", "exec:            1600"},
    {"sed 's/exec: 700$/exec: x/' large", "in:4903: exec must be"},
    {"sed 's/exec: 700$/&\\n    new: 1/' large", "in:4904: dropped the unknown key"},
    {"sed '4906s/g: 0/g: 1/' large", "in:4900: inline tree node 0"},
    /* What looks like functions is a string. */
    {"sed \"7s/name: /name: '/; 4900s/$/'/\" large", "f699"},
    {"sed '$d' large | sed '$d' | sed '$d' | head -c -1", "no newline"},
};

TEST_LOOP(pieces_read_like_the_whole, PFK_COUNT_OF(edits))
{
    output_of(formatted("%s{ %s; } >in", large, edits[_i].edit));
    char *whole = output_of("profkit convert -j 1 in 2>&1 || true");
    assert_contains(whole, edits[_i].expected);
    ck_assert_msg(!strcmp(whole, output_of("profkit convert -j 3 in 2>&1 || true")), "they differ");
}
