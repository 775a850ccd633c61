/* Needs: gold. */
#include "tests/program/builds.h"

#include <sys/stat.h>

TEST(a_description_holds_all_that_the_binary_does)
{
    const pfk_program *program = built(PROBES SAMPLE);
    output_of("profkit inspect binary -o program.yaml.zst");
    const pfk_program *copy = program_at("program.yaml.zst");
    ck_assert_str_eq(description_of(copy), description_of(program));
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        const pfk_program_function *same = pfk_program_find(copy, program->pool, function->name);
        ck_assert_uint_eq(same->checksum, function->checksum);
        ck_assert_uint_eq(same->instance_count, function->instance_count);
        for (int scheme = 0; scheme < PFK_SCHEMES; scheme++) {
            ck_assert_uint_eq(same->body[scheme].edge_count, function->body[scheme].edge_count);
            for (size_t j = 0; j < function->body[scheme].site_count; j++) {
                pfk_site site = function->body[scheme].sites[j];
                pfk_site other = same->body[scheme].sites[j];
                ck_assert(site.location == other.location && site.kind == other.kind &&
                          site.is_entry == other.is_entry && site.is_exit == other.is_exit &&
                          site.line == other.line && site.column == other.column &&
                          site.callee_count == other.callee_count);
                ck_assert_mem_eq(&site.fingerprint, &other.fingerprint, sizeof site.fingerprint);
            }
        }
    }
} END_TEST

TEST(probes_without_debug_information_serve)
{
    output_of(PROBES SAMPLE "-o binary");
    output_of("strip --strip-debug binary");
    ck_assert_str_eq(graph_of(program_at("binary"), "only_inlined", PFK_BY_PROBE),
                     ">1 1>2 1>4 2>3 3>6 4>5 5>6 6>");
} END_TEST

TEST(probes_that_the_linker_kept_of_discarded_code_do_no_harm)
{
    write_file("unused.c", "int unused(int x) { return x * 3; }\n");
    const pfk_program *program =
        built(PROBES "unused.c " SAMPLE "-ffunction-sections -fuse-ld=gold -Wl,--gc-sections");
    ck_assert_uint_ne(function_in(program, "unused")->checksum, 0);
    ck_assert_str_eq(sites_of(program, "unused", PFK_BY_PROBE), "");
    ck_assert_str_eq(sites_of(program, "diamond", PFK_BY_PROBE), "1 2 3:first 4 5");
} END_TEST

static const char *const folding_linkers[] = {"lld", "gold"};

TEST_LOOP(a_folded_function_is_listed_and_the_kept_one_has_its_own_lines, 2)
{
    write_file("twins.c", "int kept(int x)\n{\n return x * 7;\n}\n"
                          "int folded(int x) { return x * 7; }\n"
                          "int main(void) {}\n");
    const pfk_program *program = built(formatted(
        LINES "twins.c -ffunction-sections -Wl,--icf=all -fuse-ld=%s", folding_linkers[_i]));
    const char *symbols = output_of("nm --format=posix binary");
    ck_assert_uint_eq(strtoull(strstr(symbols, "kept T") + strlen("kept T"), NULL, 16),
                      strtoull(strstr(symbols, "folded T") + strlen("folded T"), NULL, 16));
    ck_assert_str_eq(sites_of(program, "kept", PFK_BY_LINE), "2");
    ck_assert_str_eq(sites_of(program, "folded", PFK_BY_LINE), "");
} END_TEST

TEST(a_profile_or_a_directory_of_them_is_a_program_too)
{
    ck_assert(!mkdir("fleet", 0777));
    write_file("fleet/a", "f:1:1\n 1: 1\n");
    write_file("fleet/b", "f:1:1\n 2: 1 g:1\n");
    ck_assert_str_eq(sites_of(program_at("fleet"), "f", PFK_BY_LINE), "1 2:g");
} END_TEST

TEST(a_clone_of_a_clone_counts_as_its_function)
{
    write_file("clone.c", "int clone(void) __asm__(\"f.part.0.isra.0\");\n"
                          "int clone(void) { return 1; }\n");
    write_file("main.c", "int clone(void) __asm__(\"f.part.0.isra.0\");\n"
                         "int main(void) { return clone(); }\n");
    output_of("gcc -c clone.c");
    ck_assert_str_eq(sites_of(built(GCC "main.c clone.o"), "main", PFK_BY_LINE), "0:f");
} END_TEST
