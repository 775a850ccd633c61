#include "tests/support/profiles.h"

#define KIND "profile-flags: [lbr], dfs-order: false, hash-func: xxh3"

static char *document_with(const char *header, const char *functions)
{
    return formatted("---\nheader: {profile-version: 1, binary-name: app, %s}\nfunctions:\n%s",
                     header, functions);
}

static char *document(const char *functions)
{
    return document_with("binary-build-id: c0ffee, " KIND, functions);
}

/* With one block, which has these keys besides. */
static char *function(const char *name, unsigned id, const char *block)
{
    return formatted("- {name: '%s', fid: %u, hash: 7, exec: 1, nblocks: 3, "
                     "blocks: [{bid: 0, insns: 2, %s}]}\n",
                     name, id, block);
}

static const struct {
    const char *functions, *message;
} faults[] = {
    {"- {name: f, fid: 1, hash: 1, exec: 1}\n", "4: a function lacks 'nblocks'"},
    {"- {name: f, fid: -1}\n", "4: fid must be a whole number"},
    {"- {blocks: [{bid: 4000000}]}\n", "4: bid is 4000000, but must be at most 3999999"},
    {"- {inline_tree: [{}, {p: 1}]}\n", "4: the parent of inline tree node 1 does not come"},
    {"pseudo_probe_desc: {gs: [1], gh: [], hs: []}\n", "4: gs has 1 entries, but gh has 0"},
    {"pseudo_probe_desc: {gs: [1], gh: [1], hs: [5]}\n", "4: gh points at entry 1 of hs"},
    {"- {name: f, fid: 1, hash: 1, exec: 1, nblocks: 0, inline_tree: [{g: 1}]}\n"
     "pseudo_probe_desc: {gs: [1], gh: [0], hs: [5]}\n",
     "4: inline tree node 0 points at entry 1 of gs"},
    {"- {name: f, blocks: [{bid: 0,\n", "the file may be cut short"},
    {"---\nfunctions: []\n", "5: a BOLT profile lacks 'header'"},
    {"---\nheader: {profile-version: 2}\n", "5: profile-version is 2"},
    {"---\nheader: {hash-func: md5}\n", "5: hash-func must be xxh3 or std-hash, not 'md5'"},
};

TEST_LOOP(a_fault_is_located, PFK_COUNT_OF(faults))
{
    char *text = document(faults[_i].functions);
    assert_contains(read_error(text, strlen(text)), faults[_i].message);
}

TEST(a_damaged_header_is_still_taken_for_bolts)
{
    const char *text = "---\nheader:\xc2\xa0\n  profile-version: 1\n";
    assert_contains(read_error(text, strlen(text)), "2: a BOLT profile must be a mapping");
}

TEST(probes_cannot_multiply_without_bound)
{
    char *list = repeated("1,", 257);
    char *text =
        document(function("f", 1, formatted("probes: [{blk: [%s], ids: [%s]}]", list, list)));
    assert_contains(read_error(text, strlen(text)), "4: more than 256 probes");
}
