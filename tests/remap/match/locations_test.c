/* Where the counts of one function go. */
#include "tests/support/remapping.h"

/* A profile of f in which each of "1 2:A 3:A+B" has the count 100 + its line. */
static char *numbered_profile(const char *list, const char *ending)
{
    char *text = "f:1000:1\n";
    for (const char *at = list; *at; at += *at == ' ') {
        char *end;
        long line = strtol(at, &end, 10);
        text = formatted("%s %ld: %ld", text, line, 100 + line);
        for (at = end; *at == ':' || *at == '+'; at += 2)
            text = formatted("%s %c:5", text, at[1]);
        text = formatted("%s\n", text);
    }
    return formatted("%s%s", text, ending);
}

static bool note_source(void *user, const pfk_entry *entry)
{
    char **mapping = user;
    if (entry->kind == PFK_ENTRY_LINE)
        *mapping = formatted("%s%s%u>%u", *mapping, **mapping ? " " : "", entry->line,
                             (unsigned)entry->count - 100);
    return true;
}

/* "3>2" says that new location 3 has the count of old location 2. */
static char *mapping_of(const char *text)
{
    char *mapping = "";
    pfk_error err;
    assert_ok(pfk_profile_visit(profile_from(text), note_source, &mapping, &err), &err);
    return mapping;
}

static const struct {
    const char *new, *old, *mapping;
} probe_cases[] = {
    /* A direct call is one of several targets, and an indirect call has any. */
    {"1 2 3:A 4", "1 2:A+B 3", "1>1 3>2 4>3"},
    {"1 2 3:* 4", "1 2:A+B 3", "1>1 3>2 4>3"},
    {"1 2 3:* 4", "1 2:A 3", "1>1 3>2 4>3"},
    /* Blocks go with the nearer anchor, and never to a call. */
    {"1 2:F 3 5 6:B 7", "1 2 3:F 4 7 8:B 9", "1>1 2>3 3>4 5>7 6>8 7>9"},
    {"1 2 3 4 5 6:A", "1 2:A 3 4 5 6", "1>1 6>2"},
    /* Of repeated callees, the one that keeps the distance to its neighbours. */
    {"1 2:A 4:A 6:A 7:B", "1 6:A 7:B", "1>1 6>6 7>7"},
    {"1 3:A 5:A 9:A 10:B", "1 8:A 9:B", "1>1 9>8 10>9"},
    /* Moved code takes its blocks along. */
    {"1 2 3:B 4 5:A 6", "1 2 3:A 4 5:B 6", "1>1 2>4 3>5 4>2 5>3 6>6"},
    {"1 2:D 3:C 4:B 5:A", "1 2:A 3:B 4:C 5:D", "1>1 2>5 3>4 4>3 5>2"},
    /* A probe that the optimiser removed is kept if both neighbours agree on its place. */
    {"1 2 3:A 5:B", "1 2:A 3 4:B", "1>1 3>2 4>3 5>4"},
    {"1 2:A 3:B", "1 2:A 3 4:B", "1>1 2>2 3>4"},
};

TEST_LOOP(probes_are_matched, PFK_COUNT_OF(probe_cases))
{
    char *text =
        remapped(numbered_profile(probe_cases[_i].old, " !CFGChecksum: 1\n"),
                 formatted("- {name: f, checksum: 2, probes: %s}\n", sites(probe_cases[_i].new)));
    ck_assert_str_eq(mapping_of(text), probe_cases[_i].mapping);
    assert_contains(text, "!CFGChecksum: 2\n");
} END_TEST

static const struct {
    const char *new, *old, *mapping;
} line_cases[] = {
    {"1 3 4:A 5 6:B 7", "1 2 3:A 4 5:B 6", "1>1 3>2 4>3 5>4 6>5 7>6"},
    {"2:A 4:A 5:B", "4:A 5:B", "4>4 5>5"},
    {"1 2:A 3:B", "1 2:A 3 4 5:B", "1>1 2>2 3>5"},
    {"11 12 15 19", "1 2 5 9", "11>1 12>2 15>5 19>9"},
    /* Lines that one build hides are no edit, and in an edited function they move with the rest. */
    {"1 2:A 4 6:B 7", "1 2:A 3 5 6:B", "1>1 2>2 3>3 5>5 6>6"},
    {"1 3:B 5:A 6:C 7:D", "1 2:A 3:B 7:D 8:C", "1>1 2>2 3>3 7>7 8>8"},
    {"1 3:A 7:B 8", "1 2:A 4 6:B 7 9", "1>1 3>2 5>4 7>6 8>7 10>9"},
    {"1 3:A 4 7:B", "1 2:A 4 6:B", "1>1 3>2 5>4 7>6"},
};

TEST_LOOP(lines_are_matched, PFK_COUNT_OF(line_cases))
{
    char *text = remapped(numbered_profile(line_cases[_i].old, ""),
                          formatted("- {name: f, lines: %s}\n", sites(line_cases[_i].new)));
    ck_assert_str_eq(mapping_of(text), line_cases[_i].mapping);
} END_TEST

TEST(a_new_block_on_a_straight_path_gets_its_neighbours_count)
{
    pfk_program *program = described("- name: f\n"
                                     "  checksum: 281547712924884\n"
                                     "  probes:\n"
                                     "  - {at: 1, next: [2]}\n"
                                     "  - {at: 2, next: [3]}\n"
                                     "  - {at: 3, next: [4], calls: [A]}\n"
                                     "  - {at: 4, next: [5]}\n"
                                     "  - {at: 5, next: [6], calls: [B]}\n"
                                     "  - {at: 6, calls: [C]}\n");
    pfk_remap_report report;
    assert_profile(remapped_with("f:500:80\n 1: 80\n 2: 83 A:43 B:40\n 3: 84\n 4: 84 B:84\n"
                                 " 5: 91 C:91\n !CFGChecksum: 123456\n",
                                 program, NULL, &report),
                   "f:580:80\n 1: 80\n 2: 80\n 3: 83 A:43\n 4: 84\n 5: 84 B:84\n 6: 91 C:91\n"
                   " !CFGChecksum: 281547712924884\n");
    ck_assert_uint_eq(report.call_sites.total, 3);
    ck_assert_uint_eq(report.call_sites.recovered, 3);
    ck_assert_uint_eq(report.call_sites.recovered_samples, 258);
    ck_assert_uint_eq(report.call_sites.mismatched, 0);
    ck_assert_uint_eq(report.samples.unchanged, 80);
    ck_assert_uint_eq(report.samples.moved, 342);
    ck_assert_uint_eq(report.inferred_samples, 80);
} END_TEST

TEST(a_new_branch_stays_absent_and_a_zero_stays_zero)
{
    assert_profile(remapped("f:200:100\n 1: 100\n 2: 100 A:100\n 3: 0\n !CFGChecksum: 1\n",
                            "- name: f\n"
                            "  checksum: 2\n"
                            "  probes:\n"
                            "  - {at: 1, next: [2, 4]}\n"
                            "  - {at: 2, next: [3]}\n"
                            "  - {at: 3, next: [4], calls: [log]}\n"
                            "  - {at: 4, next: [5], calls: [A], exit: true}\n"
                            "  - {at: 5, exit: true}\n"),
                   "f:200:100\n 1: 100\n 4: 100 A:100\n 5: 0\n !CFGChecksum: 2\n");
} END_TEST

TEST_LOOP(these_calls_of_an_unchanged_function_are_valid, 2)
{
    static const char *const cases[][2] = {{"1 2:A 3:C", "1 2:A+B 3:C"},
                                           {"1 2:* 3:C", "1 2:A 3:C"}};
    pfk_remap_report report;
    char *text = remapped_with(
        numbered_profile(cases[_i][1], " !CFGChecksum: 1\n"),
        described(formatted("- {name: f, checksum: 1, probes: %s}\n", sites(cases[_i][0]))), NULL,
        &report);
    ck_assert_str_eq(mapping_of(text), "1>1 2>2 3>3");
    assert_contains(text, " 2: 102 A:5\n");
    ck_assert_uint_eq(report.call_sites.total, 2);
    ck_assert_uint_eq(report.call_sites.mismatched + report.call_sites.recovered, 0);
} END_TEST

TEST(an_equal_checksum_does_not_hide_swapped_branches)
{
    char *text =
        remapped(numbered_profile("1 2 3:A 4 5:B 6", " !CFGChecksum: 1\n"),
                 formatted("- {name: f, checksum: 1, probes: %s}\n", sites("1 2 3:B 4 5:A 6")));
    ck_assert_str_eq(mapping_of(text), "1>1 2>4 3>5 4>2 5>3 6>6");
}
END_TEST

/* Each letter stands for other code. */
static pfk_program *program_with_code(int checksum, const char *letters)
{
    char *text = formatted("- name: f\n  checksum: %d\n  probes:\n", checksum);
    for (size_t i = 0; letters[i]; i++) {
        unsigned long long bit = 1ULL << (letters[i] - 'a');
        text =
            formatted("%s  - {at: %zu, fingerprint: %llx/%llx/%llx}\n", text, i + 1, bit, bit, bit);
    }
    return described(text);
}

static const struct {
    int checksum;
    const char *code, *mapping;
} code_cases[] = {
    {2, "axybcd", "1>1 4>2 5>3 6>4"},
    {2, "acd", "1>1 2>3 3>4"},
    {1, "acbd", "1>1 2>3 3>2 4>4"},
    {1, "axcy", "1>1 2>2 3>3 4>4"},
};

TEST_LOOP(the_old_program_aligns_blocks_by_their_code, PFK_COUNT_OF(code_cases))
{
    char *text = remapped_with(numbered_profile("1 2 3 4", " !CFGChecksum: 1\n"),
                               program_with_code(code_cases[_i].checksum, code_cases[_i].code),
                               program_with_code(1, "abcd"), NULL);
    ck_assert_str_eq(mapping_of(text), code_cases[_i].mapping);
} END_TEST

TEST(a_rewritten_function_keeps_only_its_entry_and_its_calls)
{
    char *text = remapped(numbered_profile("1 2 3 4:A 5", " !CFGChecksum: 1\n"),
                          formatted("- {name: f, checksum: 2, probes: %s}\n",
                                    sites("1 2 3 4:B 5 6:C 7 8:A 9 10:D 11 12 13 14")));
    ck_assert_str_eq(mapping_of(text), "1>1 8>4");
} END_TEST

TEST(the_old_program_knows_the_calls_that_were_not_sampled)
{
    char *text =
        remapped_with(numbered_profile("3:A", ""),
                      described(formatted("- {name: f, lines: %s}\n", sites("3:A 4:A 5:A"))),
                      described(formatted("- {name: f, lines: %s}\n", sites("1:A 2:A 3:A"))), NULL);
    ck_assert_str_eq(mapping_of(text), "5>3");
} END_TEST

TEST(what_a_target_profile_lacks_is_kept)
{
    assert_profile(remapped_with("f:60:1\n 1: 10\n 2: 20 A:20\n 3: 30 B:30\ng:7:7\n 1: 7\n",
                                 program_of("f:2:1\n 1: 1\n 4: 1 A:1\n"), NULL, NULL),
                   "f:60:1\n 1: 10\n 4: 20 A:20\n 5: 30 B:30\ng:7:7\n 1: 7\n");
} END_TEST

TEST(vtables_and_flow_sensitive_bits_follow_their_location)
{
    assert_profile(remapped("f:9:1\n 2: 5 A:5\n 2.256: 4\n 2: vtables _ZTV1T:5\n !CFGChecksum: 1\n",
                            "- {name: f, checksum: 2, probes: [{at: 3, calls: [A]}]}\n"),
                   "f:9:1\n 3: 5 A:5\n 3.256: 4\n 3: vtables _ZTV1T:5\n !CFGChecksum: 2\n");
} END_TEST

TEST(a_long_function_is_matched_across_a_long_insertion)
{
    pfk_buffer profile = {0};
    pfk_buffer program = {0};
    pfk_buffer expected = {0};
    pfk_put_string(&profile, "f:9000:1\n");
    pfk_put_string(&expected, "f:9000:1\n");
    pfk_put_string(&program, "- name: f\n  lines:\n");
    for (int i = 1; i <= 1500; i++) {
        int line = i > 700 ? i + 300 : i;
        const char *callee = i % 4 ? NULL : formatted("g%d", i % 12);
        const char *target = callee ? formatted(" %s:1", callee) : "";
        pfk_put_format(&profile, " %d: %d%s\n", i, i % 7, target);
        pfk_put_format(&expected, " %d: %d%s\n", line, i % 7, target);
        pfk_put_format(&program, "  - {at: %d, calls: [%s]}\n", line, callee ? callee : "");
    }
    for (int line = 701; line <= 1000; line++)
        pfk_put_format(&program, "  - {at: %d, calls: [other]}\n", line);
    pfk_put_char(&profile, 0);
    pfk_put_char(&program, 0);
    pfk_put_char(&expected, 0);
    assert_profile(remapped(kept(profile.data), kept(program.data)), kept(expected.data));
} END_TEST
