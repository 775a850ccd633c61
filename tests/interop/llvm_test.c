/* Files that cross between profkit and llvm-profdata. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#define VTABLES " --extbinary-write-vtable-type-prof"

/* Without metadata, whose order LLVM leaves to a hash table, and without deflate. */
static const char *const identical[] = {
    "--text",
    "--binary",
    "--extbinary",
    "--use-md5",
    "--split-layout --gen-partial-profile",
    "--profile-isfs",
    "--text --split-layout",
    VTABLES,
};

TEST_LOOP(merged_bytes_are_llvms, PFK_COUNT_OF(identical))
{
    unsigned traits = !strcmp(identical[_i], VTABLES) || _i == 0 ? WITH_VTABLES : 0;
    write_file("a", random_text((uint64_t)_i, traits, 300));
    write_file("b", random_text((uint64_t)_i + 50, traits, 300));
    /* LLVM prints vtables twice where one input has a line and the other an inlinee. */
    const char *inputs = _i == 0 ? "a a" : "a --weighted-input=3,b";
    expect_output(formatted(LLVM_MERGE
                            " %1$s %2$s -o theirs && profkit merge --sample %1$s %2$s -o ours &&"
                            "cmp ours theirs",
                            inputs, identical[_i]),
                  "");
}

static const unsigned kinds[] = {0, WITH_PROBES | WITH_ATTRIBUTES, WITH_CONTEXTS | WITH_ATTRIBUTES,
                                 WITH_CONTEXTS | WITH_PROBES | WITH_VTABLES |
                                     WITH_FUNCTION_ATTRIBUTES};
static const char *const storages[] = {"", "--compress-all-sections", "--use-md5"};

TEST_LOOP(each_reads_what_the_other_writes, PFK_COUNT_OF(kinds) * PFK_COUNT_OF(storages))
{
    write_file("in", random_text((uint64_t)_i, kinds[(size_t)_i % PFK_COUNT_OF(kinds)], 60));
    const char *storage = storages[(size_t)_i / PFK_COUNT_OF(kinds)];
    output_of(formatted(
        LLVM_MERGE " in %1$s" VTABLES " -o theirs && profkit convert in %1$s -o ours", storage));
    expect_same_output(LLVM_MERGE " --text ours", LLVM_MERGE " --text theirs");
    expect_same_output("profkit merge --sample --text theirs", LLVM_MERGE " --text theirs");
    expect_same_output("llvm-profdata show --sample --detailed-summary ours",
                       "llvm-profdata show --sample --detailed-summary theirs");
}

TEST(raw_and_compact_binary_are_read)
{
    write_file("in", random_text(3, 0, 60));
    expect_same_output(LLVM_MERGE " in --binary -o raw && profkit convert raw --text",
                       LLVM_MERGE " in --text");
    expect_same_output("old-llvm-profdata merge --sample --compbinary in -o compact && profkit "
                       "convert compact --text",
                       "profkit convert in --use-md5 | profkit convert - --text");
    expect_message("head -c -1 compact | profkit convert - --text", 1, "cut short");
}

TEST(llvm_reads_variable_length_md5_and_directives)
{
    write_file("in", random_text(4, 0, 30));
    expect_same_output("profkit convert in --use-md5 --variable-length-md5 -o a && " LLVM_MERGE
                       " a --text",
                       LLVM_MERGE " in --use-md5 -o b && " LLVM_MERGE " b --text");
    expect_same_output("echo '#!profkit symbol s' | cat in - | profkit convert - "
                       "--gen-partial-profile --text | " LLVM_MERGE " - --text",
                       LLVM_MERGE " in --text");
}

/* LLVM drops or damages each of these when it writes them, but can read them. */
static const char *const rescued[][2] = {
    {"f:10:1\n 1: g:10\n  1: 10\n  !Attributes: 1\n", ""},
    {"f:10:1\n 1: 10\n 1: vtables A:3 \n", ""},
    {"[m:1 @ f]:10:1\n 1: 10\n !Attributes: 1\n", "--split-layout"},
    {"[m:1 @ f]:10:1\n 1: 10\n !Attributes: 1\n", "--split-layout --text"},
};

TEST_LOOP(llvm_gets_back_what_it_would_have_lost, PFK_COUNT_OF(rescued))
{
    write_file("in", rescued[_i][0]);
    ck_assert_str_eq(
        output_of(formatted("profkit merge --sample in %s -o out && " LLVM_MERGE " out --text",
                            rescued[_i][1])),
        rescued[_i][0]);
}

TEST(attributes_do_not_make_a_profile_preinlined)
{
    write_file("was", "f:10:1\n 1: g:10\n  !Attributes: 1\n");
    write_file("should", "f:10:1\n 1: g:10\n  !Attributes: 2\n");
    const char *flags = "profkit merge --sample %s -o out &&"
                        "llvm-profdata show --sample --show-sec-info-only out | grep -o '{[^}].*'";
    expect_output(formatted(flags, "was"), "{attr}\n");
    expect_output(formatted(flags, "should was"), "{preInlined}\n{attr}\n");
}

TEST(md5_input_stays_md5)
{
    write_file("in", "f:10:1\n 1: 5 h:5\n 2: g:5\n  1: 5\n");
    expect_output(
        LLVM_MERGE
        " in --use-md5 -o md5 && " LLVM_MERGE " md5 --use-md5 -o theirs &&"
        "profkit merge --sample md5 | cmp - theirs &&"
        "profkit merge --sample md5 --text 2>/dev/null | profkit convert - | cmp - theirs",
        "");
}
