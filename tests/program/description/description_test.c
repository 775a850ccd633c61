#include "tests/support/programs.h"

#define HEADING "format: profkit-program\nformat-version: 1\n"

TEST(a_graph_by_hand_starts_at_its_first_location_and_ends_where_it_stops)
{
    const pfk_program *program = described("- name: f\n"
                                           "  checksum: 0x10\n"
                                           "  probes:\n"
                                           "  - {at: 3, calls: [b, a]}\n"
                                           "  - {next: [3, 2], at: 1}\n"
                                           "  - {at: 2, kind: indirect-call}\n"
                                           "  lines: [{at: 1.10}, {at: \"1.2\"}]\n");
    ck_assert_str_eq(sites_of(program, "f", PFK_BY_PROBE), "1 2:* 3:a+b");
    ck_assert_str_eq(graph_of(program, "f", PFK_BY_PROBE), ">1 1>2 1>3 2> 3>");
    ck_assert_str_eq(sites_of(program, "f", PFK_BY_LINE), "1.2 1.10");
    ck_assert_str_eq(graph_of(program, "f", PFK_BY_LINE), "");
    ck_assert_uint_eq(function_in(program, "f")->checksum, 16);
    ck_assert(!program->sampled);
} END_TEST

TEST(instances_are_put_in_order)
{
    const pfk_program *program = described("- name: f\n"
                                           "  instances:\n"
                                           "  - {}\n"
                                           "  - {name: late, at-probe: 7}\n"
                                           "  - {name: inner, at-probe: 2, depth: 2}\n"
                                           "  - {name: early, at-probe: 3}\n"
                                           "- name: inner\n");
    const pfk_instance *tree = function_in(program, "f")->instances;
    ck_assert_uint_eq(tree[0].subtree_size, 4);
    ck_assert_str_eq(pfk_name_entry(program->pool, tree[1].name)->bytes, "early");
    ck_assert(tree[2].subtree_size == 2 && tree[3].parent == 2 && tree[3].depth == 2);
    uint32_t inner = function_in(program, "inner")->name;
    ck_assert_ptr_eq(inlined_at(&tree[2], PFK_BY_PROBE, pfk_location_at(2, 0), inner), &tree[3]);
    ck_assert_ptr_null(inlined_at(tree, PFK_BY_PROBE, pfk_location_at(2, 0), inner));
} END_TEST

TEST(every_key_is_written_as_it_was_read)
{
    static const char text[] = HEADING
        "has-end: true\nfs-discriminators: true\nsampled: true\nfunctions:\n"
        "- guid: \"18446744073709551615\"\n"
        "  probes: []\n"
        "  lines: []\n"
        "- name: \"f: #1\"\n"
        "  checksum: 9\n"
        "  attributes: [noinline]\n"
        "  source-file: src/f.c\n"
        "  source-line: 40\n"
        "  probes:\n"
        "  - {at: 1, entry: true, next: [1, 2], source-line: 41, column: 3, fingerprint: f0/1/0}\n"
        "  - {at: 2, kind: indirect-call, exit: true, called-guids: [5, 6], calls: [\"true\"]}\n"
        "  lines:\n"
        "  - {at: \"1.10\", kind: call}\n"
        "  instances:\n"
        "  - {depth: 0, size: 3, addresses: [0x10, 0x12, 0x20, 0x21]}\n"
        "  - {depth: 1, at-probe: 2, at-line: \"1.10\", guid: 5}\n"
        "end: true\n";
    pfk_program *program;
    pfk_error err;
    assert_ok(pfk_program_parse(text, strlen(text), &program, &err), &err);
    ck_assert_str_eq(description_of(program), text);
    pfk_program_free(program);
} END_TEST

#define F HEADING "functions:\n- name: f\n  "

static const struct {
    const char *text, *message;
} faults[] = {
    {"format: profkit-program\nformat-version: 2\nnovelty: 1\n",
     "2: format version 2 is not supported"},
    {"format: profkit-program\nfunctions: []\n", "format-version"},
    {"format: profkit-profile\n", "not profkit-program"},
    {HEADING "has-end: true\nfunctions:\n- name: f\n", "the file is cut short"},
    {HEADING "functions:\n- name: f\n- name: f\n", "5: function 'f' is listed twice"},
    {HEADING "functions:\n- checksum: 1\n", "4: a function needs either 'name' or 'guid'"},
    {F "probes:\n  - at: 1\n  - at: 1\n", "7: location 1 is listed twice"},
    {F "lines: [{at: 1, next: [2.1]}]\n", "5: location 2.1 is in 'next', but is not listed"},
    {F "probes: [{at: 1.1}]\n", "at is '1.1', but must be a probe id"},
    {F "lines: [{at: 65536}]\n", "must be a line offset up to 65535"},
    {F "lines: [{at: 1, kind: jump}]\n", "must be block, call or indirect-call"},
    {F "lines: [{at: 1, kind: block, calls: [g]}]\n", "a block cannot have callees"},
    {F "lines: [{at: 1, fingerprint: 1/2}]\n", "fingerprint '1/2'"},
    {F "attributes: [cold]\n", "not 'cold'"},
    {F "instances: [{name: g}]\n", "the first instance is the function itself"},
    {F "instances: [{}, {name: g, depth: 2}]\n", "depth is 2, but here it must be from 1 to 1"},
    {F "instances: [{addresses: [1, 2, 3]}]\n", "starts and ends in turn"},
};

TEST_LOOP(faults_are_named_and_located, PFK_COUNT_OF(faults))
{
    pfk_program *program;
    pfk_error err;
    ck_assert(!pfk_program_parse(faults[_i].text, strlen(faults[_i].text), &program, &err));
    ck_assert_ptr_null(program);
    assert_contains(message_of(&err), faults[_i].message);
} END_TEST
