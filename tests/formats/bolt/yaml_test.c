#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#define SEED "\"$SOURCE_DIR/fuzz/corpus/bolt_yaml/probes\""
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

static char *both(const char *first, const char *second)
{
    return formatted("%s%s", first, second);
}

#define SQUEEZED " | tr -s ' \\n' ' '"

static char *rewritten(const char *text)
{
    write_file("in", text);
    return output_of("profkit convert in" SQUEEZED);
}

/* The same in either order, and as the documents of one file. */
static char *merged(const char *a, const char *b)
{
    write_file("a", a);
    write_file("b", b);
    expect_same_output("profkit merge a b", "profkit merge b a");
    expect_same_output("profkit merge a b", "cat a b | profkit convert -");
    return output_of("profkit merge a b" SQUEEZED);
}

TEST(a_file_in_bolts_layout_comes_back_as_it_was)
{
    expect_same_output("profkit convert " SEED, "cat " SEED);
    expect_same_output("profkit convert " SEED " -o out.yaml; cat out.yaml", "cat " SEED);
    expect_same_output("profkit merge " SEED " --keep-versions -o part; profkit merge part",
                       "cat " SEED);
}

TEST(the_wrapped_lines_of_merge_fdata_are_read)
{
    char *calls = repeated("{off: 0x10, fid: 1, cnt: 123456789, mis: 5}, ", 1);
    for (unsigned offset = 17; offset < 40; offset++)
        calls = formatted("%s{off: %u, fid: 1, cnt: 123456789}, ", calls, offset);
    write_file("in", document(function("f", 1, formatted("calls: [%s]", calls))));
    output_of("profkit convert in -o ours; merge-fdata ours >theirs; ! cmp ours theirs");
    expect_same_output("profkit convert theirs", "cat ours");
}

TEST(keys_may_come_in_any_order)
{
    assert_contains(
        rewritten("functions:\n- blocks:\n  - succ: [{cnt: 4, bid: 2}]\n    insns: 1\n"
                  "    bid: 1\n  exec: 0\n  fid: 1\n  hash: 2\n  name: f\n  nblocks: 3\n"
                  "header: {binary-name: a, profile-flags: [lbr], profile-version: 1}\n"),
        "- bid: 1 insns: 1 succ: [ { bid: 2, cnt: 4 } ]");
}

TEST(the_defaults_of_llvm_16_are_kept_without_newer_keys)
{
    char *text = rewritten(document_with("profile-flags: [lbr]", function("f", 1, "")));
    assert_contains(text, "profile-events: '' functions:");
}

TEST(an_alias_count_is_no_part_of_a_name)
{
    char *text = merged(document(function("f/1(*2)", 1, "succ: [{bid: 1, cnt: 2}]")),
                        document(both(function("f/1", 1, "succ: [{bid: 1, cnt: 3}]"),
                                      function("main.(*T).Run", 2, ""))));
    assert_contains(text, "name: 'f/1' fid: 1 hash: 0x7 exec: 2");
    assert_contains(text, "{ bid: 1, cnt: 5 }");
    assert_contains(text, "name: 'main.(*T).Run'");
}

static const char *const spellings[] = {
    "plain.name-1", "'a/1'", "'it''s'", "'123'", "'1e5'", "1e5a",          "'0x1F'",
    "'true'",       "'-x'",  "'a: b'",  "'#x'",  "''",    "\"a\\u000ab\"", "\"caf\xc3\xa9\"",
};

TEST_LOOP(names_stay_text_for_both_readers, PFK_COUNT_OF(spellings))
{
    write_file("in", document(formatted("- {name: %s, fid: 1, hash: 1, exec: 1, nblocks: 0}\n",
                                        spellings[_i])));
    assert_contains(output_of("profkit convert in -o ours; cat ours"),
                    formatted("name:            %s\n", spellings[_i]));
    expect_same_output("merge-fdata ours 2>log | profkit convert -", "cat ours");
}

TEST(every_target_of_an_indirect_call_is_summed)
{
    char *callees =
        formatted("%s%s%s", function("x", 2, ""), function("y", 3, ""), function("z", 4, ""));
    char *all = function("f", 1,
                         "calls: [{off: 8, fid: 2, cnt: 10}, {off: 8, fid: 3, cnt: 20}, "
                         "{off: 8, fid: 4, cnt: 30}, {off: 8, fid: 4, disc: 1, cnt: 5}]");
    char *one = function("f", 1, "calls: [{off: 8, fid: 3, cnt: 1, mis: 1}]");
    assert_contains(merged(document(both(all, callees)), document(both(one, callees))),
                    "[ { off: 0x8, fid: 2, cnt: 10 }, { off: 0x8, fid: 3, cnt: 21, mis: 1 }, "
                    "{ off: 0x8, fid: 4, cnt: 30 }, { off: 0x8, fid: 4, disc: 1, cnt: 5 } ]");
}

static char *probed(const char *name, unsigned id, const char *tree, const char *table)
{
    return document(formatted("- {name: %s, fid: %u, hash: 1, exec: 1, nblocks: 0, inline_tree: %s}"
                              "\npseudo_probe_desc: %s\n",
                              name, id, tree, table));
}

TEST(probe_tables_are_united_and_the_trees_renumbered)
{
    char *text =
        merged(probed("f", 1, "[{g: 1}, {g: 0, cs: 2}]", "{gs: [10, 11], gh: [0, 1], hs: [1, 2]}"),
               probed("g", 2, "[{}, {g: 1, cs: 3}]", "{gs: [12, 10], gh: [1, 0], hs: [1, 3]}"));
    assert_contains(text, "inline_tree: [ { g: 1 }, { g: 0, cs: 2 } ] - name: g");
    assert_contains(text, "inline_tree: [ { g: 2 }, { g: 0, cs: 3 } ] pseudo_probe_desc: "
                          "gs: [ 0xA, 0xB, 0xC ] gh: [ 0, 1, 2 ] hs: [ 0x1, 0x2, 0x3 ]");
}

TEST(trees_without_their_table_are_dropped_with_a_warning)
{
    expect_message("merge-fdata " SEED " >theirs; profkit convert theirs >out; ! grep tree out", 0,
                   "theirs:12: dropped the inline trees");
}

TEST(entries_from_outside_are_summed)
{
    const char *pattern = "- {name: f, fid: 1, hash: 1, exec: 9, extern: %d, nblocks: 0}\n";
    assert_contains(merged(document(formatted(pattern, 5)), document(formatted(pattern, 7))),
                    "exec: 18 extern: 12");
}

static const struct {
    const char *header, *key;
} other_kinds[] = {
    {"profile-flags: [lbr], dfs-order: true, hash-func: xxh3", "dfs-order"},
    {"profile-flags: [lbr], dfs-order: false", "hash-func"},
    {"profile-flags: [sample], dfs-order: false, hash-func: xxh3", "profile-flags"},
};

TEST_LOOP(kinds_are_not_mixed, PFK_COUNT_OF(other_kinds))
{
    write_file("a", document(function("f", 1, "")));
    write_file("b", document_with(other_kinds[_i].header, function("f", 1, "")));
    write_file("empty", document_with(other_kinds[_i].header, ""));
    expect_message("profkit merge a b", 1, "b: cannot merge this");
    expect_message(
        "cat a b | profkit convert -", 1,
        formatted(":6: this document differs from an earlier one in %s", other_kinds[_i].key));
    expect_same_output("cat empty a empty | profkit convert - | grep -v build-id",
                       "profkit convert a | grep -v build-id");
}

TEST(events_and_origins_are_sets)
{
    char *f = function("f", 1, "");
    assert_contains(
        merged(document_with(
                   KIND ", profile-events: 'b,a,b,cpu/e=1,u=2/', profile-origin: 'y; x; y'", f),
               document_with(KIND ", profile-events: 'a,cpu/e=1,u=2/,b', profile-origin: x", f)),
        "profile-origin: 'x; y' profile-events: 'a b cpu/e=1;u=2/'");
}

TEST(functions_with_one_fid_are_renumbered_and_keep_their_callers)
{
    char *text = merged(document(function("f", 1, "calls: [{off: 0, fid: 1, cnt: 5}]")),
                        document(function("g", 1, "calls: [{off: 0, fid: 1, cnt: 6}]")));
    assert_contains(text, "name: f fid: 1");
    assert_contains(text, "{ off: 0x0, fid: 1, cnt: 5 } ] - name: g fid: 2");
    assert_contains(text, "{ off: 0x0, fid: 2, cnt: 6 }");
}

TEST(a_call_to_a_shared_fid_has_no_callee)
{
    write_file("in", document(both(function("f", 1, "calls: [{off: 0, fid: 1, cnt: 5}]"),
                                   "- {name: g, fid: 1, hash: 8, exec: 1, nblocks: 0}\n")));
    expect_message("profkit convert in | grep 'fid: 0, cnt: 5'", 0,
                   "in:4: different functions have fid 1");
}

TEST(fid_0_is_no_callee)
{
    assert_contains(merged(document(function("f", 0, "calls: [{off: 0, fid: 0, cnt: 5}]")),
                           document(function("f", 3, "calls: [{off: 0, fid: 3, cnt: 6}]"))),
                    "[ { off: 0x0, fid: 0, cnt: 5 }, { off: 0x0, fid: 1, cnt: 6 } ]");
}

static const struct {
    const char *build, *other_build, *other_call, *expected;
} unlisted[] = {
    {"c0ffee", "c0ffee", "", "[ { off: 0x0, fid: 2, cnt: 5 } ]"},
    {"c0ffee", "c0ffee", "{off: 0, fid: 2, cnt: 1}", "[ { off: 0x0, fid: 2, cnt: 6 } ]"},
    {"c0ffee", "decade", "", "[ { off: 0x0, fid: 0, cnt: 5 } ]"},
    {"c0ffee", "decade", "{off: 0, fid: 3, cnt: 1}", "[ { off: 0x0, fid: 0, cnt: 6 } ]"},
    {"<unknown>", "<unknown>", "", "[ { off: 0x0, fid: 0, cnt: 5 } ]"},
    {"<unknown>", "<unknown>", "{off: 0, fid: 2, cnt: 1}", "[ { off: 0x0, fid: 2, cnt: 6 } ]"},
};

TEST_LOOP(an_unlisted_callee_joins_a_function_only_in_its_own_build, PFK_COUNT_OF(unlisted))
{
    char *caller = function("f", 1, formatted("calls: [%s]", unlisted[_i].other_call));
    assert_contains(
        merged(document_with(formatted(KIND ", binary-build-id: %s", unlisted[_i].build),
                             function("f", 1, "calls: [{off: 0, fid: 2, cnt: 5}]")),
               document_with(formatted(KIND ", binary-build-id: %s", unlisted[_i].other_build),
                             both(caller, function("g", 2, "")))),
        unlisted[_i].expected);
}

TEST(a_repeated_successor_is_summed)
{
    char *text = document(function("f", 1, "succ: [{bid: 1, cnt: 5}, {bid: 1, cnt: 7}]"));
    assert_contains(merged(text, text), "[ { bid: 1, cnt: 24 }, { bid: 1, cnt: 0 } ]");
}

TEST(an_edge_that_only_one_input_lists_is_kept)
{
    assert_contains(merged(document(function("f", 1, "succ: [{bid: 1, cnt: 5}]")),
                           document(function("f", 1, "succ: [{bid: 2, cnt: 7}]"))),
                    "[ { bid: 1, cnt: 5 }, { bid: 2, cnt: 7 } ]");
}

TEST(the_older_form_of_probes_is_converted)
{
    assert_contains(rewritten(document(function("f", 1,
                                                "probes: [{blx: 9, blk: [70], id: 2}, {blx: 1}, "
                                                "{call: [3], icall: [5, 6], ids: [1, 4]}]"))),
                    "probes: [ { blk: [ 1, 4, 70 ], ids: [ 2 ] }, { }, "
                    "{ blk: [ ], call: [ 3 ], icall: [ 5, 6 ], ids: [ 1, 4 ] } ]");
}

TEST(an_unknown_key_is_dropped_with_one_warning)
{
    write_file("in", document(both(function("f", 1, "new: {a: [1]}, exec: 4"),
                                   function("g", 2, "new: 2"))));
    outcome result = run("profkit convert in" SQUEEZED);
    ck_assert_str_eq(result.err,
                     "profkit: warning: in:4: dropped the unknown key 'new' in a block\n");
    assert_contains(result.out, "insns: 2 exec: 4");
}

TEST(sums_saturate)
{
    write_file("a", document(function("f", 1, "succ: [{bid: 1, cnt: 18446744073709551615}]")));
    write_file("b", document(function("f", 1, "succ: [{bid: 1, cnt: 2}]")));
    expect_message("profkit merge a b | grep 'cnt: 18446744073709551615'", 0, "warning");
}

TEST(different_hashes_are_not_summed)
{
    write_file("a", document(function("f", 1, "")));
    expect_message("sed 's/hash: 7/hash: 8/' a >b; profkit merge a b", 1, "f");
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

TEST(validation_knows_where_a_function_is)
{
    write_file("in", document(both(function("f", 1, ""), "- {name: g}\n")));
    outcome result = run("profkit validate in");
    ck_assert_int_eq(result.status, 1);
    assert_contains(both(result.out, result.err), "in:5");
}
