#include "tests/program/builds.h"

#define SPLIT_OFF "objcopy --only-keep-debug binary debug && strip binary -o stripped"

TEST(a_description_holds_all_that_the_binary_does)
{
    const pfk_program *program = built(PROBES SAMPLE);
    expect_output("profkit inspect binary -o program.yaml.zst", "");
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

TEST(a_binary_may_come_compressed_or_through_a_pipe)
{
    built(PROBES SAMPLE "-gz=zlib");
    expect_same_output(
        "objcopy --compress-debug-sections=zlib-gnu binary old && profkit inspect old",
        "profkit inspect binary");
    expect_same_output("zstd -c binary | profkit inspect -", "profkit inspect binary");
    expect_same_output("profkit inspect <(cat binary)", "profkit inspect binary");
} END_TEST

TEST(a_stripped_binary_needs_its_own_debug_file)
{
    output_of(PROBES SAMPLE "-Wl,--build-id -o binary && " SPLIT_OFF);
    expect_message("profkit inspect stripped", 1,
                   "stripped: the file is stripped; pass its debug file");
    expect_same_output("profkit inspect stripped --debug-file debug", "profkit inspect binary");
    expect_message("profkit inspect debug", 1, "debug: the file has no code");
    expect_message("profkit inspect stripped --debug-file absent", 1, "absent: cannot open");
    expect_message("echo text >text; profkit inspect stripped --debug-file text", 1,
                   "text: not an ELF file");
    expect_same_output(
        "objcopy --add-gnu-debuglink=debug stripped && profkit inspect \"$PWD/stripped\"",
        "profkit inspect binary");
    expect_same_output("mkdir bin && ln -s ../stripped bin/link && profkit inspect bin/link",
                       "profkit inspect binary");
    expect_message(PROBES SAMPLE "-Wl,--build-id -DGREETING='\"howdy\"' -o other\n"
                                 "profkit inspect stripped --debug-file other",
                   1, "other: this debug file is of another build");
} END_TEST

TEST(without_build_ids_a_debug_file_is_checked_by_its_layout)
{
    output_of(GCC SAMPLE "-Wl,--build-id=none -o binary && " SPLIT_OFF);
    expect_same_output("profkit inspect stripped --debug-file debug", "profkit inspect binary");
    expect_message(GCC SAMPLE "-O0 -Wl,--build-id=none -o other\n"
                              "profkit inspect stripped --debug-file other",
                   1, "of another build");
} END_TEST

TEST(probes_without_debug_information_serve_with_a_warning)
{
    output_of(PROBES SAMPLE "-o binary && strip --strip-debug binary");
    expect_message("profkit inspect binary", 0, "has probes but no debug information");
    ck_assert_str_eq(graph_of(program_at("binary"), "only_inlined", PFK_BY_PROBE),
                     ">1 1>2 1>4 2>3 3>6 4>5 5>6 6>");
} END_TEST

TEST(static_functions_that_share_a_name_draw_a_warning)
{
    write_file("one.c",
               "static __attribute__((noinline)) int twin(int x) { return x * 3; }\n"
               "int other(int); int main(int x, char **y) { return twin(x) + other(x); }\n");
    write_file("two.c", "volatile int sink; static void twin(int x) { if (x) sink++; }\n"
                        "int other(int x) { twin(x); return 0; }\n");
    expect_message(PROBES "one.c two.c -o binary && profkit inspect binary", 0,
                   "1 function has the name of another with a different checksum, such as 'twin'");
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
    expect_output("nm binary | grep -E 'kept|folded' | cut -d' ' -f1 | uniq | wc -l", "1\n");
    ck_assert_str_eq(sites_of(program, "kept", PFK_BY_LINE), "2");
    ck_assert_str_eq(sites_of(program, "folded", PFK_BY_LINE), "");
} END_TEST

TEST(a_profile_or_a_directory_of_them_is_a_program_too)
{
    output_of(
        "mkdir fleet; printf 'f:1:1\\n 1: 1\\n' >fleet/a; printf 'f:1:1\\n 2: 1 g:1\\n' >fleet/b");
    ck_assert_str_eq(sites_of(program_at("fleet"), "f", PFK_BY_LINE), "1 2:g");
    assert_contains(output_of("cat fleet/a | profkit inspect -"), "sampled: true");
    expect_message("profkit inspect fleet/a --debug-file fleet/b", 1, "fleet/a: not an ELF file");
} END_TEST

TEST(a_clone_of_a_clone_counts_as_its_function)
{
    write_file("clone.c", "int clone(void) __asm__(\"f.part.0.isra.0\");\n"
                          "int clone(void) { return 1; }\n");
    write_file("main.c", "int clone(void) __asm__(\"f.part.0.isra.0\");\n"
                         "int main(void) { return clone(); }\n");
    ck_assert_str_eq(
        sites_of(built("gcc -c clone.c && " GCC "main.c clone.o"), "main", PFK_BY_LINE), "0:f");
} END_TEST

TEST(bytes_that_are_no_instructions_draw_a_warning)
{
    write_file("odd.c", "int main(void) { __asm__(\".byte 6, 7\"); }\n");
    expect_message(GCC "odd.c -o binary && profkit inspect binary", 0,
                   "2 bytes of code could not be decoded");
} END_TEST

#define DAMAGED(section, bytes)                                                                    \
    PROBES SAMPLE "-o binary && printf '" bytes "' >bytes && "                                     \
                  "llvm-objcopy --update-section " section "=bytes binary"

static const struct {
    const char *command, *message;
} refusals[] = {
    {CLANG SAMPLE "-o binary", "no debug information; rebuild it with -g"},
    {CLANG SAMPLE "-gline-tables-only -o binary", "does not say where functions begin"},
    {LINES SAMPLE "-c -o binary", "an object file; pass the linked executable"},
    {LINES SAMPLE "--target=riscv64-linux-gnu -nostdlib -shared -fPIC -o binary",
     "another processor"},
    {LINES SAMPLE "-gsplit-dwarf -o binary && rm ./*.dwo", ".dwo' is missing"},
    {GCC SAMPLE "-gdwarf-4 -gsplit-dwarf -o binary && rm ./*.dwo", "rebuild without -gsplit-dwarf"},
    {LINES SAMPLE "-o whole && head -c 5000 whole >binary", "the ELF file is cut short"},
    {PROBES SAMPLE "-o binary && strip -N diamond binary", "the symbol of 'diamond' was stripped"},
    {"printf '\\177ELF' >binary", "the ELF header is damaged"},
    {PROBES SAMPLE "-o binary && objcopy -R .pseudo_probe_desc binary", "no .pseudo_probe_desc"},
    {LINES SAMPLE "-o binary && objcopy -R .debug_line binary", ".debug_line"},
    {DAMAGED(".debug_info", "damaged beyond repair"), ".debug_info: the unit at 0x0 is damaged"},
    {DAMAGED(".debug_abbrev", "\\0"), ".debug_info: cannot read"},
    {DAMAGED(".debug_line", "\\2\\0\\0\\0\\11\\0"), ".debug_line: line table version 9"},
    {DAMAGED(".pseudo_probe", "12345678\\1\\0\\1\\17\\0"), ".pseudo_probe: unknown probe type 15"},
    {DAMAGED(".pseudo_probe_desc", "12345678"), ".pseudo_probe_desc: checksum is cut short"},
};

TEST_LOOP(what_cannot_be_read_is_an_error_that_says_why, PFK_COUNT_OF(refusals))
{
    output_of(refusals[_i].command);
    expect_message("profkit inspect binary -o program.yaml", 1, refusals[_i].message);
    expect_output("test ! -e program.yaml", "");
}
END_TEST

/* libelf can unpack them from version 0.189 on. */
TEST(zstd_sections_are_read_or_refused_with_advice)
{
    built(LINES SAMPLE);
    outcome result = run("llvm-objcopy --compress-debug-sections=zstd binary packed && "
                         "profkit inspect packed");
    if (result.status)
        assert_contains(result.err, "objcopy --decompress-debug-sections");
    else
        ck_assert_str_eq(result.out, output_of("profkit inspect binary"));
} END_TEST
