/* Calls and graphs, which no peer reports, are checked against the source. */
#include "tests/program/builds.h"

static const char *const probe_builds[] = {
    PROBES SAMPLE,
    PROBES SAMPLE FIXED,
    PROBES SAMPLE "-shared -fPIC -fcf-protection",
    PROBES SAMPLE "-fno-plt",
    PROBES SAMPLE AARCH64,
    PROBES SAMPLE AARCH64 "-fno-plt",
    PROBES SAMPLE AARCH64 "-mbranch-protection=standard -Wl,-z,force-bti",
};

TEST_LOOP(probes_have_the_calls_and_graphs_of_the_source, PFK_COUNT_OF(probe_builds))
{
    const pfk_program *program = built(probe_builds[_i]);
    ck_assert_uint_eq(function_in(program, "diamond")->checksum, 0x10010e8dc54e0);
    ck_assert_str_eq(sites_of(program, "diamond", PFK_BY_PROBE), "1 2 3:first 4 5");
    ck_assert_str_eq(graph_of(program, "diamond", PFK_BY_PROBE), ">1 1>2 1>4 2>3 3>5 4>5 5>");

    ck_assert_str_eq(sites_of(program, "dispatch", PFK_BY_PROBE),
                     "1 2 3:first 4 5:second 6 7:* 8 9:puts 10 11:abort 12 13:third 14");
    ck_assert_str_eq(graph_of(program, "dispatch", PFK_BY_PROBE),
                     ">1 1>2 1>4 1>6 1>8 1>10 1>12 1>14 2>3 3>14 4>5 5>14 6>7 7>14 8>9 9>14 10>11 "
                     "11> 12>13 13>14 14>");
    assert_contains(graph_of(program, "leaf_switch", PFK_BY_PROBE), ">1 1>2 1>3 1>4 1>5 1>6 ");

    ck_assert_str_eq(sites_of(program, "tail", PFK_BY_PROBE), "1 2:puts");
    ck_assert_str_eq(graph_of(program, "tail", PFK_BY_PROBE), ">1 1>2 2>");

    ck_assert_uint_eq(function_in(program, "only_inlined")->instance_count, 0);
    ck_assert_str_eq(sites_of(program, "only_inlined", PFK_BY_PROBE), "1 2 3:first 4 5:second 6");
    ck_assert_str_eq(graph_of(program, "only_inlined", PFK_BY_PROBE),
                     ">1 1>2 1>4 2>3 3>6 4>5 5>6 6>");
    ck_assert_str_eq(sites_of(program, "loop", PFK_BY_PROBE), "1 2 3 4 5:only_inlined 6 7");
    ck_assert_str_eq(graph_of(program, "loop", PFK_BY_PROBE), ">1 1>2 2>3 2>4 3>7 4>5 5>6 6>2 7>");
} END_TEST

static const char *const line_builds[] = {
    LINES SAMPLE,     LINES SAMPLE AARCH64,  GCC SAMPLE,           GCC SAMPLE FIXED,
    GCC SAMPLE "-O0", GCC SAMPLE "-fno-plt", GCC SAMPLE "-static",
};

TEST_LOOP(lines_have_the_calls_and_jump_tables_of_the_source, PFK_COUNT_OF(line_builds))
{
    const pfk_program *program = built(line_builds[_i]);
    const pfk_program_function *dispatch = function_in(program, "dispatch");
    assert_contains(pfk_name_entry(program->pool, dispatch->file)->bytes, "program/sample.c.in");
    ck_assert_uint_eq(dispatch->line, 28);
    ck_assert_uint_eq(pfk_site_at(&dispatch->body[PFK_BY_LINE], pfk_location_at(4, 0))->line, 32);
    ck_assert(!program->has[PFK_BY_PROBE]);

    static const char *const calls[] = {" 4:first ", " 7:second ", " 10:* ",
                                        "puts ",     " 16:abort ", " 18:third "};
    for (size_t i = 0; i < PFK_COUNT_OF(calls); i++)
        assert_contains(sites_of(program, "dispatch", PFK_BY_LINE), calls[i]);
    /* GCC may give the jump through the table to the line before the switch. */
    const char *graph = graph_of(program, "dispatch", PFK_BY_LINE);
    if (!strstr(graph, "1>4 1>7 1>10 1>13 1>16 1>18 "))
        assert_contains(graph, "2>4 2>7 2>10 2>13 2>16 2>18 ");
    assert_contains(graph, " 16> 18>");
    assert_contains(graph_of(program, "leaf_switch", PFK_BY_LINE), "2>3 2>4 2>5 2>6 2>7 ");
    assert_contains(sites_of(program, "tail", PFK_BY_LINE), "puts");
    assert_contains(sites_of(program, "only_inlined", PFK_BY_LINE), " 3:first ");
} END_TEST

static pfk_fingerprint fingerprint_at(const pfk_program *program, const char *function, unsigned id)
{
    return pfk_site_at(&function_in(program, function)->body[PFK_BY_PROBE], pfk_location_at(id, 0))
        ->fingerprint;
}

static const char *const targets[] = {"", FIXED, AARCH64};

/* The second build has all its code and data at other addresses, and another greeting. */
TEST_LOOP(fingerprints_follow_the_code_and_not_its_addresses, PFK_COUNT_OF(targets))
{
    write_file("more.c", "int data[5000] = {1}; const char text[300] = \"other\";\n"
                         "const char *more(int x) { return text + data[x]; }\n");
    const pfk_program *old = built(formatted(PROBES SAMPLE "%s", targets[_i]));
    const pfk_program *new =
        built(formatted(PROBES "more.c " SAMPLE "%s -DGREETING='\"howdy\"'", targets[_i]));
    ck_assert_uint_ne(function_in(old, "diamond")->instances->ranges->start,
                      function_in(new, "diamond")->instances->ranges->start);
    for (unsigned id = 1; id <= 5; id++) {
        pfk_fingerprint before = fingerprint_at(old, "diamond", id);
        pfk_fingerprint after = fingerprint_at(new, "diamond", id);
        ck_assert(before.hash && before.code && before.columns);
        ck_assert_mem_eq(&before, &after, sizeof before);
    }
    ck_assert_uint_ne(fingerprint_at(old, "leaf_switch", 2).hash,
                      fingerprint_at(old, "leaf_switch", 3).hash);
    ck_assert_uint_ne(fingerprint_at(old, "dispatch", 8).hash,
                      fingerprint_at(new, "dispatch", 8).hash);
} END_TEST

TEST(a_computed_goto_leads_to_the_blocks_that_nothing_else_reaches)
{
    write_file("machine.c", "volatile int sink;\n"
                            "int main(int x) {\n"
                            "  static void *steps[] = {&&add, &&stop};\n"
                            "  goto *steps[x];\n"
                            "add: sink++;\n"
                            "  return 1;\n"
                            "stop: return sink; }\n");
    assert_contains(graph_of(built(GCC "machine.c"), "main", PFK_BY_LINE), "2>3 2>5");
} END_TEST

static const char *const hardened_builds[] = {
    LINES SAMPLE "-mretpoline",
    LINES SAMPLE AARCH64 "-mharden-sls=all",
    GCC SAMPLE "-mindirect-branch=thunk -fcf-protection=none",
};

TEST_LOOP(a_call_through_a_thunk_is_indirect, PFK_COUNT_OF(hardened_builds))
{
    assert_contains(sites_of(built(hardened_builds[_i]), "dispatch", PFK_BY_LINE), " 10:*");
} END_TEST

TEST(an_indirect_function_is_called_by_its_own_name)
{
    write_file("ifunc.c", "static int fast(void) { return 1; }\n"
                          "static void *choose(void) { return fast; }\n"
                          "int best(void) __attribute__((ifunc(\"choose\")));\n"
                          "int main(void) { return best() + 1; }\n");
    assert_contains(sites_of(built(GCC "ifunc.c"), "main", PFK_BY_LINE), "0:best");
} END_TEST

TEST(deep_inlining_is_read_without_recursion)
{
    enum {
        DEPTH = 600
    };
    pfk_buffer source = {0};
    pfk_put_string(&source, "volatile int sink; static void f0(void) { sink++; }\n");
    for (int i = 1; i < DEPTH; i++)
        pfk_put_format(&source, "static void f%d(void) { f%d(); }\n", i, i - 1);
    pfk_put_format(&source, "int main(void) { f%d(); }\n", DEPTH - 1);
    write_bytes("deep.c", source.data, source.size);
    pfk_buffer_free(&source);
    const pfk_program *program = built(PROBES "deep.c");
    const pfk_program_function *main = function_in(program, "main");
    ck_assert_uint_eq(main->instance_count, DEPTH + 1);
    ck_assert_uint_eq(main->instances[DEPTH].depth, DEPTH);
    ck_assert_uint_gt(main->instances[DEPTH].size, 0);
    ck_assert_str_eq(graph_of(program, "f300", PFK_BY_PROBE), ">1 1>2 2>");
} END_TEST
